"""Planning backwards from an exam, so that every skill of the course is met before it."""

from datetime import date
from math import ceil

from msgspec import Struct

from quizgen.learning.pace import USUAL_SECONDS
from quizgen.learning.state import LearnerState

MARGIN = 1.25
"""Time is planned with a quarter to spare, for reading verdicts and for slow questions."""
LESSON_SECONDS = 90
TAUGHT_IN_FULL = 5
"""A lesson, an example and practice take about as long as this many questions."""


class Countdown(Struct, frozen=True, kw_only=True):
    """The skills of the course that are still to be met, and the time that there is for them."""

    skills: int
    nights: int
    """With tonight. The day of the exam counts only when it has come."""
    started_tonight: int
    seconds: float
    """What a skill's first question takes this learner."""
    minutes: float
    """The length of a review."""

    @property
    def places(self) -> int:
        """How many skills one review can be trusted to start. A quick learner may slow down, so speed adds none."""
        return int(self.minutes * 60 / (max(self.seconds, USUAL_SECONDS) * MARGIN))

    @property
    def share(self) -> int:
        """How many more to start tonight at an even rate, which keeps the last of several nights for review."""
        nights = self.nights - 1 if self.nights > 2 else self.nights
        return max(0, ceil((self.skills + self.started_tonight) / nights) - self.started_tonight)

    @property
    def pressing(self) -> int:
        """How many must start tonight, because the later nights have no place for them."""
        return max(0, self.skills - self.places * (self.nights - 1))

    @property
    def hurried(self) -> bool:
        return self.pressing > 0 or self.skills * TAUGHT_IN_FULL > self.places * self.nights

    def minutes_needed(self, lessons: bool = False) -> int:
        """The length of a review with which all are met, and with which their `lessons` are read too."""
        each = self.seconds * MARGIN + (LESSON_SECONDS if lessons else 0)
        return ceil(ceil(self.skills / self.nights) * each / 60)


def countdown(state: LearnerState, today: date, skills: int) -> Countdown | None:
    """None without an exam ahead, with no `skills` left to meet, or for a learner who wants nothing new."""
    settings = state.settings
    if settings.exam_date is None or settings.exam_date < today or not skills or not settings.new_skills:
        return None
    return Countdown(
        skills=skills,
        nights=max(1, (settings.exam_date - today).days),
        started_tonight=state.new_skills_on(today)[0],
        seconds=state.pace.first,
        minutes=settings.minutes,
    )
