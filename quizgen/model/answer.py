"""What every kind of answer can do. The kinds themselves are in `quizgen.answers`, one to a file."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace

from quizgen.model.content import Block, Paragraph, Span, Spans, plain_spans, value_span
from quizgen.model.phrases import Phrase
from quizgen.model.reading import normalise
from quizgen.model.seeds import Dice
from quizgen.model.values import Labels, Number, Value, format_value, typable

LABELS = "ABCDEFGH"
MAX_ANSWER_LENGTH = 1000

AMBIGUOUS = Phrase("That can be read in two ways. Leave out thousands separators, and use `.` for decimals.")

Explanation = tuple[str, ...]
"""The ids of one mistake, or of two made together, that lead to a wrong answer."""
WrongAnswers = Mapping[Value, tuple[Explanation, ...]]
Sums = Callable[[str], Sequence[Number]]
"""Works out a typed sum: every value that it could have."""


@lru_cache(maxsize=1024)
def mistakes_in(explanations: tuple[Explanation, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([mistake for explanation in explanations for mistake in explanation]))


def mistakes_behind(wrong_answers: WrongAnswers) -> tuple[str, ...]:
    return mistakes_in(tuple([explanation for why in wrong_answers.values() for explanation in why]))


def bare_text(typed: str) -> str:
    return normalise(typed).removeprefix("=").removesuffix(".").strip()


class Unreadable(Exception):
    """What was typed is not an answer yet, so it is asked for again. `advice` tells the learner how to put it."""

    def __init__(self, advice: Spans, part: str = "") -> None:
        super().__init__(plain_spans(advice))
        self.advice, self.part = advice, part


class Option(Struct, frozen=True, gc=False):
    """One entry of a list to pick from."""

    label: str
    value: Value
    content: Block
    correct: bool
    explanations: tuple[Explanation, ...] = ()
    """Each one alone leads to this option."""


class AnswerSettings(Struct, frozen=True, kw_only=True):
    """What a template says about its answer. Each kind takes what applies to it."""

    lang: str = "en"
    unit: str = ""
    decimals: int | None = None
    tolerance: Number = 0
    case_matters: bool = False
    sums: Sums | None = None


class Answer(Struct, frozen=True, kw_only=True, gc=False):
    """The key of one part of a question, with the rules for reading and scoring a response to it."""

    kind: ClassVar[str]
    value_types: ClassVar[tuple[type, ...]] = ()
    """A template whose answer is of one of these types gets this kind."""
    needs_person: ClassVar[bool] = False
    """Whether a person has to mark it."""

    key: Any
    accepted: tuple[Value, ...] = ()
    """Other right answers."""
    wrong: WrongAnswers = {}
    """Where the known mistakes lead. A mistake that happens to give the key on these numbers is absent."""
    options: tuple[Option, ...] = ()
    """Empty unless the kind offers a list to pick from."""
    shuffled: bool = True
    """False where its options or items must keep their order, because wording refers to them or the author asks it."""

    @classmethod
    def computed(cls, key: Any, accepted: tuple[Value, ...], wrong: WrongAnswers, settings: AnswerSettings) -> Self:
        """The answer to a template that gave these values."""
        return cls(key=key, accepted=accepted, wrong=wrong)

    @property
    def right_option(self) -> Option | None:
        """The option to pick, where there is just one."""
        return None

    @property
    def typed_form(self) -> "Answer":
        """The same answer without options, where it has such a form."""
        return self

    # Reading

    def directions(self, lang: str) -> Spans:
        """How to type a response, without giving any of the key away."""
        raise NotImplementedError

    def readings(self, text: str, lang: str) -> Sequence[Value]:
        """Every value that normalised text could stand for, likeliest first."""
        raise NotImplementedError

    def read(self, typed: str, lang: str) -> Value:
        """The value that was typed. Raises `Unreadable` where that is not certain."""
        return self._only_reading(self.readings(bare_text(typed), lang), lang)

    def read_as_given(self, typed: str, lang: str) -> Value:
        """Like `read`, but a value that only comes close to a known one is kept, since later parts may build on it."""
        return self.read(typed, lang)

    def read_from_paper(self, typed: str, lang: str) -> Value:
        """A response that `read` refuses although its meaning is plain. On paper, nobody can be asked again."""
        raise Unreadable(self.directions(lang))

    def _only_reading(self, readings: Sequence[Value], lang: str) -> Value:
        if not readings:
            raise Unreadable(self.directions(lang))
        meanings = dict.fromkeys(self.key if value in self.accepted else value for value in readings)
        known = [value for value in meanings if value == self.key or value in self.wrong]
        if len(known) > 1:
            raise Unreadable(AMBIGUOUS.spans(lang))
        # With no known reading, the response is wrong whichever way it is read.
        return known[0] if known else readings[0]

    # Marking

    def score(self, value: Value) -> float:
        """The share of the points that a value earns, from 0 to 1."""
        return float(value == self.key or value in self.accepted)

    def explain(self, value: Value) -> tuple[Explanation, ...]:
        """The known ways to reach a wrong value."""
        return self.wrong.get(value, ())

    def traps(self) -> list[tuple[Explanation, ...]]:
        """For each known wrong response that is open to the learner, the ways to reach it."""
        return [option.explanations for option in self.options] or [*self.wrong.values()]

    def can_carry(self, value: Value) -> bool:
        """Whether later parts may be worked from this wrong value."""
        return True

    def accepting(self, values: Iterable[Value]) -> Self:
        """The same answer with further values that are right."""
        values = tuple(values)
        wrong = {value: ways for value, ways in self.wrong.items() if value not in values}
        return replace(self, accepted=(*self.accepted, *values), wrong=wrong)

    # Showing and recording

    def labels(self, value: Value) -> tuple[str, ...]:
        """The options that a value picks."""
        if isinstance(value, Labels):
            return value.items
        return tuple([option.label for option in self.options if option.value == value])

    def span(self, value: Value) -> Span:
        """A value within a line of text."""
        return value_span(value)

    def block(self, value: Value) -> Block:
        return Paragraph((self.span(value),))

    def text(self, value: Value) -> str:
        """A value as it can be typed, and as JSON and the log record it."""
        return typable(value)

    # Offering it among options

    @staticmethod
    def magnitude(value: Any) -> Number:
        """What a reader would sort options by."""
        return len(format_value(value))

    def near_values(self, dice: Dice) -> tuple[Sequence[Value], Sequence[Value]]:
        """Wrong options below and above the key, nearest first, for a template whose mistakes give too few."""
        return (), ()
