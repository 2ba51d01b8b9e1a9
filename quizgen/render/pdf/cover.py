"""A copy's cover, or the top of its first page: what the exam is, whose it is, and how to answer."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from quizgen.exams.paper import Copy, Cover, Item, Student
from quizgen.exams.timing import ExtraTime, minutes_in
from quizgen.exams.wording import PaperWording
from quizgen.model.content import BOLD, FORMULA, Span, Spans, bold, sentences
from quizgen.model.languages import ENGLISH
from quizgen.model.phrases import Phrase
from quizgen.render.pdf.boxes import Box, beside, gap, rectangle, rule, spaced, stack
from quizgen.render.pdf.items import common_penalty, shows_points
from quizgen.render.pdf.layout import Layout
from quizgen.render.pdf.marks_table import marks_rows
from quizgen.render.pdf.pages import dotted
from quizgen.render.pdf.paper_text import text_rows, title_lines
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
PENALTY_HERE = Phrase("Points off for a wrong answer: `{points}`; for a blank: none.")
IN_BOOKLET = Phrase("Answer on these pages.")
FORMULAS = Phrase("A formula sheet follows the last question.")
PAGES = Phrase("Pages: `{pages}`. Check that none is missing before you start.")
EXTRA_PERCENT = Phrase("Extra time: `{amount}%`.")
EXTRA_MINUTES = Phrase("Extra time: `{amount}` min.")
EXTRA_AGREED = Phrase("Extra time: as agreed.")
ALLOWED = Phrase("Time allowed: `{minutes}` min.")
MINUTES = Phrase("{count} minute", "{count} minutes", context="duration")
DECLARATION = Phrase("I have read the rules, and the answers that I hand in are my own work.")
SIGNATURE = Phrase("Signature")
_LABEL_SCALE, _RULES_SCALE = 0.8, 0.92
_LOGO_ROOM = (110, 54)


class _Rules(NamedTuple):
    """The totals, and how to answer."""

    phrases: tuple[Phrase, ...]
    questions: int
    total: float
    penalty: float

    def spans(self, lang: str) -> list[Spans]:
        return [
            each.spans(lang, count=self.questions, points=points_text(self.total if each is TOTALS else self.penalty))
            for each in self.phrases
        ]


def heading_rows(layout: Layout, cover: Cover, copy: Copy, on_sheet: bool, extra_time: ExtraTime | None) -> list[Box]:
    """What heads the first page of questions when there is no cover page. `on_sheet` is whether there is a sheet."""
    rules = _rules(cover, copy.items, on_sheet)
    return [*_top_rows(layout, cover, copy, extra_time), *_worded(layout, rules), *underline(layout)]


def cover_groups(
    layout: Layout, cover: Cover, copy: Copy, on_sheet: bool, extra_time: ExtraTime | None, pages: int
) -> list[list[Box]]:
    """The groups of rows of a cover page, for a copy of so many `pages`."""
    top = _top_rows(layout, cover, copy, extra_time)
    rules = _listed(layout, _rules(cover, copy.items, on_sheet), pages)
    marks = marks_rows(layout, cover.wording, tuple([item.points for item in copy.items]), cover.marks_by)
    return [[*top, *rules], _declaration(layout, cover.wording), marks]


def _top_rows(layout: Layout, cover: Cover, copy: Copy, extra_time: ExtraTime | None) -> list[Box]:
    return [
        *title_rows(layout, cover, COPY, copy=copy.name),
        gap(0.9 * layout.em),
        identity(layout, copy.student, layout.style.text_width, ask_date=not cover.date),
        *_extra_time(layout, cover, extra_time),
        gap((1.6 if cover.own_page else 0.8) * layout.em),
        *_instructions(layout, cover.wording),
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


def title_spans(cover: Cover, lang: str) -> tuple[list[Spans], list[Spans]]:
    """The lines of the course and of the title. A cover made from a manifest has them only as plain text."""
    course = cover.wording.course.lines(lang) or ([(Span(cover.course),)] if cover.course else [])
    return course, cover.wording.title.lines(lang) or [(Span(cover.title),)]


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
    details = dotted(as_typed(cover.date), _duration(layout, cover.duration))
    course, title = title_spans(cover, layout.languages)
    is_long = max([sum([len(span.text) for span in line]) for line in title]) * layout.em > 2 * room
    texts = [(course, 1.05), (list(map(bold, title)), 1.25 if is_long else 1.7), ([details] if details else [], 1)]
    lines = stack([row for each, scale in texts for row in title_lines(layout, each, room, scale)])
    return beside([logo, lines], layout.em, layout.right_to_left, drop=0.5) if logo else lines


def _duration(layout: Layout, duration: str) -> Spans:
    """As typed, unless it is in English on a copy that has no English."""
    minutes = minutes_in(duration) if layout.lang != ENGLISH and duration.isascii() else None
    return MINUTES.spans(layout.lang, count=int(minutes)) if minutes and minutes % 1 == 0 else as_typed(duration)


@lru_cache(maxsize=4)
def _logo(path: Path) -> Box:
    return image(path, *_LOGO_ROOM)


@lru_cache(maxsize=32)
def _instructions(layout: Layout, wording: PaperWording) -> list[Box]:
    rows = text_rows(layout, wording.instructions, layout.style.text_width)
    return [*rows, gap(0.6 * layout.em)] if rows else []


def _extra_time(layout: Layout, cover: Cover, extra: ExtraTime | None) -> list[Box]:
    """One line of small type, which a neighbour's glance does not catch."""
    if not extra:
        return []
    phrase = EXTRA_PERCENT if extra.percent else EXTRA_MINUTES if extra.minutes else EXTRA_AGREED
    total, amount = extra.total(minutes_in(cover.duration)), points_text(extra.percent or extra.minutes)
    texts = [
        sentences(phrase.spans(voice.lang, amount=amount), ALLOWED.spans(voice.lang, minutes=total) if total else ())
        for voice in layout.voices
    ]
    return [gap(0.2 * layout.em), *layout.parallel(texts, layout.style.text_width, _LABEL_SCALE)]


@lru_cache(maxsize=32)
def _declaration(layout: Layout, wording: PaperWording) -> list[Box]:
    em, width = layout.em, layout.style.text_width
    standard = [DECLARATION.spans(voice.lang) for voice in layout.voices]
    words = text_rows(layout, wording.declaration, width) or layout.columned(standard, width)
    label = layout.phrase(SIGNATURE).within(width / 2)
    line = beside([label, rule(min(22 * em, width - label.width - em), 0.6)], em, layout.right_to_left, drop=0.8)
    return [*words, stack([gap(1.3 * em), layout.row(line, width)])]


def _rules(cover: Cover, items: Sequence[Item], on_sheet: bool) -> _Rules:
    forms = {item.form for item in items}
    bubbled = forms & {"single", "several", "number"}
    penalty = common_penalty(items) if bubbled else 0
    wanted = [
        (TOTALS, True),
        (BRACKETS, shows_points(items)),
        ((ON_SHEET if forms == bubbled else MOSTLY_ON_SHEET) if on_sheet else IN_BOOKLET, True),
        (ROUND_ONE_RIGHT if len(forms) > 1 else ONE_RIGHT, "single" in forms),
        (PENALTY if on_sheet else PENALTY_HERE, bool(penalty)),
        (FORMULAS, bool(cover.wording.formula_sheet)),
    ]
    phrases = tuple([phrase for phrase, needed in wanted if needed])
    return _Rules(phrases, len(items), sum([item.points for item in items]), penalty)


@lru_cache(maxsize=32)
def _worded(layout: Layout, rules: _Rules) -> list[Box]:
    """The rules as one paragraph in each language."""
    texts = [sentences(*rules.spans(voice.lang)) for voice in layout.voices]
    return [shared(row) for row in layout.parallel(texts, layout.style.text_width, _RULES_SCALE)]


@lru_cache(maxsize=32)
def _listed(layout: Layout, rules: _Rules, pages: int) -> list[Box]:
    """The rules one below the other, with the count of pages."""
    width = layout.style.text_width
    pairs = zip(*[rules.spans(voice.lang) for voice in layout.voices], strict=True)
    # The count has the room of a long one, so it cannot change how tall the cover is.
    count, longest = [
        stack(layout.columned([PAGES.spans(voice.lang, pages=each) for voice in layout.voices], width))
        for each in (pages, 888)
    ]
    first = Box(width, longest.height, count.operators)
    rows = spaced([[first], *[layout.columned(pair, width) for pair in pairs]], 0.3 * layout.em)
    return [rule(width, 0.4, grey=0.6), gap(0.6 * layout.em), *rows]
