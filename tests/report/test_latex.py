from parity.report.latex import escape, to_latex, write_latex
from parity.results import Results, Section, Table

TABLE = Table(
    "t", "50% of a_b", ["name", "p", "lead"], [["x&y", 1.5e-29, -0.25], ["*z", None, 3.0]], {"lead": ".2f"}
)


def test_numbers_are_typeset_and_gaps_are_dashes():
    latex = to_latex(TABLE)
    assert r"\caption{50\% of a\_b}" in latex
    assert r"\begin{tabular}{lrr}" in latex
    assert r"x\&y & $1.5 \times 10^{-29}$ & $-0.25$ \\" in latex
    assert r"{*}z & -- & 3.00 \\" in latex


def test_a_command_in_a_name_stays_text():
    assert escape("\\input{x}\n\n$^") == r"\textbackslash{}input\{x\}  \$\textasciicircum{}"


def test_an_earlier_runs_tables_go_and_the_users_own_stay(tmp_path):
    write_latex(Results(title="", sections=[Section("old", "", "", [TABLE])]), tmp_path)
    (tmp_path / "tables/mine.tex").write_text("mine")
    write_latex(Results(title="", sections=[Section("new", "", "", [TABLE])]), tmp_path)
    assert sorted(path.name for path in (tmp_path / "tables").iterdir()) == ["mine.tex", "new-t.tex"]
