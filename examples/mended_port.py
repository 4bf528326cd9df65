"""analysis.R in Python, with the defaults of R."""

import numpy as np
import pandas as pd
from scipy.stats import ttest_ind
from sklearn.linear_model import LinearRegression


def analyse(train, test, seed):
    x, x_test = (
        pd.get_dummies(rows[["nitrogen", "rain", "soil"]], drop_first=True) for rows in (train, test)
    )
    model = LinearRegression().fit(x, train.harvest)
    on_loam = train.soil == "loam"
    return {
        "nitrogen_effect": model.coef_[0],
        "test_rmse": np.sqrt(np.mean((model.predict(x_test) - test.harvest) ** 2)),
        # sd() divides by n - 1, NumPy by n.
        "harvest_sd": np.std(train.harvest, ddof=1),
        # t.test() is Welch's test; SciPy pools the variances.
        "loam_p": ttest_ind(train.harvest[on_loam], train.harvest[~on_loam], equal_var=False).pvalue,
    }
