"""The top of a copy's first page: what the exam is, whose it is, and how to answer."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from quizgen.exams.paper import Copy, Cover, Student
from quizgen.model.content import BOLD, FORMULA, Span, Spans, bold, reads_right_to_left
from quizgen.model.phrases import Phrase
from quizgen.render.pdf.boxes import Box, beside, gap, rectangle, rule, stack
from quizgen.render.pdf.items import common_penalty, shows_points
from quizgen.render.pdf.layout import Layout
from quizgen.render.pdf.pages import dotted
from quizgen.render.pdf.points import points_text
from quizgen.render.pdf.xobjects import image, shared

COPY = Phrase("Copy `{copy}`")
STUDENT_ID = Phrase("Student ID")
TOTALS = Phrase("Questions: `{count}`. Total points: `{points}`.")
BRACKETS = Phrase("Each question's points are in brackets.")
ON_SHEET = Phrase("Mark your answers on the answer sheet.")
MOSTLY_ON_SHEET = Phrase("Mark your answers on the answer sheet, unless a question says otherwise.")
ONE_RIGHT = Phrase("Each question has one right option.")
ROUND_ONE_RIGHT = Phrase("Where the options have round letters, just one is right.")
PENALTY = Phrase("Points off for a wrong answer on the sheet: `{points}`; for a blank: none.")
_LABEL_SCALE = 0.8
_LOGO_ROOM = (110, 54)


def cover_rows(layout: Layout, cover: Cover, copy: Copy) -> list[Box]:
    em, width, items = layout.em, layout.style.text_width, copy.items
    total = points_text(sum([item.points for item in items]))
    forms = frozenset([item.form for item in items])
    return [
        *title_rows(layout, cover, COPY, copy=copy.name),
        gap(0.9 * em),
        identity(layout, copy.student, width, ask_date=not cover.date),
        gap(0.8 * em),
        *_instructions(layout, cover.instructions),
        *_rules(layout, len(items), total, forms, shows_points(items), common_penalty(items)),
        *underline(layout),
    ]


def title_rows(layout: Layout, cover: Cover, tag: Phrase, **slots: object) -> list[Box]:
    """The logo and titles, with a framed tag at the far side."""
    em, width = layout.em, layout.style.text_width
    labels = [voice.label(bold(tag.spans(voice.lang, **slots)), 1.05) for voice in layout.voices]
    inner = stack(labels, right_to_left=True).within(width / 4)
    wide, high = inner.width + 1.4 * em, inner.height + 0.6 * em
    framed = Box(wide, high, rectangle(0, 0, wide, high, line=0.9) + inner.at(0.7 * em, 0.3 * em))
    # In steps, so that copies with names of one length share their titles.
    titles = _titles(layout, cover, width - 20 * (wide // 20 + 2))
    return [beside([titles, framed], width - titles.width - wide, layout.right_to_left)]


def underline(layout: Layout) -> list[Box]:
    return [gap(0.6 * layout.em), rule(layout.style.text_width, 1.2)]


def as_typed(text: str, style: int = 0) -> Spans:
    """A date or an id. It is held left to right unless it has Arabic words, or 2027-03-14 would turn round."""
    return (Span(text, style | FORMULA if text.isascii() else style),) if text else ()


def identity(layout: Layout, student: Student | None, width: float, ask_date: bool = False, ask_id: bool = True) -> Box:
    """A framed row of fields, filled in where the student is known."""
    fields: list[tuple[Phrase, Spans, int]] = [(Phrase("Name"), (Span(student.name, BOLD),) if student else (), 5)]
    if ask_id:
        fields.append((STUDENT_ID, as_typed(student.id, BOLD) if student else (), 3))
    if ask_date:
        fields.append((Phrase("Date"), (), 2))
    return _fields(layout, tuple(fields), width)


@lru_cache(maxsize=32)
def _fields(layout: Layout, fields: Sequence[tuple[Phrase, Spans, int]], width: float) -> Box:
    """A row of framed fields, each given as its label, its value and its share of the width."""
    pad, shares = 0.55 * layout.em, sum([share for _, _, share in fields])
    widths = [width * share / shares for _, _, share in fields]
    contents = []
    for (phrase, value, _), wide in zip(fields, widths, strict=True):
        inner = wide - 2 * pad
        lines = layout.paragraph(value, inner, 1.1) if value else [gap(2 * layout.em)]
        contents.append(stack([layout.row(layout.phrase(phrase, _LABEL_SCALE), inner), *lines]))
    high = max([content.height for content in contents]) + pad
    cells = [
        Box(wide, high, rectangle(0, 0, wide, high, line=0.6) + content.at(pad, pad / 2))
        for content, wide in zip(contents, widths, strict=True)
    ]
    return beside(cells, 0, layout.right_to_left)


@lru_cache(maxsize=64)
def _titles(layout: Layout, cover: Cover, width: float) -> Box:
    logo = _logo(cover.logo) if cover.logo else None
    room = width - (logo.width + layout.em if logo else 0)
    details = dotted(as_typed(cover.date), as_typed(cover.duration))
    course = (Span(cover.course),) if cover.course else ()
    is_long = len(cover.title) * layout.em > 2 * room
    texts = [(course, 1.05), ((Span(cover.title, BOLD),), 1.25 if is_long else 1.7), (details, 1)]
    lines = stack([row for spans, scale in texts if spans for row in layout.paragraph(spans, room, scale)])
    return beside([logo, lines], layout.em, layout.right_to_left, drop=0.5) if logo else lines


@lru_cache(maxsize=4)
def _logo(path: Path) -> Box:
    return image(path, *_LOGO_ROOM)


@lru_cache(maxsize=32)
def _instructions(layout: Layout, text: str) -> list[Box]:
    """The instructor's text. Each line runs its own way, whatever the language of the copy."""
    rows: list[Box] = []
    for line in text.strip().splitlines():
        voice = layout.variant("ar" if reads_right_to_left([Span(line)], layout.right_to_left) else "en", layout.em)
        rows += voice.paragraph((Span(line),), layout.style.text_width) if line.strip() else [gap(layout.em / 2)]
    return [*rows, gap(0.4 * layout.em)] if rows else []


@lru_cache(maxsize=32)
def _rules(layout: Layout, count: int, total: str, forms: frozenset[str], brackets: bool, penalty: float) -> list[Box]:
    """The totals, and how to answer."""
    sentences = [
        (TOTALS, True),
        (BRACKETS, brackets),
        (MOSTLY_ON_SHEET if "written" in forms else ON_SHEET, forms != {"written"}),
        (ROUND_ONE_RIGHT if len(forms) > 1 else ONE_RIGHT, "single" in forms),
        (PENALTY, bool(penalty)),
    ]
    texts = []
    for voice in layout.voices:
        spans: list[Span] = []
        for phrase in [phrase for phrase, wanted in sentences if wanted]:
            points = points_text(penalty) if phrase is PENALTY else total
            spans += (Span(" "), *phrase.spans(voice.lang, count=count, points=points))
        texts.append(tuple(spans[1:]))
    return [shared(row) for row in layout.parallel(texts, layout.style.text_width, 0.92)]
