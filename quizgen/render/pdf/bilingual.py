"""A text and its translation, with the drawings that they share printed once."""

from quizgen.model.content import (
    FORMULA,
    Block,
    Blocks,
    Bullets,
    GridPicture,
    Grids,
    Group,
    Image,
    Paragraph,
    Span,
    Spans,
    Table,
    plain_spans,
)
from quizgen.render.pdf.blocks import rows_of
from quizgen.render.pdf.boxes import Box, spaced
from quizgen.render.pdf.inline import Blank
from quizgen.render.pdf.layout import Layout
from quizgen.render.pdf.tables import LANGUAGE_BREAK
from quizgen.render.pdf.text import DOT


def paired_rows(layout: Layout, blocks: Blocks, translation: Blocks | None, width: float) -> list[Box]:
    """The blocks in each language of the page, passage by passage."""
    if not layout.second or not translation or translation == blocks:
        return rows_of(layout, blocks, width)
    (texts, drawings), (other_texts, other_drawings) = _split(blocks), _split(translation)
    shared = [_shared(*pair) for pair in zip(drawings, other_drawings, strict=False)]
    has_blanks = any(isinstance(each, Table) and any(map(any, _blanks(each))) for each in drawings)
    if len(drawings) != len(other_drawings) or (None in shared and not has_blanks):
        parts = [rows_of(layout, blocks, width), rows_of(layout.second, translation, width)]
    else:
        parts = []
        for place, (text, other) in enumerate(zip(texts, other_texts, strict=True)):
            match text, other:
                case _ if text == other:
                    parts.append(rows_of(layout, text, width))
                case [Paragraph(spans)], [Paragraph(others)]:
                    parts.append(layout.parallel([spans, others], width))
                case _:
                    parts += [rows_of(layout, text, width), rows_of(layout.second, other, width)]
            if place < len(shared):
                parts.append(rows_of(layout, [shared[place] or drawings[place]], width))
                parts.append([] if shared[place] else rows_of(layout.second, [other_drawings[place]], width))
    return spaced(filter(None, parts), 0.3 * layout.em)


def _split(blocks: Blocks) -> tuple[list[list[Block]], list[Block]]:
    """The drawings, and the text before, between and after them."""
    texts: list[list[Block]] = [[]]
    drawings: list[Block] = []
    for block in blocks:
        if isinstance(block, Paragraph | Bullets | Group):
            texts[-1].append(block)
        else:
            drawings.append(block)
            texts.append([])
    return texts, drawings


def _shared(block: Block, other: Block) -> Block | None:
    """One drawing that stands for both, if they differ only in their captions."""
    match block, other:
        case Grids(ours), Grids(theirs) if [each.cells for each in ours] == [each.cells for each in theirs]:
            pairs = zip(ours, theirs, strict=True)
            return Grids(tuple([GridPicture(a.cells, _caption(a.caption, b.caption)) for a, b in pairs]))
        case Image(name), Image(other_name) if name == other_name:
            return block
        case Table(), Table() if _are_one(block, other):
            lines = zip((block.header, *block.rows), (other.header, *other.rows), strict=True)
            header, *rows = [tuple(map(_shared_cell, *pair)) for pair in lines]
            return Table(header, tuple(rows))
    return block if block == other else None


def _are_one(table: Table, other: Table) -> bool:
    """Whether they have the same blanks, or else say the same in most cells below the headings."""
    if (blanks := _blanks(table)) != _blanks(other):
        return False
    cells = [pair for rows in zip(table.rows, other.rows, strict=True) for pair in zip(*rows, strict=True)]
    return any(map(any, blanks)) or sum([not _reads_alike(*pair) for pair in cells]) <= len(cells) / 4


def _reads_alike(cell: Spans, other: Spans) -> bool:
    """Apart from blanks and styles: Arabic marks as formulas what English leaves plain."""
    ours, theirs = [plain_spans([span for span in each if not isinstance(span, Blank)]) for each in (cell, other)]
    return ours == theirs


def _blanks(table: Table) -> list[list[list[str]]]:
    """The parts that stand in each cell."""
    return [
        [[span.part for span in cell if isinstance(span, Blank)] for cell in row] for row in (table.header, *table.rows)
    ]


def _shared_cell(cell: Spans, other: Spans) -> Spans:
    """A blank is printed once, with any words that the second language has beside it."""
    return cell if _reads_alike(cell, other) else (*cell, LANGUAGE_BREAK, *other)


def _caption(first: Spans, second: Spans) -> Spans:
    """Both on one line. As a formula, plain words keep their own direction."""
    if first == second:
        return first
    return (*first, DOT, *(second if any(span.style for span in second) else [Span(plain_spans(second), FORMULA)]))
