"""The learner model: how well each skill is known, and which mistakes are held."""

from collections.abc import Iterable
from datetime import date, timedelta
from math import exp

from msgspec import Struct, field

from quizgen.learning import diagnosis
from quizgen.learning.ability import Ability, adjust, chance_right
from quizgen.learning.diagnosis import Beliefs
from quizgen.learning.log import AnswerEntry
from quizgen.learning.memory import Memory, days_until, recall, reviewed

MODEL_VERSION = 9
"""Raise this whenever `learn` would give another result, so that cached knowledge is rebuilt."""

TYPED_AFTER = 2
DURABILITY_STEP = 0.15
LEAST_DURABLE, MOST_DURABLE = 0.5, 3.0
FAMILIAR_FROM, FAMILIAR_AT = 0.7, 0.9
"""Shares of a topic's skills known at first sight, between which right answers go from counting as good to easy."""


class Knowledge(Struct, kw_only=True):
    """All that the model has concluded about one learner."""

    skills: dict[str, Memory] = {}
    ability: Ability = field(default_factory=Ability)
    beliefs: Beliefs = field(default_factory=Beliefs)
    durability: float = 1.0
    """How many times longer than FSRS expects this learner's memories last."""
    first_sights: dict[str, tuple[float, int]] = {}
    """By topic: how many skills were known when first asked, and how many were asked."""


def learn(knowledge: Knowledge, skill: str, answer: AnswerEntry) -> None:
    """Takes in an answer. One that was right only after help counts as a miss."""
    practise(knowledge, skill, answer.question.topic, answer.day, answer.right_unaided, answer.as_if_options)
    if not answer.only_self_marked:
        diagnosis.revise(knowledge.beliefs, answer)


def practise(knowledge: Knowledge, skill: str, topic: str, day: date, correct: bool, option_count: int = 0) -> None:
    """The part of `learn` that needs only the verdict."""
    memory = knowledge.skills.get(skill)
    expected = predict(knowledge, skill, day)
    guess = 1 / option_count if option_count else 0
    known = expected / (expected + (1 - expected) * guess) if correct else 0
    adjust(knowledge.ability, skill, memory, day, expected, known)
    if memory is None:
        known_before, asked = knowledge.first_sights.get(topic, (0, 0))
        knowledge.first_sights[topic] = (known_before + known, asked + 1)
    elif day > memory.last_day and memory.right_in_a_row:
        remembered = recall(memory, day, knowledge.durability)
        surprise = float(correct) - (remembered + (1 - remembered) * guess)
        durability = knowledge.durability * exp(DURABILITY_STEP * surprise)
        knowledge.durability = min(max(durability, LEAST_DURABLE), MOST_DURABLE)
    never_missed = memory is None or (memory.right == memory.answers and day > memory.last_day)
    ease = _familiarity(knowledge, topic) if never_missed else 0
    knowledge.skills[skill] = reviewed(memory, day, correct, known, ease)


def predict(knowledge: Knowledge, skill: str, day: date) -> float:
    """The chance of a right typed answer."""
    return chance_right(knowledge.ability, skill, knowledge.skills.get(skill), day)


def due_day(knowledge: Knowledge, skill: str, retention: float) -> date:
    """The day on which a started skill's recall falls to `retention`. A missed one stays due."""
    memory = knowledge.skills[skill]
    if not memory.right_in_a_row:
        return memory.last_day
    return memory.last_day + timedelta(days_until(memory, retention, knowledge.durability))


def ready_to_type(knowledge: Knowledge, skill: str) -> bool:
    """A right choice may be a guess, so a skill that seems known is asked without options."""
    memory = knowledge.skills.get(skill)
    return memory is not None and memory.right_in_a_row >= TYPED_AFTER


def held_mistakes(knowledge: Knowledge) -> list[tuple[str, float]]:
    """The named mistakes with their chances, likeliest first."""
    beliefs = knowledge.beliefs
    return sorted(((each, beliefs.chances[each]) for each in beliefs.named), key=lambda item: (-item[1], item[0]))


def suspicion(knowledge: Knowledge, mistake_ids: Iterable[str]) -> float:
    """About how many of these mistakes are held, counting only those the learner has given cause to suspect."""
    chances = knowledge.beliefs.chances
    return sum([max(0.0, chances.get(each, 0) - diagnosis.PRIOR) for each in sorted(set(mistake_ids))])


def _familiarity(knowledge: Knowledge, topic: str) -> float:
    """From 0 to 1: how well the learner knew the topic before studying it here."""
    known, asked = knowledge.first_sights.get(topic, (0, 0))
    share = (known + 0.5) / (asked + 1)
    return min(max((share - FAMILIAR_FROM) / (FAMILIAR_AT - FAMILIAR_FROM), 0), 1)
