"""The error that users see as a message instead of a traceback."""

from collections.abc import Iterable


class UserError(Exception):
    """Bad input or surroundings. The message names the cause and what to do next."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or lists them when none is near."""
    from difflib import get_close_matches

    names = sorted(set(known))
    if near := get_close_matches(name.lower(), names, n=1):
        return f"Did you mean '{near[0]}'?"
    if not names:
        return "There are none."
    return "Choose from: " + ", ".join(names[:20]) + (", ..." if len(names) > 20 else ".")
