"""What a run would do, and roughly how long it would take."""

from collections.abc import Sequence
from pathlib import Path

from parity.running.executors import available_cores
from parity.running.experiments import Experiment, Settings
from parity.running.runner import open_plan


def describe_work(experiments: Sequence[Experiment], settings: Settings, out: Path, jobs: int | None) -> str:
    lines = [f"{'experiment':<22}{'tasks':>8}{'stored':>8}{'to run':>8}{'on one core':>14}"]
    costs: dict[str, float] = {}
    with open_plan(experiments, settings, out, jobs=1) as plan:
        notes = list(plan.without_data.values())
        for experiment in experiments:
            entries = plan.ledger.entries(experiment.name)
            pending = {entry.key: entry.task.cost for entry in entries if entry.pending}
            stored = sum(entry.finished is not None for entry in entries)
            time = "no data" if experiment.name in plan.without_data else _duration(sum(pending.values()))
            lines.append(f"{experiment.name:<22}{len(entries):>8,}{stored:>8,}{len(pending):>8,}{time:>14}")
            notes += [entry.skipped for entry in entries if entry.skipped]
            costs |= pending
    workers = jobs or available_cores()
    total, longest = sum(costs.values()), max(costs.values(), default=0)
    lines.append(
        f"\n{len(costs):,} tasks to run. Estimate: {_duration(total)} on one core, "
        f"{_duration(max(total / workers, longest))} on {workers}. The longest takes {_duration(longest)}."
    )
    return "\n".join(lines + [f"Would not run: {note}" for note in dict.fromkeys(notes)])


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"
