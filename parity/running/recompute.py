"""Run one task of a finished run again, and check it against the stored value."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from parity.errors import InputError, ParityError
from parity.running.experiments import Experiment, Settings
from parity.running.runner import enter_follow_ups, open_plan
from parity.running.store import Store
from parity.running.values import decode_value, encode_value


@dataclass(frozen=True)
class Recomputed:
    # The parts of the value that did not come out bit for bit the same.
    differing: list[str]
    # The inputs, code and versions here are those of the run.
    same_key: bool


def recompute_task(
    experiments: Sequence[Experiment], settings: Settings, folder: Path, task_id: str, key: str
) -> Recomputed:
    stored = Store(folder).load(key)
    if stored is None:
        raise InputError(f"The stored result of {task_id} is missing or damaged: {Store(folder).path(key)}")
    owners = [experiment for experiment in experiments if task_id.startswith(f"{experiment.name}/")]
    with open_plan(owners, settings, folder, jobs=1) as plan:
        if plan.without_data:
            raise InputError(" ".join(plan.without_data.values()))
        entries = {entry.id: entry for owner in owners for entry in plan.ledger.entries(owner.name)}
        if task_id not in entries and not any(entry.pending for entry in entries.values()):
            enter_follow_ups(owners, settings, plan)
            entries = {entry.id: entry for owner in owners for entry in plan.ledger.entries(owner.name)}
        if task_id not in entries:
            raise InputError(f"This release plans no task {task_id}. Use the release that the report names.")
        entry = entries[task_id]
        if entry.skipped:
            raise ParityError(entry.skipped)
        ((_, attempt),) = plan.executor.run([entry.task], None)
    if isinstance(attempt, str):
        return Recomputed([f"the whole value, as the task failed: {attempt}"], entry.key == key)
    before, now = decode_value(stored.content), decode_value(attempt.content)
    differing = [
        name
        for name in {**before, **now}
        if name not in before
        or name not in now
        or encode_value({name: before[name]}) != encode_value({name: now[name]})
    ]
    return Recomputed(differing, entry.key == key)
