import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from parity.porting import reopen
from parity.porting.inputs import Inputs, Options
from parity.porting.scripts import collect_script
from parity.porting.table import read_table

pytestmark = pytest.mark.r

EXAMPLES = Path(__file__).parents[2] / "examples"
PLOTS = read_table(EXAMPLES / "plots.csv")[0]
COINS = pd.DataFrame({"x": np.arange(2000.0), "side": pd.Categorical(["heads", "tails"] * 1000)})


def write_pair(folder, r, python):
    (folder / "mine.R").write_text(f"analyse <- function(train, test, seed) {{\n  {r}\n}}\n")
    (folder / "mine.py").write_text(f"import numpy as np\ndef analyse(train, test, seed):\n    {python}\n")
    return folder / "mine.R", folder / "mine.py"


def inputs_for(r, python, table=PLOTS, target="harvest", replicates=5, **options):
    scripts = {"r": collect_script(r, ".R"), "python": collect_script(python, ".py")}
    return Inputs(table, Options(source="data", target=target, replicates=replicates, **options), scripts)


def verdicts(judgement):
    return {each.id.partition("/")[2]: each.verdict for each in judgement.comparisons}


def test_the_faulty_example_is_caught_and_the_mended_one_passes(judge):
    faulty, mended = (
        judge(inputs_for(EXAMPLES / "analysis.R", EXAMPLES / f"{port}_port.py"))
        for port in ("faulty", "mended")
    )
    assert [each.title for each in faulty.comparisons if each.failed] == ["harvest_sd", "loam_p"]
    assert [each.passed for each in mended.comparisons] == [True] * 4


LINE = "np.polyval(np.polyfit(train.rain, train.harvest, 1), test.rain)"


@pytest.mark.parametrize(
    ("r", "python", "options", "expected"),
    [
        ("predict(lm(harvest ~ rain, train), test)", f"return {LINE}", {}, {"predictions": "exact"}),
        (
            "predict(lm(harvest ~ rain, train), test)",
            f"return {LINE} + 1e-3",
            {},
            {"predictions": "different"},
        ),
        ("set.seed(7); test$rain", "return test.rain + 0.1", {}, {"predictions": "different"}),
        ("test$rain", "return test.rain + 0.1", {"tolerance": 1e-3}, {"predictions": "exact"}),
        ("test$soil", "return list(test.soil)", {}, {"predictions": "exact"}),
        ("test$rain > 600", "return test.rain > 600", {}, {"predictions": "exact"}),
        ("c(NA, test$rain[-1])", "return test.rain", {}, {"predictions": "different"}),
        ("list(a = 1, b = seed)", "return {'b': seed, 'a': 1}", {}, {"a": "exact", "b": "exact"}),
        ("c(a = 1)", "return {'a': 1, 'b': 2}", {}, {"results": "different"}),
        ("c(a = 1)", "return test.rain", {}, {"results": "different"}),
        ("runif(1); c(df = 700)", "return {'df': 670}", {}, {"df": "different"}),
        ("runif(1); test$soil", "return ['none', *test.soil[1:]]", {}, {"predictions": "different"}),
        (
            "c(a = 1000 + mean(train$rain) + rnorm(1, 0, 0.001))",
            "return {'a': 1000 + test.rain.mean()}",
            {"replicates": 15},
            {"a": "equivalent", "a-distance": "different"},
        ),
        ("c(a = NA)", "return {'a': None}", {}, {"a": "inconclusive"}),
        ("mean(train$rain)", "return train.rain.mean() + 0.1", {"margin": 0.5}, {"value": "equivalent"}),
        (
            "c(noisy = mean(rnorm(1e4, 5)), fixed = sd(train$rain))",
            "return {'noisy': np.random.normal(5, 1, 10_000).mean(), 'fixed': np.std(train.rain)}",
            {},
            {"noisy": "equivalent", "fixed": "different"},
        ),
        (
            "test$harvest + 1 + rnorm(nrow(test), sd = 0.01)",
            "return test.harvest - 1 + np.random.normal(0, 0.01, len(test))",
            {},
            {"error": "equivalent", "mean": "different", "predictions": "different"},
        ),
    ],
)
def test_what_does_not_depend_on_chance_must_be_exact(judge, tmp_path, r, python, options, expected):
    assert verdicts(judge(inputs_for(*write_pair(tmp_path, r, python), **options))) == expected


@pytest.mark.parametrize(
    ("cut", "verdict"), [("test.x < 1000", "equivalent"), ("test.x >= 1000", "different")]
)
def test_equal_error_rates_do_not_pass_for_equal_predictions(judge, tmp_path, cut, verdict):
    r = "ifelse(xor(test$x < 1000, runif(nrow(test)) < 0.02), 'heads', 'tails')"
    python = f"return np.where(({cut}) ^ (np.random.random(len(test)) < 0.02), 'heads', 'tails')"
    judgement = judge(inputs_for(*write_pair(tmp_path, r, python), COINS, "side", replicates=25))
    assert verdicts(judgement) == {"error": "equivalent", "predictions": verdict}


@pytest.mark.parametrize(
    ("r", "python", "message"),
    [
        ("x <- 1\n  lm(absent ~ rain, train)", "return 1", "mine.R, line 3: object 'absent' not found"),
        ("1 +* 2", "return 1", "mine.R:2:6: unexpected"),
        ("library(absent)", "return 1", 'install.packages("absent")'),
        ("1:3", "return 1", "mine.R returned values of shape (3,). Return a prediction for each of the 48"),
        ("1", "return train['absent']", "mine.py, line 3: KeyError: 'absent'"),
        ("1", "import absent", "It ran in a temporary copy"),
        ("1", "return (", "mine.py, line 3: SyntaxError"),
        ("1", "raise SystemExit(0)", "mine.py, line 3: SystemExit"),
        ("1", "pass", "mine.py returned nothing"),
        ("1", "return {'a': [1, 2]}", "other than one number as 'a'"),
        ("1", "return 1\ndel analyse", "defines no function named analyse"),
    ],
)
def test_an_error_names_its_file_and_line(judge, tmp_path, r, python, message):
    [comparison] = judge(inputs_for(*write_pair(tmp_path, r, python))).comparisons
    assert comparison.verdict == "not run"
    assert message in comparison.detail


def parity_compare(folder, *options):
    files = ["--r", "mine.R", "--python", "mine.py", "--replicates", "5", "--jobs", "1"]
    command = [sys.executable, "-m", "parity", "compare", EXAMPLES / "plots.csv", "--target", "harvest"]
    return subprocess.run([*command, *files, *options], cwd=folder, capture_output=True, text=True)


def test_a_changed_helper_is_never_served_from_the_store_and_a_run_can_be_reopened(tmp_path):
    write_pair(
        tmp_path, "source(file.path('R', 'k.R')); k * nrow(train)", "from k import K; return K * len(train)"
    )
    (tmp_path / "R").mkdir()
    (tmp_path / "R" / "k.R").write_text("k <- 2")
    for k, status in ((2, 0), (3, 1)):
        (tmp_path / "k.py").write_text(f"K = {k}")
        assert parity_compare(tmp_path).returncode == status
    (tmp_path / "k.py").unlink()
    [experiment], settings = reopen(tmp_path / "parity-compare")
    assert [task.function(**task.arguments)["numbers"][0] for task in experiment.plan(settings)] == [224, 336]


def test_code_that_hangs_is_stopped_after_one_trial(tmp_path):
    write_pair(tmp_path, "repeat {}", "return 1")
    finished = parity_compare(tmp_path, "--time-limit", "1")
    assert (finished.returncode, "time limit of 1 s" in finished.stdout) == (1, True)
    results = json.loads((tmp_path / "parity-compare" / "results.json").read_text())
    assert len(results["sections"][0]["failures"]) <= 2


def test_a_model_and_code_together_are_bad_usage(tmp_path):
    finished = parity_compare(tmp_path, "--model", "svm")
    assert (finished.returncode, "Give either" in finished.stderr) == (2, True)


def test_a_change_that_no_key_can_see_is_noticed_and_a_bundle_has_just_the_runs_inputs(tmp_path):
    r, python = write_pair(tmp_path, "c(a = 1)", "import os; return {'a': float(os.environ['ANSWER'])}")

    def parity(*arguments, answer="1"):
        command = [sys.executable, "-m", "parity", *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"ANSWER": answer}, capture_output=True
        ).returncode

    compare = [
        "compare",
        EXAMPLES / "plots.csv",
        "--target=harvest",
        "--r",
        r,
        "--python",
        python,
        "--replicates=5",
        "--jobs=1",
    ]
    assert [parity(*compare), parity(*compare, answer="2"), parity(*compare, "--resume")] == [0, 1, 1]

    (tmp_path / "parity-compare/inputs/private.txt").touch()
    assert parity("bundle", "parity-compare") == 0
    names = zipfile.ZipFile(tmp_path / "parity-compare/bundle.zip").namelist()
    assert {name for name in names if name.startswith("inputs/")} == {
        f"inputs/{name}" for name in ("options.json", "table.csv", "r/mine.R", "python/mine.py")
    }
    (tmp_path / "parity-compare/inputs/python/mine.py").write_text("edited = True")
    assert parity("bundle", "parity-compare") == 2
