"""The comparisons of one learning curve."""

from collections.abc import Iterator
from dataclasses import dataclass

import msgspec
import numpy as np

from parity.learners.pair import Engine
from parity.results import Comparison, Verdict
from parity.running.tasks import Outcomes, Task, Value
from parity.studies.declared.curve import Curve, Step
from parity.studies.declared.measuring import trace_trees
from parity.verdicts import IDENTICAL, Check, Sample, Tolerance, judge_exact, judge_samples, not_run
from parity.verdicts.divergence import training_divergence

METRICS = {
    "error": "error",
    "training_error": "training error",
    "test_error": "test error",
    "leaves": "leaves per tree",
}
NETWORK_OUTPUTS = Tolerance(
    "a float32 network on R's stream; one wrong update moves it further", absolute=1e-4
)


@dataclass(frozen=True)
class CurveCheck:
    check: Check
    engine: Engine
    # None for the exact comparison, which covers all that the fits give.
    metric: str | None


def curve_checks(experiment: str, curve: Curve) -> Iterator[CurveCheck]:
    lineup = curve.lineup

    def declare(engine: Engine, metric: str | None, expected: Verdict) -> CurveCheck:
        name = "/".join(filter(None, (curve.name, engine.key, metric)))
        title = f"{curve.title}: {engine.label}, {METRICS[metric] if metric else 'same seed'}"
        return CurveCheck(Check(experiment, name, title, expected), engine, metric)

    if lineup.equivalent:
        yield from (declare(lineup.equivalent, metric, Verdict.EQUIVALENT) for metric in curve.margins)
    yield declare(lineup.exact, None, Verdict.EXACT)
    if lineup.control and curve.control:
        yield declare(lineup.control, next(iter(curve.margins)), Verdict.DIFFERENT)


def judge_curve(curve: Curve, declared: CurveCheck, outcomes: Outcomes) -> Comparison:
    check, engine, metric = declared.check, declared.engine, declared.metric
    if lack := curve.why_missing(outcomes, curve.lineup.r, engine):
        return not_run(check, lack)
    if metric is None:
        fits = _same_seed_fits(curve, outcomes)
        if "trees" in fits[0].r:
            return _judge_trees(check, fits, outcomes.values.get(f"{curve.name}/trace"))
        return _judge_networks(check, fits)
    samples = []
    for step in curve.steps:
        r, python = (curve.series(outcomes, step, each, metric) for each in (curve.lineup.r, engine))
        rows = step.size if metric == "training_error" and step.size else len(curve.population)
        samples.append(Sample(curve.label(step), r[: len(python)], python, 1 / rows))
    return judge_samples(check, samples, curve.margins[metric])


def trace_tasks(curve: Curve, seed: int, outcomes: Outcomes) -> list[Task]:
    """If a replayed forest is not R's, a task that finds the first node where the two part."""
    r, exact = curve.lineup.r, curve.lineup.exact
    if curve.why_missing(outcomes, r, exact):
        return []
    for fit in _same_seed_fits(curve, outcomes):
        if not np.array_equal(fit.r.get("trees", []), fit.python.get("trees", [])):
            arguments = {"r_fit": r.fit, "fit": exact.fit, **curve.inputs(seed, fit.step, fit.replicate)}
            return [Task(f"{curve.name}/trace", trace_trees, arguments, "tracing", r.r_packages)]
    return []


@dataclass(frozen=True)
class _SameSeed:
    label: str
    step: Step
    replicate: int
    r: Value
    python: Value


def _same_seed_fits(curve: Curve, outcomes: Outcomes) -> list[_SameSeed]:
    return [
        _SameSeed(f"{curve.label(step)}, replicate {replicate + 1}", step, replicate, r, python)
        for step in curve.steps
        for replicate, (r, python) in enumerate(
            zip(
                *(curve.values(outcomes, step, each) for each in (curve.lineup.r, curve.lineup.exact)),
                strict=True,
            )
        )
    ]


def _judge_trees(check: Check, fits: list[_SameSeed], trace: Value | None) -> Comparison:
    """Counts, for each fit, what R made and how much of it Python matched."""
    kinds = {"trees": "trees", "votes": "tables of votes", "predicted": "predictions"}
    made = np.array([[np.size(fit.r[kind]) for kind in kinds] for fit in fits])
    matched = np.array([[_count_equal(fit.r[kind], fit.python[kind]) for kind in kinds] for fit in fits])
    labels = [f"{fit.label}, {what} equal to R's" for fit in fits for what in kinds.values()]
    comparison = judge_exact(check, made, matched, IDENTICAL, labels)
    if comparison.verdict == Verdict.EXACT:
        trees, _, predictions = made.sum(axis=0)
        detail = (
            f"In {len(fits):,} fits, all {trees:,} trees are R's node for node, "
            f"and so are the votes and all {predictions:,} predictions."
        )
        return msgspec.structs.replace(comparison, detail=detail, points=[])
    where = trace["where"] if trace else None
    return msgspec.structs.replace(comparison, detail=" ".join(filter(None, (comparison.detail, where))))


def _count_equal(r: np.ndarray, python: np.ndarray) -> int:
    return int(np.sum(r == python)) if np.shape(r) == np.shape(python) else 0


def _judge_networks(check: Check, fits: list[_SameSeed]) -> Comparison:
    # The predicted class is compared too: outputs within the tolerance could still swap places.
    r, python = (
        [np.column_stack([value["outputs"], value["predicted"]]) for value in side]
        for side in ([fit.r for fit in fits], [fit.python for fit in fits])
    )
    ends = np.cumsum([table.size for table in r])

    def label(at: int) -> str:
        which = int(np.searchsorted(ends, at, side="right"))
        row, unit = divmod(at - (ends[which] - r[which].size), r[which].shape[1])
        what = "class" if unit == r[which].shape[1] - 1 else f"output {unit + 1}"
        return f"{fits[which].label}, row {row + 1}, {what}"

    flat = [np.concatenate([table.ravel() for table in side]) for side in (r, python)]
    comparison = judge_exact(check, flat[0], flat[1], NETWORK_OUTPUTS, label)
    if comparison.verdict != Verdict.EXACT:
        for fit in fits:
            if where := training_divergence(fit.r["fit_error"], fit.python["fit_error"]):
                return msgspec.structs.replace(
                    comparison, detail=f"{comparison.detail} At {fit.label}: {where}"
                )
    return comparison
