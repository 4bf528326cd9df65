"""The verdict on one output of a port. The yardstick is R against itself."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from parity.porting.compare.own_code.aspects import Aspects, Design, measure_aspects
from parity.porting.compare.own_code.outputs import PYTHON, PYTHON_SEEDS, R_SEEDS, Output, R
from parity.results import Comparison, Verdict
from parity.values.labels import level_text
from parity.verdicts import Check, Tolerance
from parity.verdicts.alignment import Alignment, Pair
from parity.verdicts.cells import Cells
from parity.verdicts.judge import judge_alignment
from parity.verdicts.paired import MIN_REPLICATES, worst_verdict
from parity.verdicts.policy import IN_FUNCTIONS, Allowance, Policy
from parity.verdicts.seeds import Aspect
from parity.verdicts.standards import Standard, Standards

EXPERIMENT = "port"


@dataclass(frozen=True, eq=False)
class Judged:
    """An output, with the standard that it is held to."""

    output: Output
    design: Design
    tolerance: Tolerance
    # As given with --margin.
    margin: float | None

    @cached_property
    def exact(self) -> Comparison:
        """Where R is steady, every run of Python's must give its values; otherwise the one with R's seed."""
        output = self.output
        runs = [run for run in PYTHON_SEEDS if run in output.values] if self.steady else [PYTHON]
        worst = max(runs, key=lambda run: np.sum(~self.agree(output.r, output.values[run])))
        r, python = output.r, output.values[worst]
        check = Check(EXPERIMENT, output.name, output.name if output.named else "Predictions", Verdict.EXACT)
        if output.levels is not None:
            levels = np.array(output.levels, dtype=object)
            r, python = levels[r], levels[python]
        splits, rows = (
            [f"{kind} {at + 1}" for at in range(count)]
            for kind, count in zip(("split", "test row"), r.shape, strict=True)
        )
        pair = Pair((), r, python, (splits, [""] if output.named else rows))
        policy = Policy(Standards(default=Standard(self.tolerance, self.tolerance)), **IN_FUNCTIONS)
        found = Alignment([pair], allowances=[Allowance.SPELLING] * output.respelled)
        return judge_alignment(found, policy, check, explains=False).comparison

    @cached_property
    def steady(self) -> bool:
        """R's runs agree to rounding, whatever it drew."""
        return bool(self.agree(self.output.r[:, None], self.output.stack([R, *R_SEEDS])).all())

    @property
    def matches(self) -> bool:
        return self.exact.passed and (R in self.output.values or self.steady)

    @property
    def by_chance(self) -> bool:
        """Whether it is judged over seeds, and not value by value."""
        return not self.matches and (not self.steady or self.margin is not None)

    def agree(self, r: np.ndarray, other: np.ndarray) -> np.ndarray:
        return Cells("number", r, other).agree(self.tolerance)

    @cached_property
    def unusable(self) -> Comparison | None:
        """A missing or infinite value is never dropped, unless every run on both sides has the same."""
        r, python = self.output.stack(R_SEEDS), self.output.stack(PYTHON_SEEDS)
        check = Check(EXPERIMENT, self.output.name, self.exact.title, Verdict.EQUIVALENT)
        if stray := self._stray_label(r, python):
            return check.conclude(Verdict.DIFFERENT, stray)
        for language, side in (("R", r), ("Python", python)):
            odd = ~(np.isfinite(r[:, :1]) & np.isfinite(side)) & ~self.agree(r[:, :1], side)
            if odd.any():
                split, run, at = np.argwhere(odd)[0]
                where = f"split {split + 1}" + ("" if self.output.named else f", test row {at + 1}")
                detail = (
                    f"At {where}, one run of R gives {r[split, 0, at]:g} and one of {language} "
                    f"{side[split, run, at]:g}. Return a finite value with every seed."
                )
                return check.conclude(Verdict.INCONCLUSIVE if side is r else Verdict.DIFFERENT, detail)
        if np.isfinite(r).any(axis=(1, 2)).sum() < MIN_REPLICATES:
            return check.conclude(Verdict.INCONCLUSIVE, f"Fewer than {MIN_REPLICATES} splits have a value.")
        return None

    def _stray_label(self, r: np.ndarray, python: np.ndarray) -> str | None:
        """One that R never gives, and that is missing, or no class where R gives only classes."""
        if (levels := self.output.levels) is None:
            return None
        classes = set(map(level_text, self.design.target.unique()))
        only_classes = all(levels[code] in classes for code in np.unique(r))
        for code in np.setdiff1d(python, r):
            if levels[code] is None or (only_classes and levels[code] not in classes):
                split, _, row = np.argwhere(python == code)[0] + 1
                label = "a missing value" if levels[code] is None else repr(levels[code])
                return f"At split {split}, test row {row}, Python gives {label}, which R never does."
        return None

    @cached_property
    def aspects(self) -> Aspects:
        return {} if self.unusable else measure_aspects(self.output, self.design, self.tolerance, self.margin)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        if not self.by_chance:
            return [self.exact]
        if self.unusable:
            return [self.unusable]
        count = sum(map(len, self.aspects.values()))
        return [
            self._conclude(Check(EXPERIMENT, name, title, Verdict.EQUIVALENT), aspects, count)
            for (name, title), aspects in self.aspects.items()
        ]

    @property
    def passed(self) -> bool:
        return all(each.passed for each in self.comparisons)

    def under(self, margin: float, splits: int) -> "Judged":
        return replace(self, output=self.output.first(splits), margin=margin)

    def _conclude(self, check: Check, aspects: list[Aspect], count: int) -> Comparison:
        verdict = worst_verdict(aspect.verdict(count) for aspect in aspects)
        # The level comes first, and is the plainest account of a gap.
        concerned = [aspect for aspect in aspects if aspect.verdict(count) == verdict]
        shown = concerned[0] if self.output.named else max(concerned, key=_prominence)
        opening = {
            Verdict.EQUIVALENT: "Inside the margin",
            Verdict.DIFFERENT: "Outside the margin",
            Verdict.INCONCLUSIVE: "Not shown to be inside the margin",
        }[verdict]
        detail = f"{opening}, over {shown.splits} splits ({shown.label}): {shown.finding}."
        rule = (
            "from R's own variation between seeds"
            if self.margin is None
            else f"±{self.margin:g}: as given with --margin"
        )
        return check.conclude(
            verdict, detail, rule, [aspect.point(count) for aspect in aspects], shown.splits
        )


def _prominence(aspect: Aspect) -> tuple[float, float]:
    """Two classes have one gap, which says more about the rarer."""
    return round(aspect.size, 6), -(aspect.r or 0)
