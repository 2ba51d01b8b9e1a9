"""Any kind of answer as JSON, for the booklet's questions in a manifest. It comes back marking just as it did."""

from collections.abc import Callable
from functools import cache
from typing import Any

from msgspec import NODEFAULT, ValidationError, convert, to_builtins
from msgspec.structs import FieldInfo, fields

from quizgen.answers.kinds import kind_named
from quizgen.answers.written import Criterion
from quizgen.model.answer import Answer, Option
from quizgen.model.content import Block, Blocks
from quizgen.model.saved_values import restored_value, saved_value

SavedAnswer = dict[str, Any]
"""Its `kind`, and each field of that kind which is not at its default."""


def saved_answer(answer: Answer) -> SavedAnswer:
    saved = {"kind": answer.kind}
    for name, field in _fields(type(answer)).items():
        value = getattr(answer, name)
        if value != (field.default if field.default_factory is NODEFAULT else field.default_factory()):
            saved[name] = _CODECS[name][0](value) if name in _CODECS else to_builtins(value)
    return saved


def restored_answer(saved: SavedAnswer) -> Answer:
    try:
        kind = kind_named(saved["kind"])
        known = _fields(kind)
        return kind(
            **{
                name: _CODECS[name][1](value) if name in _CODECS else convert(value, known[name].type)
                for name, value in saved.items()
                if name != "kind"
            }
        )
    except (TypeError, ValueError, LookupError, ZeroDivisionError) as error:
        raise ValidationError(f"an answer cannot be read: {error!r}") from error


@cache
def _fields(kind: type[Answer]) -> dict[str, FieldInfo]:
    return {field.name: field for field in fields(kind)}


def _explanations(saved: Any) -> tuple[tuple[str, ...], ...]:
    return tuple(map(tuple, saved))


def _saved_option(option: Option) -> list[Any]:
    return [option.label, saved_value(option.value), to_builtins(option.content), option.correct, option.explanations]


def _option(label: str, value: Any, content: Any, correct: bool, ways: Any) -> Option:
    return Option(label, restored_value(value), convert(content, Block), correct, _explanations(ways))


def _sums(_: object) -> object:
    from quizgen.bank.sums import work_out

    return work_out


_VALUE = (saved_value, restored_value)
_CODECS: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    "key": _VALUE,
    "accepted": _VALUE,
    "tolerance": _VALUE,
    "cap": _VALUE,
    "sums": (bool, _sums),
    "typed": (saved_answer, restored_answer),
    "wrong": (
        lambda wrong: [(saved_value(value), ways) for value, ways in wrong.items()],
        lambda saved: {restored_value(value): _explanations(ways) for value, ways in saved},
    ),
    "options": (
        lambda options: list(map(_saved_option, options)),
        lambda saved: tuple(_option(*each) for each in saved),
    ),
    "rubric": (
        lambda rubric: [(saved_value(each.points), to_builtins(each.wording)) for each in rubric],
        lambda saved: tuple(Criterion(restored_value(points), convert(words, Blocks)) for points, words in saved),
    ),
}
"""How to save and restore each field that holds exact values. msgspec does the others by their type."""
