"""What a trace costs, as ratios to the two scripts run alone: `python -m benchmarks.trace [--quick]`."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.measure import ROUNDS, processor
from parity.capture.running import find_rscript

MOST_TIME, SECONDS_ALLOWED, MOST_MEMORY = 2.0, 2.0, 1.5
COLUMNS = 20
# A script's text in R and in Python, given whether the port has a fault.
Pair = Callable[[bool], tuple[str, str]]


class Cost(NamedTuple):
    seconds: float
    # Of the largest process.
    megabytes: float
    status: int


def edits(rows: int, statements: int) -> Pair:
    """A table whose columns are computed from each other, again and again."""

    def scripts(has_fault: bool) -> tuple[str, str]:
        r = [f"d <- as.data.frame(sapply(1:{COLUMNS}, function(k) sqrt(seq_len({rows}) + k)))"]
        python = [
            "import numpy as np, pandas as pd",
            f"rows = np.arange(1, {rows} + 1)",
            f"d = pd.DataFrame({{f'V{{k}}': np.sqrt(rows + k) for k in range(1, {COLUMNS + 1})}})",
        ]
        for step in range(statements):
            made, used = step % COLUMNS + 1, (step + 7) % COLUMNS + 1
            factor = 0.51 if has_fault and step == 2 else 0.5
            r.append(f"d$V{made} <- (d$V{made} + d$V{used}) * 0.5")
            python.append(f"d['V{made}'] = (d.V{made} + d.V{used}) * {factor}")
        return "\n".join([*r, "print(colMeans(d))\n"]), "\n".join([*python, "print(d.mean())\n"])

    return scripts


def calls(count: int) -> Pair:
    """A small function in a long loop."""

    def scripts(has_fault: bool) -> tuple[str, str]:
        r = f"step <- function(x) sqrt(x) / 3\ns <- 0\nfor (i in 1:{count}) s <- s + step(i)\nprint(s)\n"
        python = f"def step(x):\n    return x**0.5 / {3.1 if has_fault else 3}\ns = 0\n"
        return r, python + f"for i in range(1, {count} + 1):\n    s += step(i)\nprint(s)\n"

    return scripts


def lines(count: int) -> Pair:
    """A loop that prints a result in each round."""

    def scripts(has_fault: bool) -> tuple[str, str]:
        r = f"s <- 0\nfor (i in 1:{count}) {{\n  s <- s + sqrt(i) / 3\n"
        r += '  cat("round", i, "total", s, "\\n")\n}\n'
        python = f"s = 0\nfor i in range(1, {count} + 1):\n    s += i**0.5 / {3.1 if has_fault else 3}\n"
        return r, python + "    print(f'round {i} total {s:.4f}')\n"

    return scripts


def cases(is_quick: bool) -> Iterator[tuple[str, Pair]]:
    yield "30 edits of 100,000 rows", edits(100_000, 30)
    yield "1,000 edits of 100,000 rows", edits(100_000, 1000)
    yield "10 million calls", calls(10**7)
    yield "1,000 printed lines", lines(1000)
    if not is_quick:
        yield "30 edits of a million rows", edits(10**6, 30)
        yield "1,000 edits of a million rows", edits(10**6, 1000)


def cost(command: list[str], folder: Path) -> Cost:
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, os.waitstatus_to_exitcode(status))


def one_round(pair: Pair) -> tuple[Cost, Cost, Cost]:
    """The two scripts alone, a trace of the right port, and one of the port with a fault."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for file, text in zip(("a.R", "right.py", "wrong.py"), (*pair(False), pair(True)[1]), strict=True):
            (folder / file).write_text(text)
        r, python = cost([find_rscript(None), "a.R"], folder), cost([sys.executable, "right.py"], folder)
        alone = Cost(
            r.seconds + python.seconds, max(r.megabytes, python.megabytes), r.status or python.status
        )
        trace = [sys.executable, "-m", "parity", "trace", "a.R"]
        return alone, cost([*trace, "right.py"], folder), cost([*trace, "wrong.py"], folder)


def seconds_of(runs: Sequence[Cost]) -> float:
    return median(run.seconds for run in runs)


def describe(runs: Sequence[Cost]) -> str:
    each = ", ".join(f"{run.seconds:.1f}" for run in runs)
    return f"{seconds_of(runs):.1f} s ({each}), {max(run.megabytes for run in runs):.0f} MB"


def holds(traced: Sequence[Cost], alone: Sequence[Cost], status: int) -> bool:
    most_memory = MOST_MEMORY * min(run.megabytes for run in alone)
    return (
        seconds_of(traced) <= MOST_TIME * seconds_of(alone) + SECONDS_ALLOWED
        and all(run.megabytes <= most_memory and run.status == status for run in traced)
        and not any(run.status for run in alone)
    )


def main() -> int:
    print(f"The median of {ROUNDS} CPU times, and the largest process's memory, on {processor()}.")
    misses = []
    for name, pair in cases("--quick" in sys.argv):
        # They take turns, so that a busy spell does not fall on one alone.
        alone, right, wrong = zip(*(one_round(pair) for _ in range(ROUNDS)), strict=True)
        print(f"{name}\n  alone: {describe(alone)}")
        for title, traced, status in (("right", right, 0), ("with a fault", wrong, 1)):
            print(f"  {title}: {describe(traced)}", flush=True)
            if not holds(traced, alone, status):
                misses.append(f"{name}, {title}")
    print("", *(f"MISSED: {miss}" for miss in misses), sep="\n")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
