"""A marked mock in a terminal: the score and a line for each question, then each question with its working."""

from contextlib import suppress

from quizgen.app.study import study_phrases
from quizgen.app.study.responses import open_parts
from quizgen.app.study.rubric_phrases import YOU_WROTE, writing_blocks
from quizgen.cli.self_marking import mark_own
from quizgen.cli.typed_words import QUIT
from quizgen.cli.verdict_view import is_long, marked_parts
from quizgen.cli.viewport import Lines, Pen, Viewport, pages_of, spaced
from quizgen.exams.mock import phrases
from quizgen.exams.mock.marked_paper import MarkedPlace, marked_paper
from quizgen.exams.mock.mock import Mock
from quizgen.exams.mock.state import Score
from quizgen.model.content import FORMULA, Span
from quizgen.model.phrases import Phrase
from quizgen.model.question import Question
from quizgen.model.reading import normalise

LESSON = Phrase("For its lesson, run `'quizgen learn {skill}'`.")
AGAIN = Phrase("To see this paper again, run `'quizgen mock --last'`.")
TURNING = Phrase("`Enter` goes on · a number shows that question · `q` quits")
_STYLES = {"right": "green", "partly-right": "yellow", "wrong": "red", "blank": "red"}
_DOT = Span(" · ")


def show_marked_paper(pen: Pen, view: Viewport, mock: Mock) -> None:
    paper = marked_paper(mock, pen.lang)
    if view.interactive and any(marked.to_mark for marked in paper):
        with suppress(EOFError):
            _mark_writing(pen, view, mock, paper)
        paper = marked_paper(mock, pen.lang)
    score = mock.state.score
    assert score is not None
    chapters = [_summary(pen, score, paper), *(_question(pen, marked) for marked in paper)]
    if view.interactive:
        _leaf_through(pen, view, chapters)
    else:
        view.write(["", *spaced(*[piece for chapter in chapters for piece in chapter])])
    view.write(["", *pen.spans(phrases.score_spans(score, pen.lang), "bold"), *pen.spans(AGAIN.spans(pen.lang), "dim")])


def _mark_writing(pen: Pen, view: Viewport, mock: Mock, paper: list[MarkedPlace]) -> None:
    for marked in paper:
        for part in marked.to_mark:
            assert marked.question
            pen.console.clear()
            met = mark_own(pen, view, marked.question, part, marked.texts[part.id])
            mock.mark_own(marked.number, marked.question, {part.id: met})


def _leaf_through(pen: Pen, view: Viewport, chapters: list[list[Lines]]) -> None:
    """The first chapter is the summary, so each question's has its number."""
    number, footer = 0, pen.spans(TURNING.spans(pen.lang), "dim")
    while number < len(chapters):
        word, (heading, *pieces) = "", chapters[number]
        for page in pages_of(pieces, view.height - len(heading + footer) - 2):
            pen.console.clear()
            view.write(spaced(heading, page, footer))
            if word := normalise(view.read_line()):
                break
        if QUIT.lists(word, pen.lang):
            return
        target = word.rpartition(" ")[2]
        number = int(target) if target in map(str, range(len(chapters))) else number + 1


def _summary(pen: Pen, score: Score, paper: list[MarkedPlace]) -> list[Lines]:
    lang = pen.lang
    title = (Span(score.title),) if score.title else phrases.TITLE.spans(lang)
    return [
        pen.spans((*title, _DOT, *phrases.score_spans(score, lang)), "bold"),
        pen.spans(phrases.waiting_spans(score, lang), "yellow"),
        pen.spans(phrases.TIME_UP.spans(lang), "yellow") if score.timed_out else [],
        [line for marked in paper for line in _headline(pen, marked)],
        pen.spans(phrases.NEXT_REVIEW.spans(lang)) if any(marked.is_miss for marked in paper) else [],
    ]


def _headline(pen: Pen, marked: MarkedPlace) -> Lines:
    number = Span(f"{marked.number:>2}.", FORMULA)
    spans = (number, Span(" "), *phrases.outcome_spans(marked, pen.lang), _DOT, Span(marked.title))
    return pen.spans(spans, _STYLES.get(marked.outcome, "dim"))


def _question(pen: Pen, marked: MarkedPlace) -> list[Lines]:
    lang, question = pen.lang, marked.question
    lesson = pen.spans(LESSON.spans(lang, skill=marked.place.entry.question.skill), "dim") if marked.has_lesson else []
    if question is None:
        return [_headline(pen, marked), pen.blocks(phrases.record_blocks(marked, lang)), lesson]
    feedback = study_phrases.feedback_sections(question, marked.verdict) if marked.verdict else []
    working = pen.spans(study_phrases.WORKING.spans(lang), "bold") + pen.blocks(question.solution, indent=2)
    return [
        _headline(pen, marked),
        pen.question(question, compact=True),
        _answers(pen, marked, question) + [line for advice in marked.advice for line in pen.spans(advice, "yellow")],
        *(pen.spans(heading, "bold yellow") + pen.blocks(blocks, indent=2) for heading, blocks in feedback),
        working if question.solution else [],
        lesson,
    ]


def _answers(pen: Pen, marked: MarkedPlace, question: Question) -> Lines:
    """The learner's and the key."""
    lang, verdict = pen.lang, marked.verdict
    if is_long(question):
        written = [text for part in open_parts(question) if (text := marked.texts[part.id])]
        wrote = [line for text in written for line in pen.blocks(writing_blocks(text))]
        heading = pen.spans(YOU_WROTE.spans(lang), "bold") if wrote else []
        return spaced(heading + wrote, marked_parts(pen, question, verdict, marked.texts, marked.place.ticks))
    yours = study_phrases.GIVEN.spans(lang, answer=(Span(marked.place.typed),)) if verdict else ()
    return pen.spans(yours) + pen.blocks(study_phrases.answer_blocks(question))
