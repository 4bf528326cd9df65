"""Growing one tree, breadth first."""

import numpy as np

from parity.replay.compiling import inlined, step
from parity.replay.layout import Data, Rules, Work
from parity.replay.ordering import order_items
from parity.replay.sampling import is_mixed
from parity.replay.stream import take
from parity.replay.subsets import best_subset
from parity.replay.thresholds import score_by_histogram, score_in_order
from parity.replay.ties import pick, pick_class

_UNBEATEN = -1e25
# `best.sorted` names the row of `work.ordered` that holds the node in the best column's order, or none.
_UNSORTED = 2
_ONE = np.uint64(1)


@step
def grow_tree(
    stream: np.ndarray, data: Data, rules: Rules, work: Work, tree: np.ndarray, gini: np.ndarray
) -> int:
    """Grow a tree from the sample in the root, and return its number of nodes."""
    size, index = np.uint32(1), np.uint32(0)
    while index < size:
        node, span = tree[index], work.spans[index]
        node.split, node.left, node.column, node.label, node.by_subset = 0.0, 0, 0, 0, False
        if span.open and size < rules.most_nodes:
            gain = _find_split(stream, data, rules, work, index)
            best = work.best[0]
            if best.score > _UNBEATEN:
                gini[best.column] += max(gain, 0.0)
                node.left, node.column, node.by_subset = size, best.column, data.levels[best.column] > 0
                node.split = _split_point(data, work)
                _divide(data, rules, work, index, size)
                size = np.uint32(size + 2)
        index = np.uint32(index + 1)
    for leaf in range(size):
        if tree[leaf].left == 0:
            tree[leaf].label = pick_class(stream, work.totals[leaf])
    return size


@inlined
def _find_split(stream: np.ndarray, data: Data, rules: Rules, work: Work, index: int) -> float:
    """Leave the best split in `work.best`, and return what it gains. Constant columns use up a try too."""
    span, totals, best = work.spans[index], work.totals[index], work.best[0]
    members = work.members[span.start : span.end]
    squares, weight = 0.0, 0.0
    for label in range(len(totals)):
        squares += totals[label] * totals[label]
        weight += totals[label]
    best.score, best.sorted = _UNBEATEN, _UNSORTED
    columns = len(data.levels)
    for i in range(columns):
        work.pool[i] = i
    for tried in range(rules.mtry):
        column = take(stream, work.pool, columns - tried)
        if span.constant & _bit(column):
            continue
        ranks, levels = data.ranks[column], data.levels[column]
        if levels:
            top, mask = best_subset(stream, work, members, ranks, levels, totals, weight)
            if top > best.score:
                best.score, best.column, best.cut, best.sorted = top, column, mask, _UNSORTED
            continue
        values = _count_values(data, column)
        if data.whole and values * len(totals) <= 3 * len(members) + 16:
            slot = _UNSORTED
            count, top = score_by_histogram(work, members, ranks, values, totals, weight)
        else:
            slot = 1 if best.sorted == 0 else 0
            order_items(work, members, data.places[column], work.ordered[slot])
            count, top = score_in_order(
                work, work.ordered[slot], len(members), ranks, totals, squares, weight
            )
        span.constant |= _bit(column) if count == 0 else np.uint64(0)
        if top >= best.score:
            leader = pick(stream, work.scores, count, best.score, top)
            if leader >= 0:
                best.score, best.column, best.sorted = top, column, slot
                best.cut, best.above = work.cuts[leader], work.cuts[leader + 1]
    return best.score - squares / weight


@inlined
def _split_point(data: Data, work: Work) -> float:
    best = work.best[0]
    if data.levels[best.column]:
        return np.float64(best.cut)
    first = data.first_value[best.column]
    return (data.values[first + best.cut] + data.values[first + best.above]) / 2


@inlined
def _divide(data: Data, rules: Rules, work: Work, index: int, child: int) -> None:
    """Hand a node's items to its children. They keep the best column's order, if sorted, else the node's."""
    span, best = work.spans[index], work.best[0]
    members = work.members[span.start : span.end]
    source = members if best.sorted == _UNSORTED else work.ordered[best.sorted]
    ranks, cut, by_subset = data.ranks[best.column], best.cut, data.levels[best.column] > 0
    for label in range(work.totals.shape[1]):
        work.totals[child, label], work.totals[np.uint32(child + 1), label] = 0.0, 0.0
    lefts, rights = np.uint32(0), np.uint32(0)
    for i in range(len(members)):
        member = source[i]
        rank = np.uint64(ranks[member])
        goes_right = (cut >> rank) & _ONE == 0 if by_subset else rank > cut
        # Written to both sides and kept on one, which needs no branch.
        members[lefts], work.spare[rights] = member, member
        lefts, rights = np.uint32(lefts + 1 - goes_right), np.uint32(rights + goes_right)
        item = work.items[member]
        work.totals[np.uint32(child + goes_right), item.label] += item.weight
    for i in range(rights):
        members[np.uint32(lefts + i)] = work.spare[i]
    constant = span.constant | (_bit(best.column) if _count_values(data, best.column) == 2 else np.uint64(0))
    middle = np.uint32(span.start + lefts)
    _start_child(rules, work, child, span.start, middle, constant)
    _start_child(rules, work, np.uint32(child + 1), middle, span.end, constant)


@inlined
def _start_child(rules: Rules, work: Work, index: int, start: int, end: int, constant: np.uint64) -> None:
    span = work.spans[index]
    rows = np.int64(end - start)
    if rows <= rules.nodesize and rules.nodesize > 1:
        # `nodesize` counts distinct rows of the data, and an item may stand for several.
        rows = 0
        for i in range(start, end):
            rows += work.rows_in_bag[work.members[i]]
    span.start, span.end, span.constant = start, end, constant
    span.open = (rows > rules.nodesize) & is_mixed(work.totals[index])


@inlined
def _count_values(data: Data, column: int) -> int:
    return np.int64(data.first_value[np.uint32(column + 1)] - data.first_value[column])


@inlined
def _bit(column: int) -> np.uint64:
    return _ONE << np.uint64(column) if column < 64 else np.uint64(0)
