"""The arrays that the forest's kernels share.

Trees grow on *items*. An item is a row or, where the order of sums is free, all copies of a row.
Indices are unsigned, since numba tests every signed one for counting from the end.
"""

from typing import NamedTuple

import numpy as np

# R scores no split with a side that weighs this much or less.
LIGHTEST_SIDE = 1e-5

# `left` is 0 in a leaf; the right child follows the left. `split` is a threshold or a mask of levels.
NODE = np.dtype([("split", "f8"), ("left", "u4"), ("column", "u4"), ("label", "u4"), ("by_subset", "u4")])
# A growing node holds `Work.members[start:end]`. `constant` marks columns known not to split it.
SPAN = np.dtype([("start", "u4"), ("end", "u4"), ("constant", "u8"), ("open", "u8")])
# `drawn` is the weight as an integer, and is read only if weights are whole.
ITEM = np.dtype([("weight", "f8"), ("drawn", "u4"), ("label", "u4")])
# The best split of a node so far. Ranks up to `cut`, or the levels in the mask `cut`, go left.
SPLIT = np.dtype([("score", "f8"), ("cut", "u8"), ("above", "u4"), ("column", "u4"), ("sorted", "u8")])
# `sorted` is the row of `Work.ordered` that holds the node in that column's order, or this.
UNSORTED = 2


class Data(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    class_weights: np.ndarray
    # Every class weighs exactly 1, so sums are whole numbers and their order is free.
    whole: bool
    # The bits that each class has in `Work.packed`.
    field_bits: int
    item_of_row: np.ndarray
    row_of_item: np.ndarray
    # By column and item: the number of its value among the column's distinct ones, or of its level.
    ranks: np.ndarray
    # By column and item: its place in the column's sorted order, with its rank again in the upper half of
    # the word, so that both cost one cache miss.
    places: np.ndarray
    # The distinct values of all columns, each column's from `first_value[column]` on.
    values: np.ndarray
    first_value: np.ndarray
    # By column: the levels of an unordered factor, and otherwise 0.
    levels: np.ndarray


class Rules(NamedTuple):
    mtry: int
    nodesize: int
    most_nodes: int
    replace: bool
    importance: bool
    # The rows, stratum by stratum, the size of each stratum, and the draws from each.
    strata: np.ndarray
    stratum_sizes: np.ndarray
    sampsizes: np.ndarray


class Work(NamedTuple):
    """Room for growing one tree."""

    items: np.ndarray
    # By item: its draws, in its class's field of one word, so that one addition counts all classes.
    packed: np.ndarray
    in_bag: np.ndarray
    rows_in_bag: np.ndarray
    members: np.ndarray
    spans: np.ndarray
    # By node and class.
    totals: np.ndarray
    best: np.ndarray
    pool: np.ndarray
    # A node's items in the order of the column being tried, and of the best column so far. Each
    # has its rank in the upper half of the word. `unordered` holds the same before sorting.
    ordered: np.ndarray
    unordered: np.ndarray
    # Short-lived lists with an entry for each of a node's items, or for each draw.
    keys: np.ndarray
    places: np.ndarray
    weights: np.ndarray
    item_weights: np.ndarray
    marks: np.ndarray
    marks_before: np.ndarray
    marked_words: np.ndarray
    # The scores of a column's thresholds, and the rank below each.
    scores: np.ndarray
    cuts: np.ndarray
    left: np.ndarray
    right: np.ndarray
    histogram: np.ndarray
    level_totals: np.ndarray


class Tally(NamedTuple):
    """What the trees add up to."""

    # By class and row.
    votes: np.ndarray
    gini: np.ndarray
    # By column and class, with all classes together last: the losses of accuracy, and their squares.
    losses: np.ndarray
    squared_losses: np.ndarray


def make_work(data: Data, rules: Rules) -> Work:
    (rows, columns), items, classes = data.x.shape, len(data.row_of_item), len(data.class_weights)
    room = max(items, 64) + 32
    work = Work(
        items=np.zeros(items, ITEM),
        packed=np.zeros(items, np.uint64),
        in_bag=np.zeros(rows, np.uint8),
        rows_in_bag=np.zeros(items, np.uint32),
        members=np.zeros(room, np.uint32),
        spans=np.zeros(rules.most_nodes, SPAN),
        totals=np.zeros((rules.most_nodes, classes)),
        best=np.zeros(1, SPLIT),
        pool=np.zeros(max(rows, columns), np.uint32),
        ordered=np.zeros((2, room), np.uint64),
        unordered=np.zeros(room, np.uint64),
        keys=np.zeros(max(room, rows), np.uint32),
        places=np.zeros(max(room, rows), np.uint32),
        weights=np.zeros(max(room, rows)),
        item_weights=np.zeros(items),
        marks=np.zeros(items // 64 + 1, np.uint64),
        marks_before=np.zeros(items // 64 + 1, np.uint32),
        marked_words=np.zeros(items // 4096 + 1, np.uint64),
        scores=np.zeros(room),
        cuts=np.zeros(room, np.uint32),
        left=np.zeros(classes),
        right=np.zeros(classes),
        histogram=np.zeros(4 * room, np.int32),
        level_totals=np.zeros((max(data.levels.max(), 1), classes)),
    )
    work.items["label"] = data.y[data.row_of_item]
    return work
