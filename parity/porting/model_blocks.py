"""The text, figures and tables of `parity compare --model`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from parity.learners.pair import Engine
from parity.porting.arguments import as_r_code
from parity.porting.measures import importance_shares
from parity.porting.model_plan import ModelPlan
from parity.porting.models import ONLY_IN_R
from parity.results import Block, Comparison, Figure, Table, Text, Verdict
from parity.results.panels import Curves, Dots, Gap, Interval, Intervals, Line, Panel, Scatter
from parity.running.tasks import Outcomes, Value


def describe_setting(fits: ModelPlan) -> list[Block]:
    options, model = fits.options, fits.model
    factors = sum(isinstance(dtype, pd.CategoricalDtype) for dtype in fits.x.dtypes)
    sentences = [
        f"{options.source} has {len(fits.table):,} rows, {fits.x.shape[1]:,} columns to learn from (factors: "
        f"{factors}), and {len(fits.classes)} classes in {options.target}.",
        f"Every engine got the same {options.replicates} stratified splits at each training size "
        f"({', '.join(map(str, fits.sizes))}), and was tested on all the other rows.",
        f"{model.r_name} ran with {', '.join(as_r_code(options.arguments)) or 'its defaults'}.",
    ]
    if ignored := [name for name in ONLY_IN_R if name in options.arguments]:
        sentences.append(
            f"{model.stock.label} ran without {' and '.join(ignored)}, which it lacks in R's sense."
        )
    if options.model == "mlp":
        sentences.append(
            "As in RSNNS, inputs are not scaled, and a factor counts as the number of its level."
        )
    return [Text(" ".join(sentences)), *map(Text, options.notices)]


def state_verdicts(label: str, comparisons: Sequence[Comparison]) -> str:
    parts = [
        f"{verdict} in {', '.join(subjects)}"
        for verdict in Verdict
        if (
            subjects := [
                each.title.partition(":")[0].lower() for each in comparisons if each.verdict == verdict
            ]
        )
    ]
    return f"{label}, against R: {'; '.join(parts)}."


def draw_results(fits: ModelPlan, outcomes: Outcomes, stock: Sequence[Comparison]) -> list[Block]:
    model, sizes = fits.model, [*map(float, fits.sizes)]
    engines = model.r, model.ruled, model.stock

    def results(engine: Engine, size: int) -> list[Value]:
        return [outcomes[fits.name(engine, size, replicate)] for replicate in fits.replicates]

    lines = [
        Line(
            engine.label,
            engine.role,
            sizes,
            [float(np.mean([fit["error"] for fit in results(engine, size)])) for size in fits.sizes],
        )
        for engine in engines
    ]
    curve, *others = stock
    gaps, lows, highs, margins = (
        [getattr(point, field) for point in curve.points] for field in ("gap", "low", "high", "margin")
    )
    gap = Gap(model.stock.label, model.stock.role, sizes, gaps, lows, highs, margins)
    rows = [
        Interval(each.title.partition(":")[0], point.gap, point.low, point.high, model.stock.role)
        for each in others
        for point in each.points
    ]
    panels: list[Panel] = [
        Curves("Learning curve", "Training rows", "Test error", lines, [gap]),
        Intervals(
            f"At {fits.sizes[-1]} training rows", f"{model.stock.label} − R", rows, curve.points[0].margin
        ),
    ]
    tables = [
        Table(
            "curve",
            "Mean test error",
            ["training rows", *(line.label for line in lines)],
            [[size, *(line.y[at] for line in lines)] for at, size in enumerate(fits.sizes)],
        )
    ]
    if fits.options.model == "forest":
        r, *python = shares = [
            np.mean([importance_shares(fit) for fit in results(engine, fits.sizes[-1])], axis=0).tolist()
            for engine in engines
        ]
        dots = [
            Dots(engine.label, engine.role, r, own) for engine, own in zip(engines[1:], python, strict=True)
        ]
        panels.append(Scatter("Each column's share of Gini importance", "R", "Python", dots))
        by_column = sorted(map(list, zip(fits.x, *shares, strict=True)), key=lambda row: -row[1])
        header = ["column", *(engine.label for engine in engines)]
        tables.append(Table("importance", "Mean share of Gini importance", header, by_column, folded=True))
    caption = (
        "Means over the splits, with 95% intervals of the gap and its margin. Predictions and importances "
        "are measured by how far they lie from those of R with another seed, less how far R's own lie."
    )
    return [Figure(caption, panels), *tables]
