"""The Python lines that reproduce R on the user's table."""

from pathlib import Path

import pandas as pd

from parity.learners.svm import is_factor, svc_arguments
from parity.porting.arguments import as_r_code
from parity.porting.inputs import FOLDER, TABLE, Inputs

SEED = 42


def python_lines(inputs: Inputs) -> str:
    """A script that fits all the rows, and leaves R's predictions for them in `predicted`."""
    options = inputs.options
    r_arguments = "".join(f", {each}" for each in as_r_code(options.arguments))
    if options.model == "svm":
        imports, fit = _svm(inputs)
        comment = f"# R: e1071::svm(y ~ ., data = x{r_arguments})"
    else:
        estimator, r_call = {
            "forest": ("ReplayForest", "randomForest(x, y"),
            "mlp": ("TorchMLP", "RSNNS::mlp(data.matrix(x), RSNNS::decodeClassLabels(y)"),
        }[options.model or ""]
        imports = [f"from parity import {estimator}"]
        comment = f"# R: set.seed({SEED}); {r_call}{r_arguments})"
        call = _call(estimator, {**options.arguments, "random_state": SEED})
        fit = [f"model = {call}.fit(x, y)", "predicted = model.predict(x)"]
    return "\n".join(["import pandas as pd", *imports, "", *_reading(inputs), "", comment, *fit])


def _call(name: str, arguments: dict[str, object]) -> str:
    return f"{name}({', '.join(f'{key}={value!r}' for key, value in arguments.items())})"


def _reading(inputs: Inputs) -> list[str]:
    target = inputs.options.target
    factors = [
        f"    {name!r}: pd.CategoricalDtype({list(dtype.categories)}{', True' * bool(dtype.ordered)}),"
        for name, dtype in inputs.table.dtypes.items()
        if isinstance(dtype, pd.CategoricalDtype)
    ]
    path = (Path(inputs.options.out) / FOLDER / TABLE).as_posix()
    options = "dtype=factors, " * bool(factors) + "na_filter=False, float_precision='round_trip'"
    return [
        *(["factors = {", *factors, "}"] if factors else []),
        f"table = pd.read_csv({path!r}, {options})",
        f"x, y = table.drop(columns={target!r}), table[{target!r}]",
    ]


def _svm(inputs: Inputs) -> tuple[list[str], list[str]]:
    x, arguments = inputs.table.drop(columns=inputs.options.target), inputs.options.arguments
    factors = [column for _, column in x.items() if is_factor(column)]
    imports, lines = ["from sklearn.svm import SVC"], []
    if len(factors) < x.shape[1]:
        lines.append("matrix = x.select_dtypes('number')")
        if arguments.get("scale", True):
            lines += [
                "if (matrix.nunique() > 1).all():  # one constant column makes R scale none",
                "    matrix = (matrix - matrix.mean()) / matrix.std()",
            ]
    else:
        lines.append("matrix = x[[]]")
    if factors:
        ordered = any(getattr(column.dtype, "ordered", False) for column in factors[1:])
        imports[:0] = ["from scipy.linalg import helmert"] * ordered
        lines += [
            "for at, (name, column) in enumerate(x.select_dtypes(exclude='number').items()):",
            "    factor = pd.Categorical(column, [False, True] if column.dtype == bool else None)",
            "    dummies = pd.get_dummies(factor, drop_first=at > 0, dtype=float)  # the first keeps all",
            *[
                "    if at > 0 and factor.ordered:  # the same kernel as R's polynomial contrasts give",
                "        dummies = pd.DataFrame(helmert(len(factor.categories)).T[factor.codes])",
            ]
            * ordered,
            "    matrix = pd.concat([matrix, dummies], axis=1)",
        ]
    svc = _call("SVC", {"gamma": "auto", **svc_arguments(arguments)})
    return imports, [
        *lines,
        "codes, classes = pd.factorize(y)  # R orders classes as they first appear",
        f"model = {svc}.fit(matrix.to_numpy(), codes)",
        "predicted = classes[model.predict(matrix.to_numpy())]",
    ]
