"""What the scanner hands over for each page. Importing this module loads no image library."""

from typing import Literal

from msgspec import Struct

from quizgen.exams.sheets import SheetCode
from quizgen.model.phrases import Message

NO_DOUBT = Message("")

PageStatus = Literal["sheet", "not a sheet", "other exam", "unidentified", "unreadable"]
"""Only "not a sheet" (a question page, a blank back) may be passed over in silence.

"unidentified" has marks but no code: someone need only say which copy it is.
"unreadable" has no marks, though it may have a code.
"""


class PageRef(Struct, frozen=True):
    """One page of a file of scans."""

    path: str
    index: int = 0
    """From 0."""
    pages: int = 1
    """In the file."""

    @property
    def source(self) -> str:
        return f"{self.path}, page {self.index + 1}" if self.pages > 1 else self.path


class UnreadableFile(Struct, frozen=True):
    """A file whose pages cannot even be counted."""

    path: str
    reason: Message


class Marks(Struct, frozen=True):
    """What is marked for one question, or in the id grid. It is blank when it has no labels, text or doubt."""

    question: int
    """From 1. The id grid is 0."""
    labels: tuple[str, ...] = ()
    """The options marked."""
    text: str = ""
    """What a grid spells: "-12.5", or an id with its leading zeros. Empty if the grid is malformed."""
    doubt: Message = NO_DOUBT
    """Why a person must look, such as "B is faint". `labels` and `text` are then only a guess.

    Two marks on a single-choice question and a malformed grid are doubts too.
    """
    picture: bytes = b""
    """A PNG, if there is a doubt or the question was asked for with `show`."""
    guess: str = ""
    """Where there is a doubt and no option is marked: the only one with any ink."""


class PageReading(Struct, frozen=True, kw_only=True):
    """What one page turned out to be, and what is marked on it."""

    source: str
    status: PageStatus
    reason: Message = NO_DOUBT
    """For "other exam", "unidentified" and "unreadable": what is wrong and what to do."""
    code: SheetCode | None = None
    sheet: int | None = None
    """From 0. Known whenever marks were read, even without a code."""
    answers: tuple[Marks, ...] = ()
    """One for each question on this sheet, in order."""
    student_id: Marks | None = None
    """None unless the sheet has an id grid printed on it."""
    name_picture: bytes = b""
    """A PNG of the written name, on sheets that have an id grid or no code."""
    picture: bytes = b""
    """A PNG, whenever there is a `reason`: the head of an unidentified sheet, otherwise the whole page."""
