"""What is printed: the cover, and each copy with its questions."""

from math import fsum
from pathlib import Path
from typing import Literal

from msgspec import Struct

from quizgen.exams.timing import ExtraTime
from quizgen.exams.wording import PaperWording
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question

Form = Literal["single", "several", "number", "boxes", "parts", "written"]
"""`boxes` is one answer written in the booklet's boxes. `parts` is any question in parts or with blanks."""
DEFAULT_TITLE = Phrase("Exam")


class Cover(Struct, frozen=True):
    """The instructor's own words, printed as given. An empty one is left out."""

    title: str
    """As plain text, like `course`. `wording` has both as they are printed."""
    date: str = ""
    """Without one, students get a line to write it on."""
    course: str = ""
    duration: str = ""
    logo: Path | None = None
    exam_id: str = ""
    """Eight capital letters and digits, for the code on the answer sheets."""
    wording: PaperWording = PaperWording()
    own_page: bool = False
    """Whether it is a page of its own, with a table of marks and a signature line, or only heads the first page."""
    marks_by: str = ""
    """`section` or `question`. Empty leaves it to the size of the exam."""


class Student(Struct, frozen=True, gc=False):
    """With every name by which an LMS may know them."""

    id: str
    """The school's id, else the login, the email or Canvas's id. Empty where the list has only a name."""
    name: str
    first: str = ""
    last: str = ""
    email: str = ""
    login: str = ""
    canvas_id: str = ""
    section: str = ""


class CopyHeading(Struct, frozen=True, gc=False):
    """A printed copy without its questions."""

    copy: str
    student: Student | None
    lang: str


class NumberGrid(Struct, frozen=True):
    """The columns in which a number is bubbled. All of an exam's number questions share one grid."""

    digits: int
    """Before the decimal point."""
    decimals: int = 0
    sign: bool = False
    """Whether there is a bubble for a minus sign."""


class Boxes(Struct, frozen=True):
    """The boxes in which one answer is written, a character to a box, from the left of each group.

    There may be more groups than the key has numbers. A shape or a chain then fills the first, and a grid the top left.
    """

    groups: tuple[int, ...]
    """How many boxes each number has: one group for a number, and one for each axis, cell or item of the others."""
    columns: int = 0
    """The groups in each row of a grid. For any other answer, 0."""


class Item(Struct, frozen=True, kw_only=True):
    """A question as it stands on a copy. Its number is its place in `Copy.items`, from 1.

    At one number, every copy has the same form, points, penalty, section, lines and grid.
    """

    slot: int
    """From 1: which question this is, wherever shuffling has put it."""
    question: Question
    translation: Question | None = None
    """The same question in the second language of a copy that has two."""
    form: Form = "single"
    points: float = 1
    """For the whole question."""
    penalty: float = 0
    """Points taken off for a wrong answer."""
    partial_credit: bool = False
    section: str = ""
    """The heading, to be printed where it differs from that of the item before."""
    lines: int = 0
    """Of working space."""
    grid: NumberGrid | None = None
    boxes: dict[str, Boxes] = {}
    """By part id, which is empty for a question not in parts. A choice, a word and an open part have none."""

    @property
    def in_booklet(self) -> bool:
        """Whether it is graded part by part from the booklet: it has boxes, parts or a rubric."""
        return self.form in ("boxes", "parts") or bool(getattr(self.question.answer, "rubric", ()))

    @property
    def is_bubbled(self) -> bool:
        return self.form in ("single", "several", "number")

    def points_of(self, part: Part) -> float:
        """A part's share of the question's points."""
        return self.points * float(part.points) / fsum([each.points for each in self.question.parts])


class Copy(Struct, frozen=True):
    name: str
    items: tuple[Item, ...]
    student: Student | None = None
    lang: str = "en"
    """One language, such as `ar`, or two, such as `en+ar`."""
    large_print: bool = False


class Recipient(Struct, frozen=True):
    """Whom a copy is for, and in what language and size of print."""

    number: int
    student: Student | None = None
    lang: str = "en"
    large_print: bool = False
    extra_time: ExtraTime | None = None


def points_earned(score: float, answered: bool, points: float, penalty: float) -> float:
    """The penalty is for an answer that earns nothing, and never for a blank."""
    return 0.0 - penalty if answered and not score else score * points


def main_language(lang: str) -> str:
    return lang.partition("+")[0]


def second_language(lang: str) -> str:
    """Empty for a copy in one language."""
    return lang.partition("+")[2]
