"""A sitting on standard input and output. A screen decides how it looks; the loop is the same for all."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Protocol

from quizgen.app.study.sitting import AskedQuestion, Sitting
from quizgen.app.study.study_phrases import KEYS, NO_HINT, NOTHING_TO_UNDO, empty_sitting_lines
from quizgen.app.study.summary import Summary, summarise
from quizgen.cli.output import write_json
from quizgen.model.answer import Unreadable
from quizgen.model.content import FORMULA, Blocks, Span, Spans, plain_spans, plain_text
from quizgen.model.marking import Verdict, mark_values, read_part, response_in_parts
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question
from quizgen.model.reading import normalise
from quizgen.model.records import PartResult, key_text, record_of

DONT_KNOW = Phrase("?, idk, i don't know, i dont know, don't know, dont know", context="typed")
SKIP = Phrase("s, skip", context="typed")
UNDO = Phrase("u, undo", context="typed")
SUSPEND = Phrase("suspend", context="typed")
HINT = Phrase("hint", context="typed")
HELP = Phrase("help", context="typed")
QUIT = Phrase("q, quit, exit", context="typed")


class Screen(Protocol):
    """How a sitting is shown and its replies are read."""

    asks_each_part: bool
    """Whether the parts of a question are answered one at a time."""

    def ask(self, asking: AskedQuestion) -> None: ...

    def ask_part(self, question: Question, part: Part) -> None: ...

    def hint(self, hint: Blocks) -> None:
        """It is empty when there is none left."""

    def read(self) -> str:
        """Raises `EOFError` at the end of input."""

    def ask_again(self, advice: Spans) -> None: ...

    def skipped(self) -> None: ...

    def suspended(self, skill: str) -> None: ...

    def undone(self, done: bool) -> None:
        """`done` is False when the sitting has no answer to undo."""

    def marked(self, question: Question, verdict: Verdict | None) -> None:
        """The verdict is None for "I don't know"."""

    def pause(self) -> str:
        """Give time to read, where that is needed, and return what was typed to end it."""

    def finish(self, summary: Summary, asked: bool) -> None: ...


class _QuestionLeft(Exception):
    """The learner skipped the question, suspended its skill or went back to the one before."""


def hold_sitting(sitting: Sitting, screen: Screen) -> None:
    asked, lang = False, sitting.plan.lang
    # Each answer is already committed, so these are ordinary ways to stop.
    with suppress(EOFError, KeyboardInterrupt):
        while asking := sitting.next_question():
            asked = True
            screen.ask(asking)
            with suppress(_QuestionLeft):
                screen.marked(asking.question, _answer(sitting, screen, asking.question))
                word = normalise(screen.pause())
                if QUIT.lists(word, lang):
                    break
                if UNDO.lists(word, lang):
                    screen.undone(sitting.undo())
    screen.finish(summarise(sitting), asked)


def _answer(sitting: Sitting, screen: Screen, question: Question) -> Verdict | None:
    """Reads and records the answer to the open question. It has no verdict if the learner does not know."""
    if question.in_parts and screen.asks_each_part:
        texts = {part.id: _text_of_part(sitting, screen, question, part) for part in question.typed_parts}
        return sitting.answer(response_in_parts(texts)) if any(texts.values()) else sitting.dont_know()
    while (typed := _reply(sitting, screen, question, question.typed_parts)) is not None:
        try:
            return sitting.answer(typed)
        except Unreadable as unreadable:
            which = (Span(unreadable.part, FORMULA), Span(": ")) if unreadable.part else ()
            screen.ask_again((*which, *unreadable.advice))
    return sitting.dont_know()


def _text_of_part(sitting: Sitting, screen: Screen, question: Question, part: Part) -> str:
    """Asks one part until its answer can be read. The text is empty if the learner does not know."""
    screen.ask_part(question, part)
    while (typed := _reply(sitting, screen, question, [part])) is not None:
        try:
            read_part(part, typed, question.lang)
            return typed
        except Unreadable as unreadable:
            screen.ask_again(unreadable.advice)
    return ""


def _reply(sitting: Sitting, screen: Screen, question: Question, parts: Sequence[Part]) -> str | None:
    """The next line that is meant as an answer to `parts`, or None for "I don't know". Commands are carried out."""
    lang = sitting.plan.lang
    while True:
        typed = screen.read()
        word = _command_word(typed, parts[0])
        if QUIT.lists(word, lang):
            raise EOFError
        if HELP.lists(word, lang):
            screen.ask_again(KEYS.spans(lang))
        elif HINT.lists(word, lang):
            # Lazily, so that only the first part with a hint left gives one.
            screen.hint(next(filter(None, map(sitting.hint, parts)), ()))
        elif UNDO.lists(word, lang):
            screen.undone(done := sitting.undo())
            if done:
                raise _QuestionLeft
        elif SUSPEND.lists(word, lang):
            sitting.suspend()
            screen.suspended(question.skill)
            raise _QuestionLeft
        elif SKIP.lists(word, lang):
            sitting.skip()
            screen.skipped()
            raise _QuestionLeft
        else:
            return None if DONT_KNOW.lists(word, lang) else typed


def _command_word(typed: str, part: Part) -> str:
    """The line as a command. It is empty where the word is a known answer, as "s" or "q" is in some subjects."""
    answers = {normalise(value) for value in (part.answer.key, *part.answer.wrong) if isinstance(value, str)}
    word = normalise(typed)
    return "" if word in answers else word


class JsonScreen:
    """One line out for each question, and one for each line read."""

    asks_each_part = False

    def __init__(self, lang: str) -> None:
        self._lang = lang

    def ask(self, asking: AskedQuestion) -> None:
        write_json(record_of(asking.question))

    def ask_part(self, question: Question, part: Part) -> None:
        """The question's line has them all."""

    def hint(self, hint: Blocks) -> None:
        write_json({"hint": plain_text(hint, self._lang)} if hint else {"error": NO_HINT.text(self._lang)})

    def read(self) -> str:
        return input()

    def ask_again(self, advice: Spans) -> None:
        write_json({"error": plain_spans(advice, self._lang)})

    def skipped(self) -> None:
        write_json({"skipped": True})

    def suspended(self, skill: str) -> None:
        write_json({"suspended": skill})

    def undone(self, done: bool) -> None:
        write_json({"undone": True} if done else {"error": NOTHING_TO_UNDO.text(self._lang)})

    def marked(self, question: Question, verdict: Verdict | None) -> None:
        line: dict[str, object] = {
            "correct": verdict is not None and verdict.correct,
            "score": verdict.score if verdict else 0,
            "mistakes": verdict.mistakes if verdict else (),
            "answer": key_text(question),
        }
        if question.in_parts:
            blank = mark_values(question, dict.fromkeys(part.id for part in question.typed_parts))
            line["parts"] = [PartResult.of(part) for part in (verdict or blank).parts]
        write_json(line)

    def pause(self) -> str:
        return ""

    def finish(self, summary: Summary, asked: bool) -> None:
        if not asked:
            for line in empty_sitting_lines(summary, self._lang):
                print(plain_spans(line, self._lang), file=sys.stderr)
