"""Putting a node's items in a column's order.

R keeps every column sorted within every node. Only the few drawn columns are needed, and an item's place
in the whole column is a distinct small number, so they can be ordered without a comparison to mispredict.
"""

import numpy as np

from parity.replay.bits import FEW, count_lower, count_ones, lowest_one
from parity.replay.compiling import inlined
from parity.replay.layout import Data, Work
from parity.replay.scattering import scatter, set_bits

_ONE = np.uint64(1)
_UPPER_HALF = np.uint64(0xFFFFFFFF << 32)


@inlined
def count_values(data: Data, column: int) -> np.int64:
    return np.int64(data.first_value[np.uint32(column + 1)] - data.first_value[column])


@inlined
def item_and_rank(entry: np.uint64) -> tuple[np.uint32, np.uint32]:
    return np.uint32(entry), np.uint32(entry >> np.uint64(32))


@inlined
def order_items(data: Data, work: Work, members: np.ndarray, column: int, ordered: np.ndarray) -> None:
    """An item goes after as many as have a lower place in the column."""
    keys, count = work.keys, len(members)
    for i in range(FEW):
        keys[i] = 0x7FFFFFFF
    ranks, places = data.ranks[column], data.places[column]
    if count_values(data, column) == len(ranks):
        # With no equal values the rank is the place, and ranks take half the cache.
        for i in range(count):
            rank = ranks[members[i]]
            keys[i], work.unordered[i] = rank, (np.uint64(rank) << np.uint64(32)) | members[i]
    else:
        for i in range(count):
            both = places[members[i]]
            keys[i], work.unordered[i] = np.uint32(both), (both & _UPPER_HALF) | members[i]
    if count <= FEW:
        for i in range(count):
            work.places[i] = count_lower(keys, keys[i])
    else:
        _count_by_marks(work, count)
    scatter(ordered, work.places, work.unordered, count)


@inlined
def _count_by_marks(work: Work, count: int) -> None:
    """Set a bit for each key, and count the bits below it."""
    marks, before, keys = work.marks, work.marks_before, work.keys
    set_bits(marks, keys, count)
    sparse = len(marks) > 4 * count
    if sparse:
        _count_marked_words(work, count)
    else:
        seen = 0
        for word in range(len(marks)):
            before[word] = seen
            seen += count_ones(marks[word])
    for i in range(count):
        home = np.uint32(keys[i] >> 6)
        work.places[i] = before[home] + count_ones(marks[home] & ((_ONE << np.uint64(keys[i] & 63)) - _ONE))
    if sparse:
        for i in range(count):
            marks[np.uint32(keys[i] >> 6)] = 0
    else:
        for word in range(len(marks)):
            marks[word] = 0


@inlined
def _count_marked_words(work: Work, count: int) -> None:
    """Visit only the words that have a mark, so that a small node is cheap however large the data."""
    for i in range(count):
        work.places[i] = work.keys[i] >> 6
    set_bits(work.marked_words, work.places, count)
    seen = 0
    for block in range(len(work.marked_words)):
        words = work.marked_words[block]
        work.marked_words[block] = 0
        while words:
            word = np.uint64(64 * block) + lowest_one(words)
            work.marks_before[word] = seen
            seen += count_ones(work.marks[word])
            words &= words - _ONE
