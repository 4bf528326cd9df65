"""`parity compare --model`: R against Python as it comes, and against Python under R's rules."""

from collections.abc import Sequence

import numpy as np

from parity.learners.pair import Engine
from parity.porting.inputs import Inputs
from parity.porting.lines import python_lines
from parity.porting.measures import CURVE, IMPORTANCE, OUT_OF_BAG, PREDICTIONS, Measure, given_or
from parity.porting.model_blocks import describe_setting, draw_results, state_verdicts
from parity.porting.model_plan import ModelPlan
from parity.results import Block, Code, Comparison, Figure, Judgement, Point, Section, Verdict
from parity.running.experiments import Experiment, Settings
from parity.running.tasks import Outcomes, Task, Value
from parity.verdicts import IDENTICAL, Check, Tolerance, judge_exact, judge_paired, not_run
from parity.verdicts.diagnosis import diagnose
from parity.verdicts.divergence import training_divergence

DIAGNOSIS_REPLICATES = 10
ROUNDING = Tolerance("sums of the same numbers in another order", absolute=1e-12, relative=1e-9)


class ModelComparison(Experiment):
    study = "compare"

    def __init__(self, inputs: Inputs) -> None:
        self.inputs, self.fits = inputs, ModelPlan(inputs)
        self.model, self.name = self.fits.model, inputs.options.model or ""
        self.title = f"{self.model.r_name} against Python on {inputs.options.source}"
        forest = self.name == "forest"
        self.measures = [CURVE, PREDICTIONS, *[OUT_OF_BAG, IMPORTANCE] * forest]
        # By the field of a task's value that must be R's.
        self.exact = {
            "error": (CURVE.name, CURVE.title, IDENTICAL),
            "predicted": (PREDICTIONS.name, PREDICTIONS.title, IDENTICAL),
            "scores": ("scores", self.model.scores, self.model.score_tolerance),
        }
        if forest:
            self.exact["oob_error"] = OUT_OF_BAG.name, OUT_OF_BAG.title, ROUNDING
            self.exact["importance"] = IMPORTANCE.name, IMPORTANCE.title, ROUNDING

    def checks(self, settings: Settings) -> list[Check]:
        return [*map(self._ruled_check, self.exact), *map(self._stock_check, self.measures)]

    def _ruled_check(self, field: str) -> Check:
        name, title, _ = self.exact[field]
        return Check(self.name, f"ruled-{name}", f"{title}: {self.model.ruled.label}", Verdict.EXACT)

    def _stock_check(self, measure: Measure) -> Check:
        return Check(self.name, f"stock-{measure.name}", f"{measure.title}: {self.model.stock.label}", None)

    def plan(self, settings: Settings) -> list[Task]:
        return self.fits.tasks()

    def follow_up(self, settings: Settings, outcomes: Outcomes) -> list[Task]:
        if self._why_missing(outcomes):
            return []
        tasks = [self.fits.trace(*split) for split in self._other_trees(outcomes)[:1]]
        if gap := self._widest_gap(outcomes):
            # A step that is the ruled engine itself has run already.
            steps = [step for step in self.model.steps if step.key != self.model.ruled.key]
            tasks += [self.fits.fit(step, gap[1], each) for step in steps for each in self._diagnosed]
        return tasks

    def judge(self, settings: Settings, outcomes: Outcomes) -> Judgement:
        blocks = describe_setting(self.fits)
        if reason := self._why_missing(outcomes):
            section = Section(self.name, self.study, self.title, blocks)
            return Judgement(section, [not_run(check, reason) for check in self.checks(settings)])
        ruled = [self._judge_ruled(field, outcomes) for field in self.exact]
        stock = [self._judge_stock(measure, outcomes) for measure in self.measures]
        sentence, diagnosis = self._diagnose(outcomes, stock)
        findings = [
            state_verdicts(self.model.ruled.label, ruled),
            *self._divergence(outcomes, ruled),
            state_verdicts(self.model.stock.label, stock),
            sentence,
        ]
        confirmed = all(each.passed for each in ruled)
        caption = (
            "Python that reproduces R" if confirmed else "Python under R's rules, which did not match R here"
        )
        blocks += [
            *draw_results(self.fits, outcomes, stock),
            *diagnosis,
            Code(caption, python_lines(self.inputs)),
        ]
        return Judgement(Section(self.name, self.study, self.title, blocks, findings), ruled + stock)

    def _why_missing(self, outcomes: Outcomes) -> str | None:
        return outcomes.why_missing(*(task.name for task in self.fits.tasks()))

    @property
    def _splits(self) -> list[tuple[int, int]]:
        return [(size, replicate) for size in self.fits.sizes for replicate in self.fits.replicates]

    @property
    def _diagnosed(self) -> range:
        # Each step costs a forest; the other models are cheap.
        return self.fits.replicates[: DIAGNOSIS_REPLICATES if self.name == "forest" else None]

    def _both(self, outcomes: Outcomes, split: tuple[int, int]) -> tuple[Value, Value]:
        r, ruled = (outcomes[self.fits.name(engine, *split)] for engine in (self.model.r, self.model.ruled))
        return r, ruled

    def _judge_ruled(self, field: str, outcomes: Outcomes) -> Comparison:
        splits = self._splits
        pairs = [
            [np.asarray(fit[field], dtype=float) for fit in self._both(outcomes, split)] for split in splits
        ]
        starts = np.cumsum([0, *(r.size for r, _ in pairs)])

        def label(at: int) -> str:
            which = int(np.searchsorted(starts, at, side="right")) - 1
            (size, replicate), position = (
                splits[which],
                np.unravel_index(at - starts[which], pairs[which][0].shape or (1,)),
            )
            place = [
                f"{kind} {index + 1}" for kind, index in zip(("test row", "column"), position, strict=False)
            ]
            named = {
                "error": [],
                "oob_error": [],
                "importance": [str(self.fits.x.columns[position[0] % self.fits.x.shape[1]])],
            }
            return ", ".join([f"{size} training rows", f"split {replicate + 1}", *named.get(field, place)])

        r, python = (np.concatenate([pair[side].ravel() for pair in pairs]) for side in (0, 1))
        return judge_exact(self._ruled_check(field), r, python, self.exact[field][2], label)

    def _measured(
        self, outcomes: Outcomes, measure: Measure, engine: Engine, size: int, replicates: range
    ) -> list[float]:
        name, r = self.fits.name, self.model.r
        return [
            measure.of(outcomes[name(engine, size, each)], outcomes[name(r, self.fits.sizes[-1], each, True)])
            for each in replicates
        ]

    def _sizes(self, measure: Measure) -> list[int]:
        return self.fits.sizes if measure is CURVE else self.fits.sizes[-1:]

    def _judge_stock(self, measure: Measure, outcomes: Outcomes) -> Comparison:
        sizes, rows = self._sizes(measure), len(self.fits.table)
        r, python = (
            np.transpose(
                [self._measured(outcomes, measure, engine, size, self.fits.replicates) for size in sizes]
            )
            for engine in (self.model.r, self.model.stock)
        )
        resolution = {IMPORTANCE: 0.0, OUT_OF_BAG: 1 / sizes[-1]}.get(measure, 1 / (rows - sizes[-1]))
        labels = [f"{size} training rows" for size in sizes]
        margin = given_or(self.inputs.options.margin, measure.margin)
        return judge_paired(self._stock_check(measure), r, python, margin, labels, resolution)

    def _widest_gap(self, outcomes: Outcomes) -> tuple[Measure, int] | None:
        """Where Python as it comes is surely not R, and may be outside the margin. The curve comes first."""
        gaps: list[tuple[Measure, int, Point]] = [
            (measure, size, point)
            for measure in self.measures
            for size, point in zip(
                self._sizes(measure), self._judge_stock(measure, outcomes).points, strict=False
            )
            if point.verdict != Verdict.EQUIVALENT and (point.low or 0) * (point.high or 0) > 0
        ]
        if not gaps:
            return None
        return max(
            gaps, key=lambda gap: (gap[2].verdict == Verdict.DIFFERENT, gap[0] is CURVE, abs(gap[2].gap or 0))
        )[:2]

    def _diagnose(self, outcomes: Outcomes, stock: Sequence[Comparison]) -> tuple[str, list[Block]]:
        if (gap := self._widest_gap(outcomes)) is None:
            if all(each.verdict == Verdict.EQUIVALENT for each in stock):
                return "On this table, R's own rules make no difference that matters.", []
            return "No gap stands clear of chance, so there is none to diagnose yet. Raise --replicates.", []
        (measure, size), replicates = gap, self._diagnosed
        engines = self.model.r, self.model.stock, *self.model.steps
        if reason := outcomes.why_missing(
            *(self.fits.name(engine, size, each) for engine in engines for each in replicates)
        ):
            return f"The gap could not be diagnosed. {reason}", []
        values = {
            engine.label: self._measured(outcomes, measure, engine, size, replicates) for engine in engines
        }
        diagnosis = diagnose(values.pop(self.model.r.label), values, measure.noun)
        figure = Figure(
            f"R's rules switched on one after another, at {size} training rows.", [diagnosis.panel]
        )
        return diagnosis.sentence, [figure, diagnosis.table]

    def _other_trees(self, outcomes: Outcomes) -> list[tuple[int, int]]:
        return [
            split for split in self._splits if len({fit["trees"] for fit in self._both(outcomes, split)}) > 1
        ]

    def _divergence(self, outcomes: Outcomes, ruled: Sequence[Comparison]) -> list[str]:
        if self.name == "mlp" and not all(each.passed for each in ruled):
            pairs = (self._both(outcomes, split) for split in self._splits)
            return [
                *filter(None, (training_divergence(r["fit_error"], own["fit_error"]) for r, own in pairs))
            ][:1]
        traced = outcomes.values.get("trace", {}).get("divergence")
        return [traced] if traced else []
