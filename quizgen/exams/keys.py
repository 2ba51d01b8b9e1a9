"""The part of a printed copy that marking needs, and the key of each question."""

from fractions import Fraction
from typing import Any

from msgspec import Struct, convert

from quizgen.answers.number import within_tolerance
from quizgen.exams.manifest import PrintedCopy, WrongAnswer
from quizgen.exams.paper import Form, Student
from quizgen.model import reading
from quizgen.model.answer import Explanation
from quizgen.model.records import OptionRecord
from quizgen.model.values import Number, round_half_up


class Key(Struct, frozen=True, gc=False):
    """A question's right answer, and the mistakes behind its wrong ones."""

    text: str
    number: str | None
    labels: tuple[str, ...]
    """The right options."""
    wrong: dict[str, tuple[Explanation, ...]]
    """By label, or by exact number where there are no options."""
    tolerance: str = "0"
    accepted: tuple[str, ...] = ()


class BareQuestion(Struct, frozen=True, gc=False):
    """A `PrintedQuestion` without its wording."""

    slot: int
    template: str
    skill: str
    topic: str
    section: str
    difficulty: int
    lang: str
    seed: int
    given: dict[str, Any]
    form: Form
    points: float
    penalty: float
    partial_credit: bool
    unit: str
    decimals: int | None
    answer: str
    number: str | None
    options: tuple[OptionRecord, ...]
    wrong_answers: tuple[WrongAnswer, ...]
    feedback: dict[str, str]
    tolerance: str = "0"
    accepted: tuple[str, ...] = ()

    def printed_key(self) -> Key:
        wrong = {option.label: option.explanations for option in self.options if not option.correct}
        wrong |= {each.number: each.explanations for each in self.wrong_answers if each.number}
        rights = tuple([option.label for option in self.options if option.correct])
        return Key(self.answer, self.number, rights, wrong, self.tolerance, self.accepted)

    def exact(self, response: str, key: Key) -> str:
        """A number in the form of `Key.number`: the key itself, or a known wrong answer, if it counts as one."""
        number: Number = Fraction(response)
        if key.number and key.tolerance != "0":
            targets = [Fraction(each) for each in (key.number, *key.accepted, *key.wrong)]
            number = within_tolerance(number, targets, Fraction(key.tolerance))
        exact = str(number if self.decimals is None else round_half_up(number, self.decimals))
        return key.number if key.number and exact in key.accepted else exact


class CopyHeading(Struct, frozen=True, gc=False):
    """A printed copy without its questions."""

    copy: str
    student: Student | None
    lang: str


class BareCopy(CopyHeading, frozen=True):
    questions: tuple[BareQuestion, ...]


def bare(copy: PrintedCopy) -> BareCopy:
    return convert(copy, BareCopy, from_attributes=True)


def read_number(text: str) -> Number | None:
    """None unless there is exactly one way to read it."""
    numbers = set(reading.read_numbers(reading.normalise(text))) if len(text) < 100 else set()
    return numbers.pop() if len(numbers) == 1 else None
