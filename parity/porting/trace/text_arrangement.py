"""Ways in which lines of text differ although each of their values has an equal in the port."""

import re
from collections.abc import Iterator
from itertools import pairwise

from parity.porting.trace.arrangement import Fault
from parity.porting.trace.comparing import Comparer
from parity.porting.trace.data import Block, Datum, Output, lines_of
from parity.porting.trace.labels import order_of
from parity.porting.trace.listings import is_long
from parity.porting.trace.matches import Matches
from parity.porting.trace.moments import moments_in
from parity.porting.trace.search import agree_by_history
from parity.porting.trace.units import are_other_units
from parity.porting.trace.vocabulary import Vocabulary
from parity.porting.trace.words import Words, keys_in, likeness, meaning
from parity.values.model import Table, Vector

# Between two names, these say which is taken from which.
_DIRECTED = re.compile(r"\s*(-|/|<|>|->|minus)\s*")
_UNDIRECTED = {"vs", "v", "versus", "x", "or"}
_SORTED = "The port has the same values in another order, and R's script sorted them."
_LIKE_CAPTION = 0.5


class TextArrangement:
    def __init__(self, matches: Matches, comparer: Comparer, vocabulary: Vocabulary) -> None:
        self._matches, self._comparer, self._vocabulary = matches, comparer, vocabulary
        self._by_statement: dict[int, list[Block]] = {}
        for block in (block for result in matches.results for block in result.blocks if block.item is None):
            self._by_statement.setdefault(block.output.statement, []).append(block)

    def faults(self, block: Block) -> Iterator[Fault]:
        """R's block may also be a value that the port prints as text."""
        yield from self._one_other_number(block)
        yield from self._other_unit(block)
        yield from self._other_word(block)
        yield from self._further_words(block)
        yield from self._further_lines(block)
        yield from self._words_reordered(block)
        yield from self._rounds_reordered(block)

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
        if python in self._matches.explained or agree_by_history(r, python, self._comparer):
            return False
        # Under other words, a counter may be in another unit.
        wordings = [{key for key in each.context if key.isalpha()} for each in (r, python)]
        return not r.optional or wordings[0] == wordings[1]

    def _other_unit(self, block: Block) -> Iterator[Fault]:
        for r, python in self._matches.pairs(block):
            if are_other_units(r.unit, python.unit):
                yield Fault(python.block, f"R gives {r.number:g} in {r.unit}, and the port in {python.unit}.")

    def _other_word(self, block: Block) -> Iterator[Fault]:
        """The port has R's word somewhere, but in this place and under this caption it prints another."""
        pairs = self._matches.pairs(block) if block.item is None else []
        # A long list has the same word under the same caption many times.
        captioned = {
            (r.value, r.words, least): r
            for r, python in reversed(pairs)
            if r.text
            and not r.optional
            and (least := max(likeness(r.words, python.words), _LIKE_CAPTION)) < 1
        }
        free = self._free_words(block.output) if captioned else []
        for (_, _, least), r in reversed(captioned.items()):
            kind = self._vocabulary.groups.get(str(r.value), ())
            for other in (each for each in free if likeness(r.words, each.words) > least):
                is_of_kind = other.value in kind or bool(moments_in(r.text) and moments_in(other.text))
                if is_of_kind and not agree_by_history(r, other, self._comparer):
                    yield Fault(other.block, pair=(r, other))

    def _free_words(self, result: Output) -> list[Datum]:
        """The port's in the place of a result, which nothing of R's explains. Each is given once."""
        matches, found = self._matches, dict[object, Datum]()
        for output in matches.in_place(result) if result.kind == "printed" else matches.counterparts(result):
            for each in output.data:
                if each.text and each.block.item is None and each not in matches.explained:
                    found.setdefault((each.value, each.words), each)
        return list(found.values())

    def _further_words(self, block: Block) -> Iterator[Fault]:
        """R lists some names, and the port's list has more of the same kind."""
        if is_long(block) or not (block.item is None or isinstance(block.value, Vector)):
            return
        lines = block.output.text.split("\n") if block.output.kind == "written" else ()
        said = {each.value for each in block.data or ()}.union(*map(keys_in, lines))
        for r, python in self._matches.pairs(block):
            other = python.block
            # All of a file of text is one result, so a name is a further one wherever it stands.
            is_file = block.item is None and other.item is None and block.output.kind == "written"
            is_list = other.item is None or (isinstance(other.value, Vector) and not python.labels)
            kind = self._vocabulary.groups.get(str(r.value), ())
            for each in other.data or () if kind and is_list and other.output.kind != "final" else ():
                is_beside = each.column is _as_word(python).column
                if is_file:
                    # pandas repeats a column's name over an index.
                    is_beside = each.value not in said or (
                        is_beside and each.value not in self._vocabulary.columns
                    )
                is_further = not each.is_label or other.item is not None
                if is_beside and is_further and each.value in kind and each not in self._matches.explained:
                    yield Fault(other, f"The port's list has more than R's, such as {each.text}.")

    def _further_lines(self, block: Block) -> Iterator[Fault]:
        """The port prints a line for each of R's groups, and for others too."""
        # R may print its own in a loop.
        blocks = self._by_statement[block.output.statement] if block.item is None else [block]
        if block.excerpt or block is not blocks[-1]:
            return
        pairs = [(r, python) for each in blocks for r, python in self._matches.pairs(each) if r.labels]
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
        named = (
            [python for r, python in self._matches.pairs(each) if r.text and not r.optional]
            for each in blocks
        )
        for before, python in pairwise(own[0] for own in named if own):
            if self._breaks_order(block, len(blocks), before, python):
                yield Fault(python.block, _SORTED)

    def _words_reordered(self, block: Block) -> Iterator[Fault]:
        """Where R's script sorted them, or they stand in a difference or a ratio."""
        if isinstance(block.value, Table):
            return
        words = [(r, _as_word(python)) for r, python in self._matches.pairs(block) if r.text]
        last: dict[object, Datum] = {}
        for r, python in words:
            # A sentence may name one of a table's labels again.
            run = r.column, r.row is None
            before, last[run] = last.get(run, python), python
            if self._breaks_order(block, len(words), before, python):
                yield Fault(python.block, _SORTED)
        for (one, first), (other, second) in pairwise(words):
            if (
                first.block is second.block
                and first.position > second.position
                and _is_directed(other, first)
            ):
                yield Fault(first.block, f"The port has {one.text} and {other.text} the other way round.")

    def _breaks_order(self, block: Block, rows: int, earlier: Datum, later: Datum) -> bool:
        """One statement of the port's gives both, the later first, and R's script sorted them."""
        one, other = earlier.block.output, later.block.output
        is_one_statement = one.statement == other.statement and one.kind != "final"
        is_reversed = is_one_statement and order_of(later) < order_of(earlier)
        return is_reversed and self._comparer.history(block.output, "").is_sorted(rows)


def _is_directed(r: Datum, python: Datum) -> bool:
    """Each is the later of two names, and what stands before it says which of them is which."""
    if _DIRECTED.fullmatch(python.before) or (_DIRECTED.fullmatch(r.before) and not python.words):
        return True
    return r.before == python.before and bool(meaning(r.before) - _UNDIRECTED)


def _as_word(python: Datum) -> Datum:
    """A word that was paired as the label of a number stands in that number's place."""
    return python.block.words_by_row.get((python.value, python.row), python) if python.row else python
