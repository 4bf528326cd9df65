"""The state of each result, once all that can be paired has been."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from itertools import islice

from parity.porting.trace.arrangement import Arrangement, Fault
from parity.porting.trace.comparing import Comparer
from parity.porting.trace.data import Block, Datum, Output, rows_of
from parity.porting.trace.headings import Headings
from parity.porting.trace.labels import Labels, has_label, swapped
from parity.porting.trace.leeway import Leeway
from parity.porting.trace.listings import Listings
from parity.porting.trace.matches import Matches, are_namesakes
from parity.porting.trace.models import Models, may_stand_for
from parity.porting.trace.search import agree_by_history
from parity.porting.trace.text_arrangement import TextArrangement
from parity.porting.trace.words import is_name_of, likeness, meaning
from parity.values.model import Opaque

_MOST_CANDIDATES = 20


class State(StrEnum):
    AGREES = "agrees"
    IN_PART = "in part"
    UNMATCHED = "unmatched"
    DIFFERS = "differs"


@dataclass(eq=False)
class Outcome:
    result: Output
    state: State = State.AGREES
    # The port's output that stands for it. If it is unmatched, the nearest thing that the port has.
    counterpart: Output | None = None
    # What of it has no counterpart.
    missing: list[str] = field(default_factory=list)
    allowances: list[str] = field(default_factory=list)
    # How it differs: in single numbers, as a whole, or in a way that a sentence says.
    pairs: list[tuple[Datum, Datum]] = field(default_factory=list)
    blocks: tuple[Block, Block] | None = None
    remark: str = ""

    def lower_to(self, state: State, missing: str = "") -> None:
        self.state = max(self.state, state, key=list(State).index)
        if missing and missing not in self.missing:
            self.missing.append(missing)

    def differs(self, counterpart: Block, remark: str = "") -> None:
        if self.state != State.DIFFERS:
            self.state, self.counterpart, self.remark = State.DIFFERS, counterpart.output, remark


class Concluder:
    def __init__(
        self, reported: Sequence[Output], matches: Matches, models: Models, comparer: Comparer, labels: Labels
    ) -> None:
        self._matches, self._models, self._comparer, self._labels = matches, models, comparer, labels
        self._arrangement = Arrangement(matches, comparer, labels.vocabulary)
        self._text_arrangement = TextArrangement(matches, comparer, labels.vocabulary)
        self._headings = Headings(reported, matches, labels.vocabulary)
        self._listings = Listings(reported, matches, labels.vocabulary)
        self._leeway = Leeway(matches, labels.vocabulary, self._listings)
        # All has been paired, so these no longer change.
        self._counterparts = cache(lambda result: dict.fromkeys(matches.counterparts(result)))
        self._strays_in = cache(matches.strays)
        # What is set against one result is not set against the next.
        self._blamed: set[Datum | Block] = set()
        # The results that each of the port's outputs gives.
        self._owners: dict[Output, set[Output]] = {}
        for r, python in matches.data.items():
            if r.is_rich:
                self._owners.setdefault(python.block.output, set()).add(r.block.output)
        self._swapped = {one: other for pair in swapped(matches.data) for one, other in (pair, pair[::-1])}

    def conclude(self, result: Output) -> Outcome:
        outcome = Outcome(result, allowances=[*map(str, self._matches.allowances.get(result, ()))])
        counterparts = self._matches.counterparts(result)
        outcome.counterpart = min(counterparts, key=lambda each: each.kind == "final", default=None)
        for block in (each for each in result.blocks if each not in self._matches.wholes):
            if block.is_printed_empty:
                continue
            self._check_labels(outcome, block)
            self._check_columns(outcome, block)
            self._check_rivals(outcome, block)
            missing = self._matches.open_data(block)
            is_table = (
                block.value is not None and block.size > 1 and not all(each.is_missing for each in missing)
            )
            if (is_table or not block.data) and self._set_against_whole(outcome, block):
                continue
            if block.data is None or (not block.data and result.kind == "written"):
                outcome.lower_to(State.UNMATCHED)
            self._check_missing(outcome, missing)
            if outcome.state == State.UNMATCHED and not outcome.counterpart:
                outcome.counterpart = self._nearest(block)
        if outcome.state != State.DIFFERS and (fault := next(self._faults(result), None)):
            outcome.differs(fault.counterpart, fault.remark)
            outcome.pairs += [fault.pair] if fault.pair else []
        if outcome.state in (State.AGREES, State.IN_PART):
            unchecked = (each for block in result.blocks for each in self._leeway.of(block))
            outcome.allowances = list(dict.fromkeys([*outcome.allowances, *map(str, unchecked)]))
        return outcome

    def _faults(self, result: Output) -> Iterator[Fault]:
        yield from self._headings.faults(result)
        for block in result.blocks:
            yield from self._arrangement.faults_of_axes(block)
            if block not in self._matches.wholes and not block.is_model:
                yield from self._arrangement.faults(block)
                yield from self._text_arrangement.faults(block)
            yield from self._listings.faults(block)

    def _check_labels(self, outcome: Outcome, block: Block) -> None:
        """Each number may have its equal, and the result still be another."""
        for datum, python in self._matches.pairs(block):
            if other := self._swapped.get(datum):
                remark = f"The port has {datum.name} and {other.name} under each other's labels."
                if datum.name == other.name:
                    remark = f"The port gives this {datum.name} with another test, and that test's with this."
                outcome.differs(python.block, remark)
            elif rival := self._better_labelled(datum) or self._misreported(datum):
                self._set_against(outcome, datum, rival)

    def _check_columns(self, outcome: Outcome, block: Block) -> None:
        matches, columns = self._matches.data, dict[object, list[Datum]]()
        for datum in block.data or ():
            columns.setdefault(datum.column, []).append(datum)
        rows = rows_of(block.value)
        is_sorted = rows > 1 and self._comparer.history(block.output, "").is_sorted(rows)
        for column in columns.values():
            pairs = [(datum, matches[datum]) for datum in column if datum in matches]
            signs = {r.number * python.number > 0 for r, python in pairs if r.is_rich}
            if len(signs) > 1 and block.item and column[0].part in block.item.any_sign:
                outcome.differs(
                    pairs[0][1].block, f"Only some values of {column[0].part} have the other sign."
                )
            elif self._labels.is_out_of_order(column, matches, is_sorted):
                why = ", and R's script sorted them" if is_sorted else ""
                outcome.differs(pairs[0][1].block, f"The port has the same values in another order{why}.")
            elif block.value is not None and not block.excerpt:
                extras = self._labels.extras(column, matches)
                if extra := next((each for each in extras if each not in self._matches.explained), None):
                    outcome.differs(extra.block, f"The port has more values than R, such as {extra.name}.")

    def _check_rivals(self, outcome: Outcome, block: Block) -> None:
        """R's table is in the port's summary of a model, but in its place the port prints a wrong version."""
        matches, data = self._matches, block.data or []
        is_in_model = all(each in matches.data and matches.data[each].block.is_model for each in data)
        if block.output.kind != "printed" or block.value is None or len(data) < 2 or not is_in_model:
            return
        for rival in matches.unexplained(block.output):
            strays = matches.strays(rival)
            if rival.value is None or rival in self._blamed or not len(strays) == len(data) == rival.size:
                continue
            is_of_model = any(map(self._models.parts_of, strays))
            if is_of_model and self._are_same_parts(data, strays):
                for datum, stray in zip(data, strays, strict=True):
                    self._set_against(outcome, datum, stray)
            elif not is_of_model and 2 * sum(map(may_stand_for, data, strays)) >= len(data):
                outcome.differs(rival)
                outcome.blocks = block, rival
                self._blamed.update([rival, *strays])

    def _are_same_parts(self, data: list[Datum], strays: list[Datum]) -> bool:
        """The port prints these parts of another term or model, and R's only within a summary."""
        shown = [self._matches.data[each] for each in data]
        return not all(map(self._models.is_printed, shown)) and all(
            own.part in self._models.parts_of(stray) for own, stray in zip(shown, strays, strict=True)
        )

    def _better_labelled(self, datum: Datum) -> Datum | None:
        """The port has the number somewhere, but in this place and under these words it reports another."""
        block, match = datum.block, self._matches.data[datum]
        is_single = block.item is None or (block.size == 1 and not block.is_model)
        if block.output.kind != "printed" or datum.optional or isinstance(datum.value, str) or not is_single:
            return None
        own = max(likeness(datum.words, match.words), likeness(datum.words, match.after))
        is_in_table = match.block.item is not None and match.block.size > block.size
        for other in self._strays(block.output) if own < 1 or is_in_table else ():
            alike = likeness(datum.words, other.words)
            is_better = other.block.item is None and alike >= 0.5 and (alike > own or is_in_table)
            is_other = is_better and not agree_by_history(datum, other, self._comparer)
            if is_other and not self._labels.conflict(datum, other):
                return other
        return None

    def _misreported(self, datum: Datum) -> Datum | None:
        """The port's model holds this part, and under the part's name the port prints another number."""
        match = self._matches.data[datum]
        is_held = match.block.is_model and (match.block.output.kind == "final" or not match.is_shown)
        if not (datum.block.is_model and is_held) or self._models.is_printed(match):
            return None
        named = (each for each in self._strays(datum.block.output) if is_name_of(each.words, datum.part))
        return next(
            (
                each
                for each in named
                if not each.block.is_model and all(has_label(each, label) for label in datum.labels)
            ),
            None,
        )

    def _strays(self, result: Output) -> Iterator[Datum]:
        """Those that are not blamed yet, one by one. A loop that went wrong leaves thousands."""
        matches = self._matches
        if result.kind == "printed":
            outputs = dict.fromkeys([*matches.in_place(result), *self._counterparts(result)])
            blocks = (block for output in outputs if output.kind == "printed" for block in output.blocks)
        else:
            own = matches.counterparts(result)
            namesakes = [
                each for each in matches.outputs if each.kind == result.kind and are_namesakes(result, each)
            ]
            blocks = (block for output in dict.fromkeys([*own, *namesakes]) for block in output.blocks)
        strays = (datum for block in blocks for datum in self._strays_in(block))
        return (each for each in strays if each not in self._blamed)

    def _check_missing(self, outcome: Outcome, missing: list[Datum]) -> None:
        strays = deque(self._strays(outcome.result) if missing else ())
        for datum in missing:
            block = datum.block
            # A table's empty cell needs no counterpart, as long as the port has no number there.
            is_empty = (
                datum.is_missing
                and block.item is not None
                and not all(each.is_missing for each in block.data or ())
            )
            is_required = not (datum.optional or is_empty)
            if other := self._matches.mislabelled.get(datum):
                outcome.differs(other.block, _mislabelling(datum, other))
            elif other := self._models.contradiction(datum) or self._stray_for(datum, strays, is_required):
                self._set_against(outcome, datum, other)
            elif is_required:
                outcome.lower_to(
                    State.UNMATCHED,
                    datum.part or (datum.value if isinstance(datum.value, str) else datum.name),
                )
            elif block.is_model and not datum.is_missing:
                outcome.lower_to(State.IN_PART, datum.part)

    def _set_against(self, outcome: Outcome, datum: Datum, other: Datum) -> None:
        outcome.differs(other.block)
        outcome.pairs.append((datum, other))
        self._blamed.add(other)

    def _stray_for(self, datum: Datum, strays: deque[Datum], is_required: bool) -> Datum | None:
        if isinstance(datum.value, str):
            return self._stray_word(datum) if is_required else None
        while strays and strays[0] in self._blamed:
            strays.popleft()
        free = list(islice((each for each in strays if each not in self._blamed), 10 * _MOST_CANDIDATES))
        free = [each for each in free if not self._labels.conflict(datum, each)]
        is_begun = datum.block.item is not None and bool(self._counterparts(datum.block.output))
        if datum.block.is_model:
            # A table that stands for another result says nothing of this model.
            free = [each for each in free if not self._is_anothers(each.block, datum.block.output)]
        if datum.is_missing and not is_required:
            free = [each for each in free if self._is_same_cell(datum, each) and not each.block.is_model]
        elif not is_required or (is_begun and datum.block.is_model):
            free = [each for each in free if self._models.contests(datum, each)]
        elif is_begun:
            # Two columns are never compared merely because each is left over.
            free = [each for each in free if may_stand_for(datum, each) or meaning(datum.part) & each.words]
        else:
            # Its place alone speaks only for something of its own size.
            free = [each for each in free if self._is_alike(datum, each)]
        return max(free, key=lambda each: self._likeness(datum, each), default=None)

    def _is_same_cell(self, r: Datum, python: Datum) -> bool:
        return self._labels.has_all(r, python) or (bool(r.labels) and r.keys == python.keys)

    def _is_anothers(self, python: Block, result: Output) -> bool:
        return python.item is not None and self._owners.get(python.output, {result}).isdisjoint([result])

    def _is_alike(self, r: Datum, python: Datum) -> bool:
        is_line = [each.block.item is None or each.block.size == 1 for each in (r, python)]
        if all(is_line) or r.block.size == python.block.size:
            return True
        if r.block.is_model and self._models.contests(r, python):
            return True
        return bool(r.words & python.words) or (r.is_rich and may_stand_for(r, python))

    def _stray_word(self, datum: Datum) -> Datum | None:
        outputs = self._matches.in_place(datum.block.output) if datum.block.item is None else []
        words = (each for output in outputs for each in output.data if isinstance(each.value, str))
        free = (each for each in words if each not in self._matches.explained and each not in self._blamed)
        return next((each for each in free if each.block.item is None and not each.optional), None)

    def _likeness(self, r: Datum, python: Datum) -> float:
        sizes = sorted(abs(each.number) for each in (r, python))
        closeness = sizes[0] / sizes[1] if sizes[1] and math.isfinite(sum(sizes)) else 0.0
        output = python.block.output
        is_beside = output in self._counterparts(r.block.output)
        is_alike = (r.block.size == 1) == (python.block.size == 1)
        score = 2 * likeness(r.words, python.words) + self._labels.has_all(r, python) + closeness + is_beside
        return score + 0.5 * is_alike - 0.01 * self._matches.place_of.get(output, 0) - 1e-4 * python.position

    def _set_against_whole(self, outcome: Outcome, block: Block) -> bool:
        """Against the table of the port's that is most like it. Returns whether there is one."""
        result, best, most = block.output, None, 0.0
        own = self._matches.counterparts(result)
        for candidate, is_in_place in self._candidates(block):
            assert block.value
            assert candidate.value
            judged = self._comparer.judge(result, block.value, candidate.value)
            if not judged.differing:
                if judged.agreeing and block.data is None:
                    outcome.counterpart = outcome.counterpart or candidate.output
                    outcome.missing += ["$".join(path) for path in judged.lacking]
                continue
            shared = len(judged.paired) if any(judged.paired) else 0
            is_namesake, has_its_shape = are_namesakes(result, candidate.output), candidate.size == block.size
            is_its = is_namesake or ((is_in_place or candidate.output in own) and (shared or has_its_shape))
            score = len(judged.agreeing) + 0.5 * shared + has_its_shape + is_in_place + is_namesake
            if is_its and score > most:
                best, most = candidate, score
        if best:
            outcome.differs(best)
            outcome.blocks = outcome.blocks or (block, best)
            self._blamed.update([best, *(best.data or ())])
        return best is not None

    def _candidates(self, block: Block) -> Iterator[tuple[Block, bool]]:
        """Each with whether it stands in the place of R's."""
        result, matches = block.output, self._matches
        if block.value is None or isinstance(block.value, Opaque):
            return
        if result.kind == "printed":
            placed = [each for each in matches.unexplained(result) if each.output.kind == "printed"]
        else:
            alike = [
                each
                for each in matches.blocks
                if each.output.kind == result.kind and each not in matches.explained
            ]
            placed = [each for each in alike if each.output.is_unread or result.kind == "written"]
        own = [each for output in matches.counterparts(result) for each in output.blocks]
        named = [
            each
            for each in matches.blocks
            if each.output.kind != "printed" and are_namesakes(result, each.output)
        ]
        named = named if result.kind != "printed" or not (placed or own) else []
        for candidate in list(dict.fromkeys([*own, *named, *placed]))[:_MOST_CANDIDATES]:
            if candidate.value is not None and candidate not in self._blamed:
                yield candidate, candidate in placed

    def _nearest(self, block: Block) -> Output | None:
        result, matches = block.output, self._matches
        free = [
            each for each in matches.blocks if each not in matches.explained and not each.output.is_constant
        ]
        if result.kind == "written":
            return next((each.output for each in free if each.output.kind == "written"), None)
        first = next(
            (each for each in block.data or () if not each.optional and math.isfinite(each.number)), None
        )
        free = [each for each in free if each.size <= 10 * block.size and not each.output.is_input]
        numbers = [each for other in free for each in matches.strays(other) if math.isfinite(each.number)]
        if first is None or not numbers:
            return next((each for each in matches.outputs if are_namesakes(result, each)), None)
        nearest = max(
            numbers[:2000],
            key=lambda each: self._likeness(first, each) + are_namesakes(result, each.block.output),
        )
        return nearest.block.output


def _mislabelling(r: Datum, python: Datum) -> str:
    lost = [label.key for label in r.labels if not label.is_title]
    if lost and python.block.item and all(label.is_title for label in python.labels):
        return (
            f"The port has the value of {r.name}, but nothing in its row says that it belongs to {lost[-1]}."
        )
    return f"The port has the value of {r.name} under another label, {python.name or 'a row number'}."
