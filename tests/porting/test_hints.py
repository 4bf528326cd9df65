"""Each hint against live R: it is offered where it mends, and not where it would mislead."""

import pytest
from example_table import PYTHON_START, R_START, table
from hint_examples import EXAMPLES, PYTHON_MORE, R_MORE
from silent_examples import SILENT

from parity.capture.running import Setting, record
from parity.porting.compare.own_code.explaining import hints_for
from parity.porting.hints import ENTRIES
from parity.porting.trace.account import judge
from parity.porting.trace.mending.editing import edited
from parity.porting.trace.options import Options
from parity.results import Cause, Verdict
from parity.verdicts.policy import Policy

pytestmark = pytest.mark.r


class Examples:
    """All in one script, as each is independent of the others. R runs once."""

    def __init__(self, folder, examples):
        self.folder, self.examples = folder, examples
        self.names = {name: f"v{number}" for number, name in enumerate(examples)}
        table().to_csv(folder / "d.csv", index=False)
        (folder / "a.R").write_text(R_START + R_MORE + self.lines(0, "<-"))
        self.r = record("R", folder / "a.R", Setting())

    def lines(self, form, sign):
        return "".join(f"{self.names[name]} {sign} {each[form]}\n" for name, each in self.examples.items())

    def port(self, form):
        return PYTHON_START + PYTHON_MORE + self.lines(form, "=")

    def judged(self, port):
        (self.folder / "port.py").write_text(port)
        python = record("Python", self.folder / "port.py", Setting())
        account = judge(
            self.r, python, Options(Policy.given(None, None, (), ()), {}, (), False, False, False)
        )
        assert account.errors == []
        return account

    def hints(self, account, name):
        [difference] = [each for each in account.differences if each.name == self.names[name]]
        return difference.hints

    def agrees(self, account, name):
        [variable] = [each for each in account.variables if each.r.name == self.names[name]]
        return variable.verdict == Verdict.EXACT


@pytest.fixture(scope="module")
def hinted(tmp_path_factory):
    examples = Examples(tmp_path_factory.mktemp("hints"), EXAMPLES)
    ported, mended = (examples.judged(examples.port(form)) for form in (1, 2))
    edits = [edit for each in ported.differences for hint in each.hints for edit in hint.edits]
    return examples, ported, mended, examples.judged(edited(examples.port(1).encode(), edits).decode())


@pytest.fixture(scope="module")
def silent(tmp_path_factory):
    examples = Examples(tmp_path_factory.mktemp("silent"), SILENT)
    return examples, examples.judged(examples.port(1))


def test_each_entry_has_both_examples():
    assert {each.id for each in ENTRIES} == {name.partition(":")[0] for name in EXAMPLES} == set(SILENT)


@pytest.mark.slow
@pytest.mark.parametrize("name", EXAMPLES)
def test_live_r_shows_the_gap_and_the_mend_closes_it(hinted, name):
    examples, ported, mended, after_edits = hinted
    hints = examples.hints(ported, name)
    assert [each.id for each in hints] == [name.partition(":")[0]]
    assert examples.agrees(mended, name)
    assert examples.agrees(after_edits, name) == bool(hints[0].edits)


@pytest.mark.slow
@pytest.mark.parametrize("name", SILENT)
def test_a_hint_is_silent_where_the_gap_has_another_reason(silent, name):
    examples, account = silent
    assert name not in [each.id for each in examples.hints(account, name)]


CODE = {
    "a.R": """analyse <- function(d) {
  # mad(d$y)
  s <- sd(d$y)
  list(spread = s, note = 'sd(', top = max(d$y))
}""",
    "a.py": """import numpy as np
def analyse(d):
    return {'spread': np.std(d.y), 'note': '', 'top': d.y.min()}""",
}


@pytest.mark.parametrize(
    ("output", "cause", "hints"),
    [
        ("spread", None, ["variance"]),
        ("spread", "ddof", ["variance"]),
        ("spread", "sign", []),
        ("top", None, []),
        ("note", None, []),
    ],
)
def test_in_compare_a_hint_is_for_its_own_output_and_fits_the_cause(output, cause, hints):
    assert [each.id for each in hints_for(output, CODE, cause and Cause(cause, ""))] == hints


def test_a_function_of_the_users_own_is_not_taken_for_rs():
    code = CODE | {"a.R": "sd <- function(x) diff(range(x))\n" + CODE["a.R"]}
    assert hints_for("spread", code, None) == []
