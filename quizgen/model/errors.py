"""The error that users see as a message instead of a traceback."""

from collections.abc import Iterable
from typing import Any

from quizgen.model.phrases import Message

_MOST_NAMES_LISTED = 20


class UserError(Exception):
    """Bad input or surroundings. The message names the cause and what to do next.

    It takes a `Message`, or the same arguments as one. `str()` is the English, and a front end words it for its reader.
    """

    def __init__(self, english: str | Message, plural: str = "", /, **slots: object) -> None:
        self.message = english if isinstance(english, Message) else Message(english, plural, **slots)
        super().__init__(self.message)

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle would call `__init__` with the message alone, which subclasses do not take.
        return _restored, (type(self), self.message), vars(self)


def _restored(kind: type[UserError], message: Message) -> UserError:
    return kind.__new__(kind, message)


def suggestion(name: str, known: Iterable[str]) -> Message:
    """A sentence that offers the nearest known name, or lists them when none is near."""
    from difflib import get_close_matches

    names = sorted(set(known))
    if near := get_close_matches(name.lower(), names, n=1):
        return Message("Did you mean '{name}'?", name=near[0])
    if not names:
        return Message("There are none.")
    ending = ", ..." if len(names) > _MOST_NAMES_LISTED else "."
    return Message("Choose from: {names}", names=", ".join(names[:_MOST_NAMES_LISTED]) + ending)
