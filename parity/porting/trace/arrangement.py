"""Ways in which a result differs although each of its values has an equal in the port."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import pandas as pd

from parity.capture.facts import function_names
from parity.porting.trace.comparing import Comparer
from parity.porting.trace.data import Block, Datum, lines_of
from parity.porting.trace.lines import EDITING_TEXT
from parity.porting.trace.matches import Matches
from parity.porting.trace.search import agree
from parity.porting.trace.vocabulary import Vocabulary
from parity.porting.trace.words import Words, key_of
from parity.values.model import Table, Value, Vector

_CHANGING_CASE = function_names("toupper tolower str_to_upper str_to_lower str_to_title toTitleCase")
# Their two axes are two variables, and either may come first.
_CROSSING = function_names("table xtabs confusionMatrix")
# Between two names, these say which is taken from which.
_DIRECTED = re.compile(r"\s*(-|/|<|>|->|minus)\s*")
_FIRST_YEAR = 1000


class Fault(NamedTuple):
    counterpart: Block
    remark: str = ""
    # Two numbers that say it better than a sentence.
    pair: tuple[Datum, Datum] | None = None


class Arrangement:
    def __init__(self, matches: Matches, comparer: Comparer, vocabulary: Vocabulary) -> None:
        self._matches, self._comparer, self._vocabulary = matches, comparer, vocabulary

    def faults(self, block: Block) -> Iterator[Fault]:
        yield from self._other_periods(block)
        yield from self._transposed(block)
        if block in self._matches.wholes or block.is_model:
            return
        yield from self._not_empty(block)
        yield from self._shifted(block)
        yield from self._other_text(block)
        yield from self._one_other_number(block)
        yield from self._further_words(block)
        yield from self._further_lines(block)
        yield from self._words_reordered(block)

    def _pairs(self, block: Block) -> list[tuple[Datum, Datum]]:
        return [(each, self._matches.data[each]) for each in block.data or () if each in self._matches.data]

    def _counterparts(self, block: Block) -> list[Block]:
        whole = self._matches.wholes.get(block)
        return [whole] if whole else list(dict.fromkeys(python.block for _, python in self._pairs(block)))

    def _other_periods(self, block: Block) -> Iterator[Fault]:
        """R's time series against one that the port labels by dates."""
        if not (block.item and block.item.times):
            return
        start, frequency = block.item.times
        if start < _FIRST_YEAR or frequency not in (1, 4, 12):
            return
        rows = [(self._matches.wholes[block], 0, 0)] if block in self._matches.wholes else []
        rows += [(python.block, r.at, python.at) for r, python in self._pairs(block) if r.is_rich][:1]
        for other, own, theirs in rows:
            labels = getattr(other.value, "labels", None)
            if isinstance(labels, pd.PeriodIndex | pd.DatetimeIndex) and len(labels) > theirs:
                year, period = divmod(round(start * frequency) + own, int(frequency))
                label = labels[theirs]
                if (label.year, (label.month - 1) * frequency // 12) != (year, period):
                    shown = f"period {period + 1} of {year}" if frequency > 1 else year
                    yield Fault(other, f"R's value for {shown} is the port's for {label}.")

    def _transposed(self, block: Block) -> Iterator[Fault]:
        """Where the rows have the same labels as the columns, only the layout says which is which."""
        if not _is_square(block):
            return
        for other in filter(_is_square, self._counterparts(block)):
            called = {call.name for call in self._comparer.history(block.output, "").calls}
            if _has_named_axes(other.value) or called & _CROSSING:
                continue
            theirs = {_keys(each): each for each in other.data or ()}
            for datum in block.data or ():
                python = theirs.get(_keys(datum))
                if python and not agree(datum, python, self._comparer.gaps_allowed(datum)[1]):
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
        return other.item is None and all(each.value in self._vocabulary.groups for each in other.data or ())

    def _shifted(self, block: Block) -> Iterator[Fault]:
        """In a vector with no labels, the missing values are part of what says whose each value is."""
        data = block.data or []
        if not isinstance(block.value, Vector) or any(each.labels for each in data):
            return
        found = [python for r, python in self._pairs(block) if not r.is_missing]
        if len({each.column for each in found}) != 1 or found[0].block.value is None:
            return
        column = [each for each in found[0].block.data or () if each.column is found[0].column]
        for r, python in zip(data, column, strict=True) if len(column) == len(data) else ():
            if r.is_missing != python.is_missing:
                lacking = "R" if r.is_missing else "the port"
                yield Fault(python.block, f"At position {r.at + 1}, only {lacking} has a missing value.")

    def _other_text(self, block: Block) -> Iterator[Fault]:
        """A label may be shortened or have other capitals. Text that R's script computed may not."""
        for r, python in self._pairs(block) if block.value is not None else ():
            if not r.text or python.block.value is None:
                continue
            called = {call.name for call in self._comparer.history(block.output, r.part).calls}
            if called & (EDITING_TEXT | _CHANGING_CASE) and r.text not in python.block.texts:
                yield Fault(python.block, f"R has the text {r.text!r}, which the port spells otherwise.")

    def _one_other_number(self, block: Block) -> Iterator[Fault]:
        """The port prints R's line number for number, but for a loop's counter or one that it only holds."""
        matches = self._matches.data
        for line in lines_of(block) if block.item is None else ():
            shown = [matches[each] for each in line if each in matches and matches[each].block.item is None]
            if not shown or len(shown) != len(line) - 1:
                continue
            start = max(shown[0].position - len(line), 0)
            near = (shown[0].block.data or [])[start : shown[0].position + len(line) + 1]
            theirs = [each for each in near if each.row is shown[0].row and not isinstance(each.value, str)]
            odd = [
                (r, python) for r, python in zip(line, theirs, strict=False) if matches.get(r) is not python
            ]
            if len(theirs) == len(line) and len(odd) == 1 and self._is_wrong(*odd[0]):
                yield Fault(shown[0].block, pair=odd[0])

    def _is_wrong(self, r: Datum, python: Datum) -> bool:
        if python in self._matches.explained or agree(r, python, self._comparer.gaps_allowed(r)[1]):
            return False
        # Python may count the rounds from 0, or in another unit under other words.
        wordings = [{key for key in each.context if key.isalpha()} for each in (r, python)]
        return not r.optional or (r.number != python.number + 1 and wordings[0] == wordings[1])

    def _further_words(self, block: Block) -> Iterator[Fault]:
        """R lists some names, and the port's list has more of the same kind."""
        if not (block.item is None or isinstance(block.value, Vector)):
            return
        for r, python in self._pairs(block):
            other = python.block
            is_list = other.item is None or (isinstance(other.value, Vector) and not python.labels)
            kind = self._vocabulary.groups.get(str(r.value), ())
            for each in other.data or () if kind and is_list and other.output.kind != "final" else ():
                if (
                    each.column is python.column
                    and each.value in kind
                    and each not in self._matches.explained
                ):
                    yield Fault(other, f"The port's list has more than R's, such as {each.text}.")

    def _further_lines(self, block: Block) -> Iterator[Fault]:
        """The port prints a line for each of R's groups, and for others too."""
        pairs = [pair for pair in self._pairs(block) if pair[0].labels and pair[1].block.item is None]
        shown = {label.key for datum in block.data or () for label in datum.labels}
        statements = {python.block.output.statement for _, python in pairs}
        if block.excerpt or len({python.row for _, python in pairs}) < 2 or len(statements) > 1:
            return
        groups = self._vocabulary.groups
        own = [label.key for label in pairs[0][0].labels if not label.is_title]
        others: Words = frozenset().union(*(groups.get(key, ()) for key in own)) - shown
        for output in (each for each in self._matches.reported if each.statement in statements):
            for line in (line for each in output.blocks for line in lines_of(each)):
                if self._matches.explained.isdisjoint(line) and (extra := others & line[0].context):
                    yield Fault(line[0].block, f"The port has more values than R, such as for {min(extra)}.")

    def _words_reordered(self, block: Block) -> Iterator[Fault]:
        """Where R's script sorted them, or they stand in a difference or a ratio."""
        words = [pair for pair in self._pairs(block) if block.item is None and pair[0].text]
        for (one, first), (other, second) in pairwise((r, _as_word(python)) for r, python in words):
            if first.block is not second.block or first.position <= second.position:
                continue
            if one.column is other.column and first.column is second.column:
                if self._comparer.history(block.output, "").is_sorted(len(words)):
                    remark = "The port has the same values in another order, and R's script sorted them."
                    yield Fault(first.block, remark)
            elif _DIRECTED.fullmatch(first.before) or (_DIRECTED.fullmatch(other.before) and not first.words):
                yield Fault(first.block, f"The port has {one.text} and {other.text} the other way round.")


def _as_word(python: Datum) -> Datum:
    """A word that was paired as the label of a number stands in that number's place."""
    return next((each for each in python.block.data or () if each.value == python.value), python)


def _has_named_axes(value: Value | None) -> bool:
    return all(getattr(getattr(value, axis), "name", None) for axis in ("labels", "names"))


def _is_square(block: Block) -> bool:
    value = block.value
    if not isinstance(value, Table) or value.labels is None or value.names is None or value.numbered:
        return False
    return len(value.labels) == len(value.names) and {*map(str, value.labels)} == {*map(str, value.names)}


def _keys(datum: Datum) -> tuple[str, ...]:
    return tuple(label.key for label in datum.labels)
