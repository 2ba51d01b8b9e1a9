"""Moodle's GIFT format: `::name::wording{answers}`, with a blank line between questions."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import cast

from msgspec.structs import replace

from quizgen.formats.importing.foreign import (
    ANYTHING,
    FULL,
    NOTHING,
    ForeignAnswer,
    ForeignKind,
    ForeignQuestion,
    Markup,
    Skipped,
    Text,
    Unusable,
    category_path,
    number,
)
from quizgen.formats.importing.gaps import GAP_START, read_cloze
from quizgen.formats.importing.languages import in_language
from quizgen.model.phrases import Message

BLANK = "_____"
# An escaped sign is swapped for a noncharacter while the question is cut up.
_HIDDEN = {sign: chr(0xFDD0 + place) for place, sign in enumerate("\\:#={}~n")}
_SHOWN = str.maketrans({hidden: "\n" if sign == "n" else sign for sign, hidden in _HIDDEN.items()})
_ORDER = re.compile(r">\s*(?P<count>\d{1,9})\s*(?P<all>ALL|EXACT)?[ \t\w]*\n(?P<items>.+\n.+)", re.DOTALL)
_NOT_CLOZE = Message("not all of its braces are Cloze gaps. Write each like {example}.", example="{1:SA:=word}")
_TRUTHS = {"T": True, "TRUE": True, "F": False, "FALSE": False}


def read_gift(text: str) -> Iterator[ForeignQuestion | Skipped]:
    category: tuple[str, ...] = ()
    lines: list[str] = []
    start = 0
    for place, line in enumerate([*map(str.strip, text.split("\n")), ""], 1):
        heading = line.startswith("$CATEGORY:")
        if lines and (heading or not line):
            yield _read(start, category, "\n".join(lines))
            lines = []
        if heading:
            category = category_path(in_language(line.partition(":")[2]))
        elif line and not line.startswith("//"):
            start = start if lines else place
            lines.append(line)


def _read(line: int, category: tuple[str, ...], source: str) -> ForeignQuestion | Skipped:
    source = re.sub(r"\\([\\:#={}~n])", lambda escape: _HIDDEN[escape[1]], source)
    name = ""
    if named := re.match(r"::(.*?)::", source, re.DOTALL):
        name, source = named[1].translate(_SHOWN).strip(), source[named.end() :]
    try:
        question = _question(line, source)
    except Unusable as reason:
        return Skipped(line, name or _text(source.partition("{")[0], "mixed").content, reason.message)
    question.name, question.category = name, category
    return question


def _question(line: int, source: str) -> ForeignQuestion:
    if "{" not in source and "}" not in source:
        raise Unusable(
            "it has no answers between {open} and {close}. If it is part of a question, remove the blank line.",
            open="{",
            close="}",
        )
    if GAP_START.search(cloze := source.replace(_HIDDEN[":"], ":")):
        return _cloze(line, cloze)
    parts = re.fullmatch(r"([^{}]*)\{([^{}]*)\}([^{}]*)", source)
    if not parts:
        raise Unusable(
            "it needs exactly one {open} and one {close}. Put blank lines between questions and none within one, "
            "and write other braces as \\{open} and \\{close}.",
            open="{",
            close="}",
        )
    before, inside, after = parts.groups()
    wording = _text(before + BLANK + after if after.strip() else before, "mixed")
    inside, _, general = inside.strip().partition("####")
    kind, answers = _answers(inside.strip(), wording.markup)
    order = _ORDER.fullmatch(inside.strip())
    return ForeignQuestion(
        line=line,
        kind=kind,
        text=wording,
        answers=answers,
        feedback=_text(general, wording.markup),
        # Without weights, the = of the right option was most likely forgotten.
        may_have_none=kind == "several" and any(each.percent < 0 for each in answers),
        shown=int(order["count"]) if order and not order["all"] else 0,
    )


def _cloze(line: int, source: str) -> ForeignQuestion:
    """Moodle's own GIFT has no Cloze, and would take the `1:SA:` for a key. What its author meant is plain."""
    wording, gaps = read_cloze(line, _text(source, "mixed", {}))
    if "{" in wording.content or "}" in wording.content:
        raise Unusable(_NOT_CLOZE)
    question = ForeignQuestion(line=line, kind="gaps", text=wording, answers=[], gaps=tuple(gaps))
    return question.with_texts(lambda text: replace(text, content=text.content.translate(_SHOWN)))


def _answers(source: str, markup: Markup) -> tuple[ForeignKind, list[ForeignAnswer]]:
    if not source:
        return "essay", []
    if order := _ORDER.fullmatch(source):
        return "ordering", [ForeignAnswer(_text(each, markup), FULL) for each in order["items"].split("\n")]
    if re.match(r"\d*:(?:SA|MC|MR|NM|MW|SHORTANSWER|MULTI|NUMERICAL)\w*:", source.translate(_SHOWN)):
        raise Unusable(_NOT_CLOZE)
    if source.startswith("#"):
        listed, otherwise, feedback = source[1:].partition("~")
        answers = [_numerical(each, markup) for each in listed.split("=") if each.strip()]
        rest = ForeignAnswer(Text(ANYTHING), NOTHING, _text(feedback.partition("#")[2], markup))
        return "number", [*answers, rest] if otherwise else answers
    if "~" not in source and "=" in source and "->" in source:
        return "matching", [_pair(each, markup) for each in source.split("=") if each.strip()]
    verdict, *feedbacks = source.split("#", 2)
    if (truth := _TRUTHS.get(verdict.strip())) is not None:
        if_wrong, if_right, *_ = (_text(each, markup) for each in (*feedbacks, "", ""))
        return "truth", [
            ForeignAnswer(Text(str(truth).lower()), FULL, if_right),
            ForeignAnswer(Text(str(not truth).lower()), NOTHING, if_wrong),
        ]
    _refuse_stray_signs(source)
    if "~" not in source:
        return "text", [_answer(each, FULL, markup) for each in source.split("=") if each.strip()]
    options = [each for each in re.split(r"(?=[~=])", source) if each.strip("~ \t\n")]
    answers = [_answer(each.lstrip("~="), FULL if each[0] == "=" else NOTHING, markup) for each in options]
    return "one" if "=" in source else "several", answers


def _pair(source: str, markup: Markup) -> ForeignAnswer:
    item, arrow, choice = source.partition("->")
    if not arrow:
        shown = source.translate(_SHOWN).strip()[:60]
        raise Unusable("'{shown}' is no pair. Write one as =item -> choice, and any other = as \\=.", shown=shown)
    return ForeignAnswer(_text(item, markup), FULL, partner=Text(choice.translate(_SHOWN).strip(), "mixed"))


def _refuse_stray_signs(source: str) -> None:
    """Where each answer has a line of its own, a bare = within one would silently add a right answer."""
    lines = [line for line in source.split("\n") if line.startswith(("=", "~"))]
    rights = [each for each in source.split("=")[1:] if not re.match(r"\s*%(?!100)", each)]
    for line in lines if len(lines) > 1 and len(rights) > 1 else ():
        if "=" in line[1:] and ("#" in line[: line.index("=", 1)] or "~" in source):
            shown = line.translate(_SHOWN)[:60]
            raise Unusable(
                "the = within '{shown}' starts another right answer. Write it as \\=, or on a new line.", shown=shown
            )


def _answer(source: str, percent: Decimal, markup: Markup) -> ForeignAnswer:
    if weight := re.match(r"\s*%(-?\d+(?:[.,]\d+)?)%", source):
        percent, source = Decimal(weight[1].replace(",", ".")), source[weight.end() :]
    text, _, feedback = source.partition("#")
    return ForeignAnswer(_text(text, markup), percent, _text(feedback, markup))


def _numerical(source: str, markup: Markup) -> ForeignAnswer:
    answer = _answer(source, FULL, markup)
    low, ranged, high = answer.text.content.partition("..")
    if ranged:
        value, tolerance = str((number(low) + number(high)) / 2), (number(high) - number(low)) / 2
    else:
        value, _, margin = low.partition(":")
        tolerance = number(margin.strip() or "0")
    return ForeignAnswer(Text(value.strip()), answer.percent, answer.feedback, abs(tolerance))


def _text(source: str, markup: Markup, shown: Mapping[int, str] = _SHOWN) -> Text:
    source = source.strip()
    if named := re.match(r"\[(plain|html|markdown|moodle)\]", source):
        markup, source = cast("Markup", named[1].replace("moodle", "mixed")), source[named.end() :]
    return Text(source.translate(shown).strip(), markup)
