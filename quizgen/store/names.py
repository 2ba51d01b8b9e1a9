"""The names of learners, their order, and the position of an entry in a log."""

import unicodedata
from datetime import UTC, datetime, timedelta

from quizgen.model.errors import UserError

DEFAULT_LEARNER = "default"
RESERVED_PREFIX = "(student) "
"""Goes before the id or name of an exam's student where that would be somebody else's learner."""
MAX_NAME_LENGTH = 100
MAX_ID_LENGTH = 200
_SPELLED_OUT = str.maketrans({"æ": "ae", "œ": "oe", "ð": "d", "þ": "th", "\N{LATIN SMALL LETTER DOTLESS I}": "i"})


def learner_name(typed: str | None) -> str:
    """One spelling for each name, so that `Zoë` and `zoë ` share a history."""
    if typed is None:
        return DEFAULT_LEARNER
    visible = "".join(character for character in typed if unicodedata.category(character) != "Cf")
    name = unicodedata.normalize("NFC", " ".join(visible.split()).casefold())
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise UserError(
            "A learner's name needs 1 to {max_name_length} printable characters, as in --learner sara.",
            max_name_length=MAX_NAME_LENGTH,
        )
    return name


def name_order(name: str) -> tuple[str, str]:
    """A key that sorts names alphabetically, with case and accents only breaking ties: Émile, Łukasz, Zoë."""
    decomposed = unicodedata.normalize("NFKD", name.casefold()).translate(_SPELLED_OUT)
    return "".join(_base_letter(each) for each in decomposed if not unicodedata.combining(each)), name


def _base_letter(letter: str) -> str:
    """Letters such as ł and ø do not decompose, but Unicode names them as another letter `WITH` a mark."""
    try:
        return unicodedata.lookup(unicodedata.name(letter).partition(" WITH ")[0])
    except (KeyError, ValueError):
        return letter


def position_at(time: datetime) -> int:
    """The place in a log of an entry made at that time: microseconds since 1970."""
    return (time - datetime(1970, 1, 1, tzinfo=UTC)) // timedelta(microseconds=1)
