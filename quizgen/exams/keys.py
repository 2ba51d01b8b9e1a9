"""A printed question's key as it is stored, and the `Answer` that marks by it."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from quizgen.answers.choice import ChoiceAnswer
from quizgen.answers.number import NumberAnswer
from quizgen.answers.several import SeveralAnswer
from quizgen.answers.text import TextAnswer
from quizgen.answers.written import WrittenAnswer
from quizgen.exams.paper import Form
from quizgen.model import reading
from quizgen.model.answer import Answer, Explanation, Option, WrongAnswers
from quizgen.model.content import Block
from quizgen.model.values import Labels, Number, Value


class Key(Struct, frozen=True, gc=False):
    """A question's right answer, and the mistakes behind its wrong ones. A re-key stores these."""

    text: str
    number: str | None
    labels: tuple[str, ...]
    """The right options."""
    wrong: dict[str, tuple[Explanation, ...]]
    """By label, or by exact number where there are no options."""
    tolerance: str = "0"
    accepted: tuple[str, ...] = ()


class _Choice(ChoiceAnswer, frozen=True, kw_only=True):
    """A manifest keeps an option's text and not its value. Two texts may be equal, so the value is the label."""

    texts: Mapping[Value, str]

    def text(self, value: Value) -> str:
        return self.texts.get(value, "")


class _Several(SeveralAnswer, frozen=True, kw_only=True):
    texts: Mapping[Value, str]

    def text(self, value: Value) -> str:
        return super().text(value) if isinstance(value, Labels) else self.texts[value]


class _Written(WrittenAnswer, frozen=True, kw_only=True):
    result: Answer

    @property
    def typed_form(self) -> Answer:
        return self.result


def answer_from(
    key: Key, form: Form, options: Sequence[tuple[str, str, Block]], unit: str, decimals: int | None, partial: bool
) -> Answer:
    """Each of `options` is a label, a text and a block. `partial` is for partial credit."""
    wrong: WrongAnswers = {each if options else Fraction(each): ways for each, ways in key.wrong.items()}
    typed: Answer = TextAnswer(key=key.text, case_matters=True)
    if key.number:
        typed = NumberAnswer(
            key=Fraction(key.number),
            accepted=tuple(map(Fraction, key.accepted)),
            wrong={} if options else wrong,
            unit=unit,
            decimals=decimals,
            tolerance=0 if key.tolerance == "0" else Fraction(key.tolerance),
        )
    if not options:
        return _Written(key=key.text, result=typed) if form == "written" else typed
    texts: dict[Value, str] = {label: text for label, text, _ in options}
    offered = tuple(
        [Option(label, label, block, label in key.labels, wrong.get(label, ())) for label, _, block in options]
    )
    if form == "several":
        return _Several(key=Labels(key.labels), wrong=wrong, options=offered, texts=texts, partial_credit=partial)
    first, *others = key.labels or ("",)
    return _Choice(key=first, accepted=tuple(others), wrong=wrong, options=offered, typed=typed, texts=texts)


def rekeyed(printed: Answer, form: Form, key: Key) -> Answer:
    options = [(each.label, printed.text(each.value), each.content) for each in printed.options]
    number = number_form(printed)
    partial = isinstance(printed, SeveralAnswer) and printed.partial_credit
    answer = answer_from(key, form, options, number.unit, number.decimals, partial)
    return replace(answer, none=printed.none) if isinstance(printed, SeveralAnswer) else answer


def also_accepting(answer: Answer, values: Sequence[Value]) -> Answer:
    options = [
        replace(each, correct=True, explanations=()) if each.value in values else each for each in answer.options
    ]
    return replace(answer.accepting(values), options=tuple(options))


def number_form(answer: Answer) -> NumberAnswer:
    """How its numbers are shown and rounded. It is a plain zero for an answer that is no number."""
    typed = answer.typed_form
    return typed if isinstance(typed, NumberAnswer) else NumberAnswer(key=0)


def read_number(text: str) -> Number | None:
    """None unless there is exactly one way to read it."""
    numbers = set(reading.read_numbers(reading.normalise(text))) if len(text) < 100 else set()
    return numbers.pop() if len(numbers) == 1 else None
