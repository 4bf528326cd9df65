"""The package outside its checkout. Its dependencies are borrowed from the running environment."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.fixture
def repository(tmp_path):
    """A git repository of the sources as they are now."""
    folder = tmp_path / "repository"
    for name in ("parity", "r_scripts"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "environment.yml", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for command in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m."],
    ):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.mark.r
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_parity_run_works_when_installed(repository, tmp_path, source):
    requirement, site = f"git+{repository.as_uri()}", tmp_path / "site"
    if source == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, repository], check=True)
        (requirement,) = tmp_path.glob("r_parity-*.whl")
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, requirement], check=True)
    shutil.rmtree(repository)

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    assert python("-c", "from parity.r.session import SCRIPTS; print(SCRIPTS)").strip() == str(
        site / "parity/r_scripts"
    )
    assert "Python agrees with R in 1 of 1" in python("-m", "parity", "run", "shlien-fig2", "--out", "out")
    assert "bundle.zip" in python("-m", "parity", "bundle", "out")


def test_make_says_what_to_install_where_there_is_no_conda(tmp_path):
    for name in ("Makefile", "environment.yml", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    done = subprocess.run(
        [shutil.which("make"), "report"], cwd=tmp_path, env={"PATH": ""}, capture_output=True, text=True
    )
    assert done.returncode != 0
    assert "needs conda, mamba or micromamba" in done.stderr
