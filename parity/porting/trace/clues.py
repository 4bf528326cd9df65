"""What the way to a difference says of its cause: the inputs, the random numbers, and how inputs are held."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from parity.capture.facts import Statement, function_names
from parity.capture.recording import Event, Piece
from parity.porting.hints import Hint
from parity.porting.trace.text_values import CLOCKS
from parity.results import Cause
from parity.tables.names import listed
from parity.values.labels import level_text
from parity.verdicts.causes import Clues
from parity.verdicts.cells import doubles

_DRAWING = function_names("sample sample.int runif rnorm rbinom rpois rexp rgamma rchisq rt rbeta")
_DRAWING_OTHERWISE = function_names(
    "normal uniform choice permutation shuffle integers randint random binomial poisson exponential "
    "standard_normal randn rand rvs sample train_test_split gauss gamma"
)
_SPREADS = function_names(
    "sd var std sem cov cor scale zscore sqrt ^ nanstd nanvar pstdev pvariance stdev variance "
    "StandardScaler PCA prcomp princomp -"
)
_GROWING_TREES = {"randomForest", "tuneRF"}
_USING_LEVELS = {*_GROWING_TREES, "lm", "glm", "aov", "model.matrix", "svm"}
_MOST_GROUPS = 200


def called(statements: Sequence[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.called}


def clues_from(
    inputs: Sequence[Piece], length: int, code: Sequence[Statement], random: Cause | None
) -> Clues:
    sizes: set[int] = set()
    for piece in inputs:
        missing = int(piece.totals[1]) if piece.totals else int(pd.isna(piece.values).sum())
        sizes |= {piece.length, piece.length - missing}
        if piece.is_whole and len(pd.unique(piece.values)) <= _MOST_GROUPS:
            sizes |= set(pd.Series(piece.values).value_counts().tolist())
    alike = [piece.values for piece in inputs if len(piece.values) == length]
    was_missing = np.any([np.asarray(pd.isna(each)) for each in alike], axis=0) if alike else None
    if was_missing is not None:
        sizes.add(int((~was_missing).sum()))
    numbers = [doubles(each) for each in alike if each.dtype.kind in "iuf"]
    return Clues(frozenset(sizes), was_missing, numbers, random, bool(called(code) & _SPREADS))


def random_cause(
    r_code: Sequence[Statement],
    r_runs: Sequence[Event],
    python_code: Sequence[Statement],
    python_runs: Sequence[Event],
) -> Cause | None:
    """The runs are those of the statements, in order."""
    in_r, in_python = ([each.generator for each in runs if each.generator] for runs in (r_runs, python_runs))
    if not in_r or not called(r_code) & _DRAWING:
        return None
    if "unseeded" in in_r:
        text = "R draws them with no set.seed() before, so no port can repeat them."
    elif in_python and in_r[0] != in_python[0]:
        text = "The RRandom does not stand where R's generator does: its seed or an earlier draw is not R's."
    elif not in_python and called(python_code) & _DRAWING_OTHERWISE:
        text = "They are drawn with other random numbers. Draw from parity.RRandom(seed), in R's order."
    else:
        return None
    return Cause("random-stream", text)


def hints_from_inputs(r_code: Sequence[Statement], inputs: Sequence[tuple[str, Piece, Piece]]) -> list[Hint]:
    """For inputs that count as equal, and yet differ in a way that a model can feel."""
    ordered, reordered, inexact, calls = [], [], [], called(r_code)
    for name, one, other in inputs if calls & _USING_LEVELS else ():
        r, python = one.values, other.values
        if isinstance(r, pd.Categorical) and isinstance(python, pd.Categorical):
            if r.ordered != python.ordered:
                ordered.append(name)
            elif [*map(level_text, r.categories)] != [*map(level_text, python.categories)]:
                reordered.append(name)
        elif isinstance(r, pd.Categorical):
            if pd.api.types.infer_dtype(python) != "string" or not r.categories.is_monotonic_increasing:
                reordered.append(name)
        elif r.dtype.kind == python.dtype.kind == "f" and calls & _GROWING_TREES:
            inexact += (
                []
                if np.array_equal(np.sort(doubles(r)), np.sort(doubles(python)), equal_nan=True)
                else [name]
            )
    entries = (
        (
            "ordered-factor",
            ordered,
            "only one side's factor is ordered, and a model treats the two kinds differently.",
            "pd.cut orders its result and R's cut does not: add .cat.as_unordered().",
        ),
        (
            "factor-levels",
            reordered,
            "Python has not R's levels, or not in R's order.",
            "Make it a pd.Categorical with R's levels as its categories.",
        ),
        (
            "last-digits",
            inexact,
            "equal only to rounding, and a tree can turn on the last bit.",
            "For R's scale use parity.stats.scale, and read CSV with float_precision='round_trip'.",
        ),
    )
    hints = [Hint(name, f"{listed(found, 3)}: {text}", mend) for name, found, text, mend in entries if found]
    if calls & CLOCKS:
        hints.append(
            Hint("clock", "This value comes from the clock or the machine.", "Leave it out with --ignore.")
        )
    return hints
