"""When a skill is due or resting, and how many new ones a day may bring."""

from datetime import date, timedelta
from math import ceil

from quizgen.learning.knowledge import due_day
from quizgen.learning.state import LearnerState

EXAM_RECALL = 0.98
"""A skill that will be below this on the day of an exam gets a last review."""
LAST_REVIEW_DAYS = 5
SETTLING_DAYS = 3
"""Before an exam, these are kept free of new skills where there is time."""
_STABILITY_PER_DAY_EARLIER = 15


def due_on(state: LearnerState, skill: str, today: date) -> date:
    """The day on which a started skill is next due, under the learner's settings."""
    memory, exam = state.knowledge.skills[skill], state.settings.exam_date
    # Answered in the future, by a clock that has since been put right. A day can be a change of time zone.
    if (memory.last_day - today).days > 1:
        return today
    if not state.unpractised(skill) and (rested := rests_until(state, skill, today)):
        return rested
    due = due_day(state.knowledge, skill, state.settings.retention)
    if skill in state.missed or state.unpractised(skill):
        return min(due, today)
    if exam is None or exam < today or due_day(state.knowledge, skill, EXAM_RECALL) > exam:
        return due
    # Firm skills go first, which leaves the eve for those that fade fastest.
    lead = min(1 + int(memory.stability / _STABILITY_PER_DAY_EARLIER), LAST_REVIEW_DAYS)
    last_review = exam - timedelta(days=lead)
    return min(due, last_review) if memory.last_day < last_review else due


def rests_until(state: LearnerState, skill: str, today: date) -> date | None:
    """The day on which a skill that the learner is stuck on comes back, if that is still ahead."""
    attempts = state.attempts.get(skill)
    if attempts is None or not attempts.rest_days:
        return None
    last_day, exam = state.knowledge.skills[skill].last_day, state.settings.exam_date
    days = attempts.rest_days
    if exam and exam > last_day:
        days = max(1, min(days, (exam - last_day).days - 1))
    back = last_day + timedelta(days)
    # A last answer further ahead than tomorrow was given by a clock that has since been put right.
    return back if back > today and (last_day - today).days <= 1 else None


def new_allowance(state: LearnerState, today: date, unseen: int) -> int:
    """How many more skills may start today. Those found to be known are free, up to a day's allowance again."""
    started, known = state.new_skills_on(today)
    a_day, exam = state.settings.new_skills, state.settings.exam_date
    if a_day and exam and exam > today:
        a_day = max(a_day, ceil((unseen + started) / max(1, (exam - today).days - SETTLING_DAYS)))
    return max(0, a_day + min(known, a_day) - started)
