"""`parity compare --r FILE.R --python FILE.py`."""

from dataclasses import replace
from pathlib import PurePosixPath

from parity.porting.inputs import Inputs
from parity.porting.own_tasks import run_python, run_r
from parity.porting.own_verdicts import Answers, judge_answers
from parity.porting.splits import TRAINING_SHARE, split_rows
from parity.porting.table import holds_classes
from parity.results import Block, Code, Figure, Judgement, Section, Text, Verdict
from parity.running.experiments import Experiment, Settings
from parity.running.tasks import Outcomes, Task, derive_seed
from parity.verdicts import Check, not_run
from parity.verdicts.panels import comparison_panel

RUNS = ("r", "r-again", "python")
PANELS_DRAWN = 24


class OwnCode(Experiment):
    name = "port"
    study = "compare"

    def __init__(self, inputs: Inputs) -> None:
        self.inputs, self.options = inputs, inputs.options
        self.files = {
            language: PurePosixPath(script.main).name for language, script in inputs.scripts.items()
        }
        self.scripts = {
            language: replace(script, outside=script.outside + self.options.token)
            for language, script in inputs.scripts.items()
        }
        self.title = f"{self.files['python']} against {self.files['r']}"
        self.size = round(TRAINING_SHARE * len(inputs.table))

    def checks(self, settings: Settings) -> list[Check]:
        """Their names and number are known only once the functions have returned."""
        return [Check(self.name, "results", "What the two functions return", Verdict.EXACT)]

    def plan(self, settings: Settings) -> list[Task]:
        """One trial each, so that code that fails or hangs does so once and not on every split."""
        return [self._task(0, run) for run in ("r", "python")]

    def follow_up(self, settings: Settings, outcomes: Outcomes) -> list[Task]:
        trials = [task.name for task in self.plan(settings)]
        if outcomes.why_missing(*trials):
            return []
        tasks = [self._task(replicate, run) for replicate in range(self.options.replicates) for run in RUNS]
        return [task for task in tasks if task.name not in trials]

    def _task(self, replicate: int, run: str) -> Task:
        language = run.removesuffix("-again")
        script = self.scripts[language]
        arguments = {
            "script": script,
            "seed": derive_seed(self.options.seed, "fit", replicate, run == "r-again"),
            "table": self.inputs.table,
            "target": self.options.target,
            "size": self.size,
            "run_seed": self.options.seed,
            "replicate": replicate,
        }
        function, packages = (run_r, ("base", *script.packages)) if language == "r" else (run_python, ())
        return Task(_name(replicate, run), function, arguments, self.files[language], packages)

    def judge(self, settings: Settings, outcomes: Outcomes) -> Judgement:
        [check], options, table = self.checks(settings), self.options, self.inputs.table
        replicates = range(options.replicates)
        setting = Text(
            f"Both functions got the same {options.replicates} random splits of {options.source}, each with "
            f"{self.size:,} training rows and {len(table) - self.size:,} test rows."
        )
        code = [
            Code(self.files[language], script.files[script.main].decode(errors="replace"))
            for language, script in self.inputs.scripts.items()
        ]
        blocks: list[Block] = [setting, *map(Text, options.notices)]
        if reason := outcomes.why_missing(*outcomes.failed, *outcomes.skipped):
            section = Section(self.name, self.study, self.title, [*blocks, *code])
            return Judgement(section, [not_run(check, reason)])

        target = table[options.target]
        r, again, python = ([outcomes[_name(replicate, run)] for replicate in replicates] for run in RUNS)
        truth = [target.iloc[split_rows(target, self.size, options.seed, each)[1]] for each in replicates]
        answers = Answers(r, again, python, truth)
        comparisons = judge_answers(check, answers, options, holds_classes(target))
        blocks.append(Text(_standard(answers.random, options.margin is not None)))
        drawn = sorted(comparisons, key=lambda each: each.passed)[:PANELS_DRAWN]
        if panels := [panel for each in drawn if (panel := comparison_panel(each))]:
            blocks.append(Figure("Python beside R.", panels))
        findings = [
            f"{verdict.capitalize()}: {', '.join(titles)}."
            for verdict in Verdict
            if (titles := [each.title for each in comparisons if each.verdict == verdict])
        ]
        return Judgement(Section(self.name, self.study, self.title, [*blocks, *code], findings), comparisons)


def _name(replicate: int, run: str) -> str:
    return f"split={replicate + 1}/{run}"


def _standard(random: bool, margin_given: bool) -> str:
    if random:
        return (
            "The R function uses random numbers, so what its seed changes must be equivalent. "
            "R ran twice on each split, to show how much its own seed matters."
        )
    if margin_given:
        return "The R function uses no random numbers. With --margin, equivalence over the splits is enough."
    return "The R function uses no random numbers, so Python must give its results on every split."
