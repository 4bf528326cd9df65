"""Two flat columns, cell by cell. Numbers, times and labels each have their own way of being equal."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from parity.errors import InputError
from parity.values.labels import level_text
from parity.values.times import as_times
from parity.verdicts.checks import IDENTICAL, Tolerance

Kind = Literal["number", "time", "duration", "label", "mixed"]
_NUMBERS = ("floating", "integer", "mixed-integer-float", "boolean", "decimal", "empty")


@dataclass(frozen=True, eq=False)
class Cells:
    """Both sides as doubles, with NaN for what is missing.

    Times are seconds from a common start, and labels are numbered alike on both sides.
    """

    kind: Kind
    r: np.ndarray
    python: np.ndarray
    # Where the doubles stand for labels or times, which no relative tolerance applies to.
    is_label: np.ndarray | bool = False
    # That start, in seconds since 1970.
    start: float = 0.0

    def allowed(self, tolerance: Tolerance) -> np.ndarray:
        if self.kind in ("time", "duration"):
            return np.full(len(self.r), tolerance.for_times)
        gaps = tolerance.allowed(self.r if self._is_finite else np.where(np.isfinite(self.r), self.r, 0.0))
        return gaps if self.is_label is False else np.where(self.is_label, 0.0, gaps)

    @cached_property
    def distances(self) -> np.ndarray:
        """NaN where either is missing, and 0 between equal infinities."""
        with np.errstate(all="ignore"):
            gaps = self.python - self.r
        if not self._is_finite:
            gaps[np.isinf(self.r) & (self.r == self.python)] = 0.0
        return np.abs(gaps, out=gaps)

    @cached_property
    def _is_finite(self) -> bool:
        return bool(np.isfinite(self.r).all())

    def agree(self, tolerance: Tolerance, python: np.ndarray | None = None) -> np.ndarray:
        if python is not None:
            return replace(self, python=python).agree(tolerance)
        return self.within(self.allowed(tolerance))

    def within(self, allowed: np.ndarray) -> np.ndarray:
        return (self.distances <= allowed) | self.equal

    @cached_property
    def missing(self) -> np.ndarray:
        """On both sides."""
        in_r = np.isnan(self.r)
        return in_r & np.isnan(self.python) if in_r.any() else in_r

    @cached_property
    def equal(self) -> np.ndarray:
        return (self.r == self.python) | self.missing


def is_same(cells: Cells) -> bool:
    """Equal but for rounding, which whole numbers do not have."""
    is_exact = are_whole(cells.r) and are_whole(cells.python)
    return bool(cells.agree(IDENTICAL if is_exact else Tolerance("", relative=1e-9, at_zero=1e-12)).all())


def are_whole(numbers: np.ndarray) -> bool:
    """Those that are missing or infinite count as whole."""
    # The first few rule out most columns.
    return not any((np.floor(each) < each).any() for each in (numbers[:20], numbers))


def is_number(value: Any) -> bool:
    return isinstance(value, Real | Decimal | np.bool_) and not isinstance(value, np.timedelta64)


def are_identical(r: Any, python: Any) -> bool:
    """A quick look that spares most columns all the rest."""
    if type(r) is not type(python) or r.dtype != python.dtype:
        return False
    if isinstance(r, np.ndarray) and r.dtype.kind in "biuf":
        # The first few rule out most columns, and allowing for NaN takes several passes.
        return np.array_equal(r[:20], python[:20], equal_nan=True) and (
            np.array_equal(r, python) or np.array_equal(r, python, equal_nan=True)
        )
    if r.dtype == object:
        # Among objects, True would equal 1, and a large integer its nearest double.
        return all(pd.api.types.infer_dtype(each) == "string" for each in (r, python)) and pd.Index(
            r, object
        ).equals(pd.Index(python, object))
    return bool(pd.Series(r, dtype=r.dtype, copy=False).equals(pd.Series(python, dtype=r.dtype, copy=False)))


def line_up(r: Any, python: Any, are_keys: bool = False) -> Cells:
    """Where either is a factor, or keys are of mixed kinds, labels are equal if R would spell them alike."""
    r, python = (
        side.to_numpy() if type(side) is pd.arrays.NumpyExtensionArray else side for side in (r, python)
    )
    if isinstance(r, pd.Categorical) or isinstance(python, pd.Categorical):
        return Cells("label", *_label_numbers(r, python, as_levels=True), True)
    if holds_numbers(r) and holds_numbers(python):
        return Cells("number", doubles(r), doubles(python))
    times = as_times(r), as_times(python)
    if all(each is not None for each in times) and times[0].dtype.kind == times[1].dtype.kind:
        in_r, in_python, start = _seconds(times[0], times[1])
        return Cells("time" if times[0].dtype.kind == "M" else "duration", in_r, in_python, True, start)
    if all(pd.api.types.infer_dtype(each) in ("string", "empty") for each in (r, python)):
        return Cells("label", *_label_numbers(r, python), True)
    if are_keys:
        return Cells("label", *_label_numbers(r, python, as_levels=True), True)
    sides = [np.asarray(pd.Series(each, copy=False).astype(object)) for each in (r, python)]
    numeric = np.logical_and(
        *(np.fromiter(map(is_number, each), bool, len(each)) | pd.isna(each) for each in sides)
    )
    comparable = [np.fromiter(map(_comparable, each), object, len(each)) for each in sides]
    numbers = _label_numbers(comparable[0], comparable[1])
    for side, values in zip(numbers, sides, strict=True):
        side[numeric] = doubles(values[numeric])
    return Cells("mixed", *numbers, ~numeric)


def doubles(values: Any) -> np.ndarray:
    try:
        if isinstance(values, np.ndarray) and values.dtype != object:
            return values.astype(np.float64, copy=False)
        if isinstance(values, np.ndarray):
            return np.where(pd.isna(values), np.nan, values).astype(np.float64)
        return values.to_numpy(np.float64, na_value=np.nan)
    except OverflowError as error:
        raise InputError("An integer is too large for R to hold. Compare its digits as text.") from error


def unequal_integers(
    r: Any, python: Any, cells: Cells, tolerance: Tolerance, among: np.ndarray
) -> np.ndarray:
    """The positions, `among` those that pass as doubles, of integers that are further apart than that."""
    if cells.kind not in ("number", "mixed") or r.dtype.kind == python.dtype.kind == "f":
        return np.empty(0, int)
    with np.errstate(invalid="ignore"):
        unsure = (cells.r != cells.python) | (np.abs(cells.r) >= 2.0**53)
        suspects = np.flatnonzero(among & unsure & (cells.r % 1 == 0) & (cells.python % 1 == 0))
    allowed = tolerance.allowed(cells.r[suspects])
    pairs = zip(r[suspects].tolist(), python[suspects].tolist(), allowed.tolist(), strict=True)
    far = [
        (isinstance(one, Integral) or isinstance(other, Integral)) and abs(int(other) - int(one)) > most
        for one, other, most in pairs
    ]
    return suspects[np.array(far, bool)]


def shown(value: Any) -> str:
    if pd.isna(value):
        return "missing"
    if isinstance(value, np.datetime64 | pd.Timestamp):
        return str(pd.Timestamp(value)).removesuffix(" 00:00:00")
    if isinstance(value, np.timedelta64 | pd.Timedelta):
        return str(pd.Timedelta(value))
    return repr(value.item() if isinstance(value, np.generic) else value)


def holds_numbers(values: Any) -> bool:
    return values.dtype.kind in "biuf" or (
        values.dtype == object and pd.api.types.infer_dtype(values) in _NUMBERS
    )


def _comparable(value: Any) -> Any:
    """A time among other values, as one moment however it is held."""
    times = None if isinstance(value, str) or is_number(value) else as_times(np.array([value], object))
    if times is None or times.isna()[0]:
        return value
    return times.dtype.kind, int(times.as_unit("us").asi8[0])


def _label_numbers(r: Any, python: Any, as_levels: bool = False) -> tuple[np.ndarray, np.ndarray]:
    (r_codes, r_labels), (python_codes, python_labels) = pd.factorize(r), pd.factorize(python)
    labels = np.concatenate([np.asarray(each.astype(object)) for each in (r_labels, python_labels)])
    shared = pd.factorize(np.array([*map(level_text, labels)], object) if as_levels else labels)[0]
    in_r, in_python = (np.append(part, np.nan) for part in np.split(shared, [len(r_labels)]))
    return in_r[r_codes], in_python[python_codes]


def _seconds(r: Any, python: Any) -> tuple[np.ndarray, np.ndarray, float]:
    """To the microsecond, unless both sides hold more. A time with no zone counts as UTC."""
    unit, per_second = ("ns", 1e9) if r.unit == python.unit == "ns" else ("us", 1e6)
    ticks = [(each.round(unit) if each.unit == "ns" else each).as_unit(unit).asi8 for each in (r, python)]
    known = ticks[0][~r.isna()]
    start = known[0] if len(known) and r.dtype.kind == "M" else 0
    seconds = [
        np.where(each.isna(), np.nan, (own - start) / per_second)
        for each, own in zip((r, python), ticks, strict=True)
    ]
    # Far from the start, a double cannot tell two close ticks apart.
    if len(r) == len(python):
        merged = (seconds[0] == seconds[1]) & (ticks[0] != ticks[1])
        seconds[1][merged] = np.nextafter(seconds[1][merged], np.inf)
    return seconds[0], seconds[1], start / per_second
