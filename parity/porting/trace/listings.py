"""Text with a line for each row of the data, against the port's lines or table, row by row.

Each value of such a listing may have its equal in the port, and the port still have a further row, or two
rows' labels swapped.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from textwrap import shorten
from typing import NamedTuple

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
_LONGEST_QUOTE = 80


class _Finding(NamedTuple):
    what: Fault | Allowance
    # Without one of R's, it is told of at a loop's last round.
    row: Row | None = None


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
    def __init__(self, r: Sequence[Output], matches: Matches, vocabulary: Vocabulary) -> None:
        """`r` is all that R's script reported."""
        self._matches, self._axes = matches, vocabulary.alternatives
        # A line with only a counter or a constant is no result, and the port may have it too.
        self._unpaired = Counter(
            _source(output)
            for output in r
            for block in output.blocks
            for line in lines_of(block)
            if all(each.optional and each not in matches.data for each in line)
        )
        self._texts: dict[object, list[Block]] = {}
        # The statements and files of R's that each of the port's blocks gives something of.
        self._owners: dict[Block, set[object]] = {}
        for block in (block for result in matches.results for block in result.blocks):
            if is_text(block) and block.output.kind != "final":
                self._texts.setdefault(_source(block.output), []).append(block)
            for other in self._matches.blocks_for(block):
                self._owners.setdefault(other, set()).add(_source(block.output))
        self._by_source: dict[object, list[Block]] = {}
        for block in matches.blocks:
            self._by_source.setdefault(_source(block.output), []).append(block)
        self._rows_in = cache(lambda block: rows_in(block, self._axes))
        self._found: dict[Block, list[Fault | Allowance]] = {}
        for own in self._texts.values():
            for finding in self._compared(self._listing(own)):
                self._found.setdefault(finding.row.block if finding.row else own[-1], []).append(finding.what)

    def faults(self, block: Block) -> Iterator[Fault]:
        return (each for each in self._found.get(block, ()) if isinstance(each, Fault))

    def allowances(self, block: Block) -> Iterator[Allowance]:
        return (each for each in self._found.get(block, ()) if isinstance(each, Allowance))

    def _compared(self, listing: _Listing) -> Iterator[_Finding]:
        yield from self._further_numbers(listing)
        r = self._rows(listing.r) if self._axes or listing.is_long else []
        if (listing.is_long or any(row.keys for row in r)) and not _has_same_words(listing):
            python = self._rows(listing.python)
            for rows in _apart(python):
                yield from self._by_names(listing, r, rows)
            yield from self._by_numbers(r, python)
            yield from self._by_order(listing, r, python)
            if listing.is_long:
                yield _Finding(Allowance.LONG_TEXT)

    def _listing(self, own: list[Block]) -> _Listing:
        given = dict.fromkeys(other for each in own for other in self._matches.blocks_for(each))
        python = [
            other
            for each in dict.fromkeys(_source(other.output) for other in given)
            for other in self._by_source[each]
            if other in given or (is_text(other) and other not in self._owners)
        ]
        python.sort(key=lambda each: each.output.event)
        return _Listing(own, python, any(len(self._owners[each]) > 1 for each in given))

    def _rows(self, blocks: Iterable[Block]) -> list[Row]:
        return [row for block in blocks for row in self._rows_in(block)]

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
        if len(given) < _FEWEST_LINES:
            return
        lines = [line for block in listing.python if block.output.kind != "final" for line in lines_of(block)]
        further = [line for line in lines if self._is_unexplained(line)]
        rows: dict[object, set[object]] = {}
        for line in (each for each in lines if further and each[0].row in given):
            rows.setdefault(self._kind(line), set()).add(given[line[0].row])
        for line in further[self._unpaired[_source(listing.r[0].output)] :]:
            first = line[0]
            fewest = _FEWEST_LINES if first.line else _FEWEST_OF_A_TABLE
            if len(rows.get(self._kind(line), ())) >= fewest:
                yield _further(first.block, first.line or first.name)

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
        """Rows that have a name, which no other has. The port's are of its text, or of one table."""
        own, theirs = (_named(rows, listing.is_long) for rows in (r, python))
        partners: dict[Row, str] = {}
        for name in (each for each in own if each in theirs):
            partners.setdefault(own[name], name)
        for row, name in partners.items() if len(partners) >= _FEWEST_LINES else ():
            yield from self._other_label(row, theirs[name], name)
        if listing.is_long and 2 * len(partners) > len(r):
            yield from _left_out(r, partners, python[0].block)
        if python[0].block.output.kind != "final":
            said = self._said if listing.is_shared else self._words(listing.r)
            yield from self._further_names(theirs, {theirs[name] for name in own if name in theirs}, said)

    @cached_property
    def _said(self) -> set[str]:
        return self._words([block for result in self._matches.results for block in result.blocks])

    def _words(self, blocks: list[Block]) -> set[str]:
        return {*(key for row in self._rows(blocks) for key in row.keys), *words_in(_text(blocks))}

    def _further_names(self, named: dict[str, Row], paired: set[Row], said: set[str]) -> Iterator[_Finding]:
        kinds = Counter(map(_kind_of, paired))
        for name, row in named.items():
            is_alike = kinds[_kind_of(row)] >= (1 if row.text else _FEWEST_OF_A_TABLE)
            is_new = name not in said and row not in paired
            if is_alike and is_new and self._matches.explained.isdisjoint(row.numbers):
                yield _further(row.block, row.text or name)

    def _by_numbers(self, r: list[Row], python: list[Row]) -> Iterator[_Finding]:
        """Rows whose numbers no other has, and which the port gives in one row."""
        row_with = {datum: row for row in python for datum in row.numbers}
        counts = Counter(map(_values, r))
        partners = []
        for row in (each for each in r if counts[_values(each)] == 1):
            given = {
                row_with.get(self._matches.data[each]) for each in row.numbers if each in self._matches.data
            }
            if len(given) == 1 and (other := given.pop()):
                partners.append((row, other))
        uses = Counter(other for _, other in partners)
        for row, other in partners if len(partners) >= _FEWEST_LINES else ():
            if uses[other] == 1:
                yield from self._other_label(row, other, "")

    def _by_order(self, listing: _Listing, r: list[Row], python: list[Row]) -> Iterator[_Finding]:
        """Rows that have no name, so that only their order says whose they are."""
        if any(block.halves is not None for block in listing.r):
            # Their numbers agree in this order.
            own, theirs = ([row for row in rows if row.has_numbers] for rows in (r, python))
            for pair in zip(own, theirs, strict=True) if len(own) == len(theirs) else ():
                yield from self._other_label(*pair, "")
        elif self._is_sequence(listing, r):
            yield from self._other_sequence(r, python, listing.is_shared)

    def _other_sequence(self, r: list[Row], python: list[Row], is_shared: bool) -> Iterator[_Finding]:
        words = [(key, row) for row in r for key in row.keys]
        axis = self._axes[words[0][0]]
        given = [(key, row.block) for row in python for key in row.keys if key in axis]
        own, theirs = ("".join(f"<{key}>" for key, _ in side) for side in (words, given))
        # Other results may name the same words before and after it.
        if not given or own == theirs or (is_shared and own in theirs):
            return
        for at, ((word, row), (other, block)) in enumerate(zip(words, given, strict=False), 1):
            if word != other and not is_shared:
                remark = f"At position {at:,} of its list, R has {word} and the port {other}."
                yield _Finding(Fault(block, remark), row)
                return
        remark = f"R lists {len(words):,} values, and the port {len(given):,}."
        yield _Finding(
            Fault(given[0][1], "The port does not list these values in R's order." if is_shared else remark)
        )

    def _is_sequence(self, listing: _Listing, rows: list[Row]) -> bool:
        """Values of one column and little else, as of predicted classes. With repeats, it is no set."""
        words = [key for row in rows for key in row.keys]
        if len(words) < _FEWEST_IN_A_SEQUENCE or len(set(words)) == len(words):
            return False
        has_numbers = any(each.line and not each.optional for one in listing.r for each in one.data or ())
        captions = {word for row in rows for word in row.other_words}
        return not has_numbers and len(captions) <= _LONGEST_CAPTION and self._axes[words[0]] >= set(words)

    def _other_label(self, r: Row, python: Row, name: str) -> Iterator[_Finding]:
        """Each has a word that the other lacks, and the two are values of one column."""
        for own in (key for key in r.keys if key not in python.keys):
            axis = self._axes[own]
            for other in (key for key in python.keys if key in axis and key not in r.keys):
                if name not in axis:
                    remark = f"In the row for which R has {_quoted(r.text)}, the port has {other}, not {own}."
                    yield _Finding(Fault(python.block, remark), r)


def _source(output: Output) -> object:
    return output.statement if output.kind == "printed" else (output.kind, output.name)


def _apart(rows: Iterable[Row]) -> list[list[Row]]:
    """The lines of text together, and the rows of each table."""
    found: dict[Block | None, list[Row]] = {}
    for row in rows:
        found.setdefault(None if row.text else row.block, []).append(row)
    return list(found.values())


def _quoted(text: str) -> str:
    return f"'{shorten(text, _LONGEST_QUOTE, placeholder=' …')}'"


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


def _values(row: Row) -> tuple[float, ...]:
    return tuple(each.number if each.shown is None else each.shown for each in row.numbers)


def _left_out(r: Sequence[Row], partners: Collection[Row], python: Block) -> Iterator[_Finding]:
    wordings = Counter(row.wording for row in partners)
    for row in (each for each in r if each not in partners and wordings[each.wording] >= _FEWEST_LINES):
        yield _Finding(Fault(python, f"The port has no row for R's {_quoted(row.text)}."), row)


def _further(block: Block, example: str) -> _Finding:
    if block.excerpt:
        return _Finding(Allowance.EXCERPT)
    return _Finding(Fault(block, f"The port lists more rows than R, such as {_quoted(example)}."))
