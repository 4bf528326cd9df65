"""Python's side of the tables and pictures that are not learning curves. r_scripts/shlien.R has R's."""

from collections.abc import Sequence

import numpy as np

from parity.datasets.binary import clouds, distances, keep_far_apart, ones_mod
from parity.datasets.plane import paint_squares as paint
from parity.datasets.population import Population
from parity.datasets.random_network import balance
from parity.running.tasks import Value

LEFT, RIGHT, COLUMN, THRESHOLD, STATUS, PREDICTION = range(6)


def describe_clouds(
    centroids: np.ndarray,
    rows: np.ndarray,
    classes: np.ndarray,
    candidates: Sequence[np.ndarray],
    distance: int,
) -> Value:
    first = centroids[:1]
    return {
        "distances": distances(centroids, centroids)[np.triu_indices(len(centroids), 1)],
        "cloud_sizes": [len(clouds(first, 3)), len(clouds(centroids, 3)), len(clouds(first, 4))],
        "row_flips": distances(rows, centroids)[np.arange(len(rows)), classes - 1],
        "found_of_four": [len(keep_far_apart(each, 4, distance)) for each in candidates],
        "found_of_five": [len(keep_far_apart(each, 5, distance)) for each in candidates],
        "first_search": np.array(keep_far_apart(candidates[0], 4, distance)) + 1,
    }


def _path(tree: np.ndarray, row: np.ndarray) -> list[int]:
    """The nodes that a row passes, counted from 0."""
    path = [0]
    while (node := tree[path[-1]])[STATUS] == 1:
        path.append(int(node[LEFT if row[int(node[COLUMN]) - 1] <= node[THRESHOLD] else RIGHT]) - 1)
    return path


def _label(tree: np.ndarray, row: np.ndarray) -> int:
    return int(tree[_path(tree, row)[-1], PREDICTION])


def walk_printed_tree(tree: np.ndarray, rows: np.ndarray) -> Value:
    return {
        "path": np.array(_path(tree, rows[1])) + 1,
        "labels": [_label(tree, row) for row in rows],
        "node_9_status": tree[8, STATUS],
    }


def trace_row(x: np.ndarray, y: np.ndarray, row: np.ndarray, seed: int, ntree: int) -> Value:
    from parity.native.replay_forest import ReplayForest

    forest = ReplayForest(ntree=ntree, random_state=seed).fit(x, y)
    trees = forest.node_tables()
    tested, leaf_counts = np.zeros((ntree, x.shape[1])), np.zeros((ntree, y.max()))
    for number, tree in enumerate(trees):
        *inner, leaf = _path(tree, row)
        tested[number, : len(inner)] = tree[inner, COLUMN]
        alongside = np.array([_path(tree, other)[-1] == leaf for other in x])
        leaf_counts[number] = np.bincount(y[alongside] - 1, minlength=y.max())
    return {
        "first_tree": trees[0],
        "tested": tested,
        "leaf_counts": leaf_counts,
        "vote": forest.predict(row[None]),
        "columns_used": [len(set(tree[:, COLUMN]) - {0}) for tree in trees],
    }


def count_in_bag(x: np.ndarray, y: np.ndarray, seeds: Sequence[int]) -> Value:
    from parity.native.replay_forest import ReplayForest

    # The only tree of a forest gives no out-of-bag vote to the rows that it saw.
    votes = (ReplayForest(ntree=1, random_state=seed).fit(x, y).oob_votes_ for seed in seeds)
    return {"distinct": [np.isnan(each[:, 0]).sum() for each in votes]}


def map_trees(x: np.ndarray, y: np.ndarray, seed: int, ntree: int, maxnodes: int) -> Value:
    from parity.native.replay_forest import ReplayForest

    forest = ReplayForest(ntree=ntree, maxnodes=maxnodes, random_state=seed).fit(x, y)
    trees = forest.node_tables()
    return {
        "trees": np.array([[forest.levels_[_label(tree, row) - 1] for row in x] for tree in trees]),
        "vote": forest.predict(x),
        "nodes": [len(tree) for tree in trees],
    }


def unseen_shares(x: np.ndarray, samples: Sequence[np.ndarray]) -> Value:
    population = Population(x, np.ones(len(x)))
    return {
        "unseen": [population.unseen_share(rows) for rows in samples],
        "equation": [(1 - 1 / len(x)) ** len(rows) for rows in samples],
    }


def regular_and_irregular(points: np.ndarray, centres: np.ndarray) -> Value:
    nearest = ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1) + 1
    return {"regular": nearest, "irregular": ones_mod(len(points).bit_length() - 1).y}


def map_networks(networks: Sequence[list[np.ndarray]], x: np.ndarray, suppressed: Sequence[int]) -> Value:
    balanced = [balance(weights, x) for weights in networks]
    first = balanced[0]
    kept = first.population(x, suppress=suppressed)
    label_of = dict(zip(map(tuple, kept.x), kept.y, strict=True))
    return {
        "outputs": first.outputs(x),
        "maps": np.array([network.labels(x) for network in balanced]),
        "by_rank": np.array([first.labels(x, rank) for rank in range(1, 5)]),
        "thinned": np.array([label_of.get(tuple(point), 0) for point in x]),
    }


def paint_squares(points: np.ndarray, squares: np.ndarray, samples: Sequence[np.ndarray]) -> Value:
    labels = paint(points, squares)
    seen = [np.where(np.isin(np.arange(len(labels)), rows), labels, 0) for rows in samples]
    return {"parent": labels, "samples": np.array(seen), "points": len(points)}
