"""Text with a line for each row of the data, against the port's lines or table, row by row.

Each value of such a listing may have its equal in the port, and the port still have a further row, or two
rows' labels swapped.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from parity.porting.trace.arrangement import Fault
from parity.porting.trace.data import MOST_DATA, Block, Datum, Output, lines_of
from parity.porting.trace.labels import MARGINS
from parity.porting.trace.matches import Matches
from parity.porting.trace.rows import Row, is_text, row_of, rows_in, words_in
from parity.porting.trace.vocabulary import Vocabulary
from parity.verdicts.policy import Allowance

# Fewer lines may be alike by chance.
_FEWEST_LINES = 2
_FEWEST_OF_A_TABLE = 3
_FEWEST_IN_A_SEQUENCE = 4
# Text with more words of its own than this is prose.
_LONGEST_CAPTION = 6

_Finding = Fault | Allowance


@dataclass(frozen=True)
class _Listing:
    """All the text of one statement or file of R's, and what the port gives for it."""

    r: list[Block]
    python: list[Block]
    # The port's holds other results too.
    is_shared: bool

    @property
    def is_long(self) -> bool:
        return any(map(is_long, self.r))


def is_long(block: Block) -> bool:
    """A text whose words are not all taken apart."""
    return block.halves is not None or (block.item is None and block.output.text.count("\n") > MOST_DATA)


class Listings:
    def __init__(self, matches: Matches, vocabulary: Vocabulary) -> None:
        self._matches, self._axes = matches, vocabulary.axes
        self._texts: dict[object, list[Block]] = {}
        # The statements and files of R's that each of the port's blocks gives something of.
        self._owners: dict[Block, set[object]] = {}
        for block in (block for result in matches.results for block in result.blocks):
            if is_text(block) and block.output.kind != "final":
                self._texts.setdefault(_source(block.output), []).append(block)
            for other in self._counterparts(block):
                self._owners.setdefault(other, set()).add(_source(block.output))
        self._by_source: dict[object, list[Block]] = {}
        for block in matches.blocks:
            self._by_source.setdefault(_source(block.output), []).append(block)
        self._findings = cache(lambda block: list(self._compared(block)))

    def faults(self, block: Block) -> Iterator[Fault]:
        return (each for each in self._findings(block) if isinstance(each, Fault))

    def allowances(self, block: Block) -> Iterator[Allowance]:
        return (each for each in self._findings(block) if isinstance(each, Allowance))

    def _compared(self, block: Block) -> Iterator[_Finding]:
        """What is found in a loop's lines is told of at its last round."""
        if not (listing := self._listing(block)):
            return
        yield from self._further_numbers(listing)
        if (self._axes or listing.is_long) and not _has_same_words(listing):
            r, python = (self._rows(side) for side in (listing.r, listing.python))
            yield from self._by_names(listing, r, python)
            yield from self._by_order(listing, r, python)
            if listing.is_long:
                yield Allowance.LONG_TEXT

    def _listing(self, block: Block) -> _Listing | None:
        source = _source(block.output)
        own = self._texts.get(source, [])
        if not own or block is not own[-1]:
            return None
        given = dict.fromkeys(other for each in own for other in self._counterparts(each))
        python = [
            other
            for each in dict.fromkeys(_source(other.output) for other in given)
            for other in self._by_source[each]
            if other in given or (is_text(other) and other not in self._owners)
        ]
        python.sort(key=lambda each: each.output.event)
        return _Listing(own, python, any(len(self._owners[each]) > 1 for each in given))

    def _counterparts(self, block: Block) -> list[Block]:
        whole = self._matches.wholes.get(block)
        return [whole] if whole else [python.block for _, python in self._matches.pairs(block)]

    def _rows(self, blocks: Iterable[Block]) -> list[Row]:
        return [row for block in blocks for row in rows_in(block, self._axes)]

    def _further_numbers(self, listing: _Listing) -> Iterator[_Finding]:
        """The port has all of R's lines, and one more of the same kind."""
        matches = self._matches
        numbers = [
            each for block in listing.r for each in block.data or () if each.line and not each.optional
        ]
        if any(each not in matches.data for each in numbers):
            return
        # The line of R's that each of the port's gives.
        given = {matches.data[each].row: each.row for each in numbers}
        lines = [line for block in listing.python if block.output.kind != "final" for line in lines_of(block)]
        further = [line for line in lines if self._is_unexplained(line)] if len(given) > 1 else []
        rows: dict[object, set[object]] = {}
        for line in (each for each in lines if further and each[0].row in given):
            rows.setdefault(self._kind(line), set()).add(given[line[0].row])
        for line in further:
            first = line[0]
            fewest = _FEWEST_LINES if first.line else _FEWEST_OF_A_TABLE
            if len(rows.get(self._kind(line), ())) >= fewest:
                yield _further(first.block, first.line.strip() or first.name)

    def _is_unexplained(self, line: Sequence[Datum]) -> bool:
        block = line[0].block
        if block.is_model or all(each.is_missing for each in line):
            return False
        return self._matches.explained.isdisjoint(line) and not line[0].context & MARGINS

    def _kind(self, line: Sequence[Datum]) -> object:
        first = line[0]
        if not first.line:
            return first.block
        wording = row_of(first.block, first.line, self._axes).wording
        return _source(first.block.output), len(line), wording

    def _by_names(self, listing: _Listing, r: list[Row], python: list[Row]) -> Iterator[_Finding]:
        """Rows that have a name, which no other has."""
        own, theirs = (_named(rows, listing.is_long) for rows in (r, python))
        partners: dict[Row, tuple[str, Row]] = {}
        for name, row in own.items():
            if name in theirs:
                partners.setdefault(row, (name, theirs[name]))
        for row, (name, other) in partners.items() if len(partners) >= _FEWEST_LINES else ():
            yield from self._other_label(row, other, name)
        if listing.is_long and 2 * len(partners) > len(r):
            yield from _left_out(r, partners, theirs, listing.python[0])
        said = {*(key for row in r for key in row.keys), *(words_in(_text(listing.r)) if own else ())}
        kinds = Counter(_kind_of(other) for _, other in partners.values())
        paired = {other for _, other in partners.values()}
        for name, other in () if listing.is_shared else theirs.items():
            is_alike = kinds[_kind_of(other)] >= (1 if other.text else _FEWEST_OF_A_TABLE)
            is_reported = other.block.output.kind != "final"
            is_new = (
                name not in said and other not in paired and self._matches.explained.isdisjoint(other.numbers)
            )
            if is_alike and is_reported and is_new:
                yield _further(other.block, other.text.strip() or name)

    def _by_order(self, listing: _Listing, r: list[Row], python: list[Row]) -> Iterator[Fault]:
        """Rows that have no name, so that only their order says whose they are."""
        if any(block.halves is not None for block in listing.r):
            # Their numbers agree in this order.
            own, theirs = ([row for row in rows if row.has_numbers] for rows in (r, python))
            for pair in zip(own, theirs, strict=True) if len(own) == len(theirs) else ():
                yield from self._other_label(*pair, "")
        elif self._is_sequence(listing, r) and not listing.is_shared and python:
            words = [key for row in r for key in row.keys]
            axis = self._axes[words[0]]
            given = [(key, row.block) for row in python for key in row.keys if key in axis]
            for at, (word, (other, block)) in enumerate(zip(words, given, strict=False), 1):
                if word != other:
                    yield Fault(block, f"At position {at} of its list, R has {word} and the port {other}.")
            if given and len(given) != len(words):
                yield Fault(given[0][1], f"R lists {len(words):,} values, and the port {len(given):,}.")

    def _is_sequence(self, listing: _Listing, rows: list[Row]) -> bool:
        """Values of one column and little else, as of predicted classes. With repeats, it is no set."""
        words = [key for row in rows for key in row.keys]
        if len(words) < _FEWEST_IN_A_SEQUENCE or len(set(words)) == len(words):
            return False
        has_numbers = any(each.line and not each.optional for one in listing.r for each in one.data or ())
        captions = {word for row in rows for word in row.other_words}
        return not has_numbers and len(captions) <= _LONGEST_CAPTION and self._axes[words[0]] >= set(words)

    def _other_label(self, r: Row, python: Row, name: str) -> Iterator[Fault]:
        """Each has a word that the other lacks, and the two are values of one column."""
        for own in (key for key in r.keys if key not in python.keys):
            axis = self._axes[own]
            for other in (key for key in python.keys if key in axis and key not in r.keys):
                if name not in axis:
                    remark = (
                        f"In the row for which R has {r.text.strip()!r}, the port has {other}, not {own}."
                    )
                    yield Fault(python.block, remark)


def _source(output: Output) -> object:
    return output.statement if output.kind == "printed" else (output.kind, output.name)


def _text(blocks: Iterable[Block]) -> str:
    return "\n".join(block.output.text for block in blocks)


def _has_same_words(listing: _Listing) -> bool:
    are_texts = all(map(is_text, listing.python))
    return are_texts and words_in(_text(listing.r)) == words_in(_text(listing.python))


def _named(rows: Sequence[Row], by_any_word: bool) -> dict[str, Row]:
    """By each word that only one row has. Of a long column, only a sample is among the data's words."""
    words = [dict.fromkeys([*row.keys, *(words_in(row.text) if by_any_word else ())]) for row in rows]
    counts = Counter(word for own in words for word in own)
    return {word: row for row, own in zip(rows, words, strict=True) for word in own if counts[word] == 1}


def _kind_of(row: Row) -> object:
    return (_source(row.block.output), row.wording) if row.text else row.block


def _left_out(
    r: Sequence[Row], partners: dict[Row, tuple[str, Row]], theirs: dict[str, Row], python: Block
) -> Iterator[Fault]:
    wordings = Counter(row.wording for row in partners)
    for row in (each for each in r if each not in partners and wordings[each.wording] >= _FEWEST_LINES):
        yield Fault(python, f"The port has no row for R's {row.text.strip()!r}.")


def _further(block: Block, example: str) -> _Finding:
    if block.excerpt:
        return Allowance.EXCERPT
    return Fault(block, f"The port lists more rows than R, such as {example!r}.")
