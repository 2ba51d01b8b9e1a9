"""A number, perhaps with a unit, a rounding and a tolerance."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, Self

from quizgen.model.answer import (
    AMBIGUOUS,
    Answer,
    AnswerSettings,
    Explanation,
    Sums,
    Unreadable,
    WrongAnswers,
    bare_text,
)
from quizgen.model.content import Span, Spans, value_span
from quizgen.model.phrases import Phrase
from quizgen.model.reading import normalise, read_batched_shapes, read_numbers, read_shapes
from quizgen.model.seeds import Dice
from quizgen.model.values import (
    CURRENCIES,
    Number,
    Value,
    decimal_places,
    divide,
    format_number,
    round_half_up,
    with_unit,
    written_like,
)

DIRECTIONS = Phrase("Type one number, such as `1200`, `2.5` or `5/2`.")
DIRECTIONS_WITH_SUMS = Phrase("Type a number or a sum, such as `1200`, `5/2` or `(4+1)*8`.")
NEED_ROUNDING = Phrase("Type that sum's value, rounded as the question asks.")
NEED_ONE_NUMBER = Phrase("That looks like a shape. Type the one number that is asked for.")
COUNTED_THINGS = Phrase(
    "parameters, parameter, params, param, weights, weight, biases, bias, values, value, numbers, cells, cell, "
    "pixels, pixel, px, channels, channel, filters, filter, layers, layer, columns, column, rows, row, units, "
    "neurons, inputs, outputs, activations, macs, flops, multiplications, moves, times, wide, in all, total",
    context="typed",
)
NEED_EXACT = Phrase("Give the exact value, as a fraction such as `2/3`.")
NEED_PERCENT = Phrase("Give a percentage, with the `%` sign.")
_NEAR_VALUES = 8
_WORKING = re.compile(r"^\D*\d.*(?<![<>!])= ?")
_LAST_WORDS = re.compile(r"(?<=[\d)]) ?[^\d()]+$")


class NumberAnswer(Answer, frozen=True, kw_only=True):
    kind = "number"
    value_types = (int, Fraction)

    key: Number
    unit: str = ""
    decimals: int | None = None
    """Numbers are shown to this many places, and a response is rounded to it before it is compared."""
    tolerance: Number = 0
    """How far a response may be from the key, or from a known wrong answer, and still count as it."""
    sums: Sums | None = None
    """None where only the result may be typed."""

    @classmethod
    def computed(cls, key: Any, accepted: tuple[Value, ...], wrong: WrongAnswers, settings: AnswerSettings) -> Self:
        return cls(
            key=key,
            accepted=accepted,
            wrong=wrong,
            unit=settings.unit,
            decimals=settings.decimals,
            tolerance=settings.tolerance,
            sums=settings.sums,
        )

    @property
    def margin(self) -> Number:
        """How far from a value a response counts as it, through either rounding or the tolerance."""
        rounding = 0 if self.decimals is None else Fraction(10) ** -self.decimals / 2
        return max(self.tolerance, rounding)

    def counted_as(self, number: Number) -> Number:
        """The right or known wrong value that a number is close enough to, or else the number, rounded."""
        if self.tolerance:
            targets = (self.key, *self.accepted, *self.wrong)
            if (close := within_tolerance(number, targets, self.tolerance)) in targets:
                return close
        return number if self.decimals is None else round_half_up(number, self.decimals)

    def directions(self, lang: str) -> Spans:
        return (DIRECTIONS_WITH_SUMS if self.sums else DIRECTIONS).spans(lang)

    def readings(self, text: str, lang: str) -> Sequence[Value]:
        # Of `3*3+1 = 10`, the result is the answer.
        text = _WORKING.sub("", text)
        bare = self._without_unit(text, lang)
        if bare == format_number(self.key, minus="-"):
            return [self.key]
        exact = self._exact(bare, lang)
        known = (self.key, *self.accepted, *self.wrong)
        numbers = [counted if (counted := self.counted_as(number)) in known else number for number in exact]
        if self.key in numbers:
            return numbers
        # In much of Europe, 1.216 is a thousand and more.
        if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", bare) and int(bare.replace(".", "")) in known:
            raise Unreadable(AMBIGUOUS.spans(lang))
        if self.unit == "%" and bare == text and any(0 < number < 1 for number in exact):
            raise Unreadable(NEED_PERCENT.spans(lang))
        if decimal_places(self.key) is None and any(is_rounding_of(number, self.key) for number in numbers):
            raise Unreadable(NEED_EXACT.spans(lang))
        return numbers

    def read_as_given(self, typed: str, lang: str) -> Value:
        value = self.read(typed, lang)
        if not self.tolerance:
            return value
        bare = self._without_unit(_WORKING.sub("", bare_text(typed)), lang)
        return next((number for number in self._exact(bare, lang) if self.counted_as(number) == value), value)

    def _exact(self, bare: str, lang: str) -> Sequence[Number]:
        return read_numbers(bare) or [*self._worked_out(bare, lang), *_flat_sizes(bare)]

    def _worked_out(self, text: str, lang: str) -> Sequence[Number]:
        # Whatever the key, so that a mock exam can ask again too.
        if re.fullmatch(r"(\d+) ?[x×] ?\1", text):
            raise Unreadable(NEED_ONE_NUMBER.spans(lang))
        numbers = self.sums(text) if self.sums else ()
        if not numbers or any(self.counted_as(each) in (self.key, *self.accepted) for each in numbers):
            return numbers
        # `27x27x96` for a width of 27 is not meant as a product.
        if any(shape.dims[:2] == (self.key, self.key) and shape.size not in self.wrong for shape in read_shapes(text)):
            raise Unreadable(NEED_ONE_NUMBER.spans(lang))
        if any(is_rounding_of(self.key, each) and each not in self.wrong for each in numbers):
            raise Unreadable(NEED_ROUNDING.spans(lang))
        return numbers

    def _without_unit(self, text: str, lang: str) -> str:
        unit = normalise(self.unit)
        # Only words that cannot change a value: `5 million` and `5 km` are asked again.
        if not unit and (words := _LAST_WORDS.search(text)) and COUNTED_THINGS.lists(words[0].strip(), lang):
            return text[: words.start()]
        if unit == "%" or unit in CURRENCIES:
            text = re.sub(rf"^(-?){re.escape(unit)}", r"\1", text)
        return text.removesuffix(unit).strip()

    def score(self, value: Value) -> float:
        return float(isinstance(value, Number) and self.counted_as(value) in (self.key, *self.accepted))

    def explain(self, value: Value) -> tuple[Explanation, ...]:
        """A wrong answer is also known by a rounding of it, such as 27.67 for 83/3."""
        if not isinstance(value, Number):
            return ()
        exact = self.wrong.get(self.counted_as(value))
        return exact or next((ways for wrong, ways in self.wrong.items() if is_rounding_of(value, wrong)), ())

    def can_carry(self, value: Value) -> bool:
        """Zero would make most later parts trivial."""
        return value != 0

    def span(self, value: Value) -> Span:
        return value_span(value, self.unit, self.decimals)

    def text(self, value: Value) -> str:
        assert isinstance(value, Number)
        return with_unit(format_number(value, minus="-", decimals=self.decimals), self.unit)

    @staticmethod
    def magnitude(value: Any) -> Number:
        number: Number = value
        return number

    def near_values(self, dice: Dice) -> tuple[Sequence[Value], Sequence[Value]]:
        sides = _numbers_near(self.key, self.tolerance, dice)
        below, above = ([written_like(self.key, number) for number in side] for side in sides)
        return below, above


def _flat_sizes(text: str) -> list[Number]:
    """The size of a framework's flat shape, such as `(None, 400)`."""
    shapes = read_batched_shapes(text) if "," in text and text.endswith((")", "]")) else []
    return [shape.size for shape in shapes if len(shape.dims) == 1]


def within_tolerance(number: Number, targets: Iterable[Value], tolerance: Number) -> Number:
    """The first target that the number is close enough to, or else the number."""
    close = (each for each in targets if isinstance(each, Number) and -tolerance <= number - each <= tolerance)
    return next(close, number)


def is_rounding_of(number: Number, target: Value) -> bool:
    """Whether a number is the target cut or rounded to one decimal place or more."""
    places = decimal_places(number)
    return isinstance(target, Number) and bool(places) and -1 < (number - target) * 10 ** (places or 0) < 1


def lists_near(numbers: tuple[Number, ...], dice: Dice) -> tuple[list[tuple[Number, ...]], list[tuple[Number, ...]]]:
    """Copies of a list in which one number, drawn at random, is a little lower, and copies in which it is higher."""
    place = dice.below(len(numbers))
    before, after = numbers[:place], numbers[place + 1 :]
    below, above = _numbers_near(numbers[place], 0, dice)
    return [(*before, each, *after) for each in below], [(*before, each, *after) for each in above]


def _numbers_near(key: Number, tolerance: Number, dice: Dice) -> tuple[list[Number], list[Number]]:
    """They are evenly spaced, so that the key is not their centre."""
    step = _step_between_options(key, dice)
    while step <= 2 * tolerance:
        step *= 2
    distances = [step * count for count in range(1, _NEAR_VALUES + 1)]
    below = [key - distance for distance in distances if distance < key or key <= 0]
    return below, [key + distance for distance in distances]


def _step_between_options(key: Number, dice: Dice) -> Number:
    """Up to a tenth of the key, in units of its last digit, so that the other options are as round as it is."""
    places, size = decimal_places(key), max(key, -key)
    unit = divide(1, key.denominator if places is None else 10**places)
    while key and key % (10 * unit) == 0:
        unit *= 10
    tenth = size // unit // 10
    step = unit * (1 + dice.below(tenth) if tenth else 1)
    return divide(step, 10) if step >= 10 and size < 3 * step else step
