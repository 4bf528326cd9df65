"""From fits and scores to answers."""

from collections.abc import Callable

import numpy as np

from parity.datasets.grid import Answers, Grid, Setting


def answer_each(grid: Grid, predict: Callable[[Setting], np.ndarray]) -> Answers:
    """A setting that fails gives its reason, and the others go on."""
    answers: Answers = []
    for setting in grid:
        try:
            answers.append(predict(setting))
        except (ValueError, ArithmeticError) as error:
            answers.append(str(error))
    return answers


def first_best(scores: np.ndarray) -> np.ndarray:
    """Each row's first column among those that tie with its largest to nine digits, as on the R side."""
    floor = scores.max(axis=1) - 1e-9 * np.abs(scores).max(axis=1)
    return (scores >= floor[:, None]).argmax(axis=1)
