"""The eleven classifiers of the 2014 benchmark: each one's R engine, Python twin and grids."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any

from parity.datasets.grid import PredictGrid, Setting
from parity.errors import InputError
from parity.native.classifiers import forest, mlp, nnet, ridge, svm
from parity.r.classifiers import predict_grid

Axes = Mapping[str, Sequence[Any]]


@dataclass(frozen=True)
class Method:
    """A way of fitting, which several classifiers may tune differently."""

    r_function: str
    r_package: str
    python: PredictGrid | None
    # What the twin is, for the report.
    python_label: str
    # Rough seconds of one fit in R, from its rows, columns, classes and setting; and Python's share of that.
    seconds: Callable[[int, int, int, Setting], float]
    python_share: float = 0.0
    # The twin follows R's random stream and arithmetic, so the two must predict alike on every row.
    replayed: bool = False
    # Fits on more training rows are refused, and recorded as failed.
    most_rows: int | None = None

    @property
    def r(self) -> PredictGrid:
        return partial(predict_grid, self.r_function)


@dataclass(frozen=True)
class Classifier:
    # Its column in the published results.
    name: str
    family: str
    method: Method
    # The last axis varies fastest, and a tie in tuning goes to the earliest setting.
    printed: Axes
    # What the quick profile changes.
    quick: Axes = field(default_factory=dict)

    @property
    def tuned(self) -> bool:
        return any(len(values) > 1 for values in self.printed.values())

    def axes(self, quick: bool) -> Axes:
        return {**self.printed, **self.quick} if quick else self.printed

    def grid(self, columns: int, quick: bool) -> list[Setting]:
        axes = dict(self.axes(quick))
        if "mtry" in axes:
            # R lowers an mtry that exceeds the number of columns, so all such are one setting.
            wanted = [math.isqrt(columns) if mtry == ROOT_P else mtry for mtry in axes["mtry"]]
            axes["mtry"] = sorted({min(mtry, columns) for mtry in wanted})
        return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _forest_seconds(rows: int, columns: int, classes: int, setting: Setting) -> float:
    return 0.003 + setting["ntree"] * rows * (5e-7 + 4e-8 * setting["mtry"] + 1e-8 * columns)


def _libsvm_seconds(rows: int, columns: int, classes: int, setting: Setting) -> float:
    return 7e-4 + rows**2 * (5e-8 + 2e-9 * columns)


def _kernlab_seconds(rows: int, columns: int, classes: int, setting: Setting) -> float:
    return 0.003 + 3e-4 * classes**2 + rows**2 * (5e-8 + 2e-9 * columns)


def _ridge_seconds(rows: int, columns: int, classes: int, setting: Setting) -> float:
    return 2e-4 + 5e-11 * rows**3


def _nnet_seconds(rows: int, columns: int, classes: int, setting: Setting) -> float:
    weights = setting["size"] * (columns + classes + 10)
    return setting["repeats"] * (5e-4 + setting["maxit"] * weights * (5e-9 * rows + 2e-9 * weights))


def _c50_seconds(rows: int, columns: int, classes: int, setting: Setting) -> float:
    return 0.008 + rows * columns * (3e-6 + 2e-7 * setting["trials"])


def _mlp_seconds(rows: int, columns: int, classes: int, setting: Setting) -> float:
    return 0.03 + setting["maxit"] * rows * (5e-7 + 7e-9 * setting["size"] * (columns + classes))


def _powers(base: float, first: int, last: int, step: int = 1) -> list[float]:
    return [float(base) ** exponent for exponent in range(first, last + 1, step)]


_SVC = "scikit-learn's SVC"
FOREST = Method("forest", "randomForest", forest.forest, "ReplayForest", _forest_seconds, 0.3, replayed=True)
LIBSVM = Method("libsvm", "e1071", svm.libsvm, _SVC, _libsvm_seconds, 0.7)
RADIAL_SVM = Method("radial_svm", "kernlab", svm.radial_svm, _SVC, _kernlab_seconds, 0.15)
SIGEST_SVM = Method("sigest_svm", "kernlab", svm.sigest_svm, _SVC, _kernlab_seconds, 0.15)
POLYNOMIAL_SVM = Method("polynomial_svm", "kernlab", svm.polynomial_svm, _SVC, _kernlab_seconds, 0.15)
# Its matrices take about 40 bytes for each pair of training rows.
RIDGE = Method("kernel_ridge", "base", ridge.kernel_ridge, "NumPy", _ridge_seconds, 0.5, most_rows=8000)
NNET = Method("averaged_nnet", "nnet", nnet.averaged_nnet, "nnet's BFGS in numba", _nnet_seconds, 0.6)
C50 = Method("c50", "C50", None, "none", _c50_seconds)
MLP = Method("mlp", "RSNNS", mlp.mlp, "TorchMLP", _mlp_seconds, 0.2, replayed=True)

FORESTS, MACHINES, NETWORKS, BOOSTING = (
    "random forests",
    "support vector machines",
    "neural networks",
    "boosting",
)
ROOT_P = "√p"
# Where e1071, kernlab and scikit-learn all stop by default.
_STOP = {"tolerance": [1e-3]}
_WIDE = {"gamma": _powers(2, -16, 8), "C": _powers(2, -5, 14)}
_WIDE_QUICK = {"gamma": _powers(2, -8, 0, 4), "C": _powers(2, -1, 7, 4)}

CLASSIFIERS = (
    Classifier("rforest_R", FORESTS, FOREST, {"ntree": [500], "mtry": [ROOT_P]}, {"ntree": [50]}),
    Classifier(
        "rf_caret",
        FORESTS,
        FOREST,
        {"ntree": [500], "mtry": range(2, 30, 3)},
        {"ntree": [50], "mtry": [2, 11]},
    ),
    Classifier(
        "parRF_caret",
        FORESTS,
        FOREST,
        {"ntree": [500], "mtry": [2, 4, 6, 8]},
        {"ntree": [50], "mtry": [2, 4]},
    ),
    Classifier("svm_C", MACHINES, LIBSVM, {**_STOP, **_WIDE}, _WIDE_QUICK),
    Classifier(
        "svmRadial_caret",
        MACHINES,
        RADIAL_SVM,
        {**_STOP, "sigma": _powers(10, -2, 2), "C": _powers(2, -2, 2)},
        {"sigma": [0.01, 0.1], "C": [0.5, 2.0]},
    ),
    Classifier(
        "svmRadialCost_caret", MACHINES, SIGEST_SVM, {**_STOP, "C": _powers(2, -2, 2)}, {"C": [0.5, 2.0]}
    ),
    Classifier(
        "svmPoly_caret",
        MACHINES,
        POLYNOMIAL_SVM,
        {**_STOP, "degree": [1, 2, 3], "scale": _powers(10, -3, -1), "C": [0.25, 0.5, 1.0]},
        {"degree": [1, 2], "scale": [0.01, 0.1], "C": [1.0]},
    ),
    Classifier("elm_kernel_matlab", NETWORKS, RIDGE, _WIDE, _WIDE_QUICK),
    Classifier(
        "avNNet_caret",
        NETWORKS,
        NNET,
        {"repeats": [5], "maxit": [100], "size": [1, 3, 5], "decay": [0.0, 1e-4, 0.1]},
        {"size": [1, 3], "decay": [0.1]},
    ),
    Classifier(
        "C5.0_caret",
        BOOSTING,
        C50,
        {"rules": [False, True], "winnow": [False, True], "trials": [1, 10, 20]},
        {"rules": [False], "winnow": [False], "trials": [1, 10]},
    ),
    Classifier("mlp_caret", NETWORKS, MLP, {"maxit": [100], "size": range(1, 20, 2)}, {"size": [1, 5]}),
)


def choose_classifiers(names: Sequence[str]) -> list[Classifier]:
    """All of them if none is named. Letter case does not matter, nor the suffix that names the wrapper."""
    spellings = {
        spelling.lower(): classifier.name
        for classifier in CLASSIFIERS
        for stem, wrapper in [classifier.name.rsplit("_", 1)]
        for spelling in (classifier.name, stem, f"{stem}_{_PAPERS_SUFFIXES.get(wrapper, wrapper)}")
    }
    for name in names:
        if name.strip().lower() not in spellings:
            known = ", ".join(classifier.name for classifier in CLASSIFIERS)
            raise InputError(f"The rerun has no classifier named {name!r}. Choose among {known}.")
    chosen = {spellings[name.strip().lower()] for name in names}
    return [classifier for classifier in CLASSIFIERS if not chosen or classifier.name in chosen]


_PAPERS_SUFFIXES = {"caret": "t", "matlab": "m"}
