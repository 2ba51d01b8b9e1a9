"""Values as JSON from which they come back exactly: the keys in a manifest, and what was drawn for a question."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from quizgen.model.values import Chain, Grid, Labels, Number, Rounded, Shape, divide

ValueTypes = Mapping[str, type[Struct]]
"""By name, the types that subjects add."""

_EXACT_IN_JSON = 2**53
_NO_TYPES: ValueTypes = {}
_LISTS: ValueTypes = {"shape": Shape, "grid": Grid, "chain": Chain, "labels": Labels}


def saved_value(value: object, types: ValueTypes = _NO_TYPES) -> Any:
    """What JSON has no exact form for is an object that names its type. Raises `TypeError` for an unknown type."""
    match value:
        case str() | None:
            return value
        case int() if -_EXACT_IN_JSON < value < _EXACT_IN_JSON:
            return value
        case tuple():
            return [saved_value(each, types) for each in value]
        case Shape(items) | Grid(items) | Chain(items) | Labels(items):
            return {type(value).__name__.lower(): saved_value(items, types)}
        case Rounded():
            return {"number": str(value), "places": value.places}
        case int() | Fraction():
            return {"number": str(value)}
        case Struct() if type(value).__name__ in types:
            return {type(value).__name__: saved_value(astuple(value), types)}
    raise TypeError(type(value))


def restored_value(saved: Any, types: ValueTypes = _NO_TYPES) -> Any:
    match saved:
        case str() | int() | None:
            return saved
        case list():
            return tuple([restored_value(each, types) for each in saved])
        case {"number": str(text), "places": int(places)}:
            return Rounded.to(places, _number(text))
        case {"number": str(text)}:
            return _number(text)
        case dict():
            ((name, items),) = saved.items()
            restored = restored_value(list(items), types)
            return _LISTS[name](restored) if name in _LISTS else types[name](*restored)
    raise TypeError(type(saved))


def _number(text: str) -> Number:
    top, _, bottom = text.partition("/")
    return divide(int(top), int(bottom or 1))
