"""Experiments for timing the harness. Workers import their functions by name."""

from dataclasses import dataclass

from parity.datasets import ones_mod
from parity.learners import forest
from parity.results import Judgement, Section, Text
from parity.running.experiments import Experiment, Settings
from parity.running.tasks import Outcomes, Task, Value
from parity.studies.declared import Curve, Step
from parity.verdicts import Check


class Workload(Experiment):
    name = study = title = "workload"

    def checks(self, settings: Settings) -> list[Check]:
        return []

    def judge(self, settings: Settings, outcomes: Outcomes) -> Judgement:
        if outcomes.skipped:
            raise SystemExit(outcomes.why_missing(*outcomes.skipped))
        mean = sum(value["error"] for value in outcomes.values.values()) / len(outcomes.values)
        return Judgement(Section(self.name, self.study, self.title, [Text(f"Mean error {mean}")]))


@dataclass(frozen=True)
class FitsInR(Workload):
    curve: Curve

    def plan(self, settings: Settings) -> list[Task]:
        return self.curve.tasks(settings.seed, [forest.R])


def forests_in_r() -> Experiment:
    """Figure 5's tasks, at a size where a fit takes about a fifth of a second."""
    return FitsInR(Curve("mod5", "", "mod5", ones_mod(11), "forest", {"ntree": 100}, [Step(2000, 2000, 300)]))


def reciprocal(number: int) -> Value:
    return {"error": 1 / number}


@dataclass(frozen=True)
class Trivial(Workload):
    count: int

    def plan(self, settings: Settings) -> list[Task]:
        return [
            Task(str(number), reciprocal, {"number": number}, "Python") for number in range(1, self.count + 1)
        ]
