"""The cover's table of marks, with an empty column for the marker."""

from collections.abc import Sequence
from functools import lru_cache

from quizgen.exams.wording import PaperWording, SectionHead
from quizgen.model.content import BOLD, FORMULA, Span, Spans, bold
from quizgen.model.phrases import Phrase
from quizgen.render.pdf.boxes import Box, beside, rectangle, stack
from quizgen.render.pdf.layout import LARGE_PRINT, Layout
from quizgen.render.pdf.paper_text import title_lines
from quizgen.render.pdf.points import points_text

SECTION = Phrase("Section", context="table of marks")
QUESTION = Phrase("Question", context="table of marks")
QUESTIONS = Phrase("Questions", context="table of marks")
POINTS = Phrase("Points", context="table of marks")
SCORE = Phrase("Score", context="table of marks")
TOTAL = Phrase("Total", context="table of marks")
_MOST_BY_QUESTION = 30
"""Beyond this, an exam of one section gets a row for that section."""
_BLOCK_ROWS, _SCALE = 6, 0.92


@lru_cache(maxsize=32)
def marks_rows(layout: Layout, wording: PaperWording, points: tuple[float, ...], by: str) -> list[Box]:
    """`points` are those of each question, in the copy's order. `by` is section, question, or empty to choose."""
    sections = wording.sections or (SectionHead(1, len(points)),)
    if by == "question" or (not by and len(sections) == 1 and len(points) <= _MOST_BY_QUESTION):
        return _by_question(layout, points)
    width = layout.style.text_width
    widths = [share * width for share in (0.46, 0.18, 0.18, 0.18)]
    rows = [_header(layout, (SECTION, QUESTIONS, POINTS, SCORE), widths)]
    for number, head in enumerate(sections, 1):
        lines = head.title.lines(layout.languages) or [_figures(str(number))]
        title = stack(title_lines(layout, lines, widths[0] - layout.em, _SCALE))
        span = f"{head.first}–{head.last}" if head.last > head.first else str(head.first)
        worth = points_text(sum(points[head.first - 1 : head.last]))
        rows.append(_row(layout, [title, _label(layout, span), _label(layout, worth), Box(0, 0)], widths))
    total = layout.row(layout.phrase(TOTAL, _SCALE, BOLD), widths[0] + widths[1] - layout.em)
    cells = [total, _label(layout, points_text(sum(points)), BOLD), Box(0, 0)]
    return [*rows, _row(layout, cells, [widths[0] + widths[1], *widths[2:]])]


def _by_question(layout: Layout, points: Sequence[float]) -> list[Box]:
    """In blocks side by side, which read downwards and end with the total."""
    width, space = layout.style.text_width, layout.em
    across = min(2 if layout.em >= LARGE_PRINT else 3, len(points) // _BLOCK_ROWS + 1)
    widths = [(width - space * (across - 1)) / across / 3] * 3
    entries = [
        (_label(layout, str(number)), _label(layout, points_text(each))) for number, each in enumerate(points, 1)
    ]
    entries.append((layout.phrase(TOTAL, _SCALE, BOLD), _label(layout, points_text(sum(points)), BOLD)))
    cells = [_row(layout, [*entry, Box(0, 0)], widths) for entry in entries]
    down = -(-len(cells) // across)
    rows = [[_header(layout, (QUESTION, POINTS, SCORE), widths)] * across, *[cells[row::down] for row in range(down)]]
    return [layout.row(beside(row, space, layout.right_to_left), width) for row in rows]


def _header(layout: Layout, phrases: Sequence[Phrase], widths: Sequence[float]) -> Box:
    cells = []
    for phrase in phrases:
        labels = [voice.label(bold(phrase.spans(voice.lang)), _SCALE) for voice in layout.voices]
        wide = max([label.width for label in labels])
        cells.append(stack([Box(wide, label.height, label.at((wide - label.width) / 2, 0)) for label in labels]))
    return _row(layout, cells, widths, fill=0.93)


def _row(layout: Layout, cells: Sequence[Box], widths: Sequence[float], fill: float | None = None) -> Box:
    cells = [cell.within(wide - 0.5 * layout.em) for cell, wide in zip(cells, widths, strict=True)]
    high = max(2 * layout.em, *[cell.height + 0.4 * layout.em for cell in cells])
    framed = [
        Box(
            wide,
            high,
            rectangle(0, 0, wide, high, line=0.6, fill=fill)
            + cell.at((wide - cell.width) / 2, (high - cell.height) / 2),
        )
        for cell, wide in zip(cells, widths, strict=True)
    ]
    return beside(framed, 0, layout.right_to_left)


def _label(layout: Layout, text: str, style: int = 0) -> Box:
    return layout.label(_figures(text, style), _SCALE)


def _figures(text: str, style: int = 0) -> Spans:
    return (Span(text, FORMULA | style),)
