"""How a learner likes to study."""

import re
from collections.abc import Mapping
from datetime import date

from msgspec import Struct, convert, to_builtins

from quizgen.learning.days import ROLLOVER_HOUR
from quizgen.model.errors import UserError
from quizgen.model.languages import LANGUAGES

MAX_MINUTES = 600
MAX_NEW_SKILLS = 100
LOWEST_RETENTION, HIGHEST_RETENTION = 0.7, 0.99

Changes = dict[str, int | float | str | tuple[str, ...] | None]
"""Some of the settings, as JSON values."""


def check_minutes(minutes: float) -> None:
    if not 0 < minutes <= MAX_MINUTES:
        raise UserError(
            "Cannot study for {minutes:g} minutes. Give --minutes a number above 0, up to {max_minutes}.",
            minutes=minutes,
            max_minutes=MAX_MINUTES,
        )


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    retention: float = 0.9
    """A skill comes due when its chance of recall falls to this."""
    minutes: float = 10
    new_skills: int = 5
    lang: str = "en"
    rollover_hour: int = ROLLOVER_HOUR
    exam_date: date | None = None
    units: tuple[str, ...] = ()
    """The only ones to study. Empty for all."""

    def __post_init__(self) -> None:
        check_minutes(self.minutes)
        if not LOWEST_RETENTION <= self.retention <= HIGHEST_RETENTION:
            raise UserError(
                "Give --retention a number from {lowest_retention} to {highest_retention}, such as 0.9.",
                lowest_retention=LOWEST_RETENTION,
                highest_retention=HIGHEST_RETENTION,
            )
        if not 0 <= self.new_skills <= MAX_NEW_SKILLS:
            raise UserError("Give --new-skills a count from 0 to {max_new_skills}.", max_new_skills=MAX_NEW_SKILLS)
        if not 0 <= self.rollover_hour <= 23:
            raise UserError("Give --rollover-hour an hour from 0 to 23.")
        # A history may come from a machine with other catalogues, so any language's code will do.
        if self.lang not in LANGUAGES and not re.fullmatch("[a-z]{2,3}(-[a-z0-9]{2,8})?", self.lang):
            raise UserError("Give --lang one of: {languages}.", languages=", ".join(LANGUAGES))

    def changed(self, changes: Mapping[str, object]) -> "Settings":
        return convert({**to_builtins(self), **changes}, Settings)
