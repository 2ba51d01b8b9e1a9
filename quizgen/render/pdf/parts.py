"""A question as passages: its stem, then each lettered group. Exams, solutions and feedback each add to them."""

from collections.abc import Callable, Mapping

from quizgen.answers.arrangement import Arrangement
from quizgen.model.blanks import filled_blanks
from quizgen.model.content import BOLD, FORMULA, Blocks, Span, Spans
from quizgen.model.question import Part, Question
from quizgen.render.pdf.arrangements import listing_rows
from quizgen.render.pdf.bilingual import paired_rows
from quizgen.render.pdf.boxes import Box, spaced
from quizgen.render.pdf.layout import Layout
from quizgen.render.pdf.points import with_points
from quizgen.render.pdf.questions import indented, option_rows

_LETTER_INDENT = 2.1

Shown = Callable[[Question, Part], Spans]
"""What stands in a blank, in the question or in its translation."""
Below = Callable[[Part, float], list[Box]]
"""The rows that follow a part's wording and options, given their width."""


def part_passages(
    layout: Layout,
    question: Question,
    translation: Question | None,
    width: float,
    shown: Shown,
    below: Below,
    points: Callable[[Part], float] | None = None,
    solved: bool = False,
) -> list[list[Box]]:
    """The stem, and a passage for each letter. `points` go in a gutter beyond `width`. `solved` fills right options."""
    em = layout.em
    other = translation or question
    counterparts = {part.id: part for part in other.parts}
    labels = question.labels

    def filled(version: Question, blocks: Blocks) -> Blocks:
        parts = {part.id: part for part in version.parts if part.is_blank}
        return filled_blanks(blocks, lambda name: shown(version, parts[name])) if parts else blocks

    def passage(wording: Blocks, translated: Blocks, parts: tuple[Part, ...], wide: float) -> list[Box]:
        listing: list[Box] = []
        if parts and isinstance(answer := parts[0].answer, Arrangement):
            counterpart = counterparts[parts[0].id].answer
            assert isinstance(counterpart, Arrangement)
            wording, translated = answer.stem(wording), counterpart.stem(translated)
            listing = listing_rows(layout, answer, counterpart, wide)
        second = filled(other, translated) if translated != wording else None
        pieces = [paired_rows(layout, filled(question, wording), second, wide), listing]
        pieces += [
            _options(layout, part, counterparts[part.id], labels.get(part.id, ""), wide, solved) for part in parts
        ]
        return [*spaced(filter(None, pieces), 0.45 * em), *[row for part in parts for row in below(part, wide)]]

    groups, others = question.groups, other.groups
    own = question.parts if not groups else () if groups[0].letter else groups[0].parts
    passages = [passage(question.prompt, other.prompt, own, width) or [Box(width, layout.leading)]]
    for group, counterpart in zip(groups, others, strict=True):
        if group.letter:
            rows = passage(group.wording, counterpart.wording, group.parts, width - _LETTER_INDENT * em)
            rows = indented(
                layout, layout.label((Span(f"({group.letter})", FORMULA | BOLD),)), _LETTER_INDENT * em, rows
            )
            if points:
                rows[0] = with_points(layout, layout.row(rows[0], width), sum(map(points, group.parts)))
            passages.append(rows)
    return passages


def answered_passages(
    layout: Layout, question: Question, width: float, shown: Mapping[str, Spans], below: Below
) -> list[list[Box]]:
    """The passages of a question whose blanks hold what is `shown` for their parts' ids."""
    return part_passages(layout, question, None, width, lambda _, part: shown[part.id], below)


def _options(layout: Layout, part: Part, counterpart: Part, label: str, width: float, solved: bool) -> list[Box]:
    """A blank's options stand apart from it, so they carry its label."""
    if not (options := part.answer.options):
        return []
    indent = 2.8 * layout.em * part.is_blank
    right = [option.label for option in options if option.correct and solved]
    rows = option_rows(
        layout, options, width - indent, right, counterpart.answer.options, part.answer.kind == "several"
    )
    return layout.hanging(layout.label((Span(f"({label})", FORMULA),)), indent, rows) if indent else rows
