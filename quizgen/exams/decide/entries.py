"""One answer in the booklet, from the text that was entered for it to the value that is marked."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from msgspec import Struct

from quizgen.answers.written import WrittenAnswer
from quizgen.exams.gradebook.readings import is_blank
from quizgen.exams.gradebook.review import RIGHT, WRONG
from quizgen.exams.keys import read_number
from quizgen.exams.paper import Item
from quizgen.formats.response_cells import spoilt
from quizgen.model.answer import Unreadable
from quizgen.model.errors import UserError
from quizgen.model.languages import ENGLISH
from quizgen.model.marking import read_part
from quizgen.model.phrases import Message
from quizgen.model.question import Part
from quizgen.model.reading import normalise
from quizgen.model.values import Number, Value

_CRITERIA = re.compile(r"([r#] ?\d{1,3}[\s,;+&]*)+")
_SHOWN_ROUNDING = Fraction(1, 200)
"""Points are printed to two places, so 0.67 is all of two thirds."""


class Entry(Struct, frozen=True, gc=False):
    text: str = ""
    """What the student wrote. Empty for a blank."""
    value: Value | None = None
    """None for a blank, and for writing that was decided to be wrong."""
    met: tuple[int, ...] | None = None
    """As in `GradedPart`."""


def read_entry(item: Item, part: Part, text: str, lang: str, is_decision: bool = False) -> Entry:
    """`lang` is the copy's, which may be two. Raises `UserError` where a person must look."""
    if is_blank(text):
        return Entry()
    if isinstance(part.answer, WrittenAnswer):
        return _marked(part.answer, item.points_of(part), text)
    value = _value(part, text, lang)
    # A word may really be a date, and a key may really be 6.02e+23.
    is_meant = value is not None and (part.answer.score(value) >= 1 or (is_decision and isinstance(value, str)))
    if not is_meant and (doubt := spoilt(text)):
        raise UserError(doubt)
    if value is None:
        raise UserError("{text!r} cannot be read for certain as an answer to this.", text=text[:40])
    return Entry(text, value)


def _value(part: Part, text: str, lang: str) -> Value | None:
    for each in lang.split("+"):
        with suppress(Unreadable):
            return read_part(part, text, each)
        with suppress(Unreadable):
            return part.answer.read_from_paper(text, each)
    return None


def decided_entry(item: Item, part: Part, decision: str, lang: str, seen: Sequence[str] = ()) -> Entry:
    if decision.lower() in (RIGHT, WRONG) and _takes_verdicts(part):
        return Entry(" / ".join(seen) or "?", part.answer.key if decision.lower() == RIGHT else None)
    return read_entry(item, part, decision, lang, is_decision=True)


def _takes_verdicts(part: Part) -> bool:
    """Whether a decision may call the writing right or wrong. It may not where those words could be the answer."""
    return not part.answer.needs_person and all(_value(part, word, ENGLISH) is None for word in (RIGHT, WRONG))


def entry_hint(item: Item, part: Part) -> Message:
    if not isinstance(part.answer, WrittenAnswer):
        if _takes_verdicts(part):
            return Message("what the student wrote, blank, right or wrong")
        return Message("what the student wrote, or blank")
    return Message(
        "points from 0 to {points:g}, or the rubric's items that are met, from r1 to r{last}",
        points=round(item.points_of(part), 2),
        last=len(part.answer.rubric),
    )


def _marked(answer: WrittenAnswer, points: float, typed: str) -> Entry:
    text, criteria = normalise(typed), range(1, len(answer.rubric) + 1)
    named = [int(each) for each in re.findall(r"\d{1,9}", text)]
    if text in ("all", "none") or (_CRITERIA.fullmatch(text) and set(named) <= set(criteria)):
        met = tuple(sorted({each - 1 for each in (criteria if text == "all" else named)}))
        return Entry(typed, answer.share(met), met)
    if re.fullmatch(r"\d+, ?\d+", text) and named[0] < named[1] and set(named) <= set(criteria):
        raise UserError("{text!r} could be points or items of the rubric.", text=typed)
    given, most = None if "/" in text else read_number(text), Fraction(str(points))
    if given is None or not 0 <= given <= most + _SHOWN_ROUNDING:
        raise UserError("{text!r} is neither points that it can earn nor items of its rubric.", text=typed[:40])
    share: Number = 1 if given and given > most - _SHOWN_ROUNDING else given and given / most
    return Entry(typed, share)
