"""A classifier's settings to try on one problem, and what it answers for each."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from parity.datasets.problem import Problem

Setting = Mapping[str, Any]
Grid = Sequence[Setting]
# Per setting, the class codes of the new rows, or the reason why the fit failed.
Answers = list[np.ndarray | str]
# Takes a problem of numbers in which every class from 0 up occurs, a grid, and the seed of each setting.
PredictGrid = Callable[[Problem, Grid, int], Answers]
