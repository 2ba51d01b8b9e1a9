"""The things to match or to put in order, as they are printed."""

from collections.abc import Sequence

from quizgen.answers.arrangement import Arrangement
from quizgen.answers.matching import MatchingAnswer
from quizgen.model.content import BOLD, FORMULA, Blocks, Paragraph, Span
from quizgen.model.phrases import Phrase
from quizgen.render.pdf.bilingual import paired_rows
from quizgen.render.pdf.boxes import Box, beside, rule, spaced, stack
from quizgen.render.pdf.layout import Layout
from quizgen.render.pdf.pages import booklet_height

EACH_CHOICE = Phrase("Each number may be used once, more than once or not at all.")


def listing_rows(layout: Layout, answer: Arrangement, translation: Arrangement, width: float) -> list[Box]:
    """Each entry once, in every language of the page. Short items to match stand beside their choices."""
    numbers = [str(number) for number in range(1, len(answer.choices) + 1)]
    if not isinstance(answer, MatchingAnswer) or not isinstance(translation, MatchingAnswer):
        return _entries(layout, numbers, answer.choices, translation.choices, width)

    def lists(wide: float) -> list[list[Box]]:
        items = _entries(layout, answer.letters, answer.items, translation.items, wide)
        return [items, _entries(layout, numbers, answer.choices, translation.choices, wide)]

    em = layout.em
    caption = paired_rows(layout, (Paragraph(answer.caption),), (Paragraph(translation.caption),), width)
    if all(isinstance(block, Paragraph) for block in (*answer.items, *answer.choices)):
        first, second = map(stack, lists(width / 2 - em - 0.25))
        if (height := max(first.height, second.height)) < booklet_height(layout) / 2:
            both = beside([first, rule(0.5, height, grey=0.6), second], em, layout.right_to_left)
            return spaced([layout.say(EACH_CHOICE, width), [both]], 0.4 * em)
    items, choices = lists(width)
    return spaced([items, caption, choices], 0.4 * em)


def _entries(layout: Layout, labels: Sequence[str], blocks: Blocks, others: Blocks, width: float) -> list[Box]:
    indent = 1.9 * layout.em
    entries = []
    for label, block, other in zip(labels, blocks, others, strict=True):
        marker = layout.label((Span(label, BOLD | FORMULA), Span(".", BOLD)))
        entries.append([stack(layout.hanging(marker, indent, paired_rows(layout, (block,), (other,), width - indent)))])
    return spaced(entries, 0.25 * layout.em)
