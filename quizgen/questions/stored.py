"""Follow-through as plain data, from which an exam is graded without its bank."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct, json

from quizgen.bank.mistakes import MistakeLibrary
from quizgen.bank.registry import registry
from quizgen.bank.template import Template
from quizgen.model.errors import UserError
from quizgen.model.question import FollowThrough
from quizgen.model.saved_values import restored_value, saved_value
from quizgen.questions.parts import OwnValues

SavedValues = dict[str, Any]


class SavedLogic(Struct, frozen=True):
    """What every draw of one template shares."""

    file: str
    """The name of the template's file, for errors."""
    text: str
    fixed: str = "{}"
    """As JSON, the givens that were not drawn, such as a network."""
    given: tuple[str, ...] = ()
    """The steps that the wording shows."""


def saved_logic(follow_through: FollowThrough) -> SavedLogic:
    assert isinstance(follow_through, OwnValues)
    return _saved_logic(follow_through.template, follow_through.given)


@cache
def _saved_logic(template: Template, given: frozenset[str]) -> SavedLogic:
    fixed = {name: _saved(value) for name, value in template.logic.fixed.items() if name in template.logic.given}
    return SavedLogic(template.path.name, template.text, json.encode(fixed).decode(), tuple(sorted(given)))


def saved_values(follow_through: FollowThrough) -> SavedValues:
    """What was drawn for one question. All else follows from that."""
    assert isinstance(follow_through, OwnValues)
    logic = follow_through.template.logic
    return {name: _saved(follow_through.values[name]) for name in logic.drawn if name not in logic.fixed}


def restored(logic: SavedLogic, values: SavedValues, lang: str) -> OwnValues:
    """Raises a `UserError` if what was saved has been damaged."""
    try:
        template = _template(logic)
        drawn = {name: _restored(values[name]) for name in template.logic.drawn if name not in template.logic.fixed}
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        raise UserError("The values that were saved for {file} are damaged.", file=logic.file) from None
    return OwnValues(template, template.logic.solve(template.logic.fixed | drawn), lang, frozenset(logic.given))


@lru_cache(maxsize=256)
def _template(logic: SavedLogic) -> Template:
    path, fixed = Path(logic.file), json.decode(logic.fixed)
    givens = {name: _restored(value) for name, value in fixed.items()}
    return Template(path, "", MistakeLibrary({}, path.parent), givens, logic.text)


def _saved(value: object) -> object:
    try:
        return saved_value(value, registry().value_types)
    except TypeError:
        raise UserError(
            "A question in parts cannot be printed if it draws a picture. Make the picture under 'steps'."
        ) from None


def _restored(saved: Any) -> Any:
    return restored_value(saved, registry().value_types)
