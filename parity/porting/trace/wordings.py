"""Text that R's script chose from its own, such as "significant", where the port has the same to choose from.

Typed text is no result, since two authors word things differently. But a port that has R's very words, and
does not print them when R does, has decided otherwise.
"""

import re
from collections.abc import Iterator, Sequence

from parity.porting.trace.data import Output
from parity.porting.trace.lineage import Node
from parity.porting.trace.matches import are_namesakes
from parity.porting.trace.options import Options
from parity.porting.trace.outcomes import Outcome, State
from parity.porting.trace.selecting import is_selected
from parity.porting.trace.sides import Side
from parity.porting.trace.vocabulary import chosen_among
from parity.porting.trace.words import key_of, likeness, meaning

_WRITING = {"cat", "writeLines", "write", "sprintf", "paste", "paste0"}
_SHORTEST = 2
_STARS = ("*", "**", "***")
_RUN_OF_STARS = re.compile(r"\*+")
_LIKE_SENTENCE = 0.5


def chosen_texts(r: Side, python: Side, options: Options, outcomes: Sequence[Outcome]) -> Iterator[Outcome]:
    """`outcomes` are those of R's other results."""
    yield from _in_paired_lines(r, python, outcomes)
    yield from _compared(
        r,
        python,
        options,
        *([each for each in side.reported if each.kind == "printed"] for side in (r, python)),
    )
    for file in (each for each in r.reported if each.kind == "written" and each.text):
        theirs = [each for each in python.reported if each.text and are_namesakes(file, each)]
        yield from _compared(r, python, options, [file], theirs)


def _compared(
    r: Side, python: Side, options: Options, printed: list[Output], theirs: list[Output]
) -> Iterator[Outcome]:
    typed = {key_of(text): each for each in python.recording.statements for text in each.texts}
    chosen: dict[str, Output] = {}
    choices: set[str] = set()
    chosen_outputs = []
    for output in printed:
        own = _choices(r, output)
        choices |= own
        if own and not any(is_selected(each, output, r) for each in options.ignored):
            chosen_outputs.append(output)
            chosen |= {
                key: output
                for key in sorted(own & typed.keys())
                if key not in chosen and _count(key, [output], own)
            }
    rivals = choices | {
        key_of(text) for each in r.recording.statements if each.role == "conditional" for text in each.texts
    }
    for key, output in chosen.items():
        # R's own summaries have stars too.
        counts = [
            _count(key, side, rivals) for side in (printed if key.isalnum() else chosen_outputs, theirs)
        ]
        if counts[0] != counts[1] and theirs and not python.recording.error:
            line = typed[key].line
            counterpart = min(theirs, key=lambda each: abs(python.statement(each).line - line))
            remark = (
                f"R prints this text {counts[0]} times, and the port, which has the same words, "
                f"{counts[1]} times."
            )
            yield Outcome(output, State.DIFFERS, counterpart, remark=remark)
    yield from _other_words(r, chosen_outputs, theirs)


def _in_paired_lines(r: Side, python: Side, outcomes: Sequence[Outcome]) -> Iterator[Outcome]:
    """Each choice may be made as often, and beside other numbers."""
    typed = set(map(key_of, python.recording.texts))
    for outcome in outcomes:
        pair = outcome.result, outcome.counterpart
        if outcome.state != State.AGREES or not pair[1] or not pair[1].kind == pair[0].kind == "printed":
            continue
        choices = _choices(r, pair[0])
        own, theirs = (
            {key for key in choices & typed if _count(key, [each], choices)} for each in (pair[0], pair[1])
        )
        if own - theirs and theirs - own:
            remark = "The port has the same words as R to choose from, and chooses others here."
            yield Outcome(outcome.result, State.DIFFERS, pair[1], remark=remark)


def _other_words(r: Side, chosen: list[Output], theirs: list[Output]) -> Iterator[Outcome]:
    """The port fills a word into its sentence, which R has only in the sentence that it passed over."""
    said = meaning(r.recording.output) if chosen else frozenset()
    words = {each.value: each for output in theirs for each in output.data if each.block.item is None}
    texts = {text for each in r.recording.statements for text in chosen_among(each)}
    for sentence in map(meaning, sorted(texts)):
        for word in (words[each] for each in sorted(sentence - said) if each in words):
            alike = (each for each in chosen if likeness(sentence, meaning(each.text)) >= _LIKE_SENTENCE)
            if output := next(alike, None):
                remark = f"The port says {word.text!r}, as R does only in the text that it did not choose."
                yield Outcome(output, State.DIFFERS, word.block.output, remark=remark)


def _choices(r: Side, output: Output) -> set[str]:
    statements = [r.lineage.statement(Node(output.event))]
    statements += [
        r.lineage.statement(each) for each in r.lineage.sources(Node(output.event)) if _is_one_text(r, each)
    ]
    if output.kind == "written":
        # Any statement may have written to the file.
        statements = [each for each in r.recording.statements if each.called & _WRITING]
    keys = {key_of(text) for each in statements for text in chosen_among(each) if "%" not in text}
    return {key for key in keys if (len(key) >= _SHORTEST and key.isalnum()) or key in _STARS}


def _is_one_text(r: Side, node: Node) -> bool:
    piece = r.lineage.piece(node)
    return bool(piece and piece.length == 1 and piece.values.dtype.kind == "O")


def _count(key: str, outputs: list[Output], rivals: set[str]) -> int:
    """The lines that have it, other than as part of a longer choice: "not significant" is not
    "significant"."""
    if key in _STARS:
        return sum(_RUN_OF_STARS.findall(output.text).count(key) for output in outputs)
    longer = [each for each in rivals if key in each and each != key]
    lines = (key_of(line) for output in outputs for line in output.text.split("\n") if line.strip())
    return sum(key in line and not any(each in line for each in longer) for line in lines)
