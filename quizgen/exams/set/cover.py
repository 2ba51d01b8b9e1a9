"""From a blueprint's own words to the cover. They are Markdown, in which what is plainly text stays as typed."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from pathlib import Path

from msgspec.structs import replace

from quizgen.bank.islands import BRACE, HOLE, ISLAND, MarkupError
from quizgen.bank.markup import compile_markup
from quizgen.exams.paper import DEFAULT_TITLE, Cover, Recipient, main_language
from quizgen.exams.set.blueprint import Blueprint
from quizgen.exams.set.origin import Key, Origin
from quizgen.exams.timing import minutes_in
from quizgen.exams.wording import PaperText, PaperWording, SectionHead
from quizgen.model.content import Blocks, Paragraph, Span, plain_text
from quizgen.model.errors import UserError
from quizgen.model.files import decode_text, read_bytes
from quizgen.model.languages import LANGUAGES

MINUTES_WORTH_A_COVER = 45
MAX_FILE_BYTES = 200_000
_TITLES = ("title", "course")
_FILE_NAME = re.compile(r"[^\n$`]*\.(md|markdown|txt|tex|pdf|png|jpe?g|docx?)", re.IGNORECASE)
_UNPRINTABLE = re.compile(f"[{HOLE}{ISLAND}{BRACE}\x00]")
_BLOCK_START = re.compile(r"\A(?:\d+(?=[.)] )|(?=[-+#>~]|\* |\*$))")
_PLAIN_START = re.compile(r"^ *(?:\d+(?=\) )|(?=#+ (?:of\b|\d+(?![\d.]))|#+$|> ?[=\d]|\+ ?\d|[-+*]$))")
"""Such as `1) Sign`, `# of pages: 4` and `> 50% passes`, whose sign Markdown would change or drop."""
_NUMBERED = re.compile(r"^ {0,2}(\d{1,9})(?=\.(?: |$))")
_MATHS_FENCE = re.compile(r"\$\$(?!\$)|(?<!\\)\\[\[\]]")
_FENCE = re.compile(r"[\s>]*(```[^`]*$|~~~)")


def cover_of(blueprint: Blueprint, sections: Sequence[int], recipients: Sequence[Recipient]) -> Cover:
    """`sections` has, for each question in order, the index of its section."""
    heads = []
    for index, run in groupby(enumerate(sections, 1), lambda each: each[1]):
        numbers = [number for number, _ in run]
        title, instructions = (paper_text(blueprint, key, index) for key in ("title", "instructions"))
        heads.append(SectionHead(numbers[0], numbers[-1], title, instructions))
    # Reading a catalogue takes as long as printing five copies.
    printed = {lang for each in (blueprint.lang, *(one.lang for one in recipients)) for lang in each.split("+")}
    languages = [lang for lang in LANGUAGES if lang in printed]
    unnamed = PaperText(tuple([(lang, (Paragraph((Span(DEFAULT_TITLE.text(lang)),)),)) for lang in languages]))
    wording = PaperWording(
        title=paper_text(blueprint, "title") or unnamed,
        course=paper_text(blueprint, "course"),
        instructions=paper_text(blueprint, "instructions"),
        declaration=paper_text(blueprint, "declaration"),
        formula_sheet=paper_text(blueprint, "formula_sheet"),
        sections=tuple(heads),
    )
    lang = main_language(blueprint.lang)
    return Cover(
        title=wording.title.plain(lang),
        date=_one_line(blueprint.date),
        course=wording.course.plain(lang),
        duration=_one_line(blueprint.duration),
        logo=Path(blueprint.logo) if blueprint.logo else None,
        wording=wording,
        own_page=_deserves_cover(blueprint) if blueprint.cover is None else blueprint.cover,
        marks_by=blueprint.marks_by or "",
    )


def paper_text(blueprint: Blueprint, name: str, section: int | None = None) -> PaperText:
    """The text of one key, of the whole exam or of the section with this index."""
    owner = blueprint if section is None else blueprint.sections[section]
    key: Key = (name,) if section is None else ("section", section, name)
    versions = owner.translations.get(name) or {"": getattr(owner, name)}
    read = [
        (lang, _read(text, name, (*key, lang) if lang else key, blueprint.origin)) for lang, text in versions.items()
    ]
    return PaperText(tuple([(lang, blocks) for lang, blocks in read if blocks]))


def plain_instructions(blueprint: Blueprint, lang: str) -> str:
    """The exam's instructions and then each section's, under its title, as plain text for the screen."""
    passages = paper_text(blueprint, "instructions").passages(lang)
    for index in range(len(blueprint.sections)):
        if own := paper_text(blueprint, "instructions", index).passages(lang):
            passages += [*paper_text(blueprint, "title", index).passages(lang), *own]
    return "\n".join([plain_text(blocks, lang) for blocks in passages])


def plainly_titled(blueprint: Blueprint, lang: str) -> Blueprint:
    """With its titles as plain text in one language, as the manifest, the reports and the screen show them."""
    sections = [
        replace(section, title=paper_text(blueprint, "title", index).plain(lang))
        for index, section in enumerate(blueprint.sections)
    ]
    return replace(blueprint, title=paper_text(blueprint, "title").plain(lang), sections=tuple(sections))


def _deserves_cover(blueprint: Blueprint) -> bool:
    if blueprint.declaration or blueprint.marks_by:
        return True
    minutes = minutes_in(blueprint.duration)
    is_long = minutes >= MINUTES_WORTH_A_COVER if minutes else len(blueprint.sections) > 1
    return is_long and blueprint.answer_sheet


def _read(text: str, name: str, key: Key, origin: Origin) -> Blocks:
    if not text.strip():
        return ()
    # What an option names is found from the working folder.
    file = origin.path if origin.path and name not in origin.overridden else Path("options")
    root, sheet = file.parent, None
    if name == "formula_sheet" and _FILE_NAME.fullmatch(text.strip()):
        file = sheet = root / text.strip()
        root = root if file.resolve().is_relative_to(root.resolve()) else file.parent
        with origin.blaming(key):
            text = _sheet_text(file)
    text = _UNPRINTABLE.sub("", text.encode(errors="replace").decode())
    markdown = _BLOCK_START.sub(r"\g<0>\\", _one_line(text)) if name in _TITLES else _as_typed(text)
    try:
        return compile_markup(markdown, file, root)(())
    except MarkupError as error:
        if sheet:
            place = f"{sheet}:{_line_of(error.source, text, 1)}"
        elif start := origin.line(key):
            place = f"{origin.path}:{_line_of(error.source, origin.text, start)}"
        else:
            place = "--" + name.replace("_", "-")
        raise UserError("{place}: {problem}", place=place, problem=error.args[0]) from None


def _sheet_text(path: Path) -> str:
    if path.suffix.lower() not in (".md", ".markdown", ".txt"):
        raise UserError(
            "The formula sheet {path} is not Markdown. Give a .md or .txt file. It can show a picture with "
            "![](picture.png).",
            path=path,
        )
    return decode_text(read_bytes(path, MAX_FILE_BYTES), path)


def _as_typed(text: str) -> str:
    """Markdown that keeps the text's line breaks, and the signs and numbers that its lines start with."""
    lines = text.strip().splitlines()
    numbers = [int(found[1]) for line in lines if (found := _NUMBERED.match(line))]
    renumbered = any(after != before + 1 for before, after in pairwise(numbers))
    lone_star = sum(line.startswith("* ") for line in lines) == 1
    kept, in_code, in_maths = [], False, False
    for line in lines:
        in_code ^= bool(_FENCE.match(line))
        if not (in_code or in_maths):
            line = _PLAIN_START.sub(r"\g<0>\\", line)
            line = _NUMBERED.sub(r"\g<0>\\", line) if renumbered else line
            line = f"\\{line}  " if lone_star and line.startswith("* ") else f"{line}  "
        in_maths ^= not in_code and len(_MATHS_FENCE.findall(line)) % 2 == 1
        kept.append(line)
    return "\n".join(kept)


def _line_of(fault: str, text: str, start: int) -> int:
    """The first line from `start` on that holds the wording at fault."""
    # Between double quotes, TOML has each backslash twice.
    wanted = fault.strip().partition("\n")[0].strip().replace("\\", "")
    lines = enumerate(text.replace("\\", "").split("\n")[start - 1 :], start)
    return next((number for number, line in lines if wanted in line), start)


def _one_line(text: str) -> str:
    return " ".join(text.encode(errors="replace").decode().split())
