"""A sitting on standard input and output. A screen decides how it looks; the loop is the same for all."""

from contextlib import suppress
from typing import Protocol, runtime_checkable

from quizgen.app.study import tutor_phrases
from quizgen.app.study.lessons import Preface
from quizgen.app.study.responses import Texts, check_text, is_taken
from quizgen.app.study.sitting import AskedQuestion, MarkedQuestion, Sitting
from quizgen.app.study.study_phrases import KEYS
from quizgen.app.study.summary import Summary, summarise
from quizgen.app.study.worked_steps import Work
from quizgen.cli import typed_words as words
from quizgen.cli.blank_runs import spread
from quizgen.model.answer import Unreadable
from quizgen.model.content import FORMULA, Blocks, Span, Spans
from quizgen.model.lesson import Lesson
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question
from quizgen.model.reading import normalise

MORE_KEYS = Phrase(
    "For help, type `hint`, `steps` or `lesson`. About your last answer, type `working` or `guessed`. "
    "`suspend` drops this skill."
)


class Screen(Protocol):
    """How a sitting is shown and its replies are read."""

    def preface(self, asking: AskedQuestion, preface: Preface) -> bool:
        """Shows what comes before a question, and returns whether a person read it."""

    def ask(self, asking: AskedQuestion) -> None:
        """A whole question."""

    def ask_step(self, asking: AskedQuestion, work: Work) -> None: ...

    def read(self) -> str:
        """Raises `EOFError` at the end of input."""

    def ask_again(self, advice: Spans) -> None: ...

    def refuse(self, reason: Spans) -> None:
        """A command does not apply here."""

    def hint(self, hint: Blocks) -> None:
        """It is empty when there is none left."""

    def lesson(self, lesson: Lesson) -> None: ...

    def working(self, marked: MarkedQuestion) -> None: ...

    def guessed(self) -> None: ...

    def skipped(self) -> None: ...

    def suspended(self, skill: str) -> None: ...

    def undone(self, done: bool) -> None:
        """`done` is False when the sitting has no answer to undo."""

    def step_marked(self, work: Work) -> None: ...

    def marked(self, marked: MarkedQuestion) -> None: ...

    def pause(self, last: bool) -> str:
        """Gives time to read a verdict, where that is needed, and returns what was typed to end it."""

    def finish(self, summary: Summary, asked: bool) -> None: ...


@runtime_checkable
class PartScreen(Screen, Protocol):
    """A screen on which the parts of a question are answered one at a time."""

    def ask_part(self, part: Part, earlier: Texts) -> None: ...

    def write_on(self, earlier: str = "") -> str:
        """Reads one more line of writing. `earlier` is what was written in another sitting."""

    def mark_own(self, question: Question, part: Part, text: str) -> list[int]:
        """The criteria that the learner finds met."""


class _Back(Exception):
    """The learner takes back the last part that they answered."""


class _AskAfresh(Exception):
    """The learner has left the question, gone back to an earlier one, or chosen to work it in steps."""


class Dialogue:
    """Carries out what a learner types."""

    def __init__(self, sitting: Sitting, screen: Screen) -> None:
        self._sitting, self._screen, self._lang = sitting, screen, sitting.plan.lang

    def hold(self) -> None:
        sitting, asked = self._sitting, False
        # Each answer is already committed, so these are ordinary ways to stop.
        with suppress(EOFError, KeyboardInterrupt):
            while asking := sitting.next_question():
                asked = True
                with suppress(_AskAfresh):
                    self._ask(asking)
                    self._pause(last=False)
                    if not sitting.next_question():
                        self._pause(last=True)
        self._screen.finish(summarise(sitting), asked)

    def _ask(self, asking: AskedQuestion) -> None:
        sitting, screen = self._sitting, self._screen
        if preface := sitting.preface():
            # A script that runs `learn` has asked for the lesson.
            read = screen.preface(asking, preface) or not (sitting.plan.guided or sitting.plan.skill is None)
            sitting.close_preface(read)
            asking = sitting.next_question() or asking
        if work := sitting.work:
            while work.current:
                screen.ask_step(asking, work)
                work = self._answer_step(work.current)
                screen.step_marked(work)
        else:
            screen.ask(asking)
            self._answer(asking.question)
        marked = sitting.last_marked()
        assert marked
        screen.marked(marked)

    def _answer(self, question: Question) -> None:
        sitting = self._sitting
        if sitting.goes_part_by_part and isinstance(self._screen, PartScreen):
            self._answer_parts(question, self._screen)
            return
        while (typed := self._reply(question.typed_parts[0], whole=True)) is not None:
            try:
                sitting.answer(typed)
                return
            except Unreadable as unreadable:
                which = (Span(unreadable.part, FORMULA), Span(": ")) if unreadable.part else ()
                self._screen.ask_again((*which, *unreadable.advice))
        sitting.dont_know()

    def _answer_step(self, step: Part) -> Work:
        while True:
            try:
                return self._sitting.answer_step(self._reply(step))
            except Unreadable as unreadable:
                self._screen.ask_again(unreadable.advice)

    def _answer_parts(self, question: Question, screen: PartScreen) -> None:
        sitting, parts = self._sitting, self._sitting.asked_parts
        texts = {part.id: sitting.texts[part.id] for part in parts if is_taken(part, sitting.texts, question.lang)}
        last = next((part for part in reversed(parts) if part.id in texts), None)
        if not sitting.to_mark and last and last.answer.needs_person and texts[last.id]:
            screen.ask_part(last, texts)
            self._write(last, texts, screen, screen.write_on(texts[last.id]))
        while not sitting.to_mark and (part := next((each for each in parts if each.id not in texts), None)):
            sitting.keep(texts)
            screen.ask_part(part, texts)
            try:
                self._take_part(question, part, texts, screen)
            except _Back:
                del texts[next(each.id for each in reversed(parts) if each.id in texts)]
        if not sitting.to_mark:
            sitting.hand_in(texts)
        while part := sitting.to_mark:
            sitting.mark_own(screen.mark_own(question, part, sitting.texts[part.id]))

    def _take_part(self, question: Question, part: Part, texts: dict[str, str], screen: PartScreen) -> None:
        """Asks one part until its answer can be read. The text is empty if the learner does not know."""
        while (typed := self._reply(part, can_go_back=bool(texts))) is not None:
            if part.answer.needs_person:
                self._write(part, texts, screen, typed)
                return
            try:
                given = spread(question, part, typed)
                for each, text in given:
                    if text or len(given) == 1:
                        check_text(each, text, question.lang)
            except Unreadable as unreadable:
                screen.ask_again(unreadable.advice)
                continue
            texts.update((each.id, text) for each, text in given)
            return
        texts[part.id] = ""

    def _write(self, part: Part, texts: dict[str, str], screen: PartScreen, line: str) -> None:
        """Adds lines to an open part, each saved as it comes, until an empty one."""
        texts.setdefault(part.id, "")
        while line.strip():
            longer = f"{texts[part.id]}\n{line}".strip()
            try:
                check_text(part, longer, self._lang)
                texts[part.id] = longer
                self._sitting.keep(texts)
            except Unreadable as unreadable:
                screen.ask_again(unreadable.advice)
            line = screen.write_on()

    def _reply(self, part: Part, whole: bool = False, can_go_back: bool = False) -> str | None:
        """The next line that is meant as an answer, or None for "I don't know". Commands are carried out."""
        sitting, screen, lang = self._sitting, self._screen, self._lang
        while True:
            typed = screen.read()
            word = words.command_word(typed, part)
            if words.HINT.lists(word, lang):
                screen.hint(sitting.hint(None if whole else part))
            elif words.STEPS.lists(word, lang):
                if sitting.begin_steps():
                    raise _AskAfresh
                screen.refuse(tutor_phrases.NO_STEPS.spans(lang))
            elif can_go_back and words.UNDO.lists(word, lang):
                raise _Back
            elif words.SUSPEND.lists(word, lang):
                sitting.suspend()
                screen.suspended(sitting.progress.turns[-1].skill)
                raise _AskAfresh
            elif words.SKIP.lists(word, lang):
                sitting.skip()
                screen.skipped()
                raise _AskAfresh
            elif not self._carry_out(word):
                return None if words.DONT_KNOW.lists(word, lang) else typed

    def _pause(self, last: bool) -> None:
        """After a verdict. Any line that is not a command goes on."""
        while True:
            word = normalise(self._screen.pause(last))
            if words.STEPS.lists(word, self._lang):
                if self._sitting.retry_in_steps():
                    raise _AskAfresh
                self._screen.refuse(tutor_phrases.NO_STEPS.spans(self._lang))
            elif not self._carry_out(word):
                return

    def _carry_out(self, word: str) -> bool:
        """Whether the word is one of the commands that can be given at any time."""
        sitting, screen, lang = self._sitting, self._screen, self._lang
        if words.QUIT.lists(word, lang):
            raise EOFError
        if words.HELP.lists(word, lang):
            screen.refuse((*KEYS.spans(lang), Span(" "), *MORE_KEYS.spans(lang)))
        elif words.UNDO.lists(word, lang):
            screen.undone(done := sitting.undo())
            if done:
                raise _AskAfresh
        elif words.LESSON.lists(word, lang):
            if lesson := sitting.lesson():
                screen.lesson(lesson)
            else:
                screen.refuse(tutor_phrases.NO_LESSON.spans(lang))
        elif words.WORKING.lists(word, lang):
            if marked := sitting.last_marked():
                screen.working(marked)
            else:
                screen.refuse(tutor_phrases.NO_WORKING.spans(lang))
        elif words.GUESSED.lists(word, lang):
            if sitting.guessed():
                screen.guessed()
            else:
                screen.refuse(tutor_phrases.NO_GUESS.spans(lang))
        else:
            return False
        return True
