"""A figure of learning curves: its tasks, its verdicts, its panels and the numbers behind them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from parity.learners.pair import Engine
from parity.results import Block, Comparison, Figure, Table, Text
from parity.results.document import Cell
from parity.results.panels import Curves, Gap, Line, Panel
from parity.running.tasks import Outcomes, Task
from parity.studies.declared.curve import TEST_ROWS, Curve
from parity.studies.declared.curve_verdicts import (
    METRICS,
    NETWORK_OUTPUTS,
    curve_checks,
    judge_curve,
    trace_tasks,
)
from parity.studies.declared.experiment import Part, PartResult
from parity.studies.declared.maps import class_map, disagreement_map
from parity.verdicts import Check

Means = dict[Engine, dict[str, np.ndarray]]


@dataclass(frozen=True)
class CurveFigure(Part):
    caption: str
    curves: Sequence[Curve]

    def checks(self, experiment: str) -> list[Check]:
        return [declared.check for curve in self.curves for declared in curve_checks(experiment, curve)]

    def plan(self, seed: int) -> list[Task]:
        return [task for curve in self.curves for task in curve.tasks(seed, curve.engines)]

    def follow_up(self, seed: int, outcomes: Outcomes) -> list[Task]:
        return [task for curve in self.curves for task in trace_tasks(curve, seed, outcomes)]

    def judge(self, experiment: str, outcomes: Outcomes) -> PartResult:
        comparisons: list[Comparison] = []
        panels: list[Panel] = []
        details: list[Block] = []
        measured: dict[str, dict[str, dict[str, np.ndarray]]] = {"R": {}, "Python": {}}
        for curve in self.curves:
            judged = {
                (declared.engine, declared.metric): judge_curve(curve, declared, outcomes)
                for declared in curve_checks(experiment, curve)
            }
            comparisons += judged.values()
            means = {
                each: curve.means(outcomes, each)
                for each in curve.engines
                if not curve.why_missing(outcomes, each)
            }
            for language, engine in (("R", curve.lineup.r), ("Python", curve.lineup.python)):
                if engine in means:
                    measured[language][curve.name] = means[engine]
            if means and len(curve.steps) > 1:
                panels.append(_panel(curve, means, _gaps(curve, judged, outcomes)))
            if curve.maps and len(means) == len(curve.engines):
                details.append(_decision_maps(curve, outcomes))
            if means:
                details.append(_numbers(curve, means))
        figure = [Figure(self.caption, panels)] if panels else []
        return PartResult([*figure, *map(_settings, self.curves), *details], comparisons, measured)


def _panel(curve: Curve, means: Means, gaps: list[Gap]) -> Curves:
    first, *others = curve.margins
    x = [float(step.x) for step in curve.steps]
    lines = [Line(engine.label, engine.role, x, mean[first].tolist()) for engine, mean in means.items()]
    lines += [
        Line(f"{engine.label}, training", engine.role, x, means[engine][metric].tolist(), dashed=True)
        for metric in others
        for engine in (curve.lineup.r, curve.lineup.python)
        if engine in means
    ]
    if first == "error" and len({step.size for step in curve.steps}) > 1:
        lines.append(Line("unseen share", "reference", x, next(iter(means.values()))["unseen"].tolist()))
    y_label = "error over the population" if first == "error" else METRICS[first]
    return Curves(curve.title, curve.x_label, y_label, lines, gaps, log_x=x[-1] > 8 * x[0])


def _gaps(curve: Curve, judged: dict[tuple[Engine, str | None], Comparison], outcomes: Outcomes) -> list[Gap]:
    lineup, x = curve.lineup, [float(step.x) for step in curve.steps]
    if lineup.equivalent is None:
        return (
            [] if curve.why_missing(outcomes, lineup.r, lineup.exact) else [_output_gap(curve, outcomes, x)]
        )
    gaps = []
    for position, metric in enumerate(curve.margins):
        if points := judged[lineup.equivalent, metric].points:
            gap, low, high, margin = (
                [getattr(point, name) for point in points] for name in ("gap", "low", "high", "margin")
            )
            gaps.append(
                Gap(METRICS[metric], lineup.equivalent.role, x, gap, low, high, margin, dashed=position > 0)
            )
    return gaps


def _output_gap(curve: Curve, outcomes: Outcomes, x: list[float]) -> Gap:
    """The largest gap between two networks' outputs at each step."""
    largest: list[float | None] = []
    for step in curve.steps:
        r, python = (curve.values(outcomes, step, each) for each in (curve.lineup.r, curve.lineup.exact))
        gaps = [theirs["outputs"] - ours["outputs"] for ours, theirs in zip(r, python, strict=True)]
        largest.append(max((float(gap.flat[np.abs(gap).argmax()]) for gap in gaps), key=abs))
    nothing: list[float | None] = [None] * len(x)
    return Gap(
        "outputs", curve.lineup.exact.role, x, largest, nothing, nothing, [NETWORK_OUTPUTS.absolute] * len(x)
    )


def _decision_maps(curve: Curve, outcomes: Outcomes) -> Figure:
    panels: list[Panel] = []
    lineup = curve.lineup
    for step in (step for step in curve.steps if step.x in curve.maps):
        r, exact, python = (
            curve.values(outcomes, step, each)[0]["predicted"]
            for each in (lineup.r, lineup.exact, lineup.python)
        )
        panels += [
            class_map("True classes", curve.population.y),
            class_map(f"{lineup.exact.label}", exact),
            class_map(f"{lineup.python.label}", python),
            class_map(f"R, {curve.label(step)}", r),
            disagreement_map(lineup.exact.label, r, exact),
            disagreement_map(lineup.python.label, r, python),
        ]
    caption = (
        f"{curve.title}: decision maps of the first replicate, and in black the points where each differs "
        f"from R's. {lineup.python.label} draws its own random numbers, so it matches R on average and "
        "not map by map."
    )
    return Figure(caption, panels)


def _numbers(curve: Curve, means: Means) -> Table:
    metrics = [name for name in next(iter(means.values())) if name in METRICS]
    rows: list[list[Cell]] = [
        [
            step.x,
            engine.label,
            len(curve.replicates(step, engine)),
            *(mean[name][at] for name in ("unseen", *metrics)),
        ]
        for at, step in enumerate(curve.steps)
        for engine, mean in means.items()
    ]
    headings = METRICS | {"error": "population error", "test_error": f"error on {TEST_ROWS:,} test rows"}
    columns = [curve.x_label, "engine", "replicates", "unseen share", *(headings[name] for name in metrics)]
    formats = {name: ".3f" for name in columns[3:] if name != METRICS["leaves"]}
    return Table(curve.name, f"The numbers: {curve.title}", columns, rows, formats, folded=True)


def _settings(curve: Curve) -> Text:
    arguments = ", ".join(f"{name} = {value}" for name, value in curve.arguments.items())
    sizes = " / ".join(f"{step.x:,}" for step in curve.steps)
    counts = sorted({step.replicates for step in curve.steps})
    replicates = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0])
    return Text(f"{curve.title}: {arguments}; {sizes} {curve.x_label}; replicates: {replicates}.")
