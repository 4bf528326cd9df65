"""Pairing a model or a test of R's with the port's, and with the numbers that the port prints of it."""

from parity.porting.trace.data import Block, Datum
from parity.porting.trace.labels import Labels, has_label
from parity.porting.trace.matches import Matches, are_namesakes
from parity.porting.trace.search import Numbers
from parity.porting.trace.words import is_name_of, meaning

# Another number is taken for a wrong version of a part if its gap is below these shares.
_NEAR, _VERY_NEAR = 0.3, 0.02
# A slip, such as a variance for a standard error, is recognised to this share, which covers a fit's slack.
_SLIP = 1e-4
_CORRELATIONS = {"r", "rho", "tau", "cor"}


class Models:
    def __init__(self, matches: Matches, numbers: Numbers, labels: Labels) -> None:
        self._matches, self._numbers, self._labels = matches, numbers, labels
        # The port's models that stand for each of R's.
        self.paired: dict[Block, list[Block]] = {}
        # What the port prints of them one by one; and the models' own data that it so gives.
        self._printed: dict[Block, set[Datum]] = {}
        self._given: set[Datum] = set()

    def pair(self, block: Block) -> None:
        """With those that have the most of its main numbers, in parts of the same names."""
        main = [
            each for each in block.data or () if block.is_model and not each.optional and not each.is_missing
        ]
        hits: dict[Block, set[Datum]] = {}
        for datum in main:
            for other in self._numbers.equal_to(datum):
                if other.block.is_model and other.part == datum.part:
                    hits.setdefault(other.block, set()).add(datum)
        counts = {
            model: len(own)
            for model, own in hits.items()
            if len(own) == len(main) or any(each.is_rich for each in own)
        }
        self._pair_with(block, [model for model, count in counts.items() if count == max(counts.values())])

    def is_reported(self, block: Block) -> bool:
        """The port shows some of the same model."""
        has_matches = any(datum in self._matches.data for datum in block.data or ())
        return bool(self.paired.get(block)) and (has_matches or bool(self._printed.get(block)))

    def is_given(self, block: Block) -> bool:
        """The port reports at least half of its main numbers, and does not just quote one."""
        main = [each for each in block.data or () if not each.optional]
        return 0 < len(main) <= 2 * sum(each in self._matches.data for each in main)

    def is_printed(self, python: Datum) -> bool:
        """The port prints this part of its model by itself."""
        return python in self._given

    def parts_of(self, python: Datum) -> set[str]:
        """The parts of the port's models that have this number of the port's."""
        return {each.part for each in self._numbers.near(python, 0.0) if each.block.is_model}

    def contests(self, r: Datum, python: Datum) -> bool:
        """The port's number, which nothing explains, may be meant as this part of R's."""
        if python.block.is_model or self._labels.conflict(r, python):
            return False
        if r.block.is_model and not r.optional and self._is_wrong_version(r, python):
            return True
        names = python.words, *(meaning(key) for key in python.keys)
        if r.block.is_model and any(is_name_of(each, r.part) for each in names):
            return True
        terms = {key for each in r.block.data or () for key in each.keys}
        if r.block.is_model and not r.labels and python.block.item and terms & python.context:
            # A cell in a term's row is no figure of the whole model.
            return False
        # The ends of an interval are titled as its level is.
        if not (python.title and r.block.is_model) or r.part == "conf.percent":
            return python not in self._printed.get(r.block, ()) and may_stand_for(r, python)
        is_of_term = not r.labels or has_label(python, r.labels[-1]) or may_stand_for(r, python)
        return is_of_term and (
            r.part.startswith(python.title) or (python.title in r.part and may_stand_for(r, python))
        )

    def _is_wrong_version(self, r: Datum, python: Datum) -> bool:
        """It is named as this main part, is that part of another model, or is this one by a usual slip."""
        if python in self._printed.get(r.block, ()):
            return False
        if r.part == "estimate" and not r.labels and python.words & _CORRELATIONS:
            return True
        if not (r.is_rich and (python.is_rich or abs(python.number) > 200 * python.half > 0)):
            return False
        if r.part in self.parts_of(python):
            return not r.labels
        slips = r.number**2, abs(r.number) ** 0.5, 2 * r.number, r.number / 2, -r.number, 1 - r.number
        return any(abs(python.number - each) <= python.half + _SLIP * abs(each) for each in slips)

    def is_displaced(self, block: Block) -> bool:
        """The port hardly prints its main parts, and in its place another model. They are then paired."""
        matches = self._matches
        if not block.is_model or self.is_given(block):
            return False
        shown = self._free([each for each in matches.unexplained(block.output) if each.is_model], block)
        if shown:
            self._pair_with(block, shown)
        return bool(shown)

    def contradiction(self, datum: Datum) -> Datum | None:
        """The same part of the port's model, if that has another value."""
        block = datum.block
        if block.is_model and not self.paired.get(block):
            self._pair_with(block, self._in_place(block))
        for model in self.paired.get(block, ()):
            if (other := self._other_value(datum, model)) is None or model.item is None:
                continue
            if datum.part not in model.item.on_request or other.is_shown or other in self._given:
                return other
        return self.shown_otherwise(datum)

    def shown_otherwise(self, datum: Datum) -> Datum | None:
        """The port prints a model with R's estimates, as after a change to robust errors, and this main part
        has another value in it."""
        if datum.optional or not datum.block.is_model:
            return None
        shown = (each for each in self._matches.counterparts(datum.block.output) if each.kind == "printed")
        others = (
            self._other_value(datum, model) for each in shown for model in each.blocks if model.is_model
        )
        return next(
            (each for each in others if each and each.is_shown and each not in self._matches.explained), None
        )

    def _other_value(self, datum: Datum, model: Block) -> Datum | None:
        own, theirs = (
            [each for each in side.data or () if each.part == datum.part] for side in (datum.block, model)
        )
        keys = {label.key for label in datum.labels}
        labelled = [each for each in theirs if keys and keys <= each.context]
        other = labelled[0] if labelled else theirs[own.index(datum)] if len(own) == len(theirs) else None
        return None if other in self._numbers.equal_to(datum) else other

    def _pair_with(self, block: Block, models: list[Block]) -> None:
        self.paired[block] = models
        for datum in (each for model in models for each in model.data or () if not each.is_missing):
            equal = [each for each in self._numbers.near(datum, 0.0) if each.block.output.kind != "final"]
            if printed := [each for each in equal if not each.block.is_model and not each.optional]:
                self._printed.setdefault(block, set()).update(printed)
                self._given.update([datum] if datum.is_rich else [])

    def _in_place(self, block: Block) -> list[Block]:
        """Where no main number agrees: the model that the port shows there, or holds under the same name."""
        result, matches = block.output, self._matches
        if any(each.is_rich and each in matches.data for each in block.data or ()):
            return []
        finals = [each for each in matches.blocks if each.output.kind == "final"]
        candidates = list(matches.unexplained(result)) if result.kind == "printed" else []
        if not candidates:
            candidates = [each for each in finals if are_namesakes(result, each.output)]
            candidates += [each for each in finals if each.output.is_unread and result.kind == "final"]
        return self._free(candidates, block)

    def _free(self, candidates: list[Block], block: Block) -> list[Block]:
        """The first model of the same kind that stands for no other of R's."""
        # A model that the port prints twice stands for R's only once.
        taken = {
            model
            for models in self.paired.values()
            for model in models
            if model is models[0] or model.output.kind != "printed" or not self._matches.is_unexplained(model)
        }
        parts = {each.part for each in block.data or ()}
        free = [each for each in candidates if each.is_model and each not in taken]
        return [model for model in free if any(each.part in parts for each in model.data or ())][:1]


def may_stand_for(r: Datum, python: Datum) -> bool:
    """The port's number is labelled like this one and near it, or is labelled otherwise and very near."""
    gap = abs(python.number - r.number) / max(abs(r.number), abs(python.number), 1e-300)
    own = meaning(r.part) if r.block.is_model else r.words
    if own and own <= python.words:
        return True
    is_labelled_otherwise = python.words and not (own | r.words) & python.words
    return gap < (_VERY_NEAR if is_labelled_otherwise else _NEAR)
