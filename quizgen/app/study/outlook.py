"""What stands in a learner's way: too little time before an exam, and skills that are resting."""

from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from quizgen.app.study.learner import Learner
from quizgen.learning.picks import Situation
from quizgen.learning.schedule import rests_until
from quizgen.learning.state import LearnerState


class Shortfall(Struct, frozen=True, kw_only=True):
    """The reviews before the exam are too short to meet every skill of the course."""

    skills: int
    """Those still to meet."""
    nights: int
    minutes_needed: int
    """The length of a review that would do."""
    minutes_with_lessons: int
    """How long an evening then takes someone who reads every lesson."""


class Rest(Struct, frozen=True, kw_only=True):
    """A skill that the learner is stuck on, and that is left alone for now."""

    skill: str
    title: str
    until: date
    holds_back: int
    """How many skills wait for it."""


def shortfall(
    learner: Learner, state: LearnerState, minutes: float | None = None, starting: bool = False
) -> Shortfall | None:
    """For reviews of these `minutes`. After a review's worth of answers, tonight counts only if one is `starting`."""
    if state.settings.exam_date is None or not (ahead := learner.unnarrowed().situation(state).countdown):
        return None
    spent = state.answers_by_day.get(learner.today(state), 0) >= max(1, ahead.places)
    if spent and not starting and ahead.nights > 1:
        ahead = replace(ahead, nights=ahead.nights - 1)
    if ahead.minutes_needed() <= (minutes or ahead.minutes):
        return None
    return Shortfall(
        skills=ahead.skills,
        nights=ahead.nights,
        minutes_needed=ahead.minutes_needed(),
        minutes_with_lessons=ahead.minutes_needed(lessons=True),
    )


def rests(learner: Learner, now: Situation, lang: str) -> list[Rest]:
    """Soonest back first."""
    found = [
        Rest(
            skill=skill.id,
            title=learner.skill_title(skill.id, lang),
            until=until,
            holds_back=sum(skill.id in later.prerequisites for later in now.unseen),
        )
        for skill in now.started
        if now.rests(skill.id) and (until := rests_until(now.state, skill.id, now.today))
    ]
    return sorted(found, key=lambda rest: (rest.until, -rest.holds_back))
