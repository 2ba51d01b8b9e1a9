"""Rows onto pages, with a footer on each."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from quizgen.model.content import Spans
from quizgen.model.phrases import Phrase
from quizgen.render.pdf.boxes import Box, gap, rule, stack
from quizgen.render.pdf.document import Page, page_of
from quizgen.render.pdf.layout import LARGE_PRINT, Layout
from quizgen.render.pdf.text import DOT

PAGE_OF = Phrase("Page {page} of {pages}")
_SMALLEST_SCALE = 0.75
"""How far a group may shrink to stay on one page. Below that it is harder to read than to turn the page."""
FOOTER_SCALE = 0.82


def paginate(layout: Layout, groups: Iterable[Sequence[Box]], footer: Spans, space: float) -> list[Page]:
    """Pages of these groups of rows, `space` apart. A group stays on one page, unless no page can hold it."""
    bodies, label = page_bodies(layout, groups, space), layout.label(footer, FOOTER_SCALE)
    return [footed(layout, body, label, number, len(bodies)) for number, body in enumerate(bodies, 1)]


def page_bodies(
    layout: Layout, groups: Iterable[Sequence[Box]], space: float, height: float | None = None
) -> list[str]:
    """The operators of each page, without its footer. They fill the page, unless given a `height`."""
    style = layout.style
    smallest = 1 if style.type_size >= LARGE_PRINT else _SMALLEST_SCALE
    bodies = _fill(groups, style.text_width, height or body_height(layout), space, smallest)
    return [stack(body, layout.right_to_left).at(style.margin, style.margin) for body in bodies]


def body_height(layout: Layout) -> float:
    return _foot(layout) - layout.style.margin - layout.em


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
    groups: Iterable[Sequence[Box]], width: float, height: float, space: float, smallest: float
) -> list[list[Box]]:
    """The rows of each page. A group may shrink to the share `smallest` to stay whole."""
    # Each page starts with an empty box of the full width, which shrunken rows align with.
    pages, used = [[Box(width, 0)]], 0.0
    for group in groups:
        tall = sum([row.height for row in group])
        if height < tall <= height / smallest:
            group, tall = [stack(group).within(width, height)], height
        # A group that must break anyway starts here, unless only its first lines would fit.
        if used and used + space + (tall if tall <= height else height / 3) > height:
            pages.append([Box(width, 0)])
            used = 0
        for row in (gap(space), *group) if used else group:
            row = row.within(width, height)
            if used + row.height > height + 0.01:
                if not row.operators:
                    continue
                pages.append([Box(width, 0)])
                used = 0
            pages[-1].append(row)
            used += row.height
    return pages
