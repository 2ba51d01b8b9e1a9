"""What a sitting remembers between questions. A server stores it between requests."""

from datetime import date, datetime

from msgspec import Struct, field

from quizgen.learning.queue import Reason, Turn
from quizgen.learning.settings import check_minutes
from quizgen.model.answer import Explanation
from quizgen.model.errors import UserError
from quizgen.model.seeds import random_seed

MAX_QUESTIONS = 10_000


class SittingPlan(Struct, frozen=True, kw_only=True):
    """What a sitting is to ask. A drill has a `count`; a review has none, and asks what is due."""

    count: int | None = None
    minutes: float | None = None
    """For a review. By default, the learner's setting."""
    mode: str = "auto"
    lang: str = "en"
    seed: int = field(default_factory=random_seed)

    def __post_init__(self) -> None:
        if self.count is not None and not 1 <= self.count <= MAX_QUESTIONS:
            raise UserError(
                "Cannot ask {count} questions. Give -n a count from 1 to {max_questions:,}.",
                count=self.count,
                max_questions=MAX_QUESTIONS,
            )
        if self.minutes is not None:
            check_minutes(self.minutes)


class DrawnQuestion(Struct, frozen=True, kw_only=True):
    """Enough to build a question again."""

    template: str
    seed: int
    lang: str
    options: tuple[str, ...]
    fingerprint: str
    reason: Reason
    mistake: str | None
    total: int
    due_before: date | None


class FinishedTurn(Turn, frozen=True, kw_only=True):
    """A finished turn, with enough to show it again or undo it."""

    drawn: DrawnQuestion
    entry: str
    typed: str | None = None
    explanations: tuple[Explanation, ...] = ()
    held: tuple[str, ...] = ()
    """The mistakes held once it was over."""


class SittingProgress(Struct, kw_only=True):
    """All that a sitting remembers. It leads to the open question's key, so it must not reach the learner."""

    id: str
    plan: SittingPlan
    held_before: tuple[str, ...]
    clock: datetime
    """When the open question was asked, or else when the last one ended."""
    seconds: float = 0
    step: int = 0
    """Rises with each question opened, also after an undo."""
    turns: list[FinishedTurn] = []
    open: DrawnQuestion | None = None
    hints: list[str] = []
    """For each hint given on the open question, the id of its part."""
    topics: frozenset[str] = frozenset()
    """Those that it began with."""

    @property
    def entry_id(self) -> str:
        """The id for the open question's answer. The log stores an id once, so a repeated submission counts once."""
        return f"{self.id}-{self.step}"
