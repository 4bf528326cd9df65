"""Run with `pytest examples`. Where there is no R, its answers come from r-recordings/."""

import runpy
from pathlib import Path

import pandas as pd
import pytest

from parity import assert_parity, compare

HERE = Path(__file__).parent
PLOTS = pd.read_csv(HERE / "plots.csv", dtype={"soil": "category"})
TRAIN, TEST = PLOTS[:120], PLOTS[120:]


@pytest.fixture(scope="module")
def in_r(r):
    return r.source("analysis.R").call("analyse", TRAIN, TEST, seed=1)


def in_python(port):
    return runpy.run_path(str(HERE / port))["analyse"](TRAIN, TEST, seed=1)


def test_the_mended_port_gives_rs_numbers(in_r):
    assert_parity(in_r, in_python("mended_port.py"))


def test_the_faulty_port_is_caught(in_r):
    result = compare(in_r, in_python("faulty_port.py"))
    wrong = {point.label for point in result.points if point.verdict == "different"}
    assert wrong == {"[harvest_sd]", "[loam_p]"}
