"""The score to expect in a mock exam, with a range. docs/measurements.md says how the range was checked."""

from collections.abc import Sequence
from datetime import date
from itertools import accumulate, combinations_with_replacement
from math import comb, prod

from msgspec import Struct

from quizgen.learning.corrections import chance_in_exam
from quizgen.learning.state import LearnerState

COVERAGE = 0.8
"""How often the range is meant to hold the score."""
FIRST_WEIGHT, WEIGHT_PER_ANSWER, MOST_WEIGHT = 8, 0.3, 50
"""The estimate counts for as much as this many exam questions: at first, for each answer since, and at most."""


class Asked(Struct, frozen=True):
    """One kind of question that the exam may ask."""

    skill: str
    share: float
    """Of the exam's points, on average."""
    options: int
    prerequisites: tuple[str, ...]


class Forecast(Struct, frozen=True):
    """Shares of the exam's points."""

    expected: float
    low: float
    high: float
    losses: dict[str, float]
    """What each skill is expected to cost."""


def forecast(state: LearnerState, today: date, asked: Sequence[Asked], questions: int) -> Forecast:
    losses: dict[str, float] = {}
    for each in asked:
        chance = _chance(state, today, each)
        losses[each.skill] = losses.get(each.skill, 0) + each.share * (1 - chance)
    expected = 1 - sum(losses.values())
    weight = min(FIRST_WEIGHT + WEIGHT_PER_ANSWER * state.answers, MOST_WEIGHT)
    low, high = _likeliest_range(_chances_of_scores(questions, expected, weight), expected * questions)
    return Forecast(expected, low / questions, high / questions, losses)


def _chance(state: LearnerState, today: date, asked: Asked) -> float:
    """An untried skill is put half way down to the worst of those that it builds on and the learner is stuck on."""
    untried = asked.skill not in state.knowledge.skills
    stuck = [skill for skill in asked.prerequisites if untried and state.attempts_at(skill).stuck]
    chances = [
        chance_in_exam(state.corrections, state.knowledge, skill, today, asked.options)
        for skill in (asked.skill, *stuck)
    ]
    return (chances[0] + min(chances)) / 2


def _chances_of_scores(questions: int, expected: float, weight: float) -> list[float]:
    """Beta-binomial: luck in the exam, on top of doubt about the learner."""

    def rising(start: float, count: int) -> float:
        return prod(start + step for step in range(count))

    hits, misses = expected * weight, (1 - expected) * weight
    return [
        comb(questions, right) * rising(hits, right) * rising(misses, questions - right) / rising(weight, questions)
        for right in range(questions + 1)
    ]


def _likeliest_range(chances: Sequence[float], mean: float) -> tuple[int, int]:
    """Of the likeliest ranges of each width that hold the mean, the one whose chance is nearest `COVERAGE`."""
    below = [0, *accumulate(chances)]

    def chance(ends: tuple[int, int]) -> float:
        return below[ends[1] + 1] - below[ends[0]]

    ranges = [(low, high) for low, high in combinations_with_replacement(range(len(chances)), 2) if low <= mean <= high]
    by_width = {high - low: (low, high) for low, high in sorted(ranges, key=chance)}
    return min(by_width.values(), key=lambda ends: abs(chance(ends) - COVERAGE))
