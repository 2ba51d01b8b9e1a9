"""A question as JSON: what `--json` prints, and what the answer log and the manifest keep."""

from fractions import Fraction
from typing import Any, TypeVar

from msgspec import Struct

from quizgen.model.content import plain_text
from quizgen.model.question import Explanation, Question, mistakes_in
from quizgen.model.values import (
    Chain,
    Grid,
    Number,
    Shape,
    Value,
    decimal_places,
    format_number,
    format_value,
    with_unit,
)


class OptionRecord(Struct, frozen=True, gc=False):
    label: str
    text: str
    correct: bool
    mistakes: tuple[str, ...]
    explanations: tuple[Explanation, ...]


class QuestionRecord(Struct, frozen=True, kw_only=True, gc=False):
    template: str
    skill: str
    topic: str
    lang: str
    given: dict[str, Any]
    prompt: str
    answer: str
    solution: str
    options: tuple[OptionRecord, ...]


Record = TypeVar("Record", bound=QuestionRecord)


def record_of(question: Question) -> QuestionRecord:
    return extended_record(QuestionRecord, question)


def extended_record(kind: type[Record], question: Question, **more: Any) -> Record:
    """A record of a type that adds fields of its own, given in `more`."""
    return kind(
        template=question.template,
        skill=question.skill,
        topic=question.topic,
        lang=question.lang,
        given={name: json_value(value) for name, value in question.given.items()},
        prompt=plain_text(question.prompt, question.lang),
        answer=answer_text(question.answer, question.unit, question.decimals),
        solution=plain_text(question.solution, question.lang),
        options=tuple(
            [
                OptionRecord(
                    option.label,
                    answer_text(option.value, question.unit, question.decimals),
                    option.correct,
                    mistakes_in(option.explanations),
                    option.explanations,
                )
                for option in question.options
            ]
        ),
        **more,
    )


def answer_text(value: Value, unit: str = "", decimals: int | None = None) -> str:
    """The value as it can be typed: a keyboard has no − sign."""
    if isinstance(value, Number):
        return with_unit(format_number(value, minus="-", decimals=decimals), unit)
    return value if isinstance(value, str) else format_value(value).replace("−", "-")


def json_value(value: object) -> object:
    match value:
        case int() | str():
            return value
        case Fraction():
            return str(value) if decimal_places(value) is None else float(value)
        case Shape(items) | Grid(items) | Chain(items):
            return json_value(items)
        case tuple():
            return [json_value(item) for item in value]
    return str(value)
