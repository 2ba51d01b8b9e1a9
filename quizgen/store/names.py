"""How learners and entries are named and placed. A history file needs these, and none of the slow database library."""

import unicodedata
from datetime import UTC, datetime, timedelta

from quizgen.model.errors import UserError

DEFAULT_LEARNER = "default"
MAX_NAME_LENGTH = 100
MAX_ID_LENGTH = 200


def learner_name(typed: str | None) -> str:
    """One spelling for each name, so that `Zoë` and `zoë ` share a history."""
    if typed is None:
        return DEFAULT_LEARNER
    visible = "".join(character for character in typed if unicodedata.category(character) != "Cf")
    name = unicodedata.normalize("NFC", " ".join(visible.split()).casefold())
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise UserError(f"A learner's name needs 1 to {MAX_NAME_LENGTH} printable characters, as in --learner sara.")
    return name


def position_at(time: datetime) -> int:
    return (time - datetime(1970, 1, 1, tzinfo=UTC)) // timedelta(microseconds=1)
