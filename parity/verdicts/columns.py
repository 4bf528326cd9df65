"""The verdict on one pair of arrays, as a short summary: the arrays may be large, and the pairs many."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from parity.results import Cause, Point, Verdict
from parity.verdicts.alignment import Pair
from parity.verdicts.causes import Clues, explain_cells, is_relabelled
from parity.verdicts.cells import Cells, are_identical, line_up, shown, unequal_integers
from parity.verdicts.checks import IDENTICAL, finite_or_none, gap_order
from parity.verdicts.exact import POINTS_KEPT
from parity.verdicts.standards import RELABELLING, SIGN, Standard
from parity.verdicts.table_causes import explain_table

_SAMPLE_STEP = 101


@dataclass(frozen=True)
class Ranked:
    # Larger is worse.
    rank: tuple[float, ...]
    point: Point
    # Both values in words.
    values: str


@dataclass
class Summary:
    name: str
    numbers: int = 0
    labels: int = 0
    # How many numbers are out of tolerance, and how many labels, times and integers are unequal.
    outside: int = 0
    unequal: int = 0
    identical: bool = True
    largest_gap: float | None = None
    worst_numbers: list[Ranked] = field(default_factory=list)
    # The number with the largest gap, which a wide margin may keep out of `worst_numbers`.
    widest: Ranked | None = None
    first_unequal: list[Point] = field(default_factory=list)
    cause: Cause | None = None
    # The freedom that it took to agree.
    up_to: str = ""

    @property
    def differing(self) -> int:
        return self.outside + self.unequal


def summarise(
    pair: Pair,
    standard: Standard,
    clues: Clues | None = None,
    explains: bool = True,
    shows_agreeing: bool = True,
) -> Summary:
    r, python = (side.ravel() if isinstance(side, np.ndarray) else side for side in (pair.r, pair.python))
    summary = Summary(pair.name((), ())[1:-1].replace("][", " / "))
    if (len(r) > POINTS_KEPT or not shows_agreeing) and r.dtype != object and are_identical(r, python):
        return _identical(summary, pair, r, standard, shows_agreeing)
    if r.dtype.kind == python.dtype.kind == "b":
        # No tolerance makes TRUE out of FALSE.
        standard = Standard(IDENTICAL, IDENTICAL, standard.up_to)
    cells = line_up(r, python)
    cells, summary.up_to = _use_freedom(cells, standard, pair.r.shape)
    allowed = cells.allowed(standard.tolerance)
    agrees, present = cells.within(allowed), ~cells.missing
    is_label = np.full(agrees.shape, cells.is_label)
    unequal = is_label & ~agrees
    summary.identical = not summary.up_to and bool(cells.equal.all())
    if not summary.up_to:
        unequal[unequal_integers(r, python, cells, standard.for_integers, agrees & ~is_label)] = True
        # Integers beyond a double's digits can differ, within the tolerance, where their doubles do not.
        summary.identical = summary.identical and not len(
            unequal_integers(r, python, cells, IDENTICAL, ~is_label)
        )
    summary.labels, summary.numbers = _count(present & is_label), _count(present & ~is_label)
    summary.unequal, summary.outside = _count(unequal), _count(~agrees & ~is_label)
    for at in _first(unequal):
        cells_shown = f"R {shown(r[at])}", f"Python {shown(python[at])}"
        if normalize("NFC", shown(r[at])) == normalize("NFC", shown(python[at])):
            # An accent may be a character of its own, which no screen shows.
            cells_shown = f"R {r[at]!a}", f"Python {python[at]!a}"
        label = f"{_label(pair, at)}: {', '.join(cells_shown)}"
        summary.first_unequal.append(Point(label, Verdict.DIFFERENT, None, None, None, None))
    if summary.numbers:
        _note_numbers(summary, pair, cells, allowed, agrees, present & ~is_label, shows_agreeing)
    if summary.differing and explains and pair.r.ndim == 2:
        summary.cause = explain_table(
            list(pair.r.T), list(pair.python.T), replace(standard.tolerance, slack=None), clues
        )
    elif summary.differing and explains:
        summary.cause = explain_cells(cells, standard.tolerance, clues)
    return summary


def _count(chosen: np.ndarray) -> int:
    return int(np.count_nonzero(chosen))


def _first(chosen: np.ndarray) -> list[int]:
    return np.flatnonzero(chosen)[:POINTS_KEPT].tolist()


def _label(pair: Pair, at: Any) -> str:
    return pair.label(tuple(map(int, np.unravel_index(at, pair.r.shape))))


def _identical(summary: Summary, pair: Pair, values: Any, standard: Standard, is_shown: bool) -> Summary:
    present = ~pd.isna(values)
    if values.dtype.kind not in "biuf":
        return replace(summary, labels=int(present.sum()))
    if not is_shown:
        return replace(summary, numbers=int(present.sum()), largest_gap=0.0 if present.any() else None)
    some = values[:POINTS_KEPT]
    cells = line_up(some, some)
    allowed = cells.allowed(standard.tolerance)
    _note_numbers(summary, pair, cells, allowed, np.ones(len(some), bool), present[:POINTS_KEPT])
    return replace(summary, numbers=int(present.sum()))


def _use_freedom(cells: Cells, standard: Standard, shape: tuple[int, ...]) -> tuple[Cells, str]:
    if not standard.up_to or cells.agree(standard.tolerance).all():
        return cells, ""
    if SIGN in standard.up_to and cells.kind == "number":
        columns = shape[-1] if len(shape) == 2 else 1
        negated = cells.agree(standard.tolerance, -cells.python).reshape(-1, columns).all(axis=0)
        if negated.any():
            python = (cells.python.reshape(-1, columns) * np.where(negated, -1, 1)).ravel()
            return replace(cells, python=python), SIGN
    if RELABELLING in standard.up_to and cells.kind in ("number", "label", "mixed") and is_relabelled(cells):
        return replace(cells, python=cells.r), RELABELLING
    return cells, ""


def _note_numbers(
    summary: Summary,
    pair: Pair,
    cells: Cells,
    allowed: np.ndarray,
    agrees: np.ndarray,
    counted: np.ndarray,
    shows_agreeing: bool = True,
) -> None:
    size = cells.distances
    finite = counted & np.isfinite(size)
    summary.largest_gap = float((size if finite.all() else size[finite]).max()) if finite.any() else None
    wrong = counted & ~agrees
    candidates = wrong if _count(wrong) >= POINTS_KEPT or not shows_agreeing else counted
    if not candidates.any():
        return
    with np.errstate(all="ignore"):
        excess = size / allowed
    lacking = _first(counted & np.isnan(size))
    kept = sorted({*lacking, *_largest(excess, candidates), *_largest(size, candidates & finite)})
    for at in kept:
        r, python = float(cells.r[at]), float(cells.python[at])
        gap = 0.0 if r == python else python - r
        # Rounded, so that values which are all off by one factor come in the order of their gaps.
        margins = float(f"{np.fmax(excess[at], 0.0):.3g}")
        # Disagreements first, and among them a value that one side lacks.
        rank = float(not agrees[at]), float(math.isnan(gap)), margins, np.nan_to_num(size[at])
        verdict = Verdict.EXACT if agrees[at] else Verdict.DIFFERENT
        point = Point(_label(pair, at), verdict, *map(finite_or_none, (r, python, gap, allowed[at])))
        words = f"R {r:.12g}, Python {python:.12g}".replace("nan", "missing")
        if not math.isnan(gap):
            words += f", gap {gap:.3g}, margin {allowed[at]:.3g}"
        summary.worst_numbers.append(Ranked(rank, point, words))
    summary.worst_numbers.sort(key=lambda each: each.rank, reverse=True)
    summary.widest = widest_of(summary.worst_numbers)
    del summary.worst_numbers[POINTS_KEPT:]


def _largest(values: np.ndarray, among: np.ndarray) -> list[int]:
    """The positions of the largest, where NaN counts as 0."""
    # The largest of a sample rule out most of a long column.
    sample = np.sort(np.fmax(values[::_SAMPLE_STEP][among[::_SAMPLE_STEP]], 0.0))
    least = sample[-POINTS_KEPT] if len(sample) >= POINTS_KEPT else 0.0
    positions = np.flatnonzero(among & (values >= least) if least else among)
    order = np.argsort(-np.fmax(values[positions], 0.0), kind="stable")
    return positions[order[:POINTS_KEPT]].tolist()


def widest_of(entries: Iterable[Ranked | None]) -> Ranked | None:
    """The largest gap that is out of tolerance, or if none is, the largest."""
    return max(
        (each for each in entries if each and each.point.gap),
        key=lambda each: gap_order(each.point),
        default=None,
    )
