"""R's own statistics, under the argument names of `parity.stats`."""

from typing import Any

import numpy as np
import pandas as pd

from parity.r.session import call, script_environment


def run_test(name: str, *samples: Any, **options: Any) -> dict[str, Any]:
    """A test of R's stats package, such as "t.test", as the fields of `parity.stats.HTest`."""
    arguments = {key.replace("_", "."): value for key, value in options.items()}
    return _fields(call("stats.R", "run_test", name, *map(_numbers, samples), **arguments))


def normality_test(x: Any) -> dict[str, Any]:
    return _fields(call("stats.R", "normality_test", _numbers(x)))


def p_adjust(p: Any, method: str = "holm", **options: Any) -> np.ndarray:
    return call("stats.R", "p_adjust", _numbers(p), method, **options)


def audit_table(name: str, asked: dict[str, Any]) -> pd.DataFrame:
    """One table of an audit. r_scripts/audit.R says what `asked` holds."""
    normality = [script_environment("stats.R")["normality_test"]] if name == "pairs" else []
    return call("audit.R", f"audit_{name}", asked, *normality)


def _numbers(values: Any) -> np.ndarray:
    return np.asarray(values, dtype=float)


def _fields(result: dict[str, Any]) -> dict[str, Any]:
    given = {name: value.tolist() for name, value in result.items() if value is not None}
    return {name: value[0] if len(value) == 1 else tuple(value) for name, value in given.items()}
