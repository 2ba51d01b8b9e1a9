"""A copy's questions as an exam sets them: under headings, with their points, directions and working space."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from quizgen.answers.arrangement import Arrangement
from quizgen.answers.written import WrittenAnswer
from quizgen.exams.paper import Item
from quizgen.model.content import BOLD, ITALIC, Span
from quizgen.model.phrases import Phrase
from quizgen.render.pdf.answer_places import box_directions, written_rows
from quizgen.render.pdf.booklet_questions import booklet_passages
from quizgen.render.pdf.boxes import Box, gap, rule, stack
from quizgen.render.pdf.layout import LARGE_PRINT, Layout
from quizgen.render.pdf.pages import Opening, Sequel, booklet_height
from quizgen.render.pdf.places import takes_answer
from quizgen.render.pdf.points import POINTS_GUTTER, points_text, with_points
from quizgen.render.pdf.questions import (
    NOTE_SCALE,
    PASSAGE_SPACE,
    body_width,
    numbered,
    question_passages,
    takes_several,
    unnumbered,
)
from quizgen.render.pdf.solutions import solution_passages
from quizgen.render.pdf.writing import line_height

DIRECTIONS = {
    "several": Phrase("Mark every right option."),
    "number": Phrase("Mark the digits on the answer sheet."),
    "short": Phrase("Answer here."),
    "written": Phrase("Answer here, and show your working."),
}
PENALTY = Phrase("Points off for a wrong answer: `{points}`.")
CONTINUED = Phrase("Question `{number}`, continued")
_IN_BOOKLET = ("boxes", "parts", "written")
_LONG = 0.35
"""A question in parts that takes more than this share of a page may break between them."""


def shows_points(items: Sequence[Item]) -> bool:
    return any(item.points != 1 or item.form == "parts" for item in items)


def common_penalty(items: Sequence[Item]) -> float:
    """The penalty that every question on the answer sheet has, or 0. It is stated once, on the cover."""
    penalties = {item.penalty for item in items if item.form not in _IN_BOOKLET}
    return penalties.pop() if len(penalties) == 1 else 0


def item_groups(
    layout: Layout, items: Sequence[Item], solved: bool = False, headings: Mapping[int, Box] = {}
) -> list[list[Box]]:
    """The rows of each question, or of each letter of a long one.

    A heading belongs to its first question, so that it never ends a page. `headings` are by that question's number,
    and take the place of its section's plain title.
    """
    marked, penalty = shows_points(items), common_penalty(items)
    gutter = POINTS_GUTTER * layout.em * marked
    width = body_width(layout) - gutter
    groups, section, explained = [], "", solved
    for number, item in enumerate(items, 1):
        if solved:
            passages = solution_passages(layout, item, width)
        else:
            on_cover = penalty and item.form not in _IN_BOOKLET
            passages = _passages(layout, number, item, width, 0 if on_cover else item.penalty)
        first, *sequels = (
            _split(layout, number, passages) if item.question.in_parts else [numbered(layout, number, passages)]
        )
        if marked:
            row = layout.row(first[0], layout.style.text_width - gutter)
            first[0] = with_points(layout, row, item.points, BOLD * item.question.in_parts)
        above = []
        if number in headings:
            above.append(headings[number])
        elif item.section and item.section != section:
            above.append(_section(layout, item.section))
        if not explained and item.boxes:
            kinds = frozenset([part.answer.kind for each in items if each.boxes for part in each.question.parts])
            above.append(box_directions(layout, kinds))
            explained = True
            # Directions may end a page, where the question would otherwise be cut in two.
            if layout.em >= LARGE_PRINT and sum([row.height for row in (*above, *first)]) > booklet_height(layout):
                groups.append(above)
                above = []
        section = item.section
        groups += [Opening([*above, *first], _continued(layout, number)), *sequels]
    return groups


def _split(layout: Layout, number: int, passages: list[list[Box]]) -> list[list[Box]]:
    """A short question whole. A long one in a group for each letter, with the stem above the first if both fit."""
    passages = [passage for passage in passages if passage]
    heights, page = [sum([row.height for row in passage]) for passage in passages], booklet_height(layout)
    if sum(heights) <= _LONG * page:
        return [numbered(layout, number, passages)]
    stem_stands_alone = sum(heights[:2]) > 0.8 * page or any(takes_answer(row.operators) for row in passages[0])
    kept = 1 if stem_stands_alone else 2
    space, heading = PASSAGE_SPACE * layout.em, _continued(layout, number)
    sequels = [Sequel(unnumbered(layout, passage), space, heading) for passage in passages[kept:]]
    return [numbered(layout, number, passages[:kept]), *sequels]


@lru_cache(maxsize=256)
def _continued(layout: Layout, number: int) -> Box:
    words = layout.phrase(CONTINUED, NOTE_SCALE, BOLD, number=number)
    return stack([layout.row(words, layout.style.text_width), gap(0.6 * layout.em)])


def _passages(layout: Layout, number: int, item: Item, width: float, penalty: float) -> list[list[Box]]:
    question = item.question
    if item.form in ("boxes", "parts") or isinstance(question.answer, Arrangement | WrittenAnswer):
        passages = booklet_passages(layout, number, item, width)
        working = [gap(line_height(layout))] * item.lines if question.in_parts else []
        passages[-1] += [*_directions(layout, "", penalty, width), *working]
        return passages
    prompt, options = question_passages(layout, question, item.translation, width, item.form == "several")
    # A question with several right options says so itself.
    form: str = "" if takes_several(question) else item.form
    if form == "written" and item.lines == 1:
        form = "short"
    if item.form == "written":
        space = written_rows(layout, number, question.parts[0], item.lines, width)
    else:
        space = [gap(line_height(layout))] * item.lines
    # Options that went over the page could be missed, so they go over together.
    if options and sum([row.height for row in options]) < booklet_height(layout) / 2:
        options = [stack(options, layout.right_to_left)]
    return [[*prompt, *_directions(layout, form, penalty, width)], options, space]


@lru_cache(maxsize=256)
def _directions(layout: Layout, form: str, penalty: float, width: float) -> list[Box]:
    phrases = filter(None, [DIRECTIONS.get(form), PENALTY if penalty else None])
    points = points_text(penalty)
    rows = [row for phrase in phrases for row in layout.say(phrase, width, NOTE_SCALE, ITALIC, points=points)]
    return [gap(0.2 * layout.em), *rows] if rows else []


@lru_cache(maxsize=256)
def _section(layout: Layout, title: str) -> Box:
    width, em = layout.style.text_width, layout.em
    lines = layout.paragraph((Span(title, BOLD),), width, 1.2)
    return stack([gap(0.2 * em), *lines, gap(0.1 * em), rule(width, 0.5), gap(0.8 * em)])
