"""A sitting on standard input and output. A screen decides how it looks; the loop is the same for all."""

import sys
from contextlib import suppress
from typing import Protocol

from msgspec import json

from quizgen.app.study.sitting import Asking, Sitting
from quizgen.app.study.study_wording import KEYS, NOTHING_TO_UNDO, empty_sitting_lines
from quizgen.app.study.summary import Summary, summarise
from quizgen.model.content import Spans, plain_spans
from quizgen.model.marking import Unreadable, Verdict
from quizgen.model.question import Question
from quizgen.model.reading import normalise
from quizgen.model.records import answer_text, record_of

DONT_KNOW = frozenset(
    {"?", "؟", "idk", "i don't know", "i dont know", "don't know", "dont know", "لا أعرف", "لا اعرف", "لا أدري"}
)
SKIP = frozenset({"s", "skip", "تخطي", "تخطى", "تخط"})
UNDO = frozenset({"u", "undo", "تراجع"})
SUSPEND = frozenset({"suspend", "تعليق"})
HELP = frozenset({"help", "مساعدة"})
QUIT = frozenset({"q", "quit", "exit", "خروج"})


class Screen(Protocol):
    def ask(self, asking: Asking) -> None: ...

    def read(self) -> str:
        """Raises `EOFError` at the end of input."""

    def ask_again(self, hint: Spans) -> None: ...

    def skipped(self) -> None: ...

    def suspended(self, skill: str) -> None: ...

    def undone(self, done: bool) -> None:
        """`done` is False when the sitting has no answer to undo."""

    def marked(self, question: Question, verdict: Verdict | None) -> None:
        """The verdict is None for "I don't know"."""

    def pause(self) -> str:
        """Give time to read, where that is needed, and return what was typed to end it."""

    def finish(self, summary: Summary, asked: bool) -> None: ...


def hold_sitting(sitting: Sitting, screen: Screen) -> None:
    asked = False
    # Each answer is already committed, so these are ordinary ways to stop.
    with suppress(EOFError, KeyboardInterrupt):
        while asking := sitting.next_question():
            asked = True
            screen.ask(asking)
            turns = len(sitting.progress.turns)
            if not _take_reply(sitting, asking.question, screen):
                break
            word = normalise(screen.pause()) if len(sitting.progress.turns) > turns else ""
            if word in QUIT:
                break
            if word in UNDO:
                screen.undone(sitting.undo())
    screen.finish(summarise(sitting), asked)


def _take_reply(sitting: Sitting, question: Question, screen: Screen) -> bool:
    """False when the learner quits."""
    # In some subjects "s" or "q" is an answer.
    answers = {normalise(value) for value in (question.answer, *question.wrong_answers) if isinstance(value, str)}
    while True:
        typed = screen.read()
        word = "" if normalise(typed) in answers else normalise(typed)
        if word in QUIT:
            return False
        if word in HELP:
            screen.ask_again(KEYS.spans(sitting.plan.lang))
            continue
        if word in UNDO:
            screen.undone(done := sitting.undo())
            if not done:
                continue
        elif word in SUSPEND:
            sitting.suspend()
            screen.suspended(question.skill)
        elif word in SKIP:
            sitting.skip()
            screen.skipped()
        elif word in DONT_KNOW:
            screen.marked(question, sitting.dont_know())
        else:
            try:
                screen.marked(question, sitting.answer(typed))
            except Unreadable as unreadable:
                screen.ask_again(unreadable.hint)
                continue
        return True


def write_json(record: object) -> None:
    print(json.encode(record).decode(), flush=True)


class JsonScreen:
    """One line out for each question, and one for each line read."""

    def __init__(self, lang: str) -> None:
        self._lang = lang

    def ask(self, asking: Asking) -> None:
        write_json(record_of(asking.question))

    def read(self) -> str:
        return input()

    def ask_again(self, hint: Spans) -> None:
        write_json({"error": plain_spans(hint, self._lang)})

    def skipped(self) -> None:
        write_json({"skipped": True})

    def suspended(self, skill: str) -> None:
        write_json({"suspended": skill})

    def undone(self, done: bool) -> None:
        write_json({"undone": True} if done else {"error": NOTHING_TO_UNDO.text(self._lang)})

    def marked(self, question: Question, verdict: Verdict | None) -> None:
        write_json(
            {
                "correct": verdict is not None and verdict.correct,
                "mistakes": verdict.mistakes if verdict else (),
                "answer": answer_text(question.answer, question.unit, question.decimals),
            }
        )

    def pause(self) -> str:
        return ""

    def finish(self, summary: Summary, asked: bool) -> None:
        if not asked:
            for line in empty_sitting_lines(summary, self._lang):
                print(plain_spans(line, self._lang), file=sys.stderr)
