"""Finding the kind of answer that suits a value."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from quizgen import answers
from quizgen.model.answer import Answer


def _kinds() -> list[type[Answer]]:
    for module in iter_modules(answers.__path__):
        import_module(f"{answers.__name__}.{module.name}")
    kinds = [each for base in Answer.__subclasses__() for each in (base, *base.__subclasses__())]
    return [each for each in kinds if "kind" in vars(each)]


@cache
def _kinds_by_value_type() -> dict[type, type[Answer]]:
    return {value_type: kind for kind in _kinds() for value_type in kind.value_types}


@cache
def kind_named(name: str) -> type[Answer]:
    return {kind.kind: kind for kind in _kinds()}[name]


def kind_for(value: object) -> type[Answer] | None:
    """None for a value that cannot be an answer, such as a layer or a list."""
    kinds = _kinds_by_value_type()
    return next((kinds[base] for base in type(value).__mro__ if base in kinds), None)
