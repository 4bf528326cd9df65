"""randomForest's classification forest, draw by draw.

Kernels work in batches and return to Python in between, where Ctrl-C is noticed. The size of a batch
changes no result.
"""

import time
from dataclasses import dataclass

import numpy as np

from parity.errors import InputError
from parity.replay.compiling import kernel
from parity.replay.growing import grow_tree
from parity.replay.layout import NODE, Data, Rules, Tally, Work, make_work
from parity.replay.out_of_bag import Ballots, add_permutation_losses, count_picking_draws, make_ballots, vote
from parity.replay.routing import TRAVELLER, add_votes
from parity.replay.sampling import MOST_SAMPLES, draw_sample
from parity.replay.stream import seeded_stream, skip
from parity.replay.ties import pick_winners

_NODES_PER_BATCH = 250_000
_SECONDS_PER_BATCH = 0.2
_ROWS_PER_VOTE = 2048


@dataclass(frozen=True, eq=False)
class Forest:
    # Tree k is `nodes[starts[k]:starts[k + 1]]`.
    nodes: np.ndarray
    starts: np.ndarray
    classes: int
    # As the fit left it. R's predict() goes on from there, and does not store where it ends.
    stream: np.ndarray


def grow_forest(data: Data, rules: Rules, ntree: int, seed: int) -> tuple[Forest, Tally, np.ndarray]:
    """The forest, its sums, and each row's out-of-bag class, which is -1 if it has no vote."""
    (rows, columns), classes = data.x.shape, len(data.class_weights)
    stream, last_pick = seeded_stream(seed), seeded_stream(seed)
    work, ballots = make_work(data, rules), make_ballots(data)
    losses = np.zeros((columns, classes + 1))
    tally = Tally(np.zeros((classes, rows), np.int32), np.zeros(columns), losses, losses.copy())
    batch, largest_batch = 1, min(ntree, max(1, _NODES_PER_BATCH // max(rules.most_nodes, rows)))
    room = np.empty(largest_batch * rules.most_nodes, NODE)
    patience = int(np.clip(10**9 // (rows * rules.mtry), 1000, 100_000))
    nodes, sizes, bare_roots = np.empty(0, NODE), [0], 0
    while len(sizes) <= ntree:
        tried = np.zeros(min(batch, ntree + 1 - len(sizes)), np.int64)
        started = time.monotonic()
        if not _try_trees(stream, data, rules, work, ballots, tally, room, tried, last_pick):
            raise InputError(
                f"{MOST_SAMPLES} samples in a row held only one class, at which R gives up too. "
                "Raise sampsize, give it one size per class, or add rows of the rare classes."
            )
        if 4 * (time.monotonic() - started) < _SECONDS_PER_BATCH:
            batch = min(4 * batch, largest_batch)
        grown = tried[tried > 1]
        bare_roots = 0 if len(grown) else bare_roots + len(tried)
        if bare_roots >= patience:
            raise InputError(
                f"{bare_roots} trees in a row could not split their root (R would go on trying for ever). "
                "Drop constant columns, raise mtry or sampsize, or make classwt less extreme."
            )
        sizes += grown.tolist()
        # In place, so that the forest is never in memory twice.
        kept = len(nodes)
        nodes.resize(kept + grown.sum(), refcheck=False)
        nodes[kept:].view(np.uint8)[:] = room[: grown.sum()].view(np.uint8)
    voted = tally.votes.any(axis=0)
    winners = np.full(rows, -1)
    winners[voted] = _winners(last_pick, tally.votes.T[voted])
    return Forest(nodes, np.cumsum(sizes), classes, stream), tally, winners


@kernel
def _try_trees(
    stream: np.ndarray,
    data: Data,
    rules: Rules,
    work: Work,
    ballots: Ballots,
    tally: Tally,
    nodes: np.ndarray,
    sizes: np.ndarray,
    last_pick: np.ndarray,
) -> bool:
    """Grow a tree for each of `sizes`. One that is only a root is dropped, as in R."""
    used = 0
    for attempt in range(len(sizes)):
        if not draw_sample(stream, data, rules, work):
            return False
        size = sizes[attempt] = grow_tree(stream, data, rules, work, nodes[used:], tally.gini)
        if size > 1:
            tree = nodes[used : used + size]
            used += size
            out_of_bag = vote(data, work, ballots, tree, tally.votes)
            for i in range(len(stream)):
                last_pick[i] = stream[i]
            skip(stream, count_picking_draws(tally.votes, ballots.most_votes))
            if rules.importance:
                add_permutation_losses(stream, data, ballots, tree, out_of_bag, work.pool, tally)
    return True


def count_votes(forest: Forest, x: np.ndarray) -> np.ndarray:
    votes = np.zeros((len(x), forest.classes), np.int32)
    travellers, labels = np.zeros(_ROWS_PER_VOTE, TRAVELLER), np.zeros(_ROWS_PER_VOTE, np.uint32)
    for start in range(0, len(x), _ROWS_PER_VOTE):
        rows = slice(start, start + _ROWS_PER_VOTE)
        add_votes(forest.nodes, forest.starts, x[rows], travellers, labels, votes[rows])
    return votes


def predict_classes(forest: Forest, x: np.ndarray) -> np.ndarray:
    return _winners(np.array(forest.stream), count_votes(forest, x))


def node_table(forest: Forest, tree: int) -> np.ndarray:
    """The six columns of `getTree`, which counts from 1 and writes 0 for what does not apply."""
    nodes = forest.nodes[forest.starts[tree] : forest.starts[tree + 1]]
    inner = nodes["left"] > 0
    daughters_and_column = [
        (nodes["left"] + 1) * inner,
        (nodes["left"] + 2) * inner,
        (nodes["column"] + 1) * inner,
    ]
    return np.column_stack(
        [*daughters_and_column, nodes["split"], 2 * inner - 1, (nodes["label"] + 1) * ~inner]
    )


def _winners(stream: np.ndarray, votes: np.ndarray) -> np.ndarray:
    winners = np.empty(len(votes), np.int64)
    pick_winners(stream, np.ascontiguousarray(votes, dtype=np.float64), winners)
    return winners
