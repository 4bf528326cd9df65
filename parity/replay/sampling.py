"""Drawing a tree's rows."""

import numpy as np

from parity.replay.compiling import inlined, step
from parity.replay.layout import Data, Rules, Work
from parity.replay.stream import draw_below, take

MOST_SAMPLES = 31


@step
def draw_sample(stream: np.ndarray, data: Data, rules: Rules, work: Work) -> bool:
    """Fill the root with a sample that has two classes or more. False if R would have given up."""
    for _ in range(MOST_SAMPLES):
        _draw_rows(stream, data, rules, work)
        _fill_root(data, rules, work)
        if is_mixed(work.totals[0]):
            return True
    return False


@inlined
def is_mixed(totals: np.ndarray) -> bool:
    classes = 0
    for label in range(len(totals)):
        classes += totals[label] > 0
    return classes > 1


@inlined
def _draw_rows(stream: np.ndarray, data: Data, rules: Rules, work: Work) -> None:
    totals = work.totals[0]
    for label in range(len(totals)):
        totals[label] = 0.0
    for row in range(len(work.in_bag)):
        work.in_bag[row] = 0
    for i in range(len(work.items)):
        work.items[i].weight, work.items[i].drawn = 0.0, 0
    start = 0
    for stratum in range(len(rules.sampsizes)):
        size = rules.stratum_sizes[stratum]
        rows = rules.strata[start : start + size]
        start += size
        if not rules.replace:
            for i in range(size):
                work.pool[i] = rows[i]
        for taken in range(rules.sampsizes[stratum]):
            row = rows[draw_below(stream, size)] if rules.replace else take(stream, work.pool, size - taken)
            work.in_bag[np.uint32(row)] = 1
            item = work.items[data.item_of_row[np.uint32(row)]]
            item.drawn += 1
            if not data.whole:
                # Added draw by draw, since a product would round differently.
                item.weight += data.class_weights[item.label]
                totals[item.label] += data.class_weights[item.label]


@inlined
def _fill_root(data: Data, rules: Rules, work: Work) -> None:
    size = np.uint32(0)
    for i in range(len(work.items)):
        item = work.items[i]
        work.members[size] = i
        size = np.uint32(size + (item.drawn > 0))
        if data.whole:
            item.weight = item.drawn
            work.totals[0, item.label] += item.weight
    root = work.spans[0]
    root.start, root.end, root.constant, root.open = 0, size, 0, True
    if rules.nodesize > 1:
        for i in range(len(work.items)):
            work.rows_in_bag[i] = 0
        for row in range(len(work.in_bag)):
            work.rows_in_bag[data.item_of_row[row]] += work.in_bag[row]
