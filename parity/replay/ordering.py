"""Putting a node's items in a column's order.

R keeps every column sorted within every node. Only the few drawn columns are needed, and an item's place
in the whole column is a distinct small number, so they can be ordered without a comparison to mispredict.
"""

import numpy as np

from parity.replay.bits import count_ones, lowest_one
from parity.replay.compiling import inlined
from parity.replay.layout import Work

FEW = 16
_ONE = np.uint64(1)


@inlined
def order_items(work: Work, members: np.ndarray, places: np.ndarray, ordered: np.ndarray) -> None:
    if len(members) <= FEW:
        _order_by_counting(members, places, work.spare, ordered)
    else:
        _order_by_marks(work, members, places, ordered)


@inlined
def _order_by_counting(
    members: np.ndarray, places: np.ndarray, keys: np.ndarray, ordered: np.ndarray
) -> None:
    """An item goes after as many as have a lower place. The fixed length makes that two vector comparisons."""
    for i in range(FEW):
        keys[i] = 0x7FFFFFFF
    for i in range(len(members)):
        keys[i] = places[members[i]]
    for i in range(len(members)):
        lower = np.int32(0)
        for other in range(FEW):
            lower = np.int32(lower + (np.int32(keys[other]) < np.int32(keys[i])))
        ordered[np.uint32(lower)] = members[i]


@inlined
def _order_by_marks(work: Work, members: np.ndarray, places: np.ndarray, ordered: np.ndarray) -> None:
    """Set a bit at each item's place. An item goes after as many as there are bits below its own."""
    marks, before, keys = work.marks, work.marks_before, work.spare
    for i in range(len(members)):
        place = places[members[i]]
        keys[i] = place
        marks[np.uint32(place >> 6)] |= _ONE << np.uint64(place & 63)
    sparse = len(marks) > 4 * len(members)
    if sparse:
        _count_marked_words(work, len(members))
    else:
        seen = 0
        for word in range(len(marks)):
            before[word] = seen
            seen += count_ones(marks[word])
    for i in range(len(members)):
        home = np.uint32(keys[i] >> 6)
        lower = marks[home] & ((_ONE << np.uint64(keys[i] & 63)) - _ONE)
        ordered[np.uint32(before[home] + count_ones(lower))] = members[i]
    if sparse:
        for i in range(len(members)):
            marks[np.uint32(keys[i] >> 6)] = 0
    else:
        for word in range(len(marks)):
            marks[word] = 0


@inlined
def _count_marked_words(work: Work, count: int) -> None:
    """Visit only the words that have a mark, so that a small node costs little however many rows there are."""
    for i in range(count):
        place = work.spare[i]
        work.marked_words[np.uint32(place >> 12)] |= _ONE << np.uint64((place >> 6) & 63)
    seen = 0
    for block in range(len(work.marked_words)):
        words = work.marked_words[block]
        work.marked_words[block] = 0
        while words:
            word = np.uint64(64 * block) + lowest_one(words)
            work.marks_before[word] = seen
            seen += count_ones(work.marks[word])
            words &= words - _ONE
