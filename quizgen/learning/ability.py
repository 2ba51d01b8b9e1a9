"""The chance of a right answer: FSRS's recall, corrected by offsets that are learnt as answers come in."""

from datetime import date
from math import exp, log

from msgspec import Struct

from quizgen.learning.memory import Memory, recall

# Chosen as docs/learner-model.md describes.
UNSEEN, SAME_DAY, LATER_DAY, RECALL_WEIGHT = 0.3, 0.6, 0.2, 0.2
STEP = 0.1


class Ability(Struct):
    overall: float = 0
    skills: dict[str, float] = {}


def chance_right(ability: Ability, skill: str, memory: Memory | None, day: date) -> float:
    if memory is None:
        base = UNSEEN
    elif day <= memory.last_day:
        base = SAME_DAY
    else:
        remembered = recall(memory, day)
        base = LATER_DAY + RECALL_WEIGHT * log(remembered / (1 - remembered))
    return 1 / (1 + exp(-max(-20, min(20, base + ability.overall + ability.skills.get(skill, 0)))))


def adjust(ability: Ability, skill: str, memory: Memory | None, day: date, expected: float, known: float) -> None:
    ability.overall += STEP * (known - expected)
    ability.skills[skill] = ability.skills.get(skill, 0) + 2 * STEP * (known - expected)
