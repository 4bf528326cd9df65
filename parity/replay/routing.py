"""Sending rows down a tree."""

import numpy as np

from parity.replay.compiling import kernel, step

# A row on its way. In the shuffled column, if there is one, it shows the value of the row `donor`.
TRAVELLER = np.dtype([("row", "u4"), ("donor", "u4"), ("node", "u4"), ("unused", "u4")])
NO_COLUMN = -1


@step
def route(
    tree: np.ndarray, x: np.ndarray, travellers: np.ndarray, count: int, shuffled: int, labels: np.ndarray
) -> None:
    """Set `labels[row]` for the first `count` travellers, which start at the root and are used up.

    All take one step before any takes the next, so that the processor never waits on one row's path.
    """
    while count:
        moving = np.uint32(0)
        for i in range(count):
            row, donor, node = travellers[i].row, travellers[i].donor, tree[travellers[i].node]
            value = x[donor if node.column == shuffled else row, node.column]
            if node.by_subset:
                goes_right = (np.int64(node.split) >> (np.int64(value) - 1)) & 1 == 0
            else:
                goes_right = value > node.split
            child = np.uint32(node.left + goes_right)
            labels[row] = tree[child].label
            kept = travellers[moving]
            kept.row, kept.donor, kept.node = row, donor, child
            moving = np.uint32(moving + (tree[child].left > 0))
        count = np.int64(moving)


@kernel
def add_votes(
    nodes: np.ndarray,
    starts: np.ndarray,
    x: np.ndarray,
    travellers: np.ndarray,
    labels: np.ndarray,
    votes: np.ndarray,
) -> None:
    for tree in range(len(starts) - 1):
        for row in range(len(x)):
            travellers[row].row, travellers[row].node = row, 0
        route(nodes[starts[tree] :], x, travellers, len(x), np.int64(NO_COLUMN), labels)
        for row in range(len(x)):
            votes[row, labels[row]] += 1
