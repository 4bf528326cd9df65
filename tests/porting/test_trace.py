import json
import subprocess
import sys
import zipfile

import pytest
from example_table import R_START, after_start, table
from script_pairs import PAIRS, marked_line, python_form

from parity import InputError, trace

pytestmark = pytest.mark.r


def write(folder, r, python):
    table().to_csv(folder / "d.csv", index=False)
    (folder / "a.R").write_text(r + "\n")
    (folder / "port.py").write_text(python + "\n")


def traced(folder, r, python, **options):
    write(folder, r, python)
    found = trace(folder / "a.R", folder / "port.py", **options)
    return found.to_json() | {"text": repr(found)}


def verdicts(found):
    return {each["name"]: each["verdict"] for each in found["variables"]}


@pytest.mark.parametrize("name", PAIRS)
def test_a_planted_mistake_is_found_on_its_line_with_its_cause_and_the_right_port_passes(tmp_path, name):
    r, python = R_START + PAIRS[name][0], after_start(PAIRS[name][1])
    found = traced(tmp_path, r, python_form(python, False))
    cause = None if name.startswith("none") else name.partition(",")[0]
    assert found["errors"] == []
    assert [found["first"][key] for key in ("r_line", "python_line", "cause")] == [
        marked_line(r),
        marked_line(python),
        cause,
    ]
    assert [each["uses"] for each in found["differences"]].count([]) == 1, found["text"]
    right = traced(tmp_path, r, python_form(python, True))
    assert right["verdict"] == "exact", right["text"]


# NumPy hands the memory of the square roots on to the new array.
STALE = "np.empty(len(np.sqrt(np.arange(2.0, n + 2))))"


@pytest.mark.parametrize(
    ("r_blank", "python_blank", "rows"),
    [
        ("numeric(n)", STALE, 60),
        ("rep(NA, n)", STALE, 60),
        ("numeric(n)", "np.full(n, np.nan)", 60),
        ("rep(NA_real_, n)", "np.zeros(n)", 60),
        ("numeric(n)", "[None] * n", 60),
        ("numeric(n)", "np.full(n, np.nan)", 5000),
    ],
)
def test_what_a_vector_holds_before_it_is_filled_is_not_blamed(tmp_path, r_blank, python_blank, rows):
    r = f"n <- {rows}\ncapped <- {r_blank}\nfor (i in 1:n) capped[i] <- min(log(i + 1), 3)\nsum(capped)"
    python = (
        f"import numpy as np\nn = {rows}\ncapped = {python_blank}\nfor i in range(n):\n"
        "    capped[i] = min(np.log(i + 2), 3.5)\nprint(sum(capped))"
    )
    found = traced(tmp_path, r, python)
    assert (found["first"]["r_line"], found["first"]["python_line"]) == (3, 5), found["text"]
    assert "R 3, Python 3.0" in found["text"]
    # log(21) is the first above 3, and the sample of 5,000 rows has every tenth.
    assert found["first"]["round"] == (20 if rows == 60 else 21)


def test_a_placeholder_that_stays_in_the_result_is_blamed(tmp_path):
    r = "growth <- rep(NA, 30)\nfor (i in 2:30) growth[i] <- log(i)\nprint(mean(growth, na.rm = TRUE))"
    python = (
        "import numpy as np\ngrowth = np.zeros(30)\nfor i in range(1, 30):\n"
        "    growth[i] = np.log(i + 1)\nprint(np.nanmean(growth))"
    )
    first = traced(tmp_path, r, python)["first"]
    assert (first["r_line"], first["python_line"]) == (1, 2)


def test_errors_that_cancel_in_a_total_do_not_hide_the_first_round(tmp_path):
    r, python = PAIRS["float32"]
    found = traced(tmp_path, R_START + r, python_form(after_start(python), False))
    assert found["first"]["round"] == 1


def test_a_transposed_matrix_is_named_where_it_changes_a_result(tmp_path):
    r = R_START + "m <- matrix(x[1:12], nrow = 3)\ntotals <- rowSums(m)"
    python = after_start("m = x[:12].reshape(4, 3){|.T}\ntotals = m.sum(axis=1)")
    found = traced(tmp_path, r, python_form(python, False))
    assert found["first"]["name"] == "totals"
    assert "made from m (line 4), whose values the port lays out" in " ".join(found["text"].split())
    assert traced(tmp_path, r, python_form(python, True))["verdict"] == "exact"


def test_what_follows_is_set_apart_from_what_is_independent(tmp_path):
    r = "x <- c(1.5, 2, 7.25)\na <- sd(x)\nhelper <- a / 2\nb <- helper + 1\nc2 <- max(x)\nfine <- min(x)"
    python = (
        "import numpy as np\nx = np.array([1.5, 2, 7.25])\nc2 = x.sum()\na = x.std()\nb = a / 2 + 1\nfine "
        "= x.min()"
    )
    found = traced(tmp_path, r, python)
    assert [(each["name"], each["follows"]) for each in found["differences"]] == [
        ("a", None),
        ("b", "a"),
        ("c2", None),
    ]
    assert verdicts(found) == {
        "x": "exact",
        "a": "different",
        "b": "different",
        "c2": "different",
        "fine": "exact",
        "helper": "not run",
    }


def test_a_result_with_no_counterpart_denies_a_pass_unless_it_is_accepted(tmp_path):
    r = "x <- c(1.37, 2.11, 7.93)\nprint(mean(x))\nprint(mad(x))"
    python = "x = [1.37, 2.11, 7.93]\nprint(sum(x) / 3)"
    found = traced(tmp_path, r, python)
    assert (found["verdict"], found["summary"]) == ("inconclusive", "1 of 2 results agree.")
    assert [(each["r_line"], each["state"]) for each in found["results"]] == [(2, "agrees"), (3, "unmatched")]
    assert "--ignore 3" in found["text"]
    accepted = traced(tmp_path, r, python, partial=True)
    assert accepted["verdict"] == "exact"
    assert "mad(x)" in accepted["text"]
    ignored = traced(tmp_path, r, python, ignore=3)
    assert (ignored["verdict"], len(ignored["left_out"])) == ("exact", 1)


def test_a_partial_trace_that_compared_nothing_is_no_pass(tmp_path):
    assert traced(tmp_path, "print(sqrt(2))", "import os", partial=True)["verdict"] == "inconclusive"


def test_the_user_may_pair_variables_parts_and_lines(tmp_path):
    r = "tt <- t.test(c(1.37, 2.11, 7.93))\ntotal <- sqrt(3)\nprint(tt$p.value)"
    python = "the_sum = 4.5\nchance = 0.25\nprint(chance)"
    for pair in ({"total": "the_sum"}, {"tt$p.value": "chance"}, {"3": "3"}):
        found = traced(tmp_path, r, python, pair=pair)
        assert found["verdict"] == "different", (pair, found["text"])
    assert traced(tmp_path, "total <- 3", "the_sum = 3", pair={"total": "the_sum"})["verdict"] == "exact"
    with pytest.raises(InputError, match="no variable 'totl'"):
        traced(tmp_path, r, python, pair={"totl": "the_sum"})


def test_a_column_under_another_name_is_compared_and_a_forgotten_one_is_no_pass(tmp_path):
    r, python = "t <- data.frame(g = 1:2, y = c(1.5, 2))", "import pandas as pd\nt = pd.DataFrame({})"
    assert traced(tmp_path, r, python.format("dict(g=[1, 2], mean_y=[1.5, 2])"))["verdict"] == "exact"
    assert traced(tmp_path, r, python.format("dict(g=[1, 2], mean_y=[1.5, 3])"))["verdict"] != "exact"
    forgotten = traced(tmp_path, r, python.format("dict(g=[1, 2])"))
    assert (forgotten["verdict"], forgotten["unchecked"]) == ("inconclusive", ["t"])


def test_strict_refuses_a_model_that_agrees_in_part(tmp_path):
    r = R_START + "summary(lm(y ~ x, d))"
    python = after_start("line = stats.linregress(d.x, d.y)\nprint(line)")
    assert traced(tmp_path, r, python)["results"][-1]["state"] == "in part"
    assert traced(tmp_path, r, python, strict=True)["verdict"] == "inconclusive"


def test_both_versions_of_a_file_are_compared_and_the_user_is_told_which_remains(tmp_path):
    r = "write.csv(data.frame(s = sqrt(2:4)), 'result.csv', row.names = FALSE)"
    python = (
        "import pandas as pd\n(pd.DataFrame({'s': [2, 3, 4]}) ** POWER).to_csv('result.csv', index=False)"
    )
    right = traced(tmp_path, r, python.replace("POWER", "0.5"))
    assert right["verdict"] == "exact"
    assert "the port's is the one that remains" in " ".join(right["remarks"])
    assert traced(tmp_path, r, python.replace("POWER", "0.6"))["verdict"] == "different"


def test_what_the_port_reads_from_a_file_of_rs_is_no_evidence(tmp_path):
    r = "out <- data.frame(s = sqrt(2:4))\nwrite.csv(out, 'r.csv', row.names = FALSE)\nprint(out)"
    python = "import pandas as pd\nout = pd.read_csv('r.csv')\nprint(out)\nout.to_csv('p.csv', index=False)"
    found = traced(tmp_path, r, python)
    assert found["verdict"] == "inconclusive"
    assert "reads r.csv, which R's script has just written" in " ".join(found["remarks"])


def test_a_mean_over_one_row_too_many_is_not_put_down_to_ddof(tmp_path):
    found = traced(
        tmp_path,
        "x <- c(1.37, 2.11, 7.93, NA)\nm <- mean(x, na.rm = TRUE)",
        "import numpy as np\nx = np.array([1.37, 2.11, 7.93, np.nan])\nm = np.nansum(x) / len(x)",
    )
    assert (found["first"]["name"], found["first"]["cause"]) == ("m", None)


def test_the_usual_spellings_of_terms_and_summaries_agree(tmp_path):
    r = "fit <- lm(y ~ log(w) + I(x^2) + factor(sick), d)\ns <- summary(x)"
    python = "fit = smf.ols('y ~ np.log(w) + I(x**2) + C(sick)', d).fit()\ns = d.x.describe()"
    found = verdicts(traced(tmp_path, R_START + r, after_start(python)))
    assert (found["fit"], found["s"]) == ("exact", "exact")


@pytest.mark.parametrize(
    ("column", "hints"),
    [
        ("pd.cut(d.z, [-99, -1, 0, 1, 99])", ["ordered-factor"]),
        (
            "pd.cut(d.z, [-99, -1, 0, 1, 99]).cat.as_unordered().cat.reorder_categories(bins[::-1])",
            ["factor-levels"],
        ),
        ("pd.cut(d.z, [-99, -1, 0, 1, 99]).cat.as_unordered()", None),
    ],
)
def test_a_forest_that_differs_on_equal_inputs_points_at_how_they_are_held(tmp_path, column, hints):
    r = (
        "d$band <- cut(d$z, c(-99, -1, 0, 1, 99))\nset.seed(1)\nfit <- "
        "randomForest::randomForest(d[c('band', 'id')], d$y, ntree = 5)"
    )
    python = (
        f"d['band'] = {column}\nrng = parity.RRandom(1)\nfit = parity.ReplayForestRegressor(ntree=5, "
        "random_state=rng).fit(d[['band', 'id']], d.y)"
    )
    found = traced(
        tmp_path,
        R_START + r,
        after_start(f"bins = pd.IntervalIndex.from_breaks([-99, -1, 0, 1, 99])\n{python}"),
    )
    assert found["errors"] == []
    assert (found["first"] and [each["id"] for each in found["first"]["hints"]]) == hints


def test_options_accept_what_they_name(tmp_path):
    r = "a <- c(1.5, 2.5)\nb <- c(1.5, -2.5)\nstamp <- 1\ng <- rep(1:2, 5)"
    python = "a = [1.51, 2.5]\nb = [-1.5, 2.5]\nstamp = 2\ng = [7, 3] * 5"
    assert len(traced(tmp_path, r, python)["differences"]) == 4
    found = traced(tmp_path, r, python, atol={"a": 0.02}, up_to=["sign", "relabelling"], ignore=["stamp"])
    assert (found["verdict"], found["left_out"]) == ("exact", ["stamp (--ignore)"])


def test_a_tolerance_may_name_a_fits_coefficients(tmp_path):
    r = R_START + "fit <- lm(y ~ x, d)"
    python = after_start(
        "from sklearn.linear_model import LinearRegression\nfit = "
        "LinearRegression().fit(d[['x']], d.y + 0.001)"
    )
    assert traced(tmp_path, r, python)["verdict"] == "different"
    found = traced(tmp_path, r, python, atol={"coefficients": 0.01})
    assert (found["differences"], verdicts(found)["fit"]) == ([], "exact"), found["text"]


@pytest.mark.parametrize(
    ("r", "python", "error"),
    [
        ("a <- 1\nb <- 2\nb <- b * 2", "a = 1\nb = 2\nb = b / 0", "port.py, line 3: ZeroDivisionError"),
        ("a <- 1\nstop('no such plot')", "a = 1", "a.R, line 2: no such plot"),
        ("a <- 1\nrepeat {}", "a = 1", "a.R, line 2: It was stopped after 10 seconds"),
        ("a <- 1\nquit(status = 3)", "a = 1", "a.R, line 2: It ended with status 3"),
        ("a <- 1", "a = 1\nimport os\nos.abort()", "port.py, line 3: It ended with status"),
        ("a <- 1", "import sys\na = 1\nsys.exit('bad input')", "port.py, line 3: SystemExit: bad input"),
    ],
)
def test_a_script_that_fails_shows_its_error_and_what_came_before(tmp_path, r, python, error):
    limit = 10 if "repeat" in r else 60
    found = traced(
        tmp_path, f"print(sqrt(2)); {r}", f"print(2 ** 0.5, flush=True); {python}", time_limit=limit
    )
    assert (found["verdict"], found["results"][0]["state"]) == ("inconclusive", "agrees")
    assert found["errors"][0].startswith(error)


def test_scripts_run_as_they_would_by_themselves(tmp_path):
    (tmp_path / ".Rprofile").write_text("stop('read')")
    (tmp_path / "helpers.py").write_text("def twice(x):\n    return 2 * x")
    r = (
        "me <- sub('--file=', '', grep('--file=', commandArgs(), value = TRUE))\nrm(list = ls())\ny <- "
        "c(2, 4)\nname <- 'é \"q\"'\nquit()"
    )
    python = (
        "from multiprocessing import get_context\nfrom helpers import twice\nname = 'é \"q\"'\nif __name__ "
        "== '__main__':\n"
        "    with get_context('spawn').Pool(1) as pool:\n        y = pool.map(twice, [1, 2])"
    )
    found = traced(tmp_path, r, python)
    assert (found["verdict"], verdicts(found)) == ("exact", {"y": "exact", "name": "exact"})


def test_a_change_in_place_is_seen_through_an_alias_and_inside_a_function(tmp_path):
    python = (
        "import numpy as np\na = np.array([1.0, 2])\nview = a[:]\nview[0] = 9\nb = [1]\ndef grow():\n    "
        "b.append(2)\ngrow()"
    )
    found = traced(tmp_path, "a <- c(1, 2)\nb <- 1", python)
    assert [(each["name"], each["python_line"]) for each in found["differences"]] == [("a", 4), ("b", 7)]


def test_unchanged_values_are_not_stored_again(tmp_path):
    r = "d <- data.frame(x = sqrt(1:1e5))\n" + "".join(f"d$flag <- d$x[{n}] > 0\n" for n in range(1, 30))
    python = "import pandas as pd\nd = pd.DataFrame({'x': pd.Series(range(1, 100001)) ** 0.5})\n"
    python += "".join(f"d['flag'] = d.x[{n}] > 0\n" for n in range(1, 30))
    write(tmp_path, r, python)
    found = trace(tmp_path / "a.R", tmp_path / "port.py")
    assert found
    assert all(len(side.recording.pieces) <= 4 for side in (found.account.r, found.account.python))


def test_the_command_prints_json_and_writes_a_report_that_bundles(tmp_path):
    write(
        tmp_path,
        "library(MASS)\nlate <- sqrt(2)\n`<b>` <- sd(c(1.5, 2, 7.25))",
        "import numpy as np\nb = np.std([1.5, 2, 7.25])\nlate = 2 ** 0.5",
    )

    def parity(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "parity", *arguments], cwd=tmp_path, capture_output=True, text=True
        )

    done = parity("trace", "a.R", "port.py", "--pair", "<b>=b", "--json", "--out", "out")
    assert (done.returncode, json.loads(done.stdout)["first"]["name"]) == (1, "<b>")
    page = (tmp_path / "out" / "index.html").read_text().partition("<body>")[2]
    assert "<b>" not in page
    assert "comparisons did not" not in page
    assert page.index("1 of 2 results agree.") < page.index("First difference")
    assert page.index("First difference") < page.index("ddof=1") < page.index("<main>")
    assert page.rindex("late (line 2)") < page.rindex("Line 3: ")
    assert all(word in page for word in ("SHA-256", "MASS", "numpy"))
    assert parity("bundle", "out").returncode == 0
    assert "MASS" in zipfile.ZipFile(tmp_path / "out" / "bundle.zip").read("versions.txt").decode()
    assert parity("trace", "port.py", "a.R").returncode == 2


def states(found):
    return [each["state"] for each in found["results"]]


def test_a_value_that_is_assigned_and_printed_at_once_is_one_result(tmp_path):
    found = traced(tmp_path, "(s <- sqrt(7) / 3)", "print(7**0.5 / 3)")
    assert states(found) == ["agrees"]


def test_a_fit_on_other_rows_differs_though_it_shares_a_count_with_rs(tmp_path):
    x, y = "1.2, 2.3, 3.1, 4.8, 5.5, 6.1, 7.9, 8.4, 9.3, 9.9", "0, 0, 1, 0, 1, 0, 1, 1, 0, 1"
    r = f"x <- c({x}); y <- c({y})\nsummary(glm(y ~ x, binomial))"
    python = f"import statsmodels.api as sm\nx, y = [{x}], [{y}]\n"
    python += "print(sm.Logit(y[1:], sm.add_constant(x[1:])).fit().summary())"
    found = traced(tmp_path, r, python, partial=True)
    assert (states(found), found["verdict"]) == (["differs"], "different")


def test_a_model_that_the_port_lacks_is_not_set_against_a_table_of_another_result(tmp_path):
    values = "12.5, 14.1, 9.8, 11.6, 13.3"
    r = f"a <- c({values})\nt.test(a, mu = 12)\n"
    r += "data.frame(t = sqrt(a[1:2]), df = log(a[1:2]), p = 1 / a[1:2])"
    python = f"import numpy as np, pandas as pd\na = np.array([{values}])[:2]\n"
    python += "print(pd.DataFrame(dict(t=np.sqrt(a), df=np.log(a), p=1 / a, statistic=a / 41)))"
    assert states(traced(tmp_path, r, python)) == ["unmatched", "agrees"]


def test_one_wrong_cell_is_found_in_rows_that_the_port_has_sorted_by_their_keys(tmp_path):
    r = 'out <- data.frame(site = c("b", "b", "a", "a"), year = c(1, 2, 1, 2), total = 1:4 * 4.5)'
    python = """import pandas as pd
rows = pd.DataFrame({"site": list("bbaa"), "year": [1, 2, 1, 2], "total": [4.5, 9, 13.5, 17]})
out = rows.groupby(["site", "year"]).sum()"""
    assert "total]: R 18, Python 17" in traced(tmp_path, r, python)["first"]["detail"]


@pytest.mark.parametrize(
    ("test", "shown", "line"), [("ttest_ind(a, b)", "p", 3), ("ttest_ind(a, b, equal_var=False)", "t", 4)]
)
def test_a_printed_part_is_named_and_a_wrong_print_is_blamed_on_its_own_line(tmp_path, test, shown, line):
    r = "tt <- t.test(c(1.5, 2.25, 4, 9), c(3, 4.5, 5.75))\ncat('p =', tt$p.value)"
    python = "from scipy.stats import ttest_ind\na, b = [1.5, 2.25, 4, 9], [3, 4.5, 5.75]\n"
    first = traced(tmp_path, r, f"{python}t, p = {test}\nprint('p =', {shown})")["first"]
    assert (first["columns"], first["python_line"]) == (["p.value"], line)
