"""Fitting a copy's cover and questions to a number of pages, so that copies are equally long."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from quizgen.exams.paper import Copy, Cover, Item
from quizgen.exams.timing import ExtraTime
from quizgen.model.content import BOLD
from quizgen.model.phrases import Phrase
from quizgen.render.pdf.booklet import Body, QuestionPages, question_pages, spare_body
from quizgen.render.pdf.boxes import gap, rule, stack
from quizgen.render.pdf.cover import cover_groups, heading_rows
from quizgen.render.pdf.items import item_groups
from quizgen.render.pdf.layout import LARGE_PRINT, Layout
from quizgen.render.pdf.pages import body_height, booklet_height, page_bodies
from quizgen.render.pdf.paper_text import formula_rows, section_headings
from quizgen.render.pdf.writing import LINE_GREY, line_height
from quizgen.render.pdf.xobjects import shared

WORKING_SPACE = Phrase("Working space")
NOT_MARKED = Phrase("Use this page for rough work. Nothing on it is marked.")
_ROOMY, _TIGHT = 1.5, 0.9
"""Ems between questions."""
_SMALLER_TYPE = (10, 9.5)
USUAL_SETTINGS = 2
"""How many of a copy's `settings` keep the full size of type."""


class Front(Struct, frozen=True):
    """All of a copy that comes before its answer sheets."""

    layout: Layout
    """In the copy's language and size of print."""
    cover: Cover
    copy: Copy
    on_sheet: bool
    """Whether an answer sheet follows."""
    extra_time: ExtraTime | None = None

    def lengths(self) -> Iterator[int]:
        """The pages that it needs in each setting, from the roomiest to the tightest."""
        besides = len(self._cover_bodies(0)) + self._needs_spare
        return (besides + len(each.pages) for each in self._settings())

    def bodies(self, length: int, after: int) -> list[Body]:
        """`length` pages, or more if even the tightest setting needs more. `after` more pages end the copy."""
        cover = self._cover_bodies(length + after)
        for setting in self._settings():
            if len(cover) + len(setting.pages) + self._needs_spare <= length:
                break
        questions = setting.bodies()
        filler = spare_body(self.layout) if setting.coded else _working_body(self.layout)
        return [*cover, *questions, *[filler] * max(length - len(cover) - len(questions), self._needs_spare)]

    @property
    def _needs_spare(self) -> bool:
        """Whether an answer may outgrow its space, in an exam long enough for a cover."""
        parts = (part for item in self.copy.items for part in item.question.parts)
        written = any(item.form == "written" and item.lines > 1 for item in self.copy.items)
        return self.cover.own_page and (written or any(part.answer.needs_person for part in parts))

    def _cover_bodies(self, pages: int) -> list[Body]:
        if not self.cover.own_page:
            return []
        groups = cover_groups(self.layout, self.cover, self.copy, self.on_sheet, self.extra_time, pages)
        # In a booklet that is scanned, the cover says whose it is, so it has a code too.
        layout, coded = self.layout, not all(item.is_bubbled for item in self.copy.items)
        space, height = 1.8 * layout.em, booklet_height(layout) if coded else None
        bodies = page_bodies(layout, groups, space, height)
        if len(bodies) > 1:
            # As one group, it shrinks a little where that keeps it on one page.
            whole = [row for group in groups for row in (*group, gap(space / 2))]
            bodies = min(bodies, page_bodies(layout, [whole], space, height), key=len)
        return [Body(layout, body, coded) for body in bodies]

    def _settings(self) -> Iterator[QuestionPages]:
        """The question pages, set ever more tightly. Large print keeps its size."""
        cover, copy = self.cover, self.copy
        items = copy.items if self.on_sheet else tuple(map(_without_sheet, copy.items))
        for size in (self.layout.em, *(() if self.layout.em >= LARGE_PRINT else _SMALLER_TYPE)):
            page = self.layout.variant(copy.lang, size)
            groups = item_groups(page, items, headings=section_headings(page, cover.wording))
            if not cover.own_page:
                groups.insert(0, heading_rows(page, cover, copy, self.on_sheet, self.extra_time))
            groups += filter(None, [formula_rows(page, cover.wording)])
            spaces = (_ROOMY, _TIGHT) if page is self.layout else (_TIGHT,)
            yield from question_pages(page, groups, [space * page.em for space in spaces])


def _without_sheet(item: Item) -> Item:
    """A number that has no grid to be marked in gets a line."""
    return replace(item, form="written", lines=1) if item.form == "number" else item


@lru_cache(maxsize=16)
def _working_body(layout: Layout) -> Body:
    """A ruled page for a copy that takes no answer in its booklet."""
    width, margin = layout.style.text_width, layout.style.margin
    head = stack([*layout.say(WORKING_SPACE, width, 1.3, BOLD), *layout.say(NOT_MARKED, width, 0.88)])
    line = stack([gap(line_height(layout)), rule(width, 0.4, LINE_GREY)])
    lines = [line] * int((body_height(layout) - head.height) // line.height)
    return Body(layout, shared(stack([head, *lines])).at(margin, margin))
