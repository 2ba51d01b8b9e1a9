"""How long an exam lasts."""

import re

from quizgen.model.reading import normalise

_HOURS = r"(\d{1,4}(?:\.\d+)?) ?(?::|h|hrs?|hours?|ساعة|ساعات)(?:,| and| و)? ?"
_MINUTES = r"(\d{1,4}(?:\.\d+)?) ?(?:m|mins?|minutes?|دقيقة|دقائق)?"
_DURATION = re.compile(rf"(?:{_HOURS})?(?:{_MINUTES})?\.?")


def minutes_in(duration: str) -> float | None:
    """The length of a blueprint's `duration`, such as `90 min` or `1 hour 30 minutes`. None if it cannot be told."""
    found = _DURATION.fullmatch(normalise(duration))
    return (found and float(found[1] or 0) * 60 + float(found[2] or 0)) or None
