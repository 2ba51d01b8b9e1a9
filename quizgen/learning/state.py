"""Everything known about a learner, as a pure fold over their log."""

from collections.abc import Iterable, Mapping
from datetime import date

from msgspec import Struct

from quizgen.learning.beliefs import revised
from quizgen.learning.days import latest_day
from quizgen.learning.log import Entry
from quizgen.learning.memory import Memory, after_answer

RULES_VERSION = 1
"""Raise this whenever `advance` would give another result: states cached under other rules are then rebuilt."""


class LearnerState(Struct, frozen=True, kw_only=True):
    answers: int = 0
    right: int = 0
    skills: dict[str, Memory] = {}
    beliefs: dict[str, float] = {}
    last_day: date | None = None
    new_on_last_day: int = 0

    def new_skills_on(self, day: date) -> int:
        return self.new_on_last_day if latest_day(self.last_day, day) == self.last_day else 0


def advance(state: LearnerState, entry: Entry, renamed: Mapping[str, str]) -> LearnerState:
    """`renamed` maps the former names of skills to today's, so that history follows a rename."""
    skill = renamed.get(entry.question.skill, entry.question.skill)
    memory = state.skills.get(skill)
    return LearnerState(
        answers=state.answers + 1,
        right=state.right + entry.correct,
        skills=state.skills | {skill: after_answer(memory, entry.day, entry.correct)},
        beliefs=state.beliefs | revised(state.beliefs, entry),
        last_day=latest_day(state.last_day, entry.day),
        new_on_last_day=state.new_skills_on(entry.day) + (memory is None),
    )


def replay(entries: Iterable[Entry], renamed: Mapping[str, str]) -> LearnerState:
    state = LearnerState()
    for entry in entries:
        state = advance(state, entry, renamed)
    return state
