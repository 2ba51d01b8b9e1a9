"""A mock as a person sees it in a terminal. There each question has the screen to itself; on a pipe they follow on."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import NoReturn

from quizgen.app.study import study_phrases
from quizgen.app.study.responses import texts_in
from quizgen.cli import part_view
from quizgen.cli.mock_dialogue import KEYS
from quizgen.cli.mock_paper_screen import show_marked_paper
from quizgen.cli.viewport import Lines, Pen, Viewport, spaced
from quizgen.exams.mock import phrases
from quizgen.exams.mock.mock import Closed, Mock
from quizgen.model.answer import MAX_ANSWER_LENGTH
from quizgen.model.content import Span, Spans
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question
from quizgen.render.terminal import make_console

TERMS = Phrase("Questions: `{questions}`. Time: `{time}`. Nothing is marked until the end.")
LEGEND = Phrase("`●` answered · `○` no answer · `⚑` flagged")
BEGIN = Phrase("The clock is running. Press Enter for the first question.")
RETURN = Phrase("Press Enter to return to the question.")
_SHOWN = 200
_DOT = Span(" · ")


class TerminalMockScreen:
    asks_each_part = True

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self._console = make_console()
        self._pen, self._view = Pen(self._console, lang), Viewport(self._console)
        self._interactive = self.looks_over = self.has_person = self._view.interactive
        self._page: Callable[[int], Lines] = lambda room: []
        self._notes: Lines = []
        self._typed_ahead = ""

    def begin(self, mock: Mock) -> None:
        state, pen, lang = mock.state, self._pen, self.lang
        terms = TERMS.spans(lang, questions=mock.total, time=phrases.clock(mock.seconds_left))
        if self._interactive and not state.instructions:
            self.aside(terms)
            return
        title = pen.spans((Span(state.title),) if state.title else phrases.TITLE.spans(lang), "bold")
        instructions = [line for text in state.instructions.splitlines() for line in pen.spans((Span(text),))]
        next_step = pen.spans((BEGIN if self._interactive else KEYS).spans(lang), "dim")
        self._view.write(spaced(title, instructions, pen.spans(terms) + next_step))
        if self._interactive:
            with suppress(Closed):
                self.read(mock)

    def ask(self, mock: Mock, number: int, question: Question, part: Part) -> None:
        self._page = partial(self._question, mock, number, question, part)
        self._draw()

    def ask_again(self, advice: Spans) -> None:
        self.aside(advice)
        if self._interactive:
            self._draw()

    def overview(self, mock: Mock) -> None:
        if not self._interactive:
            self._view.write(self._list(mock))
            return
        self._console.clear()
        self._view.write(self._list(mock) + self._pen.spans(RETURN.spans(self.lang), "dim"))
        # A command typed here is not lost: it is the next line that is read.
        self._typed_ahead = self.read(mock)
        self._draw()

    def confirm(self, mock: Mock, question: Spans) -> None:
        self._page = lambda room: spaced(self._list(mock), self._pen.spans(question, "bold"))
        self._draw(keys=False)

    def aside(self, note: Spans) -> None:
        lines = self._pen.spans(note, "yellow")
        if self._interactive:
            self._notes += lines
        else:
            self._view.write(lines)

    def read(self, mock: Mock) -> str:
        if typed := self._typed_ahead:
            self._typed_ahead = ""
        elif self._interactive:
            with _until(mock.seconds_left):
                typed = self._view.read_line()
        else:
            typed = self._view.read_line()
            self._view.write(self._pen.spans((Span(typed[:MAX_ANSWER_LENGTH]),)))
        return typed

    def left(self, mock: Mock, note: Spans) -> None:
        self._view.write(["", *self._pen.spans(note)])

    def marked(self, mock: Mock) -> None:
        show_marked_paper(self._pen, self._view, mock)

    def _draw(self, keys: bool = True) -> None:
        if not self._interactive:
            self._view.write(["", *self._page(self._view.height)])
            return
        room, notes, self._notes = self._view.height, self._notes, []
        lines = self._page(room - max(len(notes), 1)) + notes
        footer = self._pen.spans(KEYS.spans(self.lang), "dim") if keys else []
        self._console.clear()
        self._view.write(lines + footer if len(lines + footer) <= room else lines)

    def _question(self, mock: Mock, number: int, question: Question, part: Part, room: int) -> Lines:
        pen, lang, place = self._pen, self.lang, mock.place(number)
        heading = pen.spans(
            (
                *study_phrases.NUMBER.spans(lang, number=number, total=mock.total),
                *((Span(" ⚑"),) if place.flagged else ()),
                *(_DOT, *phrases.worth_spans(place, lang)),
                *(_DOT, *phrases.TIME_LEFT.spans(lang, time=phrases.clock(mock.seconds_left))),
                *((_DOT, Span(place.section)) if place.section else ()),
            ),
            "bold",
        )
        texts = {id: text for id, text in texts_in(question, place.typed).items() if text}
        typed = " ".join(texts.get(part.id, "").split())
        shown = (Span(typed[:_SHOWN] + "…" * (len(typed) > _SHOWN)),)
        given = pen.spans(study_phrases.GIVEN.spans(lang, answer=shown), "cyan") if typed else []
        last = given or pen.spans(part_view.directions(question, part), "dim")

        def wording(compact: bool, rows: int | None = None) -> Lines:
            if not question.in_parts:
                return pen.question(question, compact)
            stem = pen.blocks(part_view.wording(question, part, texts, rows), compact=compact)
            return [*stem, *[""] * (not compact), *part_view.asked(pen, question, part, compact)]

        if len(lines := spaced(heading, wording(compact=False), last)) <= room:
            return lines
        for rows in (None, *(part_view.ROWS_IN_VIEW if question.has_blanks else ())):
            if len((lines := heading + wording(True, rows)) + last) <= room:
                return lines + last
        return lines + given

    def _list(self, mock: Mock) -> Lines:
        pen, lang = self._pen, self.lang
        time_left = phrases.TIME_LEFT.spans(lang, time=phrases.clock(mock.seconds_left))
        cells = [
            f"{number:>4} {'–' if place.withdrawn else '●' if place.typed else '○'}{'⚑' if place.flagged else ' '}"
            for number, place in enumerate(mock.state.places, 1)
        ]
        across = max(1, min(10, self._console.width // 7))
        return spaced(
            pen.spans((*phrases.TITLE.spans(lang), _DOT, *time_left), "bold"),
            ["".join(cells[at : at + across]) for at in range(0, len(cells), across)],
            pen.spans(LEGEND.spans(lang), "dim"),
        )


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
