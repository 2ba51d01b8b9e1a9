"""What an instructor asks for. Each field is a key of the blueprint file, and its type says what the key takes."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from quizgen.exams.paper import Form
from quizgen.exams.set.origin import Origin
from quizgen.exams.sheets import MAX_ID_DIGITS
from quizgen.model.answer import LABELS
from quizgen.model.errors import UserError
from quizgen.model.languages import PAPER_LANGUAGES, PaperLanguage
from quizgen.model.phrases import Message, joined

USUAL_QUESTIONS = 10
MAX_QUESTIONS = 500
MAX_COPIES = 10_000
MAX_PRINTED_QUESTIONS = 250_000
MAX_HEADING_LENGTH = 200
MAX_INSTRUCTIONS_LENGTH = 4_000
MAX_FORMULA_SHEET_LENGTH = 20_000
MAX_POINTS = 1_000
MAX_LINES = 30


def _takes(wanted: Message, **limits: Any) -> Meta:
    """A key's limits, with how an error describes them."""
    return Meta(extra={"wanted": wanted}, **limits)


def _whole(least: int, most: int) -> Meta:
    return _takes(
        ge=least, le=most, wanted=Message("a number from {least} to {most:,}, without decimals", least=least, most=most)
    )


def _text(longest: int) -> Meta:
    return _takes(
        max_length=longest, wanted=Message("text in quotes, of up to {longest:,} characters", longest=longest)
    )


Heading = Annotated[str, _text(MAX_HEADING_LENGTH)]
Switch = Annotated[bool, _takes(Message("true or false"))]
File = Annotated[
    str, _takes(pattern=r"^[^\x00-\x1f]*$", wanted=Message('a name in quotes, with / between folders: "a/b"'))
]
Points = Annotated[
    float, _takes(gt=0, le=MAX_POINTS, wanted=Message("a number above 0, up to {max_points:,}", max_points=MAX_POINTS))
]
Names = Annotated[tuple[str, ...], _takes(Message('a list of names in quotes, such as ["one", "another"]'))]
FormName = Annotated[Form, _takes(Message('"single", "several", "number", "boxes", "parts" or "written"'))]
Options = Annotated[int, _whole(2, len(LABELS))]
Lines = Annotated[int, _whole(0, MAX_LINES)]
Instructions = Annotated[str, _text(MAX_INSTRUCTIONS_LENGTH)]
Seed = Annotated[int, _takes(Message("a whole number"))]
Wordings = dict[str, dict[str, str]]
"""By key and then by language, for the keys that were given in several."""


class Asked(Struct, frozen=True, kw_only=True):
    """One entry of a section's `ask`: a question, with the settings in which it differs from its section."""

    template: Annotated[str, _takes(Message("a template's id in quotes"))] = ""
    """Left out, one is drawn."""
    drawn: Switch = False
    """Whether quizgen chose the template. If so, it chooses another once the section no longer lets this one in."""
    points: Points | None = None
    form: FormName | None = None
    options: Options | None = None
    lines: Lines | None = None
    numbers: Annotated[int, _whole(0, 1_000_000)] = 0
    """Each value gives the question other numbers for the same seed."""

    @property
    def pinned(self) -> bool:
        return bool(self.template) and not self.drawn


class SectionSettings(Struct, frozen=True, kw_only=True):
    """How questions are drawn and marked. Given at the top of a blueprint, they hold for every section."""

    questions: Annotated[int, _whole(1, MAX_QUESTIONS)] | None = None
    """Left out, `USUAL_QUESTIONS` or as many as the bank has."""
    topics: Names = ()
    templates: Names = ()
    units: Names = ()
    ask: tuple[Asked, ...] = ()
    """The section's first questions, in order."""
    difficulty: Annotated[tuple[Literal[1, 2, 3], ...], _takes(Message("1, 2 or 3, or a list such as [1, 2]"))] = ()
    calculator: Switch = False
    form: FormName | None = None
    """Left out, each question has the form that its template suits."""
    options: Options | None = None
    """Left out, four, or all those of a checklist."""
    points: Points | None = None
    """Left out, 1, or the sum of a question's parts."""
    penalty: Annotated[
        float, _takes(ge=0, le=MAX_POINTS, wanted=Message("the points to take off, without a minus sign, such as 0.25"))
    ] = 0
    partial_credit: Switch = False
    lines: Lines | None = None
    shuffle: Switch = True


class Section(SectionSettings, frozen=True, kw_only=True):
    title: Heading = ""
    instructions: Instructions = ""
    exclude: Names = ()
    """Besides the exam's."""
    network: File = ""
    """In place of the exam's."""
    translations: Wordings = {}

    @property
    def most_questions(self) -> int:
        return self.questions or len(self.ask) or USUAL_QUESTIONS

    @property
    def names_nothing(self) -> bool:
        return not (self.topics or self.templates or self.units or self.network)


class Blueprint(Struct, frozen=True, kw_only=True):
    course: Heading = ""
    title: Heading = ""
    date: Heading = ""
    duration: Heading = ""
    instructions: Instructions = ""
    logo: File = ""
    cover: Switch | None = None
    declaration: Instructions = ""
    marks_by: Annotated[Literal["section", "question"], _takes(Message('"section" or "question"'))] | None = None
    formula_sheet: Annotated[str, _text(MAX_FORMULA_SHEET_LENGTH)] = ""
    sides: Annotated[Literal[1, 2], _takes(Message("1 or 2"))] = 2
    answer_sheet: Switch = True
    copies: Annotated[int, _whole(1, MAX_COPIES)] | None = None
    roster: File = ""
    columns: Annotated[dict[str, str], _takes(Message('column headings, such as { id = "Matric no" }'))] = {}
    encoding: Annotated[str, _takes(Message('a code page, such as "cp1250"'))] = ""
    spares: Annotated[int, _whole(0, MAX_COPIES)] = 0
    id_digits: Annotated[int, _whole(0, MAX_ID_DIGITS)] | None = None
    lang: Annotated[PaperLanguage, _takes(joined([f'"{lang}"' for lang in PAPER_LANGUAGES], ", "))] = "en"
    paper: Annotated[Literal["a4", "letter"], _takes(Message('"a4" or "letter"'))] = "a4"
    large_print: Switch = False
    solutions: Switch = False
    per_student: Switch = False
    fonts: Names = ()
    banks: Names = ()
    exclude: Names = ()
    network: File = ""
    seed: Seed | None = None
    draw: Seed | None = None
    """Decides the templates in place of the seed, and nothing of the numbers."""
    sections: tuple[Section, ...] = (Section(),)
    translations: Wordings = {}
    origin: Origin = Origin()

    @property
    def questions(self) -> int:
        """The most that a copy has."""
        return sum(section.most_questions for section in self.sections)


def check_size(questions: int, copies: int) -> None:
    if questions > MAX_QUESTIONS:
        raise UserError(
            "The sections hold {questions:,} questions, and the limit is {max_questions}. Ask for fewer.",
            questions=questions,
            max_questions=MAX_QUESTIONS,
        )
    if copies > MAX_COPIES:
        raise UserError(
            "An exam cannot have {copies:,} copies. Split the class into groups of up to {max_copies:,}.",
            copies=copies,
            max_copies=MAX_COPIES,
        )
    if questions * copies > MAX_PRINTED_QUESTIONS:
        raise UserError(
            "{copies:,} copies of {questions} questions are more than the {max_printed_questions:,} "
            "questions that one exam can hold. Lower -n or --copies.",
            copies=copies,
            questions=questions,
            max_printed_questions=MAX_PRINTED_QUESTIONS,
        )
