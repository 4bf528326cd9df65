"""An experiment that puts questions about the published table to the audit's code and to R."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pandas as pd

from parity.datasets.benchmark import results_path
from parity.datasets.tables import read_scores
from parity.errors import InputError
from parity.ranking.confirmation import judge_tables
from parity.ranking.question import Question
from parity.results import Block, Claim, Comparison, Judgement, Section, Status, Text, Verdict
from parity.running.experiments import Experiment, Settings
from parity.running.tasks import Outcomes, Task
from parity.studies.wainberg.tables import printed
from parity.studies.wainberg.tables.tasks import as_frame, compute
from parity.verdicts import Check, Tolerance, not_run

STUDY = "wainberg"
LANGUAGES = ("R", "Python")
SAME_ARITHMETIC = Tolerance("the same formulas on the same numbers differ only by rounding", relative=1e-9)

# One language's result for each part, by the part's name.
Answers = Mapping[str, pd.DataFrame]


@dataclass(frozen=True)
class Part:
    """Some columns of one of the audit's tables."""

    name: str
    title: str
    measure: str
    columns: list[str]
    ask: Callable[[pd.DataFrame], Question]
    tolerance: Tolerance = SAME_ARITHMETIC


@dataclass(frozen=True)
class Statement:
    name: str
    text: str
    # Whether it holds, and the evidence.
    test: Callable[[Answers], tuple[bool, str]]


@dataclass(frozen=True)
class TableExperiment(Experiment):
    name: str
    title: str
    parts: tuple[Part, ...]
    statements: tuple[Statement, ...]
    # Given the answers of each language that ran, of which there is at least one.
    present: Callable[[Mapping[str, Answers]], list[Block]]
    finding: Callable[[Answers], str] | None = None
    study: str = STUDY

    def checks(self, settings: Settings) -> list[Check]:
        return [Check(self.name, part.name, part.title, Verdict.EXACT) for part in self.parts]

    def claimed(self) -> dict[str, str]:
        return {f"{self.name}/{statement.name}": statement.text for statement in self.statements}

    def plan(self, settings: Settings) -> list[Task]:
        scores = _published_scores(settings.data)
        return [
            Task(
                f"{part.name}/{language}",
                compute,
                {"language": language, "table": part.measure, "question": part.ask(scores)},
                language,
                () if language != "R" else ("moments",) if "normality_p" in part.columns else ("base",),
            )
            for part in self.parts
            for language in LANGUAGES
        ]

    def judge(self, settings: Settings, outcomes: Outcomes) -> Judgement:
        lacks = {
            language: outcomes.why_missing(*(f"{part.name}/{language}" for part in self.parts))
            for language in LANGUAGES
        }
        answers = {
            language: {part.name: _answer(part, language, outcomes) for part in self.parts}
            for language in LANGUAGES
            if lacks[language] is None
        }
        lack = lacks["Python"] or lacks["R"] or ""
        comparisons = [
            _compare(check, part, outcomes)
            for check, part in zip(self.checks(settings), self.parts, strict=True)
        ]
        claims = [
            Claim(claim, STUDY, self.name, statement.text, *_assess(statement, answers, lack))
            for claim, statement in zip(self.claimed(), self.statements, strict=True)
        ]
        blocks: list[Block] = self.present(answers) if answers else [Text(lack)]
        findings = [self.finding(either(answers))] if self.finding and answers else []
        return Judgement(Section(self.name, STUDY, self.title, blocks, findings), comparisons, claims)


def either(answers: Mapping[str, Answers]) -> Answers:
    """For what is shown only once: the comparisons say whether the other language agrees."""
    return answers.get("Python") or answers["R"]


def _published_scores(data: str | None) -> pd.DataFrame:
    path = results_path(data)
    scores, _ = read_scores(path)
    if scores.shape[1] != printed.CLASSIFIERS or not set(printed.FRIEDMAN_RANKS.index) <= set(scores):
        raise InputError(f"{path} is not the benchmark's table of results. Get that with `parity fetch`.")
    return scores


def _answer(part: Part, language: str, outcomes: Outcomes) -> pd.DataFrame:
    return as_frame(outcomes[f"{part.name}/{language}"])[part.columns]


def _compare(check: Check, part: Part, outcomes: Outcomes) -> Comparison:
    if lack := outcomes.why_missing(*(f"{part.name}/{language}" for language in LANGUAGES)):
        return not_run(check, lack)
    return judge_tables(
        check, _answer(part, "R", outcomes), _answer(part, "Python", outcomes), part.tolerance
    )


def _assess(statement: Statement, answers: Mapping[str, Answers], lack: str) -> tuple[Status, str]:
    """Reproduced only if it holds in every language that ran."""
    if not answers:
        return Status.NOT_RUN, lack
    tests = {language: statement.test(tables) for language, tables in answers.items()}
    status = Status.REPRODUCED if all(holds for holds, _ in tests.values()) else Status.NOT_REPRODUCED
    if len(set(tests.values())) > 1:
        return status, " ".join(f"In {language}: {evidence}" for language, (_, evidence) in tests.items())
    where = "In R and in Python" if len(tests) > 1 else f"In {next(iter(tests))} alone"
    return status, f"{where}: {next(iter(tests.values()))[1]}"
