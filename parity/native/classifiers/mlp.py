"""RSNNS::mlp's twin."""

import numpy as np

from parity.datasets.grid import Answers, Grid, Setting
from parity.datasets.problem import Problem
from parity.native.classifiers.answers import answer_each


def mlp(problem: Problem, grid: Grid, seed: int) -> Answers:
    from parity.native.torch_mlp import TorchMLP

    def predict(setting: Setting) -> np.ndarray:
        network = TorchMLP(**setting, random_state=seed).fit(problem.x, problem.y)
        return network.outputs(problem.x_new).argmax(axis=1)

    return answer_each(grid, predict)
