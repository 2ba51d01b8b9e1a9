"""What an instructor asks for. Each field is a key of the blueprint file, and its type says what the key takes."""

import datetime
from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_type_hints

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from quizgen.exams.paper import Form
from quizgen.exams.sheets import MAX_ID_DIGITS
from quizgen.model.answer import LABELS
from quizgen.model.errors import UserError, suggestion
from quizgen.model.languages import PAPER_LANGUAGES, PaperLanguage
from quizgen.model.phrases import Message, joined

USUAL_QUESTIONS = 10
MAX_QUESTIONS = 500
MAX_COPIES = 10_000
MAX_PRINTED_QUESTIONS = 250_000
MAX_HEADING_LENGTH = 200
MAX_INSTRUCTIONS_LENGTH = 4_000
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


class SectionSettings(Struct, frozen=True, kw_only=True):
    """How questions are drawn and marked. Given at the top of a blueprint, they hold for every section."""

    questions: Annotated[int, _whole(1, MAX_QUESTIONS)] | None = None
    """Left out, `USUAL_QUESTIONS` or as many as the bank has."""
    topics: Names = ()
    templates: Names = ()
    units: Names = ()
    difficulty: Annotated[tuple[Literal[1, 2, 3], ...], _takes(Message("1, 2 or 3, or a list such as [1, 2]"))] = ()
    calculator: Switch = False
    form: Annotated[Form, _takes(Message('"single", "several", "number", "boxes", "parts" or "written"'))] | None = None
    """Left out, each question has the form that its template suits."""
    options: Annotated[int, _whole(2, len(LABELS))] | None = None
    """Left out, four, or all those of a checklist."""
    points: Points | None = None
    """Left out, 1, or the sum of a question's parts."""
    penalty: Annotated[
        float, _takes(ge=0, le=MAX_POINTS, wanted=Message("the points to take off, without a minus sign, such as 0.25"))
    ] = 0
    partial_credit: Switch = False
    lines: Annotated[int, _whole(0, MAX_LINES)] | None = None
    shuffle: Switch = True


class Section(SectionSettings, frozen=True, kw_only=True):
    title: Heading = ""

    @property
    def most_questions(self) -> int:
        return self.questions or USUAL_QUESTIONS

    @property
    def names_nothing(self) -> bool:
        return not (self.topics or self.templates or self.units)


class Blueprint(Struct, frozen=True, kw_only=True):
    course: Heading = ""
    title: Heading = ""
    date: Heading = ""
    duration: Heading = ""
    instructions: Annotated[str, _text(MAX_INSTRUCTIONS_LENGTH)] = ""
    logo: File = ""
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
    network: File = ""
    seed: Annotated[int, _takes(Message("a whole number"))] | None = None
    sections: tuple[Section, ...] = (Section(),)

    @property
    def questions(self) -> int:
        """The most that a copy has."""
        return sum(section.most_questions for section in self.sections)


_RULE_KEYS = get_type_hints(SectionSettings, include_extras=True)
_SECTION_KEYS = get_type_hints(Section, include_extras=True)
_TOP_KEYS = {key: kind for key, kind in get_type_hints(Blueprint, include_extras=True).items() if key != "sections"}
_LISTS = ("topics", "templates", "units", "difficulty", "banks", "fonts")
_FLAGS = {
    "questions": "-n",
    "topics": "--topic",
    "templates": "--template",
    "units": "--unit",
    "banks": "--bank",
    "fonts": "--font",
}


def blueprint_from(document: Mapping[str, Any], source: str) -> Blueprint:
    """From parsed TOML. `source` names the file in messages."""
    top = dict(document)
    tables = top.pop("section", [{}])
    tables = [tables] if isinstance(tables, dict) else tables
    if not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise UserError("{source}: start each section with a line that reads [[section]].", source=source)
    settings = _checked_table(top, _TOP_KEYS | _RULE_KEYS, source, "section")
    shared = {key: settings.pop(key) for key in _RULE_KEYS if key in settings}
    if len(tables) > 1 and "questions" in shared:
        raise UserError(
            "{source}: with several sections, give 'questions' in each of them, not at the top.", source=source
        )
    sections = []
    for number, table in enumerate(tables, 1):
        where = Message("{source}, section {number}", source=source, number=number)
        if misplaced := [key for key in table if key in _TOP_KEYS and key not in _SECTION_KEYS]:
            raise UserError(
                "{where}: '{misplaced}' is about the whole exam. Move it above the first [[section]].",
                where=where,
                misplaced=misplaced[0],
            )
        sections.append(_changed(_changed(Section(), shared), _checked_table(table, _SECTION_KEYS, where)))
    if "copies" in settings and settings.get("roster"):
        raise UserError(
            "{source}: give 'copies' or 'roster', not both. For unnamed extra copies, give 'spares'.", source=source
        )
    return Blueprint(**settings, sections=tuple(sections))


def overridden(blueprint: Blueprint, **flags: object) -> Blueprint:
    """With what the command line says, where `None` says nothing. A rule changes every section."""
    kinds = _TOP_KEYS | _RULE_KEYS
    given: dict[str, Any] = {
        key: _checked(key, value, kinds[key], _FLAGS.get(key, "--" + key.replace("_", "-")))
        for key, value in flags.items()
        if value is not None
    }
    if "copies" in given and "roster" in given:
        raise UserError("Give --copies or --roster, not both. For unnamed extra copies, give --spares.")
    if "copies" in given:
        given = {"roster": "", "spares": 0, "columns": {}} | given
    elif "columns" in given:
        given["columns"] = blueprint.columns | given["columns"]
    rules: dict[str, Any] = {key: given.pop(key) for key in _RULE_KEYS if key in given}
    total = rules.pop("questions", None)
    counts = _shared_out(total, blueprint.sections) if total else [each.questions for each in blueprint.sections]
    sections = [
        _changed(section, rules | {"questions": count})
        for section, count in zip(blueprint.sections, counts, strict=True)
    ]
    return replace(blueprint, **given, sections=tuple(sections))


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


def _changed(section: Section, rules: Mapping[str, Any]) -> Section:
    """Topics and templates make one choice together, so naming either replaces both. Units limit the topics."""
    cleared = {"topics": (), "templates": ()} if rules.keys() & {"topics", "templates"} else {}
    if rules.get("templates") and not rules.get("topics"):
        cleared["units"] = ()
    return replace(section, **{**cleared, **rules})


def _shared_out(total: int, sections: tuple[Section, ...]) -> list[int]:
    """In proportion to the sections' own sizes, and at least one each."""
    if total < len(sections):
        raise UserError(
            "-n {total} is too few for the blueprint's {count} sections. Raise it, or drop one.",
            total=total,
            count=len(sections),
        )
    counts = [1] * len(sections)
    for _ in range(total - len(sections)):
        counts[max(range(len(counts)), key=lambda index: sections[index].most_questions / (counts[index] + 0.5))] += 1
    return counts


def _checked_table(
    table: Mapping[str, Any], kinds: Mapping[str, Any], where: object, *more_keys: str
) -> dict[str, Any]:
    for key in table:
        if key not in kinds:
            raise UserError(
                "{where}: there is no key '{key}'. {advice}",
                where=where,
                key=key,
                advice=suggestion(key, [*kinds, *more_keys]),
            )
    return {key: _checked(key, value, kinds[key], joined([where, f"'{key}'"], ": ")) for key, value in table.items()}


def _checked(key: str, value: object, kind: Any, name: object) -> Any:
    try:
        return msgspec.convert(_as_meant(key, value), kind, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        wanted = (kind if hasattr(kind, "__metadata__") else kind.__args__[0]).__metadata__[0].extra["wanted"]
        shown = str(value).lower() if isinstance(value, bool) else repr(value) if isinstance(value, str) else str(value)
        raise UserError(
            "{name} takes {wanted}, not {shown}{value}.",
            name=name,
            wanted=wanted,
            shown=shown[:40],
            value="..." * (len(shown) > 40),
        ) from None


def _as_meant(key: str, value: object) -> object:
    if key in _LISTS and not isinstance(value, (list, tuple)):
        return [value]
    if key == "date" and isinstance(value, datetime.date):
        return f"{value:%Y-%m-%d %H:%M}" if isinstance(value, datetime.datetime) else value.isoformat()
    if key == "duration" and type(value) is int:
        return f"{value} min"
    return value.lower() if key in ("form", "lang", "paper") and isinstance(value, str) else value
