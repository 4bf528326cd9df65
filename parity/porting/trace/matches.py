"""What has been paired so far, and what of the port's that leaves unexplained."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from parity.porting.trace.data import Block, Datum, Output
from parity.porting.trace.words import key_of
from parity.verdicts.policy import Allowance

# Of a long loop, the first and the last few rounds show which statement of the port's gives it.
_ROUNDS_TRIED = 10


class Matches:
    def __init__(self, results: Sequence[Output], usable: Sequence[Output]) -> None:
        """`usable` are the port's outputs that are evidence, with those that it reported first and in
        order."""
        self.results, self.outputs = results, usable
        self.blocks = [block for output in usable for block in output.blocks]
        self.reported = [output for output in usable if output.kind != "final"]
        self.place_of = {output: place for place, output in enumerate(self.reported)}
        self._rounds: dict[int, list[Output]] = {}
        for result in results:
            self._rounds.setdefault(result.statement, []).append(result)
        self._reported_by: dict[int, list[Output]] = {}
        for output in self.reported:
            self._reported_by.setdefault(output.statement, []).append(output)
        self.wholes: dict[Block, Block] = {}
        # The port's tables and vectors that stand for one that R prints or writes.
        self.spoken_for: set[Block] = set()
        self.data: dict[Datum, Datum] = {}
        # For an equal number under another label.
        self.mislabelled: dict[Datum, Datum] = {}
        self.allowances: dict[Output, dict[Allowance, None]] = {}
        self.explained: set[Datum | Block] = set()
        # The first and the last of the port's reports that may stand for each result.
        self.places: dict[Output, tuple[int, int]] = {}

    def allow(self, result: Output, *allowances: Allowance) -> None:
        self.allowances.setdefault(result, {}).update(dict.fromkeys(allowances))

    def counterparts(self, result: Output, of_main_parts: bool = False) -> list[Output]:
        blocks = [self.wholes[block] for block in result.blocks if block in self.wholes]
        data = (each for each in result.data if not (of_main_parts and each.optional))
        blocks += [self.data[datum].block for datum in data if datum in self.data]
        return list(dict.fromkeys(block.output for block in blocks))

    def blocks_for(self, block: Block) -> list[Block]:
        """The port's that give it, or some of it."""
        whole = self.wholes.get(block)
        return [whole] if whole else list(dict.fromkeys(python.block for _, python in self.pairs(block)))

    def pairs(self, block: Block) -> list[tuple[Datum, Datum]]:
        return [(each, self.data[each]) for each in block.data or () if each in self.data]

    def open_data(self, block: Block) -> list[Datum]:
        return [] if block in self.wholes else [each for each in block.data or () if each not in self.data]

    def is_done(self, block: Block) -> bool:
        return block in self.wholes or (block.data is not None and not self.open_data(block))

    def in_place(self, result: Output) -> list[Output]:
        first, last = self.places[result]
        return self.reported[max(first, 0) : last + 1]

    def unexplained(self, result: Output) -> Iterator[Block]:
        """What the port reports in the place of a result, and that is not all R's."""
        for output in dict.fromkeys([*self.in_place(result), *self.counterparts(result)]):
            for block in output.blocks if output.kind != "final" else ():
                if self.is_unexplained(block):
                    yield block

    def unexplained_rounds(self, result: Output) -> Iterator[Block]:
        """The same in any round of the port's loop, if that gives other rounds of R's."""
        rounds = self._rounds[result.statement] if result.kind == "printed" else []
        ends = (*rounds[:_ROUNDS_TRIED], *rounds[-_ROUNDS_TRIED:]) if len(rounds) > 1 else ()
        first = next(filter(None, map(self.counterparts, ends)), [])
        statements = dict.fromkeys(each.statement for each in first if each.kind == "printed")
        for output in (each for statement in statements for each in self._reported_by[statement]):
            yield from filter(self.is_unexplained, output.blocks)

    def is_unexplained(self, block: Block) -> bool:
        return bool(self.strays(block)) or (block.data is None and block not in self.explained)

    def strays(self, block: Block) -> list[Datum]:
        """The numbers of a report that nothing of R's explains. Of a model that is R's, none."""
        numbers = [each for each in block.data or () if not isinstance(each.value, str)]
        if block in self.explained or (block.is_model and self._is_rs_model(numbers)):
            return []
        if block.is_model:
            return [each for each in numbers if each.is_shown]
        # A table such as an analysis of variance is there twice: as a model, and as plain data.
        models = (each for each in block.output.blocks if each.is_model and block.item)
        given = {datum.value for each in models for datum in each.data or () if datum in self.explained}
        strays = [each for each in numbers if each not in self.explained and not each.optional]
        return [each for each in strays if not (given and (each.value in given or each.is_missing))]

    def _is_rs_model(self, numbers: list[Datum]) -> bool:
        """Any two models may have a count in common."""
        explained = (each for each in numbers if each in self.explained)
        return any(each.is_rich or each.part in ("estimate", "statistic", "p.value") for each in explained)

    def find_places(self) -> None:
        """A result's place is between the nearest ones around it whose counterparts are in R's order."""
        spans = {}
        for at, result in enumerate(self.results):
            # A minor part, such as a group's mean in a test, may well be printed elsewhere.
            shown = self.counterparts(result, of_main_parts=True)
            places = [self.place_of[each] for each in shown if each.kind == "printed"]
            if places and result.kind == "printed":
                spans[at] = min(places), max(places)
        anchors = _longest_rising(list(spans), [first for first, _ in spans.values()])
        for at, result in enumerate(self.results):
            before, after = bisect_right(anchors, at - 1) - 1, bisect_right(anchors, at)
            first = spans[anchors[before]][1] if before >= 0 else -1
            last = spans[anchors[after]][0] if after < len(anchors) else len(self.reported)
            self.places[result] = min(first, last), max(first, last)
        self._share_places()

    def _share_places(self) -> None:
        """Of equal results, any may be the one that the port got wrong, so the one left over has all their
        places."""
        equals: dict[tuple[str, ...], list[Output]] = {}
        for result in self.results:
            if result.kind == "printed" and any(each.is_rich for each in result.data):
                equals.setdefault(tuple(f"{each.number:.9g}" for each in result.data), []).append(result)
        for group in equals.values():
            ends = [end for each in group for end in self.places[each]]
            self.places |= {each: (min(ends), max(ends)) for each in group if not self.counterparts(each)}


def are_namesakes(r: Output, python: Output) -> bool:
    if "written" in (r.kind, python.kind):
        stems = [key_of(PurePosixPath(each.name).stem) for each in (r, python)]
        return r.kind == python.kind and stems[0] == stems[1]
    return bool(r.name and python.name) and key_of(r.name) == key_of(python.name)


def _longest_rising(items: list[int], heights: list[int]) -> list[int]:
    tails: list[int] = []
    ends: list[int] = []
    before: list[int] = []
    for at, height in enumerate(heights):
        length = bisect_right(tails, height)
        before.append(ends[length - 1] if length else -1)
        tails[length : length + 1], ends[length : length + 1] = [height], [at]
    chosen, at = [], ends[-1] if ends else -1
    while at >= 0:
        chosen.append(items[at])
        at = before[at]
    return chosen[::-1]
