"""A booklet's question as one student answered it, with the verdict on each part or cell."""

from quizgen.answers.written import WrittenAnswer
from quizgen.exams.results import BookletAnswer, GradedPart
from quizgen.model.content import BOLD, FORMULA, Bullets, Span, Spans, bold, running_spans
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question, name_mistakes
from quizgen.render.pdf.blocks import rows_of
from quizgen.render.pdf.boxes import Box, gap
from quizgen.render.pdf.inline import Blank
from quizgen.render.pdf.layout import Layout
from quizgen.render.pdf.pages import dotted
from quizgen.render.pdf.parts import answered_passages
from quizgen.render.pdf.points import points_text
from quizgen.render.pdf.questions import NOTE_SCALE, indented
from quizgen.render.pdf.solutions import key_text, rubric_rows

ALSO_ACCEPTED = Phrase("Your instructor accepted another answer too.")
POINTS_SET = Phrase("Your instructor set these points.")
YOURS = Phrase("Your answer: `{answer}`")
LEFT_BLANK = Phrase("You left this blank")
RIGHT = Phrase("Right answer: {answer}")
MISTAKE = Phrase("Likely mistake: {mistakes}")
POINTS = Phrase("Points: `{earned}` of `{possible}`")
FOLLOWS = Phrase("This follows from your earlier answer, so it earns its points.")
PART_VOIDED = Phrase("This part was withdrawn. It counts neither for you nor against you.")
CRITERIA_MET = Phrase("Of the rubric, your answer met:")

_LONGEST_SHOWN = 80


def marked_passages(layout: Layout, question: Question, answer: BookletAnswer, width: float) -> list[list[Box]]:
    """Its blanks hold what the student wrote. A mistake's advice is given once, where it was first made."""
    graded, labels, advised = {part.id: part for part in answer.parts}, question.labels, set[str]()

    def below(part: Part, wide: float) -> list[Box]:
        marked = graded[part.id]
        name = (
            (Span(f"({labels[part.id]})", FORMULA), Span(" "), *running_spans(part.prompt[0])) if part.is_blank else ()
        )
        verdict = dotted(name, *_verdict(layout.lang, part, marked, with_points=not has_own_total(answer)))
        is_plain = part.is_blank and marked.correct and not marked.follows_through
        rows = [
            gap(0.2 * layout.em),
            *layout.paragraph(verdict if is_plain else bold(verdict), wide, NOTE_SCALE if part.is_blank else 1),
        ]
        inset = 1.2 * layout.em * part.is_blank
        notes = _notes(layout, question, part, marked, wide - inset, advised, answer.rekeyed)
        return rows + (indented(layout, Box(0, 0), inset, notes) if notes and inset else notes)

    shown = {
        part.id: (Blank(_written(part, graded[part.id]), _style(part) | BOLD, part.id),) for part in question.parts
    }
    return answered_passages(layout, question, width, shown, below)


def has_own_total(answer: BookletAnswer) -> bool:
    """Whether its points are not the sum of its parts', because they were set or a penalty was taken."""
    return answer.overridden or answer.earned < 0


def _written(part: Part, marked: GradedPart) -> str:
    picked = [part.answer.text(option.value) for option in part.answer.options if option.label in marked.labels]
    return ", ".join(picked) or marked.response[:_LONGEST_SHOWN] or "–"


def _style(part: Part) -> int:
    return 0 if isinstance(part.answer.key, str) else FORMULA


def _verdict(lang: str, part: Part, marked: GradedPart, with_points: bool) -> list[Spans]:
    if marked.voided:
        return [PART_VOIDED.spans(lang)]
    points = POINTS.spans(lang, earned=points_text(marked.earned), possible=points_text(marked.possible))
    yours = LEFT_BLANK.spans(lang) if marked.blank and with_points else ()
    if marked.response:
        yours = YOURS.spans(lang, answer=", ".join(marked.labels) or marked.response[:_LONGEST_SHOWN])
    is_key = marked.correct and not (marked.follows_through or marked.accepted or marked.overridden)
    key = Span(marked.key if marked.rekeyed else key_text(part), FORMULA if part.answer.options else _style(part))
    right = () if is_key or part.answer.needs_person else RIGHT.spans(lang, answer=key)
    return [yours, right, points if with_points else ()]


def _notes(
    layout: Layout, question: Question, part: Part, marked: GradedPart, width: float, advised: set[str], rekeyed: bool
) -> list[Box]:
    if marked.voided:
        return []
    remarks = {FOLLOWS: marked.follows_through, ALSO_ACCEPTED: marked.accepted, POINTS_SET: marked.overridden}
    rows = [row for phrase, applies in remarks.items() if applies for row in layout.say(phrase, width, NOTE_SCALE)]
    if isinstance(part.answer, WrittenAnswer):
        rows += [gap(0.3 * layout.em), *rubric_rows(layout, part, marked.possible, width)]
        met = [running_spans(block) for place in marked.met or () for block in part.answer.rubric[place].wording[:1]]
        if met and not marked.correct:
            rows += [gap(0.3 * layout.em), *layout.say(CRITERIA_MET, width, NOTE_SCALE, BOLD)]
            rows += rows_of(layout, (Bullets(tuple(met)),), width)
    if marked.explanations:
        ways = question.named(marked.explanations)
        # Each wrong pick among several has a mistake of its own, and those are not alternatives.
        for line in [[way] for way in ways] if part.answer.kind in ("several", "matching", "ordering") else [ways]:
            rows += layout.say(MISTAKE, width, NOTE_SCALE, BOLD, mistakes=name_mistakes(line, layout.lang))
        new = {mistake.id: mistake for way in ways for mistake in way if mistake.id not in advised}
        advised.update(new)
        # Advice may quote numbers that were worked out with the faulty key.
        rows += rows_of(layout, [block for each in new.values() for block in each.feedback if not rekeyed], width)
    return rows
