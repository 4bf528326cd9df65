"""What a trace leaves unchecked in a result that agrees, it says; and it says so only then."""

import pytest

from parity import trace
from parity.verdicts.policy import Allowance

pytestmark = pytest.mark.r
SERIES = "print(sqrt(ts(c(2, 3, 5), start = c(2021, 11), frequency = 12)))"
ROOTS = "import pandas as pd\nroots = pd.Series([2, 3, 5]) ** 0.5\n"
LOAN = 'for (years in c(10, 20)) cat(years, "years:", 1000 * 1.03^years, "\\n")'
GROWING = "for term in (10, 20):\n    print"
LAST_DAY = 'days <- as.Date("2024-03-28") + 0:3\ncat("Last:", format(max(days)), "\\n")'
DAY = "from datetime import date, timedelta\nlast = date(2024, 3, 28) + timedelta(3)\n"
# R's script, a port that needs the allowance, and one that does not.
CASES = {
    Allowance.NO_PERIODS: (
        SERIES,
        ROOTS + "print(roots)",
        ROOTS + "print(roots.set_axis(pd.period_range('2021-11', periods=3, freq='M')))",
    ),
    Allowance.NO_SETTING: (
        LOAN,
        GROWING + "('balance', 1000 * 1.03**term)",
        GROWING + "(term, 'balance', 1000 * 1.03**term)",
    ),
    Allowance.MORE_IN_TEXT: (
        LOAN,
        GROWING + "(term, 'balance', 1000 * 1.03**term, 'of it interest', 1000 * 1.03**term - 1000)",
        GROWING + "(term, 'balance', 1000 * 1.03**term)",
    ),
    Allowance.DATE_FORMAT: (LAST_DAY, DAY + "print(f'Last: {last:%d %B %Y}')", DAY + "print('Last:', last)"),
}


@pytest.mark.parametrize("allowance", CASES, ids=lambda each: each.name)
def test_it_is_stated_where_it_is_used(allowance, tmp_path):
    for name, code in zip(("a.R", "free.py", "close.py"), CASES[allowance], strict=True):
        (tmp_path / name).write_text(code + "\n")
    free, close = (trace(tmp_path / "a.R", tmp_path / name) for name in ("free.py", "close.py"))
    assert free, free
    assert close, close
    assert allowance in free.to_json()["allowances"]
    assert allowance not in close.to_json()["allowances"]


@pytest.mark.parametrize(("shift", "passes"), [(0, True), (0.02, False)])
def test_a_very_long_text_is_compared_to_the_digits_that_both_print(shift, passes, tmp_path):
    (tmp_path / "a.R").write_text('for (i in 1:22000) cat(sprintf("%.2f\\n", sqrt(i)))\n')
    port = f"for i in range(1, 22001):\n    print('%.4f' % (i**0.5 + {shift} * (i == 15000)))\n"
    (tmp_path / "port.py").write_text(port)
    found = trace(tmp_path / "a.R", tmp_path / "port.py")
    assert bool(found) == passes, found


def test_where_only_a_variable_differs_the_option_that_is_named_lets_the_port_pass(tmp_path):
    (tmp_path / "a.R").write_text("x <- sort(c(3.5, 1.25, 2.75))\nprint(mean(x))\n")
    (tmp_path / "port.py").write_text("x = [3.5, 1.25, 2.75]\nprint(sum(x) / 3)\n")
    found = trace(tmp_path / "a.R", tmp_path / "port.py")
    assert not found
    assert "give --ignore x." in " ".join(repr(found).split())
    assert trace(tmp_path / "a.R", tmp_path / "port.py", ignore="x")
