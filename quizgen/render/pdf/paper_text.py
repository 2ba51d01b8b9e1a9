"""The instructor's own words as rows: instructions, section headings and the formula sheet."""

from functools import lru_cache, partial
from itertools import groupby

from quizgen.exams.wording import PaperText, PaperWording, SectionHead
from quizgen.model.content import (
    BOLD,
    Block,
    Blocks,
    Bullets,
    Paragraph,
    Span,
    Spans,
    bold,
    plain_text,
    reads_right_to_left,
)
from quizgen.model.phrases import Phrase
from quizgen.render.pdf.blocks import block_rows
from quizgen.render.pdf.boxes import Box, gap, rule, spaced, stack
from quizgen.render.pdf.layout import Layout

FORMULA_SHEET = Phrase("Formula sheet")


def text_rows(layout: Layout, text: PaperText, width: float) -> list[Box]:
    """The text in each language of the page. Each line runs its own way, whatever the language of the copy."""
    passages = text.passages(layout.languages)
    blocks = tuple([block for passage in passages for block in passage])
    if len(passages) == 2 and all(isinstance(block, Paragraph | Bullets) for block in blocks):
        return layout.facing(width, *[partial(_passage, layout, passage) for passage in passages])
    return _passage(layout, blocks, width)


def title_lines(layout: Layout, lines: list[Spans], width: float, scale: float) -> list[Box]:
    """A title in one language, or in two, which share a row if they are short."""
    if layout.second and len(lines) == 2:
        return layout.parallel(lines, width, scale)
    return [row for line in lines for row in layout.paragraph(line, width, scale)]


@lru_cache(maxsize=32)
def section_headings(layout: Layout, wording: PaperWording) -> dict[int, Box]:
    """What stands above each section, by the number of its first question."""
    headings, before = {}, PaperText()
    for head in wording.sections:
        headings[head.first] = _heading(layout, head, with_title=head.title != before)
        before = head.title
    return headings


@lru_cache(maxsize=32)
def formula_rows(layout: Layout, wording: PaperWording) -> list[Box]:
    if not wording.formula_sheet:
        return []
    width = layout.style.text_width
    title = _ruled(layout, layout.say(FORMULA_SHEET, width, 1.2, BOLD))
    return [title, *text_rows(layout, wording.formula_sheet, width)]


def _heading(layout: Layout, head: SectionHead, with_title: bool) -> Box:
    width, rows = layout.style.text_width, []
    if head.title and with_title:
        lines = [bold(line) for line in head.title.lines(layout.languages)]
        rows.append(_ruled(layout, title_lines(layout, lines, width, 1.2)))
    if head.instructions:
        rows += [*text_rows(layout, head.instructions, width), gap(0.8 * layout.em)]
    return stack(rows)


def _ruled(layout: Layout, title: list[Box]) -> Box:
    em = layout.em
    return stack([gap(0.2 * em), *title, gap(0.1 * em), rule(layout.style.text_width, 0.5), gap(0.8 * em)])


def _passage(layout: Layout, blocks: Blocks, width: float) -> list[Box]:
    return spaced([_rows(layout, block, width) for block in blocks], 0.5 * layout.em)


def _rows(layout: Layout, block: Block, width: float) -> list[Box]:
    if not isinstance(block, Paragraph):
        return block_rows(_voice(layout, (Span(plain_text([block])),)), block, width)
    lines = [tuple(line) for breaks, line in groupby(block.spans, lambda span: span.text == "\n") if not breaks]
    return [row for line in lines for row in _voice(layout, line).paragraph(line, width)]


def _voice(layout: Layout, spans: Spans) -> Layout:
    return layout.variant("ar" if reads_right_to_left(spans, layout.right_to_left) else "en", layout.em)
