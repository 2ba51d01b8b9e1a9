"""What has been read of the students' answers, what is in doubt, and what the instructor has decided."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

ID, WHOLE_PAGE, NAME = 0, -1, -2
"""Stand beside question numbers, as keys of doubts and pictures."""
IGNORE, BLANK, SHARED, NOBODY, OK = "ignore", "blank", "shared", "nobody", "ok"


class Evidence(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """One answer sheet, or one row of a table."""

    name: str
    """Its name on the review list, the same whenever it is read."""
    place: str
    page: int | None = None
    """From 0, in a file of scans."""
    copy: str = ""
    sheet: int | None = None
    ids: tuple[str, ...] = ()
    """Ids, logins or emails, the most trusted first."""
    student_name: str = ""
    answers: dict[int, str] = {}
    """By question number: empty, labels such as `AC`, a number, or a written answer's points."""
    doubts: dict[int, str] = {}
    guesses: dict[int, str] = {}
    """The likeliest answer, where a doubted question has no firm mark."""
    problem: str = ""
    """Why it cannot be used as it is."""
    foreign: bool = False
    """Whether its code is another exam's."""
    pictures: dict[int, str] = {}

    @property
    def claim(self) -> str:
        """Who it says sat the exam."""
        return self.ids[0] if self.ids else self.student_name

    def reading(self, number: int) -> str:
        """With a faint mark too, which a lighter scan that reads as clear may have lost."""
        return "".join(self.ids[:1]) if number == ID else self.guesses.get(number, self.answers[number])


def unsettled(readings: Sequence[Evidence], number: int) -> list[Evidence]:
    """Without the doubted readings of a question, or of the id, that a clear one explains."""
    clear = {each.reading(number) for each in readings if number not in each.doubts}
    return [
        each
        for each in readings
        if number not in each.doubts or not any(_explains(value, each.reading(number)) for value in clear)
    ]


def _explains(clear: str, doubted: str) -> bool:
    """A poor scan loses marks or adds some. It does not move one, nor put one on what is clearly blank."""
    if clear.isalpha():
        return set(doubted) <= set(clear) or set(clear) <= set(doubted)
    return doubted in clear


class Source(Struct, frozen=True, kw_only=True):
    """All that one file gave."""

    digest: str
    path: str
    table: bool
    order: int
    evidence: tuple[Evidence, ...]
    complete: bool = True
    """Otherwise reading was interrupted after `pages` pages, and goes on when the file is given again."""
    pages: int = 0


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
    problem: str
    choices: str
    copy: str = ""
    student: str = ""
    places: tuple[str, ...] = ()
    pictures: tuple[str, ...] = ()
    guess: str = ""
    """The decision that `ok` stands for, if there is one."""
