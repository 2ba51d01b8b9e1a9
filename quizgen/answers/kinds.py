"""Finding the kind of answer that suits a value."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from quizgen import answers
from quizgen.model.answer import Answer


@cache
def _kinds_by_value_type() -> dict[type, type[Answer]]:
    for module in iter_modules(answers.__path__):
        import_module(f"{answers.__name__}.{module.name}")
    return {value_type: kind for kind in Answer.__subclasses__() for value_type in kind.value_types}


def kind_for(value: object) -> type[Answer] | None:
    """None for a value that cannot be an answer, such as a layer or a list."""
    kinds = _kinds_by_value_type()
    return next((kinds[base] for base in type(value).__mro__ if base in kinds), None)
