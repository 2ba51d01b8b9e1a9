"""One option from a list, picked by its letter or by typing its value."""

from collections.abc import Iterable, Mapping
from typing import Self

from msgspec.structs import replace

from quizgen.model.answer import LABELS, Answer, Explanation, Option, Unreadable
from quizgen.model.content import Block, Span, Spans
from quizgen.model.phrases import Phrase
from quizgen.model.reading import normalise
from quizgen.model.values import Labels, Value, format_value

DIRECTIONS = Phrase("Type a letter from `A` to `{last}`.")
ARABIC_LABELS = {"أ": "A", "ا": "A", "ب": "B", "ج": "C", "د": "D", "ه": "E", "هـ": "E", "و": "F", "ز": "G", "ح": "H"}


class ChoiceAnswer(Answer, frozen=True, kw_only=True):
    kind = "choice"

    typed: Answer
    """The same answer without options. It reads and shows the values."""

    @classmethod
    def among(cls, typed: Answer, contents: Mapping[Value, Block], shuffled: bool = True) -> Self:
        """Offers these values, in this order, each shown as its block."""
        options = [
            Option(label, value, content, value == typed.key, typed.wrong.get(value, ()))
            for label, (value, content) in zip(LABELS, contents.items(), strict=False)
        ]
        return cls(key=typed.key, wrong=typed.wrong, options=tuple(options), typed=typed, shuffled=shuffled)

    @property
    def right_option(self) -> Option | None:
        return next((option for option in self.options if option.correct), None)

    @property
    def typed_form(self) -> Answer:
        return self.typed

    def offering(self, label: str, value: Value) -> Self:
        """The same choice with another known wrong answer in place of a wrong option."""
        new = Option(label, value, self.block(value), False, self.wrong[value])
        return replace(self, options=tuple([new if each.label == label else each for each in self.options]))

    def picked(self, labels: Iterable[str]) -> Value:
        """The value of the letters marked on paper. Two of them are no option's value, and so are wrong."""
        labels = tuple(labels)
        return next((option.value for option in self.options if (option.label,) == labels), Labels(labels))

    def directions(self, lang: str) -> Spans:
        return DIRECTIONS.spans(lang, last=self.options[-1].label)

    def read(self, typed: str, lang: str) -> Value:
        label = read_label(normalise(typed).strip("()[]. "))
        for option in self.options:
            if option.label == label:
                return option.value
        try:
            value = self.typed.read(typed, lang)
        except Unreadable as unreadable:
            if unreadable.advice != self.typed.directions(lang):
                raise
            # Someone who typed no value at all is best told about the letters.
            raise Unreadable(self.directions(lang)) from None
        # Stray words are no answer, and "2" may mean the second option.
        doubtful = isinstance(value, str) or value in range(1, len(self.options) + 1)
        if doubtful and all(option.value != value for option in self.options):
            raise Unreadable(self.directions(lang))
        return value

    def explain(self, value: Value) -> tuple[Explanation, ...]:
        """An option stands for the mistakes that it was offered for. A value that was not on offer may be any."""
        offered = (option.explanations for option in self.options if option.value == value and value in self.wrong)
        return next(offered, None) or self.typed.explain(value)

    def can_carry(self, value: Value) -> bool:
        return not isinstance(value, Labels) and self.typed.can_carry(value)

    def span(self, value: Value) -> Span:
        return self.typed.span(value)

    def block(self, value: Value) -> Block:
        return self.typed.block(value)

    def text(self, value: Value) -> str:
        return format_value(value) if isinstance(value, Labels) else self.typed.text(value)


def read_label(letter: str) -> str:
    """An option's label, from a letter of either alphabet."""
    return ARABIC_LABELS.get(letter, letter.upper())
