"""What is stored of a mock. It holds the keys, so it must not reach the learner."""

from datetime import datetime

from msgspec import Struct

from quizgen.learning.log import AnswerEntry

DECIMALS = 4


class Source(Struct, frozen=True, kw_only=True):
    """Where a paper's templates are found again."""

    banks: tuple[str, ...]
    """Whole paths, or the names of banks that come with quizgen."""
    network: str = ""


class Place(Struct, kw_only=True):
    """One question of a mock: how to build it again, and what the learner has done with it."""

    template: str
    seed: int
    options: int
    several: bool
    partial_credit: bool
    fingerprint: str
    section: str
    points: float
    penalty: float
    entry: AnswerEntry
    """The answer, or the blank, as it will be logged. It is marked when it is given, so the end needs no bank."""
    network: str = ""
    """Its section's own, in place of the paper's."""
    passed: bool = False
    """Whether the learner said that they do not know."""
    flagged: bool = False
    seen: bool = False
    changed: bool = False
    """Whether the bank was found to have changed the question."""
    seconds: float = 0
    waiting: float = 0
    """The share of its points that is for writing which the learner has not marked yet. The entry leaves that out."""
    logged: str = ""
    """The id under which its answer is in the log, once self-marking has replaced the first entry."""

    @property
    def typed(self) -> str:
        return self.entry.typed or ""

    @property
    def withdrawn(self) -> bool:
        """It counts neither way. An answer from before the change stands."""
        return self.changed and not self.typed

    @property
    def blank(self) -> bool:
        """Whether it still waits for the learner."""
        return not (self.typed or self.passed or self.changed)

    @property
    def score(self) -> float:
        return (self.entry.score or float(self.entry.correct)) * (1 - self.waiting)

    @property
    def ticks(self) -> dict[str, list[int]]:
        return {mark.part: list(mark.ticked) for mark in self.entry.self_marked}


class Score(Struct, frozen=True, kw_only=True):
    """How a mock went."""

    title: str
    ended: datetime
    points: float
    maximum: float
    timed_out: bool
    waiting: float = 0
    """Points for writing that the learner has yet to mark."""

    @property
    def share(self) -> float:
        return round(self.points / self.maximum, DECIMALS) if self.maximum else 0


class MockState(Struct, kw_only=True):
    """A mock, from its start to its score."""

    sitting: str
    """Its name in the log."""
    title: str
    instructions: str
    source: Source
    lang: str
    started: datetime
    deadline: datetime
    clock: datetime
    """When it last changed."""
    places: list[Place]
    current: int = 1
    """The number of the question to carry on from."""
    score: Score | None = None
    has_open_parts: bool = False
    """Whether they are asked, which they are of a person."""
