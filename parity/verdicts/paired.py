"""The verdict on random results, from paired replicates. Failing to find a difference is not equivalence."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from parity.results import Comparison, Point, Verdict
from parity.verdicts.checks import Check, Margin, finite_or_none

ALPHA = 0.05
# Fewer replicates than this often coincide by chance, which would pass for an interval of no width.
MIN_REPLICATES = 5
HOPELESS = 100_000


def judge_paired(
    check: Check,
    r: ArrayLike,
    python: ArrayLike,
    margin: Margin,
    labels: Sequence[str],
    resolution: float = 0.0,
) -> Comparison:
    """Compare two arrays of replicates by points; row i of each comes from the same data.

    `resolution` is the step of a metric that counts, such as 1/50 for an error rate on 50 rows.
    Gaps are taken to vary by at least half a step, however alike the observed ones are.
    """
    r, python = np.asarray(r, dtype=float), np.asarray(python, dtype=float)
    if r.shape != python.shape:
        detail = f"The shapes differ: {r.shape} in R, {python.shape} in Python."
        return check.conclude(Verdict.DIFFERENT, detail, margin)
    if r.size == 0:
        return check.conclude(Verdict.INCONCLUSIVE, "There are no values to compare.", margin)
    replicates, count = r.shape
    unusable = ~(np.isfinite(r) & np.isfinite(python))
    if unusable.any():
        return _judge_unusable(check, r, python, unusable, margin, labels)

    points = [
        _judge_point(labels[at], r[:, at], python[:, at], margin, resolution, count) for at in range(count)
    ]
    verdicts = {point.verdict for point in points}
    verdict = next(
        each for each in (Verdict.DIFFERENT, Verdict.INCONCLUSIVE, Verdict.EQUIVALENT) if each in verdicts
    )
    concerned = [point for point in points if point.verdict == verdict]
    worst = _describe(max(concerned, key=_reach))
    share = f"{len(concerned)} of {count} points" if count > 1 else "the one point"
    if verdict == Verdict.EQUIVALENT:
        detail = f"Inside the margin at {share}, over {replicates} replicates. The closest call is {worst}"
    elif verdict == Verdict.DIFFERENT:
        detail = f"Outside the margin at {share}, over {replicates} replicates. The worst is {worst}"
    else:
        needed = max(
            _replicates_needed(python[:, at] - r[:, at], point, resolution, count)
            for at, point in enumerate(points)
            if point.verdict == verdict
        )
        advice = (
            f"About {needed:,} replicates would settle it, against {replicates} now."
            if needed < HOPELESS
            else "The gap lies on the margin, so no practical number of replicates would settle it."
        )
        detail = f"Undecided at {share}. The worst is {worst} {advice}"
    return check.conclude(verdict, detail, margin, points, replicates)


def _judge_unusable(
    check: Check,
    r: np.ndarray,
    python: np.ndarray,
    unusable: np.ndarray,
    margin: Margin,
    labels: Sequence[str],
) -> Comparison:
    one_sided = unusable & ~((r == python) | (np.isnan(r) & np.isnan(python)))
    replicate, at = np.argwhere(one_sided if one_sided.any() else unusable)[0]
    detail = (
        f"Replicate {replicate + 1} has a missing or infinite value at {labels[at]}: "
        f"R {r[replicate, at]:g}, Python {python[replicate, at]:g}."
    )
    verdict = Verdict.DIFFERENT if one_sided.any() else Verdict.INCONCLUSIVE
    return check.conclude(verdict, detail, margin, replicates=len(r))


def _judge_point(
    label: str, r: np.ndarray, python: np.ndarray, margin: Margin, resolution: float, count: int
) -> Point:
    gaps = python - r
    gap = gaps.mean()
    # A relative margin is itself an estimate; taking it per replicate puts its noise in the interval.
    margins = margin.size * (r * np.sign(r.mean()) if margin.relative else np.ones_like(r))
    allowed = margins.mean()

    def interval(alpha: float) -> tuple[float, float]:
        return (
            gap - _half_width(gaps + margins, len(gaps), alpha, resolution),
            gap + _half_width(gaps - margins, len(gaps), alpha, resolution),
        )

    # Equivalence must hold at every point, so it needs no correction; a difference may show at any.
    low, high = interval(ALPHA)
    corrected_low, corrected_high = interval(ALPHA / count)
    verdict = Verdict.INCONCLUSIVE
    if len(gaps) >= MIN_REPLICATES:
        if -allowed < low and high < allowed:
            verdict = Verdict.EQUIVALENT
        elif corrected_low > allowed or corrected_high < -allowed:
            verdict = Verdict.DIFFERENT
    return Point(label, verdict, *map(finite_or_none, (r.mean(), python.mean(), gap, allowed, low, high)))


def _half_width(sample: np.ndarray, replicates: int, alpha: float, resolution: float) -> float:
    if len(sample) < 2:
        return math.inf
    spread = max(float(sample.std(ddof=1)), resolution / 2)
    return float(stdtrit(replicates - 1, 1 - alpha / 2)) * spread / math.sqrt(replicates)


def _replicates_needed(gaps: np.ndarray, point: Point, resolution: float, count: int) -> int:
    """The count at which the interval would clear the margin, if the gap and its spread stayed as seen."""
    if len(gaps) < 2:
        return MIN_REPLICATES
    room = (point.margin or 0.0) - abs(point.gap or 0.0)
    alpha = ALPHA if room > 0 else ALPHA / count
    needed = max(len(gaps) + 1, MIN_REPLICATES)
    while needed < HOPELESS and _half_width(gaps, needed, alpha, resolution) >= abs(room):
        needed = math.ceil(needed * 1.1)
    return needed


def _reach(point: Point) -> float:
    """How far the interval extends, in margins."""
    if point.low is None or point.high is None or not point.margin:
        return math.inf
    return max(-point.low, point.high) / point.margin


def _describe(point: Point) -> str:
    interval = "" if point.low is None else f" (95% interval {point.low:+.3g} to {point.high:+.3g})"
    return (
        f"at {point.label}: R {point.r:.4g}, Python {point.python:.4g}, gap {point.gap:+.3g}{interval}, "
        f"margin ±{point.margin:.3g}."
    )
