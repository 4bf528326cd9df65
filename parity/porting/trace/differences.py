"""From results and variables that differ to the places where they part, and to why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from parity.capture.facts import Statement
from parity.capture.recording import Event, Piece
from parity.porting.hints import Hint, find_hints
from parity.porting.trace.clues import clues_from, hints_from_inputs, random_cause
from parity.porting.trace.comparing import SECTION, Comparer, judge_in_best_layout
from parity.porting.trace.data import MOST_DATA, Datum, Output, rows_of, size_of, take_apart
from parity.porting.trace.hinting import evidence_of
from parity.porting.trace.history import History
from parity.porting.trace.lineage import Lineage, Node
from parity.porting.trace.operations import do_the_same
from parity.porting.trace.origins import Origins
from parity.porting.trace.outcomes import Outcome
from parity.porting.trace.placeholders import equalise_placeholders
from parity.porting.trace.showing import as_table, as_values, first_unequal, one_sided
from parity.porting.trace.sides import Side
from parity.porting.trace.steps import Steps
from parity.porting.trace.variables import Variable
from parity.results import Cause, Comparison, Verdict
from parity.values.model import Value, Vector
from parity.verdicts.causes import Clues
from parity.verdicts.checks import Check
from parity.verdicts.judge import Judged
from parity.verdicts.policy import Allowance

_MOST_INPUTS = 40
_MOST_ROUNDS = 30
# Later ones are reported at their own lines, with no search for what they came from.
_MOST_SEARCHES = 60
# From an event to those around it.
_NEAREST_FIRST = sorted(range(-20, 20), key=abs)


@dataclass(eq=False)
class Difference:
    name: str
    r: list[Node]
    python: list[Node]
    # The two values that show it, if the nodes' own pieces do not.
    values: tuple[Value, Value] | None = None
    remark: str = ""
    # For a model: those of its parts that differ.
    parts: list[str] = field(default_factory=list)
    results: list[Outcome] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    # The earlier differences that it is made from; and the first of them, if they are known to be all there
    # is to it.
    uses: list["Difference"] = field(default_factory=list)
    follows: "Difference | None" = None
    comparison: Comparison | None = None
    hints: list[Hint] = field(default_factory=list)
    # The statements that made it from values which agree, or from those earlier differences.
    r_code: list[Statement] = field(default_factory=list)
    python_code: list[Statement] = field(default_factory=list)
    # In a loop, the same statement's value in the round before has its equal in the port.
    agreed_before: bool = False
    # It comes from an environment variable, so its values are not shown.
    is_private: bool = False

    @property
    def cause(self) -> Cause | None:
        return self.comparison.cause if self.comparison else None

    @property
    def columns(self) -> list[str]:
        return list(
            dict.fromkeys(
                [*(node.piece for node in self.r if node.piece and not node.piece.isdecimal()), *self.parts]
            )
        )


class Explainer:
    def __init__(self, r: Side, python: Side, comparer: Comparer) -> None:
        self._r, self._python, self._comparer = r, python, comparer
        equalise_placeholders(r.lineage, python.lineage)
        self._steps = Steps(r.lineage, python.lineage)
        self._origins = Origins(self._steps)
        self._found: dict[tuple[object, ...], Difference] = {}
        self._searches = 0
        self._rounds: dict[tuple[int, int], list[list[Difference]]] = {}

    def differences(self, outcomes: Sequence[Outcome], variables: Sequence[Variable]) -> list[Difference]:
        """In the order in which R's script came to them."""
        failures: list[Outcome | Variable] = [*outcomes, *variables]
        for failure in sorted(
            failures, key=lambda each: (each.result if isinstance(each, Outcome) else each.r).event
        ):
            for difference in self._differences_of(failure):
                if isinstance(failure, Outcome) and failure not in difference.results:
                    difference.results.append(failure)
                elif isinstance(failure, Variable):
                    difference.variables.append(failure)
        found = sorted(
            self._found.values(),
            key=lambda each: (min(each.r).event, self._r.lineage.statement(each.r[0]).line),
        )
        for at, difference in enumerate(found):
            self._add_uses(difference, found[:at][:_MOST_SEARCHES])
        found = [
            each for at, each in enumerate(found) if not _adds_nothing(each, found[:at][:_MOST_SEARCHES])
        ]
        for difference in found:
            difference.uses = [each for each in difference.uses if each in found]
            self._explain(difference)
        return found

    def _differences_of(self, failure: Outcome | Variable) -> list[Difference]:
        """Once many rounds of a loop have failed, the later ones are put down to the same as the last."""
        if isinstance(failure, Variable):
            return [*map(self._add, self._of_variable(failure))]
        assert failure.counterpart
        rounds = self._rounds.setdefault((failure.result.statement, failure.counterpart.statement), [])
        if len(rounds) < _MOST_ROUNDS:
            rounds.append([*map(self._add, self._of_outcome(failure))])
        return rounds[-1]

    def _of_outcome(self, outcome: Outcome) -> Iterator[Difference]:
        result, other = outcome.result, outcome.counterpart
        assert other
        if outcome.blocks:
            r, python = outcome.blocks
            assert r.value
            assert python.value
            yield from self._of_values(result, python.output, r.value, python.value)
        # A model's numbers have one cause, however many places the port shows them in.
        groups: dict[object, list[tuple[Datum, Datum]]] = {}
        for pair in outcome.pairs:
            maker = self._maker(self._r, result, pair[0].part, pair[0]).event
            groups.setdefault(pair[0].block if pair[0].block.is_model else maker, []).append(pair)
        for pairs in groups.values():
            one, other_datum = max(
                pairs, key=lambda pair: (pair[0].is_rich, not pair[0].optional, pair[1].is_rich)
            )
            r_node = self._maker(self._r, result, one.part, one)
            python_node = self._maker(self._python, other_datum.block.output, other_datum.part, other_datum)
            if not one.block.is_model:
                r_node = _at_its_part(self._r.lineage, r_node, one)
            shown = other_datum.block.output
            if shown.kind == "printed" and self._steps.is_settled(self._python.lineage, python_node):
                # The value is right for another result, so the mistake is in printing it here.
                python_node = Node(shown.event)
            parts = list(dict.fromkeys(datum.part for datum, _ in pairs if datum.block.is_model))
            yield Difference(result.name, [r_node], [python_node], as_values(pairs), parts=parts)
        if not (outcome.blocks or outcome.pairs):
            makers = self._maker(self._r, result, "", None), self._maker(self._python, other, "", None)
            yield Difference(result.name, [makers[0]], [makers[1]], remark=outcome.remark)

    def _of_variable(self, variable: Variable) -> Iterator[Difference]:
        assert variable.python
        assert variable.values
        yield from self._of_values(variable.r, variable.python, *variable.values)

    def _of_values(self, r: Output, python: Output, one: Value, other: Value) -> Iterator[Difference]:
        judged = self._comparer.judge(r, one, other)
        for path in judged.differing[:_MOST_INPUTS] or [()]:
            parts = ["".join(each[-1:]) for each in (path, judged.paired.get(path, path))]
            data = first_unequal(one, other, *parts)
            makers = self._steps.in_one_round(
                self._maker(self._r, r, parts[0], data[0]),
                self._maker(self._python, python, parts[1], data[1]),
            )
            yield Difference(r.name, [makers[0]], [makers[1]], (one, other))

    def _maker(self, side: Side, output: Output, part: str, datum: Datum | None) -> Node:
        starts = side.nodes(output, part) or [Node(0)]
        holding = [each for each in starts if datum and datum.value in _cells(side.lineage.piece(each))]
        node = self._steps.maker(side.lineage, max(holding or starts), datum)
        # A column that was right where it was made went wrong by being carried along as it was.
        last = Node(output.event, node.piece)
        is_carried = output.kind == "final" and self._steps.is_settled(side.lineage, node)
        return last if is_carried and side.lineage.piece(last) else node

    def _add(self, new: Difference, searches: bool = True) -> Difference:
        statements = self._r.lineage.statement(new.r[0]), self._python.lineage.statement(new.python[0])
        key = tuple((each.file, each.line) for each in statements)
        known = self._found.setdefault(key, new)
        known.parts += [each for each in new.parts if each not in known.parts]
        if known is not new and known.r[0].event > new.r[0].event:
            known.r, known.python, known.values = new.r, new.python, new.values
        elif known is not new and (known.r[0].event != new.r[0].event or new.r[0] in known.r):
            known.values = known.values or (new.values if new.r[0] in known.r else None)
            return known
        elif known is not new:
            known.r, known.python = known.r + new.r, known.python + new.python
        self._searches += searches
        pairs = (
            self._origins.first_pairs(new.r, new.python)
            if searches and self._searches <= _MOST_SEARCHES
            else []
        )
        for one, other in pairs:
            earlier = self._add(Difference("", [one], [other]), searches=False)
            known.uses += [earlier] if earlier is not known and earlier not in known.uses else []
        return known

    def _add_uses(self, difference: Difference, earlier: Sequence[Difference]) -> None:
        r, python = self._r.lineage, self._python.lineage
        in_r, in_python = set(r.ancestors(difference.r)), set(python.ancestors(difference.python))
        feeding = [
            each for each in earlier if in_r.intersection(each.r) or in_python.intersection(each.python)
        ]
        difference.uses = [each for each in earlier if each in feeding or each in difference.uses]

    def _explain(self, difference: Difference) -> None:
        r, python = self._r.lineage, self._python.lineage
        difference.name = _name(r, difference.r[0]) or difference.name or "the printed value"
        difference.agreed_before = self._steps.agreed_before(difference.r[0])
        earlier = [
            [node for each in difference.uses for node in getattr(each, side)] for side in ("r", "python")
        ]
        nodes = [
            [node for node in self._steps.unsettled(side, own) if node in own or node not in before]
            for side, own, before in (
                (r, difference.r, set(self._steps.unsettled(r, earlier[0]))),
                (python, difference.python, set(self._steps.unsettled(python, earlier[1]))),
            )
        ]
        difference.r_code, difference.python_code = _code(r, nodes[0]), _code(python, nodes[1])
        inputs = self._steps.inputs(r, nodes[0])[:_MOST_INPUTS]
        difference.is_private = r.is_from_environment(difference.r) or python.is_from_environment(
            difference.python
        )
        theirs = {self._steps.python_equals[each] for each in self._steps.inputs(python, nodes[1])}
        has_same_inputs = {self._steps.python_equals[self._steps.r_equals[each]] for each in inputs} == theirs
        if difference.uses and has_same_inputs and do_the_same(difference.r_code, difference.python_code):
            difference.follows = difference.uses[0].follows or difference.uses[0]
        random = random_cause(
            difference.r_code, _runs(r, nodes[0]), difference.python_code, _runs(python, nodes[1])
        )
        pieces = [piece for piece in map(r.piece, inputs) if piece]
        for values in () if difference.remark else self._shown(difference):
            clues = clues_from(
                pieces, rows_of(values[0]), [*difference.r_code, *difference.python_code], random
            )
            difference.comparison = self._judge(difference, values, clues).comparison
            if difference.comparison.verdict == Verdict.DIFFERENT:
                difference.remark = difference.remark or one_sided(*values)
                break
        else:
            check = Check(SECTION, difference.name, difference.name, Verdict.EXACT)
            difference.comparison = check.conclude(
                Verdict.DIFFERENT, difference.remark or _totals(r, python, difference)
            )
        if difference.follows is None:
            # A column may have been held in another way on its way there.
            as_used = {self._steps.python_equals[each]: each for each in self._steps.inputs(python, nodes[1])}
            equals = [self._steps.r_equals[each] for each in inputs]
            paired = [
                (
                    _title(r, one),
                    r.piece(one),
                    python.piece(as_used.get(self._steps.python_equals[other], other)),
                )
                for one, other in zip(inputs, equals, strict=True)
            ]
            evidence = evidence_of(difference, self._r, self._python)
            difference.hints = find_hints(evidence) + hints_from_inputs(
                difference.r_code, [(name, one, other) for name, one, other in paired if one and other]
            )

    def _shown(self, difference: Difference) -> Iterator[tuple[Value, Value]]:
        """The values that may show it best, first those at the place itself."""
        r, python = (
            [side.piece(node) for node in nodes]
            for side, nodes in ((self._r.lineage, difference.r), (self._python.lineage, difference.python))
        )
        names = [node.piece for node in difference.r]
        known = [
            (name, one, other) for name, one, other in zip(names, r, python, strict=True) if one and other
        ]
        is_whole = all(one.is_whole and other.is_whole for _, one, other in known)
        is_alike = all((one.length == 1) == (other.length == 1) for _, one, other in known)
        in_place = (
            (
                as_table([(name, one) for name, one, _ in known]),
                as_table([(name, other) for name, _, other in known]),
            )
            if known
            else None
        )
        is_apart = bool(difference.variables) or not difference.values
        if in_place and is_whole and is_alike and is_apart and not self._has_moved_rows(difference):
            yield in_place
        sample = (
            in_place if not is_whole and all(r.length == python.length for _, r, python in known) else None
        )
        # A long table is not judged whole again for each column that an earlier difference has spoilt.
        for values in (sample, difference.values) if difference.uses else (difference.values, sample):
            if values:
                difference.remark = "This is of a sample of the rows." if values is sample else ""
                yield values
        difference.remark = ""

    def _has_moved_rows(self, difference: Difference) -> bool:
        """Without its table's keys, a column would then be compared in the wrong order."""
        values = difference.values
        return bool(values and Allowance.ROW_ORDER in self._judge(difference, values, None).allowances)

    def _judge(self, difference: Difference, values: tuple[Value, Value], clues: Clues | None) -> Judged:
        def history(part: str) -> History:
            return History(
                self._r.lineage, [each for each in difference.r if each.piece == part] or difference.r
            )

        policy = self._comparer.policy(difference.name, history, values, bool(difference.variables))
        check = Check(SECTION, f"{difference.name}-{difference.r[0].event}", difference.name, Verdict.EXACT)
        return judge_in_best_layout(*values, replace(policy, pairs_by_value=False), check, clues)


def _adds_nothing(difference: Difference, earlier: Sequence[Difference]) -> bool:
    """It is one more column of a result that is told of already, and is made from the same differences."""
    told = {*difference.results, *difference.variables}
    return bool(told and difference.uses) and any(
        told <= {*each.results, *each.variables} and set(difference.uses) <= {each, *each.uses}
        for each in earlier
    )


def _at_its_part(lineage: Lineage, node: Node, datum: Datum) -> Node:
    """For a number that was printed from a model: the part that it is."""
    models = [item.value for item in lineage.events[node.event].items if item.is_model]
    if not models or size_of(models[0]) > MOST_DATA:
        return node
    parts = (each.part for each in take_apart(models[0]) if each.value == datum.value)
    return Node(node.event, next(parts, node.piece))


def _cells(piece: Piece | None) -> list[float | str]:
    return [datum.value for datum in take_apart(Vector(piece.values))] if piece else []


def _totals(r: Lineage, python: Lineage, difference: Difference) -> str:
    one, other = r.piece(difference.r[0]), python.piece(difference.python[0])
    if one and other and one.length != other.length:
        return f"R has {one.length:,} rows and Python {other.length:,}."
    return "Their totals differ." if one and other and not one.is_whole else "The values differ."


def _name(lineage: Lineage, node: Node) -> str:
    """The variable that holds it, or that it is on its way to."""
    event = lineage.events[node.event]
    if event.kind in ("bound", "argument"):
        return event.name
    statements = [lineage.recording.statements[each] for each in (event.statement, *reversed(event.calls))]
    return next((each.assigns[0] for each in statements if each.assigns and each.role != "loop"), "")


def _title(lineage: Lineage, node: Node) -> str:
    return "$".join(filter(None, [_name(lineage, node), node.piece]))


def _code(lineage: Lineage, nodes: Sequence[Node]) -> list[Statement]:
    return list({id(each): each for each in map(lineage.statement, sorted(nodes, reverse=True))}.values())


def _runs(lineage: Lineage, nodes: Sequence[Node]) -> list[Event]:
    """For each node, the end of the statement that made it."""
    found = set()
    for node in nodes:
        event = lineage.events[node.event]
        own = event.calls[-1] if event.kind == "passed" and event.calls else event.statement
        for at in (node.event + step for step in _NEAREST_FIRST):
            near = lineage.events[at] if 0 <= at < len(lineage.events) else None
            if near and near.kind == "ran" and near.statement == own:
                found.add(at)
                break
    return [lineage.events[at] for at in sorted(found)]
