"""Ports as their authors write them, with no options: each right one passes, and no wrong one."""

from dataclasses import replace

import pytest
from script_corpus import cases

from parity import Trace

pytestmark = pytest.mark.r
CASES = cases("scripts", "blind", "projects", "reports")


@pytest.mark.parametrize("name", CASES)
def test_the_right_port_passes_and_each_mistake_fails(name, tmp_path):
    case = CASES[name]
    r = case.record_r(tmp_path / "r")
    right = Trace(case.judge(r, tmp_path / "right"))
    assert right.verdict == "exact", right
    for at, port in enumerate(case.others):
        other = Trace(replace(case, files=case.files | {"port.py": port}).judge(r, tmp_path / f"other{at}"))
        assert other.verdict == "exact", other
    for at, mistake in enumerate(case.mistakes):
        wrong = Trace(case.judge(r, tmp_path / f"wrong{at}", mistake))
        found = wrong.to_json()
        assert (found["errors"], wrong.verdict == "exact") == ([], False), (mistake, wrong)
        if case.place:
            first = found["first"]
            places = [f"{first[f'{side}_file']}:{first[f'{side}_line']}" for side in ("r", "python")]
            assert (*places, case.place[2] and first["round"]) == case.place, wrong
