"""The declaration of a learning curve, and the fits that it stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from parity.datasets.population import Population
from parity.learners.pair import Engine
from parity.running.tasks import Outcomes, Task, Value, derive_seed
from parity.studies.declared.lineups import LINEUPS, Lineup
from parity.studies.declared.measuring import measure
from parity.verdicts import ERROR_RATE, Margin
from parity.verdicts.paired import MIN_REPLICATES

TEST_ROWS = 1000


@dataclass(frozen=True)
class Step:
    """One point of a curve."""

    x: int
    # Training rows drawn with replacement; None for the whole population, once each.
    size: int | None
    replicates: int = 1
    arguments: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Curve:
    name: str
    title: str
    # Seeds derive from this name and not the curve's, so that figures on the same data share their fits.
    data: str
    population: Population
    learner: str
    arguments: Mapping[str, Any]
    steps: Sequence[Step]
    # The first is the one that is drawn solid and that a control must differ on.
    margins: Mapping[str, Margin] = field(
        default_factory=lambda: {"error": ERROR_RATE, "training_error": ERROR_RATE}
    )
    x_label: str = "training rows"
    control: bool = False
    # The steps, by `x`, whose first replicate is drawn as decision maps.
    maps: Sequence[int] = ()

    @property
    def lineup(self) -> Lineup:
        return LINEUPS[self.learner]

    @property
    def engines(self) -> list[Engine]:
        lineup = self.lineup
        chosen = (lineup.r, lineup.equivalent, lineup.exact, lineup.control if self.control else None)
        return [engine for engine in chosen if engine]

    def replicates(self, step: Step, engine: Engine) -> range:
        # A control is far from R, which few replicates are enough to show.
        return range(MIN_REPLICATES if self.control and engine is self.lineup.control else step.replicates)

    def task_name(self, step: Step, replicate: int, engine: Engine) -> str:
        return f"{self.name}/{step.x}/{replicate + 1}/{engine.key}"

    def inputs(self, seed: int, step: Step, replicate: int) -> dict[str, Any]:
        """What every engine gets."""
        labels = (seed, self.data, step.size, replicate)
        whole = np.arange(len(self.population))
        return {
            "population": self.population,
            "rows": whole
            if step.size is None
            else self.population.draw(step.size, derive_seed(*labels, "rows")),
            "seed": derive_seed(*labels, "fit"),
            "arguments": {**self.arguments, **step.arguments},
        }

    def tasks(self, seed: int, engines: Sequence[Engine]) -> list[Task]:
        test = self.population.draw(TEST_ROWS, derive_seed(seed, self.data, "test"))
        columns = self.population.x.shape[1]
        tasks = []
        for step in self.steps:
            for replicate in range(step.replicates):
                inputs = self.inputs(seed, step, replicate)
                tasks += [
                    Task(
                        self.task_name(step, replicate, engine),
                        measure,
                        {"fit": engine.fit, "test": test, **inputs},
                        engine.label,
                        engine.r_packages,
                        engine.cost(len(inputs["rows"]), columns, inputs["arguments"]),
                    )
                    for engine in engines
                    if replicate in self.replicates(step, engine)
                ]
        return tasks

    def why_missing(self, outcomes: Outcomes, *engines: Engine) -> str | None:
        return outcomes.why_missing(
            *(
                self.task_name(step, replicate, engine)
                for engine in engines
                for step in self.steps
                for replicate in self.replicates(step, engine)
            )
        )

    def values(self, outcomes: Outcomes, step: Step, engine: Engine) -> list[Value]:
        return [
            outcomes[self.task_name(step, replicate, engine)] for replicate in self.replicates(step, engine)
        ]

    def series(self, outcomes: Outcomes, step: Step, engine: Engine, metric: str) -> np.ndarray:
        return np.array([value[metric] for value in self.values(outcomes, step, engine)])

    def means(self, outcomes: Outcomes, engine: Engine) -> dict[str, np.ndarray]:
        """Each metric along the curve, with `x`."""
        metrics = dict.fromkeys(("unseen", "error", "test_error", "training_error", *self.margins))
        return {"x": np.array([step.x for step in self.steps])} | {
            metric: np.array([self.series(outcomes, step, engine, metric).mean() for step in self.steps])
            for metric in metrics
        }

    def label(self, step: Step) -> str:
        return f"{step.x:,} {self.x_label}"
