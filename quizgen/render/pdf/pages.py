"""Rows onto pages, with a footer on each."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile

from quizgen.exams.booklet import code_area
from quizgen.model.content import Spans
from quizgen.model.phrases import Phrase
from quizgen.render.pdf.boxes import Box, gap, rule, stack
from quizgen.render.pdf.document import Page, page_of
from quizgen.render.pdf.layout import LARGE_PRINT, Layout
from quizgen.render.pdf.places import has_boxes, takes_answer
from quizgen.render.pdf.text import DOT

PAGE_OF = Phrase("Page {page} of {pages}")
_SMALLEST_SCALE = 0.75
"""How far a group may shrink to stay on one page. Below that it is harder to read than to turn the page."""
SMALLEST_BOXES = 0.9
"""The same for a group with boxes, which have to stay large enough to write in."""
_LEAD_IN = 90.0
"""The points of wording that go with the place for its answer onto the next page."""
_SPARE_WORKING = 100.0
"""The points of room for working that a group gives up at its end, before it shrinks or starts a new page."""
FOOTER_SCALE = 0.82
CODE_MARGIN = 10.0
"""Points of blank paper round a page's code."""


class Opening(list[Box]):
    """A group that goes on under `heading` if no page can hold it."""

    def __init__(self, rows: Iterable[Box], heading: Box) -> None:
        super().__init__(rows)
        self.heading = heading


class Sequel(Opening):
    """A group that goes on from the one before, `space` below it. If it starts a page, it does so under `heading`."""

    def __init__(self, rows: Iterable[Box], space: float, heading: Box) -> None:
        super().__init__(rows, heading)
        self.space = space


def paginate(layout: Layout, groups: Iterable[Sequence[Box]], footer: Spans, space: float) -> list[Page]:
    """Pages of these groups of rows, `space` apart. A group stays on one page, unless no page can hold it."""
    bodies, label = page_bodies(layout, groups, space), layout.label(footer, FOOTER_SCALE)
    return [footed(layout, body, label, number, len(bodies)) for number, body in enumerate(bodies, 1)]


def page_bodies(
    layout: Layout, groups: Iterable[Sequence[Box]], space: float, height: float | None = None
) -> list[str]:
    """The operators of each page, without its footer. They fill the page, unless given a `height`."""
    return [page_body(layout, rows) for rows in page_rows(layout, groups, space, height)]


def page_rows(layout: Layout, groups: Iterable[Sequence[Box]], space: float, height: float | None) -> list[list[Box]]:
    style = layout.style
    smallest = 1 if style.type_size >= LARGE_PRINT else _SMALLEST_SCALE
    return _fill(groups, style.text_width, height or body_height(layout), space, smallest, layout.right_to_left)


def page_body(layout: Layout, rows: Sequence[Box]) -> str:
    return stack(rows, layout.right_to_left).at(layout.style.margin, layout.style.margin)


def body_height(layout: Layout) -> float:
    return _foot(layout) - layout.style.margin - layout.em


def booklet_height(layout: Layout) -> float:
    """Of the body of a page that has a code."""
    style = layout.style
    return min(body_height(layout), style.paper[1] - style.margin - code_area(style.paper).top - CODE_MARGIN)


def footed(layout: Layout, body: str, footer: Box, number: int, count: int, taken: float = 0) -> Page:
    """A finished page: the body, the footer and the page's number. The footer leaves `taken` points at its right."""
    style = layout.style
    width = style.text_width - taken
    line = layout.ends(footer, layout.phrase(PAGE_OF, FOOTER_SCALE, page=number, pages=count), width)
    bottom = stack([rule(width, 0.4, grey=0.4), gap(layout.em / 4), line])
    return page_of(style.paper, body + bottom.at(style.margin, _foot(layout)))


@lru_cache(maxsize=16)
def blank_body(layout: Layout) -> str:
    style = layout.style
    note = layout.phrase(Phrase("This page is blank on purpose.")).within(style.text_width)
    return f"q 0.4 g {note.at((style.paper[0] - note.width) / 2, style.paper[1] / 2)}Q "


def dotted(*parts: Spans) -> Spans:
    """The parts that are not empty, with a dot between them."""
    return tuple([span for part in parts if part for span in (DOT, *part)][1:])


def _foot(layout: Layout) -> float:
    return layout.style.paper[1] - 0.65 * layout.style.margin - layout.leading - layout.em / 4


def _fill(
    groups: Iterable[Sequence[Box]], width: float, height: float, space: float, smallest: float, right_to_left: bool
) -> list[list[Box]]:
    """The rows of each page. A group may shrink to the share `smallest` to stay whole."""
    # Each page starts with an empty box of the full width, which shrunken rows align with.
    pages, used = [[Box(width, 0)]], 0.0
    for group in groups:
        tall = sum([row.height for row in group])
        above, heading = (group.space, [group.heading]) if isinstance(group, Sequel) else (space, [])
        room = height - sum([row.height for row in heading])
        carried = [group.heading] if isinstance(group, Opening) else []
        later_room = height - sum([row.height for row in carried])
        if used + above + tall > room and any(has_boxes(row.operators) for row in group):
            working = sum([row.height for row in takewhile(lambda row: not row.operators, reversed(group))])
            tall -= min(working, _SPARE_WORKING)
        if room < tall <= room / smallest:
            whole = stack(group, right_to_left)
            if tall <= room / SMALLEST_BOXES or not has_boxes(whole.operators):
                group, tall = [Box(whole.width, tall, whole.operators).within(width, room)], room
        # A group that must break anyway starts here, unless only its first lines would fit.
        if used and used + above + (tall if tall <= room else height / 3) > height:
            pages.append([Box(width, 0), *heading])
            used = height - room
        elif used:
            group = [gap(above), *group]
        placed = 0
        for row in group:
            row = row.within(width, room)
            if used + row.height > height + 0.01:
                if not row.operators:
                    continue
                moved = _lead_in(pages[-1], placed, later_room - row.height) if takes_answer(row.operators) else []
                goes_on = any(each.operators for each in pages[-1][len(pages[-1]) - placed + len(moved) :])
                pages.append([Box(width, 0), *(carried if goes_on and row.height <= later_room else heading), *moved])
                used, placed = sum([each.height for each in pages[-1]]), len(moved)
            pages[-1].append(row)
            used += row.height
            placed += 1
    return [page for page in pages if any(row.operators for row in page)] or pages[:1]


def _lead_in(page: list[Box], most: int, room: float) -> list[Box]:
    """Takes from a page its last rows of wording, `most` at most, for the next page to start with."""
    rows: list[Box] = []
    height = 0.0
    while len(rows) < most and not takes_answer(page[-1].operators) and height < _LEAD_IN:
        if (height := height + page[-1].height) > room:
            break
        rows.insert(0, page.pop())
    return rows
