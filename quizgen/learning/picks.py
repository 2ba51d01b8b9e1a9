"""What the queue works with: skills, the situation, and the questions picked and finished."""

from collections.abc import Callable, Collection, Sequence
from datetime import date
from math import log1p
from typing import Literal

from msgspec import Struct

from quizgen.learning.countdown import Countdown, countdown
from quizgen.learning.knowledge import predict, suspicion
from quizgen.learning.schedule import rests_until
from quizgen.learning.state import LearnerState

Reason = Literal["exam", "mistake", "retry", "due", "new", "practice", "confirm", "kind", "unfinished"]
Remedy = Literal["example", "smaller", "different", "prerequisite"]
"""How the task is changed for a learner who keeps missing a skill."""


class Skill(Struct, frozen=True):
    """What is scheduled: one thing to know, asked by one or more templates."""

    id: str
    topic: str
    prerequisites: tuple[str, ...] = ()
    difficulty: int = 2
    """Of its easiest template."""
    concept: bool = False
    dependents: int = 0
    """How many skills build on it, directly or not."""
    beyond: bool = False
    """Whether it is outside what the course teaches."""
    after: frozenset[str] = frozenset()
    """Skills that are better met before it, and need not be passed."""


class Pick(Struct, frozen=True):
    """A skill to ask, and why."""

    skill: Skill
    reason: Reason
    mistake: str | None = None
    """The mistake that the question should be able to show."""
    template: str | None = None
    """The one to ask, such as one that was missed in an exam."""
    remedy: Remedy | None = None

    @property
    def is_new(self) -> bool:
        """Whether it brings a new skill, or a new kind of question."""
        return self.reason in ("new", "kind")


class Turn(Struct, frozen=True):
    """A question that this sitting is done with."""

    skill: str
    template: str
    correct: bool | None
    """None when it was skipped."""
    mistake: str | None = None

    @property
    def missed(self) -> bool:
        return self.correct is False


class Situation(Struct, frozen=True):
    """All that the queue depends on: the skills on offer, the learner's state and the day."""

    skills: Sequence[Skill]
    state: LearnerState
    today: date
    can_show: Callable[[str, str], bool] = lambda skill, mistake: True
    """Whether a skill's templates still have a mistake. It is slow, so it is asked last."""
    unseen_kinds: Callable[[str], Sequence[str]] = lambda skill: ()
    """A skill's templates that the learner has never answered, those of the course first."""
    named: Collection[str] = ()
    """The skills that the learner asked for by name. They neither rest nor wait for a prerequisite."""

    @property
    def started(self) -> list[Skill]:
        return [skill for skill in self.skills if skill.id in self.state.knowledge.skills]

    @property
    def unseen(self) -> list[Skill]:
        return [skill for skill in self.skills if skill.id not in self.state.knowledge.skills]

    @property
    def countdown(self) -> Countdown | None:
        return countdown(self.state, self.today, sum(not skill.beyond for skill in self.unseen))

    @property
    def hurried(self) -> bool:
        """Whether an exam leaves time to meet the remaining skills, at best, and not to teach each in full."""
        return (ahead := self.countdown) is not None and ahead.hurried

    def rests(self, skill: str) -> bool:
        return skill not in self.named and rests_until(self.state, skill, self.today) is not None

    def priority(self, skill: Skill) -> tuple[bool, float]:
        """Highest if last missed, then by the risk of a miss. Suspect mistakes and dependent skills add weight."""
        knowledge = self.state.knowledge
        risk = 1 - predict(knowledge, skill.id, self.today) + suspicion(knowledge, self.state.traps.get(skill.id, ()))
        return skill.id in self.state.missed, risk * (1 + log1p(skill.dependents) / 4)
