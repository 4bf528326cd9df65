"""Scoring the thresholds of a number or an ordered factor. A split scores ΣL²/ΣL + ΣR²/ΣR.

Both ways fill `work.scores` and `work.cuts`, and return how many scores there are and the highest.
"""

import numpy as np

from parity.replay.compiling import inlined
from parity.replay.layout import LIGHTEST_SIDE, Work

NO_SCORE = -1e30


@inlined
def score_in_order(
    work: Work,
    ordered: np.ndarray,
    size: int,
    ranks: np.ndarray,
    totals: np.ndarray,
    squares: float,
    weight: float,
) -> tuple[int, float]:
    """Move the items leftwards one by one. Rounding decides ties, so every sum is made in R's order."""
    left, right = work.left, work.right
    for label in range(len(totals)):
        left[label], right[label] = 0.0, totals[label]
    left_squares, left_weight, right_squares, right_weight = 0.0, 0.0, squares, weight
    count, top = np.uint32(0), NO_SCORE
    rank = ranks[ordered[0]]
    for i in range(size - 1):
        item = work.items[ordered[i]]
        moved, k = item.weight, item.label
        on_left, on_right = left[k], right[k]
        left_squares += moved * (2 * on_left + moved)
        right_squares += moved * (-2 * on_right + moved)
        left_weight += moved
        right_weight -= moved
        left[k], right[k] = on_left + moved, on_right - moved
        following = ranks[ordered[i + 1]]
        if following != rank:
            heavy = min(left_weight, right_weight) > LIGHTEST_SIDE
            score = left_squares / left_weight + right_squares / right_weight if heavy else NO_SCORE
            work.scores[count], work.cuts[count] = score, rank
            count, top, rank = np.uint32(count + 1), max(top, score), following
    work.cuts[count] = rank
    return count, top


@inlined
def score_by_histogram(
    work: Work, members: np.ndarray, ranks: np.ndarray, values: int, totals: np.ndarray, weight: float
) -> tuple[int, float]:
    """Count the classes of each value, with no sorting. Equal to R only for whole weights."""
    histogram, left, classes = work.histogram, work.left, len(totals)
    for member in members:
        item = work.items[member]
        histogram[np.uint32(ranks[member] * classes + item.label)] += item.drawn
    for label in range(classes):
        left[label] = 0.0
    count, top, passed = np.uint32(0), NO_SCORE, 0.0
    for rank in range(values):
        left_squares, left_weight, right_squares = 0.0, 0.0, 0.0
        for label in range(classes):
            cell = np.uint32(rank * classes + label)
            on_left = left[label] + histogram[cell]
            histogram[cell], left[label] = 0, on_left
            left_weight += on_left
            left_squares += on_left * on_left
            right_squares += (totals[label] - on_left) * (totals[label] - on_left)
        work.cuts[count] = rank
        if left_weight == weight:
            break
        score = left_squares / left_weight + right_squares / (weight - left_weight)
        present = left_weight > passed
        work.scores[count] = score
        count, top, passed = np.uint32(count + present), max(top, score if present else top), left_weight
    return count, top
