"""The items of the review list, and the instructor's decisions about them."""

from typing import Literal

from msgspec import Struct

from quizgen.model.phrases import Message

IGNORE, BLANK, SHARED, NOBODY, OK = "ignore", "blank", "shared", "nobody", "ok"


class Decision(Struct, frozen=True):
    item: str
    value: str | None
    """None takes back the earlier ones."""
    made: str
    seen: tuple[str, ...] = ()
    """The readings that it chose among. One that arrives later and differs opens the matter again."""
    part: str = ""
    """The part of the question that it is about. Empty for a question of one part."""
    typed: str = ""
    """What the instructor wrote, such as `ok`."""
    revision: int | None = None
    """If it came from a review list: how many decisions there were when that list was written."""


class ReviewItem(Struct, frozen=True, kw_only=True):
    name: str
    kind: Literal["page", "student", "sheet", "answer", "points"]
    problem: Message
    choices: Message
    copy: str = ""
    student: str = ""
    places: tuple[str, ...] = ()
    pictures: tuple[str, ...] = ()
    guess: str = ""
    """The decision that `ok` stands for, if there is one."""
