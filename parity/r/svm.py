"""The real e1071::svm."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from parity.datasets.problem import Problem
from parity.errors import RWarning
from parity.r.rows import checked_numbers, confirm_rows
from parity.r.session import call


def fit_svm(problem: Problem, arguments: Mapping[str, Any]) -> tuple[np.ndarray, np.ndarray]:
    """The new rows' classes, and their decision values for each pair of classes."""
    checked_numbers(problem)
    with warnings.catch_warnings():
        # One of R's rules, which its twin follows too.
        warnings.filterwarnings("ignore", "(?s).*Cannot scale data", RWarning)
        fit = call(
            "svm.R", "fit_svm", pd.DataFrame(problem.x), problem.y, pd.DataFrame(problem.x_new), arguments
        )
    confirm_rows(problem, fit["checksum"][0])
    return fit["predicted"], fit["decisions"].reshape(len(problem.x_new), -1, order="F")
