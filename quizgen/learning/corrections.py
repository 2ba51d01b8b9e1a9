"""The chance of a mark in an exam: the model's prediction, corrected by how far off it has been for this learner."""

from datetime import date
from typing import Literal

from msgspec import Struct

from quizgen.learning.knowledge import Knowledge, predict
from quizgen.learning.log import AnswerEntry

DECAY = 0.99
"""What is left of each earlier answer's weight when another comes."""
MODEL_WEIGHT = 8
"""The model counts for as much as this many answers."""
LEAST_CHANCE, MOST_CHANCE = 0.02, 0.99

Footing = Literal["unseen", "missed", "never-missed", "recovered"]
"""Reviews ask mostly what was missed and exams ask everything, so each footing has its own correction."""


class Correction(Struct, array_like=True):
    """How far off the model has been on one footing, with recent answers weighing most."""

    answers: float = 0
    surplus: float = 0
    """Right answers beyond those that were predicted."""


Corrections = dict[Footing, Correction]


def observe(corrections: Corrections, knowledge: Knowledge, skill: str, answer: AnswerEntry, taught: bool) -> None:
    """Call this before the model learns from the answer. `taught` is whether the skill's lesson has been read."""
    guess, footing = _guess(answer.option_count), _footing(knowledge, skill)
    # An exam gives no help and no lesson, so there such an answer would have been a guess.
    right = guess if answer.help or (taught and footing == "unseen") else answer.correct
    surplus = right - _predicted(knowledge, skill, answer.day, guess)
    correction = corrections.setdefault(footing, Correction())
    correction.answers = correction.answers * DECAY + 1
    correction.surplus = correction.surplus * DECAY + surplus


def chance_in_exam(corrections: Corrections, knowledge: Knowledge, skill: str, day: date, options: int) -> float:
    correction = corrections.get(_footing(knowledge, skill), Correction())
    shift = correction.surplus / (correction.answers + MODEL_WEIGHT)
    return min(max(_predicted(knowledge, skill, day, _guess(options)) + shift, LEAST_CHANCE), MOST_CHANCE)


def _guess(options: int) -> float:
    return 1 / options if options else 0


def _predicted(knowledge: Knowledge, skill: str, day: date, guess: float) -> float:
    return guess + (1 - guess) * predict(knowledge, skill, day)


def _footing(knowledge: Knowledge, skill: str) -> Footing:
    memory = knowledge.skills.get(skill)
    if memory is None:
        return "unseen"
    if not memory.right_in_a_row:
        return "missed"
    return "never-missed" if memory.right == memory.answers else "recovered"
