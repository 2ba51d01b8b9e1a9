"""Answer sheets, drawn from their plan. Only the wording differs between languages."""

from collections.abc import Iterable
from functools import lru_cache

from quizgen.exams import sheets
from quizgen.exams.paper import Copy, Cover
from quizgen.exams.sheets import Area, Bubble, Digit, SheetCode, SheetPlan, encode_code
from quizgen.model.content import BOLD, FORMULA, Span
from quizgen.model.phrases import Phrase
from quizgen.render.pdf.boxes import Box, beside, circle, gap, rectangle, spaced, stack
from quizgen.render.pdf.cover import COPY, STUDENT_ID, as_typed, identity, title_spans
from quizgen.render.pdf.layout import Layout
from quizgen.render.pdf.pages import dotted
from quizgen.render.pdf.qr import qr_code
from quizgen.render.pdf.xobjects import shared

ANSWER_SHEET = Phrase("Answer sheet")
SHEET_OF = Phrase("Answer sheet {sheet} of {sheets}")
FILL = Phrase(
    "Fill each circle fully with dark pen or pencil. Erase changes cleanly. Keep the corners and the code clear."
)
FILL_ID = Phrase("Write your ID in the boxes from the left, and fill one circle below each digit.")
FILL_SEVERAL = Phrase("`*` Mark every right option.")
FILL_NUMBER = Phrase(
    "Write a number one digit to a box, with the units in the box with the heavy frame, and fill the circles below."
)
TYPE_SIZE = 11
LETTER_GREY, RING_GREY = 0.62, 0.3
"""Letters are pale, so that a pencil mark is far darker than an empty bubble."""


def sheet_bodies(layout: Layout, cover: Cover, copy: Copy, plan: SheetPlan) -> list[str]:
    """The operators of each sheet, without its footer."""
    return [
        _furniture(layout, plan, sheet, copy.student is None)
        + _head(layout, cover, copy, plan, sheet)
        + _code(layout, plan, encode_code(SheetCode(cover.exam_id, copy.name, sheet, plan.scale > 1)))
        + ("" if sheet else _panel(layout, copy, plan))
        for sheet in range(plan.sheets)
    ]


def _head(layout: Layout, cover: Cover, copy: Copy, plan: SheetPlan, sheet: int) -> str:
    """The title and the copy's name. A later sheet also says whose it is."""
    width = plan.code.x - sheets.MARGIN - 30
    title = layout.phrase(
        SHEET_OF if plan.sheets > 1 else ANSWER_SHEET, 1.7 / plan.scale, BOLD, sheet=sheet + 1, sheets=plan.sheets
    )
    course, (name, *_) = title_spans(cover, layout.lang)
    # Large type leaves room for the title alone.
    about = name if plan.scale > 1 else dotted(*course, name, as_typed(cover.date))
    rows = [layout.row(title, width), *layout.paragraph(about, width), gap(4)]
    rows.append(layout.row(layout.phrase(COPY, 1.1, BOLD, copy=copy.name), width))
    if sheet and copy.student:
        rows += layout.paragraph(dotted((Span(copy.student.name),), as_typed(copy.student.id)), width)
    elif sheet:
        rows += [gap(2), identity(layout, None, width, ask_id=False)]
    room = sheets.HEAD_HEIGHT if sheet else plan.paper[1] - sheets.MARGIN - plan.panel.top
    head = stack(rows).within(width, room - 4)
    return layout.row(head, width).at(sheets.MARGIN, sheets.MARGIN)


def _code(layout: Layout, plan: SheetPlan, text: str) -> str:
    area, top = plan.code, plan.paper[1] - plan.code.top
    label = layout.label((Span(text, FORMULA),), 0.78 * TYPE_SIZE / layout.em).within(area.width + 28)
    caption = label.at(
        area.x + min((area.width - label.width) / 2, area.width + 4 - label.width), top + area.height + 11
    )
    return qr_code(text, area.width, "H").at(area.x, top) + caption


def _panel(layout: Layout, copy: Copy, plan: SheetPlan) -> str:
    """The student's name and the directions, on the first sheet."""
    ask_id = copy.student is None and plan.id_area is not None
    area, whole = plan.panel, layout.style.text_width
    beside_id, beside_code = ask_id and plan.id_area and plan.id_area.top == area.top, area.top > plan.code.y
    width = area.width if beside_id else whole
    forms = frozenset([field.form for field in plan.fields])
    who = identity(layout, copy.student, area.width if beside_code else width, ask_id=not ask_id)
    room = area.height - who.height - 8
    directions = _directions(layout, width, room, forms, ask_id, plan.scale)
    # A named sheet has the room of the others' id grid to spare, and shares it out.
    spare = max(room - directions.height, 0) / 2 if plan.id_area and not ask_id else 0
    panel = stack([who, gap(8 + spare), directions]).within(width, area.height)
    return layout.row(panel, width).at(area.x, plan.paper[1] - area.top)


@lru_cache(maxsize=32)
def _directions(layout: Layout, width: float, height: float, forms: frozenset[str], ask_id: bool, zoom: float) -> Box:
    """In the largest type that fits. `zoom` enlarges the example's circles."""
    wanted = [(FILL, True), (FILL_ID, ask_id), (FILL_SEVERAL, "several" in forms), (FILL_NUMBER, "number" in forms)]
    radius = sheets.RADIUS * zoom
    marks = [circle(0, 0, radius, fill=0) if label == "B" else _bubble(layout, label, radius) for label in "ABC"]
    example = beside([Box(2 * radius, 2 * radius, Box(0, 0, mark).at(radius, radius)) for mark in marks], 5 * zoom)
    largest = 1 if zoom > 1 else 0.8 if layout.second else 0.88
    for scale in [largest - 0.05 * step for step in range(10 if zoom > 1 else 4)]:
        texts = [layout.say(phrase, width, scale) for phrase, needed in wanted if needed]
        shown = beside([layout.phrase(Phrase("Like this:"), scale), example], 8, layout.right_to_left, drop=0.5)
        directions = stack(spaced([texts[0], [layout.row(shown, width)], *texts[1:]], 4 if scale == largest else 1))
        if directions.height <= height:
            break
    return shared(directions)


@lru_cache(maxsize=64)
def _furniture(layout: Layout, plan: SheetPlan, sheet: int, unnamed: bool) -> str:
    """All that is alike on every copy: corner squares, numbers, bubbles and grids.

    Large print is drawn at the usual size and enlarged.
    """
    zoom, plan = plan.scale, plan.scaled(1 / plan.scale)
    layout, height = layout.variant(layout.languages, TYPE_SIZE if zoom == 1 else layout.em / zoom), plan.paper[1]
    parts = [rectangle(mark.x, height - mark.top, mark.width, mark.height, fill=0) for mark in plan.corners]
    parts += _bubbles(layout, height, [bubble for bubble in plan.bubbles if bubble.sheet == sheet])
    for field in [field for field in plan.fields if field.sheet == sheet]:
        area, number = field.area, layout.label((Span(str(field.question), BOLD | FORMULA),), 1.05)
        if field.form == "number":
            parts += _grid(
                layout, height, area, number, [digit for digit in plan.digits if digit.question == field.question]
            )
            continue
        x, middle = area.x + sheets.NUMBER_WIDTH - 7, height - area.centre[1]
        parts.append(number.at(x - number.width, middle - number.height / 2))
        if field.form == "several":
            parts.append(layout.centred(Span("*", BOLD | FORMULA), x + 3.5, middle, layout.em))
    if plan.id_area and unnamed and not sheet:
        title = layout.phrase(STUDENT_ID, 0.95, BOLD).within(plan.id_area.width)
        parts += _grid(layout, height, plan.id_area, layout.row(title, plan.id_area.width), list(plan.id_grid))
    return shared(Box(*layout.style.paper, f"q {zoom} 0 0 {zoom} 0 0 cm {''.join(parts)}Q ")).operators


def _grid(layout: Layout, height: float, area: Area, title: Box, digits: list[Digit]) -> list[str]:
    """A grid of digits under its title, with a box to write in above each column."""
    top = height - area.top
    boxes_top, half = top + sheets.GRID_TITLE, sheets.PITCH / 2
    parts = [title.at(area.x, boxes_top - title.height), *_bubbles(layout, height, digits)]
    for power, x in {digit.power: digit.x for digit in digits}.items():
        units = power == 0 and digits[0].question > 0
        parts.append(rectangle(x - half, boxes_top, 2 * half, sheets.WRITE_IN, line=2.4 if units else 0.5))
        if power == -1:
            parts.append(circle(x - half - 5, boxes_top + sheets.WRITE_IN - 3, 1.8, fill=0))
    return parts


def _bubbles(layout: Layout, height: float, bubbles: Iterable[Bubble]) -> list[str]:
    return [Box(0, 0, _bubble(layout, each.label, each.radius)).at(each.x, height - each.y) for each in bubbles]


def _bubble(layout: Layout, label: str, radius: float = sheets.RADIUS) -> str:
    letter = layout.centred(Span("−" if label == sheets.MINUS else label, FORMULA), 0, 0, 1.25 * radius)
    return f"q {RING_GREY} G {circle(0, 0, radius, line=0.7)}{LETTER_GREY} g {letter}Q "
