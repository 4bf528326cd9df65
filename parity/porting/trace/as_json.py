"""An account as `--json` prints it.

- `verdict` is exact, different or inconclusive, and `summary` is the first line of the account.
- Each of `results` has a `state`, and a `kind`, which is printed, written or final.
- `differences` say where the scripts part, and `first` is the first of them.
- `only_r`, `only_python`, `left_out` and `unchecked` name the variables that were not compared.
- With `--mend`, `patch` is a unified diff or null. `mending` then has the `mends`, the `verdict` with them,
  what is `left`, the number of `trials`, and the `folder` to apply it in, which is not the working folder if
  the port lies outside that.
"""

from typing import Any

from parity.porting.trace import describing
from parity.porting.trace.account import Account
from parity.porting.trace.differences import Difference
from parity.porting.trace.options import COEFFICIENTS
from parity.porting.trace.outcomes import Outcome, State
from parity.porting.trace.variables import Variable
from parity.results import Verdict

FORMAT = 1


def to_json(account: Account) -> dict[str, Any]:
    differences = [_difference(account, each) for each in account.differences]
    fields = {
        "format": FORMAT,
        "verdict": account.verdict,
        "summary": describing.headline(account),
        "results": [_result(account, each) for each in account.outcomes],
        "first": next(iter(differences), None),
        "differences": differences,
        "variables": [_variable(account, each) for each in account.variables],
        "only_r": [each.r.name for each in account.variables if each.python is None],
        "only_python": _only_python(account),
        "left_out": describing.left_out(account),
        "unchecked": account.unchecked,
        "errors": account.errors,
        "allowances": list(describing.allowances(account)),
        "remarks": [*describing.remarks(account), describing.conclusion(account)],
    }
    return {**describing.hidden(account, fields), "patch": None}


def _only_python(account: Account) -> list[str]:
    paired = {each.python.name for each in account.variables if each.python}
    return [
        name
        for name in account.python.finals
        if account.python.is_variable(name)
        and name not in paired
        and not any(each.names(name) and not each.part for each in account.options.ignored)
    ]


def _result(account: Account, outcome: Outcome) -> dict[str, Any]:
    r = account.r.statement(outcome.result)
    is_unmatched = outcome.state == State.UNMATCHED
    python = (
        account.python.statement(outcome.counterpart) if outcome.counterpart and not is_unmatched else None
    )
    return {
        "r_file": r.file,
        "r_line": r.line,
        "kind": outcome.result.kind,
        "name": outcome.result.name or None,
        "state": outcome.state,
        "python_file": python and python.file,
        "python_line": python and python.line,
        "missing": describing.missing(account, outcome),
        "allowances": outcome.allowances,
        "advice": " ".join(describing.advice(account, outcome)) if is_unmatched else None,
    }


def _difference(account: Account, difference: Difference) -> dict[str, Any]:
    fields: dict[str, Any] = {"name": difference.name}
    for prefix, (side, node) in zip(("r", "python"), describing.places(account, difference), strict=True):
        statement = side.lineage.statement(node)
        fields |= {f"{prefix}_file": statement.file, f"{prefix}_line": statement.line}
        fields |= {
            f"{prefix}_place": side.recording.place(statement),
            f"{prefix}_calls": describing.calls_to(side, node),
        }
    return fields | {
        "round": describing.round_of(account.r, difference.r[0]),
        "cause": difference.cause and difference.cause.id,
        "hints": [{"id": hint.id, "text": str(hint)} for hint in difference.hints],
        "columns": _columns(account, difference),
        "detail": describing.detail(account, difference),
        "follows": difference.follows and difference.follows.name,
        "uses": [each.name for each in difference.uses],
    }


def _columns(account: Account, difference: Difference) -> list[str]:
    """Of a model, every part that differs."""
    models = (each for each in difference.variables if any(block.is_model for block in each.r.blocks))
    parts = [
        name for each in models if difference.name == each.r.name for name, *_ in filter(None, each.differing)
    ]
    is_fit = account.r.is_fit(difference.name)
    names = dict.fromkeys([*difference.columns, *parts])
    return [COEFFICIENTS if is_fit and each == "estimate" else each for each in names]


def _concerns(difference: Difference, variable: Variable) -> bool:
    return variable in difference.variables or difference.name == variable.r.name


def _variable(account: Account, variable: Variable) -> dict[str, Any]:
    causes = (each.cause for each in account.differences if _concerns(each, variable))
    cause = next(causes, None) if variable.verdict == Verdict.DIFFERENT else None
    python = variable.python.name if variable.python and variable.python.kind == "final" else None
    return {
        "name": variable.r.name,
        "python_name": python,
        "verdict": variable.verdict,
        "cause": cause and cause.id,
    }
