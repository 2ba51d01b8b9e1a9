"""Any kind of answer as JSON, for the booklet's questions in a manifest. It comes back marking just as it did."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

from msgspec import NODEFAULT, ValidationError, convert, to_builtins
from msgspec.structs import FieldInfo, fields

from quizgen.answers.kinds import kind_named
from quizgen.answers.written import Criterion
from quizgen.model.answer import Answer, Option
from quizgen.model.content import Block, Blocks
from quizgen.model.values import Chain, Grid, Labels, Number, Rounded, Shape, divide, grid_of

SavedAnswer = dict[str, Any]
"""Its `kind`, and each field of that kind which is not at its default."""

_EXACT_IN_JSON = 2**53


def saved_value(value: object) -> Any:
    """Text and whole numbers are themselves. Anything else is an object that names its type."""
    match value:
        case str():
            return value
        case int() if -_EXACT_IN_JSON < value < _EXACT_IN_JSON:
            return value
        case Shape(items) | Chain(items) | Labels(items):
            return {type(value).__name__.lower(): list(map(saved_value, items))}
        case Grid(rows):
            return {"grid": [list(map(saved_value, row)) for row in rows]}
        case Rounded():
            return {"number": str(value), "places": value.places}
    assert isinstance(value, Number)
    return {"number": str(value)}


def restored_value(saved: Any) -> Any:
    match saved:
        case str() | int():
            return saved
        case {"shape": items}:
            return Shape(tuple(map(restored_value, items)))
        case {"chain": items}:
            return Chain(tuple(map(restored_value, items)))
        case {"labels": items}:
            return Labels(tuple(items))
        case {"grid": rows}:
            return grid_of(map(restored_value, row) for row in rows)
        case {"number": text, "places": places}:
            return Rounded.to(places, Fraction(text))
    return divide(Fraction(saved["number"]), 1)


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
    "tolerance": _VALUE,
    "cap": _VALUE,
    "sums": (bool, _sums),
    "typed": (saved_answer, restored_answer),
    "accepted": (lambda values: list(map(saved_value, values)), lambda saved: tuple(map(restored_value, saved))),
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
