"""ReplayForest against live R, to the last bit."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from parity import ReplayForest, r
from parity.replay.preparing import class_weights

pytestmark = pytest.mark.r

CONFIGURATIONS = 400


def assert_same_as_r(x, y, x_new, seed, **arguments):
    theirs = r.call("forest.R", "fit_forest", x, y, x_new, seed, arguments, True)
    ours = ReplayForest(random_state=seed, **arguments).fit(x, y)
    tables = ours.node_tables()
    assert_array_equal([len(table) for table in tables], theirs["node_counts"])
    assert_array_equal(np.concatenate(tables), theirs["nodes"])
    assert_array_equal(ours.predict(x_new), ours.classes_[theirs["predicted"] - 1])
    assert_array_equal(ours.predict_proba(x_new).ravel("F"), theirs["shares"])
    assert_array_equal(ours.oob_votes_.ravel("F"), theirs["oob_shares"])
    labels = [None, *ours.classes_]
    assert list(ours.oob_prediction_) == [labels[int(k)] for k in np.nan_to_num(theirs["oob_predicted"])]
    assert_array_equal(ours.oob_error_, theirs["oob_errors"][-1])
    assert_array_equal(ours.importance_.to_numpy().ravel("F"), theirs["importance"])
    assert_array_equal(ours.scaled_importance_.to_numpy().ravel("F"), theirs["scaled_importance"])


def random_column(rng, rows, kind):
    if kind in ("few levels", "many levels", "ordered"):
        levels = rng.integers(*{"few levels": (2, 11), "many levels": (11, 54), "ordered": (2, 70)}[kind])
        return pd.Categorical.from_codes(rng.integers(levels, size=rows), range(levels), kind == "ordered")
    return {
        "real": rng.normal(size=rows),
        "rounded": rng.normal(size=rows).round(1),
        "bit": rng.random(rows) < rng.uniform(0.1, 0.9),
        "count": rng.poisson(2, size=rows),
        "constant": np.ones(rows),
    }[kind]


def configuration(number):
    rng = np.random.default_rng(number)
    rows, classes = int(rng.choice([12, 40, 150, 500]) * rng.uniform(1, 2)), rng.choice([2, 2, 3, 5, 9])
    numbers = ["real", "rounded", "bit", "count"]
    kinds = [
        numbers,
        ["bit"],
        ["bit", "count", "few levels"],
        [*numbers, "few levels", "many levels", "ordered"],
    ]
    chosen = list(rng.choice(kinds[number % 4], size=rng.integers(2, 13))) + ["constant"] * rng.integers(2)
    table = pd.DataFrame({f"x{i}": random_column(rng, rows + 30, kind) for i, kind in enumerate(chosen)})
    signal = pd.factorize(table["x0"], sort=True)[0][:rows] * classes // table["x0"].nunique()
    y = np.where(rng.random(rows) < 0.6, signal, rng.integers(classes, size=rows))
    y[:classes] = range(classes)
    optional = {
        "mtry": int(rng.integers(1, len(chosen) + 1)),
        "nodesize": int(rng.integers(2, 12)),
        "maxnodes": int(rng.integers(2, 7 if rows < 80 else 30)),
        "replace": False,
        "sampsize": int(rng.integers(rows // 2, rows + 1)),
        "classwt": rng.choice([1, 2, 0.3, 7.5], size=classes),
        "importance": True,
    }
    arguments = {name: value for name, value in optional.items() if rng.random() < 0.3}
    if "maxnodes" not in arguments and rng.random() < 0.1:
        arguments["sampsize"] = rng.integers(1, np.bincount(y) + 1)
    seed = int(rng.integers(-(2**31) + 1, 2**31))
    return table[:rows], y, table[rows:], seed, {"ntree": int(rng.integers(1, 13)), **arguments}


@pytest.mark.parametrize("number", range(CONFIGURATIONS))
def test_a_random_configuration_gives_rs_forest(number):
    *problem, arguments = configuration(number)
    assert_same_as_r(*problem, **arguments)
