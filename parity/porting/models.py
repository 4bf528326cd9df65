"""The models of `parity compare --model`: their engines, and the steps from Python's defaults to R's."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from parity.datasets.problem import Problem
from parity.learners import forest, mlp, svm
from parity.learners.pair import Engine, Fit
from parity.r.rows import checked_numbers
from parity.verdicts import IDENTICAL, Tolerance

# scikit-learn's forests have no setting that means the same.
ONLY_IN_R = ("replace", "sampsize", "classwt", "importance")


@dataclass(frozen=True)
class Model:
    r_name: str
    r: Engine
    stock: Engine
    # Python under R's rules, which must give R's results.
    ruled: Engine
    # From `stock` towards `ruled`, each adding the rule that its label names.
    steps: tuple[Engine, ...]
    scores: str
    score_tolerance: Tolerance


def choose_model(name: str, arguments: Mapping[str, Any], x: pd.DataFrame) -> Model:
    has_factors = any(isinstance(dtype, pd.CategoricalDtype) for dtype in x.dtypes)
    if name == "svm":
        tolerance = Tolerance("LIBSVM stops within about 0.001 of the optimum", absolute=0.005)
        return Model(
            "e1071::svm",
            svm.R_SVM,
            svm.STOCK_SVM,
            svm.RULED_SVM,
            svm.RULE_STEPS,
            "Decision values",
            tolerance,
        )
    if name == "mlp":
        tolerance = Tolerance("float32 rounding over many updates", absolute=1e-4)
        return Model("RSNNS::mlp", mlp.R, mlp.STOCK, mlp.TORCH, _MLP_STEPS, "Output units", tolerance)
    # Each step costs a forest per replicate, so those that cannot matter are left out.
    idle = {
        "nodesize": "nodesize" not in arguments,
        "maxnodes": "maxnodes" not in arguments,
        "factors": not has_factors,
    }
    steps = [step for step in forest.RULE_STEPS[1:] if not idle.get(step.key.removeprefix("with-"))]
    if given := [name for name in ONLY_IN_R if name in arguments]:
        steps.append(replace(forest.REPLAY, key="with-sampling", label=f"R's {' and '.join(given)}"))
    return Model(
        "randomForest", forest.R, forest.STOCK, forest.REPLAY, tuple(steps), "Vote shares", IDENTICAL
    )


def arguments_for(engine: Engine, arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in arguments.items()
        if engine.role in ("r", "replay") or name not in ONLY_IN_R
    }


def _fit_logistic(plain_descent: bool, problem: Problem, seed: int, arguments: Mapping[str, Any]) -> Fit:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    x, x_new = checked_numbers(problem)
    hidden, epochs = np.atleast_1d(arguments.get("size", 5)).tolist(), arguments.get("maxit", 100)
    network = MLPClassifier(hidden, "logistic", max_iter=epochs, random_state=seed)
    if plain_descent:
        rate = arguments.get("learn_rate", 0.2)
        network.set_params(
            solver="sgd", learning_rate_init=rate, momentum=0, alpha=0, n_iter_no_change=epochs
        )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return Fit(network.fit(x, problem.y).predict(x_new))


_MLP_STEPS = (
    Engine(
        "with-logistic", "the logistic hidden layer", "python", partial(_fit_logistic, False), mlp.STOCK.cost
    ),
    Engine(
        "with-descent",
        "plain gradient descent at R's rate",
        "python",
        partial(_fit_logistic, True),
        mlp.STOCK.cost,
    ),
    replace(mlp.TORCH, label="one update per row on squared error"),
)
