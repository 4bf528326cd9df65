"""Does Python agree with R, classifier by classifier?"""

from collections.abc import Sequence

import msgspec
import numpy as np

from parity.learners.benchmark import Classifier
from parity.results import Block, Comparison, Figure, Table, Verdict
from parity.results.document import Cell as TableCell
from parity.results.panels import Dots, Interval, Intervals, Scatter
from parity.running.tasks import Value
from parity.studies.wainberg.rerun.cells import PYTHON, Cell, R
from parity.studies.wainberg.rerun.protocols import PROTOCOLS
from parity.studies.wainberg.rerun.scores import NAME, Scores, accuracy, counts_under
from parity.verdicts import IDENTICAL, Check, Margin, Tolerance, judge_exact, judge_paired, not_run

ACCURACY = Margin(
    0.02, "two points of mean accuracy are less than one test row in a fold of most of the small data sets"
)
SAME_ROWS = Check(NAME, "rows", "Both languages fit and predict the same rows", Verdict.EXACT)
CHECKSUMS = Tolerance("checksums are equal or the rows differ")


def list_checks(classifiers: Sequence[Classifier]) -> list[Check]:
    checks = [_check(classifier) for classifier in classifiers if classifier.method.python]
    return [SAME_ROWS, *checks] if checks else []


def compare_engines(scores: Scores) -> list[Comparison]:
    twinned = [classifier for classifier in scores.classifiers if classifier.method.python]
    if not twinned:
        return []
    comparisons = [
        _over_finished(scores, SAME_ROWS, [cell for cell in scores.cells if len(cell.engines) > 1])
    ]
    for classifier in twinned:
        cells = [cell for cell in scores.cells if cell.classifier is classifier]
        comparisons.append(_over_finished(scores, _check(classifier), cells))
    return comparisons


def same_answers(r: Value, python: Value) -> bool:
    return np.array_equal(_answers(r), _answers(python))


def agreement_blocks(scores: Scores, comparisons: list[Comparison]) -> list[Block]:
    by_id = {comparison.id: comparison for comparison in comparisons}
    rows: list[list[TableCell]] = []
    gaps: list[Interval] = []
    dots = {True: Dots("replays", "replay", [], []), False: Dots("other twins", "python", [], [])}
    for classifier in scores.classifiers:
        method, comparison = classifier.method, by_id.get(_check(classifier).id)
        pairs = [
            pair for cell in scores.cells if cell.classifier is classifier and (pair := scores.both(cell))
        ]
        engines: list[TableCell] = [classifier.name, method.r_package, method.python_label]
        if comparison is None or not pairs:
            rows.append(
                [*engines, "R only" if comparison is None else str(comparison.verdict), None, None, None]
            )
            continue
        r, python = 100 * np.array([[accuracy(value) for value in pair] for pair in pairs]).T
        scored = ~np.isnan(r - python)
        alike = sum(np.array_equal(*(value["predicted"] for value in pair)) for pair in pairs)
        largest = float(np.abs(python - r)[scored].max()) if scored.any() else None
        rows.append([*engines, str(comparison.verdict), len(pairs), alike, largest])
        dots[method.replayed].x.extend(r[scored].round(1))
        dots[method.replayed].y.extend(python[scored].round(1))
        if not method.replayed and comparison.points:
            worst = max(comparison.points, key=lambda point: max(-(point.low or 0), point.high or 0))
            gaps.append(Interval(classifier.name, worst.gap, worst.low, worst.high))

    columns = ["classifier", "in R", "in Python", "verdict", "cells", "cells with every prediction equal"]
    caption = "R against Python. A cell is one data set under one protocol."
    blocks: list[Block] = [Table("engines", caption, [*columns, _LARGEST], rows, {_LARGEST: ".1f"})]
    if series := [each for each in reversed(dots.values()) if each.x]:
        scatter = Scatter("Every cell", "accuracy in R, %", "accuracy in Python, %", series)
        means = Intervals("Mean gap under the worst protocol", "Python − R, accuracy", gaps, ACCURACY.size)
        caption = "Accuracy in both languages, and the mean gap of each inexact twin with a 95% interval."
        blocks.insert(0, Figure(caption, [scatter, means] if gaps else [scatter]))
    return blocks


_LARGEST = "largest gap, points"


def _check(classifier: Classifier) -> Check:
    method = classifier.method
    what, expected = (
        ("every prediction", Verdict.EXACT) if method.replayed else ("mean accuracy", Verdict.EQUIVALENT)
    )
    return Check(NAME, classifier.name, f"{classifier.name} against {method.python_label}: {what}", expected)


def _over_finished(scores: Scores, check: Check, cells: list[Cell]) -> Comparison:
    """A data set with an unfinished task is left out. The rest can show a difference, but no agreement."""
    unfinished = {cell.data_set.name: cell for cell in cells if not scores.both(cell)}
    kept = [cell for cell in cells if cell.data_set.name not in unfinished]
    tasks = [cell.task_name(engine) for cell in unfinished.values() for engine in cell.engines]
    reason = scores.outcomes.why_missing(*tasks) or ""
    if not kept:
        return not_run(check, reason)
    if check is SAME_ROWS:
        # Twelve hexadecimal digits fit a double.
        r, python = (
            [int(scores.outcomes[cell.task_name(engine)]["rows"][:12], 16) for cell in kept]
            for engine in (R, PYTHON)
        )
        comparison = judge_exact(check, r, python, CHECKSUMS, [cell.name for cell in kept])
    elif check.expected == Verdict.EXACT:
        comparison = _judge_replay(scores, check, kept)
    else:
        comparison = _judge_twin(scores, check, kept)
    if not unfinished:
        return comparison
    detail = f"{comparison.detail} Left out as unfinished: {', '.join(unfinished)}. {reason}"
    verdict = Verdict.INCONCLUSIVE if comparison.passed else comparison.verdict
    return msgspec.structs.replace(comparison, verdict=verdict, detail=detail)


def _answers(value: Value) -> np.ndarray:
    return np.concatenate([value["validation"].ravel(), value["predicted"]])


def _judge_replay(scores: Scores, check: Check, cells: list[Cell]) -> Comparison:
    r, python = (
        [_answers(scores.outcomes[cell.task_name(engine)]) for cell in cells] for engine in (R, PYTHON)
    )
    ends = np.cumsum([len(answers) for answers in r])

    def label(at: int) -> str:
        cell = int(np.searchsorted(ends, at, side="right"))
        tunings = len(cells[cell].rounds) * len(cells[cell].grid)
        within = at - ends[cell] + len(r[cell])
        what = f"tuning score {within + 1}" if within < tunings else f"test row {within - tunings + 1}"
        return f"{cells[cell].name}, {what}"

    # A fit that failed on both sides is no evidence of agreement.
    both = [np.where(answers < 0, np.nan, answers) for answers in map(np.concatenate, (r, python))]
    return judge_exact(check, both[0], both[1], IDENTICAL, label)


def _judge_twin(scores: Scores, check: Check, cells: list[Cell]) -> Comparison:
    """Data sets are the replicates and protocols the points. A failure on one side only is a difference."""
    by_protocol = [[cell for cell in cells if counts_under(cell, protocol)] for protocol in PROTOCOLS]
    r, python = (
        np.array(
            [[accuracy(scores.outcomes[cell.task_name(engine)]) for cell in each] for each in by_protocol]
        ).T
        for engine in (R, PYTHON)
    )
    scored = ~(np.isnan(r) & np.isnan(python)).any(axis=1)
    one_sided = (np.isnan(r) != np.isnan(python)).any(axis=1)
    kept = scored | one_sided
    steps = [1 / len(scores.outcomes[cell.task_name(R)]["predicted"]) for cell in by_protocol[0]]
    return judge_paired(check, r[kept], python[kept], ACCURACY, list(PROTOCOLS), float(np.mean(steps)))
