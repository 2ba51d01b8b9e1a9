"""Tables that are too wide to be filled in on paper, as faults at their line of a template."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache

from quizgen.bank.tables import table_location
from quizgen.bank.template import Template
from quizgen.exams.paper import Item
from quizgen.exams.set.blueprint import Section
from quizgen.exams.set.forms import slot_for
from quizgen.exams.set.outline import Slot
from quizgen.model.blanks import blanks_in, tables_in
from quizgen.model.phrases import Message
from quizgen.questions.build import build_question
from quizgen.render.pdf.booklet_questions import WideTable, booklet_passages
from quizgen.render.pdf.layout import Layout, PageStyle
from quizgen.render.pdf.questions import body_width
from quizgen.render.pdf.text import Typesetter

_DRAWS = 10
_POINTS_TO_THE_MILLIMETRE = 72 / 25.4


@contextmanager
def locating_wide_tables(templates: Mapping[str, Template]) -> Iterator[None]:
    """Turns a table that the printer refuses into an error that names its file and line. `templates` are by id."""
    try:
        yield
    except WideTable as wide:
        raise table_location(templates[wide.template], wide.table, wide.lang).error(
            "with a box for each character, this table is {excess} mm too wide for {page}. "
            "Split it, swap its rows and columns, or leave fewer of its columns blank.",
            excess=math.ceil(wide.excess / _POINTS_TO_THE_MILLIMETRE),
            page=Message("a page in large print") if wide.large_print else Message("the page"),
        ) from None


def check_table_widths(template: Template) -> None:
    """Lays a few draws out on A4, the narrower paper, in each of the template's languages."""
    if not template.in_parts or not isinstance(slot := slot_for(template, Section(), 0, ""), Slot):
        return
    with locating_wide_tables({template.id: template}):
        for lang in template.languages:
            for seed in range(_DRAWS):
                question = build_question(template, seed, lang, explained=False)
                if blanks_in(tables_in(question.open_wording)):
                    item, layout = Item(slot=1, question=question, form="parts", boxes=slot.boxes), _layout(lang)
                    booklet_passages(layout, 1, item, body_width(layout))


@cache
def _layout(lang: str) -> Layout:
    return Layout(Typesetter(), PageStyle(), lang)
