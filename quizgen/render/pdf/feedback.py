"""One student's feedback: their marks, and what went wrong in each answer that lost points."""

from collections.abc import Sequence

from quizgen.exams.manifest import Header
from quizgen.exams.paper import Copy, Cover, Item
from quizgen.exams.results import BookletAnswer, GradedAnswer, GradedCopy
from quizgen.model.content import BOLD, FORMULA, Span, Spans, bold
from quizgen.model.phrases import Phrase
from quizgen.model.question import Question, name_mistakes
from quizgen.render.pdf.blocks import numeral, rows_of
from quizgen.render.pdf.boxes import Box, gap, rectangle
from quizgen.render.pdf.cover import title_rows, underline
from quizgen.render.pdf.document import Page
from quizgen.render.pdf.exam import copy_footer, whose
from quizgen.render.pdf.layout import LARGE_PRINT, Layout
from quizgen.render.pdf.marked_parts import (
    ALSO_ACCEPTED,
    LEFT_BLANK,
    MISTAKE,
    POINTS,
    POINTS_SET,
    RIGHT,
    YOURS,
    has_own_total,
    marked_passages,
)
from quizgen.render.pdf.pages import FOOTER_SCALE, blank_body, dotted, footed, page_bodies
from quizgen.render.pdf.points import points_text
from quizgen.render.pdf.questions import NOTE_SCALE, body_width, numbered, option_rows
from quizgen.render.pdf.solutions import WORKING

FEEDBACK = Phrase("Feedback")
SCORE = Phrase("Score: `{score}` out of `{maximum}`")
LEGEND = Phrase("Each question with your answer and points. The shaded ones are explained below.")
OPTION_LEGEND = Phrase("There, a filled letter is one that you marked, and a tick stands by each right option.")
ALL_RIGHT = Phrase("Every answer is right.")
TOTAL_SET = Phrase("Your instructor set this score, so it need not be the sum of the points below.")
FLOORED = Phrase("A score never goes below zero.")
VOID = Phrase("void")
VOIDED = Phrase("This question was withdrawn. It counts neither for you nor against you.")
REKEYED = Phrase("The key to this question was corrected after printing. Ignore any earlier solution to it.")
OR = Phrase(" or ")
JUST_ONE = Phrase("You marked several options, and this question takes one.")
REWEIGHTED = Phrase("Your instructor changed what these questions are worth, for everyone: `{questions}`.")
_SHORT_ANSWER = 6


def feedback_pages(
    layout: Layout, exam: Header, printed: Copy, graded: GradedCopy, two_sided: bool = True
) -> tuple[list[Page], str]:
    """The pages and their bookmark. If `two_sided`, an even number, so that no leaf is shared by two students."""
    # The manifest has a bilingual copy's questions in its first language.
    page = layout.variant(graded.lang.partition("+")[0], LARGE_PRINT if printed.large_print else layout.style.type_size)
    cover, width = Cover(exam.title, exam.date, exam.course), page.style.text_width
    name = whose(graded.copy, graded.student, page.lang)
    top = [*title_rows(page, cover, FEEDBACK), gap(0.4 * page.em), *page.paragraph(bold(name), width, 1.05)]
    groups = [
        [*top, *underline(page), gap(page.em), *_summary(page, printed, graded)],
        *_details(page, printed, graded),
    ]
    bodies = page_bodies(page, groups, 1.7 * page.em)
    bodies += [blank_body(page)] * (two_sided and len(bodies) % 2)
    footer = page.label(copy_footer(page, cover, graded.copy, graded.student, FEEDBACK.spans(page.lang)), FOOTER_SCALE)
    pages = [footed(page, body, footer, number, len(bodies)) for number, body in enumerate(bodies, 1)]
    return pages, "".join([span.text for span in name])


def _needs_explaining(answer: GradedAnswer) -> bool:
    if isinstance(answer, BookletAnswer) and any(part.follows_through for part in answer.parts):
        return True
    if answer.voided or answer.rekeyed:
        return True
    return answer.earned < answer.possible if answer.form == "written" else answer.amended or not answer.correct


def _is_reweighted(item: Item, answer: GradedAnswer) -> bool:
    parts = zip(item.question.parts, answer.parts, strict=True) if isinstance(answer, BookletAnswer) else ()
    void = sum([item.points_of(part) for part, graded in parts if graded.voided])
    return not answer.voided and abs(item.points - void - answer.possible) > 0.001


def _summary(layout: Layout, printed: Copy, graded: GradedCopy) -> list[Box]:
    width, em, answers = layout.style.text_width, layout.em, graded.answers
    assert graded.score is not None
    rows = layout.say(SCORE, width, 1.4, BOLD, score=points_text(graded.score), maximum=points_text(graded.maximum))
    if graded.overridden:
        rows += layout.say(TOTAL_SET, width)
    elif sum([answer.earned for answer in answers]) < -0.005:
        rows += layout.say(FLOORED, width)
    if not answers:
        return rows
    reweighted = [str(each.number) for each in answers if _is_reweighted(printed.items[each.number - 1], each)]
    if reweighted:
        rows += layout.say(REWEIGHTED, width, questions=", ".join(reweighted))
    rows += layout.say(LEGEND if any(map(_needs_explaining, answers)) else ALL_RIGHT, width, NOTE_SCALE)
    if any(_needs_explaining(each) and not each.voided and each.form in ("single", "several") for each in answers):
        rows += layout.say(OPTION_LEGEND, width, NOTE_SCALE)
    across = layout.columns_that_fit(7.5 * em, width)
    for row in layout.columns(len(answers), across, width, lambda index, room: _mark(layout, answers[index], room)):
        rows += [gap(0.25 * em), row]
    return rows


def _mark(layout: Layout, answer: GradedAnswer, width: float) -> Box:
    fits = answer.form not in ("written", "parts") and (answer.form != "boxes" or len(answer.response) <= _SHORT_ANSWER)
    response = Span(answer.response or "–" if fits else "", FORMULA)
    given = layout.label((*numeral(answer.number, BOLD), Span(" "), response), 0.9)
    share = (Span(f"{_signed(answer.earned)}/{points_text(answer.possible)}", FORMULA),)
    margin = 0.4 * layout.em
    row = layout.ends(given, layout.label(VOID.spans(layout.lang) if answer.voided else share, 0.9), width - 2 * margin)
    frame = rectangle(0, 0, width, row.height + margin, line=0.3, fill=0.86 if _needs_explaining(answer) else None)
    return Box(width, row.height + margin, f"{frame}0 g {row.at(margin, margin / 2)}")


def _signed(points: float) -> str:
    return points_text(points or 0).replace("-", "−")


def _details(layout: Layout, printed: Copy, graded: GradedCopy) -> list[list[Box]]:
    return [
        numbered(layout, answer.number, _parts(layout, printed.items[answer.number - 1].question, answer))
        for answer in graded.answers
        if _needs_explaining(answer)
    ]


def _parts(layout: Layout, question: Question, answer: GradedAnswer) -> list[list[Box]]:
    width = body_width(layout)
    if answer.voided:
        return [rows_of(layout, question.wording, width), layout.say(VOIDED, width, 1, BOLD)]
    if isinstance(answer, BookletAnswer):
        return _booklet_passages(layout, question, answer)
    prompt = rows_of(layout, question.prompt, width)
    parts = [
        prompt,
        option_rows(layout, question.options, width, answer.labels, square=answer.form == "several", ticked=answer.key),
        [*layout.paragraph(bold(_verdict(layout.lang, answer)), width), *_remarks(layout, answer)],
    ]
    if answer.correct:
        return parts
    if answer.rekeyed or not question.solution:
        return [*parts, _mistake_rows(layout, question, answer)]
    working = [*layout.say(WORKING, width, 1, BOLD), *rows_of(layout, question.solution, width)]
    return [*parts, _mistake_rows(layout, question, answer), working]


def _booklet_passages(layout: Layout, question: Question, answer: BookletAnswer) -> list[list[Box]]:
    width = body_width(layout)
    total = POINTS.spans(layout.lang, earned=_signed(answer.earned), possible=points_text(answer.possible))
    closing = [*layout.paragraph(bold(total), width)] if question.in_parts or has_own_total(answer) else []
    closing += layout.say(POINTS_SET, width) if answer.overridden else []
    closing += layout.say(REKEYED, width) if answer.rekeyed else []
    working = [] if answer.correct or answer.rekeyed else rows_of(layout, question.solution, width)
    titled = [*layout.say(WORKING, width, 1, BOLD), *working] if working else []
    return [*marked_passages(layout, question, answer, width), closing, titled]


def _verdict(lang: str, answer: GradedAnswer) -> Spans:
    points = POINTS.spans(lang, earned=_signed(answer.earned), possible=points_text(answer.possible))
    if answer.form == "written":
        return dotted(RIGHT.spans(lang, answer=_either(lang, answer.key)) if answer.rekeyed else (), points)
    yours = LEFT_BLANK.spans(lang) if answer.blank else YOURS.spans(lang, answer=answer.response)
    key = _either(lang, [", ".join(answer.key)] if answer.form == "several" else answer.key)
    return dotted(yours, RIGHT.spans(lang, answer=key) if key else (), points)


def _either(lang: str, texts: Sequence[str]) -> Spans:
    joiner = OR.spans(lang)
    return tuple([span for text in texts for span in (*joiner, Span(text, FORMULA))][len(joiner) :])


def _remarks(layout: Layout, answer: GradedAnswer) -> list[Box]:
    remarks = {
        REKEYED: answer.rekeyed,
        ALSO_ACCEPTED: (answer.form in ("single", "number") and len(answer.key) > 1) or _widened(answer),
        POINTS_SET: answer.overridden and answer.form != "written",
        JUST_ONE: answer.form == "single" and len(answer.labels) > 1 and not answer.correct,
    }
    return [row for phrase, applies in remarks.items() if applies for row in layout.say(phrase, body_width(layout))]


def _widened(answer: GradedAnswer) -> bool:
    return answer.form == "several" and answer.amended and not answer.rekeyed and not answer.overridden


def _mistake_rows(layout: Layout, question: Question, answer: GradedAnswer) -> list[Box]:
    if not answer.explanations or not set(answer.mistakes) <= set(question.mistakes):
        return []
    width, mistakes = body_width(layout), {each: question.mistakes[each] for each in answer.mistakes}
    ways = [[mistakes[each] for each in way] for way in answer.explanations]
    # Each wrong pick among several has a mistake of its own, and those are not alternatives.
    lines = [[way] for way in ways] if len(answer.labels) > 1 else [ways]
    names = [layout.say(MISTAKE, width, 1, BOLD, mistakes=name_mistakes(line, layout.lang)) for line in lines]
    # Advice may quote numbers that were worked out with the faulty key.
    blocks = [] if answer.rekeyed else [block for mistake in mistakes.values() for block in mistake.feedback]
    advice = rows_of(layout, blocks, width)
    return [*[row for rows in names for row in rows], *advice]
