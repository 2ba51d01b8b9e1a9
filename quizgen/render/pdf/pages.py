"""Rows onto pages, with a footer on each."""

from collections.abc import Iterable, Sequence

from quizgen.model.content import BOLD, Span, Spans
from quizgen.model.phrases import Phrase
from quizgen.render.pdf.blocks import bold
from quizgen.render.pdf.boxes import Box, gap, rule, stack
from quizgen.render.pdf.finished import Page as Page
from quizgen.render.pdf.finished import page_of as page_of
from quizgen.render.pdf.layout import Layout

PAGE_OF = Phrase(en="Page {page} of {pages}", ar="صفحة {page} من {pages}")
_SMALLEST_SCALE = 0.75
"""How far a group may shrink to stay on one page. Below that it is harder to read than to turn the page."""
_FOOTER_SCALE = 0.82


def heading(layout: Layout, title: str, corner: Spans, subtitle: Spans = ()) -> list[Box]:
    """The top of a first page."""
    width = layout.style.text_width
    tag = layout.label(bold(corner), 1.15)
    titles = stack(layout.paragraph((Span(title, BOLD),), width - tag.width - 2 * layout.em, 1.65))
    return [layout.ends(titles, tag, width), *(layout.paragraph(subtitle, width) if subtitle else ())]


def paginate(layout: Layout, groups: Iterable[Sequence[Box]], footer: Spans, space: float) -> list[Page]:
    """Each group of rows stays on one page, unless no page can hold it. `space` goes between groups."""
    style = layout.style
    width, foot = style.text_width, style.paper[1] - 0.65 * style.margin - layout.leading - layout.em / 4
    bodies = _fill(groups, width, foot - style.margin - layout.em, space)
    pages = []
    for number, body in enumerate(bodies, 1):
        count = layout.label(PAGE_OF.spans(layout.lang, page=number, pages=len(bodies)), _FOOTER_SCALE)
        line = layout.ends(layout.label(footer, _FOOTER_SCALE), count, width)
        bottom = stack([rule(width, 0.4, grey=0.4), gap(layout.em / 4), line])
        operators = stack(body, layout.right_to_left).at(style.margin, style.margin) + bottom.at(style.margin, foot)
        pages.append(page_of(style.paper, operators))
    return pages


def _fill(groups: Iterable[Sequence[Box]], width: float, height: float, space: float) -> list[list[Box]]:
    # Each page starts with an empty box of the full width, which shrunken rows align with.
    pages, used = [[Box(width, 0)]], 0.0
    for group in groups:
        tall = sum([row.height for row in group])
        if height < tall <= height / _SMALLEST_SCALE:
            group, tall = [stack(group).within(width, height)], height
        if used and used + space + tall > height and tall <= height:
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
