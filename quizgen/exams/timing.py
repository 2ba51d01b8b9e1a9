"""How long an exam lasts, and the extra time that a student is allowed."""

import math
import re

from msgspec import Struct

from quizgen.model.reading import normalise

_HOURS = r"(\d{1,4}(?:\.\d+)?) ?(?::|h|hrs?|hours?|ساعة|ساعات)(?:,| and| و)? ?"
_MINUTES = r"(\d{1,4}(?:\.\d+)?) ?(?:m|mins?|minutes?|دقيقة|دقائق)?"
_DURATION = re.compile(rf"(?:{_HOURS})?(?:{_MINUTES})?\.?")


class ExtraTime(Struct, frozen=True, gc=False):
    """A share of the duration, or some minutes. With neither, the class list only says that there is some."""

    percent: float = 0
    minutes: float = 0

    def total(self, duration: float | None) -> int | None:
        """The minutes allowed in all, rounded up, if they can be told."""
        if not duration or not (self.percent or self.minutes):
            return None
        return math.ceil(round(duration * (1 + self.percent / 100) + self.minutes, 2))


def minutes_in(duration: str) -> float | None:
    """The length of a blueprint's `duration`, such as `90 min` or `1 hour 30 minutes`. None if it cannot be told."""
    found = _DURATION.fullmatch(normalise(duration))
    return (found and float(found[1] or 0) * 60 + float(found[2] or 0)) or None
