"""Ways in which a vector, a table or a list differs although each of its values has its equal."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from parity.capture.facts import function_names
from parity.porting.trace.comparing import Comparer
from parity.porting.trace.data import Block, Datum, size_of
from parity.porting.trace.matches import Matches
from parity.porting.trace.periods import periods_given
from parity.porting.trace.search import agree_by_history
from parity.porting.trace.text_values import EDITING_TEXT
from parity.porting.trace.vocabulary import Vocabulary
from parity.porting.trace.words import key_of, meaning
from parity.values.model import Record, Table, Value, Vector

_CHANGING_CASE = function_names("toupper tolower str_to_upper str_to_lower str_to_title toTitleCase")
# pandas gives these to the axes of a crosstab that has no names.
_NO_NAMES = (None, "", "row_0", "col_0")
_CONTRAST = re.compile(r"(\w+) ?- ?(\w+)")


class Fault(NamedTuple):
    counterpart: Block
    remark: str = ""
    # Two numbers that say it better than a sentence.
    pair: tuple[Datum, Datum] | None = None


class Arrangement:
    def __init__(self, matches: Matches, comparer: Comparer, vocabulary: Vocabulary) -> None:
        self._matches, self._comparer, self._vocabulary = matches, comparer, vocabulary

    def faults_of_axes(self, block: Block) -> Iterator[Fault]:
        """Those that a match of the whole lets through too."""
        yield from self._other_periods(block)
        yield from self._transposed(block)

    def faults(self, block: Block) -> Iterator[Fault]:
        yield from self._not_empty(block)
        yield from self._filled_in(block)
        yield from self._shifted(block)
        yield from self._other_text(block)
        yield from self._reversed_contrasts(block)

    def _other_periods(self, block: Block) -> Iterator[Fault]:
        for each in periods_given(block, self._matches):
            if each.r != each.python:
                yield Fault(each.counterpart, f"R's value for {each.r} is the port's for {each.python}.")

    def _transposed(self, block: Block) -> Iterator[Fault]:
        """Where the rows have the same labels as the columns, only the layout says which is which."""
        if not _is_square(block):
            return
        for other in filter(_is_square, self._matches.blocks_for(block)):
            # Under names of its own, either axis may come first.
            if _axes_of(other) and _axes_of(other) != _axes_of(block):
                continue
            theirs = {each.keys: each for each in other.data or ()}
            for datum in block.data or ():
                python, mirrored = theirs.get(datum.keys), theirs.get(datum.keys[::-1])
                if (
                    python
                    and mirrored
                    and agree_by_history(datum, mirrored, self._comparer)
                    and not agree_by_history(datum, python, self._comparer)
                ):
                    yield Fault(other, f"The port has {datum.name} with its row and column swapped.")

    def _not_empty(self, block: Block) -> Iterator[Fault]:
        """R prints no row or item, and in its place the port prints some."""
        if not block.is_empty:
            return
        for output in self._matches.in_place(block.output):
            for other in output.blocks if output.kind == "printed" else ():
                data = [each for each in other.data or () if not each.optional]
                if (
                    data
                    and self._matches.explained.isdisjoint([other, *data])
                    and self._is_like(block, other)
                ):
                    yield Fault(other, "R's is empty, and the port's is not.")

    def _is_like(self, empty: Block, other: Block) -> bool:
        r, python = empty.value, other.value
        if isinstance(r, Table):
            if not isinstance(python, Table) or r.names is None or python.names is None:
                return False
            return not set(map(key_of, r.names)).isdisjoint(map(key_of, python.names))
        if isinstance(python, Vector):
            return python.labels is None or python.numbered
        caption, data = meaning(empty.output.text), other.data or []
        return other.item is None and all(
            each.value in self._vocabulary or each.words == caption for each in data
        )

    def _filled_in(self, block: Block) -> Iterator[Fault]:
        """R's list has nothing under a name, as in JSON's [] or null, and the port's has a value."""
        if not isinstance(block.value, Record):
            return
        blank = {
            *_empty_items(block.value),
            *(each.keys for each in self._matches.open_data(block) if each.is_missing),
        }
        for other in self._matches.blocks_for(block):
            for python in (each for each in other.data or () if each not in self._matches.explained):
                if python.keys and python.keys in blank and not python.is_missing:
                    yield Fault(other, f"The port has a value for {python.name}, where R has none.")

    def _shifted(self, block: Block) -> Iterator[Fault]:
        """In a vector with no labels, the missing values are part of what says whose each value is."""
        data = block.data or []
        if not isinstance(block.value, Vector) or any(each.labels for each in data):
            return
        found = [python for r, python in self._matches.pairs(block) if not r.is_missing]
        if len({each.column for each in found}) != 1 or found[0].block.value is None:
            return
        column = [each for each in found[0].block.data or () if each.column is found[0].column]
        for r, python in zip(data, column, strict=True) if len(column) == len(data) else ():
            if r.is_missing != python.is_missing:
                lacking = "R" if r.is_missing else "the port"
                yield Fault(python.block, f"At position {r.at + 1}, only {lacking} has a missing value.")

    def _other_text(self, block: Block) -> Iterator[Fault]:
        """A label may be shortened or have other capitals. Text that R's script computed may not."""
        for r, python in self._matches.pairs(block) if block.value is not None else ():
            if not r.text or python.block.value is None:
                continue
            called = {call.name for call in self._comparer.history(block.output, r.part).calls}
            if called & (EDITING_TEXT | _CHANGING_CASE) and r.text not in python.block.texts:
                yield Fault(python.block, f"R has the text {r.text!r}, which the port spells otherwise.")

    def _reversed_contrasts(self, block: Block) -> Iterator[Fault]:
        """R's difference between two groups is the port's for the two the other way round."""
        for r, python in self._matches.pairs(block):
            own, theirs = _CONTRAST.search(r.name), _CONTRAST.search(python.line or python.name)
            if own and theirs and theirs.groups() == own.groups()[::-1] != own.groups() and _has_sign(r):
                yield Fault(python.block, f"R's value for {own[0]} is the port's for {theirs[0]}.")


def _empty_items(value: Value, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if not size_of(value):
        yield path
    elif isinstance(value, Record) and value.names:
        for name, item in zip(value.names, value.items, strict=True):
            yield from _empty_items(item, (*path, key_of(name)))


def _has_sign(datum: Datum) -> bool:
    """It is a difference, and no p-value or distance, which are the same both ways."""
    return not meaning(datum.part).isdisjoint(["diff", "difference", "estimate"]) and datum.number != 0


def _axes_of(block: Block) -> list[str]:
    """The names of its two axes, if it has both."""
    names = [getattr(getattr(block.value, axis), "name", None) for axis in ("labels", "names")]
    return [] if any(name in _NO_NAMES for name in names) else [*map(key_of, names)]


def _is_square(block: Block) -> bool:
    value = block.value
    if not isinstance(value, Table) or value.labels is None or value.names is None or value.numbered:
        return False
    return len(value.labels) == len(value.names) and {*map(str, value.labels)} == {*map(str, value.names)}
