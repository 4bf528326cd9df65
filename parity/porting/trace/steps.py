"""Which values on the way to a result are settled: they have an equal on the other side."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache

import numpy as np

from parity.capture.facts import function_names
from parity.capture.recording import Piece
from parity.porting.trace.data import MOST_DATA, Datum, cells_of, size_of, take_apart
from parity.porting.trace.history import History, iterates
from parity.porting.trace.lineage import Lineage, Node, computes
from parity.porting.trace.marks import SAME, mark_of
from parity.porting.trace.words import key_of, likeness, meaning
from parity.values.model import Vector

# Closer than this, a gap may be the slack of an iterated fit.
_NEAR = 1e-3
_SORTING = function_names("sort order arrange sort_values sorted argsort setorder rev")
_MOST_EQUALS = 50


class Steps:
    def __init__(self, r: Lineage, python: Lineage) -> None:
        self.r, self.python = r, python
        self.mark = cache(mark_of)
        # For each node that has equals on the other side, the first of them.
        self.r_equals: dict[Node, Node] = {}
        self.python_equals: dict[Node, Node] = {}
        self._iterates = iterates(r)
        self._settle()

    def unsettled(self, lineage: Lineage, starts: Iterable[Node]) -> list[Node]:
        """The starts and what they were made from, back to values that both sides have."""
        return lineage.ancestors(starts, self._equals(lineage).__contains__)

    def inputs(self, lineage: Lineage, nodes: Iterable[Node]) -> list[Node]:
        """The values that both sides have, and that these were made from directly."""
        equals = self._equals(lineage)
        return list(dict.fromkeys(each for node in nodes for each in lineage.sources(node) if each in equals))

    def is_settled(self, lineage: Lineage, node: Node) -> bool:
        return node in self._equals(lineage)

    def agreed_before(self, node: Node) -> bool:
        """In the round before, R's statement gave a value that the port has too."""
        earlier = self.r.earlier_rounds(node)
        return bool(earlier) and earlier[-1] in self.r_equals

    def are_same(self, one: Piece | None, other: Piece | None, in_order: bool, share: float = SAME) -> bool:
        return bool(one and other and self.mark(one).equals(self.mark(other), in_order, share))

    def name_likeness(self, one: Node, other: Node) -> float:
        r, python = (
            one.piece or self.r.events[one.event].name,
            other.piece or self.python.events[other.event].name,
        )
        if not (r and python):
            return 0.0
        return 1.0 if key_of(r) == key_of(python) else likeness(meaning(r), meaning(python))

    def copied_from(self, lineage: Lineage, node: Node) -> list[Node]:
        """The sources that a value only passes on: it has their values, and its statement did not choose
        them."""
        own, found = lineage.piece(node), []
        for source in lineage.sources(node) if own else ():
            piece = lineage.piece(source)
            is_relabelled = bool(piece and own and piece.labels and own.labels and piece.labels != own.labels)
            is_handed = lineage.is_given(source) or lineage.events[node.event].kind == "argument"
            is_passed_on = is_handed or not computes(lineage.statement(node)) or bool(own and own.length > 1)
            if is_passed_on and not is_relabelled and self.are_same(piece, own, in_order=True):
                found.append(source)
        return found

    def maker(self, lineage: Lineage, start: Node, datum: Datum | None) -> Node:
        """The innermost statement that computed what an output shows."""
        node = start
        if datum and datum.is_rich:
            holding = [each for each in self.unsettled(lineage, [start]) if _holds(lineage, each, datum)]
            node = min(holding, key=lambda each: (each.event, each.piece != datum.part), default=start)
        for _ in lineage.events:
            sources = [each for each in lineage.sources(node) if lineage.piece(each)]
            earlier = self.copied_from(lineage, node)
            is_stage = lineage.events[node.event].kind == "passed"
            shows = not computes(lineage.statement(node))
            passing = [each for each in sources if shows or (lineage.is_given(each) and not is_stage)]
            if datum:
                earlier += [each for each in passing if _holds(lineage, each, datum)]
            elif not lineage.piece(node):
                earlier += [each for each in passing if each.piece == node.piece or len(passing) == 1]
            if lineage.events[node.event].kind == "bound":
                # It copies a value that was right where it stood, so a step is missing here.
                earlier = [each for each in earlier if not self.is_settled(lineage, each)]
            if not earlier:
                break
            node = max(
                earlier, key=lambda each: (each.event, each.piece == (datum.part if datum else start.piece))
            )
        return node

    def in_one_round(self, one: Node, other: Node) -> tuple[Node, Node]:
        """Two vectors that loops fill, both as they were in the earlier of their rounds."""
        rounds = self.r.events[one.event].round, self.python.events[other.event].round
        r, python = self.r.piece(one), self.python.piece(other)
        if rounds[0] == rounds[1] or min(rounds) == 1 or not (r and python and 1 < r.length == python.length):
            return one, other
        return self._in_round(self.r, one, min(rounds)), self._in_round(self.python, other, min(rounds))

    def _in_round(self, lineage: Lineage, node: Node, number: int) -> Node:
        wanted = [each for each in lineage.earlier_rounds(node) if lineage.events[each.event].round == number]
        return wanted[-1] if wanted and wanted[-1] in self.unsettled(lineage, [node]) else node

    def _equals(self, lineage: Lineage) -> dict[Node, Node]:
        return self.r_equals if lineage is self.r else self.python_equals

    def _settle(self) -> None:
        by_kind: dict[object, list[tuple[float, Node]]] = {}
        for node, piece in _nodes(self.python):
            mark = self.mark(piece)
            by_kind.setdefault(mark.kind, []).append((mark.size, node))
        for entries in by_kind.values():
            entries.sort()
        for node, piece in _nodes(self.r):
            mark = self.mark(piece)
            entries = by_kind.get(mark.kind, [])
            equal = [
                other for other in _within(entries, mark.size, 10 * SAME) if self._are_equal(node, other)
            ]
            for other in equal or self._within_slack(node, piece, _within(entries, mark.size, _NEAR)):
                self.r_equals.setdefault(node, other)
                self.python_equals.setdefault(other, node)

    def _are_equal(self, one: Node, other: Node, share: float = SAME) -> bool:
        piece = self.r.piece(one)
        is_sorted = bool((self.r.statement(one).called | self.python.statement(other).called) & _SORTING)
        if not piece or not self.are_same(piece, self.python.piece(other), is_sorted, share):
            return False
        # Any two counts may be equal.
        if piece.length > 1 or Datum(self.mark(piece).total).is_rich or self.name_likeness(one, other) > 0:
            return True
        return 1 < self.r.events[one.event].round == self.python.events[other.event].round

    def _within_slack(self, node: Node, piece: Piece, near: list[Node]) -> list[Node]:
        size = self.mark(piece).size
        if not (near and size) or piece.values.dtype.kind != "f" or not self._iterates:
            return []
        items = self.r.events[node.event].items
        slack = sum(sum(item.slack.get(node.piece, ())) for item in items)
        if not items and (wider := History(self.r, [node]).tolerance(np.array([size]))):
            slack = float(wider.allowed(np.array([size]))[0])
        return [other for other in near if slack and self._are_equal(node, other, slack / size)]


def _within(entries: list[tuple[float, Node]], size: float, share: float) -> list[Node]:
    start, end = (bisect_left(entries, (size + sign * (size * share + 1e-12),)) for sign in (-1, 1))
    return [node for _, node in entries[start:end][:_MOST_EQUALS]]


def _nodes(lineage: Lineage) -> list[tuple[Node, Piece]]:
    return [
        (node, piece) for node in lineage.distinct_nodes if (piece := lineage.piece(node)) and piece.length
    ]


def _holds(lineage: Lineage, node: Node, datum: Datum) -> bool:
    if models := lineage.events[node.event].items if lineage.piece(node) else ():
        parts = (
            part for item in models for part in getattr(item.value, "items", ()) if size_of(part) <= MOST_DATA
        )
        return any(each.value == datum.value for part in parts for each in take_apart(part))
    piece = lineage.piece(node)
    if piece is None or not piece.is_whole:
        return False
    if isinstance(piece.values, np.ndarray) and piece.values.dtype.kind in "iuf":
        # A file has 15 digits.
        return bool((np.abs(piece.values - datum.number) <= 1e-14 * abs(datum.number)).any())
    return datum.value in cells_of(Vector(piece.values))
