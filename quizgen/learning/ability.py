"""The chance of a right answer: FSRS's recall, corrected by offsets that are learnt as answers come in.

Everything is in log odds. docs/measurements.md says how the constants were fitted and checked.
"""

from datetime import date
from math import exp, log, log1p

from msgspec import Struct

from quizgen.learning.memory import Memory, recall

UNSEEN, SAME_DAY, LATER_DAY = range(3)
"""The occasions on which a skill is asked, which index the tuples below."""
BASE = (-0.24, 0.43, -0.44)
KNOWN_WEIGHT = (0, 0.59, 0.5)
MISSED_WEIGHT = (0, 0.5, 0.27)
SKILL_WEIGHT = (0, 1, 0.78)
SKILL_STEP = (0.26, 0.26, 0.48)
RECALL_WEIGHT = 0.15
SKILL_KEPT = 0.97
OCCASION_STEP = 0.034
FORM_STEP, FORM_KEPT = 0.24, 0.92
LASTING_STEP, EARLY_STEP, EARLY_ANSWERS = 0.01, 0.13, 20
MOST_CERTAIN = 7


class SkillRecord(Struct, array_like=True):
    """What one skill adds to the odds."""

    offset: float = 0
    known: float = 0
    """Right answers, each counted by the chance that it was not a guess."""


class Ability(Struct):
    """One learner's offsets: overall, by occasion, for today and by skill."""

    answers: int = 0
    overall: float = 0
    occasions: dict[int, float] = {}
    form: float = 0
    """How the last dozen answers went. It holds on `form_day` only."""
    form_day: date | None = None
    skills: dict[str, SkillRecord] = {}


def chance_right(ability: Ability, skill: str, memory: Memory | None, day: date) -> float:
    occasion = _occasion(memory, day)
    odds = BASE[occasion] + ability.overall + ability.occasions.get(occasion, 0) + _form(ability, day)
    if memory:
        record = ability.skills[skill]
        odds += SKILL_WEIGHT[occasion] * record.offset + KNOWN_WEIGHT[occasion] * log1p(record.known)
        odds -= MISSED_WEIGHT[occasion] * log1p(memory.answers - record.known)
        if occasion == LATER_DAY:
            remembered = recall(memory, day)
            odds += RECALL_WEIGHT * log(remembered / (1 - remembered))
    return 1 / (1 + exp(-min(max(odds, -MOST_CERTAIN), MOST_CERTAIN)))


def adjust(ability: Ability, skill: str, memory: Memory | None, day: date, expected: float, known: float) -> None:
    """Elo's rule: each offset moves by a step times the surprise."""
    occasion, surprise = _occasion(memory, day), known - expected
    ability.overall += surprise * (LASTING_STEP + EARLY_STEP / (1 + ability.answers / EARLY_ANSWERS))
    ability.answers += 1
    ability.occasions[occasion] = ability.occasions.get(occasion, 0) + surprise * OCCASION_STEP
    ability.form, ability.form_day = _form(ability, day) * FORM_KEPT + surprise * FORM_STEP, day
    record = ability.skills.setdefault(skill, SkillRecord())
    record.offset = record.offset * SKILL_KEPT + surprise * SKILL_STEP[occasion]
    record.known += known


def _occasion(memory: Memory | None, day: date) -> int:
    if memory is None:
        return UNSEEN
    return LATER_DAY if day > memory.last_day else SAME_DAY


def _form(ability: Ability, day: date) -> float:
    return ability.form if day == ability.form_day else 0
