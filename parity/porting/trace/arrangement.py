"""Ways in which a result differs although each of its values has an equal in the port."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import pandas as pd

from parity.capture.facts import function_names
from parity.porting.trace.comparing import Comparer
from parity.porting.trace.data import Block, Datum, lines_of, size_of
from parity.porting.trace.labels import order_of
from parity.porting.trace.matches import Matches
from parity.porting.trace.moments import moments_in
from parity.porting.trace.search import agree
from parity.porting.trace.text_values import EDITING_TEXT
from parity.porting.trace.vocabulary import Vocabulary
from parity.porting.trace.words import Words, key_of, likeness, meaning
from parity.values.model import Record, Table, Value, Vector

_CHANGING_CASE = function_names("toupper tolower str_to_upper str_to_lower str_to_title toTitleCase")
# pandas gives these to the axes of a crosstab that has no names.
_NO_NAMES = (None, "", "row_0", "col_0")
# Between two names, these say which is taken from which.
_DIRECTED = re.compile(r"\s*(-|/|<|>|->|minus)\s*")
_UNDIRECTED = {"vs", "v", "versus", "x", "or"}
_SORTED = "The port has the same values in another order, and R's script sorted them."
_FIRST_YEAR = 1000
_LIKE_CAPTION = 0.5


class Fault(NamedTuple):
    counterpart: Block
    remark: str = ""
    # Two numbers that say it better than a sentence.
    pair: tuple[Datum, Datum] | None = None


class Arrangement:
    def __init__(self, matches: Matches, comparer: Comparer, vocabulary: Vocabulary) -> None:
        self._matches, self._comparer, self._vocabulary = matches, comparer, vocabulary
        self._by_statement: dict[int, list[Block]] = {}
        for block in (block for result in matches.results for block in result.blocks if block.item is None):
            self._by_statement.setdefault(block.output.statement, []).append(block)

    def faults(self, block: Block) -> Iterator[Fault]:
        yield from self._other_periods(block)
        yield from self._transposed(block)
        if block in self._matches.wholes or block.is_model:
            return
        yield from self._not_empty(block)
        yield from self._filled_in(block)
        yield from self._shifted(block)
        yield from self._other_text(block)
        yield from self._one_other_number(block)
        yield from self._other_word(block)
        yield from self._further_words(block)
        yield from self._further_lines(block)
        yield from self._words_reordered(block)
        yield from self._rounds_reordered(block)

    def _pairs(self, block: Block) -> list[tuple[Datum, Datum]]:
        return [(each, self._matches.data[each]) for each in block.data or () if each in self._matches.data]

    def _agree(self, r: Datum, python: Datum) -> bool:
        return agree(r, python, self._comparer.gaps_allowed(r)[1] if math.isfinite(r.number) else 0.0)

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
            # Under names of its own, either axis may come first.
            if _axes_of(other) and _axes_of(other) != _axes_of(block):
                continue
            theirs = {each.keys: each for each in other.data or ()}
            for datum in block.data or ():
                python, mirrored = theirs.get(datum.keys), theirs.get(datum.keys[::-1])
                if python and mirrored and self._agree(datum, mirrored) and not self._agree(datum, python):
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
        for other in self._counterparts(block):
            for python in (each for each in other.data or () if each not in self._matches.explained):
                if python.keys and python.keys in blank and not python.is_missing:
                    yield Fault(other, f"The port has a value for {python.name}, where R has none.")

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
        if python in self._matches.explained or self._agree(r, python):
            return False
        # Python may count the rounds from 0, or in another unit under other words.
        wordings = [{key for key in each.context if key.isalpha()} for each in (r, python)]
        return not r.optional or (r.number != python.number + 1 and wordings[0] == wordings[1])

    def _other_word(self, block: Block) -> Iterator[Fault]:
        """The port has R's word somewhere, but in this place and under this caption it prints another."""
        if block.item is not None:
            return
        is_printed = block.output.kind == "printed"
        outputs = (
            self._matches.in_place(block.output) if is_printed else self._matches.counterparts(block.output)
        )
        for r, python in (pair for pair in self._pairs(block) if pair[0].text and not pair[0].optional):
            least = max(likeness(r.words, python.words), _LIKE_CAPTION)
            kind = self._vocabulary.groups.get(str(r.value), ())
            for output in outputs if least < 1 else ():
                for other in (each for each in output.data if each.text and each.block.item is None):
                    is_of_kind = other.value in kind or bool(moments_in(r.text) and moments_in(other.text))
                    is_free = other not in self._matches.explained and not self._agree(r, other)
                    if is_of_kind and is_free and likeness(r.words, other.words) > least:
                        yield Fault(other.block, pair=(r, other))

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
        # R may print its own in a loop.
        blocks = self._by_statement[block.output.statement] if block.item is None else [block]
        if block.excerpt or block is not blocks[-1]:
            return
        pairs = [(r, python) for each in blocks for r, python in self._pairs(each) if r.labels]
        pairs = [(r, python) for r, python in pairs if python.block.item is None]
        statements = {python.block.output.statement for _, python in pairs}
        if len({python.row for _, python in pairs}) < 2 or len(statements) > 1:
            return
        shown = {key for each in blocks for datum in each.data or () for key in datum.keys}
        own = [label.key for label in pairs[0][0].labels if not label.is_title]
        others: Words = frozenset().union(*(self._vocabulary.groups.get(key, ()) for key in own)) - shown
        for output in (each for each in self._matches.reported if each.statement in statements):
            for line in (line for each in output.blocks for line in lines_of(each)):
                if self._matches.explained.isdisjoint(line) and (extra := others & line[0].context):
                    yield Fault(line[0].block, f"The port has more values than R, such as for {min(extra)}.")

    def _rounds_reordered(self, block: Block) -> Iterator[Fault]:
        """R's loop prints the rows of a table that its script has sorted."""
        blocks = self._by_statement[block.output.statement] if block.item is None else []
        if len(blocks) < 2 or block is not blocks[-1]:
            return
        named = ([python for r, python in self._pairs(each) if r.text and not r.optional] for each in blocks)
        for before, python in pairwise(own[0] for own in named if own):
            is_reversed = order_of(python) < order_of(before) and _are_together(before, python)
            if is_reversed and self._comparer.history(block.output, "").is_sorted(len(blocks)):
                yield Fault(python.block, _SORTED)

    def _words_reordered(self, block: Block) -> Iterator[Fault]:
        """Where R's script sorted them, or they stand in a difference or a ratio."""
        if isinstance(block.value, Table):
            return
        words = [(r, _as_word(python)) for r, python in self._pairs(block) if r.text]
        last: dict[object, Datum] = {}
        for r, python in words:
            # A sentence may name one of a table's labels again.
            run = r.column, r.row is None
            before, last[run] = last.get(run, python), python
            is_reversed = order_of(python) < order_of(before) and _are_together(before, python)
            if is_reversed and self._comparer.history(block.output, "").is_sorted(len(words)):
                yield Fault(python.block, _SORTED)
        for (one, first), (other, second) in pairwise(words):
            if (
                first.block is second.block
                and first.position > second.position
                and _is_directed(other, first)
            ):
                yield Fault(first.block, f"The port has {one.text} and {other.text} the other way round.")


def _empty_items(value: Value, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if not size_of(value):
        yield path
    elif isinstance(value, Record) and value.names:
        for name, item in zip(value.names, value.items, strict=True):
            yield from _empty_items(item, (*path, key_of(name)))


def _is_directed(r: Datum, python: Datum) -> bool:
    """Each is the later of two names, and what stands before it says which of them is which."""
    if _DIRECTED.fullmatch(python.before) or (_DIRECTED.fullmatch(r.before) and not python.words):
        return True
    return r.before == python.before and bool(meaning(r.before) - _UNDIRECTED)


def _are_together(one: Datum, other: Datum) -> bool:
    """One statement of the port's gives both."""
    return one.block.output.statement == other.block.output.statement and one.block.output.kind != "final"


def _as_word(python: Datum) -> Datum:
    """A word that was paired as the label of a number stands in that number's place."""
    return python.block.words_by_row.get((python.value, python.row), python) if python.row else python


def _axes_of(block: Block) -> list[str]:
    """The names of its two axes, if it has both."""
    names = [getattr(getattr(block.value, axis), "name", None) for axis in ("labels", "names")]
    return [] if any(name in _NO_NAMES for name in names) else [*map(key_of, names)]


def _is_square(block: Block) -> bool:
    value = block.value
    if not isinstance(value, Table) or value.labels is None or value.names is None or value.numbered:
        return False
    return len(value.labels) == len(value.names) and {*map(str, value.labels)} == {*map(str, value.names)}
