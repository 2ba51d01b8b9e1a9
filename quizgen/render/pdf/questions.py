"""A numbered question, its options and its worked solution as rows, for any printed document."""

import math
from collections.abc import Collection, Sequence
from functools import lru_cache

from quizgen.model.answer import Option
from quizgen.model.content import BOLD, FORMULA, Block, Equation, Grids, Image, Paragraph, Span
from quizgen.model.question import Question
from quizgen.render.pdf.bilingual import paired_rows
from quizgen.render.pdf.blocks import block_rows, equation_box, image_box, numeral
from quizgen.render.pdf.boxes import Box, beside, circle, gap, rectangle, rule, spaced, stack
from quizgen.render.pdf.grids import picture_box
from quizgen.render.pdf.layout import Layout

_NUMBER_INDENT, _OPTION_INDENT, _TICK_WIDTH = 2.4, 1.9, 1.2
NOTE_SCALE = 0.88
PASSAGE_SPACE = 0.55


def body_width(layout: Layout) -> float:
    """The room beside a question's number."""
    return layout.style.text_width - _NUMBER_INDENT * layout.em


def numbered(layout: Layout, number: int, passages: Sequence[Sequence[Box]]) -> list[Box]:
    """Passages of rows, one below the other beside a number."""
    rows = spaced(filter(None, passages), PASSAGE_SPACE * layout.em)
    return indented(layout, layout.label(numeral(number, BOLD)), _NUMBER_INDENT * layout.em, rows)


def unnumbered(layout: Layout, rows: Sequence[Box]) -> list[Box]:
    """A later passage of a numbered question."""
    return indented(layout, gap(0), _NUMBER_INDENT * layout.em, rows)


def indented(layout: Layout, marker: Box, indent: float, rows: Sequence[Box]) -> list[Box]:
    """Rows moved in, with a marker beside the first. A table that needs the page's whole width stays where it is."""
    hung, whole = layout.hanging(marker, indent, rows), layout.style.text_width
    return [row if row.width == whole else moved for row, moved in zip(rows, hung, strict=False)] or hung


def takes_several(question: Question) -> bool:
    return not question.in_parts and question.answer.kind == "several"


def question_passages(
    layout: Layout,
    question: Question,
    translation: Question | None,
    width: float,
    several: bool,
    filled: Collection[str] = (),
) -> list[list[Box]]:
    """The prompt and the options. `several` is what the student is told, even where just one option is right."""
    translated = translation.options if translation else ()
    return [
        paired_rows(layout, question.wording, translation.wording if translation else None, width),
        option_rows(layout, question.options, width, filled, translated, square=several),
    ]


def option_rows(
    layout: Layout,
    options: Sequence[Option],
    width: float,
    filled: Collection[str] = (),
    translated: Sequence[Option] = (),
    square: bool = False,
    ticked: Collection[str] = (),
) -> list[Box]:
    """Options in aligned columns: all in one row where they fit, else in as few even rows as they need."""
    if not options:
        return []
    indent = _OPTION_INDENT * layout.em
    letters = [_letter(layout, option.label, option.label in filled, square) for option in options]
    if ticked:
        indent += _TICK_WIDTH * layout.em
        letters = [_beside_tick(layout, box, each.label in ticked) for box, each in zip(letters, options, strict=True)]
    naturals = [_unwrapped(layout, option, width) for option in options]
    pairs = [(a.content, b.content) for a, b in zip(options, translated, strict=False)]
    differ = layout.second and any(a != b for a, b in pairs)
    if differ:
        naturals = [_side_by_side(layout, box, *pair) for box, pair in zip(naturals, pairs, strict=True)]
    fitting = layout.columns_that_fit(indent + max([box.width if box else width for box in naturals]), width)
    if differ and fitting == 1:
        both = [paired_rows(layout, (a,), (b,), width - indent) for a, b in pairs]
        hung = [layout.hanging(letter, indent, each) for letter, each in zip(letters, both, strict=True)]
        return spaced([[stack(each)] for each in hung], 0.3 * layout.em)
    row_count = math.ceil(len(options) / fitting)
    across = math.ceil(len(options) / row_count)

    def rows(index: int, cell_width: float) -> list[Box]:
        option, natural, inner = options[index], naturals[index], cell_width - indent
        # An equation would be centred, far from its letter.
        whole = across > 1 or isinstance(option.content, Equation)
        content = [layout.row(natural, inner)] if natural and whole else block_rows(layout, option.content, inner)
        return layout.hanging(letters[index], indent, content)

    if across == 1:
        return spaced([rows(index, width) for index in range(len(options))], 0.25 * layout.em)
    lines = layout.columns(len(options), across, width, lambda index, cell_width: stack(rows(index, cell_width)))
    return spaced([[line] for line in lines], (0.25 if lines[0].height <= layout.leading else 0.7) * layout.em)


def _unwrapped(layout: Layout, option: Option, width: float) -> Box | None:
    """An option at its natural width, or None if it needs a row to itself."""
    match option.content:
        case Paragraph(spans) if not any("\n" in span.text for span in spans):
            return layout.label(spans)
        case Equation():
            return equation_box(layout, option.content)
        case Image():
            return image_box(layout, option.content, width)
        case Grids((picture,)):
            return picture_box(layout, picture, width)
    return None


def _side_by_side(layout: Layout, natural: Box | None, content: Block, translation: Block) -> Box | None:
    """An option and its translation on one line, or None if they need rows to themselves."""
    if not natural or content == translation:
        return natural
    if not layout.second or not isinstance(content, Paragraph) or not isinstance(translation, Paragraph):
        return None
    both = [natural, rule(0.5, layout.em, grey=0.5), layout.second.label(translation.spans)]
    return beside(both, 0.6 * layout.em, layout.right_to_left, drop=0.5)


@lru_cache(maxsize=256)
def _letter(layout: Layout, label: str, filled: bool, square: bool) -> Box:
    """An option's letter in a circle, or in a square if several may be picked."""
    radius, middle, fill = 0.62 * layout.em, layout.leading / 2, 0 if filled else None
    if square:
        frame = rectangle(0.06 * radius, middle - 0.94 * radius, 1.88 * radius, 1.88 * radius, line=0.6, fill=fill)
    else:
        frame = circle(radius, middle, radius, line=0.6, fill=fill)
    letter = layout.centred(Span(label, BOLD | FORMULA), radius, middle, 0.78 * layout.em)
    return Box(2 * radius, layout.leading, f"{frame}{1 if filled else 0} g {letter}")


def _beside_tick(layout: Layout, letter: Box, ticked: bool) -> Box:
    """The letter after a tick, or after room for one."""
    em, room = layout.em, _TICK_WIDTH * layout.em
    points = [f"{x * em:.2f} {y * em - letter.height / 2:.2f}" for x, y in ((0.15, 0), (0.45, -0.35), (1.0, 0.45))]
    stroke = f"q 0 G {0.17 * em:.2f} w 1 J 1 j {points[0]} m {points[1]} l {points[2]} l S Q "
    return beside([Box(room, letter.height, stroke if ticked else ""), letter], 0, layout.right_to_left)
