"""A verdict, and the explanation that goes with it, as lines of a terminal."""

from quizgen.app.study import study_phrases as phrases
from quizgen.app.study import tutor_phrases
from quizgen.app.study.lessons import Example
from quizgen.app.study.sitting import MarkedQuestion
from quizgen.app.study.worked_steps import Work
from quizgen.cli.viewport import Lines, Pen, tight
from quizgen.model.content import Blocks, Span, Spans
from quizgen.model.marking import Verdict
from quizgen.model.question import Question


def verdict_lines(pen: Pen, marked: MarkedQuestion) -> Lines:
    """What stays on the screen while the explanation is paged: right or wrong, and the right answer."""
    question, verdict, lang = marked.asking.question, marked.verdict, pen.lang
    if marked.work:
        return step_lines(pen, marked.work)
    if verdict and verdict.correct:
        return pen.spans((Span("✓ "), *phrases.RIGHT.spans(lang)), "bold green")
    if verdict and question.in_parts:
        results = zip(question.typed_parts, verdict.parts, strict=True)
        each = [question.lettered(part, phrases.part_verdict(part, result, lang)) for part, result in results]
        return [line for blocks in each for line in pen.blocks(blocks)]
    wrong = pen.spans((Span("✗ "), *phrases.WRONG.spans(lang)), "bold red") if verdict else []
    return [*wrong, *pen.blocks(phrases.answer_blocks(question))]


def explanation(pen: Pen, marked: MarkedQuestion) -> list[Lines]:
    """What follows the verdict on a miss, in pieces that are best kept whole."""
    question, verdict = marked.asking.question, marked.verdict
    if marked.work:
        return step_mistakes(pen, marked.work)
    if verdict and verdict.correct:
        return []
    wrong_step = tight(pen.blocks(tutor_phrases.wrong_step_blocks(marked)))
    working = _section(pen, phrases.WORKING.spans(pen.lang), "bold", question.solution) if question.solution else []
    return [wrong_step, *(_mistakes(pen, question, verdict) if verdict else []), working]


def step_lines(pen: Pen, work: Work) -> Lines:
    """The verdict on the step just answered."""
    step, verdict = work.done[-1]
    assert verdict
    mark = tutor_phrases.step_mark(verdict, pen.lang)
    lines = pen.spans(mark, "bold green" if verdict.correct else "bold red")
    return [*lines, *tight(pen.blocks(tutor_phrases.step_correction(step, verdict, pen.lang)))]


def step_mistakes(pen: Pen, work: Work) -> list[Lines]:
    verdict = work.verdicts[-1]
    return _mistakes(pen, work.steps, Verdict((verdict,), verdict.score))


def example_pieces(pen: Pen, example: Example) -> list[Lines]:
    """A question, then its worked steps one by one, or else its working."""
    question, steps = example.question, example.steps
    if not steps:
        working = _section(pen, phrases.WORKING.spans(pen.lang), "bold", question.solution)
        return [pen.blocks(question.wording), working, pen.blocks(phrases.answer_blocks(question))]
    worked = [tutor_phrases.numbered(steps, step, tutor_phrases.worked_step(step)) for step in steps.parts]
    return [pen.blocks(question.prompt), *(tight(pen.blocks(blocks)) for blocks in worked)]


def _mistakes(pen: Pen, question: Question, verdict: Verdict) -> list[Lines]:
    sections = phrases.feedback_sections(question, verdict)
    return [_section(pen, heading, "bold yellow", feedback) for heading, feedback in sections]


def _section(pen: Pen, heading: Spans, style: str, blocks: Blocks) -> Lines:
    return [*pen.spans(heading, style), *pen.blocks(blocks, indent=2)]
