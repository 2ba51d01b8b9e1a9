"""Mastery: the chance of a right answer, counted only for the kinds of question that have been answered rightly."""

from collections import Counter
from datetime import date

from quizgen.app.study.learner import Learner, tally_of
from quizgen.learning.knowledge import predict
from quizgen.learning.state import LearnerState

MASTERED_FROM = 0.8


def kinds_right(learner: Learner, state: LearnerState, skill: str) -> int:
    """How many of a skill's templates have been answered rightly without help."""
    return sum(tally_of(template, state).right > 0 for template in learner.kinds[skill])


def skill_mastery(learner: Learner, state: LearnerState, skill: str, today: date) -> float:
    return predict(state.knowledge, skill, today) * kinds_right(learner, state, skill) / len(learner.kinds[skill])


def is_mastered(learner: Learner, state: LearnerState, skill: str, today: date) -> bool:
    return (
        kinds_right(learner, state, skill) == len(learner.kinds[skill])
        and state.attempts_at(skill).passed
        and skill not in state.missed
        and predict(state.knowledge, skill, today) >= MASTERED_FROM
    )


def mastery_by_topic(learner: Learner, state: LearnerState, today: date) -> dict[str, float]:
    """For each started topic, the mean over its templates, with 0 for each one never answered rightly without help."""
    sizes, sums = Counter[str](), dict[str, float]()
    for skill in learner.skills:
        kinds = len(learner.kinds[skill.id])
        sizes[skill.topic] += kinds
        if skill.id in state.knowledge.skills:
            sums[skill.topic] = sums.get(skill.topic, 0) + kinds * skill_mastery(learner, state, skill.id, today)
    return {topic: total / sizes[topic] for topic, total in sums.items()}
