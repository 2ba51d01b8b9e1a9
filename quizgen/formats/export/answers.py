"""A question's answers as other programs take them: a list in which the first match decides the mark."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Context
from fractions import Fraction
from itertools import product

from msgspec import Struct

from quizgen.answers.arrangement import Arrangement
from quizgen.answers.number import NumberAnswer
from quizgen.answers.several import SeveralAnswer
from quizgen.answers.text import TextAnswer
from quizgen.formats.export.spellings import spellings
from quizgen.model.answer import Answer, Option, Unreadable
from quizgen.model.phrases import Message
from quizgen.model.values import Number, Value, decimal_places, format_number, format_value

# Past this, a program that marks with floats cannot tell neighbouring whole numbers apart.
LARGEST_TYPED = 10**13
_RECURRING_MARGIN = Fraction(1, 200)
_WRONG_SPELLINGS = 3
"""Each repeats its feedback, and an unlisted one is wrong anyway."""
_WILDCARD = re.compile(r"(?<!\\)\*")
_RESPELLINGS = (
    {"’": "'", "'": "’"},
    {"[\u064b-\u0652\u0670ـ]": ""},
    {"[أإآٱ]": "ا"},
    {"ة": "ه"},
    {"ى": "ي", r"ي\b": "ى"},
)
"""The usual other ways to type a word, as patterns with their replacements. One from each row may be combined."""


class Typed(Struct, frozen=True):
    """One answer that a student might type."""

    value: Value
    text: str
    correct: bool
    margin: Number = 0

    @property
    def percent(self) -> int:
        return 100 if self.correct else 0


def kind_of(answer: Answer) -> str:
    """The answer's kind, as other programs have them: they have a type for true or false, and none for a shape."""
    return "truth" if answer.typed_form.kind == "truth" else "text" if is_spelled(answer) else answer.kind


def is_typed(answer: Answer) -> bool:
    return not (answer.options or answer.needs_person or isinstance(answer, Arrangement))


def is_spelled(answer: Answer) -> bool:
    """Whether the answer is a value that other programs can only compare as text."""
    inexact = isinstance(answer, NumberAnswer) and answer.margin
    return is_typed(answer) and not inexact and typing_obstacle(answer) is not None


def may_shuffle(answer: Answer) -> bool:
    """Options that number the rows of a table would be a puzzle of their own in any other order."""
    return answer.shuffled and not all(option.value == place for place, option in enumerate(answer.options, 1))


def decimal_text(number: Number) -> str:
    """A number in plain decimals, with 15 figures if it recurs."""
    if type(number) is int:
        return str(number)
    if decimal_places(number) is None:
        return f"{Context(prec=15).divide(number.numerator, number.denominator):f}"
    return format_number(number, "", "-")


def typing_obstacle(answer: Answer) -> Message | None:
    """Why no other program could mark this answer, were it typed."""
    if isinstance(answer.key, str):
        return None
    if not isinstance(answer, NumberAnswer):
        return Message("a shape, grid or chain can be typed in too many ways")
    for value in _numbers_among((answer.key, *answer.accepted)):
        if decimal_places(value) is None and not answer.margin:
            return Message("the answer is a fraction with no exact decimal")
        if abs(Fraction(value)) >= LARGEST_TYPED:
            return Message("the answer has too many digits")
        if 0 < abs(Fraction(value)) * LARGEST_TYPED <= 1:
            return Message("the answer is too small to tell from zero")
    return None


def numbers(answer: Answer) -> list[Typed]:
    """The numbers to list, right ones first, so that a mistake's margin never hides the key's."""
    assert isinstance(answer, NumberAnswer)
    return [
        Typed(
            value,
            decimal_text(value),
            answer.score(value) == 1,
            answer.margin or (_RECURRING_MARGIN if decimal_places(value) is None else 0),
        )
        for value in _numbers_among((answer.key, *answer.accepted, *answer.wrong))
    ]


def _numbers_among(values: tuple[Value, ...]) -> list[Number]:
    return [value for value in values if isinstance(value, Number)]


def is_pattern(spelling: Value) -> bool:
    return bool(_WILDCARD.search(format_value(spelling)))


def texts(answer: Answer) -> list[Typed]:
    """The texts to list, exact ones before patterns, with `*` for anything and `\\*` for a star."""
    if not isinstance(answer, TextAnswer):
        return _spelled(answer)

    def literal(value: Value, correct: bool) -> Typed:
        return Typed(value, format_value(value).replace("*", "\\*"), correct)

    accepted = [Typed(answer.key, format_value(spelling), True) for spelling in answer.accepted]
    listed = [
        literal(answer.key, True),
        *(each for each in accepted if not is_pattern(each.text)),
        *(literal(value, False) for value in answer.wrong),
        *(each for each in accepted if is_pattern(each.text)),
    ]
    return [Typed(each.value, text, each.correct) for each in listed for text in _ways_to_type(each, answer)]


def _spelled(answer: Answer) -> list[Typed]:
    listed = [(value, True, spellings(value)) for value in (answer.key, *answer.accepted)]
    listed += [
        (value, False, spellings(value)[:_WRONG_SPELLINGS])
        for value, ways in answer.wrong.items()
        if ways and len(ways[0]) == 1 and type(value) is type(answer.key)
    ]
    return [Typed(value, text.replace("*", "\\*"), correct) for value, correct, ways in listed for text in ways]


def _ways_to_type(listed: Typed, answer: TextAnswer) -> Iterator[str]:
    """Other programs compare letter by letter, so each usual spelling that the marker takes as the same is listed."""
    yield listed.text
    ways = [listed.text]
    for choices in _RESPELLINGS:
        respelt = [re.sub(pattern, choices[pattern], each) for each, pattern in product(ways, choices)]
        ways = list(dict.fromkeys(ways + respelt))
    if listed.correct and not is_pattern(listed.text):
        ways += [f"{each}." for each in ways]
    for other in ways[1:]:
        with suppress(Unreadable):
            if answer.read(other if is_pattern(other) else other.replace("\\*", "*"), "en") == listed.value:
                yield other


def percentages(answer: Answer) -> list[str]:
    """Each option's share of the mark. Of several, ticking every one earns nothing.

    Moodle rejects a file over one share that is not on its list, which has every 100/n up to n = 10, to five places.
    """
    if not isinstance(answer, SeveralAnswer):
        return ["100" if option.correct else "0" for option in answer.options]
    right = sum(option.correct for option in answer.options)
    wrong = len(answer.options) - right - bool(answer.none)

    def share(option: Option) -> float:
        if option.correct:
            return 100 / right
        # "None of these" contradicts any other option, so together they earn nothing.
        return -100 if answer.none in (option.label, *answer.key.items) else -100 / wrong

    return [f"{share(option):.5f}".rstrip("0").rstrip(".") for option in answer.options]
