"""Sending rows down a tree."""

import numpy as np

from parity.replay.compiling import kernel, step

# A row on its way. In the shuffled column, if there is one, it shows the value of the row `donor`.
TRAVELLER = np.dtype([("row", "u4"), ("donor", "u4"), ("node", "u4"), ("moving", "u4")])
NO_COLUMN = -1
# Steps between sweeps that take out the travellers who have reached a leaf.
_STEPS_PER_SWEEP = 4


@step
def route(
    tree: np.ndarray, x: np.ndarray, travellers: np.ndarray, count: int, shuffled: int, labels: np.ndarray
) -> None:
    """Set `labels[row]` for the first `count` travellers, which start at the root and are used up.

    All take one step before any takes the next, so that the processor never waits on one row's path.
    """
    while count:
        for _ in range(_STEPS_PER_SWEEP):
            for i in range(count):
                traveller = travellers[i]
                node = tree[traveller.node]
                value = x[traveller.donor if node.column == shuffled else traveller.row, node.column]
                if node.by_subset:
                    goes_right = (np.int64(node.split) >> (np.int64(value) - 1)) & 1 == 0
                else:
                    goes_right = value > node.split
                traveller.moving = node.left > 0
                traveller.node += traveller.moving * (node.left + goes_right - traveller.node)
        moving = np.uint32(0)
        for i in range(count):
            traveller, kept = travellers[i], travellers[moving]
            row, donor, index, onwards = traveller.row, traveller.donor, traveller.node, traveller.moving
            labels[row] = tree[index].label
            kept.row, kept.donor, kept.node = row, donor, index
            moving = np.uint32(moving + onwards)
        count = int(np.int64(moving))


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
