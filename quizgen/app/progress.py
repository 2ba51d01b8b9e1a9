"""What is due and how a learner is doing."""

from datetime import date, timedelta

from msgspec import Struct

from quizgen.app.learner import Learner
from quizgen.learning.beliefs import held_mistakes
from quizgen.learning.memory import recall
from quizgen.learning.queue import due_skills, new_allowance
from quizgen.learning.state import LearnerState
from quizgen.model.content import plain_spans


class Due(Struct, frozen=True, kw_only=True):
    due: int
    new: int
    """New skills that today's review would add."""
    skills: list[str]
    """The due skills, most urgent first."""
    today: date
    next_review: date | None
    """The first later day with something to review."""


class SkillReport(Struct, frozen=True, kw_only=True):
    id: str
    title: str
    topic: str
    answers: int
    right: int
    recall: float
    stability: float
    due: date


class MistakeReport(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    probability: float


class Stats(Struct, frozen=True, kw_only=True):
    learner: str
    today: date
    answers: int
    right: int
    unseen: int
    mistakes: list[MistakeReport]
    skills: list[SkillReport]
    """Those practised so far."""
    orphans: list[str]
    """Skills in the history that the bank does not have."""


def due_report(learner: Learner, state: LearnerState | None = None) -> Due:
    state, today = state or learner.history.state(), learner.today()
    due = due_skills(learner.skills, state, today)
    days = [state.skills[skill.id].due for skill in learner.skills if skill.id in state.skills]
    unseen = len(learner.skills) - len(days)
    if unseen:
        days.append(today + timedelta(days=1))
    return Due(
        due=len(due),
        new=min(unseen, new_allowance(state, today)),
        skills=[skill.id for skill in due],
        today=today,
        next_review=min((day for day in days if day > today), default=None),
    )


def stats_report(learner: Learner, lang: str) -> Stats:
    state, today = learner.history.state(), learner.today()
    skills = [
        SkillReport(
            id=skill.id,
            title=learner.skill_title(skill.id, lang),
            topic=skill.topic,
            answers=memory.answers,
            right=memory.right,
            recall=round(recall(memory, today), 4),
            stability=round(memory.stability, 2),
            due=memory.due,
        )
        for skill in sorted(learner.skills, key=lambda skill: skill.topic)
        if (memory := state.skills.get(skill.id))
    ]
    return Stats(
        learner=learner.history.learner,
        today=today,
        answers=state.answers,
        right=state.right,
        unseen=len(learner.skills) - len(skills),
        mistakes=[
            MistakeReport(id=id, name=plain_spans(learner.mistake_name(id, lang), lang), probability=round(belief, 4))
            for id, belief in held_mistakes(state.beliefs)
        ],
        skills=skills,
        orphans=sorted(state.skills.keys() - {template.skill for template in learner.bank.templates}),
    )
