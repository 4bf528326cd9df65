"""The judgement of two recordings: the state of each of R's results, and where those that differ part."""

from dataclasses import dataclass, field

from parity.capture.recording import Recording
from parity.porting.trace.comparing import Comparer
from parity.porting.trace.data import Output
from parity.porting.trace.differences import Difference, Explainer
from parity.porting.trace.labels import Labels
from parity.porting.trace.matching import Matcher
from parity.porting.trace.namesakes import Variables
from parity.porting.trace.options import Options, Selector
from parity.porting.trace.outcomes import Concluder, Outcome, State
from parity.porting.trace.selecting import is_selected, require_known, select, without
from parity.porting.trace.sides import Side
from parity.porting.trace.variables import Variable, compare_variable
from parity.porting.trace.vocabulary import Vocabulary
from parity.porting.trace.wordings import chosen_texts
from parity.results import Verdict


@dataclass(eq=False)
class Account:
    r: Side
    python: Side
    options: Options
    outcomes: list[Outcome] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    # What else the reader must know.
    notices: list[str] = field(default_factory=list)

    @property
    def errors(self) -> list[str]:
        return [side.recording.error for side in (self.r, self.python) if side.recording.error]

    def having(self, *states: State) -> list[Outcome]:
        return [each for each in self.outcomes if each.state in states]

    @property
    def unchecked(self) -> list[str]:
        """R's variables that were not compared, or not in every part."""
        return [each.r.name for each in self.variables if each.verdict == Verdict.NOT_RUN or each.lacking]

    @property
    def verdict(self) -> Verdict:
        if self.differences:
            return Verdict.DIFFERENT
        is_incomplete = self.having(State.UNMATCHED) and not self.options.is_partial
        is_lax = self.options.is_strict and (self.unchecked or self.having(State.IN_PART))
        has_evidence = self.having(State.AGREES, State.IN_PART) or (
            not self.outcomes and any(each.verdict == Verdict.EXACT for each in self.variables)
        )
        return (
            Verdict.INCONCLUSIVE
            if self.errors or is_incomplete or is_lax or not has_evidence
            else Verdict.EXACT
        )


def judge(r: Recording, python: Recording, options: Options) -> Account:
    vocabulary = Vocabulary(r)
    account = Account(Side(r, vocabulary), Side(python, vocabulary), options)
    sides = account.r, account.python
    require_known("--ignore", options.ignored, sides)
    require_known("A tolerance", map(Selector.parse, options.policy.standards.names), sides)
    require_known("--key", map(Selector.parse, options.policy.key), sides)
    comparer, labels = Comparer(account.r, options), Labels(vocabulary)
    usable = _evidence(account)
    paired = _given_pairs(account, comparer)
    results = _results(account, paired)

    matcher = Matcher(results, usable, comparer, labels)
    matcher.run()
    concluder = Concluder(account.r.reported, matcher.matches, matcher.models, comparer, labels)
    outcomes = [
        *filter(_says_something, map(concluder.conclude, results)),
        *_outcomes_of_pairs(account, paired),
    ]
    outcomes += list(chosen_texts(*sides, options, outcomes))
    account.outcomes = sorted(outcomes, key=lambda each: each.result.event)
    account.variables = Variables(*sides, usable, comparer, account.outcomes).judge(options, paired)

    differing = [each for each in account.variables if each.verdict == Verdict.DIFFERENT]
    for variable in differing:
        for outcome in (
            each
            for each in account.outcomes
            if each.result.kind == "final" and each.result.name == variable.r.name
        ):
            outcome.state, outcome.counterpart = State.DIFFERS, variable.python
    named = {each.r.name for each in differing}
    failed = [
        each
        for each in account.having(State.DIFFERS)
        if each.result.kind != "final" or each.result.name not in named
    ]
    if failed or differing:
        account.differences = Explainer(*sides, comparer).differences(failed, differing)
    account.notices += _overwritten(r, python)
    return account


def _says_something(outcome: Outcome) -> bool:
    """That neither side prints a row is no evidence of agreement."""
    is_empty = any(each.is_printed_empty for each in outcome.result.blocks)
    return outcome.state != State.AGREES or not is_empty or outcome.counterpart is not None


def _evidence(account: Account) -> list[Output]:
    """The port's outputs, but for those that came from a file which R's script has just written."""
    python = account.python
    outputs = [*python.reported, *python.finals.values()]
    readers = python.readers_of(account.r.recording.written)
    for number, file in readers.items():
        place = python.recording.place(python.recording.statements[number])
        account.notices.append(
            f"{place} reads {file}, which R's script has just written. What comes from it is no "
            "evidence: let the port compute it, and keep its files under other names."
        )

    def is_borrowed(output: Output) -> bool:
        behind = python.lineage.ancestors(python.nodes(output))
        events = (python.lineage.events[node.event] for node in behind)
        return any(event.statement in readers for event in events)

    return [each for each in outputs if not (readers and is_borrowed(each))]


def _given_pairs(account: Account, comparer: Comparer) -> dict[Selector, Variable]:
    found = {}
    for one, other in account.options.pairs.items():
        r, python = select(one, account.r), select(other, account.python)
        if r and python:
            found[one] = compare_variable(r, python, comparer, is_forced=True)
    return found


def _results(account: Account, paired: dict[Selector, Variable]) -> list[Output]:
    """R's, less what the user has left out or has paired."""
    found = []
    for result in account.r.results():
        kept = without(result, account.options.ignored, account.r)
        given = [each for each in paired if result.kind != "printed" or each.line or each.part]
        kept = kept and without(
            kept, [each for each in given if is_selected(each, result, account.r)], account.r
        )
        found += [kept] if kept and (kept is result or any(block.data != [] for block in kept.blocks)) else []
    return found


def _outcomes_of_pairs(account: Account, paired: dict[Selector, Variable]) -> list[Outcome]:
    states = {Verdict.EXACT: State.AGREES, Verdict.DIFFERENT: State.DIFFERS}
    found = []
    results = account.r.results()
    for selector, variable in paired.items():
        if any(
            is_selected(selector, each, account.r)
            and (each.kind != "printed" or selector.line or selector.part)
            for each in results
        ):
            state = (
                State.UNMATCHED
                if variable.lacking and variable.verdict == Verdict.EXACT
                else states.get(variable.verdict, State.UNMATCHED)
            )
            outcome = Outcome(variable.r, state, variable.python, variable.lacking, variable.allowances)
            outcome.remark = "They were paired with --pair." if state == State.DIFFERS else ""
            found.append(outcome)
    return found


def _overwritten(r: Recording, python: Recording) -> list[str]:
    both = {each.name for each in r.written} & {each.name for each in python.written}
    return [
        f"Both scripts write {name}. Both versions were compared, and the port's is the one that remains."
        for name in sorted(both)
    ]
