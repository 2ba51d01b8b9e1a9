"""Follow-through from a manifest or a re-key. The bank's machinery is loaded only when a student has slipped."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from msgspec import DecodeError, json

from quizgen.model.answer import Answer
from quizgen.model.errors import UserError
from quizgen.model.question import FollowThrough
from quizgen.model.values import Value

if TYPE_CHECKING:
    from quizgen.questions.parts import OwnValues
    from quizgen.questions.stored import SavedLogic


def logic_and_draw(follow_through: FollowThrough) -> tuple[bytes, dict[str, Any]]:
    """The JSON that every draw of the template shares, and what was drawn for this question."""
    from quizgen.questions.stored import saved_logic, saved_values

    return json.encode(saved_logic(follow_through)), saved_values(follow_through)


class SavedFollowThrough:
    """A `FollowThrough`, from the two things that `logic_and_draw` gave."""

    def __init__(self, logic: Callable[[], bytes], draw: dict[str, Any], lang: str) -> None:
        self._logic, self._draw, self._lang = logic, draw, lang

    def __call__(self, part: str, own: Mapping[str, Value]) -> Answer | None:
        return self.restored(part, own)

    @cached_property
    def restored(self) -> "OwnValues":
        from quizgen.questions.stored import restored

        return restored(_decoded(self._logic()), self._draw, self._lang)


@lru_cache(maxsize=64)
def _decoded(logic: bytes) -> "SavedLogic":
    from quizgen.questions.stored import SavedLogic

    try:
        return json.decode(logic, type=SavedLogic)
    except DecodeError as error:
        raise UserError("The logic in the exam's manifest is damaged ({error}). Restore it.", error=error) from None
