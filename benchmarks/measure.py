"""CPU time and peak memory of one call, on one core. Memory is read from /proc, so this needs Linux."""

import gc
import multiprocessing
import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

# Where things take turns, the median of this many rounds counts.
ROUNDS = 3


@dataclass(frozen=True)
class Measurement:
    seconds: float
    # How far the call raised the process's resident memory, at its highest.
    megabytes: float


def measure(prepare: Callable[..., Callable[[], Any]], *arguments: Any, repeats: int = 3) -> Measurement:
    """In a fresh process, run `prepare(*arguments)` and measure the function that it returns.

    `prepare` must be importable. It should load and compile all that is needed, by a tiny fit.
    """
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["__main__", "numba", "pandas", "sklearn.ensemble"])
    with ProcessPoolExecutor(1, mp_context=context) as pool:
        return pool.submit(_measure_here, prepare, arguments, repeats).result()


def cpu_seconds(run: Callable[[], Any], repeats: int = 3) -> float:
    """The least CPU time of some calls in this process. Other work on the machine only ever adds to it."""
    times = []
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.process_time()
            run()
            times.append(time.process_time() - start)
    return min(times)


def processor() -> str:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return names[0] if names else "an unnamed processor"


def _measure_here(prepare: Callable[..., Any], arguments: tuple[Any, ...], repeats: int) -> Measurement:
    run = prepare(*arguments)
    gc.collect()
    # Sets the high-water mark back to the present level.
    Path("/proc/self/clear_refs").write_text("5")
    before = _peak_megabytes()
    seconds = cpu_seconds(run, 1)
    megabytes = _peak_megabytes() - before
    if repeats > 1:
        seconds = min(seconds, cpu_seconds(run, repeats - 1))
    return Measurement(seconds, megabytes)


def _peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6
