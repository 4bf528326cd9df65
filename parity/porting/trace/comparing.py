"""One of R's values against one of Python's, through the one judge, under the policy that its history
gives."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from parity.porting.trace.data import Datum, Output, rows_of
from parity.porting.trace.history import History
from parity.porting.trace.options import COEFFICIENTS, Options
from parity.porting.trace.sides import Side
from parity.results import Verdict
from parity.values.model import Record, Value
from parity.verdicts.causes import Clues
from parity.verdicts.checks import Check, Tolerance
from parity.verdicts.judge import Judged, judge_values
from parity.verdicts.policy import Allowance, Policy
from parity.verdicts.standards import Standards

SECTION = "trace"


def judge_in_best_layout(
    r: Value, python: Value, policy: Policy, check: Check, clues: Clues | None = None
) -> Judged:
    """Another layout is only worth telling of if something agrees in it. With `clues`, a cause is looked
    for."""
    judged = judge_values(r, python, policy, check, clues, explains=clues is not None)
    if judged.comparison.verdict == Verdict.EXACT or Allowance.RESHAPED not in judged.allowances:
        return judged
    plain = judge_values(r, python, replace(policy, reshapes=False), check, clues, explains=clues is not None)
    return (
        plain
        if len(plain.agreeing) > len(judged.agreeing) or len(plain.paired) > max(len(judged.paired), 1)
        else judged
    )


def allowances_of(judged: Judged) -> list[Allowance]:
    """The judge has a sentence for each value that needed a wider tolerance. One for all is easier to
    read."""
    named = [each for each in Allowance if each in judged.allowances]
    return named + [Allowance.OWN_SLACK] * (len(named) < len(judged.allowances))


def _for_estimate(given: Mapping[str, float]) -> Mapping[str, float]:
    return {"estimate": given[COEFFICIENTS], **given} if COEFFICIENTS in given else given


class Comparer:
    def __init__(self, r: Side, options: Options) -> None:
        self._r, self._options = r, options
        self._of_rounds: dict[tuple[object, ...], History] = {}
        self.history: Callable[[Output, str], History] = cache(self._history)
        self.judge: Callable[[Output, Value, Value], Judged] = cache(self._judge)
        self._standard = cache(lambda name, is_model, part: self._standards(name, is_model).of(part))
        self.gaps_allowed: Callable[[Datum], tuple[float, float]] = cache(self._gaps_allowed)

    def _history(self, result: Output, part: str) -> History:
        lineage, nodes = self._r.lineage, self._r.nodes(result, part)
        if result.kind != "printed":
            return History(lineage, nodes)
        # The rounds of a long loop that were not watched all have the same.
        key = result.statement, part, lineage.sources(nodes[0])
        return self._of_rounds.setdefault(key, History(lineage, nodes))

    def policy(
        self, name: str, history: Callable[[str], History], values: tuple[Value, Value], is_variable: bool
    ) -> Policy:
        def tolerance_for(path: tuple[str, ...], r: np.ndarray, python: np.ndarray) -> Tolerance | None:
            return history(path[-1] if path else "").tolerance(r)

        rows = (
            max(map(rows_of, values[0].items), default=0)
            if isinstance(values[0], Record)
            else rows_of(values[0])
        )
        keeps_order = rows > 1 and history("").is_sorted(rows)
        return replace(
            self._options.policy,
            standards=self._standards(name, self._r.is_fit(name)),
            any_label_order=not keeps_order,
            any_row_order=not keeps_order,
            pairs_by_value=True,
            reshapes=not keeps_order,
            unlabelled=True,
            one_less=is_variable and history("").is_position(name),
            python_may_label=True,
            python_may_have_more=True,
            tolerance_for=tolerance_for,
        )

    def _judge(self, result: Output, r: Value, python: Value) -> Judged:
        policy = self.policy(
            result.name, lambda part: self.history(result, part), (r, python), result.kind == "final"
        )
        check = Check(SECTION, result.name, result.name, Verdict.EXACT)
        return judge_in_best_layout(r, python, policy, check)

    def _gaps_allowed(self, datum: Datum) -> tuple[float, float]:
        """By default or by the user's tolerance; and by its history."""
        result, value = datum.block.output, np.array([datum.number])
        finite = value if math.isfinite(datum.number) else np.zeros(1)
        standard = self._standard(result.name, datum.block.is_model, datum.part)
        usual = float(standard.tolerance.allowed(finite)[0])
        if not standard.is_default:
            return usual, usual
        usual = 0.0 if datum.number % 1 == 0 and not datum.half and abs(datum.number) > 1e6 else usual
        if datum.block.is_model and datum.slack:
            return usual, usual + datum.slack
        is_measured = datum.block.is_model and datum.number != 0 and abs(datum.number) > 1e-9
        wider = None if is_measured else self.history(result, datum.part).tolerance(value)
        return usual, max(usual, float(wider.allowed(np.nan_to_num(value))[0])) if wider else usual

    def _standards(self, name: str, is_model: bool) -> Standards:
        """A tolerance that names the variable holds for all its parts that have none of their own."""
        given = self._options.policy.standards
        if is_model and COEFFICIENTS in given.names:
            given = replace(given, atol=_for_estimate(given.atol), rtol=_for_estimate(given.rtol))
        own = given.of(name)
        if own.is_default or not name:
            return given
        tolerance = own.tolerance
        return replace(
            given, atol={**given.atol, "": tolerance.absolute}, rtol={**given.rtol, "": tolerance.relative}
        )
