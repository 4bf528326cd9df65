"""What a value's own history says of how to compare it. Every tolerance of `trace` is decided here.

All of it comes from the calls that R's parser found and from the models that were fitted, and none from the
neighbours of a value.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from parity.capture.facts import Call, Statement, function_names
from parity.porting.trace.data import size_of, take_apart
from parity.porting.trace.lineage import SHOWING, Lineage, Node
from parity.verdicts.cells import doubles
from parity.verdicts.checks import Tolerance
from parity.verdicts.standards import DEFAULT

# The relative gap allowed in what these find by iteration, from the limits at which they stop by default.
# A fit that has an adapter is not listed: its slack is measured.
_SEARCHES = {
    **dict.fromkeys(("optim", "optimize", "optimise", "uniroot", "integrate", "nlm", "nlminb"), 1e-4),
    **dict.fromkeys(("glmer", "lmer", "lme", "gls", "gam", "multinom", "polr", "survreg", "rlm"), 1e-4),
    **dict.fromkeys(("factanal", "fitdistr", "svm", "fisher.test", "power.t.test", "power.prop.test"), 1e-4),
}
# For a fit that is never kept in a variable, so that its slack was not measured.
_UNSEEN_FITS = {"glm": 1e-6, "coxph": 1e-5, "glm.nb": 1e-4, "nls": 1e-4, "arima": 1e-4, "glmnet": 1e-4}
# Their values are sums over a fit's terms, so they have the error of its terms even where they are near zero.
_PREDICTING = {"predict", "fitted", "resid", "residuals", "rstandard"}
_SUMMING = function_names(
    "sum mean colMeans colSums rowMeans rowSums cov cor crossprod %*% solve - scale resid residuals det "
    "cumsum weighted.mean median summary var sd"
)
_PROBABILITIES = function_names(
    "p.adjust exp prod anova tidy glance lm glm aov coxph plogis phyper dbeta dbinom dchisq dexp df dgamma "
    "dnorm dpois dt pbeta pbinom pchisq pexp pf pgamma pnorm ppois pt"
)
# A sum can be this far from zero by rounding alone, as a share of the largest number that went into it.
_ROUNDING = 1e-12
# No larger value is taken for such noise.
_TINY = 1e-6
_FINDING = function_names("which which.max which.min match order max.col row_number findInterval grep")
_COUNTING = {"sample", "sample.int", "seq_len", "seq_along", "seq", ":", "setdiff"}
_PASSING_POSITIONS = function_names("min max as.integer as.numeric unname head tail sort rev [ [[")
_SORTING = {"sort", "order", "arrange", "rev", "slice_max", "slice_min", "setorder", "setorderv"}
_PICKING_ROWS = function_names("head tail slice_head slice [ filter subset distinct")
_WRITING = function_names("write.csv write.csv2 write.table write_csv write_tsv fwrite write_json saveRDS")


def iterates(lineage: Lineage) -> bool:
    """Something in the script may have been found by iteration."""
    return lineage.has_slack or not lineage.called.isdisjoint([*_SEARCHES, *_UNSEEN_FITS])


class History:
    """Of one column, part or number of a result of R's."""

    def __init__(self, lineage: Lineage, starts: Sequence[Node]) -> None:
        self._lineage, self._starts = lineage, starts

    @cached_property
    def _ancestors(self) -> list[Node]:
        return self._lineage.ancestors(self._starts)

    @cached_property
    def calls(self) -> list[Call]:
        statements = {id(each): each for each in map(self._lineage.statement, self._ancestors)}
        return [call for statement in statements.values() for call in statement.calls]

    @cached_property
    def _making(self) -> list[Statement]:
        return [statement for node in self._starts for statement in self._lineage.making(node)]

    @cached_property
    def _fits(self) -> tuple[float, dict[float, float]]:
        """The largest relative slack of the models behind it, and the slack of each of their own numbers."""
        if not iterates(self._lineage):
            return 0.0, {}
        events = [self._lineage.events[at] for at in {node.event for node in self._ancestors}]
        models = [item for event in events for item in event.items if item.is_model and event.kind == "bound"]
        own: dict[float, float] = {}
        for item in models:
            for name, part in zip(
                getattr(item.value, "names", ()), getattr(item.value, "items", ()), strict=True
            ):
                if size_of(part) == len(slack := item.slack.get(name, ())) and not hasattr(part, "columns"):
                    own.update(zip((datum.number for datum in take_apart(part)), slack, strict=True))
        kinds = {call.name for call in self.calls if call.package}
        limits = [_SEARCHES.get(name, 0.0) for name in kinds]
        limits += [_UNSEEN_FITS.get(name, 0.0) for name in kinds if not models]
        return max([0.0, *limits, *(item.relative_slack for item in models)]), own

    def tolerance(self, r: np.ndarray) -> Tolerance | None:
        """What is allowed beyond the default, value by value."""
        relative, own = self._fits
        if not relative and not self._may_be_noise(r):
            return None
        size = np.where(np.isfinite(r), np.abs(r), 0.0)
        slack, reasons = np.zeros(len(r)), []
        if relative:
            # A small probability moves by its logarithm times as much as the statistic behind it.
            with np.errstate(divide="ignore"):
                slack = relative * size * np.where((size > 0) & (size < 0.1), -np.log(size + (size == 0)), 1)
            slack += relative * 0.1 * any(each.called & _PREDICTING for each in self._making)
            if len(r) <= len(own):
                slack = np.array(
                    [own.get(value, derived) for value, derived in zip(r.tolist(), slack, strict=True)]
                )
            reasons.append("R found it by iteration, which stops before the last digits")
        if noise := self._noise(size):
            slack = slack + noise * ((size < 1e3 * noise) & ~self._is_no_sum(size))
            reasons.append("a sum is zero but for rounding")
        return replace(DEFAULT, reason=", or ".join(reasons), slack=slack) if reasons else None

    def _may_be_noise(self, r: np.ndarray) -> bool:
        """A quick look, which spares most values the walk through their history."""
        if _SUMMING.isdisjoint(self._lineage.called) or ((r >= _TINY) | (r <= -_TINY)).all():
            return False
        return not _SUMMING.isdisjoint(call.name for call in self.calls)

    def _noise(self, size: np.ndarray) -> float:
        """A tiny probability is no rounding noise, and neither is a tiny sum of tiny numbers."""
        if not (size < _TINY).any():
            return 0.0
        making = {name for each in self._making for name in each.called}
        names = {call.name for call in self.calls}
        may_be_probability = bool(names & _PROBABILITIES) or any(name.endswith(".test") for name in names)
        is_sum = bool(making & _SUMMING) and not making & _PROBABILITIES and "summary" not in making
        is_sum = is_sum and not any(name.endswith(".test") for name in making)
        if not names & _SUMMING or (may_be_probability and not is_sum):
            return 0.0
        pieces = filter(None, map(self._lineage.piece, self._ancestors))
        inputs = [
            doubles(each.values) for each in pieces if each.values.dtype.kind in "iuf" and each.length > 1
        ]
        return _ROUNDING * max(
            (float(np.abs(each[np.isfinite(each)]).max(initial=0)) for each in inputs), default=0
        )

    def _is_no_sum(self, size: np.ndarray) -> np.ndarray:
        """Which of the values only stand beside a sum: they were typed, or copied from what is none."""
        kept = [number for each in self._making for number in each.numbers]
        tiny = size[(size > 0) & (size < _TINY)]
        for node in self._ancestors if len(tiny) else ():
            for item in self._lineage.events[node.event].items:
                if item.is_model:
                    kept += [each.number for each in take_apart(item.value) if "p.value" in each.part]
            piece = self._lineage.piece(node)
            if node in self._starts or not piece or piece.values.dtype.kind != "f":
                continue
            copied = np.intersect1d(np.abs(piece.values), tiny)
            if len(copied) and not History(self._lineage, [node])._noise(copied):
                kept += copied.tolist()
        return np.isin(size, np.abs(kept)) & (size > 0)

    def is_sorted(self, rows: int) -> bool:
        """R's script put these rows in their order."""
        if self._lineage.called.isdisjoint([*_SORTING, "count"]):
            return False

        def is_summed_up(node: Node) -> bool:
            piece = self._lineage.piece(node)
            return bool(piece and piece.length > rows and not picks_rows)

        # A statement that writes a table has not made it.
        writers = (each for each in self._starts if self._lineage.statement(each).called & _WRITING)
        written = (source for each in writers for source in self._lineage.sources(each))
        making = [*self._making, *(each for source in written for each in self._lineage.making(source))]
        picks_rows = any(each.called & _PICKING_ROWS for each in making)
        behind = self._lineage.ancestors(self._starts, is_summed_up)
        carriers = self._lineage.carriers(set(behind))
        return any(_sorts(self._lineage.statement(node)) for node in (*behind, *map(Node, carriers)))

    def is_position(self, name: str) -> bool:
        """R found it as a position, or counted it and used it as one."""
        calls = [call for statement in self._making for call in statement.calls if call.name not in SHOWING]
        outer = next(iter(calls), None)
        while outer and outer.name in _PASSING_POSITIONS and outer.arguments:
            inner, calls = outer.arguments[0].call, calls[1:]
            outer = next((call for call in calls if call.name == inner), None)
        if outer is None or outer.name not in _COUNTING:
            return outer is not None and outer.name in _FINDING
        everywhere = (call for each in self._lineage.recording.statements for call in each.calls)
        subscripts = (
            each.code for call in everywhere if call.name in ("[", "[[") for each in call.arguments[1:]
        )
        return not {name, f"-{name}"}.isdisjoint(subscripts)


def _sorts(statement: Statement) -> bool:
    return any(call.name in _SORTING or _asks_to_sort(call) for call in statement.calls)


def _asks_to_sort(call: Call) -> bool:
    return call.name == "count" and any(each.name == "sort" and each.literal for each in call.arguments)
