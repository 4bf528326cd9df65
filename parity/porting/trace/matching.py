"""Pairing R's results with what the port gives, by value.

It goes from strong evidence to weak. A whole table, or a number with many digits, is the same wherever the
port reports it. Those anchor the two scripts to each other. A count or a rounded number is evidence only in
its place between anchors, or under its own label. What R prints, the port may have only elsewhere: in a file,
in the table of another result, or in a variable. Those come last, and count only if the port reports nothing
in that place that may be a wrong version.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from parity.porting.trace.comparing import Comparer
from parity.porting.trace.data import Block, Datum, Output, rows_of
from parity.porting.trace.labels import Labels
from parity.porting.trace.matches import Matches
from parity.porting.trace.models import Models
from parity.porting.trace.search import Numbers
from parity.porting.trace.singles import Evidence, Singles
from parity.porting.trace.wholes import Wholes
from parity.verdicts.policy import Allowance


class Matcher:
    def __init__(
        self, results: Sequence[Output], usable: Sequence[Output], comparer: Comparer, labels: Labels
    ) -> None:
        self.matches = Matches(results, usable)
        numbers = Numbers((datum for block in self.matches.blocks for datum in block.data or ()), comparer)
        self._numbers, self.models = numbers, Models(self.matches, numbers, labels)
        self._wholes = Wholes(self.matches, comparer)
        self._singles = Singles(self.matches, numbers, self.models, comparer, labels)

    def run(self) -> None:
        matches = self.matches
        # What R shows has the first claim on what the port shows.
        results = sorted(matches.results, key=lambda each: each.kind == "final")
        blocks = [block for result in results for block in result.blocks]
        shown = [block for block in blocks if block.output.kind != "final"]
        for block in shown:
            self._wholes.match(block, self._first_choice(block), may_have_more=False)
        for block in (each for each in blocks if each not in matches.wholes):
            self._wholes.match(block, self._first_choice(block))
        # A number that the port quotes from a table may be meant for a sentence of R's, so those go first.
        late = dict.fromkeys(filter(self._is_only_quoted, shown))
        self._match_rest([each for each in blocks if each not in late])
        if late:
            self._match_rest(list(late))

    def _match_rest(self, blocks: list[Block]) -> None:
        matches = self.matches
        for block in blocks:
            self.models.pair(block)
            self._singles.match_in_order(block, self._first_choice(block))
        for evidence in (Evidence.MANY_DIGITS, Evidence.IN_PLACE):
            for block in blocks:
                lesser = {each for each in block.data or () if each.optional and block.is_model}
                self._singles.match(block, evidence, self._first_choice(block), lesser)
            # A model's lesser parts get only what no other result claims.
            for block in (each for each in blocks if each.is_model):
                self._singles.match(block, evidence, self._first_choice(block))
            matches.find_places()
        printed = [block for block in blocks if block.output.kind == "printed"]
        for block in (each for each in printed if not matches.is_done(each)):
            self._wholes.match_excerpt(block)
        for block in (each for each in blocks if each.output.kind != "final" and not matches.is_done(each)):
            self._match_elsewhere(block)
        reported = {
            each.statement
            for each in matches.results
            if each.kind == "printed" and matches.counterparts(each)
        }
        for block in (each for each in printed if not matches.is_done(each)):
            # What a loop leaves behind does not stand in for a round that the port does not print.
            if matches.counterparts(block.output) or block.output.statement not in reported:
                self._match_held(block)

    def _is_only_quoted(self, block: Block) -> bool:
        """The port gives some of this table's numbers with many digits, but fewer than half."""
        rich = [each for each in self.matches.open_data(block) if each.is_rich and block.value is not None]
        is_wanted = self._first_choice(block)
        found = sum(any(is_wanted(other.block) for other in self._numbers.equal_to(each)) for each in rich)
        return 0 < 2 * found < len(rich)

    def _first_choice(self, block: Block) -> Callable[[Block], bool]:
        kind, spoken_for = block.output.kind, self.matches.spoken_for
        if kind == "final":
            return _anywhere
        return lambda other: other.output.kind == kind and other not in spoken_for

    def _match_elsewhere(self, block: Block) -> None:
        """With a file, or with a table that stands for another result too."""
        matches, result = self.matches, block.output
        rivals = self._rivals(block)
        if block.is_model and self.models.is_given(block):
            skipped = self._contested(block, rivals)
        elif any(rivals):
            return
        else:
            skipped = self._rows_left_out(block)
        is_wanted = _is_reported if result.kind == "printed" else _is_written
        if not matches.pairs(block):
            self._wholes.match(block, is_wanted)
        for evidence in (Evidence.MANY_DIGITS, Evidence.IN_PLACE):
            self._singles.match(block, evidence, is_wanted, skipped)
        if any(each.kind != result.kind for each in matches.counterparts(result, of_main_parts=True)):
            matches.allow(result, Allowance.IN_A_FILE)

    def _rivals(self, block: Block) -> Iterator[Block]:
        """What the port reports in its place, and may be a wrong version of it."""
        matches, result = self.matches, block.output
        if result.kind == "written":
            files = filter(_is_written, matches.blocks)
            return filter(matches.is_unexplained, files)
        others = (each for each in matches.unexplained(result) if each.output.kind == "printed")
        return (
            each
            for each in chain(others, matches.unexplained_rounds(result))
            if not self._is_remark(each, block)
        )

    def _contested(self, model: Block, rivals: Iterable[Block]) -> set[Datum]:
        """Only a number that may be meant as one of a model's parts stands in the way of that part."""
        strays = [datum for each in rivals for datum in self.matches.strays(each)]
        missing = self.matches.open_data(model)
        return {one for one in missing if any(self.models.contests(one, other) for other in strays)}

    def _is_remark(self, python: Block, r: Block) -> bool:
        """A count in a line, as in "Saved 12 rows", is no version of a table, and no number is of a name."""
        missing = self.matches.open_data(r)
        if r.item is None and missing and all(isinstance(each.value, str) for each in missing):
            return not any(each.text and each not in self.matches.explained for each in python.data or ())
        if r.item is None or r.size == 1 or python.item is not None:
            return False
        groups = {label.key for each in r.data or () for label in each.labels if not label.is_title}
        return all(each.number % 1 == 0 and not groups & each.context for each in self.matches.strays(python))

    def _match_held(self, block: Block) -> None:
        matches, result = self.matches, block.output
        missing = matches.open_data(block)
        unexplained = chain(matches.unexplained(result), matches.unexplained_rounds(result))
        if self.models.is_displaced(block):
            return
        if self.models.is_reported(block):
            skipped = self._contested(block, unexplained)
        elif any(unexplained):
            return
        else:
            skipped = self._rows_left_out(block)
        skipped |= {each for each in missing if self.models.shown_otherwise(each)}
        if not matches.counterparts(result) or block.data is None:
            self._wholes.match(block, lambda other: other.output.kind == "final")
        self._singles.match(block, Evidence.HELD, _anywhere, skipped)
        if block in matches.wholes or len(matches.open_data(block)) < len(missing):
            matches.allow(result, Allowance.HELD)

    def _rows_left_out(self, block: Block) -> set[Datum]:
        """A column that the port prints with a row missing is another column, whatever else the port has."""
        pairs = self.matches.pairs(block) if block.value is not None else []
        # One number in a sentence is no column.
        counts, is_short = Counter(r.column for r, _ in pairs), rows_of(block.value) < 3
        begun = {r.column for r, python in pairs if is_short or counts[r.column] > 1 or python.block.item}
        return {each for each in self.matches.open_data(block) if each.column in begun}


def _anywhere(_: Block) -> bool:
    return True


def _is_reported(block: Block) -> bool:
    return block.output.kind != "final"


def _is_written(block: Block) -> bool:
    return block.output.kind == "written"
