"""The counters of R's loops that are results: the names or rows that a loop picked out of the data.

Elsewhere a counter only heads a round's results or tells of progress, and the port need not print it.
"""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import zip_longest

from parity.capture.facts import Statement, function_names
from parity.porting.trace.data import Datum, Output, cells_of
from parity.porting.trace.lineage import Lineage, Node, is_constant
from parity.values.model import Vector

_NUMBERING = function_names("seq seq_len seq_along :")


class Picks:
    def __init__(self, lineage: Lineage, printed: Sequence[Output]) -> None:
        self._lineage, self._printed = lineage, printed
        self._statements = lineage.recording.statements
        self._does_nothing_else = cache(self._only_prints_counters)
        self._is_chosen = cache(self._depends_on_data)

    def find(self) -> list[Datum]:
        found = []
        for output, following in zip_longest(self._printed, self._printed[1:]):
            if _has_results(output) or not (loops := self._loops(output.event)):
                continue
            is_heading = following and _has_results(following) and self._is_beside(following, loops)
            is_chosen = self._is_chosen(output.statement) and not is_heading
            for header, datum in self._counters(output):
                is_listed = isinstance(datum.value, str) or _runs_over_data(header)
                if is_chosen or (is_listed and self._does_nothing_else(loops[-1])):
                    found.append(datum)
        return found

    def _loops(self, event: int) -> list[int]:
        """Those that it ran in, outermost first."""
        return [each for each in self._lineage.events[event].calls if self._statements[each].role == "loop"]

    def _is_beside(self, output: Output, loops: list[int]) -> bool:
        """A branch of the same loop printed it."""
        return self._statements[output.statement].role == "conditional" and loops[-1] in self._loops(
            output.event
        )

    def _counters(self, output: Output) -> list[tuple[Statement, Datum]]:
        found = []
        for source in self._lineage.sources(Node(output.event)):
            header, piece = self._lineage.statement(source), self._lineage.piece(source)
            if piece and header.role == "counter":
                cells = cells_of(Vector(piece.values))
                found += [(header, each) for each in output.data if each.value in cells]
        return found

    def _only_prints_counters(self, loop: int) -> bool:
        events = self._lineage.events
        inside = {event.statement for event in events if loop in event.calls}
        working = {each for each in inside if self._statements[each].role in ("", "conditional")}
        own = [each for each in self._printed if loop in events[each.event].calls]
        # Of a round that was not watched, the counter is a result already.
        return working <= {each.statement for each in own if not _has_results(each)}

    def _depends_on_data(self, number: int) -> bool:
        """Whether it runs does, as it does not with `if (verbose)` or `if (i %% 100 == 0)`."""
        if self._statements[number].role != "conditional":
            return False
        branches = (each for each in reversed(self._statements[:number]) if each.role == "branch")
        branch = next((each for each in branches if each.reads), None)
        if branch is None or "%%" in branch.called:
            return False
        names = set(branch.reads) - branch.called
        # A name that no statement assigns is a function's argument.
        return any(self._is_computed.get(name, bool(branch.called)) for name in names)

    @cached_property
    def _is_computed(self) -> dict[str, bool]:
        found: dict[str, bool] = {}
        for statement in (each for each in self._statements if each.role != "loop"):
            is_computed = statement.role != "counter" and not is_constant(statement)
            found |= {name: is_computed or found.get(name, False) for name in statement.assigns}
        return found


def _has_results(output: Output) -> bool:
    return any(block.item for block in output.blocks) or not all(each.optional for each in output.data)


def _runs_over_data(header: Statement) -> bool:
    return bool(set(header.reads) - header.called) and header.called.isdisjoint(_NUMBERING)
