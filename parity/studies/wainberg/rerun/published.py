"""Our cells against the published ones. Those have no licence, so only their statistics are shown."""

import numpy as np
import pandas as pd

from parity.datasets.benchmark import DataSet, results_path
from parity.errors import MissingDataError
from parity.results import Block, Figure, Table, Text
from parity.results.document import Cell as TableCell
from parity.results.panels import Interval, Intervals
from parity.studies.wainberg.rerun.cells import UNMENDED
from parity.studies.wainberg.rerun.protocols import PUBLISHED
from parity.studies.wainberg.rerun.scores import ROLES, Scores, estimate, number

# The published cells have one decimal.
ROUNDING = 0.05 + 1e-9


def published_blocks(scores: Scores, data: str | None) -> list[Block]:
    from parity.datasets.tables import read_scores

    try:
        everything, _ = read_scores(results_path(data))
    except MissingDataError as error:
        return [Text(f"Our cells are not compared with the published ones. {error}")]
    ours = scores.percent(scores.engines[0], PUBLISHED)
    published = everything.reindex(index=ours.index, columns=ours.columns)
    return [*_unsplit_blocks(scores, ours, published), *_split_blocks(scores, ours, published)]


def attainable(percent: float, test_rows: int) -> bool:
    """Whether some whole number of right answers among so many test rows rounds to this percentage."""
    return abs(round(percent / 100 * test_rows) / test_rows * 100 - percent) <= ROUNDING


def _unsplit_blocks(scores: Scores, ours: pd.DataFrame, published: pd.DataFrame) -> list[Block]:
    ours, published = ours.loc[scores.unsplit], published.loc[scores.unsplit]
    gaps = (ours - published).dropna(axis="columns", how="all")
    if gaps.empty:
        return []
    tested = {case.name: _test_rows(case.data_set) for case in scores.cases}
    rows: list[list[TableCell]] = []
    means: list[Interval] = []
    impossible = 0
    for name in gaps:
        gap = gaps[name].dropna()
        possible = [attainable(published.at[each, name], tested[each]) for each in gap.index]
        impossible += possible.count(False)
        mean, size = estimate(gap), gap.abs()
        means.append(mean.interval(name, ROLES[scores.engines[0]]))
        rows.append(
            [
                name,
                len(gap),
                mean.mean,
                mean.low,
                mean.high,
                size.median(),
                size.max(),
                size.idxmax(),
                possible.count(False),
            ]
        )
    columns = [
        "classifier",
        "data sets",
        "ours − published",
        "low",
        "high",
        "median gap",
        "largest gap",
        "at",
    ]
    formats = {**dict.fromkeys(columns[2:5], "+.1f"), **dict.fromkeys(columns[5:7], ".1f")}
    sizes = gaps.abs().to_numpy()
    return [
        Text(
            f"Under the published protocol, our cells in {scores.engines[0]} lie a median of "
            f"{np.nanmedian(sizes):.1f} points from the published ones, and at most {np.nanmax(sizes):.1f}. "
            f"Of these {np.isfinite(sizes).sum()} published cells, {impossible} cannot have come "
            "from the published test sets: no whole number of right answers on those sets rounds to them. "
            "They were scored some other way. The remaining gaps are open: the original seeds, versions and "
            "rules for ties are unknown, and the printed grids may not be those that ran."
        ),
        Figure(
            "Our accuracy minus the published one: means over the unsplit data sets, with 95% intervals.",
            [Intervals("Ours against the published cells", "ours − published, points", means)],
        ),
        Table(
            "published",
            "Our cells against the published ones, in points",
            [*columns, "impossible cells"],
            rows,
            formats,
        ),
    ]


def _split_blocks(scores: Scores, ours: pd.DataFrame, published: pd.DataFrame) -> list[Block]:
    mended = [case for case in scores.cases if case.unmended]
    if not mended:
        return []
    unmended = scores.percent(scores.engines[0], UNMENDED)
    rows: list[list[TableCell]] = []
    for case in mended:
        cells = pd.DataFrame([table.loc[case.name] for table in (unmended, ours, published)]).dropna(
            axis="columns"
        )
        rows.append([case.name, " and ".join(case.mended_files), *map(number, cells.mean(axis="columns"))])
    columns = ["data set", "file not standardised", "as the files stand, %", "mended, %", "published, %"]
    return [
        Text(
            f"{len(mended)} of the sets that come split have a file that is not standardised, although the "
            "benchmark says that all are. The rerun standardises such a file by its own columns, as the "
            "other files were, and uses that everywhere. It also runs on the files as they stand, for this "
            "table only."
        ),
        Table(
            "scales",
            "Mean accuracy over the classifiers, before and after",
            columns,
            rows,
            dict.fromkeys(columns[2:], ".1f"),
        ),
    ]


def _test_rows(data_set: DataSet) -> int:
    """A set's four test sets have one size, so the mean of their accuracies counts over all their rows."""
    return sum(len(fold.test) for fold in data_set.partitions.folds)
