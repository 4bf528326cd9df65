"""What is declared before a run: the question, the expected answer and how close is close enough."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from parity.errors import InputError
from parity.results import Comparison, Point, Verdict


@dataclass(frozen=True)
class Tolerance:
    """For deterministic results: they agree if `|python − r| ≤ absolute + relative·|r|`."""

    reason: str
    absolute: float = 0.0
    relative: float = 0.0
    # The most that the relative part may come to, for values on a large offset.
    cap: float = math.inf
    # Allowed besides where R's value is exactly zero.
    at_zero: float = 0.0
    # In seconds, for times and durations, to which nothing else applies.
    for_times: float = 0.0
    # Allowed besides, value by value.
    slack: np.ndarray | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not (0 <= self.absolute < math.inf and 0 <= self.relative < math.inf):
            raise InputError("A tolerance must be a finite number, zero or more.")

    def allowed(self, r: np.ndarray) -> np.ndarray:
        gap = np.abs(r) * self.relative
        # Columns may be long, so terms that change nothing are passed over.
        if self.cap < math.inf:
            gap = np.minimum(gap, self.cap)
        if self.absolute:
            gap = gap + self.absolute
        if self.at_zero and not np.all(r):
            gap = gap + self.at_zero * (r == 0)
        return gap if self.slack is None else gap + self.slack

    def __str__(self) -> str:
        parts = [f"{self.absolute:g}"] if self.absolute else []
        if self.relative:
            parts.append(
                f"{self.relative:g} relative" + (f" (at most {self.cap:g})" if self.cap < math.inf else "")
            )
        if self.at_zero:
            parts.append(f"{self.at_zero:g} at zero")
        if self.slack is not None:
            parts.append(f"up to {np.max(self.slack, initial=0):.2g}, value by value")
        return f"{' + '.join(parts) or 'none'}: {self.reason}"


@dataclass(frozen=True)
class Margin:
    """For random results: the largest mean gap that does not matter; if `relative`, as a share of R's."""

    size: float
    reason: str
    relative: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.size < math.inf:
            raise InputError(f"A margin must be a finite number above zero, not {self.size}.")

    def __str__(self) -> str:
        return f"±{100 * self.size:g}%: {self.reason}" if self.relative else f"±{self.size:g}: {self.reason}"


IDENTICAL = Tolerance("the same steps on the same numbers leave no room for any difference")
ERROR_RATE = Margin(0.02, "two points of error are about what a 1,000-row test set can resolve")
TREE_SIZE = Margin(
    0.05, "a twentieth of a tree's leaves does not show on a plot of its growth", relative=True
)


@dataclass(frozen=True)
class Check:
    """A comparison yet to be judged. A control expects `Verdict.DIFFERENT`."""

    experiment: str
    name: str
    title: str
    expected: Verdict | None

    @property
    def id(self) -> str:
        return f"{self.experiment}/{self.name}"

    def conclude(
        self,
        verdict: Verdict,
        detail: str,
        tolerance: Tolerance | Margin | str | None = None,
        points: Sequence[Point] = (),
        replicates: int = 1,
        identical: bool | None = None,
    ) -> Comparison:
        stated = "" if tolerance is None else str(tolerance)
        return Comparison(
            self.id,
            self.experiment,
            self.title,
            verdict,
            self.expected,
            detail,
            stated,
            list(points),
            replicates,
            identical=identical,
        )


def not_run(check: Check, reason: str) -> Comparison:
    """`reason` says what is missing and how to get it."""
    return check.conclude(Verdict.NOT_RUN, reason)


def finite_or_none(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def gap_order(point: Point) -> tuple[bool, float]:
    """Its maximum is the largest gap that differs, or if none does, the largest."""
    return point.verdict == Verdict.DIFFERENT, abs(point.gap or 0)


def hides_larger_gap(worst: Point, widest: Point) -> bool:
    """Whether a reader would be misled to hear `worst` called so. Gaps are shown to three digits."""
    return worst.gap is not None and abs(widest.gap or 0) > 1.001 * abs(worst.gap)
