"""Finding, among all that the port put out, the numbers and the values that may be one of R's."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from parity.porting.trace.comparing import Comparer
from parity.porting.trace.data import Block, Datum, size_of
from parity.porting.trace.moments import usual_key
from parity.values.model import Array, Record, Table, Value, Vector
from parity.verdicts.cells import doubles

_CANDIDATES = 8


def agree(r: Datum, python: Datum, allowed: float) -> bool:
    """In full precision where both are known in it, and otherwise to the digits that are."""
    if isinstance(r.value, str) or isinstance(python.value, str) or not math.isfinite(r.number):
        return _spelled(r) == _spelled(python)
    # A value that one script rounded is the other's unrounded one, but not one that it rounded otherwise.
    rounded = r.rounded + python.rounded if not (r.rounded and python.rounded) else 0.0
    if (r.shown == python.number and not python.half) or (python.shown == r.number and not r.half):
        return True
    reach = max(r.half, python.half, rounded) * (1 + 1e-9)
    scales = {1.0, *([100.0] if r.is_percent and not python.is_percent else [])}
    scales |= {0.01} if python.is_percent and not r.is_percent else set()
    return any(abs(python.number * scale - r.number) <= allowed + reach for scale in scales)


def agree_by_history(r: Datum, python: Datum, comparer: Comparer) -> bool:
    return agree(r, python, _gap_allowed(r, comparer))


def _gap_allowed(r: Datum, comparer: Comparer) -> float:
    return comparer.gaps_allowed(r)[1] if math.isfinite(r.number) else 0.0


class Numbers:
    """The port's data, by value."""

    def __init__(self, data: Iterable[Datum], comparer: Comparer) -> None:
        self._comparer = comparer
        self.equal_to = cache(self._equal_to)
        self._others: dict[object, list[Datum]] = {}
        self._by_reach: dict[float, list[tuple[float, Datum]]] = {}
        for datum in data:
            if not math.isfinite(datum.number):
                self._others.setdefault(_spelled(datum), []).append(datum)
                continue
            own = self._by_reach.setdefault(max(datum.half, datum.rounded), [])
            own += [(datum.number, datum), *([(datum.number / 100, datum)] if datum.is_percent else [])]
            own += [(datum.shown or 0.0, datum)] if datum.shown not in (None, datum.number) else []
        for own in self._by_reach.values():
            own.sort(key=_number)

    def _equal_to(self, r: Datum) -> list[Datum]:
        """Within the tolerance of R's datum."""
        allowed = _gap_allowed(r, self._comparer)
        found = self.near(r, allowed)
        if r.block.item and r.part in r.block.item.any_sign:
            return found + self.near(replace(r, value=-r.number), allowed)
        return found

    def near(self, r: Datum, allowed: float) -> list[Datum]:
        if not math.isfinite(r.number):
            return self._others.get(_spelled(r), [])
        found = []
        for reach, own in self._by_reach.items():
            radius = (reach + r.half + r.rounded) * (1 + 1e-9) + allowed
            for centre in {r.number, r.shown or r.number, r.number / (100 if r.is_percent else 1)}:
                span = (
                    bisect_left(own, centre - radius, key=_number),
                    bisect_right(own, centre + radius, key=_number),
                )
                found += [datum for _, datum in own[span[0] : span[1]] if agree(r, datum, allowed)]
        return list(dict.fromkeys(found))


def _spelled(datum: Datum) -> str:
    """A word, or a number that is not finite."""
    return usual_key(datum.value, datum.text) if isinstance(datum.value, str) else f" {datum.value}"


def _number(entry: tuple[float, Datum]) -> float:
    return entry[0]


class Values:
    """The port's tables and vectors, by marks that no other order, name or shape changes."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        self._by_mark: dict[object, list[Block]] = {}
        for block in blocks:
            for mark in set(_marks(block.value)) if block.value else ():
                self._by_mark.setdefault(mark, []).append(block)

    def like(
        self, value: Value, is_wanted: Callable[[Block], bool] = bool, has_total: bool = False
    ) -> list[Block]:
        """The most alike first. With `has_total`, of numbers only those that add up alike."""
        scores: Counter[Block] = Counter()
        marks = list(dict.fromkeys(_marks(value)))
        totals = [mark for mark in marks if mark[0] == "total"]
        for mark in totals if has_total and totals else marks:
            blocks = filter(is_wanted, self._by_mark.get(mark, ()))
            scores.update(dict.fromkeys(blocks, 1 if mark[0] in ("rows", "size") else 10))
        return [block for block, _ in scores.most_common(_CANDIDATES)]


def _marks(value: Value | None) -> Iterator[tuple[object, ...]]:
    if value is None:
        return
    yield "size", size_of(value)
    totals = []
    for column in _columns(value):
        yield "rows", len(column)
        if column.dtype.kind in "iuf":
            numbers = np.abs(doubles(column))
            total = float(numbers.sum())
            totals.append(total if np.isfinite(total) else float(numbers[np.isfinite(numbers)].sum()))
    for total in (*totals, sum(totals)) if totals else ():
        yield "total", f"{total:.3g}"
        yield "total", f"{total:.8g}"


def _columns(value: Value) -> Iterator[np.ndarray]:
    if isinstance(value, Vector | Array):
        yield value.data.ravel() if isinstance(value, Array) else value.data
    elif isinstance(value, Table | Record):
        for each in value.columns if isinstance(value, Table) else value.items:
            yield from _columns(each)
