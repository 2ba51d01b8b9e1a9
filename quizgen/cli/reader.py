"""Lessons, examples and working on a terminal, a page at a time, with one key to turn or leave them."""

from collections.abc import Iterable

from quizgen.app.study import study_phrases, tutor_phrases
from quizgen.app.study.lessons import Example, Preface
from quizgen.cli.verdict_view import example_pieces
from quizgen.cli.viewport import Lines, Pen, Viewport, pages_of, tight
from quizgen.model.content import FORMULA, Span, Spans
from quizgen.model.lesson import Lesson
from quizgen.model.phrases import Phrase

PAGE_KEYS = Phrase("Enter: go on · `b`: back · `s`: skip · `q`: quit")
ANY_KEY = Phrase("Press Enter to go on.")
# Each with the letter that its key gives on an Arabic keyboard.
_FORWARD, _BACK, _SKIP, _QUIT = "\r\n ", "bل", "sس", "qض"

Page = tuple[Spans, Lines]
"""A title and what goes under it."""


class Reader:
    def __init__(self, pen: Pen, port: Viewport) -> None:
        self._pen, self._port = pen, port

    def preface(self, title: str, preface: Preface, why: Spans) -> bool:
        """Whether a person read the lesson to its end, or else the example."""
        lesson = self._lesson_pages(preface.lesson) if preface.lesson else []
        example = preface.example
        pieces = [self._pen.spans(why, "cyan"), *example_pieces(self._pen, example)] if example else []
        pages = [*lesson, *(self._pages(tutor_phrases.EXAMPLE, title, pieces) if example else [])]
        return self._turn(pages) >= len(lesson or pages)

    def lesson(self, lesson: Lesson) -> None:
        self._turn(self._lesson_pages(lesson))

    def working(self, title: str, example: Example) -> None:
        pen, solution = self._pen, example.question.solution
        more = [pen.blocks(solution)] if example.steps else []
        self._turn(self._pages(study_phrases.WORKING, title, [*example_pieces(pen, example), *more]))

    def fitting(self, layouts: Iterable[Lines]) -> Lines:
        """The first layout that fits, or else the last. What is still unread is not scrolled away for it."""
        port, tried = self._port, []
        for layout in layouts:
            if len(layout) + port.unread <= port.height:
                return layout
            tried.append(layout)
        if port.unread:
            port.write(self._pen.spans(ANY_KEY.spans(self._pen.lang), "dim"))
            if port.read_key() in _QUIT:
                raise EOFError
        return next((layout for layout in tried if len(layout) <= port.height), tried[-1])

    def _lesson_pages(self, lesson: Lesson) -> list[Page]:
        pen = self._pen
        pieces = [[*pen.spans(page.heading, "bold cyan"), *pen.blocks(page.blocks)] for page in lesson.pages]
        return self._pages(tutor_phrases.LESSON, lesson.title, pieces)

    def _pages(self, kind: Phrase, title: str, pieces: list[Lines]) -> list[Page]:
        heading = (*kind.spans(self._pen.lang), Span(" · "), Span(title))
        # Besides the title, a page has a rule and a line of keys.
        room = self._port.height - len(self._pen.spans((*heading, Span(" · 10/10")))) - 2
        return [(heading, page) for page in pages_of(pieces, room)]

    def _turn(self, pages: list[Page]) -> int:
        """Shows the pages, and returns how many a person read. On a pipe they are all written, and none is read."""
        pen, port, place = self._pen, self._port, 0
        if not port.interactive:
            for title, lines in pages:
                port.write(["", *pen.rule(0), *pen.spans(title, "bold"), "", *lines])
            return 0
        keys = pen.spans(PAGE_KEYS.spans(pen.lang), "dim")
        while place < len(pages):
            (title, lines), count = pages[place], Span(f"{place + 1}/{len(pages)}", FORMULA)
            head = [*pen.rule(place / len(pages)), *pen.spans((*title, Span(" · "), count), "bold")]
            roomy, close = ["", *head, "", *lines, "", *keys], [*head, *lines, *keys]
            port.write(self.fitting([roomy, close, tight(close)]))
            while (key := port.read_key()) not in _FORWARD + _BACK + _SKIP + _QUIT:
                pass
            if key in _QUIT:
                raise EOFError
            if key in _SKIP:
                break
            place = max(place - 1, 0) if key in _BACK else place + 1
        return place
