"""Ids and folder names that read well and are safe on every system."""

import re
import unicodedata

from quizgen.formats.importing.foreign import ForeignQuestion
from quizgen.formats.importing.languages import in_language
from quizgen.formats.importing.markup import without_controls

MAX_LENGTH = 40
MAX_DEPTH = 6
# Windows' devices, and the names that mean something else in a bank.
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d|mistakes|images|readme|license|changelog")


def slug(text: str, otherwise: str) -> str:
    """A short lower-case name made of the words of a text, or `otherwise` if it has none."""
    text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", without_controls(text[:1000])).casefold())
    text = "".join(sign for sign in text if sign not in "'’" and not unicodedata.category(sign).startswith("M"))
    name = "-".join(re.findall(r"[^\W_]+", text))
    if len(name) > MAX_LENGTH:
        name = name[: MAX_LENGTH + 1].rpartition("-")[0] or name[:MAX_LENGTH]
    return f"{name}-{otherwise}" if _RESERVED.fullmatch(name) else name or otherwise


def id_for(question: ForeignQuestion) -> str:
    wording = in_language(question.text.content)[:5000]
    if question.text.markup != "plain":
        wording = re.sub(r"</?[a-zA-Z][^<>]*>|&#?\w+;", " ", wording)
    return slug(in_language(question.name) or wording, "question")


def folders_for(question: ForeignQuestion) -> list[str]:
    """The innermost categories, since the last is the topic."""
    return [slug(name, "topic") for name in question.category[-MAX_DEPTH:]]
