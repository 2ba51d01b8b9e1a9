"""A verdict, and the explanation that goes with it, as lines of a terminal."""

from quizgen.answers.arrangement import Arrangement
from quizgen.app.study import blanks, rubric_phrases, tutor_phrases
from quizgen.app.study import study_phrases as phrases
from quizgen.app.study.lessons import Example
from quizgen.app.study.responses import Texts, Ticks
from quizgen.app.study.sitting import MarkedQuestion
from quizgen.app.study.worked_steps import Work
from quizgen.cli.viewport import Lines, Pen, tight
from quizgen.model.blanks import blanks_in
from quizgen.model.content import Blocks, Paragraph, Span, Spans, running_spans, sentences
from quizgen.model.marking import Verdict
from quizgen.model.question import PartGroup, Question


def verdict_lines(pen: Pen, marked: MarkedQuestion) -> Lines:
    """What stays on the screen while the explanation is paged: right or wrong, and the right answer."""
    question, verdict, lang = marked.asking.question, marked.verdict, pen.lang
    if marked.work:
        return step_lines(pen, marked.work)
    if verdict and verdict.correct and not marked.ticks:
        return pen.spans(phrases.outcome_spans(verdict, lang), "bold green")
    outcome = phrases.outcome_spans(verdict, lang) if verdict else ()
    if verdict and marked.ticks:
        outcome = sentences(outcome, rubric_phrases.BY_OWN_MARKING.spans(lang))
    lines = pen.spans(outcome, "bold green" if verdict and verdict.correct else "bold red")
    return lines if is_long(question) else [*lines, *pen.blocks(phrases.answer_blocks(question))]


def is_long(question: Question) -> bool:
    """Whether its right answer is paged with the explanation, and does not stay above it."""
    return question.in_parts or question.answer.needs_person or isinstance(question.answer, Arrangement)


def marked_parts(pen: Pen, question: Question, verdict: Verdict | None, texts: Texts, ticks: Ticks) -> Lines:
    """Each table, sentence with gaps or part, with the learner's answers beside the keys."""
    lang, verdicts, pieces = pen.lang, blanks.verdicts_by_part(verdict), []
    for group in question.groups or [PartGroup("", (), question.parts)]:
        part = group.parts[0]
        its = verdicts.get(part.id)
        if group.has_blanks:
            holding = tuple([block for block in group.wording or question.prompt if blanks_in([block])])
            blocks = blanks.marked_wording(question, holding, verdict)
        elif part.answer.needs_person and (part.id in ticks or texts.get(part.id)):
            blocks = rubric_phrases.self_mark_blocks(part, texts.get(part.id, ""), ticks.get(part.id), lang)
        else:
            blocks = phrases.part_verdict(part, its, lang)
            if its and its.value is not None and not (its.correct and isinstance(part.answer, Arrangement)):
                given = phrases.given_spans(part.answer, its.value, lang)
                blocks = (Paragraph((*running_spans(blocks[0]), Span(" · "), *given)), *blocks[1:])
        pieces.append(tight(pen.blocks(group.lettered(blocks))) if blocks else [])
    legend = [line for meaning in blanks.legend(question, verdict, lang) for line in pen.spans(meaning, "dim")]
    return [line for piece in (*pieces, legend) for line in piece]


def explanation(pen: Pen, marked: MarkedQuestion) -> list[Lines]:
    """What follows the verdict on a miss, in pieces that are best kept whole."""
    question, verdict = marked.asking.question, marked.verdict
    if marked.work:
        return step_mistakes(pen, marked.work)
    if verdict and verdict.correct:
        return []
    parts = marked_parts(pen, question, verdict, marked.texts, marked.ticks) if is_long(question) else []
    wrong_step = tight(pen.blocks(tutor_phrases.wrong_step_blocks(marked)))
    working = _section(pen, phrases.WORKING.spans(pen.lang), "bold", question.solution) if question.solution else []
    return [parts, wrong_step, *(_mistakes(pen, question, verdict) if verdict else []), working]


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
        return [pen.question(question), working, pen.blocks(phrases.answer_blocks(question))]
    worked = [tutor_phrases.numbered(steps, step, tutor_phrases.worked_step(step)) for step in steps.parts]
    return [pen.blocks(question.prompt), *(tight(pen.blocks(blocks)) for blocks in worked)]


def _mistakes(pen: Pen, question: Question, verdict: Verdict) -> list[Lines]:
    sections = phrases.feedback_sections(question, verdict)
    return [_section(pen, heading, "bold yellow", feedback) for heading, feedback in sections]


def _section(pen: Pen, heading: Spans, style: str, blocks: Blocks) -> Lines:
    return [*pen.spans(heading, style), *pen.blocks(blocks, indent=2)]
