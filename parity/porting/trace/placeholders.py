"""Vectors that are made blank and filled in later, as by `numeric(n)` or `np.empty(n)` and a loop.

What stands in the cells until then is no difference. So the two sides are given the same placeholder before
the place of a difference is looked for. No verdict rests on this.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from parity.porting.trace.lineage import Lineage, Node
from parity.porting.trace.marks import numbers_of
from parity.porting.trace.words import key_of

# They leave in the cells whatever was in memory.
_UNINITIALISED = {("numpy", "empty"), ("numpy", "empty_like")}


@dataclass
class _Filling:
    """One vector, from its blank to its last version."""

    lineage: Lineage
    name: str
    length: int
    # None where memory was left as it was.
    placeholder: float | None
    # The cells of each, which of a long vector are a sample.
    versions: dict[Node, np.ndarray] = field(default_factory=dict)

    @property
    def blank(self) -> np.ndarray:
        return next(iter(self.versions.values()))

    def unfilled(self, cells: np.ndarray) -> np.ndarray:
        return np.asarray((cells == self.blank) | (np.isnan(cells) & np.isnan(self.blank)))

    @property
    def is_gradual(self) -> bool:
        # The sample of a long vector may miss the first cells that are filled.
        is_sampled = len(self.blank) < self.length and len(self.versions) > 2
        return is_sampled or any(0 < self.unfilled(each).mean() < 1 for each in self.versions.values())

    @property
    def is_complete(self) -> bool:
        return not self.unfilled([*self.versions.values()][-1]).any()

    def use(self, placeholder: float) -> None:
        """In the blank, and in each version before the last, which is the script's own result."""
        for node, cells in [*self.versions.items()][: max(len(self.versions) - 1, 1)]:
            piece = self.lineage.pieces(node.event)[node.piece]
            values = np.where(self.unfilled(cells), placeholder, cells)
            # A long vector's total has the old placeholder in it.
            self.lineage.revise(node, replace(piece, values=values, totals=None))


def equalise_placeholders(r: Lineage, python: Lineage) -> None:
    waiting = _fillings(r)
    for own in _fillings(python):
        alike = [each for each in waiting if each.length == own.length]
        other = min(alike, key=lambda each: each.name != own.name, default=None)
        waiting = [each for each in waiting if each is not other]
        if other and (placeholder := _common_placeholder(other, own)) is not None:
            own.use(placeholder)
            other.use(placeholder)
        elif own.placeholder is None:
            own.use(0.0)


def _common_placeholder(r: _Filling, python: _Filling) -> float | None:
    """None if nothing is to change. One that stays in some cells is part of the result, so it is kept."""
    # As text, since NaN does not equal itself.
    if repr(r.placeholder) == repr(python.placeholder):
        return None
    staying = [each.placeholder for each in (r, python) if not each.is_complete]
    known = [each for each in staying if each is not None]
    if len(known) == 2:
        return None
    return known[0] if known else 0.0


def _fillings(lineage: Lineage) -> list[_Filling]:
    found: list[_Filling] = []
    current: dict[tuple[int, str, str], _Filling] = {}
    for node in lineage.distinct_nodes:
        event, piece = lineage.events[node.event], lineage.piece(node)
        if event.kind != "bound" or piece is None or piece.length < 2:
            continue
        key = event.frame, event.name, node.piece
        filling, cells = current.pop(key, None), numbers_of(piece)
        if cells is None:
            continue
        is_edit = event.name in lineage.statement(node).reads
        if not (filling and is_edit and piece.length == filling.length):
            filling = _begun(lineage, node, cells, piece.length)
            found += [filling] if filling else []
        if filling:
            filling.versions[node] = cells
            current[key] = filling
    return [each for each in found if each.placeholder is None or each.is_gradual]


def _begun(lineage: Lineage, node: Node, cells: np.ndarray, length: int) -> _Filling | None:
    name = key_of(node.piece or lineage.events[node.event].name)
    if any((call.package, call.name) in _UNINITIALISED for call in lineage.statement(node).calls):
        return _Filling(lineage, name, length, None)
    is_blank = not cells.any() or np.isnan(cells).all()
    return _Filling(lineage, name, length, float(cells[0])) if is_blank else None
