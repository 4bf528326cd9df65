"""Where and how the scripts run, and what the messages say when they cannot."""

import os
import shutil
import subprocess
import sys
import venv

import pytest
from typer.testing import CliRunner

from parity import InputError, trace
from parity.capture.running import Setting, find_rscript, record
from parity.cli import app


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text + "\n")


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    venv.create(folder, symlinks=True)
    return folder


PORT = """
import importlib.util, statistics, sys
assert not any(map(importlib.util.find_spec, ["parity", "numpy", "IPython"]))

def spread(values):
    return statistics.{}(values)

with open("data/x.txt") as file:
    x = [float(line) * float(sys.argv[2]) for line in file]
print(spread(x))
"""


@pytest.mark.r
def test_a_project_runs_from_its_root_with_arguments_in_its_own_environments(tmp_path, bare, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)
    script = (
        'x <- scan("data/x.txt") * as.numeric(commandArgs(TRUE)[2])\nstopifnot(Sys.getenv("OWN") == 1)\nsd(x)'
    )
    files = {
        "R/a.R": script,
        "py/right.py": PORT.format("stdev"),
        "py/wrong.py": PORT.format("pstdev"),
        "data/x.txt": "1.37\n2.91\n8.44",
        "own/Rscript": f'#!/bin/sh\nOWN=1 exec {find_rscript(None)} "$@"',
        ".Renviron": "R_PROFILE_USER=profile.R",
        "profile.R": "quit()",
    }
    write(tmp_path, files)
    (tmp_path / "own/Rscript").chmod(0o755)
    options = {"cwd": ".", "python": bare / "bin/python", "rscript": "own/Rscript"}
    words = [word for name, value in options.items() for word in (f"--{name}", str(value))]
    done = CliRunner().invoke(app, ["trace", "R/a.R", "py/right.py", *words, "--", "--scale", "2.5"])
    assert (done.exit_code, done.output.splitlines()[0]) == (0, "1 of 1 results agree.")
    found = trace("R/a.R", "py/wrong.py", arguments=["--scale", 2.5], **options).to_json()
    assert found["verdict"] == "different"
    assert found["first"]["python_line"] == 6


def test_a_notebook_runs_in_an_environment_with_no_ipython(tmp_path, bare, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    write(tmp_path, {"a.qmd": "```{python}\nfrom IPython.display import display\ndisplay(1)\n1 + 1\n```"})
    recording = record("Python", tmp_path / "a.qmd", Setting(python=str(bare / "bin/python")))
    assert (recording.error, recording.output) == (None, "1\n2\n")


ARGPARSE = (
    "import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument('table')\nparser.parse_args()"
)


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        ("a.py", "import absent_package", ["line 1", "--python"]),
        ("a.py", "open('data/x.csv')", ["--cwd"]),
        ("a.py", ARGPARSE, ["arguments are required: table", "after --"]),
        ("a.py", "import sys\nsys.argv[1]", ["line 2", "after --"]),
        pytest.param(
            "a.R", "1\nlibrary(absentPackage)", ["line 2", "--rscript", "--r-profile"], marks=pytest.mark.r
        ),
        pytest.param(
            "a.R", "read.csv(paste0(commandArgs(TRUE), '.csv'))", ["--cwd", "after --"], marks=pytest.mark.r
        ),
    ],
)
def test_a_failure_names_the_option_that_may_mend_it(tmp_path, name, code, expected):
    write(tmp_path, {name: code, ".Rprofile": ""})
    error = record("R" if name == "a.R" else "Python", tmp_path / name, Setting()).error
    assert [each for each in expected if each not in error] == []


def test_an_activated_environment_that_was_passed_over_is_named(tmp_path, bare, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", str(bare))
    write(tmp_path, {"a.py": "import absent_package"})
    assert f"--python {bare}/bin/python" in record("Python", tmp_path / "a.py", Setting()).error


@pytest.mark.r
def test_an_rscript_that_is_first_on_the_path_is_used_or_named(tmp_path, monkeypatch):
    shim = f'#!/bin/sh\ntouch {tmp_path}/.used\nexec {find_rscript(None)} "$@"'
    write(tmp_path, {"bin/Rscript": shim, "a.R": "sqrt(2)", "a.py": "print(2 ** 0.5)"})
    (tmp_path / "bin/Rscript").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    remarks = " ".join(trace(tmp_path / "a.R", tmp_path / "a.py").to_json()["remarks"])
    assert (tmp_path / ".used").exists() != (f"--rscript {shutil.which('Rscript')}" in remarks)


@pytest.mark.parametrize("option", ["python", "rscript", "cwd"])
def test_an_option_that_names_nothing_is_refused(tmp_path, option):
    write(tmp_path, {"a.R": "1", "a.py": "1"})
    with pytest.raises(InputError, match=f"--{option} names absent"):
        trace(tmp_path / "a.R", tmp_path / "a.py", **{"python": sys.executable, option: "absent"})


@pytest.mark.r
@pytest.mark.parametrize(
    "arguments", [("-e", "1"), ("--version",), ("-g", "x", "--args", "--encoding=a"), ("",)]
)
def test_arguments_reach_r_as_they_do_alone(tmp_path, arguments):
    write(tmp_path, {"a.R": "print(commandArgs(TRUE))"})
    command = [find_rscript(None), "a.R", *arguments]
    alone = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert record("R", tmp_path / "a.R", Setting(arguments=arguments)).output == alone.stdout


@pytest.mark.r
@pytest.mark.parametrize(
    ("code", "lacks"),
    [("library(absentPackage)", True), ("absentPackage::f()", True), ("stop('no package today')", False)],
)
def test_a_missing_package_is_known_in_any_language(tmp_path, code, lacks):
    # Not in this process, whose C library would keep the German messages for later tests.
    (tmp_path / ".Renviron").write_text("LANGUAGE=de\n")
    (tmp_path / "a.R").write_text(code)
    recording = record("R", tmp_path / "a.R", Setting())
    assert recording.lacks_package == lacks
    assert ("--rscript" in recording.error) == lacks
