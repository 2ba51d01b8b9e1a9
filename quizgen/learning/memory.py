"""How well one skill is remembered: FSRS, fed study days in place of clock times."""

from datetime import UTC, date, datetime, time

from fsrs import Card, Rating, Scheduler, State
from msgspec import Struct

from quizgen.learning.days import latest_day

RETENTION = 0.9
_SCHEDULER = Scheduler(desired_retention=RETENTION, learning_steps=(), relearning_steps=(), enable_fuzzing=False)


class Memory(Struct, frozen=True, kw_only=True):
    stability: float
    """Days until recall falls to 90%."""
    difficulty: float
    last_day: date
    due: date
    answers: int
    right: int
    right_in_a_row: int


def after_answer(memory: Memory | None, day: date, correct: bool) -> Memory:
    day = latest_day(memory.last_day if memory else None, day)
    card, _ = _SCHEDULER.review_card(_card(memory), Rating.Good if correct else Rating.Again, _start(day))
    assert card.stability is not None and card.difficulty is not None
    answers, right, in_a_row = (memory.answers, memory.right, memory.right_in_a_row) if memory else (0, 0, 0)
    return Memory(
        stability=card.stability,
        difficulty=card.difficulty,
        last_day=day,
        # A missed skill stays due until it is answered rightly.
        due=card.due.date() if correct else day,
        answers=answers + 1,
        right=right + correct,
        right_in_a_row=in_a_row + 1 if correct else 0,
    )


def recall(memory: Memory, day: date) -> float:
    """FSRS's chance of recall. It is 1 on the day of any answer, even a wrong one."""
    return float(_SCHEDULER.get_card_retrievability(_card(memory), _start(day)))


def _card(memory: Memory | None) -> Card:
    # Without an id, Card sleeps for a millisecond to make one from the clock.
    if memory is None:
        return Card(card_id=0)
    return Card(
        card_id=0,
        state=State.Review,
        stability=memory.stability,
        difficulty=memory.difficulty,
        last_review=_start(memory.last_day),
    )


def _start(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)
