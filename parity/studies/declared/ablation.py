"""Why scikit-learn's forest differs from R's at one point of a curve: R's rules, switched on in turn."""

from dataclasses import dataclass

from parity.learners.forest import RULE_STEPS
from parity.results import Block, Figure, Text, Verdict
from parity.running.tasks import Outcomes, Task
from parity.studies.declared.curve import Curve
from parity.studies.declared.experiment import Part, PartResult
from parity.verdicts import ERROR_RATE, Check, Sample, judge_samples, not_run
from parity.verdicts.diagnosis import diagnose


@dataclass(frozen=True)
class Ablation(Part):
    # With one step.
    curve: Curve

    def checks(self, experiment: str) -> list[Check]:
        title = self.curve.title
        return [
            Check(
                experiment, f"{self.curve.name}/stock", f"{title}: {RULE_STEPS[0].label}", Verdict.DIFFERENT
            ),
            Check(
                experiment,
                f"{self.curve.name}/all-rules",
                f"{title}: with all of R's rules",
                Verdict.EQUIVALENT,
            ),
        ]

    def plan(self, seed: int) -> list[Task]:
        return self.curve.tasks(seed, [self.curve.lineup.r, *RULE_STEPS])

    def judge(self, experiment: str, outcomes: Outcomes) -> PartResult:
        curve, checks = self.curve, self.checks(experiment)
        if lack := curve.why_missing(outcomes, curve.lineup.r, *RULE_STEPS):
            return PartResult([], [not_run(check, lack) for check in checks])
        (step,) = curve.steps
        r, *errors = (
            curve.series(outcomes, step, engine, "error") for engine in (curve.lineup.r, *RULE_STEPS)
        )
        diagnosis = diagnose(r, {engine.label: each for engine, each in zip(RULE_STEPS, errors, strict=True)})
        comparisons = [
            judge_samples(
                check, [Sample(curve.label(step), r, python, 1 / len(curve.population))], ERROR_RATE
            )
            for check, python in zip(checks, (errors[0], errors[-1]), strict=True)
        ]
        setting = f"{curve.title}, {curve.label(step)}, {curve.arguments['ntree']} trees"
        blocks: list[Block] = [
            Text(f"{setting}. {diagnosis.sentence}"),
            Figure(setting, [diagnosis.panel]),
            diagnosis.table,
        ]
        finding = (
            f"{curve.title}: R's forest misclassifies {r.mean():.0%}, {RULE_STEPS[0].label} "
            f"{errors[0].mean():.0%}. The main cause is {diagnosis.cause or 'no one rule'}; under R's rules "
            f"scikit-learn gives {errors[-1].mean():.0%}."
        )
        return PartResult(blocks, comparisons, findings=[finding])
