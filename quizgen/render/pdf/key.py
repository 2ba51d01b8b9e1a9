"""One copy's answers, as key.pdf lists them for a marker."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from quizgen.answers.arrangement import Arrangement
from quizgen.answers.written import WrittenAnswer
from quizgen.exams.paper import Item
from quizgen.model.blanks import blanks_in, filled_blanks, tables_in
from quizgen.model.content import BOLD, FORMULA, Blocks, Grids, Span, Spans, bold, running_spans
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, PartGroup
from quizgen.render.pdf.blocks import numeral, rows_of
from quizgen.render.pdf.boxes import Box, beside, gap, stack
from quizgen.render.pdf.items import shows_points
from quizgen.render.pdf.layout import Layout
from quizgen.render.pdf.pages import dotted
from quizgen.render.pdf.points import POINTS_GUTTER, points_label, points_text, with_points
from quizgen.render.pdf.solutions import filled_blank, key_text, rubric_rows

EACH_BLANK = Phrase("Points for each blank: `{points}`")
_INDENT, _LETTER_INDENT = 2.5, 2.1


def key_entries(layout: Layout, items: Sequence[Item]) -> list[Box]:
    """Short answers in two columns that read downwards, as a marker goes through a paper, and long ones across both."""
    em, width, marked = layout.em, layout.style.text_width, shows_points(items)
    rows: list[Box] = []
    for is_long, run in groupby(enumerate(items, 1), lambda entry: _is_long(entry[1])):
        if is_long:
            rows += [row for number, item in run for row in _long_entry(layout, number, item)]
            continue
        answers = [_short_entry(layout, number, item, width / 2 - em, marked) for number, item in run]
        half = (len(answers) + 1) // 2
        rows += [layout.row(beside(answers[row::half], 2 * em, layout.right_to_left), width) for row in range(half)]
    return rows


def _is_long(item: Item) -> bool:
    return item.question.in_parts or item.question.answer.needs_person


def _short_entry(layout: Layout, number: int, item: Item, width: float, marked: bool) -> Box:
    (part,) = item.question.parts
    key = part.answer.right_option
    indent = (3.8 if key else _INDENT) * layout.em
    room = width - indent - (POINTS_GUTTER * layout.em if marked else 0)
    spans = _running_key(part)
    rows = layout.paragraph(spans if key else bold(spans), room, 0.9)
    entry = stack(layout.hanging(_marker(layout, number, key.label if key else ""), indent, rows))
    if not marked:
        return entry
    points = points_label(layout, item.points)
    return beside([entry, points], width - entry.width - points.width, layout.right_to_left)


def _running_key(part: Part) -> Spans:
    answer, key = part.answer, part.answer.right_option
    if isinstance(answer, Arrangement):
        return (Span(key_text(part), FORMULA),)
    content = key.content if key else answer.block(answer.key)
    return (Span(answer.span(answer.key).text, FORMULA),) if isinstance(content, Grids) else running_spans(content)


@lru_cache(maxsize=1024)
def _marker(layout: Layout, number: int, label: str) -> Box:
    return layout.ends(
        layout.label(numeral(number), 0.9), layout.label((Span(label, BOLD | FORMULA),), 0.9), 3.1 * layout.em
    )


def _long_entry(layout: Layout, number: int, item: Item) -> list[Box]:
    """Each group with its letter and its points."""
    question, small, em = item.question, layout.variant(layout.lang, 0.9 * layout.em), layout.em
    width = layout.style.text_width - _INDENT * em - POINTS_GUTTER * small.em
    rows: list[Box] = []
    for group in question.groups or [PartGroup("", (), question.parts)]:
        letter, parts = group.letter, group.parts
        indent = _LETTER_INDENT * em * bool(letter)
        own = _group_rows(small, item, group.wording or question.prompt, parts, width - indent)
        if letter:
            own = small.hanging(small.label((Span(f"({letter})", FORMULA),)), indent, own)
        rows += [with_points(small, small.row(own[0], width), sum(map(item.points_of, parts))), *own[1:]]
    hung = layout.hanging(small.label(numeral(number)), _INDENT * em, rows)
    return [gap(0.3 * em), *hung, gap(0.3 * em)]


def _group_rows(layout: Layout, item: Item, wording: Blocks, parts: Sequence[Part], width: float) -> list[Box]:
    part = parts[0]
    if part.is_blank:
        return _blank_rows(layout, item, wording, parts, width)
    if isinstance(part.answer, WrittenAnswer):
        # The question's solution stands in for model answers that are missing, once.
        lacking = [
            each for each in item.question.parts if isinstance(each.answer, WrittenAnswer) and not each.answer.model
        ]
        solution = item.question.solution if lacking and lacking[0] is part else ()
        rows = [*rows_of(layout, solution, width), *rubric_rows(layout, part, item.points_of(part), width, named=True)]
        return rows or [Box(width, layout.leading)]
    letter = (Span(key_text(part), BOLD | FORMULA), Span(" ")) if part.answer.right_option else ()
    return list(layout.paragraph((*letter, *_running_key(part)) if letter else bold(_running_key(part)), width))


def _blank_rows(layout: Layout, item: Item, wording: Blocks, parts: Sequence[Part], width: float) -> list[Box]:
    """The gaps on one line and the tables filled in. Blanks that differ in their points each show them."""
    by_id, labels = {part.id: part for part in parts}, item.question.labels
    alike = len({part.points for part in parts}) == 1

    def shown(name: str) -> Spans:
        points = Span(f"[{points_text(item.points_of(by_id[name]))}]", FORMULA)
        return (filled_blank(by_id[name]),) if alike else (filled_blank(by_id[name]), Span(" "), points)

    tables = [table for table in tables_in(wording) if blanks_in([table])]
    cells = set(blanks_in(tables))
    gaps = [(Span(f"({labels[name]})", FORMULA), Span(" "), *shown(name)) for name in by_id if name not in cells]
    each = EACH_BLANK.spans(layout.lang, points=points_text(item.points_of(parts[0])))
    line = dotted(*gaps, each if alike and len(parts) > 1 else ())
    return [*layout.paragraph(line, width), *rows_of(layout, filled_blanks(tables, shown), width)]
