"""A question that is answered in the booklet itself: its wording, with a place for each answer."""

from quizgen.exams.paper import Item
from quizgen.model.blanks import blanks_in, tables_in
from quizgen.model.content import FORMULA, Spans, Table
from quizgen.model.question import Part, Question
from quizgen.render.pdf.answer_places import answer_rows, blank_place, rows_below_blanks
from quizgen.render.pdf.blank_tables import TooWide
from quizgen.render.pdf.boxes import Box
from quizgen.render.pdf.inline import Blank
from quizgen.render.pdf.layout import LARGE_PRINT, Layout
from quizgen.render.pdf.parts import part_passages


class WideTable(Exception):
    """A template's table that is `excess` points wider than the page once its cells have their boxes."""

    def __init__(self, template: str, lang: str, table: Table, excess: float, large_print: bool) -> None:
        super().__init__(template, lang, table, excess, large_print)
        self.template, self.lang, self.table, self.excess, self.large_print = template, lang, table, excess, large_print


def booklet_passages(layout: Layout, number: int, item: Item, width: float) -> list[list[Box]]:
    """A question with a place for each answer. A translation only names the blanks. Raises `WideTable`."""
    question, labels = item.question, item.question.labels
    cells = set(blanks_in(tables_in(question.open_wording))) if question.has_blanks else set()
    ends = {group.parts[-1].id: group.parts for group in question.groups}

    def blank(version: Question, part: Part) -> Spans:
        label, in_table = f"({labels[part.id]})", part.id in cells
        if version is not question:
            return (Blank(label, FORMULA, part.id),)
        named = not in_table or part.answer.options
        return (blank_place(layout, number, item, part, label if named else "", in_table),)

    def place(part: Part, wide: float) -> list[Box]:
        if not part.is_blank:
            return answer_rows(layout, number, item, part, wide)
        return rows_below_blanks(layout, item, ends[part.id], wide) if part.id in ends else []

    try:
        return part_passages(layout, question, item.translation, width, blank, place, item.points_of)
    except TooWide as wide:
        table = next(each for each in tables_in(question.open_wording) if wide.part in blanks_in([each]))
        raise WideTable(question.template, question.lang, table, wide.excess, layout.em >= LARGE_PRINT) from None
