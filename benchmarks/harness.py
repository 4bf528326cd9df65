"""What the harness itself costs: `python -m benchmarks.harness`, on an otherwise idle machine.

Exits 1 if a target is missed.
"""

import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import processor
from benchmarks.workloads import Trivial, forests_in_r
from parity.report import write_report
from parity.running.experiments import Experiment, Settings
from parity.running.runner import run_experiments

STORED_TASKS = 50_000


@dataclass(frozen=True)
class Timed:
    wall: float
    in_tasks: float


def timed_run(experiment: Experiment, folder: Path, jobs: int) -> Timed:
    """From planning to the written report, with the start of the workers."""
    started = time.perf_counter()
    results = run_experiments([experiment], Settings(), folder, jobs=jobs)
    write_report(results, folder)
    wall = time.perf_counter() - started
    if results.failures:
        sys.exit(f"The workload did not run: {results.failures[0].reason}")
    return Timed(wall, sum(timing.seconds for timing in results.sections[0].timings))


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        one, two = (timed_run(forests_in_r(), Path(scratch, f"jobs-{jobs}"), jobs) for jobs in (1, 2))
        timed_run(Trivial(STORED_TASKS), Path(scratch, "large"), 2)
        resumed = timed_run(Trivial(STORED_TASKS), Path(scratch, "large"), 2)
    speed_up, overhead = one.wall / two.wall, one.wall / one.in_tasks - 1
    print(
        f"On {processor()}: R's fits take {one.in_tasks:.1f} s, one job {one.wall:.1f} s, two "
        f"{two.wall:.1f} s."
    )
    lines = {
        f"two jobs are {speed_up:.2f} times as fast as one (at least 1.7)": speed_up >= 1.7,
        f"the harness adds {overhead:.1%} to the fits (under 10%)": overhead < 0.1,
        f"{STORED_TASKS:,} stored tasks resume in {resumed.wall:.1f} s (about 10)": resumed.wall < 12,
    }
    for line, met in lines.items():
        print(f"{'met   ' if met else 'MISSED'}  {line}")
    return 0 if all(lines.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
