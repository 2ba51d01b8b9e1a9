"""Log entries for tests that need no bank."""

from datetime import UTC, datetime
from uuid import uuid4

from quizgen.learning.log import answer_entry
from quizgen.model.marking import mark
from quizgen.model.question import Question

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
        answer=10,
        wrong_answers=wrong_answers,
        mistakes={},
    )
    verdict = None if typed is None else mark(question, typed)
    return answer_entry(question, typed, verdict, sitting=uuid4().hex, number=1, local_time=when, seconds=2)
