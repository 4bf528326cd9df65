"""Text with a line for each row, at sizes on both sides of each limit on what is taken apart."""

import pytest

from parity import Trace
from parity.capture.running import Setting, record
from parity.porting.trace.account import judge
from parity.porting.trace.options import Options
from parity.verdicts.policy import Allowance

pytestmark = pytest.mark.r
SCRIPT = """
all <- data.frame(id = 1:({rows} + 1), x = sin(1:({rows} + 1)) * 10)
all$name <- paste0("site_", all$id)
all$band <- ifelse(all$x > 5, "high", ifelse(all$x < -5, "low", "mid"))
kept <- all[all$id <= {rows}, ]
{shown}
"""
PORT = """
import math
levels = [math.sin(number) * 10 for number in range(1, {rows} + 2)]
bands = ["high" if each > 5 else "low" if each < -5 else "mid" for each in levels]
stop = {rows}
{mistake}
lines = []
for number, (level, band) in enumerate(zip(levels[:stop], bands), 1):
    site = f"site_{{number}}"
    lines.append({line})
{shown}
"""
# A line in R, and in the port.
LINES = {
    "label and number": ('sprintf("%s %.6f", kept$band, kept$x)', 'f"{band} {level:.6f}"'),
    "id and number": (
        'sprintf("%d: %.3f %s", kept$id, kept$x, kept$band)',
        'f"row {number} -> {level:.4f} ({band})"',
    ),
    "name and label": ('paste(kept$name, "is", kept$band)', 'f"{site}: {band}"'),
    "label alone": ("kept$band", "band"),
}
LAYOUTS = {
    "file": ('writeLines({}, "r.txt")', 'open("port.txt", "w").write("\\n".join(lines))'),
    "text": ("writeLines({})", 'print("\\n".join(lines))'),
    "loops": (
        "for (line in {}) cat(line, '\\n')",
        "for line in lines:\n    print(line)",
    ),
}
MISTAKES = {
    "a label": 'bands[stop - 2] = "mid" if bands[stop - 2] != "mid" else "low"',
    "two labels swapped": (
        "other = max(at for at in range(stop) if bands[at] != bands[stop - 1])\n"
        "bands[other], bands[stop - 1] = bands[stop - 1], bands[other]"
    ),
    "a row more": "stop += 1",
    "a row less": "stop -= 1",
}
CASES = [
    *((12, line, layout) for line in LINES for layout in LAYOUTS),
    (120, "id and number", "text"),
    (2200, "id and number", "file"),
    (2200, "name and label", "text"),
    (21000, "label and number", "file"),
]


def recorded(language, code, folder):
    folder.mkdir()
    (script := folder / ("a.R" if language == "R" else "port.py")).write_text(code)
    return record(language, script, Setting())


@pytest.mark.parametrize(("rows", "line", "layout"), CASES)
def test_the_right_port_passes_and_each_mistake_fails(rows, line, layout, tmp_path):
    shown = LAYOUTS[layout][0].format(LINES[line][0])
    r = recorded("R", SCRIPT.format(rows=rows, shown=shown), tmp_path / "r")
    for name, mistake in {"none": "", **MISTAKES}.items():
        port = PORT.format(rows=rows, mistake=mistake, line=LINES[line][1], shown=LAYOUTS[layout][1])
        found = Trace(judge(r, recorded("Python", port, tmp_path / name), Options()))
        assert not found.account.errors
        assert bool(found) == (name == "none"), (name, found)


@pytest.mark.parametrize(
    ("line", "is_stated"), [("{band} {level:.6f}", False), ("{band} at {level:.6f}", True)]
)
def test_other_words_in_a_very_long_text_are_stated(line, is_stated, tmp_path):
    shown = LAYOUTS["text"][0].format(LINES["label and number"][0])
    r = recorded("R", SCRIPT.format(rows=21000, shown=shown), tmp_path / "r")
    port = PORT.format(rows=21000, mistake="", line=f'f"{line}"', shown=LAYOUTS["text"][1])
    found = Trace(judge(r, recorded("Python", port, tmp_path / "port"), Options()))
    assert found, found
    assert (Allowance.LONG_TEXT in found.to_json()["allowances"]) == is_stated


def test_an_excerpt_with_more_rows_than_rs_lines_is_stated(tmp_path):
    shown = LAYOUTS["text"][0].format(LINES["label and number"][0])
    r = recorded("R", SCRIPT.format(rows=12, shown=shown), tmp_path / "r")
    for rows in (12, 13):
        shown = f"import pandas as pd\nprint(pd.DataFrame({{'band': bands, 'level': levels}}).head({rows}))"
        port = PORT.format(rows=12, mistake="", line="site", shown=shown)
        found = Trace(judge(r, recorded("Python", port, tmp_path / str(rows)), Options()))
        assert found, found
        assert (Allowance.EXCERPT in found.to_json()["allowances"]) == (rows == 13)
