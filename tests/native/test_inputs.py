import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import load_diabetes

from parity import InputError
from parity.native.inputs import read_rows, read_training

TABLE = pd.DataFrame(
    {
        "number": pd.array([1, 2, 3], dtype="Int64"),
        "flag": [True, False, True],
        "text": ["b", "B", "a"],
        "grade": pd.Categorical(["low", "high", "low"], ["low", "middle", "high"], ordered=True),
        "kind": pd.Categorical([7, 5, 7], [9, 7, 5]),
    }
)
Y = ["u", "v", "u"]


class Reader(ClassifierMixin, BaseEstimator):
    def fit(self, x, y):
        self.training_ = read_training(self, x, y)
        return self


def test_levels_are_numbered_from_1_in_their_own_order_and_text_by_code_point():
    training = Reader().fit(TABLE, Y).training_
    assert training.x.T.tolist() == [[1, 2, 3], [1, 0, 1], [3, 1, 2], [1, 3, 1], [2, 3, 2]]
    assert [column.subset_levels for column in training.columns] == [0, 0, 3, 0, 3]


def test_new_rows_keep_the_numbers_of_the_fit_however_their_levels_are_declared():
    new = TABLE[:1].assign(text=pd.Categorical(["a"]), grade="middle", kind=9)
    assert read_rows(Reader().fit(TABLE, Y), new).tolist() == [[1, 1, 2, 2, 1]]


@pytest.mark.parametrize("container", [list, lambda rows: np.array(rows, dtype=object)])
def test_rows_that_mix_numbers_and_text_keep_their_numbers(container):
    assert Reader().fit(container([[10, "b"], [9, "a"]]), [0, 1]).training_.x.tolist() == [[10, 2], [9, 1]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"number": [1, np.nan, 3]}, "'number' has a missing value .* row 1"),
        ({"number": [1, 2, np.inf]}, "'number' has an infinite value in row 2"),
        ({"flag": pd.array([True, None, False])}, "'flag' has a missing value .* row 1"),
        ({"text": ["a", None, "b"]}, "'text' has a missing value .* row 1"),
        ({"kind": pd.Categorical([7, 5, None])}, "'kind' has a missing value .* row 2"),
        ({"number": [1, "?", 3]}, r"'number' holds the text '\?'"),
        ({"number": pd.date_range("2020", periods=3)}, "'number' holds values of type datetime"),
    ],
)
def test_a_bad_cell_is_named_in_fit_and_in_predict(change, message):
    with pytest.raises(InputError, match=message):
        Reader().fit(TABLE.assign(**change), Y)
    with pytest.raises(InputError, match=message):
        read_rows(Reader().fit(TABLE, Y), TABLE.assign(**change))


def test_an_unseen_level_and_a_lacking_column_are_named():
    reader = Reader().fit(TABLE, Y)
    with pytest.raises(InputError, match="'text' has the level 'z' in row 1"):
        read_rows(reader, TABLE.assign(text=["a", "z", "b"]))
    with pytest.raises(InputError, match="missing:\n- flag"):
        read_rows(reader, TABLE.drop(columns="flag"))


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (["u", "u", "u"], "only one class, 'u'"),
        (["u", np.nan, "v"], "missing value .* row 1"),
        (pd.Series(["u", 1, "v"]), "mixes text"),
        ([0.5, 1.5, 0.5], "regression"),
        ([0, 1], "3 rows and y has 2"),
    ],
)
def test_a_bad_target_is_named(y, message):
    with pytest.raises(InputError, match=message):
        Reader().fit(TABLE, y)


def test_a_measurement_in_whole_numbers_is_refused_as_regression_unless_declared_as_classes():
    x, y = load_diabetes(return_X_y=True)
    with pytest.raises(InputError, match="regression"):
        Reader().fit(x, y)
    assert len(Reader().fit(x, pd.Categorical(y)).classes_) == len(set(y))
