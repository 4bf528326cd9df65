"""Behind two values that differ, the first pair of values that differ.

Each script has values on its way that the other never makes, so a value that is not settled may be no fault.
Two are taken for each other's counterparts on their names, their values, their inputs, the operations that
made them and, in a loop, the rounds before.
"""

from collections.abc import Sequence
from functools import cache
from itertools import islice

from parity.capture.facts import function_names
from parity.porting.trace.data import Datum
from parity.porting.trace.lineage import SHOWING, Lineage, Node
from parity.porting.trace.marks import closeness, overlap
from parity.porting.trace.steps import Steps
from parity.porting.trace.words import Words, key_of, likeness, meanings

_ENOUGH = 1.0
_MOST_PAIRED = 80
# Where both have many, each is tried only with those that come about as early.
_MOST_PAIRS = 600
_FAMILIES = {
    "join": function_names("merge join left_join inner_join right_join full_join semi_join anti_join"),
    "filter": function_names("filter subset query drop_na drop_nulls dropna na.omit complete.cases"),
    "distinct": function_names("distinct unique duplicated drop_duplicates"),
    "sort": function_names("sort order arrange sort_values sorted"),
    "reshape": function_names("pivot_longer pivot_wider melt pivot pivot_table unpivot"),
    "mean": function_names("nanmean fmean colMeans rowMeans weighted.mean average"),
    "log": function_names("log2 log10 log1p"),
}
_FAMILY_OF = {name: family for family, names in _FAMILIES.items() for name in names}


class Origins:
    def __init__(self, steps: Steps) -> None:
        self._steps, self._r, self._python = steps, steps.r, steps.python
        self._behind = cache(lambda lineage, node: frozenset(steps.unsettled(lineage, [node])) - {node})
        self._inputs, self._is_new = cache(self._settled_inputs), cache(self._is_computed)
        self._score, self._operations = cache(self._likeness), cache(_operations)
        self._earlier = cache(_earlier_values)
        # The columns of a table that one early fault has spoilt all come to the same candidates.
        self._first_among = cache(self._first_pairs_among)
        # What a number with many digits that agrees was made from is unlikely to be at fault.
        self._harmless = {
            side: set(side.ancestors(node for node in equals if self._is_rich(side, node)))
            for side, equals in ((self._r, steps.r_equals), (self._python, steps.python_equals))
        }

    def first_pairs(self, r: Sequence[Node], python: Sequence[Node]) -> list[tuple[Node, Node]]:
        """Those that have no other such pair behind them."""
        behind_python = self._steps.unsettled(self._python, python)
        in_r = self._candidates(self._r, set(self._steps.unsettled(self._r, r)) - set(r))
        in_python = self._candidates(self._python, set(behind_python) - set(python))
        return self._first_among(in_r, in_python, frozenset(self._steps.inputs(self._python, behind_python)))

    def _first_pairs_among(
        self, in_r: tuple[Node, ...], in_python: tuple[Node, ...], python_inputs: frozenset[Node]
    ) -> list[tuple[Node, Node]]:
        reach = _MOST_PAIRS // (len(in_r) + 1)
        scored = [
            (self._score(one, other), one, other)
            for at, one in enumerate(in_r)
            for other in in_python[max(at - reach, 0) : at + reach]
        ]
        # Where the port leaves a step out, its variable still has the value from before.
        namesakes: dict[tuple[str, str], list[Node]] = {}
        for other in python_inputs:
            namesakes.setdefault(_name_of(self._python, other), []).append(other)
        for one in in_r:
            same = namesakes.get(_name_of(self._r, one), ()) if self._r.events[one.event].name else ()
            scored += [(_ENOUGH, one, other) for other in same if self._lags(one, other)]
        pairs: dict[Node, Node] = {}
        used: set[Node] = set()
        for score, one, other in sorted(scored, key=lambda each: (-round(each[0], 2), each[1], each[2])):
            if score >= _ENOUGH and one not in pairs and other not in used and self._fits(one, other, pairs):
                pairs[one] = other
                used.add(other)
        return sorted(
            (one, other)
            for one, other in pairs.items()
            if self._behind(self._r, one).isdisjoint(pairs)
            and self._behind(self._python, other).isdisjoint(used)
        )

    def _candidates(self, lineage: Lineage, nodes: set[Node]) -> tuple[Node, ...]:
        return tuple(islice((node for node in sorted(nodes) if self._is_new(lineage, node)), _MOST_PAIRED))

    def _is_computed(self, lineage: Lineage, node: Node) -> bool:
        piece = lineage.piece(node)
        has_values = bool(piece and piece.length) and lineage.statement(node).role != "counter"
        return has_values and not self._steps.copied_from(lineage, node)

    def _fits(self, one: Node, other: Node, pairs: dict[Node, Node]) -> bool:
        """Two pairs are made from each other in the same direction on both sides."""
        for r, python in pairs.items():
            if one in self._behind(self._r, r) and other.event > python.event:
                return False
            if r in self._behind(self._r, one) and other in self._behind(self._python, python):
                return False
        return True

    def _is_rich(self, lineage: Lineage, node: Node) -> bool:
        piece = lineage.piece(node)
        return bool(piece and Datum(self._steps.mark(piece).total).is_rich)

    def _lags(self, one: Node, other: Node) -> bool:
        r, python = self._r.events[one.event], self._python.events[other.event]
        is_local = bool(r.frame or python.frame) and r.round != python.round
        return not is_local and not self._are_same(one, other) and one not in self._harmless[self._r]

    def _are_same(self, one: Node, other: Node) -> bool:
        return self._steps.are_same(self._r.piece(one), self._python.piece(other), in_order=True)

    def _settled_inputs(self, lineage: Lineage, node: Node) -> Words:
        inputs = self._steps.inputs(lineage, [node, *self._behind(lineage, node)])
        marks = (self._steps.mark(piece) for piece in map(lineage.piece, inputs) if piece)
        return frozenset(f"{mark.kind} {mark.size:.6g}" for mark in marks)

    def _likeness(self, one: Node, other: Node) -> float:
        r, python = self._r.piece(one), self._python.piece(other)
        if r is None or python is None or self._are_same(one, other):
            return 0.0
        names = self._steps.name_likeness(one, other)
        operations = self._operations(self._r, one), self._operations(self._python, other)
        events = self._r.events[one.event], self._python.events[other.event]
        if r.length != python.length:
            shorter, longer = sorted((r.length, python.length))
            is_same_step = bool(operations[0] & operations[1] & _FAMILIES.keys() - {"mean", "log"})
            shared = overlap(r, python) if shorter > 3 else 0.0
            score = (names + shared) * (0.5 + 0.5 * shorter / longer) + 0.2 * (
                events[0].name == events[1].name != ""
            )
            score += 0.9 * is_same_step * (shorter > 1)
        else:
            # Any two single numbers may be close.
            score = 1.1 * names + (1.2 if r.length > 2 else 0.7) * closeness(r, python)
            score += 0.55 * likeness(self._inputs(self._r, one), self._inputs(self._python, other))
            score += 0.4 * likeness(*operations) + 1.5 * self._agreed_before(one, other)
        if events[0].round != events[1].round:
            score -= 0.3
        return score * (0.6 if one in self._harmless[self._r] or other in self._harmless[self._python] else 1)

    def _agreed_before(self, one: Node, other: Node) -> bool:
        """The two statements gave the same values in their earlier rounds."""
        r, python = self._earlier(self._r, one), self._earlier(self._python, other)
        if not r or len(r) != len(python) or not all(map(self._are_same, r[-3:], python[-3:])):
            return False
        return len(r) > 1 or self._is_rich(self._r, r[0])


def _name_of(lineage: Lineage, node: Node) -> tuple[str, str]:
    return key_of(lineage.events[node.event].name), key_of(node.piece)


def _earlier_values(lineage: Lineage, node: Node) -> list[Node]:
    return [each for each in lineage.earlier_rounds(node) if lineage.piece(each)]


def _operations(lineage: Lineage, node: Node) -> Words:
    called = lineage.statement(node).called - SHOWING
    return meanings(_FAMILY_OF.get(name, name) for name in called) | {
        name for name in called if not name[:1].isalpha()
    }
