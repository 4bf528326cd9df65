"""Notices about a table that reads well but may not mean what the audit takes it to mean."""

import re
from collections.abc import Sequence

import pandas as pd

from parity.datasets.tables.names import listed

SCALE_RATIO = 20
_COST = re.compile(
    r"(?<![a-z])(err(or)?s?|loss|logloss|r?mse|mae|mape|(run)?time|seconds)(?![a-z])", re.IGNORECASE
)


def doubt_direction(headings: Sequence[str]) -> list[str]:
    if not all(map(_COST.search, headings)):
        return []
    return [
        f"Higher scores count as better, yet they are headed {listed(headings, 3)}. See --lower-is-better."
    ]


def doubt_scales(scores: pd.DataFrame) -> list[str]:
    """Such as a column of sizes, or one of percentages among fractions."""
    sizes = scores.abs().median()
    sizes = sizes[sizes > 0]
    typical = sizes.quantile(0.5, interpolation="lower")
    odd = sizes.index[(sizes > SCALE_RATIO * typical) | (sizes < typical / SCALE_RATIO)]
    if odd.empty:
        return []
    return [
        f"The scores of {listed(list(odd))} are on another scale than the rest, by a factor of over "
        f"{SCALE_RATIO}. Delete a column that holds no results, and write all scores in one unit."
    ]
