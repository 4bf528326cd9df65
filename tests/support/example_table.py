"""A made-up table, and the lines with which a script on either side opens it."""

import re

import numpy as np
import pandas as pd

R_START = """d <- read.csv("d.csv")
x <- d$x
X <- d[c("x", "z", "w")]
"""
PYTHON_START = """import numpy as np
import pandas as pd
import parity
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import cluster, stats
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LogisticRegression, PoissonRegressor, Ridge
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from statsmodels.stats.multitest import multipletests

d = pd.read_csv("d.csv", float_precision="round_trip")
x = d.x.to_numpy()
X = d[["x", "z", "w"]]
"""


def after_start(code):
    """Without the libraries that the code never names, which take far longer to load than it to run."""
    words = set(re.findall(r"\w+", code))

    def if_named(line):
        return line[0] if words & set(line["names"].split(", ")) else ""

    imports = r"(from \S+ import|import statsmodels\S+ as) (?P<names>.+)\n"
    return re.sub(imports, if_named, PYTHON_START) + code


def table(rows=90):
    rng = np.random.default_rng(0)
    x, z, group = (
        rng.normal(5, 2, rows),
        rng.normal(0, 30, rows),
        rng.choice(list("abc"), rows, p=[0.5, 0.3, 0.2]),
    )
    y = 1 + x + z / 40 + (group == "b") + rng.normal(size=rows) * np.where(group == "a", 1, 2)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(31 * rng.integers(11, size=rows) % 300, "D")
    return pd.DataFrame(
        {
            "id": rng.permutation(rows) + 1,
            "x": x,
            "z": z,
            "w": rng.exponential(size=rows) + x / 3,
            "y": y,
            "g": group,
            "sick": (y + 2 * rng.normal(size=rows) > 6.5).astype(int),
            "count": rng.poisson(np.exp(x / 5)),
            "halves": rng.integers(200, size=rows) / 2,
            "gappy": np.where(rng.random(rows) < 0.15, np.nan, rng.exponential(size=rows)),
            "day": (
                days.to_period("M").to_timestamp() + pd.to_timedelta(rng.integers(12, size=rows), "D")
            ).strftime("%d/%m/%Y"),
        }
    )
