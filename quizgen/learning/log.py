"""Entries of the answer log. The log only grows, and everything known about a learner is worked out from it."""

from datetime import UTC, date, datetime, timedelta

from msgspec import Struct

from quizgen.learning.days import study_day
from quizgen.model.marking import Verdict
from quizgen.model.question import Explanation, Question, mistakes_in
from quizgen.model.records import QuestionRecord, record_of


class Answer(Struct, frozen=True, kw_only=True, tag="answer", tag_field="kind"):
    id: str
    """Unique across machines, so that histories can merge and a repeated submission is stored once."""
    sitting: str
    time: datetime
    """In UTC."""
    utc_offset_minutes: int
    day: date
    """Fixed when the answer is given: a later change of time zone does not move it."""
    duration_ms: int
    question: QuestionRecord
    seed: int
    typed: str | None
    """None for "I don't know"."""
    correct: bool
    explanations: tuple[Explanation, ...]
    option_count: int
    """Zero for a typed question."""
    traps: tuple[tuple[Explanation, ...], ...]
    """For each known wrong answer that the learner could have given, what leads to it."""

    @property
    def mistakes(self) -> tuple[str, ...]:
        return mistakes_in(self.explanations)

    @property
    def possible_mistakes(self) -> tuple[str, ...]:
        """The mistakes that, made alone, would have shown. The answer is no evidence against any other."""
        return mistakes_in(tuple(explanation for trap in self.traps for explanation in trap if len(explanation) == 1))


Entry = Answer
"""Any line of the log. Kinds are told apart by their `kind` field."""


def answer_entry(
    question: Question,
    typed: str | None,
    verdict: Verdict | None,
    *,
    sitting: str,
    number: int,
    local_time: datetime,
    seconds: float,
) -> Answer:
    traps = [option.explanations for option in question.options] or question.wrong_answers.values()
    return Answer(
        id=f"{sitting}-{number}",
        sitting=sitting,
        time=local_time.astimezone(UTC),
        utc_offset_minutes=(local_time.utcoffset() or timedelta()) // timedelta(minutes=1),
        day=study_day(local_time),
        duration_ms=round(seconds * 1000),
        question=record_of(question),
        seed=question.seed,
        typed=typed,
        correct=verdict is not None and verdict.correct,
        explanations=verdict.explanations if verdict else (),
        option_count=len(question.options),
        traps=tuple(trap for trap in traps if trap),
    )
