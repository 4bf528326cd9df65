"""The docs' examples run, each page in a folder of its own that holds a copy of examples/."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")


def blocks(page, language):
    return list(re.finditer(rf"^```{language}\n(.*?)^```$", page, re.MULTILINE | re.DOTALL))


def python_of(path):
    """All of a page's Python, at the page's own line numbers."""
    page, script = path.read_text(encoding="utf-8"), ""
    for block in blocks(page, "python"):
        script += "\n" * (page.count("\n", 0, block.start(1)) - script.count("\n")) + block[1]
    return script


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if python_of(page)], ids=lambda page: page.name)
def test_a_pages_python_runs(folder, page):
    script = folder / f"{page.name}.py"
    script.write_text(python_of(page), encoding="utf-8")
    runpy.run_path(str(script), run_name="__main__")


@pytest.mark.r
def test_the_tutorials_commands_print_what_it_shows(folder):
    status = None
    session = "".join(block[1] for block in blocks(TUTORIAL, "console"))
    steps = re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]
    assert steps
    for command, *shown in map(str.splitlines, steps):
        finished = subprocess.run(
            command.replace("$?", str(status)), shell=True, capture_output=True, text=True
        )
        status = finished.returncode
        assert [line for line in shown if line != "..." and line not in finished.stdout] == [], finished
    assert status == 0


def test_the_tutorial_quotes_the_example_as_it_is():
    [quoted] = blocks(TUTORIAL, "r")
    assert quoted[1] in (ROOT / "examples" / "analysis.R").read_text()


def test_the_examples_pass_on_their_committed_recordings(folder):
    finished = subprocess.run(["pytest", "-q", "examples", "--parity-replay"], capture_output=True, text=True)
    assert (finished.returncode, "2 passed" in finished.stdout) == (0, True), finished.stdout
