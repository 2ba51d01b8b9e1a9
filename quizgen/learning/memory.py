"""How well one skill is remembered: FSRS, fed study days in place of clock times."""

from datetime import UTC, date, datetime, time
from functools import cache

from fsrs import Card, Rating, Scheduler, State
from msgspec import Struct

from quizgen.learning.days import latest_day

_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
# The library evaluates its forgetting curve only on a card and for one retention, so the curve is restated here.
_DECAY = -_SCHEDULER.parameters[20]
_FACTOR = 0.9 ** (1 / _DECAY) - 1


class Memory(Struct, frozen=True, kw_only=True):
    """FSRS's state for one skill, and counts of its answers. A helped answer is not counted as right."""

    stability: float
    """Days until recall falls to 90%."""
    difficulty: float
    last_day: date
    answers: int
    right: int
    right_in_a_row: int


def reviewed(memory: Memory | None, day: date, correct: bool, known: float, ease: float) -> Memory:
    """The memory after an answer. `known` is the chance that it was known, and `ease` that it was then easy."""
    day = latest_day(memory.last_day if memory else None, day)
    card, stability, difficulty = _card(memory), 0.0, 0.0
    for rating, chance in ((Rating.Again, 1 - known), (Rating.Good, known * (1 - ease)), (Rating.Easy, known * ease)):
        if chance:
            outcome, _ = _SCHEDULER.review_card(card, rating, _start(day))
            assert outcome.stability is not None and outcome.difficulty is not None
            stability += chance * outcome.stability
            difficulty += chance * outcome.difficulty
    if memory and correct:
        stability = max(stability, memory.stability)
    answers, right, in_a_row = (memory.answers, memory.right, memory.right_in_a_row) if memory else (0, 0, 0)
    return Memory(
        stability=min(stability, _SCHEDULER.maximum_interval),
        difficulty=difficulty,
        last_day=day,
        answers=answers + 1,
        right=right + 1 if correct else right,
        right_in_a_row=in_a_row + 1 if correct else 0,
    )


def recall(memory: Memory, day: date, durability: float = 1) -> float:
    """FSRS's chance of recall, for memories that last `durability` times as long. It is 1 on the day of any answer."""
    elapsed = max(0, (day - memory.last_day).days)
    return float((1 + _FACTOR * elapsed / (memory.stability * durability)) ** _DECAY)


def days_until(memory: Memory, retention: float, durability: float = 1) -> int:
    """Days from the last answer until `recall` falls to `retention`."""
    days = memory.stability * durability * (retention ** (1 / _DECAY) - 1) / _FACTOR
    return int(min(max(1, round(days)), _SCHEDULER.maximum_interval))


def _card(memory: Memory | None) -> Card:
    # Without an id, Card sleeps for a millisecond to make one from the clock.
    if memory is None:
        return Card(card_id=0)
    start = _start(memory.last_day)
    return Card(0, State.Review, None, memory.stability, memory.difficulty, due=start, last_review=start)


@cache
def _start(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)
