"""What a learner is told about lessons, examples and steps, as content that any front end can draw."""

from collections.abc import Sequence

from quizgen.app.study.lessons import Example, LessonRow
from quizgen.app.study.sitting_questions import MarkedQuestion
from quizgen.app.study.study_phrases import (
    ANSWER,
    FOLLOWS_THROUGH,
    RIGHT,
    WORKING,
    WRONG,
    answer_blocks,
    feedback_sections,
)
from quizgen.app.study.worked_steps import Work
from quizgen.model.content import (
    BOLD,
    FORMULA,
    MATHS,
    Blocks,
    Group,
    Paragraph,
    Span,
    Spans,
    Table,
    bold,
    led_by,
    plain_spans,
)
from quizgen.model.marking import PartVerdict, Verdict
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question
from quizgen.model.values import Number

LESSON = Phrase("Lesson")
EXAMPLE = Phrase("Worked example")
STEP = Phrase("Step {number} of {total}")
FADED = Phrase("The first steps are worked for you. Do the rest.")
WENT_WRONG = Phrase("It seems to have gone wrong at step {number} of {total}:")
BY_THE_KEY = Phrase("From the right values, it is {value}.")
SHOULD_BE = Phrase("It should be {value}.")
NO_STEPS = Phrase("This question is not worked in steps.")
NO_LESSON = Phrase("This skill has no lesson.")
NO_WORKING = Phrase("There is no answered question to show the working of.")
GUESS_NOTED = Phrase("Noted. Your last answer counts as not known, so that skill will come back soon.")
NO_GUESS = Phrase("Only your last answer can be called a guess, if it was right and had no help.")
REMEDIES = {
    "example": Phrase("This one has been hard, so it comes with a worked example."),
    "smaller": Phrase("This one has been hard, so here it is with smaller numbers."),
    "different": Phrase("This one has been hard, so here it is in another form."),
    "prerequisite": Phrase("A step back: a skill that you find hard builds on this one."),
}


def step_result(step: Part) -> Blocks:
    """A step's last hint, which has the numbers put in, and then its value."""
    working, value = step.hints[-1] if step.hints else (), step.answer.block(step.answer.key)
    if not isinstance(value, Paragraph):
        return (*working, value)
    if working and isinstance(last := working[-1], Paragraph) and isinstance(step.answer.key, Number):
        *before, end = last.spans
        if end.style & FORMULA and "=" not in end.text and not end.style & MATHS:
            # One formula, so that it reads left to right in any language.
            equation = Span(f"{end.text} = {plain_spans(value.spans)}", end.style)
            return (*working[:-1], Paragraph((*before, equation)))
    return (*working, Paragraph(bold(value.spans)))


def worked_step(step: Part) -> Blocks:
    """A step as an example shows it: what it asks, the numbers put in, and its value."""
    return (*step.prompt, Group(step_result(step), quoted=True))


def numbered(steps: Question, step: Part, blocks: Blocks) -> Blocks:
    number = [part.id for part in steps.parts].index(step.id) + 1
    return led_by((Span(f"({number})", FORMULA | BOLD),), blocks)


def worked_steps(steps: Question) -> Blocks:
    return tuple([block for step in steps.parts for block in numbered(steps, step, worked_step(step))])


def example_blocks(example: Example) -> Blocks:
    question = example.question
    if example.steps:
        return (*question.prompt, *worked_steps(example.steps))
    working = (Paragraph(bold(WORKING.spans(question.lang))), *question.solution) if question.solution else ()
    return (*question.wording, *working, *answer_blocks(question))


def step_mark(verdict: PartVerdict, lang: str) -> Spans:
    """Whether a step was right, and by which values. It is empty for "I don't know"."""
    if verdict.value is None:
        return ()
    phrase = FOLLOWS_THROUGH if verdict.follows_through else RIGHT if verdict.correct else WRONG
    return (Span("✓ " if verdict.correct else "✗ "), *phrase.spans(lang))


def step_correction(step: Part, verdict: PartVerdict, lang: str) -> Blocks:
    """A step's right value with its working, unless that is the value that was given."""
    if verdict.correct and not verdict.follows_through:
        return ()
    key = step.answer.block(step.answer.key)
    if not isinstance(key, Paragraph):
        return (Paragraph(ANSWER.spans(lang, answer=())), *step_result(step))
    lead = (BY_THE_KEY if verdict.correct else SHOULD_BE).spans(lang, value=bold(key.spans))
    working = [block for block in step_result(step) if block != Paragraph(bold(key.spans))]
    return led_by(lead, tuple(working))


def step_verdict(work: Work, step: Part, verdict: PartVerdict) -> Blocks:
    """How a step went, with its correction and any mistake."""
    lang = work.steps.lang
    mark, correction = bold(step_mark(verdict, lang)), step_correction(step, verdict, lang)
    mistakes = feedback_sections(work.steps, Verdict((verdict,), verdict.score))
    return (
        *(led_by(mark, correction) if mark else correction),
        *(block for heading, feedback in mistakes for block in (Paragraph(bold(heading)), *feedback)),
    )


def working_blocks(marked: MarkedQuestion) -> Blocks:
    question = marked.asking.question
    return (*(worked_steps(marked.steps) if marked.steps else ()), *question.solution, *answer_blocks(question))


def wrong_step_blocks(marked: MarkedQuestion) -> Blocks:
    """The step at which a wrong whole answer went wrong, as it should have been worked. Empty if that is not known."""
    step, steps = marked.wrong_step, marked.steps
    if not (step and steps):
        return ()
    lead = WENT_WRONG.spans(steps.lang, number=steps.parts.index(step) + 1, total=len(steps.parts))
    return led_by(bold(lead), worked_step(step))


def lesson_table(rows: Sequence[LessonRow], lang: str) -> Blocks:
    """For a terminal: it names a command."""
    if not rows:
        return (Paragraph(Phrase("There are no lessons for what you are studying.").spans(lang)),)
    header = tuple([phrase.spans(lang) for phrase in (Phrase("Skill"), LESSON, Phrase("Read", context="lesson"))])
    cells = [((Span(row.skill, FORMULA),), (Span(row.title),), (Span("✓" if row.read else ""),)) for row in rows]
    return (Table(header, tuple(cells)), Paragraph(Phrase("To start one, run `'quizgen learn SKILL'`.").spans(lang)))
