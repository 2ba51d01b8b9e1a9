"""What a learner is told about writing an open part and marking it, as content that any front end can draw."""

from collections.abc import Collection

from quizgen.app.study.responses import written_answer
from quizgen.model.content import FORMULA, Blocks, Group, Paragraph, Span, Spans, bold, led_by
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question
from quizgen.model.values import format_number

WRITE = Phrase("Write your answer. You will mark it yourself, against a rubric.")
DRAW = Phrase("Draw it on paper, and note here what you drew. You will mark it yourself, against a rubric.")
MARK_OWN = Phrase("Mark your own answer")
YOU_WROTE = Phrase("You wrote")
OWN_MARK = Phrase("Self-marked: `{earned}` of `{points}`.")
BY_OWN_MARKING = Phrase("That includes your own marking.")
LEFT_BLANK = Phrase("Left blank.")
NOT_YET = Phrase("Not marked yet.")
CAP = Phrase("The criteria earn at most `{points}` together.")


def directions(part: Part, lang: str) -> Spans:
    """How to answer any part."""
    if not part.answer.needs_person:
        return part.answer.directions(lang)
    return (DRAW if written_answer(part).drawing else WRITE).spans(lang)


def asked_blocks(question: Question, part: Part) -> Blocks:
    return question.lettered(part, part.prompt) if question.in_parts else ()


def model_answer(question: Question, part: Part) -> Blocks:
    return written_answer(part).model or question.solution


def writing_blocks(text: str) -> Blocks:
    """A learner's writing as a quotation, line for line."""
    return (Group(tuple([Paragraph((Span(line),)) for line in text.splitlines() if line.strip()]), quoted=True),)


def criteria(part: Part) -> list[Blocks]:
    """Each line of the rubric, after its points."""
    return [
        led_by((Span(f"[{format_number(criterion.points, '')}]", FORMULA),), criterion.wording)
        for criterion in written_answer(part).rubric
    ]


def cap_spans(part: Part, lang: str) -> Spans:
    cap = written_answer(part).cap
    return CAP.spans(lang, points=format_number(cap, "")) if cap else ()


def self_mark_blocks(part: Part, text: str, met: Collection[int] | None, lang: str) -> Blocks:
    """The mark that the learner gave, and each criterion with its sign. `met` is None until they have marked it."""
    if met is None and text.strip():
        return (Paragraph(NOT_YET.spans(lang)),)
    answer = written_answer(part)
    met = [place for place in met or () if place in range(len(answer.rubric))]
    earned, points = (f"{float(each):.3g}" for each in (answer.share(met) * part.points, part.points))
    mark = OWN_MARK.spans(lang, earned=earned, points=points) if text.strip() else LEFT_BLANK.spans(lang)
    lines = [led_by((Span("✓" if place in met else "✗"),), each) for place, each in enumerate(criteria(part))]
    return (Paragraph(bold(mark)), *(block for line in lines for block in line))
