"""A graded copy. The wording stays in the manifest until it is asked for."""

from typing import Literal

from msgspec import Struct

from quizgen.exams.paper import Form, Student
from quizgen.model.answer import Explanation, mistakes_in

Status = Literal["graded", "pending", "missing"]
PLACES = 4
"""The decimal places to which points are kept."""


class SlotPart(Struct, frozen=True):
    id: str
    label: str
    points: float
    voided: bool


class Slot(Struct, frozen=True, kw_only=True):
    """One question of the exam, wherever shuffling put it on each copy."""

    slot: int
    template: str
    skill: str
    topic: str
    section: str
    form: Form
    points: float
    voided: bool = False
    """For the whole class."""
    parts: tuple[SlotPart, ...] = ()
    """Those that are void are not in `points`."""


class GradedAnswer(Struct, frozen=True, kw_only=True, gc=False):
    number: int
    """From 1, as printed on this copy: its question is `Copy.items[number - 1]`."""
    slot: int
    template: str
    form: Form
    labels: tuple[str, ...]
    """The options picked."""
    response: str
    """The labels as `A, C`, or the number as bubbled. Empty for a blank and for a written question."""
    earned: float
    """Negative after a penalty."""
    possible: float
    """Both are 0 when voided."""
    correct: bool
    """By the amended key, if any. A written answer is correct when it has full points."""
    blank: bool
    voided: bool = False
    amended: bool = False
    """Whether an amendment gave it another key, a second right answer, or its points."""
    overridden: bool = False
    """Whether the instructor gave its points directly."""
    key: tuple[str, ...]
    """After amendments: the right labels, or the right answer as text. Any one is right, except in `several`."""
    rekeyed: bool = False
    """Whether the printed key, solution and explanations are known to be wrong."""
    explanations: tuple[Explanation, ...] = ()
    """Each alone leads to this wrong answer. Empty for a right or blank one, and when no known mistake gives it."""
    exposed: tuple[str, ...] = ()
    """The mistakes that some answer to this question would have shown."""

    @property
    def mistakes(self) -> tuple[str, ...]:
        return mistakes_in(self.explanations)


class GradedPart(Struct, frozen=True, kw_only=True, gc=False):
    """One answer in the booklet. What it shares with `GradedAnswer` means the same."""

    id: str
    response: str
    """As it was entered. Empty for a blank and for an open part."""
    labels: tuple[str, ...]
    earned: float
    possible: float
    score: float
    """From 0 to 1."""
    blank: bool
    follows_through: bool
    key: str
    explanations: tuple[Explanation, ...]
    met: tuple[int, ...] | None
    """The places in the rubric, from 0, of the criteria that it met. None if it was given points."""
    voided: bool
    overridden: bool
    accepted: bool
    """Whether it earned more because another answer was accepted."""
    rekeyed: bool

    @property
    def correct(self) -> bool:
        return self.score >= 1


class BookletAnswer(GradedAnswer, frozen=True, kw_only=True):
    """The answer to an `Item.in_booklet`. One without parts has a single part, whose id is empty."""

    parts: tuple[GradedPart, ...]


class GradedCopy(Struct, frozen=True, kw_only=True):
    copy: str
    student: Student | None
    """Who sat it. On a spare, the student whose id was bubbled; without a roster, that id with an empty name."""
    lang: str
    status: Status
    score: float | None
    """None unless graded. Never below 0."""
    maximum: float
    answers: tuple[GradedAnswer, ...] = ()
    """In printed order. Empty unless graded."""
    overridden: bool = False
    """Whether the instructor set the total, which then need not be the sum of the answers."""
    note: str = ""
    """Why it is pending."""


def points_text(points: float | None) -> str:
    return "" if points is None else f"{points + 0.0:.4f}".rstrip("0").rstrip(".")
