"""A question as JSON: what `--json` prints, and what the answer log and the manifest keep."""

from collections.abc import Mapping
from fractions import Fraction
from hashlib import blake2b
from typing import Any, TypeVar

from msgspec import UNSET, Struct, UnsetType, json

from quizgen.model.answer import Answer, Explanation, mistakes_in
from quizgen.model.content import Blocks, plain_text
from quizgen.model.marking import PartVerdict, response_in_parts
from quizgen.model.question import Question
from quizgen.model.values import Chain, Grid, Shape, decimal_places


class OptionRecord(Struct, frozen=True, gc=False):
    label: str
    text: str
    correct: bool
    mistakes: tuple[str, ...]
    explanations: tuple[Explanation, ...]


class PartRecord(Struct, frozen=True, gc=False):
    id: str
    prompt: str
    answer: str
    points: float
    options: tuple[OptionRecord, ...] | UnsetType = UNSET


class StepRecord(Struct, frozen=True, gc=False):
    id: str
    prompt: str
    answer: str
    hints: list[str]


class QuestionRecord(Struct, frozen=True, kw_only=True, gc=False):
    template: str
    skill: str
    topic: str
    lang: str
    given: dict[str, Any]
    prompt: str
    answer: str
    """The key as it can be typed. For a question in parts, a JSON object."""
    solution: str
    options: tuple[OptionRecord, ...]
    parts: tuple[PartRecord, ...] | UnsetType = UNSET
    """Only on a question in parts. Those that need a person are left out."""


class PartResult(Struct, frozen=True, gc=False):
    """How one part was marked."""

    id: str
    correct: bool
    score: float
    follows_through: bool
    mistakes: tuple[str, ...]

    @classmethod
    def of(cls, verdict: PartVerdict) -> "PartResult":
        return cls(verdict.part, verdict.correct, verdict.score, verdict.follows_through, verdict.mistakes)


Record = TypeVar("Record", bound=QuestionRecord)


def record_of(question: Question) -> QuestionRecord:
    return extended_record(QuestionRecord, question)


def extended_record(kind: type[Record], question: Question, **more: Any) -> Record:
    """A record of a type that adds fields of its own, given in `more`."""
    lang = question.lang
    parts = [
        PartRecord(
            part.id,
            plain_text(part.prompt, lang),
            part.answer.text(part.answer.key),
            float(part.points),
            option_records(part.answer) or UNSET,
        )
        for part in (question.typed_parts if question.in_parts else ())
    ]
    return kind(
        template=question.template,
        skill=question.skill,
        topic=question.topic,
        lang=lang,
        given={name: json_value(value) for name, value in question.given.items()},
        prompt=plain_text(_with_blanks(question), lang),
        answer=key_text(question),
        solution=plain_text(question.solution, lang),
        options=() if question.in_parts else option_records(question.answer),
        parts=tuple(parts) or UNSET,
        **more,
    )


def _with_blanks(question: Question) -> Blocks:
    """The prompt, and any lettered wording that holds blanks, since a blank's own prompt is only a label."""
    if not question.group_wording:
        return question.prompt
    groups = [group for group in question.groups if group.has_blanks]
    return (*question.prompt, *[block for group in groups for block in group.lettered(group.wording)])


def step_records(steps: Question) -> list[StepRecord]:
    """The parts of a question in steps. Scripts are shown them, but the log and the manifest do not keep them."""
    lang = steps.lang
    return [
        StepRecord(
            step.id,
            plain_text(step.prompt, lang),
            step.answer.text(step.answer.key),
            [plain_text(hint, lang) for hint in step.hints],
        )
        for step in steps.parts
    ]


def key_text(question: Question) -> str:
    """A response that is right."""
    if not question.in_parts:
        return question.answer.text(question.answer.key)
    return response_in_parts({part.id: part.answer.text(part.answer.key) for part in question.typed_parts})


def numbers_of(template: str, given: Mapping[str, object]) -> str:
    """A short hash of a draw, the same in every language and form, and for a question as for its record."""
    values = {name: json_value(value) for name, value in given.items()}
    return blake2b(json.encode((template, values), order="sorted"), digest_size=6).hexdigest()


def option_records(answer: Answer) -> tuple[OptionRecord, ...]:
    return tuple(
        [
            OptionRecord(
                each.label, answer.text(each.value), each.correct, mistakes_in(each.explanations), each.explanations
            )
            for each in answer.options
        ]
    )


def json_value(value: object) -> object:
    match value:
        case int() | str() | float() | list():
            return value
        case Fraction():
            return str(value) if decimal_places(value) is None else float(value)
        case Shape(items) | Grid(items) | Chain(items):
            return json_value(items)
        case tuple():
            return [json_value(item) for item in value]
    return str(value)
