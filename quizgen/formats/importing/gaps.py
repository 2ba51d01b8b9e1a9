"""Moodle's questions with gaps in their text: Cloze, select missing words, and drag into text."""

import html
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from msgspec.structs import replace

from quizgen.formats.importing.foreign import (
    ANYTHING,
    FULL,
    MAX_GAPS,
    NOTHING,
    ForeignAnswer,
    ForeignKind,
    ForeignQuestion,
    Text,
    Unusable,
    gap_mark,
    number,
)
from quizgen.model.phrases import Message

_KINDS: dict[str, ForeignKind] = {
    "NM|NUMERICAL": "number",
    "SAC?|MWC?|SHORTANSWER(?:_C)?": "text",
    "MC[VH]?S?|MULTICHOICE(?:_[VH]S?|_S)?": "one",
    "MRH?S?|MULTIRESPONSE(?:_HS?|_S)?": "several",
}
GAP_START = re.compile(rf"\{{([0-9]{{0,9}}):({'|'.join(_KINDS)}):")
# A sign after a backslash is text, and so is one after & within an answer, where it belongs to an entity.
_ANSWER = re.compile(
    r"~?(?:(?P<right>=)|%(?P<percent>-?[0-9]{1,9}(?:[.,][0-9]*)?)%)?"
    r"(?>(?P<text>.+?)(?<![\\&])(?<!&amp;)(?=[~#}]))(?:#(?P<feedback>.*?)(?<!\\))?(?P<end>[~}])",
    re.DOTALL,
)
_ENTITY = re.compile(r"&#?\w{1,32};")
_PLACE = re.compile(r"\[\[([0-9]{1,9})\]\]")


def read_cloze(line: int, wording: Text) -> tuple[Text, list[ForeignQuestion]]:
    """The wording with a mark in place of each `{1:NUMERICAL:=5}`, and the question that each asks."""
    source, end = wording.content, 0
    pieces: list[str] = []
    gaps: list[ForeignQuestion] = []
    while start := GAP_START.search(source, end):
        pieces += [source[end : start.start()], gap_mark(len(gaps))]
        matches = list(_answers_from(source, start.end(), len(gaps) + 1))
        end = matches[-1].end()
        kind = next(kind for names, kind in _KINDS.items() if re.fullmatch(names, start[2]))
        gaps.append(
            ForeignQuestion(
                line=line,
                kind=kind,
                text=Text(),
                answers=[_answer(each, kind, wording) for each in matches],
                shuffled=start[2].endswith("S"),
                case_matters=kind == "text" and start[2].endswith("C"),
                points=Decimal(start[1] or 1),
            )
        )
        _check_count(len(gaps))
    if not gaps:
        raise Unusable("it has no gap. Write one such as {example}.", example="{1:NUMERICAL:=5}")
    return replace(wording, content="".join([*pieces, source[end:]])), gaps


def _answers_from(source: str, start: int, gap: int) -> Iterator[re.Match[str]]:
    while True:
        if not (answer := _ANSWER.match(source, start)):
            raise Unusable("gap {gap} is not closed. End it with {close}.", gap=gap, close="}")
        yield answer
        if answer["end"] == "}":
            return
        start = answer.end()


def _answer(written: re.Match[str], kind: ForeignKind, wording: Text) -> ForeignAnswer:
    percent = FULL if written["right"] else Decimal((written["percent"] or "0").replace(",", "."))
    text, tolerance = _unescaped(written["text"]).strip(), NOTHING
    if kind == "number" and text != ANYTHING:
        text, _, margin = text.partition(":")
        # In a gap, Moodle takes every comma for a decimal mark.
        text, tolerance = text.replace(",", "."), abs(number(margin.replace(",", ".") or "0"))
    feedback = Text(_unescaped(written["feedback"] or "").strip(), "html", wording.files)
    shown = Text(text, "html", wording.files) if kind in ("one", "several") else Text(text)
    return ForeignAnswer(shown, percent, feedback, tolerance)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).replace("\\}", "}").replace("\\#", "#")


def read_places(
    line: int, wording: Text, choices: Sequence[tuple[str, Text]], shuffled: bool
) -> tuple[Text, list[ForeignQuestion]]:
    """The same for each `[[2]]`, which the second of the `choices` fills. It offers all of that choice's group."""
    gaps: list[ForeignQuestion] = []

    def marked(place: re.Match[str]) -> str:
        if not 0 < int(place[1]) <= len(choices):
            raise Unusable("{place} has no choice of that number. Add it.", place=place[0])
        group, right = choices[int(place[1]) - 1]
        offered = {text.content: text for other, text in choices if other == group}
        losses = []
        if len(offered) == 1:
            offered = {text.content: text for _, text in choices}
            losses.append(Message("gap {gap} had only one choice, so it offers all of them.", gap=len(gaps) + 1))
        answers = [ForeignAnswer(text, FULL if words == right.content else NOTHING) for words, text in offered.items()]
        gaps.append(
            ForeignQuestion(line=line, kind="one", text=Text(), answers=answers, shuffled=shuffled, losses=losses)
        )
        _check_count(len(gaps))
        return gap_mark(len(gaps) - 1)

    content = _PLACE.sub(marked, wording.content)
    if not gaps:
        raise Unusable("it has no gap. Write one such as {example}.", example="[[1]]")
    return replace(wording, content=content), gaps


def _check_count(gaps: int) -> None:
    if gaps > MAX_GAPS:
        raise Unusable("it has more than {most} gaps. Split it in two.", most=MAX_GAPS)
