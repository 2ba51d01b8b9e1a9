"""The items of the review list, and the instructor's decisions about them."""

from typing import Literal

from msgspec import Struct

from quizgen.model.phrases import Message

IGNORE, BLANK, SHARED, NOBODY, OK = "ignore", "blank", "shared", "nobody", "ok"
RIGHT, WRONG = "right", "wrong"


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

    @property
    def paper(self) -> str:
        """The name of the paper that it is about."""
        return self.item.removesuffix(f"-{self.part}").rpartition("-")[0]


class ReviewItem(Struct, frozen=True, kw_only=True):
    name: str
    kind: Literal["page", "student", "sheet", "answer", "points", "unentered"]
    """The last is for an answer in the booklet that nobody has typed in or marked yet."""
    problem: Message
    choices: Message
    copy: str = ""
    student: str = ""
    places: tuple[str, ...] = ()
    pictures: tuple[str, ...] = ()
    guess: str = ""
    """The decision that `ok` stands for, if there is one."""
