"""e1071::svm and scikit-learn's SVC. Both wrap LIBSVM, and differ in what they hand to it."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from parity.datasets.problem import Problem, Rows
from parity.learners.pair import Engine, Fit

KERNELS = {"radial": "rbf", "linear": "linear", "polynomial": "poly", "sigmoid": "sigmoid"}
RULES = {
    "scaling": "scaling numeric columns",
    "gamma": "gamma of 1 over the number of columns",
    "coding": "R's dummy coding of factors",
    "order": "classes in order of first appearance",
}


def is_factor(column: pd.Series) -> bool:
    """A formula codes TRUE and FALSE as two levels."""
    return isinstance(column.dtype, pd.CategoricalDtype) or pd.api.types.is_bool_dtype(column)


def svc_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """R's arguments under scikit-learn's names."""
    names = {"cost": "C", "tolerance": "tol"}
    given = {names.get(name, name): value for name, value in arguments.items() if name != "scale"}
    return given | ({"kernel": KERNELS[given["kernel"]]} if "kernel" in given else {})


def _fit_r(problem: Problem, seed: int, arguments: Mapping[str, Any]) -> Fit:
    from parity.r.svm import fit_svm

    return Fit(*fit_svm(problem, arguments))


def _fit_svc(rules: Collection[str], problem: Problem, seed: int, arguments: Mapping[str, Any]) -> Fit:
    from sklearn.svm import SVC

    (x, numeric), (x_new, _) = (_design(rows, "coding" in rules) for rows in (problem.x, problem.x_new))
    # One constant column makes R scale none.
    if "scaling" in rules and arguments.get("scale", True) and np.ptp(x[:, numeric], axis=0).all():
        centre, spread = x[:, numeric].mean(axis=0), x[:, numeric].std(axis=0, ddof=1)
        for matrix in (x, x_new):
            matrix[:, numeric] = (matrix[:, numeric] - centre) / spread
    # The order decides tied votes, and where the solver stops.
    codes, classes = pd.factorize(problem.y, sort="order" not in rules)
    options = {"gamma": "auto" if "gamma" in rules else "scale", **svc_arguments(arguments)}
    model = SVC(decision_function_shape="ovo", **options).fit(x, codes)
    decisions = model.decision_function(x_new)
    return Fit(classes[model.predict(x_new)], -decisions[:, None] if len(classes) == 2 else decisions)


def _design(rows: Rows, as_r: bool) -> tuple[np.ndarray, np.ndarray]:
    """The model matrix, and which of its columns were numbers to begin with."""
    from scipy.linalg import helmert

    blocks, numeric = [], list[bool]()
    for _, column in pd.DataFrame(rows).items():
        if not is_factor(column) or (column.dtype == bool and not as_r):
            blocks.append(column.to_numpy(dtype=float)[:, None])
        else:
            factor = pd.Categorical(column, [False, True]) if column.dtype == bool else column.array
            contrasts = np.eye(len(factor.categories))
            # With no intercept, the first factor keeps all its levels. Any orthonormal contrasts give the
            # kernel of R's polynomial ones.
            if as_r and not all(numeric):
                contrasts = helmert(len(contrasts)).T if factor.ordered else contrasts[:, 1:]
            blocks.append(contrasts[factor.codes])
        numeric += [not is_factor(column)] * blocks[-1].shape[1]
    return np.hstack(blocks), np.array(numeric)


def _cost(rows: int, columns: int, arguments: Mapping[str, Any]) -> float:
    return 0.02 + 2e-9 * rows**2 * (columns + 10)


R_SVM = Engine("r", "R", "r", _fit_r, _cost, ("e1071",))
STOCK_SVM = Engine("stock", "scikit-learn as it comes", "control", partial(_fit_svc, ()), _cost)
RULED_SVM = Engine("ruled", "SVC under R's rules", "replay", partial(_fit_svc, tuple(RULES)), _cost)
# Each adds one rule to those before it.
RULE_STEPS = tuple(
    Engine(rule, label, "python", partial(_fit_svc, tuple(RULES)[:count]), _cost)
    for count, (rule, label) in enumerate(RULES.items(), 1)
)
