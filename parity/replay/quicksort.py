"""R's order among equal values: that of `sort.int(method = "quick")`, Singleton's quicksort (CACM 347)."""

import numpy as np

from parity.replay.compiling import inlined, kernel, step

# Each waiting segment is longer than all that follow it together.
MOST_WAITING = 64


@kernel
def sort_as_r(values: np.ndarray, order: np.ndarray, waiting: np.ndarray) -> None:
    """Sort `values` in place and move `order` with them. `waiting` is room for `MOST_WAITING` indices."""
    first, last, depth = 0, len(values) - 1, 0
    ratio = 0.375
    started = False
    while True:
        if last - first > 10 or (first == 0 and last > 0):
            if last - first <= 10 or not started:
                ratio += 0.0390625 if ratio < 0.5898437 else -0.21875
            started = True
            below, above = _partition(values, order, first, last, first + int((last - first) * ratio))
            if below - first <= last - above:
                waiting[depth], waiting[depth + 1], last = above, last, below
            else:
                waiting[depth], waiting[depth + 1], first = first, below, above
            depth += 2
        else:
            _insertion_sort(values, order, first, last)
            if depth == 0:
                return
            depth -= 2
            first, last = int(np.int64(waiting[depth])), int(np.int64(waiting[depth + 1]))


@step
def _partition(values: np.ndarray, order: np.ndarray, first: int, last: int, middle: int) -> tuple[int, int]:
    if values[first] > values[middle]:
        _swap(values, order, first, middle)
    if values[last] < values[middle]:
        _swap(values, order, last, middle)
        if values[first] > values[middle]:
            _swap(values, order, first, middle)
    pivot = values[middle]
    rising, falling = first, last
    while True:
        falling -= 1
        while values[falling] > pivot:
            falling -= 1
        rising += 1
        while values[rising] < pivot:
            rising += 1
        if rising > falling:
            return falling, rising
        _swap(values, order, rising, falling)


@step
def _insertion_sort(values: np.ndarray, order: np.ndarray, first: int, last: int) -> None:
    for newcomer in range(first + 1, last + 1):
        at = newcomer
        while at > first and values[at] < values[at - 1]:
            _swap(values, order, at, at - 1)
            at -= 1


@inlined
def _swap(values: np.ndarray, order: np.ndarray, one: int, other: int) -> None:
    values[one], values[other] = values[other], values[one]
    order[one], order[other] = order[other], order[one]
