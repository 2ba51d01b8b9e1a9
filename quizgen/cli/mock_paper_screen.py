"""A marked mock in a terminal: the score and a line for each question, then each question with its working."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from rich.console import Console

from quizgen.app.study import study_phrases
from quizgen.cli.typed_words import QUIT
from quizgen.exams.mock import phrases
from quizgen.exams.mock.marked_paper import MarkedPlace, marked_paper
from quizgen.exams.mock.mock import Mock
from quizgen.model.content import FORMULA, Span, Spans, led_by
from quizgen.model.phrases import Phrase
from quizgen.model.question import Question
from quizgen.model.reading import normalise
from quizgen.render.terminal import show_blocks, show_question, show_spans

LESSON = Phrase("For its lesson, run `'quizgen learn {skill}'`.")
AGAIN = Phrase("To see this paper again, run `'quizgen mock --last'`.")
TURNING = Phrase("`Enter` goes on · a number shows that question · `q` quits")
_STYLES = {"right": "green", "partly-right": "yellow", "wrong": "red", "blank": "red"}
_DOT = Span(" · ")


def show_marked_paper(console: Console, mock: Mock, lang: str, interactive: bool) -> None:
    paper = marked_paper(mock, lang)
    pages = [
        partial(_summary, console, mock, paper, lang),
        *(partial(_question, console, each, lang) for each in paper),
    ]
    if interactive:
        _leaf_through(console, pages, lang)
    else:
        for page in pages:
            console.print()
            page()
    console.print()
    if score := mock.state.score:
        show_spans(console, phrases.score_spans(score, lang), lang, "bold")
    show_spans(console, AGAIN.spans(lang), lang, "dim")


def _leaf_through(console: Console, pages: Sequence[Callable[[], None]], lang: str) -> None:
    """The first page is the summary, so each question's has its number."""
    number = 0
    while number < len(pages):
        word = ""
        for screenful in _screenfuls(console, pages[number]):
            console.clear()
            console.file.write(screenful)
            show_spans(console, TURNING.spans(lang), lang, "dim")
            if word := normalise(input("> ")):
                break
        if QUIT.lists(word, lang):
            return
        target = word.rpartition(" ")[2]
        number = int(target) if target in map(str, range(len(pages))) else number + 1


def _screenfuls(console: Console, page: Callable[[], None]) -> Iterator[str]:
    """The page, cut at empty lines where it can be."""
    with console.capture() as capture:
        page()
    lines, room = capture.get().splitlines(keepends=True), max(console.height - 2, 5)
    while lines:
        gaps = [index for index, line in enumerate(lines[: room + 1]) if index > room // 3 and not line.strip()]
        end = gaps[-1] + 1 if len(lines) > room and gaps else room
        yield "".join(lines[: min(end, room)])
        lines = lines[end:]


def _summary(console: Console, mock: Mock, paper: list[MarkedPlace], lang: str) -> None:
    score = mock.state.score
    assert score is not None
    title = (Span(score.title),) if score.title else phrases.TITLE.spans(lang)
    show_spans(console, (*title, _DOT, *phrases.score_spans(score, lang)), lang, "bold")
    if score.timed_out:
        show_spans(console, phrases.TIME_UP.spans(lang), lang, "yellow")
    console.print()
    for marked in paper:
        show_spans(console, _headline(marked, lang), lang, _STYLES.get(marked.outcome, "dim"))
    if any(marked.is_miss for marked in paper):
        console.print()
        show_spans(console, phrases.NEXT_REVIEW.spans(lang), lang)


def _headline(marked: MarkedPlace, lang: str) -> Spans:
    number = Span(f"{marked.number:>2}.", FORMULA)
    return (number, Span(" "), *phrases.outcome_spans(marked, lang), _DOT, Span(marked.title))


def _question(console: Console, marked: MarkedPlace, lang: str) -> None:
    show_spans(console, _headline(marked, lang), lang, f"bold {_STYLES.get(marked.outcome, '')}")
    console.print()
    if marked.question:
        _worked(console, marked, marked.question, lang)
    else:
        show_blocks(console, phrases.record_blocks(marked, lang), lang)
    if marked.has_lesson:
        console.print()
        show_spans(console, LESSON.spans(lang, skill=marked.place.entry.question.skill), lang, "dim")


def _worked(console: Console, marked: MarkedPlace, question: Question, lang: str) -> None:
    show_question(console, question)
    console.print()
    verdict = marked.verdict
    if verdict and question.in_parts:
        for part, its in zip(question.typed_parts, verdict.parts, strict=True):
            given = () if its.value is None else (*_yours((part.answer.span(its.value),), lang), _DOT)
            show_blocks(
                console, question.lettered(part, led_by(given, study_phrases.part_verdict(part, its, lang))), lang
            )
    else:
        if verdict:
            show_spans(console, _yours((Span(marked.place.typed),), lang), lang)
        show_blocks(console, study_phrases.answer_blocks(question), lang)
    for advice in marked.advice:
        show_spans(console, advice, lang, "yellow")
    sections = study_phrases.feedback_sections(question, verdict) if verdict else []
    working = [(study_phrases.WORKING.spans(lang), question.solution)] if question.solution else []
    for index, (heading, blocks) in enumerate([*sections, *working]):
        console.print()
        show_spans(console, heading, lang, "bold yellow" if index < len(sections) else "bold")
        show_blocks(console, blocks, lang, indent=2)


def _yours(answer: Spans, lang: str) -> Spans:
    return phrases.YOUR_ANSWER.spans(lang, answer=answer)
