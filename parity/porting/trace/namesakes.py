"""The verdict on each of R's variables. One that the port has under the same name must end up equal."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from parity.porting.trace.comparing import Comparer
from parity.porting.trace.data import Output
from parity.porting.trace.options import Options, Selector
from parity.porting.trace.outcomes import Outcome, State
from parity.porting.trace.search import Values, agree_by_history
from parity.porting.trace.selecting import without
from parity.porting.trace.sides import Side
from parity.porting.trace.steps import Steps
from parity.porting.trace.variables import Variable, compare_variable
from parity.porting.trace.words import key_of
from parity.results import Verdict
from parity.values.labels import pair_names
from parity.verdicts.policy import Allowance

_MOST_MODELS = 20


class Variables:
    def __init__(
        self, r: Side, python: Side, usable: Sequence[Output], comparer: Comparer, outcomes: Sequence[Outcome]
    ) -> None:
        self._r, self._python, self._comparer = r, python, comparer
        self._finals = [each for each in usable if each.kind == "final"]
        self._given = [each for each in outcomes if each.state in (State.AGREES, State.IN_PART)]
        self._outcome_of = {each.result.name: each for each in outcomes if each.result.kind == "final"}

    def judge(self, options: Options, paired: Mapping[Selector, Variable]) -> list[Variable]:
        found = list(paired.values())
        own: dict[str, Output] = {}
        for name, output in self._r.finals.items():
            # What the user has paired is judged as that pair.
            kept = without(
                output, [*options.ignored, *(each for each in paired if each.names(name))], self._r
            )
            if kept and self._r.is_variable(name):
                own[name] = kept
        theirs = {each.name: each for each in self._finals if self._python.is_variable(each.name)}
        taken = [each for each in options.pairs.values() if not each.part]
        names = pair_names(own, (name for name in theirs if not any(each.names(name) for each in taken)))
        for name, output in own.items():
            variable = (
                compare_variable(output, theirs[names[name]], self._comparer)
                if name in names
                else Variable(output)
            )
            if variable.verdict == Verdict.NOT_RUN:
                variable = self._by_its_result(variable) or self._by_value(output) or variable
            elif variable.verdict == Verdict.DIFFERENT:
                variable = self._excused(variable) or variable
            found.append(variable)
        return sorted(found, key=lambda each: each.r.event)

    def _by_its_result(self, variable: Variable) -> Variable | None:
        outcome = self._outcome_of.get(variable.r.name)
        if outcome is None or outcome.state not in (State.AGREES, State.IN_PART):
            return None
        return replace(variable, python=outcome.counterpart, verdict=Verdict.EXACT, lacking=outcome.missing)

    def _by_value(self, r: Output) -> Variable | None:
        """As a variable of the port's that has its values under any name."""
        block, candidates = r.blocks[0], list[Output]()
        if block.is_model:
            candidates = [each for each in self._finals if any(one.is_model for one in each.blocks)][
                :_MOST_MODELS
            ]
        elif block.value and (block.size > 2 or any(each.is_rich for each in block.data or ())):
            candidates = [each.output for each in self._values.like(block.value, has_total=True)]
        compared = (compare_variable(r, each, self._comparer) for each in candidates)
        return next((each for each in compared if each.verdict == Verdict.EXACT), None)

    def _excused(self, variable: Variable) -> Variable | None:
        """Where the two differ for a reason that is no fault."""
        if self._was_reported_before(variable):
            return replace(variable, verdict=Verdict.EXACT, allowances=[Allowance.NAME_USED_AGAIN])
        counts = [len(_bindings(side, variable.r.name)) for side in (self._r, self._python)]
        if counts[0] > 1 and (equal := self._by_value(variable.r)) and self._is_earlier_version(variable):
            return replace(equal, allowances=[*equal.allowances, Allowance.NAME_USED_AGAIN])
        if self._is_one_item(variable):
            return replace(variable, verdict=Verdict.NOT_RUN, reason="the port's holds one item at a time")
        behind = self._r if counts[0] < counts[1] else self._python
        if counts[0] != counts[1] and behind.recording.error:
            return replace(variable, verdict=Verdict.NOT_RUN, reason="a script failed before its last value")
        return None

    def _is_one_item(self, variable: Variable) -> bool:
        """R has a vector, and the port's loop has ended with one of its values."""
        assert variable.python
        own, theirs = variable.r.data, variable.python.data
        is_in_loop = self._python.lineage.events[variable.python.event].round > 1
        return (
            is_in_loop
            and len(theirs) == 1 < len(own)
            and any(agree_by_history(each, theirs[0], self._comparer) for each in own)
        )

    def _was_reported_before(self, variable: Variable) -> bool:
        """The port reported R's value, and then used the name again."""
        assert variable.python
        own = set(self._r.nodes(variable.r))
        for outcome in (each for each in self._given if each.result.name == variable.r.name):
            result, given = outcome.result, outcome.counterpart
            sources = (source for node in self._r.nodes(result) for source in self._r.lineage.sources(node))
            is_last_value = result.kind == "final" or not own.isdisjoint(sources)
            if is_last_value and given and given.kind != "final" and given.event < variable.python.event:
                return True
        return False

    def _is_earlier_version(self, variable: Variable) -> bool:
        """The port's variable still has a value that R's had before."""
        assert variable.python
        steps, lineage = self._steps, self._r.lineage
        earlier = {node for at in _bindings(self._r, variable.r.name)[:-1] for node in lineage.nodes(at)}
        equals = {steps.python_equals[steps.r_equals[node]] for node in earlier if node in steps.r_equals}
        return all(steps.python_equals.get(node) in equals for node in self._python.nodes(variable.python))

    @cached_property
    def _values(self) -> Values:
        return Values(block for each in self._finals for block in each.blocks)

    @cached_property
    def _steps(self) -> Steps:
        return Steps(self._r.lineage, self._python.lineage)


def _bindings(side: Side, name: str) -> list[int]:
    events = enumerate(side.recording.events)
    return [
        at
        for at, event in events
        if event.kind == "bound" and not event.frame and key_of(event.name) == key_of(name)
    ]
