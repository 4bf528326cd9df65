"""randomForest's twin."""

import numpy as np

from parity.datasets.grid import Answers, Grid, Setting
from parity.datasets.problem import Problem
from parity.native.classifiers.answers import answer_each


def forest(problem: Problem, grid: Grid, seed: int) -> Answers:
    from parity.native.replay_forest import ReplayForest

    def predict(setting: Setting) -> np.ndarray:
        return ReplayForest(**setting, random_state=seed).fit(problem.x, problem.y).predict(problem.x_new)

    return answer_each(grid, predict)
