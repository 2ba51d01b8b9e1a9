"""The language in which the command line speaks to its user, which need not be that of a paper or a question."""

import os
import re
from collections.abc import Sequence
from itertools import pairwise

from quizgen.model.errors import UserError
from quizgen.model.languages import ENGLISH, LANGUAGES, catalogue
from quizgen.model.phrases import Message, worded

# Here `--lang` is the user's own language. Elsewhere it is that of a paper, a file, a class or a site.
_LEARNER_COMMANDS = ("drill", "review", "due", "stats", "settings", "undo", "suspend", "resume")
_LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
# Not printable to Python, but harmless: no-break spaces, joiners, and the isolates that keep a path left to right.
_HARMLESS = "\n\xa0\u202f\u200c\u200d\u2066\u2068\u2069"
_language = ENGLISH


def choose_language(arguments: Sequence[str]) -> None:
    """From `--lang`, else QUIZGEN_LANG, else the locale. It is done before parsing, whose errors need it too."""
    global _language
    chosen = _known(_option(arguments))
    if not chosen and (named := os.environ.get("QUIZGEN_LANG")) and not (chosen := _known(named)):
        raise UserError("QUIZGEN_LANG is '{name}'. Set it to one of: {known}.", name=named, known=", ".join(LANGUAGES))
    locales = next(filter(None, map(os.environ.get, _LOCALE_VARIABLES)), "").split(":")
    chosen = chosen or next(filter(None, map(_known, locales)), ENGLISH)
    # Read first, so that a damaged catalogue is reported in English.
    catalogue(chosen)
    _language = chosen


def message_language() -> str:
    return _language


def say(english: str | Message | Exception, plural: str = "", /, **slots: object) -> str:
    """A sentence in the user's language, safe to print. It takes a `Message`, an error, or the arguments of one."""
    said = Message(english, plural, **slots) if isinstance(english, str) else english
    return "".join([each if each.isprintable() or each in _HARMLESS else "?" for each in worded(said, _language)])


def _option(arguments: Sequence[str]) -> str:
    """The value of a `--lang` that comes before the command, or belongs to a learner's command."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    if words and (words[0] in _LEARNER_COMMANDS or words[0].startswith("-")):
        return next((value for name, value in pairwise(words) if name == "--lang"), "")
    return ""


def _known(locale: str) -> str | None:
    """Our language for a name such as `ar` or `pt_BR.UTF-8`."""
    name = re.split("[.@]", locale)[0].lower().replace("_", "-")
    return next((code for code in (name, name.partition("-")[0]) if code in LANGUAGES), None)
