"""The replayed forests against randomForest, scikit-learn and ranger: `python -m benchmarks.forest`.

Exits 1 if ours is under the floor or behind a peer, or if, at ten times the rows, it needs more memory than R
or slows down more.
"""

import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count, product
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import load_digits, make_classification, make_friedman1
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from benchmarks.measure import ROUNDS, Measurement, measure, processor
from parity import ReplayForest, ReplayForestRegressor, r
from parity.datasets.benchmark import present_sets, read_set
from parity.replay.forest.classification.preparing import class_weights

TREES = 100
ENGINES = ("R", "scikit-learn", "ranger", "ours")
SCRIPT = str(Path(__file__).with_suffix(".R").resolve())
FLOOR = 6.0

Rows = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Case:
    name: str
    rows: Rows
    trees: int = TREES


def bits(rows: int, columns: int, seed: int, random_labels: bool = False) -> Rows:
    rng = np.random.default_rng(seed)
    x = rng.integers(2, size=(rows, columns))
    return x.astype(float), rng.integers(2, size=rows) if random_labels else x.sum(axis=1) % 5


def clusters(rows: int, columns: int, seed: int) -> Rows:
    informative = min(columns, 5)
    return make_classification(
        rows, columns, n_informative=informative, n_redundant=0, flip_y=0.1, random_state=seed
    )


def has_whole_weights(rows: Rows) -> bool:
    return bool((class_weights(rows[1], None) == 1).all())


def first_sample(make: Callable[[int], Rows], whole: bool = True) -> Rows:
    """Whether R's class weights are exactly 1 depends on the class counts, so on the sample."""
    return next(rows for rows in map(make, count()) if has_whole_weights(rows) == whole)


def cases() -> list[Case]:
    mod_5, continuous = partial(bits, 4000, 11), partial(clusters, 4000, 20)
    found = [
        Case("ones mod 5", first_sample(mod_5)),
        Case("ones mod 5", first_sample(partial(bits, 10_000, 13))),
        Case("random labels", first_sample(partial(bits, 4000, 13, random_labels=True))),
        Case("ones mod 5", first_sample(mod_5, whole=False)),
        Case("clusters", first_sample(partial(clusters, 1000, 2))),
        Case("clusters", first_sample(partial(clusters, 1000, 8))),
        Case("clusters", first_sample(continuous)),
        Case("clusters", first_sample(continuous, whole=False)),
        Case("digits", load_digits(return_X_y=True)),
    ]
    for name in ("abalone", "wine-quality-white", "spambase"):
        if name in present_sets(None):
            rows = read_set(None, name)
            found.append(Case(name, (rows.x, rows.y)))
        else:
            print(f"not run: {name} (get it with `parity fetch --all`)")
    return found


def regression_cases() -> list[Case]:
    friedman = partial(make_friedman1, n_features=10, noise=1, random_state=0)
    found = [Case("Friedman 1", friedman(4000)), Case("Friedman 1", friedman(40_000), 10)]
    if "wine-quality-white" in present_sets(None):
        rows = read_set(None, "wine-quality-white")
        found.append(Case("wine quality as a number", (rows.x, rows.y + 3.0)))
    return found


def is_regression(rows: Rows) -> bool:
    return rows[1].dtype.kind == "f"


def forest_in_python(engine: str, rows: Rows, trees: int) -> Any:
    if engine == "ours":
        return (ReplayForestRegressor if is_regression(rows) else ReplayForest)(trees, random_state=1)
    if is_regression(rows):
        # R's mtry and nodesize. Its own defaults would take three times as long.
        return RandomForestRegressor(trees, max_features=1 / 3, min_samples_split=6, random_state=1)
    return RandomForestClassifier(trees, random_state=1)


def prepare(engine: str, rows: Rows, trees: int) -> Callable[[], Any]:
    x, y = rows
    fit: Callable[[int], Any]
    if engine in ("R", "ranger"):
        r.call(SCRIPT, "keep_rows", x, y, is_regression(rows))
        fit = partial(r.call, SCRIPT, "fit_random_forest" if engine == "R" else "fit_ranger")
    else:
        fit = partial(_fit_in_python, engine, rows)
    fit(1)
    return partial(fit, trees)


def _fit_in_python(engine: str, rows: Rows, trees: int) -> None:
    with warnings.catch_warnings(action="ignore"):
        forest_in_python(engine, rows, trees).fit(*rows)


def in_turns(fits: list[tuple[str, Rows]], trees: int = TREES) -> list[Measurement]:
    """The median of each fit's times. They take turns, so that a busy spell does not fall on one alone."""
    rounds = [[measure(prepare, *fit, trees, repeats=1) for fit in fits] for _ in range(ROUNDS)]
    return [sorted(runs, key=lambda run: run.seconds)[ROUNDS // 2] for runs in zip(*rounds, strict=True)]


def shape(rows: Rows) -> str:
    return "{:,} × {}".format(*rows[0].shape)


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def compare_speeds(chosen: list[Case]) -> list[str]:
    misses = []
    print_header("data", "size", "weights all 1", "R, s", *ENGINES[1:], f"MB: {', '.join(ENGINES)}")
    for case in chosen:
        theirs, ours = in_turns([("R", case.rows), ("ours", case.rows)], case.trees)
        others = {
            engine: measure(prepare, engine, case.rows, case.trees, repeats=1) for engine in ENGINES[1:3]
        }
        results = {"R": theirs, **others, "ours": ours}
        speeds = {engine: results["R"].seconds / result.seconds for engine, result in results.items()}
        print_row(
            case.name,
            shape(case.rows),
            "" if is_regression(case.rows) else "yes" if has_whole_weights(case.rows) else "no",
            f"{results['R'].seconds:.2f}",
            *(f"{speeds[engine]:.1f} ×" for engine in ENGINES[1:]),
            ", ".join(f"{result.megabytes:.0f}" for result in results.values()),
        )
        if speeds["ours"] < FLOOR:
            misses.append(f"{case.name}, {shape(case.rows)}: {speeds['ours']:.2f} × R, under {FLOOR:g} ×")
        if speeds["ours"] < max(speeds.values()):
            misses.append(f"{case.name}, {shape(case.rows)}: a peer is faster")
    return misses


def compare_growth() -> list[str]:
    misses = []
    print_header("data", "from", "to", "R's time", "our time", "R, MB", "ours, MB")
    for name, make, size, columns in (("ones mod 5", bits, 4000, 11), ("clusters", clusters, 4000, 20)):
        small, large = (first_sample(partial(make, rows, columns)) for rows in (size, 10 * size))
        their_start, theirs, our_start, ours = in_turns(list(product(("R", "ours"), (small, large))))
        their_growth, our_growth = theirs.seconds / their_start.seconds, ours.seconds / our_start.seconds
        memory = f"{theirs.megabytes:.0f}", f"{ours.megabytes:.0f}"
        print_row(name, shape(small), shape(large), f"{their_growth:.1f} ×", f"{our_growth:.1f} ×", *memory)
        if our_growth > their_growth:
            misses.append(f"{name}: at ten times the rows, our time grows faster than R's")
        if ours.megabytes >= theirs.megabytes:
            misses.append(f"{name}: at ten times the rows, we need more memory than R")
    return misses


def main() -> int:
    if reason := r.unavailable_reason():
        print(reason, file=sys.stderr)
        return 2
    # Compiled here, so that no measured process pays for it in memory.
    prepare("ours", first_sample(partial(bits, 4000, 11), whole=False), 1)
    prepare("ours", make_friedman1(), 1)
    print(f"{TREES} trees on one core of {processor()}. Speeds are R's CPU time over the engine's.")
    misses = compare_speeds(cases() + regression_cases()) + compare_growth()
    print("", *(f"MISSED: {miss}" for miss in misses), sep="\n")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
