"""The benchmark's classifiers on the real randomForest, e1071, kernlab, nnet, C50 and RSNNS."""

import numpy as np

from parity.datasets.grid import Answers, Grid
from parity.datasets.problem import Problem
from parity.errors import RError
from parity.r.session import call


def predict_grid(classifier: str, problem: Problem, grid: Grid, seed: int) -> Answers:
    """`classifier` names an entry of `classifiers` in the script. R confirms by checksum the rows it got."""
    x, y, x_new = problem.x, problem.y, problem.x_new
    columns = {name: np.array([setting[name] for setting in grid]) for name in grid[0]}
    answer = call("classifiers.R", "predict_grid", classifier, x, y, x_new, columns, seed)
    checksums = [problem.checksum(), Problem(x_new, np.empty(0), x_new).checksum()]
    if list(answer["checksums"]) != checksums:
        raise RError(
            f"R did not get the rows that Python holds: their checksums are {list(answer['checksums'])} "
            f"in R and {checksums} in Python."
        )
    return [
        predicted if reason is None else reason
        for predicted, reason in zip(answer["predicted"], answer["reasons"], strict=True)
    ]
