"""The report of a test run."""

from pathlib import Path

import msgspec

from parity.files import write_atomically
from parity.results import Block, Comparison, Failure, Figure, Results, Section, Table, Text, Verdict
from parity.verdicts.panels import comparison_panel

STUDY = "tests"
# Drawing takes about a tenth of a second, which thousands of passing checks should not each cost.
PASSES_DRAWN = 20


class Phase(msgspec.Struct, frozen=True):
    """The set-up, call or teardown of one test. As JSON it travels from xdist's workers."""

    test: str
    outcome: str
    reason: str
    comparisons: list[Comparison]
    replayed: list[dict[str, str]]


def encode_phase(phase: Phase) -> str:
    return msgspec.json.encode(phase).decode()


def write_summary(encoded_phases: list[str], path: Path) -> None:
    from parity.report import render_html

    write_atomically(path, render_html(summarise(encoded_phases)))


def summarise(encoded_phases: list[str]) -> Results:
    tests: dict[str, list[Phase]] = {}
    for encoded in encoded_phases:
        phase = msgspec.json.decode(encoded, type=Phase)
        tests.setdefault(phase.test, []).append(phase)

    sections, comparisons, versions = [], list[Comparison](), set[tuple[str, str]]()
    for number, (test, phases) in enumerate(sorted(tests.items()), 1):
        replayed = {item for phase in phases for call in phase.replayed for item in call.items()}
        own = _comparisons(f"test-{number}", phases, bool(replayed))
        failures = [Failure(test, phase.reason) for phase in phases if phase.outcome == "failed"]
        if not (own or failures or replayed):
            continue
        blocks: list[Block] = [Text("R's answers were replayed from recordings.")] if replayed else []
        drawn = [each for each in own if not each.passed or len(comparisons) < PASSES_DRAWN][:PASSES_DRAWN]
        if panels := [panel for each in drawn if (panel := comparison_panel(each))]:
            blocks.append(Figure("The compared values that lie furthest apart.", panels))
        explained = any(each.failed for each in own)
        sections.append(
            Section(f"test-{number}", STUDY, test, blocks, failures=[] if explained else failures)
        )
        comparisons += own
        versions |= replayed

    recorded = Table(
        "recorded",
        "Versions that gave the replayed answers",
        ["software", "version"],
        [[*row] for row in sorted(versions)],
    )
    return Results(
        title="R against Python in a test run",
        subtitle="" if sections else "No test compared anything.",
        comparisons=comparisons,
        sections=sections,
        studies={STUDY: "Tests"},
        provenance=[recorded] if versions else [],
    )


def _comparisons(section: str, phases: list[Phase], replayed: bool) -> list[Comparison]:
    test_failed = any(phase.outcome == "failed" for phase in phases)
    name = phases[0].test.partition("::")[2]
    made = [comparison for phase in phases for comparison in phase.comparisons]
    if not made and (skipped := [phase for phase in phases if phase.outcome == "skipped"]):
        return [Comparison(f"{section}/1", section, name, Verdict.NOT_RUN, Verdict.EXACT, skipped[0].reason)]
    return [
        msgspec.structs.replace(
            comparison,
            id=f"{section}/{number}",
            experiment=section,
            title=f"{name}: {comparison.title}",
            # A test may show on purpose that two results differ. That is shown, but not as a pass.
            expected=comparison.expected if comparison.passed or test_failed else None,
            replayed=replayed,
        )
        for number, comparison in enumerate(made, 1)
    ]
