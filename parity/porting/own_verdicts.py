"""Verdicts on what users' functions returned: a list of answers per engine, one for each replicate."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from parity.porting.inputs import Options
from parity.porting.measures import DISAGREEMENT, given_or
from parity.results import Comparison, Verdict
from parity.running.tasks import Value
from parity.verdicts import ERROR_RATE, Check, Margin, Tolerance, judge_exact, judge_paired
from parity.verdicts.pairing import Pair, level_text
from parity.verdicts.values import judge_values

RELATIVE_TOLERANCE = 1e-6
RELATIVE_MARGIN = 0.05


@dataclass(frozen=True)
class Answers:
    r: list[Value]
    # R on the same splits with other seeds.
    r_again: list[Value]
    python: list[Value]
    # The target's values in each replicate's test rows.
    truth: list[pd.Series]

    @property
    def random(self) -> bool:
        """R drew random numbers, or its seed mattered all the same."""
        return any(
            first["drew"] or not all(pd.Series(first[key]).equals(pd.Series(again.get(key))) for key in first)
            for first, again in zip(self.r, self.r_again, strict=True)
        )


def judge_answers(check: Check, answers: Answers, options: Options, classes: bool) -> list[Comparison]:
    """A function that does not depend on chance must be exact, unless the user gave a margin."""
    everything = answers.r + answers.r_again + answers.python
    if len({frozenset(answer.get("names", ())) for answer in everything}) > 1:
        return [check.conclude(Verdict.DIFFERENT, _other_kinds(answers))]
    lenient = answers.random or options.margin is not None
    if "names" in answers.r[0]:
        return list(_judge_named(check, answers, options, lenient))
    check = replace(check, name="predictions", title="Predictions")
    known = {level_text(value) for truth in answers.truth for value in truth.unique()}
    labelled = any("labels" in answer for answer in everything) or (
        classes and all(known.issuperset(filter(None, _labels(answer))) for answer in answers.r)
    )
    r, again, python = (
        np.array(
            [_labels(answer) if labelled else answer["numbers"] for answer in side],
            dtype=object if labelled else float,
        )
        for side in (answers.r, answers.r_again, answers.python)
    )
    axes = tuple(
        tuple(f"{kind} {at + 1}" for at in range(count))
        for kind, count in zip(("split", "test row"), r.shape, strict=True)
    )
    tolerance = _tolerance(options, None if labelled else r)
    exact = judge_values(check, [Pair((), r, python, axes)], tolerance, tolerance)
    strict = not lenient or _ignores_seed(r, again, python, options)
    if exact.passed or strict or pd.isna(r).any() or pd.isna(python).any():
        return [exact]
    check = replace(check, expected=Verdict.EQUIVALENT)
    if labelled:
        return list(_judge_labels(check, r, again, python, answers.truth, options))
    return list(_judge_numbers(check, r, again, python, answers.truth, options))


def _ignores_seed(r: np.ndarray, again: np.ndarray, python: np.ndarray, options: Options) -> bool:
    """Even a random function may return values that are not.

    Labels and a few counts can coincide by chance, but then a sound port would mostly coincide as well.
    """
    if options.margin is not None or not pd.DataFrame(r).equals(pd.DataFrame(again)):
        return False
    mostly_unlike = (r != python).reshape(len(r), -1).any(axis=1).mean() > 0.5
    no_coincidence = r.dtype != object and (len(r) >= 20 or 2 * len(np.unique(r)) > len(r))
    return bool(mostly_unlike or no_coincidence)


def _other_kinds(answers: Answers) -> str:
    r, python = (
        " or ".join(dict.fromkeys(", ".join(sorted(answer.get("names", ["predictions"]))) for answer in side))
        for side in (answers.r + answers.r_again, answers.python)
    )
    return f"Both must return the same things on every split. R returned {r}; Python returned {python}."


def _labels(answer: Value) -> list[str | None]:
    if "labels" in answer:
        return answer["labels"]
    return [None if np.isnan(number) else level_text(number) for number in answer["numbers"].tolist()]


def _tolerance(options: Options, predictions: np.ndarray | None = None) -> Tolerance:
    relative = RELATIVE_TOLERANCE if options.tolerance is None else options.tolerance
    reason = "six digits (see --tolerance)" if options.tolerance is None else "as given with --tolerance"
    if predictions is None or not np.isfinite(predictions).any():
        return Tolerance(reason, relative=relative)
    # A prediction that happens to lie near zero has no more digits to give than a typical one.
    typical = float(np.median(np.abs(predictions[np.isfinite(predictions)])))
    return Tolerance(reason, float(f"{relative * typical:.1g}"), relative)


def _judge_named(check: Check, answers: Answers, options: Options, lenient: bool) -> Iterator[Comparison]:
    for name in answers.r[0]["names"]:
        r, again, python = (
            np.array([answer["numbers"][answer["names"].index(name)] for answer in side])
            for side in (answers.r, answers.r_again, answers.python)
        )
        own = replace(check, name=name, title=name)
        exact = judge_exact(own, r, python, _tolerance(options), lambda at: f"split {at + 1}")
        if exact.passed or not lenient or _ignores_seed(r, again, python, options):
            yield exact
            continue
        margin = Margin(RELATIVE_MARGIN, "a twentieth of R's value (see --margin)", relative=True)
        if ((r >= 0) & (r <= 1)).all() and RELATIVE_MARGIN * r.mean() > ERROR_RATE.size:
            margin = Margin(ERROR_RATE.size, "two points of a share (see --margin)")
        own = replace(own, expected=Verdict.EQUIVALENT)
        yield judge_paired(own, r[:, None], python[:, None], given_or(options.margin, margin), [name])
        if options.margin is None and (scatter := _excess_scatter(own, r, again, python)):
            yield scatter


def _excess_scatter(check: Check, r: np.ndarray, again: np.ndarray, python: np.ndarray) -> Comparison | None:
    """Gaps that cancel over the splits leave the mean as it is, so each split's distance is judged too."""
    own, ported = (np.abs(side - again)[:, None] for side in (r, python))
    if not 0 < own.mean() < np.inf:
        return None
    title = f"{check.title}: distance from a second R run"
    margin = Margin(float(f"{2 * own.mean():.2g}"), "twice the distance between two runs of R")
    scatter = judge_paired(
        replace(check, name=f"{check.name}-distance", title=title), own, ported, margin, [check.name]
    )
    return scatter if scatter.verdict == Verdict.DIFFERENT else None


def _judge_labels(
    check: Check,
    r: np.ndarray,
    again: np.ndarray,
    python: np.ndarray,
    truth: list[pd.Series],
    options: Options,
) -> Iterator[Comparison]:
    classes = np.array([[level_text(value) for value in each] for each in truth], dtype=object)
    for name, title, reference, margin in (
        ("error", "Error rate", classes, ERROR_RATE),
        # Equal error rates can come from quite different predictions.
        ("predictions", "Predictions that differ from those of a second R run", again, DISAGREEMENT),
    ):
        rates = ((side != reference).mean(axis=1, keepdims=True) for side in (r, python))
        own = replace(check, name=name, title=title)
        yield judge_paired(
            own, next(rates), next(rates), given_or(options.margin, margin), [name], 1 / r.shape[1]
        )


def _judge_numbers(
    check: Check,
    r: np.ndarray,
    again: np.ndarray,
    python: np.ndarray,
    truth: list[pd.Series],
    options: Options,
) -> Iterator[Comparison]:
    def distance(reference: np.ndarray) -> list[np.ndarray]:
        return [np.sqrt(((side - reference) ** 2).mean(axis=1)) for side in (r, python)]

    spread = Margin(
        float(f"{RELATIVE_MARGIN * r[np.isfinite(r)].std():.2g}") or np.finfo(float).tiny,
        "a twentieth of the standard deviation of R's predictions (see --margin)",
    )
    measures = [
        ("mean", "Mean prediction", [r.mean(axis=1), python.mean(axis=1)], spread),
        ("predictions", "Root mean square distance from a second R run", distance(again), spread),
    ]
    if truth[0].dtype.kind in "biuf":
        margin = Margin(RELATIVE_MARGIN, "a twentieth of R's error (see --margin)", relative=True)
        measures.insert(
            0, ("error", "Root mean square error", distance(np.array(truth, dtype=float)), margin)
        )
    for name, title, (of_r, of_python), margin in measures:
        own = replace(check, name=name, title=title)
        yield judge_paired(own, of_r[:, None], of_python[:, None], given_or(options.margin, margin), [name])
