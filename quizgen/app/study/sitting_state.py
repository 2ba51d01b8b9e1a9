"""What a sitting remembers between questions. A server stores it between requests."""

from datetime import date, datetime

from msgspec import Struct, field

from quizgen.learning.picks import Reason, Remedy, Turn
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
    guided: bool = False
    """Whether a person is there. A script is only offered lessons and examples, and is asked whole questions."""
    piped: bool = False
    """Whether a script is answering the text that a person would see, one part at a time."""
    skill: str | None = None
    """The one skill to teach and then practise, in place of a drill or review."""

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
    remedy: Remedy | None = None
    lesson: bool = False
    """Whether the skill's lesson was due before it."""
    example: bool = False
    """Whether a worked example was."""
    practice: int = 0
    """Its place, from 1, in the practice that follows a lesson or an example."""
    taught: bool = False
    """Whether that practice follows a lesson, and not just an example that was brought back."""
    after_miss: bool = False
    """Whether it is the steps that were offered after a miss, which come on top of the sitting's questions."""
    key: str = ""
    """A hash of a key in figures, which the skill's next question avoids."""


class Assistance(Struct, kw_only=True):
    """The help that one question has had, and how far it has been answered, in steps or part by part."""

    help: list[str] = []
    """As the log has it."""
    hints: list[str] = []
    """For each hint given, the id of its step or part."""
    preface: bool = False
    """Whether a lesson or an example is still to come before it."""
    shown: int | None = None
    """Once it is in steps, how many of the first are worked for the learner."""
    typed: list[str | None] = []
    """The answers to the steps after those."""
    entries: list[str] = []
    """Their ids in the log."""
    texts: dict[str, str] = {}
    """By part, what has been typed or written so far."""
    handed_in: bool = False
    """Whether the texts are final, so that model answers may be shown."""
    ticks: dict[str, list[int]] = {}
    """By open part, the criteria that the learner found met."""


class FinishedTurn(Turn, frozen=True, kw_only=True):
    """A finished turn, with enough to show it again or undo it."""

    drawn: DrawnQuestion
    entry: str
    typed: str | None = None
    explanations: tuple[Explanation, ...] = ()
    diagnoses: tuple[tuple[Explanation, ...], ...] = ()
    """For a question in parts, the explanations of each slip, however many parts repeat it."""
    held: tuple[str, ...] = ()
    """The mistakes held once it was over."""
    assistance: Assistance = field(default_factory=Assistance)
    slipped: bool = False
    """Whether the answer, or any step on the way, was wrong."""
    rehearsal: bool = False
    seconds: float = 0

    @property
    def missed(self) -> bool:
        """Whether it was answered wrongly, or only with help."""
        return self.correct is not None and (not self.correct or bool(self.assistance.help))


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
    assistance: Assistance = field(default_factory=Assistance)
    """On the open question."""
    lessons: list[str] = []
    """The skills whose lessons it has offered."""
    topics: frozenset[str] = frozenset()
    """Those that it began with."""

    @property
    def entry_id(self) -> str:
        """The id for the open question's answer. The log stores an id once, so a repeated submission counts once."""
        return f"{self.id}-{self.step}"
