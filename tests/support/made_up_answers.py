"""Log entries for tests that need no bank."""

from datetime import UTC, datetime
from uuid import uuid4

from quizgen.answers.number import NumberAnswer
from quizgen.learning.log import answer_entry, effective_entries
from quizgen.learning.state import LearnerState, advance
from quizgen.model.marking import mark
from quizgen.model.question import Part, Question
from quizgen.store.bulk import add_rows
from quizgen.store.names import position_at
from quizgen.store.rows import row_of

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
RIGHT, SLIP, SHARED, OTHER = "10", "9", "20", "77"
WRONG_ANSWERS = {9: (("slip",),), 20: (("doubled",), ("added",)), 19: (("slip", "rare"),)}


def answer(typed=RIGHT, when=NOON, skill="skill", wrong_answers=WRONG_ANSWERS):
    question = Question(
        template=skill,
        skill=skill,
        topic="topic",
        lang="en",
        seed=1,
        given={"n": 5},
        prompt=(),
        solution=(),
        parts=(Part(answer=NumberAnswer(key=10, wrong=wrong_answers)),),
        mistakes={},
    )
    verdict = None if typed is None else mark(question, typed)
    return answer_entry(question, typed, verdict, id=uuid4().hex, sitting=uuid4().hex, local_time=when, seconds=2)


def not_guessing(when=NOON, skill="skill"):
    """Four right answers that are no evidence of any mistake."""
    return [answer(RIGHT, when, skill, wrong_answers={}) for _ in range(4)]


def replay(entries, renamed):
    """The state with no cache, to compare the store's with."""
    state = LearnerState()
    for entry in effective_entries(entries):
        advance(state, entry, renamed)
    return state


def add_entries(database, entries):
    """Puts each learner's entries into the log at their own times."""
    return add_rows(
        database, {name: [row_of(one, position_at(one.time)) for one in own] for name, own in entries.items()}
    )
