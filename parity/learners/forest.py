"""randomForest beside its twins. Arguments go by R's names: ntree, mtry, nodesize, maxnodes, and for R and
the replay also replace, sampsize, classwt and importance."""

import math
import warnings
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from parity.datasets.problem import Problem
from parity.learners.pair import Engine, Fit
from parity.r.forest import fit_forest
from parity.r.rows import checked_numbers

Arguments = Mapping[str, Any]

# The names of `Rule`'s members, in the order in which a diagnosis switches them on.
RULES = {
    "STOPPING": "the stopping rule",
    "VOTES": "the voting rule",
    "NODESIZE": "the nodesize rule",
    "MAXNODES": "the maxnodes rule",
    "FACTORS": "the splitting of factors",
    "PRECISION": "float64 precision",
}


def _fit_r(problem: Problem, seed: int, arguments: Arguments) -> Fit:
    fit = fit_forest(problem, seed, trees=True, **arguments)
    return Fit(fit.predicted, fit.shares, fit.leaves, fit.oob_error, fit.gini_importance, fit.trees)


def _fit_replay(problem: Problem, seed: int, arguments: Arguments) -> Fit:
    from parity.native.replay_forest import ReplayForest

    forest = ReplayForest(random_state=seed, **arguments).fit(problem.x, problem.y)
    trees = list(forest.node_tables())
    return Fit(
        forest.predict(problem.x_new),
        forest.predict_proba(problem.x_new),
        np.array([(len(tree) + 1) // 2 for tree in trees]),
        forest.oob_error_,
        forest.gini_importance_,
        trees,
    )


def _fit_scikit(problem: Problem, seed: int, arguments: Arguments, rules: int = len(RULES)) -> Fit:
    """Under the first so many of R's rules."""
    from parity.native.scikit_forest import ScikitForest
    from parity.native.scikit_trees import Rule

    forest = ScikitForest(random_state=seed, **arguments)
    forest._rules = Rule(sum(Rule[name].value for name in list(RULES)[:rules]))
    predicted, shares = forest.fit(problem.x, problem.y)._predict_with_shares(problem.x_new)
    return Fit(predicted, shares, forest.leaves_, forest.oob_error_, forest.gini_importance_)


def _fit_stock(problem: Problem, seed: int, arguments: Arguments) -> Fit:
    from sklearn.ensemble import RandomForestClassifier

    from parity.native.inputs import forest_settings
    from parity.native.scikit_forest import ScikitForest
    from parity.native.scikit_trees import nearest_options

    x, x_new = checked_numbers(problem)
    settings = forest_settings(ScikitForest(**arguments), x.shape[1])
    forest = RandomForestClassifier(
        settings.ntree, oob_score=True, random_state=seed % 2**32, **nearest_options(settings)
    )
    with warnings.catch_warnings():
        # Such rows are left out of the error below, as R leaves them out.
        warnings.filterwarnings("ignore", "Some inputs do not have OOB scores")
        forest.fit(x, problem.y)
    shares, oob_shares = forest.predict_proba(x_new), forest.oob_decision_function_
    wrong = (forest.classes_[oob_shares.argmax(axis=1)] != problem.y)[oob_shares.sum(axis=1) > 0]
    trees = [tree.tree_ for tree in forest.estimators_]
    return Fit(
        forest.classes_[shares.argmax(axis=1)],
        shares,
        np.array([tree.n_leaves for tree in trees]),
        float(wrong.mean()) if len(wrong) else math.nan,
        len(x) * np.mean([tree.compute_feature_importances(normalize=False) for tree in trees], axis=0),
    )


def _cost(per_tree: float, per_value: float, rows: int, columns: int, arguments: Arguments) -> float:
    """A tree visits each row once per level, for each column drawn and for some bookkeeping."""
    mtry = arguments.get("mtry") or math.isqrt(columns)
    visits = rows * math.log2(rows + 1) * (mtry + 3)
    return 0.005 + arguments.get("ntree", 500) * (per_tree + per_value * visits)


_scikit_cost = partial(_cost, 1e-3, 1e-8)

R = Engine("r", "R", "r", _fit_r, partial(_cost, 1e-4, 1e-8), ("randomForest",))
SCIKIT = Engine("scikit", "ScikitForest", "python", _fit_scikit, _scikit_cost)
STOCK = Engine("stock", "scikit-learn as it comes", "control", _fit_stock, partial(_cost, 1.3e-3, 1.1e-8))
REPLAY = Engine("replay", "ReplayForest", "replay", _fit_replay, partial(_cost, 5e-5, 2e-9))

# From STOCK to what SCIKIT does. Each later step adds one rule to those before it, and is labelled by it.
# For one seed they share their samples and draws, so a rule that has no bearing changes nothing.
RULE_STEPS = (
    STOCK,
    *(
        Engine(f"with-{name.lower()}", label, "python", partial(_fit_scikit, rules=count), _scikit_cost)
        for count, (name, label) in enumerate(RULES.items(), 1)
    ),
)
