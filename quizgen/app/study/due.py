"""What is waiting for a learner, today and tomorrow."""

from datetime import date, timedelta
from math import ceil

from msgspec import Struct
from msgspec.structs import asdict, replace

from quizgen.app.study.learner import Learner
from quizgen.app.study.outlook import Rest, Shortfall, rests, shortfall
from quizgen.learning.picks import Pick
from quizgen.learning.queue import first_review, review_queue
from quizgen.learning.schedule import due_on
from quizgen.learning.state import LearnerState


class Load(Struct, frozen=True, kw_only=True):
    """How much one day's review holds."""

    due: int
    """With the skills that are asked because of a held mistake or a wrong answer in an exam."""
    new: int
    """New skills, and new kinds of question in skills already started."""
    minutes: int
    """The length of one review, at the learner's pace. It may not get through them all."""


class Due(Load, frozen=True, kw_only=True, omit_defaults=True):
    """Today's load, and what follows it."""

    skills: list[str]
    """The due skills, in the order of the review."""
    today: date
    next_review: date | None
    """The first later day with something to review."""
    tomorrow: Load
    """If nothing more is answered today."""
    exam_date: date | None
    narrowed: bool = False
    """Whether it counts only some chosen topics or templates."""
    shortfall: Shortfall | None = None
    hurried: bool = False
    """Whether an exam is so near that lessons are not counted in the minutes."""
    resting: list[Rest] = []


def due_report(
    learner: Learner, state: LearnerState | None = None, lang: str | None = None, minutes: float | None = None
) -> Due:
    """`minutes` is the length of the reviews that an exam is planned with, if not the learner's setting."""
    state = state or learner.history.state()
    now = learner.with_exam_misses(state).situation(state)
    today, tomorrow = now.today, now.today + timedelta(days=1)
    queue = review_queue(now)
    # A new day has a new allowance, even if a change of time zone has already put answers in it.
    later = review_queue(replace(now, state=replace(state, last_day=None), today=tomorrow))
    days = (due_on(state, skill.id, today) for skill in now.started)
    exam = state.settings.exam_date
    return Due(
        **asdict(_load(queue, state)),
        skills=[pick.skill.id for pick in queue if not pick.is_new],
        today=today,
        next_review=tomorrow if later else min((day for day in days if day > today), default=None),
        tomorrow=_load(later, state),
        exam_date=exam if exam and exam >= today else None,
        narrowed=learner.narrowed,
        shortfall=shortfall(learner, state, minutes),
        hurried=now.hurried,
        resting=rests(learner, now, lang or state.settings.lang),
    )


def _load(queue: list[Pick], state: LearnerState) -> Load:
    new = sum(pick.is_new for pick in queue)
    seconds = sum(state.pace.seconds(pick.skill.id) for pick in first_review(queue, state))
    return Load(due=len(queue) - new, new=new, minutes=ceil(min(seconds / 60, state.settings.minutes)))
