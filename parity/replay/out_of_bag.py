"""What a tree says about the rows that it did not see."""

from typing import NamedTuple

import numpy as np

from parity.replay.compiling import inlined, step
from parity.replay.layout import Data, Tally, Work
from parity.replay.routing import NO_COLUMN, TRAVELLER, route
from parity.replay.stream import take


class Ballots(NamedTuple):
    """Room for one tree's votes."""

    travellers: np.ndarray
    # By row. Before any shuffle, only the row that stands for an item has the tree's label.
    labels: np.ndarray
    shuffled_labels: np.ndarray
    rows: np.ndarray
    most_votes: np.ndarray
    used_columns: np.ndarray
    # By class, with all classes together last.
    sizes: np.ndarray
    lost: np.ndarray


def make_ballots(data: Data) -> Ballots:
    (rows, columns), classes = data.x.shape, len(data.class_weights)
    return Ballots(
        travellers=np.zeros(rows + 1, TRAVELLER),
        labels=np.zeros(rows, np.uint32),
        shuffled_labels=np.zeros(rows, np.uint32),
        rows=np.zeros(rows + 1, np.uint32),
        most_votes=np.zeros(rows, np.int32),
        used_columns=np.zeros(columns, np.bool_),
        sizes=np.zeros(classes + 1, np.int64),
        lost=np.zeros(classes + 1, np.int64),
    )


@step
def vote(data: Data, work: Work, ballots: Ballots, tree: np.ndarray, votes: np.ndarray) -> np.int64:
    """Add the tree's votes. Lists its out-of-bag rows in `ballots.rows`, and returns how many they are."""
    count = np.uint32(0)
    for item in range(len(work.items)):
        ballots.travellers[count].row, ballots.travellers[count].node = data.row_of_item[item], 0
        count = np.uint32(count + (work.items[item].weight == 0))
    route(tree, data.x, ballots.travellers, np.int64(count), np.int64(NO_COLUMN), ballots.labels)
    if len(work.items) < len(data.y):
        # A row with a copy in the bag ends where the copy did.
        for leaf in range(len(tree)):
            if tree[leaf].left == 0:
                for i in range(work.spans[leaf].start, work.spans[leaf].end):
                    ballots.labels[data.row_of_item[work.members[i]]] = tree[leaf].label
    count = np.uint32(0)
    for row in range(len(data.y)):
        ballots.rows[count] = row
        count = np.uint32(count + 1 - work.in_bag[row])
    for row in ballots.rows[:count]:
        votes[_label(data, ballots, row), row] += 1
    return np.int64(count)


@step
def count_picking_draws(votes: np.ndarray, most_votes: np.ndarray) -> int:
    """After each tree R picks a class for every row that has a vote. Only the number of its draws lasts."""
    classes, rows = votes.shape
    draws = rows
    for row in range(rows):
        most_votes[row] = votes[0, row]
    for label in range(1, classes):
        leading = np.int32(0)
        for row in range(rows):
            leading = np.int32(leading + (votes[label, row] >= most_votes[row]))
            most_votes[row] = max(most_votes[row], votes[label, row])
        draws += leading
    for row in range(rows):
        draws -= classes * (most_votes[row] == 0)
    return draws


@step
def add_permutation_losses(
    stream: np.ndarray,
    data: Data,
    ballots: Ballots,
    tree: np.ndarray,
    count: int,
    donors: np.ndarray,
    tally: Tally,
) -> None:
    """Shuffle each column that the tree uses among its out-of-bag rows, and note the accuracy lost."""
    rows, sizes, lost = ballots.rows[:count], ballots.sizes, ballots.lost
    for index in range(len(tree)):
        ballots.used_columns[tree[index].column] |= tree[index].left > 0
    for label in range(len(sizes)):
        sizes[label] = 0
    for row in rows:
        sizes[data.y[row]] += 1
    sizes[-1] = count
    for column in range(len(ballots.used_columns)):
        if not ballots.used_columns[column]:
            continue
        ballots.used_columns[column] = False
        for i in range(count):
            donors[i] = rows[i]
        for i in range(count - 1, -1, -1):
            traveller = ballots.travellers[i]
            traveller.row, traveller.donor, traveller.node = rows[i], take(stream, donors, i + 1), 0
        route(tree, data.x, ballots.travellers, count, column, ballots.shuffled_labels)
        for row in rows:
            truth = data.y[row]
            loss = np.int64(_label(data, ballots, row) == truth) - (ballots.shuffled_labels[row] == truth)
            lost[truth] += loss
            lost[-1] += loss
        for label in range(len(sizes)):
            share = lost[label] / max(sizes[label], 1)
            tally.losses[column, label] += share
            tally.squared_losses[column, label] += share * share
            lost[label] = 0


@inlined
def _label(data: Data, ballots: Ballots, row: int) -> int:
    return ballots.labels[data.row_of_item[data.item_of_row[row]]]
