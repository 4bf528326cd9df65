"""What ScikitForest and TorchMLP owe to scikit-learn's conventions."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from parity import InputError, ScikitForest, TorchMLP

X, Y = load_iris(return_X_y=True)
NOT_RUN = {"check_array_api_input": "scikit-learn skips it unless SciPy was imported in array API mode"}


@pytest.fixture(params=[ScikitForest(ntree=11, random_state=0), TorchMLP(random_state=0)], ids=repr)
def estimator(request):
    return clone(request.param)


def test_scikit_learns_checks_pass(estimator):
    results = check_estimator(estimator, on_skip=None)
    assert len(results) > 40
    assert {result["check_name"] for result in results if result["status"] != "passed"} <= set(NOT_RUN)


def test_a_pickle_and_a_second_call_predict_alike(estimator):
    y = np.random.default_rng(0).integers(3, size=len(X))
    first = estimator.fit(X, y).predict(X + 0.3)
    assert_array_equal(estimator.predict(X + 0.3), first)
    assert_array_equal(pickle.loads(pickle.dumps(estimator)).predict(X + 0.3), first)


def test_a_grid_search_over_a_pipeline_finds_the_better_setting(estimator):
    name, poor, good = ("maxnodes", 2, 8) if isinstance(estimator, ScikitForest) else ("maxit", 1, 100)
    key = f"{type(estimator).__name__.lower()}__{name}"
    search = GridSearchCV(make_pipeline(StandardScaler(), estimator), {key: [poor, good]}, cv=3).fit(X, Y)
    assert search.best_params_ == {key: good}
    assert search.best_score_ > 0.9


def test_columns_follow_classes_whatever_the_order_of_a_categorical_target(estimator):
    y = pd.Series(pd.Categorical.from_codes(Y, ["c", "a", "b"]))
    estimator.fit(X, y)
    assert list(estimator.classes_) == ["a", "b", "c"]
    assert estimator.score(X, y) > 0.6
    assert list(estimator.predict(X[:50])) == ["c"] * 50
    assert (estimator.predict_proba(X[:50]).argmax(axis=1) == 2).all()


def test_a_failed_fit_leaves_no_old_model_beside_new_columns(estimator):
    estimator.fit(X, Y)
    with pytest.raises(InputError, match="one class"):
        estimator.fit(X[:, :1], np.zeros(len(X)))
    with pytest.raises(NotFittedError):
        estimator.predict(X[:, :1])
