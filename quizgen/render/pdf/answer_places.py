"""Which place each kind of answer is written in, and how much room it gets."""

import math
from collections.abc import Sequence
from functools import lru_cache

from quizgen.answers.matching import MatchingAnswer
from quizgen.answers.number import NumberAnswer
from quizgen.answers.truth import TruthAnswer
from quizgen.answers.written import WrittenAnswer
from quizgen.exams.paper import Boxes, Item
from quizgen.model.answer import Answer
from quizgen.model.content import BOLD, FORMULA, ITALIC, Span, sentences
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part
from quizgen.render.pdf.boxes import Box, beside, gap, spaced, stack
from quizgen.render.pdf.inline import Blank, inline
from quizgen.render.pdf.layout import Layout, styled
from quizgen.render.pdf.pages import SMALLEST_BOXES, booklet_height
from quizgen.render.pdf.questions import NOTE_SCALE
from quizgen.render.pdf.writing import (
    BOX_HEIGHT,
    BOX_WIDTH,
    box_scale,
    character_boxes,
    example_boxes,
    frame,
    line_height,
    ruled_lines,
)
from quizgen.render.pdf.xobjects import shared

IN_BOXES = Phrase(
    "Write one character in each box, from the left, and leave the other boxes empty. A minus and a decimal point "
    "each take a box; use no thousands separators. To correct an answer, strike all of it out and write the new one "
    "next to its boxes."
)
SHAPE_ORDER = Phrase("A shape with three sizes is `height × width × channels`.")
ANSWER = Phrase("Answer:")
CHOICE_BLANKS = Phrase("Where a blank has options, write the letter of the right one in its box.")
GRID_ROW = Phrase("Row `{number}`")
LIKE_THIS = Phrase("Like this:")
_DIRECTIONS = {
    "choice": Phrase("Write the letter of the one right option."),
    "several": Phrase("Write the letter of every right option."),
    "truth": Phrase("Write true or false."),
    "grid": Phrase("One number to each group of boxes, from the top left. You may not need every row and column."),
    "chain": Phrase("Write the numbers in order, from the left."),
    "matching": Phrase("Beside each letter, write the number of its match."),
    "ordering": Phrase("Write the numbers in the right order, from the left."),
}
_SIGNS = {"shape": "×", "chain": ",", "ordering": "→"}
_SIGN_WIDTH, _LINE_SPACE = 12.0, 8.0
"""Between two groups of boxes and two lines of them, in points."""
_WORD_BOXES, _WORD_BOXES_IN_A_CELL = 8, 5
"""The width of the frame for a word, which is the same whatever the word."""
_COMPUTED = ("number", "shape", "grid", "chain")
_MOST_WORKING_LINES, _MOST_LINES, _FEWEST_LINES_TO_DRAW = 4, 20, 7
_LINES_KEPT_TOGETHER = 3


@lru_cache(maxsize=32)
def box_directions(layout: Layout, kinds: frozenset[str]) -> Box:
    """How to write in boxes, which is said once on each copy. `kinds` are those of its answers."""
    width, em = layout.style.text_width, layout.em
    example = beside(
        [layout.phrase(LIKE_THIS, NOTE_SCALE), example_boxes(layout, "−3.5 ")], em, layout.right_to_left, 0.5
    )
    phrases = [IN_BOXES, SHAPE_ORDER] if "shape" in kinds else [IN_BOXES]
    texts = [styled(sentences(*[phrase.spans(voice.lang) for phrase in phrases]), ITALIC) for voice in layout.voices]
    rows = layout.columned(texts, width, NOTE_SCALE)
    return shared(stack([*rows, gap(0.3 * em), layout.row(example, width), gap(1.2 * em)]))


def blank_place(layout: Layout, number: int, item: Item, part: Part, label: str, in_table: bool) -> Blank:
    """The boxes or the frame of a gap or a cell, after its label if it has one."""
    boxes = _boxes_of(item, part)
    return _blank_place(
        layout, number, part.id, boxes, _SIGNS.get(part.answer.kind, ""), _unit(part.answer), label, in_table
    )


@lru_cache(maxsize=4096)
def _blank_place(
    layout: Layout, number: int, part: str, boxes: Boxes | None, sign: str, unit: str, label: str, in_table: bool
) -> Blank:
    # Larger boxes would make a table too wide.
    scale = 1 if in_table else box_scale(layout)
    if boxes:
        place = beside(_groups(layout, number, part, boxes, sign, scale), 0)
    else:
        wide = _WORD_BOXES_IN_A_CELL if in_table else _WORD_BOXES - 2
        place = frame(number, part, wide * BOX_WIDTH * scale, BOX_HEIGHT * scale)
    place = _with_unit(layout, place, unit)
    if label:
        tag = layout.label((Span(label, FORMULA),), NOTE_SCALE)
        place = beside([tag, place], 0.25 * layout.em, layout.right_to_left, drop=0.5)
    return Blank(label, FORMULA, part, inline(place, layout.em))


def answer_rows(layout: Layout, number: int, item: Item, part: Part, width: float) -> list[Box]:
    """What follows the wording and options of a part that is no blank: its directions, and the place for its answer."""
    answer, em, scale = part.answer, layout.em, box_scale(layout)
    if isinstance(answer, WrittenAnswer):
        lines = (0 if part.id else item.lines) or answer.lines or _lines_for(item.points_of(part), answer.drawing)
        return written_rows(layout, number, part, lines, width)
    if boxes := _boxes_of(item, part):
        place = _arranged(layout, number, part, boxes, width)
    else:
        wide = _WORD_BOXES_IN_A_CELL if isinstance(answer, TruthAnswer) else _WORD_BOXES
        place = frame(number, part.id, wide * BOX_WIDTH * scale, BOX_HEIGHT * scale)
    place = _with_unit(layout, place, _unit(answer)).within(width)
    phrase, room = _DIRECTIONS.get(answer.kind), width - place.width - 0.7 * em
    if answer.kind == "grid" and part is not next(each for each in item.question.parts if each.answer.kind == "grid"):
        phrase = None
    rows = [gap(max(0.3 * em + line_height(layout) * _working_lines(item, part), 0.7 * em))]
    if phrase and room < 16 * em:
        rows += [*layout.say(phrase, width, NOTE_SCALE, ITALIC), gap(0.3 * em)]
        phrase = None
    # The place is at the far end of its row, which leaves the rest of the row for working.
    if (caption := _caption(layout, phrase, room)).width <= room:
        place = beside([caption, place], 0.7 * em, layout.right_to_left, drop=0.5)
    row = Box(width, place.height, place.at(0 if layout.right_to_left else width - place.width, 0))
    return [stack([*rows, row, gap(0.4 * em)])]


def rows_below_blanks(layout: Layout, item: Item, blanks: Sequence[Part], width: float) -> list[Box]:
    """How to answer those that have options, and room to work out the others."""
    choices = any(part.answer.options for part in blanks)
    rows = layout.say(CHOICE_BLANKS, width, NOTE_SCALE, ITALIC) if choices else []
    computed = sum([part.answer.kind in _COMPUTED for part in blanks])
    lines = 0 if item.lines else min(computed // 2, _MOST_WORKING_LINES)
    return [*rows, *[gap(line_height(layout))] * lines]


def written_rows(layout: Layout, number: int, part: Part, lines: int, width: float) -> list[Box]:
    """Ruled lines, of which the first few are never parted, or the frame that a drawing wants."""
    below = [gap(0.4 * layout.em)] if part.id else []
    if isinstance(part.answer, WrittenAnswer) and part.answer.drawing and lines:
        height = min(lines * line_height(layout), 0.8 * booklet_height(layout))
        return [stack([gap(0.4 * layout.em), frame(number, part.id, width, height)]), *below]
    ruled = ruled_lines(layout, number, part.id, lines, width)
    return [stack(ruled[:_LINES_KEPT_TOGETHER]), *ruled[_LINES_KEPT_TOGETHER:], *below] if ruled else []


@lru_cache(maxsize=256)
def _caption(layout: Layout, directions: Phrase | None, room: float) -> Box:
    """What stands before a place: its directions, or else just the word for an answer."""
    phrase = directions or ANSWER
    lines: list[Box] = []
    for voice in layout.voices:
        spans = styled(phrase.spans(voice.lang), ITALIC)
        label = voice.label(spans, NOTE_SCALE)
        lines += voice.paragraph(spans, room, NOTE_SCALE) if directions and label.width > room else [label]
    return stack(lines, not layout.right_to_left)


def _lines_for(points: float, drawing: bool) -> int:
    return min(max(math.ceil(2 * points) + 1, _FEWEST_LINES_TO_DRAW if drawing else 3), _MOST_LINES)


def _working_lines(item: Item, part: Part) -> int:
    """A line for each point that has to be worked out, unless the instructor has set the question's room."""
    if part.answer.kind not in _COMPUTED:
        return 0
    if item.lines:
        return 0 if part.id else item.lines
    return min(math.ceil(item.points_of(part)), _MOST_WORKING_LINES)


def _boxes_of(item: Item, part: Part) -> Boxes | None:
    """Options are picked by writing their letters."""
    if options := part.answer.options:
        return Boxes((len(options) if part.answer.kind == "several" else 1,))
    boxes = item.boxes.get(part.id)
    # A number in a column of shapes has as many boxes as they do, in one run.
    return Boxes((sum(boxes.groups),)) if boxes and part.answer.kind == "number" else boxes


def _unit(answer: Answer) -> str:
    return answer.unit if isinstance(answer, NumberAnswer) else ""


def _with_unit(layout: Layout, place: Box, unit: str) -> Box:
    return beside([place, layout.label((Span(unit, FORMULA),))], 0.4 * layout.em, drop=0.5) if unit else place


def _groups(layout: Layout, number: int, part: str, boxes: Boxes, sign: str, scale: float) -> list[Box]:
    """Each group of boxes, all but the last with the sign that follows it."""
    groups = [character_boxes(number, part, group, count, scale) for group, count in enumerate(boxes.groups)]
    return [*[beside([group, _sign(layout, sign, scale)], 0) for group in groups[:-1]], groups[-1]]


@lru_cache(maxsize=64)
def _sign(layout: Layout, sign: str, scale: float) -> Box:
    width, height = _SIGN_WIDTH * scale * (1.6 if sign == "→" else 1), BOX_HEIGHT * scale
    return Box(width, height, layout.centred(Span(sign, FORMULA), width / 2, height / 2, 11 * scale) if sign else "")


def _arranged(layout: Layout, number: int, part: Part, boxes: Boxes, width: float) -> Box:
    """The groups from left to right, on as many lines as they need."""
    answer, scale = part.answer, box_scale(layout)
    if scale * BOX_WIDTH * max(boxes.groups) * (boxes.columns or 1) + _SIGN_WIDTH * boxes.columns > width:
        scale = 1
    if not boxes.columns and not isinstance(answer, MatchingAnswer):
        return _wrapped(_groups(layout, number, part.id, boxes, _SIGNS.get(answer.kind, ""), scale), 0, width)
    groups = [character_boxes(number, part.id, group, count, scale) for group, count in enumerate(boxes.groups)]
    if not isinstance(answer, MatchingAnswer):
        return _grid(layout, groups, boxes.columns, width)
    letters = [layout.label((Span(letter, BOLD | FORMULA),)) for letter in answer.letters]
    pairs = [beside(pair, 0.4 * layout.em, drop=0.5) for pair in zip(letters, groups, strict=True)]
    return _wrapped(pairs, 1.3 * layout.em, width)


def _grid(layout: Layout, cells: list[Box], columns: int, width: float) -> Box:
    """A line for each row. Rows that are too long for that are numbered, and take several lines each."""
    rows = [cells[start : start + columns] for start in range(0, len(cells), columns)]
    if beside(rows[0], _SIGN_WIDTH).width * SMALLEST_BOXES <= width:
        return stack(spaced([[beside(row, _SIGN_WIDTH)] for row in rows], _LINE_SPACE))
    named = [
        [layout.phrase(GRID_ROW, NOTE_SCALE, number=number), _wrapped(row, _SIGN_WIDTH, width)]
        for number, row in enumerate(rows, 1)
    ]
    return stack(spaced(named, _LINE_SPACE))


def _wrapped(groups: list[Box], space: float, width: float) -> Box:
    """As few lines as will hold the groups, evenly filled."""
    fitting = max(1, int((width + space) // (max([group.width for group in groups]) + space)))
    across = math.ceil(len(groups) / math.ceil(len(groups) / fitting))
    lines = [[beside(groups[start : start + across], space)] for start in range(0, len(groups), across)]
    return stack(spaced(lines, _LINE_SPACE))
