"""A question's answers as other programs take them: a list in which the first match decides the mark."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Context
from fractions import Fraction
from itertools import product

from msgspec import Struct

from quizgen.answers.number import NumberAnswer
from quizgen.answers.text import TextAnswer
from quizgen.model.answer import Answer, Unreadable
from quizgen.model.phrases import Message
from quizgen.model.question import Question
from quizgen.model.values import Number, Value, decimal_places, format_number, format_value

# Past this, a program that marks with floats cannot tell neighbouring whole numbers apart.
LARGEST_TYPED = 10**13
_RECURRING_MARGIN = Fraction(1, 200)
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


def kind_of(question: Question) -> str:
    """The answer's kind, or `truth`: other programs have a type for true or false, with or without options."""
    answer = question.answer
    return "truth" if answer.typed_form.kind == "truth" else answer.kind


def decimal_text(number: Number) -> str:
    """A number in plain decimals, with 15 figures if it recurs."""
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


def numbers(answer: NumberAnswer) -> list[Typed]:
    """The numbers to list, right ones first, so that a mistake's margin never hides the key's."""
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


def texts(answer: TextAnswer) -> list[Typed]:
    """The texts to list, exact ones before patterns, with `*` for anything and `\\*` for a star."""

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


def _ways_to_type(listed: Typed, answer: TextAnswer) -> Iterator[str]:
    """Other programs compare letter by letter, so each usual spelling that the marker takes as the same is listed."""
    yield listed.text
    spellings = [listed.text]
    for choices in _RESPELLINGS:
        respelt = [re.sub(pattern, choices[pattern], each) for each, pattern in product(spellings, choices)]
        spellings = list(dict.fromkeys(spellings + respelt))
    if listed.correct and not is_pattern(listed.text):
        spellings += [f"{each}." for each in spellings]
    for other in spellings[1:]:
        with suppress(Unreadable):
            if answer.read(other if is_pattern(other) else other.replace("\\*", "*"), "en") == listed.value:
                yield other


def percentages(question: Question) -> list[str]:
    """Each option's share of the mark. Of several, ticking every one earns nothing.

    Moodle rejects a file over one share that is not on its list, which has every 100/n up to n = 10, to five places.
    """
    if question.answer.kind != "several":
        return ["100" if option.correct else "0" for option in question.options]
    right = sum(option.correct for option in question.options)
    shares = (100 / (right if option.correct else right - len(question.options)) for option in question.options)
    return [f"{share:.5f}".rstrip("0").rstrip(".") for share in shares]
