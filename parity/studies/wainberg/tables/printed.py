"""What the two papers print: expectations, never outputs. `_t` in the papers is `_caret` in the file."""

import pandas as pd

REFERENCE = "parRF_caret"


def _table(columns: list[str], rows: dict[str, tuple[float, ...]]) -> pd.DataFrame:
    return pd.DataFrame(rows.values(), list(rows), columns)


TABLE_1 = _table(
    ["rank", "original", "corrected", "failed"],
    {
        "elm_kernel_matlab": (1, 81.96, 81.84, 7),
        "rf_caret": (2, 82.30, 81.78, 1),
        "rforest_R": (3, 81.93, 81.58, 1),
        "parRF_caret": (4, 81.96, 81.32, 0),
        "svm_C": (5, 81.81, 81.30, 2),
        "svmRadialCost_caret": (6, 81.43, 81.17, 6),
        "svmPoly_caret": (7, 81.19, 81.06, 6),
        "svmRadial_caret": (8, 81.04, 80.82, 6),
    },
)

# Tables 2 and 3 of 2016, and Figure 4 of 2014.
P_VALUES = _table(
    ["normality", "t, failures at 82", "t", "signed rank", "Figure 4"],
    {
        "elm_kernel_matlab": (1e-29, 1, 0.5, 0.4, 0.994),
        "rf_caret": (2e-43, 0.4, 0.3, 1, 0.411),
        "rforest_R": (1e-36, 1, 0.9, 0.1, 0.956),
        "svm_C": (2e-15, 0.8, 1, 0.8, 0.834),
        "svmRadialCost_caret": (7e-13, 0.5, 0.6, 0.6, 0.457),
        "svmPoly_caret": (5e-09, 0.3, 0.4, 0.4, 0.286),
        "svmRadial_caret": (4e-14, 0.1, 0.2, 0.1, 0.128),
        "avNNet_caret": (6e-10, 0.03, 0.03, 0.02, 0.033),
        "C5.0_caret": (1e-21, 0.001, 0.001, 0.0001, 0.001),
    },
)
FILL = 82.0

# Section 2: each forest against svm_C.
WINS = _table(
    ["n", "wins", "losses", "ties", "sum_wins", "sum_losses", "lead", "wilcoxon_p"],
    {"parRF_caret": (119, 56, 55, 8, 220.4, 219.6, 0.007, 0.8)},
)
RF_SUMS = _table(["sum_wins", "sum_losses", "wilcoxon_p"], {"rf_caret": (193.8, 139.8, 0.8)})

# The rest is from 2014.
FRIEDMAN_RANKS = pd.Series(
    {
        "parRF_caret": 32.9,
        "rf_caret": 33.1,
        "svm_C": 36.8,
        "svmPoly_caret": 38.0,
        "rforest_R": 39.4,
        "elm_kernel_matlab": 39.6,
        "svmRadialCost_caret": 40.3,
        "svmRadial_caret": 42.5,
        "C5.0_caret": 42.9,
        "avNNet_caret": 44.1,
    }
)
FORESTS = "random forests"
FOREST_RANKS = pd.Series({"best": 32.9, "mean": 46.7, "worst": 60.5})

CLASSIFIERS = 179
# By column of results.txt, counted from 1 after the name.
_FAMILY_COLUMNS = {
    "discriminant analysis": "35-54",
    "Bayesian": "30 55-59",
    "neural networks": "1 60-78 179",
    "support vector machines": "79-87 178",
    "decision trees": "17 31 33 34 88-91 93-97 100",
    "rules": "98 99 101-110",
    "boosting": "2 18-29 92 111-116",
    "bagging": "3-16 117-126",
    "stacking": "127 128",
    FORESTS: "32 129-135",
    "other ensembles": "136-145 171",
    "generalised linear models": "147-151",
    "nearest neighbours": "152-156",
    "partial least squares": "157-162",
    "logistic regression": "163-165",
    "adaptive splines": "166 167",
    "other": "146 168-170 172-177",
}


def families(classifiers: list[str]) -> dict[str, str]:
    """Each classifier's family, given the names in the file's order."""
    return {
        name: family
        for family, spans in _FAMILY_COLUMNS.items()
        for span in spans.split()
        for name in classifiers[int(span.partition("-")[0]) - 1 : int(span.rpartition("-")[2])]
    }
