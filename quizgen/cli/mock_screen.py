"""A mock as a person sees it in a terminal. There each question has the screen to itself; on a pipe they follow on."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from rich.text import Text

from quizgen.app.study import study_phrases
from quizgen.cli.mock_dialogue import KEYS
from quizgen.cli.mock_paper_screen import show_marked_paper
from quizgen.exams.mock import phrases
from quizgen.exams.mock.mock import Closed, Mock
from quizgen.exams.mock.responses import texts_by_part
from quizgen.model.answer import MAX_ANSWER_LENGTH
from quizgen.model.content import Paragraph, Span, Spans
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question
from quizgen.render.terminal import line_width, make_console, show_blocks, show_lines, show_question, show_spans

TERMS = Phrase("Questions: `{questions}`. Time: `{time}`. Nothing is marked until the end.")
LEGEND = Phrase("`●` answered · `○` no answer · `⚑` flagged")
BEGIN = Phrase("The clock is running. Press Enter for the first question.")
RETURN = Phrase("Press Enter to return to the question.")
_DOT = Span(" · ")


class TerminalMockScreen:
    asks_each_part = True

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self._console = make_console()
        self._interactive = self.looks_over = sys.stdin.isatty() and sys.stdout.isatty()
        self._page: Callable[[], None] = lambda: None
        self._notes: list[Spans] = []
        self._typed_ahead = ""
        if self._interactive:
            # Importing it gives `input` arrow keys. The Windows console has its own.
            with suppress(ImportError):
                import readline  # noqa: F401

    def begin(self, mock: Mock) -> None:
        state = mock.state
        terms = TERMS.spans(self.lang, questions=mock.total, time=phrases.clock(mock.seconds_left))
        if self._interactive and not state.instructions:
            self.aside(terms)
            return
        self._say((Span(state.title),) if state.title else phrases.TITLE.spans(self.lang), "bold")
        show_blocks(
            self._console, [Paragraph((Span(line),)) for line in state.instructions.splitlines() if line], self.lang
        )
        self._say(terms)
        if self._interactive:
            self._say(BEGIN.spans(self.lang), "dim")
            with suppress(Closed):
                self.read(mock)
        else:
            self._say(KEYS.spans(self.lang))

    def ask(self, mock: Mock, number: int, question: Question, part: Part) -> None:
        self._page = lambda: self._question(mock, number, question, part)
        self._draw()

    def ask_again(self, advice: Spans) -> None:
        self.aside(advice)
        if self._interactive:
            self._draw()

    def overview(self, mock: Mock) -> None:
        self._turn_page()
        self._list(mock)
        if self._interactive:
            self._say(RETURN.spans(self.lang), "dim")
            # A command typed here is not lost: it is the next line that is read.
            self._typed_ahead = self.read(mock)
            self._draw()

    def confirm(self, mock: Mock, question: Spans) -> None:
        def page() -> None:
            self._list(mock)
            self._console.print()
            self._say(question, "bold")

        self._page = page
        self._draw()

    def aside(self, note: Spans) -> None:
        if self._interactive:
            self._notes.append(note)
        else:
            self._say(note, "yellow")

    def read(self, mock: Mock) -> str:
        if typed := self._typed_ahead:
            self._typed_ahead = ""
            return typed
        if not self._interactive:
            typed = input("> ")
            self._say((Span(typed[:MAX_ANSWER_LENGTH]),))
            return typed
        with _until(mock.seconds_left):
            return input("> ")

    def left(self, mock: Mock, note: Spans) -> None:
        self._console.print()
        self._say(note)

    def marked(self, mock: Mock) -> None:
        show_marked_paper(self._console, mock, self.lang, self._interactive)

    def _draw(self) -> None:
        self._turn_page()
        self._page()
        if self._interactive and not self._notes:
            self._say(KEYS.spans(self.lang), "dim")
        while self._notes:
            self._say(self._notes.pop(0), "yellow")

    def _turn_page(self) -> None:
        if self._interactive:
            self._console.clear()
        else:
            self._console.print()

    def _question(self, mock: Mock, number: int, question: Question, part: Part) -> None:
        console, lang, place = self._console, self.lang, mock.place(number)
        heading = (
            *study_phrases.NUMBER.spans(lang, number=number, total=mock.total),
            *((Span(" ⚑"),) if place.flagged else ()),
            *(_DOT, *phrases.worth_spans(place, lang)),
            *(_DOT, *phrases.TIME_LEFT.spans(lang, time=phrases.clock(mock.seconds_left))),
            *((_DOT, Span(place.section)) if place.section else ()),
        )
        self._say(heading, "bold")
        with console.capture() as capture:
            console.print()
            if question.in_parts:
                show_blocks(console, (*question.prompt, *question.lettered(part, part.prompt)), question.lang)
            else:
                show_question(console, question)
            console.print()
        lines = capture.get().splitlines()
        # Empty lines go before the start of the question does.
        if self._interactive and len(lines) + 5 > console.height:
            lines = [line for line in lines if line.strip()]
        console.file.write("".join(f"{line}\n" for line in lines))
        if typed := texts_by_part(question, place.typed)[part.id]:
            self._say(phrases.YOUR_ANSWER.spans(lang, answer=(Span(typed),)), "cyan")
        else:
            self._say(part.answer.directions(question.lang), "dim")

    def _list(self, mock: Mock) -> None:
        time_left = phrases.TIME_LEFT.spans(self.lang, time=phrases.clock(mock.seconds_left))
        self._say((*phrases.TITLE.spans(self.lang), _DOT, *time_left), "bold")
        self._console.print()
        cells = [
            f"{number:>4} {'–' if place.withdrawn else '●' if place.typed else '○'}{'⚑' if place.flagged else ' '}"
            for number, place in enumerate(mock.state.places, 1)
        ]
        across = max(1, min(10, line_width(self._console) // 7))
        show_lines(self._console, [Text("".join(cells[at : at + across])) for at in range(0, len(cells), across)])
        self._console.print()
        self._say(LEGEND.spans(self.lang), "dim")

    def _say(self, spans: Spans, style: str = "") -> None:
        show_spans(self._console, spans, self.lang, style)


@contextmanager
def _until(seconds: int) -> Iterator[None]:
    """Raises `Closed` after that long. Windows has no alarm, so there the end shows at the next line."""
    if sys.platform == "win32":
        yield
        return

    def ring(*_: object) -> NoReturn:
        raise Closed

    signal.signal(signal.SIGALRM, ring)
    signal.alarm(max(seconds, 1))
    try:
        yield
    finally:
        signal.alarm(0)
