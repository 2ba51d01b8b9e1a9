"""A copy's questions as an exam sets them: under headings, with their points, directions and working space."""

from collections.abc import Sequence
from functools import lru_cache

from quizgen.exams.paper import Item
from quizgen.model.content import BOLD, FORMULA, ITALIC, Span
from quizgen.model.phrases import Phrase
from quizgen.render.pdf.boxes import Box, gap, rule, stack
from quizgen.render.pdf.layout import Layout
from quizgen.render.pdf.questions import (
    NOTE_SCALE,
    body_width,
    numbered,
    question_passages,
    solution_passages,
    takes_several,
)
from quizgen.render.pdf.writing import line_height, ruled_lines

DIRECTIONS = {
    "several": Phrase("Mark every right option."),
    "number": Phrase("Mark the digits on the answer sheet."),
    "short": Phrase("Answer here."),
    "written": Phrase("Answer here, and show your working."),
}
PENALTY = Phrase("Points off for a wrong answer: `{points}`.")
POINTS_GUTTER = 2.8
"""The ems at the end of a line that are kept for its points."""


def points_text(points: float) -> str:
    return f"{round(points, 2):g}"


def shows_points(items: Sequence[Item]) -> bool:
    return any(item.points != 1 for item in items)


def common_penalty(items: Sequence[Item]) -> float:
    """The penalty that every question on the answer sheet has, or 0. It is stated once, on the cover."""
    penalties = {item.penalty for item in items if item.form != "written"}
    return penalties.pop() if len(penalties) == 1 else 0


def item_groups(layout: Layout, items: Sequence[Item], solved: bool = False) -> list[list[Box]]:
    """The rows of each question. A heading belongs to its first question, so that it never ends a page."""
    with_points, penalty = shows_points(items), common_penalty(items)
    width = body_width(layout) - (POINTS_GUTTER * layout.em if with_points else 0)
    groups, section = [], ""
    for number, item in enumerate(items, 1):
        several = item.form == "several"
        if solved:
            passages = solution_passages(layout, item.question, item.translation, width, several)
        else:
            prompt, options = question_passages(layout, item.question, item.translation, width, several)
            # A question with several right options says so itself.
            form: str = "" if takes_several(item.question) else item.form
            if form == "written" and item.lines == 1:
                form = "short"
            directions = _directions(layout, form, 0 if penalty else item.penalty, width)
            passages = [[*prompt, *directions], options, _working_space(layout, number, item, width)]
        rows = numbered(layout, number, passages)
        if with_points:
            rows[0] = _with_points(layout, rows[0], item.points)
        if item.section and item.section != section:
            rows = [_section(layout, item.section), *rows]
        section = item.section
        groups.append(rows)
    return groups


def points_label(layout: Layout, points: float) -> Box:
    label = layout.label((Span(f"[{points_text(points)}]", FORMULA),), 0.9)
    return label.within((POINTS_GUTTER - 0.3) * layout.em)


def _with_points(layout: Layout, row: Box, points: float) -> Box:
    width, label = layout.style.text_width, points_label(layout, points)
    x = 0 if layout.right_to_left else width - label.width
    return Box(width, row.height, layout.row(row, width).operators + label.at(x, (layout.leading - label.height) / 2))


@lru_cache(maxsize=256)
def _directions(layout: Layout, form: str, penalty: float, width: float) -> list[Box]:
    phrases = filter(None, [DIRECTIONS.get(form), PENALTY if penalty else None])
    points = points_text(penalty)
    rows = [row for phrase in phrases for row in layout.say(phrase, width, NOTE_SCALE, ITALIC, points=points)]
    return [gap(0.2 * layout.em), *rows] if rows else []


def _working_space(layout: Layout, number: int, item: Item, width: float) -> list[Box]:
    if item.form == "written":
        return ruled_lines(layout, number, "", item.lines, width)
    return [gap(line_height(layout))] * item.lines


@lru_cache(maxsize=256)
def _section(layout: Layout, title: str) -> Box:
    width, em = layout.style.text_width, layout.em
    lines = layout.paragraph((Span(title, BOLD),), width, 1.2)
    return stack([gap(0.2 * em), *lines, gap(0.1 * em), rule(width, 0.5), gap(0.8 * em)])
