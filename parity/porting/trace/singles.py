"""Pairing R's numbers and words one by one, where the port lays them out in another way."""

import heapq
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from enum import Enum

from parity.porting.trace.comparing import Comparer
from parity.porting.trace.data import Block, Datum, rows_of
from parity.porting.trace.labels import Labels, has_label
from parity.porting.trace.matches import Matches, are_namesakes
from parity.porting.trace.models import Models
from parity.porting.trace.search import Numbers, agree, agree_by_history
from parity.porting.trace.words import key_of, likeness, meaning
from parity.verdicts.policy import Allowance

# Nobody prints a longer table number by number, so it is only compared as a whole.
_LONGEST_TAKEN_APART = 150
# One number in a longer column or table that the port only holds is more likely data than a result.
_LONGEST_HELD_COLUMN, _LONGEST_HELD_TABLE = 12, 60
_MOST_TRIED = 20
_LIKE_WORDS = 0.5


class Evidence(Enum):
    """How much is accepted. Each takes in those before it."""

    MANY_DIGITS = 1
    IN_PLACE = 2
    HELD = 3


class Singles:
    def __init__(
        self, matches: Matches, numbers: Numbers, models: Models, comparer: Comparer, labels: Labels
    ) -> None:
        self._matches, self._numbers, self._models = matches, numbers, models
        self._comparer, self._labels = comparer, labels
        # The port's data that stand for one of R's already: as values, as the labels of numbers, those of
        # each row, and the last of each column.
        self._taken: set[Datum] = set()
        self._labelling: set[Datum] = set()
        self._by_row: dict[object, list[Datum]] = {}
        self._by_column: dict[object, Datum] = {}
        self._heights = Counter(datum.column for result in matches.results for datum in result.data)

    def match(
        self,
        block: Block,
        evidence: Evidence,
        is_wanted: Callable[[Block], bool],
        skipped: Collection[Datum] = (),
    ) -> None:
        """With numbers and words in those of the port's blocks that are wanted."""
        if rows_of(block.value) > _LONGEST_TAKEN_APART:
            return
        # Numbers with many digits first, since they say in which row a word or a count is to be found.
        waiting = sorted(
            self._matches.open_data(block),
            key=lambda each: (
                not each.is_rich,
                isinstance(each.value, str),
                each.row is None,
                _is_aside(each),
            ),
        )
        for datum in waiting:
            if (
                datum in skipped
                or (evidence is Evidence.MANY_DIGITS and not datum.is_rich)
                or self._take_as_label(datum)
            ):
                continue
            candidates = [
                each for each in self._likeliest(datum, is_wanted) if self._is_evidence(datum, each, evidence)
            ]
            if fitting := [each for each in candidates if not self._labels.conflict(datum, each)]:
                self._take(datum, max(fitting, key=lambda each: self._preference(datum, each)))
            elif candidates and datum.is_rich:
                self._matches.mislabelled[datum] = candidates[0]

    def match_in_order(self, block: Block, is_wanted: Callable[[Block], bool]) -> None:
        """Of hundreds of numbers in a text, many print alike, and only their order tells them apart."""
        own = _numbers_in_text([block])
        by_statement: dict[object, list[Block]] = {}
        for other in filter(is_wanted, self._matches.blocks) if len(own) > _LONGEST_TAKEN_APART else ():
            by_statement.setdefault((other.output.statement, other.output.name), []).append(other)
        for theirs in map(_numbers_in_text, by_statement.values()):
            pairs = list(zip(own, theirs, strict=True)) if len(own) == len(theirs) else []
            if pairs and all(self._is_its(r, python) for r, python in pairs):
                for r, python in pairs:
                    self._take(r, python)
                return

    def _is_its(self, r: Datum, python: Datum) -> bool:
        is_free = python not in self._taken and self._is_in_its_file(r, python)
        return (
            is_free and agree_by_history(r, python, self._comparer) and not self._labels.conflict(r, python)
        )

    def _likeliest(self, datum: Datum, is_wanted: Callable[[Block], bool]) -> list[Datum]:
        """A count may have thousands of equals."""
        equal = [each for each in self._numbers.equal_to(datum) if is_wanted(each.block)]
        if len(equal) <= _MOST_TRIED:
            return equal
        keys, rows = {label.key for label in datum.labels}, self._rows_of_mates(datum)
        first, last = self._matches.places.get(datum.block.output, (-1, -1))

        def rank(other: Datum) -> tuple[object, ...]:
            is_in_place = first <= self._matches.place_of.get(other.block.output, -2) <= last
            return other in self._taken, other.row not in rows, -len(keys & other.context), not is_in_place

        return heapq.nsmallest(_MOST_TRIED, equal, key=rank)

    def _rows_of_mates(self, datum: Datum) -> set[object]:
        """The port's rows that have the other numbers of its row."""
        return {mate.row for mate in self._by_row.get(datum.row, ())}

    def _take_as_label(self, datum: Datum) -> bool:
        """R has in a cell or a line what the port has as the label of the same numbers."""
        if datum.is_rich or datum.is_missing:
            return False
        key = datum.value if isinstance(datum.value, str) else key_of(datum.value)
        label = next((each for each in datum.labels if each.key == key), None)
        for mate in self._by_row.get(datum.row, ()):
            is_in_text = has_label(mate, label) if label else key in mate.context | mate.heading
            # A label of the port's that stands for a label of R's does not also stand for another cell.
            counts = [sum(each.key == key for each in side.labels) for side in (datum, mate)]
            is_label = counts[1] > counts[0] - datum.is_label
            if is_label or (is_in_text and isinstance(datum.value, str)):
                self._matches.data[datum] = stand_in = replace(
                    mate, value=datum.value, half=0.0, words=frozenset()
                )
                stand_in.block = mate.block
                self._explain_in_row(mate, {key})
                if mate.block.item is None and (word := mate.block.words_by_row.get((key, mate.row))):
                    self._labelling.add(word)
                    self._matches.explained.add(word)
                return True
        return False

    def _is_evidence(self, r: Datum, python: Datum, evidence: Evidence) -> bool:
        result, output = r.block.output, python.block.output
        if not self._is_in_its_file(r, python):
            return False
        is_held = output.kind == "final" or not python.is_shown
        is_used = python in self._taken or (python in self._labelling and result.kind != "final")
        if (is_held or is_used) and evidence is not Evidence.HELD and result.kind != "final":
            return False
        if python.block in self._models.paired.get(r.block, ()) and python.part == r.part:
            return True
        if r.is_rich and python.is_rich:
            return not is_held or self._may_be_held(r, python)
        if evidence is Evidence.MANY_DIGITS:
            return False
        # From here on the two could be equal by chance, so something more must speak for them.
        if python.row in self._rows_of_mates(r) and not is_used:
            return True
        if _is_aside(r) and self._rows_of_mates(r):
            # A counter says whose the numbers on its line are, so one on another line is not its equal.
            return False
        is_named = self._labels.has_all(r, python) or likeness(r.words, python.words) >= _LIKE_WORDS
        if is_held:
            return (is_named and self._may_be_held(r, python)) or self._is_own_variable(r, python)
        if is_named or is_used:
            return is_named
        if r.words and r.words <= meaning(python.line) and (python.half < 0.5 or r.value == python.value):
            # In a sentence, its words may stand anywhere.
            return True
        return result.kind != "printed" or self._is_in_place(r, python)

    def _is_in_its_file(self, r: Datum, python: Datum) -> bool:
        """If R wrote it to one."""
        if r.block.output.kind != "written":
            return True
        files = [each for each in self._matches.reported if each.kind == "written"]
        return python.block.output in (
            [each for each in files if are_namesakes(r.block.output, each)] or files
        )

    def _may_be_held(self, r: Datum, python: Datum) -> bool:
        rows = rows_of(python.block.value)
        if python.block.is_model or rows == self._heights[r.column]:
            return True
        return (
            rows <= (_LONGEST_HELD_TABLE if python.labels else _LONGEST_HELD_COLUMN)
            and not python.block.output.is_input
        )

    def _is_own_variable(self, r: Datum, python: Datum) -> bool:
        """The port has a variable for it: one of the same name or, for a final value, one that it never
        reads."""
        result, output = r.block.output, python.block.output
        is_named = (
            are_namesakes(result, output)
            or likeness(r.words or meaning(result.name), meaning(output.name)) >= _LIKE_WORDS
        )
        is_last = result.kind == "final" and output.is_unread and python not in self._taken
        is_small = python.block.size <= max(r.block.size, _LONGEST_HELD_COLUMN * bool(python.labels))
        return (is_named or is_last) and is_small and not output.is_constant

    def _is_in_place(self, r: Datum, python: Datum) -> bool:
        result, output = r.block.output, python.block.output
        (first, last), place = self._matches.places[result], self._matches.place_of[output]
        # One text may hold this result and its neighbour, but a neighbour's table is all the neighbour's.
        is_beside = first <= place <= last and python.block.item is None
        return first < place < last or is_beside or output in self._matches.counterparts(result)

    def _preference(self, r: Datum, python: Datum) -> tuple[object, ...]:
        output, before = python.block.output, self._by_column.get(r.column)
        follows = before is None or (output.event, python.position) > (
            before.block.output.event,
            before.position,
        )
        return (
            python not in self._taken,
            output.kind != "final" and python.is_shown,
            python.row in self._rows_of_mates(r),
            (python.block.item is None) == (r.block.item is None),
            self._labels.has_all(r, python),
            python.part == r.part != "",
            likeness(r.words, python.words),
            not python.optional or python.block.is_model,
            follows,
            before is not None and before.column is python.column,
            -output.event,
            -python.position,
        )

    def _take(self, r: Datum, python: Datum) -> None:
        self._matches.data[r] = self._by_column[r.column] = python
        self._matches.explained.add(python)
        self._taken.add(python)
        if r.row is not None:
            self._by_row.setdefault(r.row, []).append(python)
        if r.labels and python.block.item is None:
            self._explain_in_row(python, {label.key for label in r.labels})
        self._matches.allow(r.block.output, *self._allowances(r, python))

    def _explain_in_row(self, python: Datum, keys: set[str]) -> None:
        """The numbers beside it that are its labels."""
        nearby = (python.block.data or [])[
            max(python.position - _MOST_TRIED, 0) : python.position + _MOST_TRIED
        ]
        row = (
            each
            for each in (python.block.data or () if python.block.item else nearby)
            if each.row == python.row
        )
        self._matches.explained.update(
            each for each in row if not each.is_missing and key_of(each.value) in keys
        )

    def _allowances(self, r: Datum, python: Datum) -> list[Allowance]:
        if r.number != r.number:
            return []
        usual, wider = self._comparer.gaps_allowed(r)
        gap, found = abs(r.number - python.number), []
        if not agree(r, python, wider):
            found.append(Allowance.SIGN)
        elif not agree(r, python, usual):
            found.append(Allowance.OWN_SLACK)
        elif r.is_percent != python.is_percent and gap > abs(r.number) / 2:
            found.append(Allowance.PERCENTAGE)
        elif gap > usual or ((r.half or python.half) and r.number % 1):
            found.append(Allowance.PRINTED_DIGITS)
        if any(
            self._labels.is_data(each) and each.key not in python.context | python.heading
            for each in r.labels
        ):
            found.append(Allowance.FEWER_LABELS)
        return found


def _numbers_in_text(blocks: Iterable[Block]) -> list[Datum]:
    return [datum for block in blocks for datum in block.data or () if datum.line]


def _is_aside(datum: Datum) -> bool:
    """A loop's counter or a constant in a line of text."""
    return datum.optional and datum.block.item is None and not isinstance(datum.value, str)
