"""The one exact judge: whether Python's value agrees with R's, under a policy."""

from dataclasses import dataclass, replace
from functools import cache

import msgspec
import numpy as np

from parity.results import Cause, ColumnSummary, Comparison, Verdict
from parity.values.model import Value
from parity.verdicts import findings
from parity.verdicts.aligner import Aligner
from parity.verdicts.alignment import Alignment, Pair, Path, Place
from parity.verdicts.causes import Clues
from parity.verdicts.cells import are_whole, doubles, holds_numbers
from parity.verdicts.checks import IDENTICAL, Check, Tolerance
from parity.verdicts.columns import Summary, summarise
from parity.verdicts.policy import Allowance, Policy
from parity.verdicts.standards import RELABELLING, SIGN

_FREEDOMS = {SIGN: Allowance.SIGN, RELABELLING: Allowance.RELABELLING}
# Larger doubles may be whole only for lack of digits.
_LARGEST_COUNT = 1e15


@dataclass(frozen=True, eq=False)
class Judged:
    comparison: Comparison
    alignment: Alignment
    # Paths of R's parts.
    differing: list[Path]
    agreeing: list[Path]

    @property
    def allowances(self) -> list[str]:
        """A sentence for each, which equals its `Allowance` if it has one."""
        return self.comparison.allowances

    @property
    def lacking(self) -> list[Path]:
        """R's columns and items that have no counterpart, or no values that can be compared."""
        return self.alignment.lacking

    @property
    def paired(self) -> dict[Path, Path]:
        """Python's path for each of R's."""
        return self.alignment.paired

    @property
    def shared_agree(self) -> bool:
        """Something was paired, and all that was agrees, rows included."""
        return bool(self.agreeing) and not self.differing


def judge_values(
    r: Value, python: Value, policy: Policy, check: Check, clues: Clues | None = None, explains: bool = True
) -> Judged:
    """Values of unlike kinds or shapes differ. Without `explains`, no cause is looked for."""
    return judge_alignment(align(r, python, policy), policy, check, clues, explains)


def align(r: Value, python: Value, policy: Policy) -> Alignment:
    agrees = cache(lambda pair: not _summarise(pair, replace(policy, shows_agreeing=False))[0].differing)
    return Aligner(policy, agrees).align(r, python, Place())


def judge_alignment(
    found: Alignment, policy: Policy, check: Check, clues: Clues | None = None, explains: bool = True
) -> Judged:
    if policy.standards.names:
        titles = (step for pair in found.pairs for step in pair.full_path)
        policy = replace(policy, standards=policy.standards.among(titles))
    judged = [_summarise(pair, policy, clues, explains) for pair in found.pairs]
    summaries, tolerance = [summary for summary, _ in judged], policy.standards.of("").tolerance
    verdict, finding = _conclude(found, summaries)
    cause = _cause(found, summaries, tolerance, clues) if explains else None
    bad = [each for each in summaries if each.differing]
    detail = [finding]
    if bad and len(summaries) > 1 and any(each.numbers + each.labels > 1 for each in summaries):
        detail.append(findings.by_column(bad, named=cause is None))
    allowances: list[str] = [*found.allowances]
    for pair, (summary, wider) in zip(found.pairs, judged, strict=True):
        allowances += pair.allowances
        allowances += [_FREEDOMS[summary.up_to]] if summary.up_to else []
        if wider and not summary.differing:
            allowances.append(f"{pair.title or 'The value'} needed a tolerance of {wider}.")
    columns = [
        ColumnSummary(each.name, each.numbers + each.labels, each.differing, each.largest_gap, each.cause)
        for each in summaries
    ]
    comparison = msgspec.structs.replace(
        check.conclude(
            verdict, " ".join(detail + [str(cause)] * bool(cause)), tolerance, findings.worst_cells(summaries)
        ),
        identical=all(each.identical for each in summaries) if verdict == Verdict.EXACT else None,
        cause=cause,
        columns=columns if len(columns) > 1 else [],
        allowances=[*dict.fromkeys(map(str, allowances))],
        finding=finding,
        has_largest_gap=True,
    )
    differing = dict.fromkeys(path for each in found.mismatches for path in each.paths)
    differing |= {
        pair.full_path: None for pair, each in zip(found.pairs, summaries, strict=True) if each.differing
    }
    above = {path[:at] for path in differing for at in range(len(path) + 1)}
    agreeing = [path for path in found.paired if path not in above]
    return Judged(policy.standards.stated_in(comparison), found, list(differing), agreeing)


def _summarise(
    pair: Pair, policy: Policy, clues: Clues | None = None, explains: bool = False
) -> tuple[Summary, Tolerance | None]:
    """With the tolerance that `tolerance_for` gave, if it was asked and gave one."""
    standard = policy.standards.of(*reversed(pair.full_path))
    summary = summarise(pair, standard, clues, explains, policy.shows_agreeing)
    if summary.identical or not (
        standard.is_default and holds_numbers(pair.r.ravel()) and holds_numbers(pair.python.ravel())
    ):
        return summary, None
    r, python = doubles(pair.r.ravel()), doubles(pair.python.ravel())
    if not summary.differing and _are_counts(r, python, policy):
        exact = replace(standard, tolerance=IDENTICAL)
        summary = summarise(pair, exact, clues, explains, policy.shows_agreeing)
    if not summary.differing or not policy.tolerance_for:
        return summary, None
    if (wider := policy.tolerance_for(pair.full_path, r, python)) is None:
        return summary, None
    return summarise(pair, replace(standard, tolerance=wider), clues, explains, policy.shows_agreeing), wider


def _are_counts(r: np.ndarray, python: np.ndarray, policy: Policy) -> bool:
    """Whole numbers have no last digits to lose, also where a missing value has made doubles of them."""
    for values in (r, python):
        if not are_whole(values) or (np.abs(values[np.isfinite(values)]) >= _LARGEST_COUNT).any():
            return False
    return not policy.literal or bool(np.isnan(r).any())


def _conclude(found: Alignment, summaries: list[Summary]) -> tuple[Verdict, str]:
    verdict, finding = findings.conclude(summaries)
    notes = [*found.one_sided, *(each.text for each in found.mismatches)]
    if notes:
        shown = notes[: findings.COLUMNS_NAMED]
        shown += [f"So do {len(notes) - len(shown):,} more parts."] * (len(notes) > len(shown))
        return Verdict.DIFFERENT, " ".join(shown + [f"In what both have: {finding}"] * bool(summaries))
    if found.opaque and verdict != Verdict.DIFFERENT:
        path, kind = next(iter(found.opaque.items()))
        return Verdict.INCONCLUSIVE, f"A {kind}{Place(path)} cannot be compared."
    return verdict, finding


def _cause(
    found: Alignment, summaries: list[Summary], tolerance: Tolerance, clues: Clues | None
) -> Cause | None:
    """One that accounts for the whole difference."""
    if found.one_sided or len(found.mismatches) > 1:
        return None
    if not found.mismatches:
        return findings.cause_of_pairs(found.pairs, summaries, tolerance, clues)
    is_alone = not any(each.differing for each in summaries)
    return findings.cause_of_mismatch(found.mismatches[0], tolerance) if is_alone else None
