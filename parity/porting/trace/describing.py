"""An account in sentences, which the terminal, the JSON and the page all take from here."""

import os
import shlex
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from parity.capture import secrets
from parity.capture.facts import Statement
from parity.porting.trace.account import Account
from parity.porting.trace.data import Output, size_of
from parity.porting.trace.differences import Difference
from parity.porting.trace.lineage import Node
from parity.porting.trace.outcomes import Outcome, State
from parity.porting.trace.sides import Side
from parity.results import Verdict
from parity.results.wording import plural
from parity.tables.names import listed
from parity.verdicts.policy import Allowance

_LINES_QUOTED = 4
_NAMES_LISTED = 12


def headline(account: Account) -> str:
    agreeing, total = len(account.having(State.AGREES, State.IN_PART)), len(account.outcomes)
    in_part = len(account.having(State.IN_PART))
    return f"{agreeing} of {total} results agree" + (f", {in_part} of them in part." if in_part else ".")


def conclusion(account: Account) -> str:
    unmatched = account.having(State.UNMATCHED)
    if account.verdict == Verdict.DIFFERENT:
        return "Python differs from R."
    if account.errors:
        return "A script failed, so this is not a pass."
    if account.verdict == Verdict.EXACT:
        but = (
            f", but for {plural(len(unmatched), 'result')} that --partial leaves unchecked"
            if unmatched
            else ""
        )
        return f"Python agrees with R{but}."
    if unmatched and not account.options.is_partial:
        partly = " --partial accepts that." if len(unmatched) < len(account.outcomes) else ""
        return (
            f"The port is not shown to give {plural(len(unmatched), 'result')} of R's, so this is not "
            f"a pass.{partly}"
        )
    if account.options.is_strict and (account.unchecked or account.having(State.IN_PART)):
        return "Not all of R's was compared in full, so with --strict this is not a pass."
    return "Nothing could be compared, so this is not a pass."


def title(difference: Difference) -> str:
    columns = [each for each in difference.columns if each != difference.name]
    return difference.name + (f", in {listed(columns, _NAMES_LISTED)}" if columns else "")


def opening(account: Account, difference: Difference) -> str:
    if difference is account.differences[0]:
        return f"First difference: {title(difference)}"
    return f"{'Also differs' if difference.uses else 'Independent of it'}: {title(difference)}"


def places(account: Account, difference: Difference) -> list[tuple[Side, Node]]:
    return [(account.r, difference.r[0]), (account.python, difference.python[0])]


def quoted(account: Account, statements: Sequence[tuple[Side, Statement]]) -> Iterator[str]:
    starts = [f"{side.recording.place(statement)}:" for side, statement in statements]
    width = max(map(len, starts))
    for start, (side, statement) in zip(starts, statements, strict=True):
        source = textwrap.dedent("\n".join(side.recording.source(statement)).expandtabs(4)).split("\n")
        if account.options.hides_values:
            yield start.removesuffix(":")
            continue
        for at, line in enumerate(source[:_LINES_QUOTED] + ["…"] * (len(source) > _LINES_QUOTED)):
            yield f"{'' if at else start:<{width}} {line}"


def quoted_difference(account: Account, difference: Difference) -> list[str]:
    return list(
        quoted(account, [(side, side.lineage.statement(node)) for side, node in places(account, difference)])
    )


def calls_to(side: Side, node: Node) -> list[str]:
    """The calls that led to a statement, from the innermost."""
    event = side.recording.events[node.event]
    calls = event.calls[:-1] if event.kind == "passed" else event.calls
    # The call of `main` says nothing.
    outermost = {
        number
        for each in side.recording.events
        if not each.frame and each.kind == "ran"
        for number in each.calls
    }
    statements = [side.recording.statements[each] for each in reversed(calls) if each not in outermost]
    return list(
        dict.fromkeys(
            side.recording.place(each) for each in statements if each.role not in ("loop", "branch")
        )
    )


def round_of(side: Side, node: Node) -> int | None:
    """Which time the statement ran, if it ran several."""
    event = side.recording.events[node.event]
    return (
        event.round
        if any(each.statement == event.statement and each.round > 1 for each in side.recording.events)
        else None
    )


def detail(account: Account, difference: Difference) -> str:
    assert difference.comparison
    if account.options.hides_values or difference.is_private:
        why = " They come from an environment variable, and are not shown." if difference.is_private else ""
        return f"The values differ.{why}"
    finding = difference.comparison.finding or difference.comparison.detail
    return finding if difference.remark in finding else f"{finding} {difference.remark}"


def explanation(account: Account, difference: Difference) -> Iterator[str]:
    assert difference.comparison
    for side, node in places(account, difference):
        if calls := calls_to(side, node):
            yield f"{side.recording.language} came there from {', from '.join(calls)}."
    if number := round_of(account.r, difference.r[0]):
        is_first = difference.agreed_before or number == 1
        yield f"They first differ in round {number}." if is_first else f"They differ by round {number}."
    yield detail(account, difference)
    read = {name for statement in difference.r_code for name in statement.reads}
    has_other_size = len(set(map(size_of, difference.values or ()))) > 1
    for variable in account.variables if has_other_size else ():
        if variable.r.name in read and Allowance.RESHAPED in variable.allowances:
            yield (
                f"It is made from {variable.r.name} ({line_of(account.r, account.r.statement(variable.r))}), "
                "whose values the port lays out in another shape, such as transposed."
            )
    if account.options.hides_values or difference.is_private:
        yield from [f"Cause: {difference.cause.id}."] if difference.cause else []
    elif difference.cause:
        yield str(difference.cause)
    else:
        causes = [each for each in difference.comparison.columns if each.cause]
        yield from (
            f"Cause in {each.name}: {each.cause.id}. {each.cause.text}" for each in causes[:5] if each.cause
        )
    yield from map(str, difference.hints)
    if difference.uses:
        earlier = listed([_short(account, each) for each in difference.uses], _NAMES_LISTED)
        yield f"It is made from {earlier}. Whether that is all there is to it will show once that is mended."
    if later := [each for each in account.differences if each.follows is difference]:
        yield (
            "Later differences that follow from it: "
            f"{listed([_short(account, each) for each in later], _NAMES_LISTED)}."
        )


def _short(account: Account, difference: Difference) -> str:
    name = (
        "$".join([difference.name, *difference.columns]) if len(difference.columns) == 1 else difference.name
    )
    return f"{name} ({line_of(account.r, account.r.lineage.statement(difference.r[0]))})"


def line_of(side: Side, statement: Statement) -> str:
    return side.recording.place(statement).removeprefix(f"{side.recording.script}, ")


def output_title(side: Side, output: Output) -> str:
    place = line_of(side, side.statement(output))
    if output.kind == "printed":
        return f"what {place} prints"
    return f"the file {output.name}" if output.kind == "written" else f"{output.name} ({place})"


def selector_of(side: Side, output: Output) -> str:
    statement = side.statement(output)
    if output.kind != "printed":
        return output.name
    return (
        str(statement.line)
        if statement.file == side.recording.script
        else f"{statement.file}:{statement.line}"
    )


def missing(account: Account, outcome: Outcome) -> list[str]:
    """What of a result has no counterpart. Its labels are values too."""
    is_private = account.r.lineage.is_from_environment(account.r.nodes(outcome.result))
    return [] if account.options.hides_values or is_private else outcome.missing


def advice(account: Account, outcome: Outcome) -> Iterator[str]:
    """For a result that is unmatched."""
    result, nearest, own = outcome.result, outcome.counterpart, selector_of(account.r, outcome.result)
    if names := missing(account, outcome):
        yield f"The port has nothing for {listed(names, _NAMES_LISTED)}."
    if outcome.remark:
        yield outcome.remark
    if nearest:
        yield f"The nearest thing in the port is {output_title(account.python, nearest)}."
    else:
        yield "The port has nothing like it."
    wanted = {"printed": "print it", "written": "write it", "final": "keep it in a variable"}[result.kind]
    pair = shlex.quote(f"{own}={selector_of(account.python, nearest)}") if nearest else ""
    yield (
        f"Let the port {wanted}"
        + (f"; or, if that is the same thing, give --pair {pair}" if pair else "")
        + f"; or leave it out with --ignore {shlex.quote(own)}."
    )


def by_statement(side: Side, outcomes: Sequence[Outcome]) -> list[list[Outcome]]:
    """A loop's results are told of once."""
    groups: dict[tuple[object, ...], list[Outcome]] = {}
    for outcome in outcomes:
        result = outcome.result
        groups.setdefault((id(side.statement(result)), result.kind, result.name), []).append(outcome)
    return list(groups.values())


def allowances(account: Account) -> dict[str, list[str]]:
    """Each one that was needed, with where."""
    found: dict[str, dict[str, None]] = {}
    for outcome in account.having(State.AGREES, State.IN_PART):
        for allowance in outcome.allowances:
            found.setdefault(allowance, {})[line_of(account.r, account.r.statement(outcome.result))] = None
    for variable in account.variables:
        is_result = any(each.result is variable.r for each in account.outcomes)
        for allowance in variable.allowances if variable.verdict == Verdict.EXACT else ():
            if not is_result or allowance not in found:
                found.setdefault(allowance, {})[variable.r.name] = None
    return {allowance: list(where) for allowance, where in found.items()}


def left_out(account: Account) -> list[str]:
    ignored = [f"{each.text} (--ignore)" for each in account.options.ignored]
    unlike = [
        f"{each.r.name} ({each.reason})"
        for each in account.variables
        if each.reason and each.verdict == Verdict.NOT_RUN
    ]
    return (
        ignored
        + unlike
        + [
            f"{each.r.name}${part} (only in R)"
            for each in account.variables
            for part in each.lacking
            if each.verdict == Verdict.EXACT
        ]
    )


def remarks(account: Account) -> Iterator[str]:
    for group in by_statement(account.r, account.having(State.IN_PART)):
        missing = listed(group[0].missing, _NAMES_LISTED)
        yield (
            f"In part: {output_title(account.r, group[0].result)}. Its main parts agree, and the port "
            f"does not give {missing}."
        )
    for allowance, where in allowances(account).items() if not account.differences else ():
        yield f"Allowed for {listed(where, _NAMES_LISTED)}: {allowance}"
    named = [each.r.name for each in account.variables if each.verdict == Verdict.DIFFERENT]
    if named and account.outcomes and not account.having(State.DIFFERS, State.UNMATCHED):
        yield (
            "No result differs, only variables of the same name. If they are not meant to be equal, give "
            f"{' '.join(f'--ignore {shlex.quote(each)}' for each in named[:_NAMES_LISTED])}."
        )
    yield from account.notices
    if account.options.ignored:
        yield f"Left out with --ignore: {listed([each.text for each in account.options.ignored])}."
    if account.options.is_strict and account.unchecked:
        yield f"R's variables that were not compared, or not in every part: {listed(account.unchecked, 40)}."
    if account.outcomes and not (
        account.options.ignored or account.having(State.IN_PART, State.UNMATCHED) or account.errors
    ):
        yield "No result of R's was left out."


def without_secrets(account: Account, text: str) -> str:
    """The value of an environment variable that a script asked for is never shown."""
    for recording in (account.r.recording, account.python.recording):
        values = {name: os.environ.get(name, "") for name in recording.variables} | recording.secrets
        text = secrets.hidden(
            text, {name: value for name, value in values.items() if len(value) >= secrets.SHORTEST_WITHIN}
        )
    return text


def hidden(account: Account, value: Any) -> Any:
    """As `without_secrets`, for all the text in lists and dicts."""
    if isinstance(value, dict):
        return {name: hidden(account, item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [hidden(account, item) for item in value]
    return without_secrets(account, value) if type(value) is str else value
