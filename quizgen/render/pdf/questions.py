"""A numbered question, its options and its worked solution as rows, for any printed document."""

from collections.abc import Sequence
from functools import lru_cache

from quizgen.model.content import BOLD, FORMULA, Grids, Paragraph, Span
from quizgen.model.phrases import Phrase
from quizgen.model.question import Option, Question, name_mistakes
from quizgen.render.pdf.blocks import block_rows, bold, numeral, rows_of
from quizgen.render.pdf.boxes import Box, circle, spaced, stack
from quizgen.render.pdf.grids import picture_box
from quizgen.render.pdf.layout import Layout

ANSWER = Phrase(en="Answer: `{label}`", ar="الإجابة: `{label}`")
SOLUTION = Phrase(en="Solution", ar="الحل")
WRONG_OPTION = Phrase(en="`{label}`: {mistakes}", ar="`{label}`: {mistakes}")
WRONG_OPTIONS = Phrase(en="The mistakes behind the other options", ar="الأخطاء وراء الخيارات الأخرى")

_NUMBER_INDENT, _OPTION_INDENT = 2.4, 1.9
_NOTE_SCALE = 0.88


def body_width(layout: Layout) -> float:
    """The room beside a question's number."""
    return layout.style.text_width - _NUMBER_INDENT * layout.em


def numbered(layout: Layout, number: int, parts: Sequence[Sequence[Box]]) -> list[Box]:
    """Parts of `body_width`, one below the other beside a number."""
    rows = spaced([part for part in parts if part], 0.55 * layout.em)
    return layout.hanging(layout.label(numeral(number, BOLD)), _NUMBER_INDENT * layout.em, rows)


def question_rows(layout: Layout, number: int, question: Question) -> list[Box]:
    width = body_width(layout)
    parts = [rows_of(layout, question.prompt, width), option_rows(layout, question.options, width)]
    return numbered(layout, number, parts)


def solution_rows(layout: Layout, number: int, question: Question) -> list[Box]:
    width, key = body_width(layout), question.key
    title = ANSWER.spans(layout.lang, label=key.label) if key else SOLUTION.spans(layout.lang)
    parts = [
        rows_of(layout, question.prompt, width),
        option_rows(layout, question.options, width, filled=key.label if key else ""),
        [*layout.paragraph(bold(title), width), *rows_of(layout, question.solution, width)],
        _mistake_rows(layout, question, width),
    ]
    return numbered(layout, number, parts)


def option_rows(layout: Layout, options: Sequence[Option], width: float, filled: str = "") -> list[Box]:
    """Options in aligned columns: all in one row where they fit, else in as few even rows as they need."""
    if not options:
        return []
    indent = _OPTION_INDENT * layout.em
    naturals = [_unwrapped(layout, option, width) for option in options]
    fitting = layout.columns_that_fit(indent + max([box.width if box else width for box in naturals]), width)
    across = -(-len(options) // -(-len(options) // fitting))

    def rows(index: int, cell_width: float) -> list[Box]:
        option, natural, inner = options[index], naturals[index], cell_width - indent
        content = [layout.row(natural, inner)] if natural and across > 1 else block_rows(layout, option.content, inner)
        return layout.hanging(_letter(layout, option.label, option.label == filled), indent, content)

    if across == 1:
        return spaced([rows(index, width) for index in range(len(options))], 0.25 * layout.em)
    lines = layout.columns(len(options), across, width, lambda index, cell_width: stack(rows(index, cell_width)))
    return spaced([[line] for line in lines], (0.25 if lines[0].height <= layout.leading else 0.7) * layout.em)


def _unwrapped(layout: Layout, option: Option, width: float) -> Box | None:
    match option.content:
        case Paragraph(spans) if not any("\n" in span.text for span in spans):
            return layout.label(spans)
        case Grids((picture,)):
            return picture_box(layout, picture, width)
    return None


@lru_cache(maxsize=256)
def _letter(layout: Layout, label: str, filled: bool) -> Box:
    radius, middle = 0.62 * layout.em, layout.leading / 2
    ring = circle(radius, middle, radius, line=0.6, fill=0 if filled else None)
    letter = layout.centred(Span(label, BOLD | FORMULA), radius, middle, 0.78 * layout.em)
    return Box(2 * radius, layout.leading, f"{ring}{int(filled)} g {letter}")


def _mistake_rows(layout: Layout, question: Question, width: float) -> list[Box]:
    rows: list[Box] = []
    for option in question.options:
        if not (names := name_mistakes(question.ways_to(option.value), layout.lang)):
            continue
        note = WRONG_OPTION.spans(layout.lang, label=option.label, mistakes=names)
        rows += layout.paragraph(note, width, _NOTE_SCALE)
    return [*layout.paragraph(bold(WRONG_OPTIONS.spans(layout.lang)), width, _NOTE_SCALE), *rows] if rows else []
