"""A mock on standard input and output. A screen decides how it looks; the loop is the same for all."""

from contextlib import suppress
from typing import Protocol

from quizgen.app.study.responses import response_of, texts_in
from quizgen.cli.blank_runs import spread
from quizgen.cli.typed_words import DONT_KNOW, HELP, QUIT, SKIP, YES, command_word
from quizgen.exams.mock import phrases
from quizgen.exams.mock.mock import Closed, Mock
from quizgen.exams.mock.responses import with_writing
from quizgen.model.answer import Unreadable
from quizgen.model.content import FORMULA, Span, Spans
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question
from quizgen.model.reading import normalise

NEXT = Phrase("next", context="typed")
BACK = Phrase("back, previous, prev", context="typed")
GO = Phrase("go, goto, go to", context="typed")
LIST = Phrase("list", context="typed")
FLAG = Phrase("flag, unflag", context="typed")
CLEAR = Phrase("clear", context="typed")
TIME = Phrase("time", context="typed")
FINISH = Phrase("finish, submit, hand in", context="typed")
ABANDON = Phrase("abandon", context="typed")
TUTORING = Phrase("hint, steps, learn, lesson", context="typed")

KEYS = Phrase("`Enter` next · `back` · `go N` · `list` · `flag` · `clear` · `finish` · `q` leave · `help`")
ALL_KEYS = Phrase(
    "A new answer replaces the old, and `?` says that you don't know. `finish` hands the paper in. "
    "`q` leaves with the clock running. `abandon` drops the mock."
)
NO_TUTORING = Phrase("There are no hints, steps or lessons until the paper is marked.")
NO_SUCH = Phrase("Type `go` and a number from `1` to `{total}`.")
REALLY_FINISH = Phrase("Hand the paper in? Type `y`, or `go N` to return to a question.")
REALLY_ABANDON = Phrase("Drop this mock, with its answers? Type `y` to do so.")
CARRYING_ON = Phrase("Carrying on with the mock that was open. To drop it, type `abandon`.")
OPEN_ONLY = Phrase("This is an open question, which is written at a terminal or in the browser.")
LEFT = Phrase("Your answers are saved, and the clock is running: `{time}` left. Carry on with `'quizgen mock'`.")
AT_THE_END = 0
"""In place of a question's number: past the last one, where the paper is handed in."""


class MockScreen(Protocol):
    """How a mock is shown and its replies are read."""

    lang: str
    asks_each_part: bool
    looks_over: bool
    """Whether a paper with every answer in still waits to be handed in."""
    has_person: bool
    """Whether open parts can be written here."""

    def begin(self, mock: Mock) -> None: ...

    def ask(self, mock: Mock, number: int, question: Question, part: Part) -> None: ...

    def ask_again(self, advice: Spans) -> None: ...

    def overview(self, mock: Mock) -> None: ...

    def confirm(self, mock: Mock, question: Spans) -> None: ...

    def aside(self, note: Spans) -> None:
        """Says something that is no reply to a line."""

    def read(self, mock: Mock) -> str:
        """Raises `EOFError` at the end of input, and may raise `Closed` when time runs out."""

    def left(self, mock: Mock, note: Spans) -> None: ...

    def marked(self, mock: Mock) -> None: ...


class _HandedIn(Exception):
    """The learner has finished."""


class _Abandoned(Exception):
    """The learner has dropped the mock."""


def hold_mock(mock: Mock, screen: MockScreen, resumed: bool) -> None:
    lang = screen.lang
    try:
        if not mock.state.score:
            if resumed:
                screen.aside(CARRYING_ON.spans(lang))
            else:
                screen.begin(mock)
            with suppress(Closed, _HandedIn):
                _Dialogue(mock, screen).run(resumed)
            mock.hand_in()
    except _Abandoned:
        mock.abandon()
    except (EOFError, KeyboardInterrupt):
        # Each answer is already committed, so these are ordinary ways to stop.
        if mock.seconds_left:
            screen.left(mock, LEFT.spans(lang, time=phrases.clock(mock.seconds_left)))
            return
        mock.hand_in()
    if mock.state.score:
        with suppress(EOFError, KeyboardInterrupt):
            screen.marked(mock)
    else:
        screen.left(mock, phrases.ABANDONED.spans(lang))


class _Dialogue:
    """Each method that reads a line returns the number of the question to turn to."""

    def __init__(self, mock: Mock, screen: MockScreen) -> None:
        self.mock, self.screen, self.lang = mock, screen, screen.lang
        self._ahead: list[Part] = []
        """The parts of this question that are still to be asked."""

    def run(self, resumed: bool) -> None:
        """Ends only with an exception, which says how."""
        mock, number = self.mock, self.mock.state.current
        if resumed and not mock.place(number).blank:
            number = mock.next_blank(number) or number
        while True:
            number = self._question(number) or self._confirm_finish(
                AT_THE_END, asks=bool(mock.blanks or mock.flags or self.screen.looks_over)
            )

    def _question(self, number: int) -> int:
        mock = self.mock
        question = mock.show(number, self.lang)
        if question is None:
            changed = phrases.CHANGED if mock.place(number).withdrawn else phrases.CHANGED_SINCE
            self.screen.aside((Span(f"{number}.", FORMULA), Span(" "), *changed.spans(self.lang)))
            return self._after(number)
        parts = question.parts if self.screen.has_person else question.typed_parts
        if not parts:
            self.screen.aside((Span(f"{number}.", FORMULA), Span(" "), *OPEN_ONLY.spans(self.lang)))
            return self._after(number)
        each_part = self.screen.asks_each_part and (question.in_parts or question.answer.needs_person)
        self._ahead = list(parts if each_part else parts[:1])
        while self._ahead:
            part = self._ahead.pop(0)
            self.screen.ask(mock, number, question, part)
            if (destination := self._reply(number, question, part, each_part)) is not None:
                return destination
        return mock.next_blank(number) or AT_THE_END

    def _reply(self, number: int, question: Question, part: Part, each_part: bool) -> int | None:
        """None once the part is dealt with. Commands are carried out."""
        mock, lang = self.mock, self.lang
        while True:
            typed = self.screen.read(mock)
            word = normalise(typed)[1:] if typed.startswith("/") else command_word(typed, part)
            if not typed.strip() or SKIP.lists(word, lang):
                mock.refresh()
                return None if self._ahead else self._after(number)
            if NEXT.lists(word, lang):
                return self._after(number)
            if FINISH.lists(word, lang):
                return self._confirm_finish(number, asks=bool(mock.blanks))
            if FLAG.lists(word, lang):
                mock.flag(number, not mock.place(number).flagged)
                return number
            if CLEAR.lists(word, lang):
                mock.answer(number, question, None)
                return number
            if (destination := self._moving(word, number)) is not None:
                return destination
            if self._informed(word):
                continue
            try:
                self._take(number, question, part if each_part else None, "" if DONT_KNOW.lists(word, lang) else typed)
                return None
            except Unreadable as unreadable:
                mock.refresh()
                which = (Span(unreadable.part, FORMULA), Span(": ")) if unreadable.part and not each_part else ()
                self.screen.ask_again(phrases.NOT_SAVED.spans(lang, hint=(*which, *unreadable.advice)))

    def _take(self, number: int, question: Question, part: Part | None, typed: str) -> None:
        """Saves the answer to the whole question, or to one part. An empty one is "I don't know"."""
        mock = self.mock
        if part is None:
            self._save(number, question, typed and with_writing(question, typed, mock.place(number).typed))
            return
        given = {each.id: text for each, text in spread(question, part, typed)}
        self._save(number, question, response_of(question, texts_in(question, mock.place(number).typed) | given))
        self._ahead = [each for each in self._ahead if each.id not in given]
        while typed and part.answer.needs_person and (line := self.screen.read(mock)).strip():
            texts = texts_in(question, mock.place(number).typed)
            try:
                self._save(number, question, response_of(question, texts | {part.id: f"{texts[part.id]}\n{line}"}))
            except Unreadable as unreadable:
                self.screen.ask_again(phrases.NOT_SAVED.spans(self.lang, hint=unreadable.advice))

    def _save(self, number: int, question: Question, typed: str | None) -> None:
        if typed:
            self.mock.answer(number, question, typed)
        else:
            self.mock.pass_over(number, question)

    def _after(self, number: int) -> int:
        return number + 1 if number < self.mock.total else AT_THE_END

    def _moving(self, word: str, number: int) -> int | None:
        """Where the word leads, if it is a way to move or to stop."""
        lang, (verb, _, target) = self.lang, word.rpartition(" ")
        if QUIT.lists(word, lang):
            raise EOFError
        if ABANDON.lists(word, lang):
            self.screen.confirm(self.mock, REALLY_ABANDON.spans(lang))
            if YES.lists(normalise(self.screen.read(self.mock)), lang):
                self.mock.refresh()
                raise _Abandoned
            return number or self.mock.state.current
        if BACK.lists(word, lang):
            return max(number - 1, 1) if number else self.mock.state.current
        if GO.lists(verb, lang) and target in map(str, range(1, self.mock.total + 1)):
            return int(target)
        return None

    def _informed(self, word: str) -> bool:
        """Answers a word that changes nothing, if this is one."""
        mock, lang = self.mock, self.lang
        if LIST.lists(word, lang):
            mock.refresh()
            self.screen.overview(mock)
        elif TIME.lists(word, lang):
            mock.refresh()
            self.screen.ask_again(phrases.TIME_LEFT.spans(lang, time=phrases.clock(mock.seconds_left)))
        elif HELP.lists(word, lang):
            self.screen.ask_again(ALL_KEYS.spans(lang))
        elif TUTORING.lists(word, lang):
            self.screen.ask_again(NO_TUTORING.spans(lang))
        elif GO.lists(word, lang) or GO.lists(word.rpartition(" ")[0], lang):
            self.screen.ask_again(NO_SUCH.spans(lang, total=mock.total))
        else:
            return False
        return True

    def _confirm_finish(self, number: int, asks: bool) -> int:
        mock, lang = self.mock, self.lang
        if not asks:
            raise _HandedIn
        self.screen.confirm(mock, (*phrases.blanks_spans(mock.blanks, lang), Span(" "), *REALLY_FINISH.spans(lang)))
        while self._informed(word := normalise(self.screen.read(mock)).removeprefix("/")):
            pass
        if YES.lists(word, lang) or FINISH.lists(word, lang):
            raise _HandedIn
        if word.isdecimal():
            word = f"go {word}"
        return self._moving(word, number) or number or [*mock.blanks, *mock.flags, mock.state.current][0]
