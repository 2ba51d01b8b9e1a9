"""A sitting between requests. It is kept in the database, and the browser holds only its id and a ticket."""

from collections.abc import Iterator
from contextlib import contextmanager
from secrets import randbelow, token_hex
from threading import Lock
from typing import Literal

from flask import abort, g
from msgspec import DecodeError, Struct, json

from quizgen.app.study.responses import Texts
from quizgen.app.study.sitting import Sitting
from quizgen.app.study.sitting_state import SittingPlan, SittingProgress
from quizgen.model.lesson import Lesson
from quizgen.store.web_state import latest_sitting, load_sitting, save_sitting
from quizgen.web.answer_form import BLANK_FORM, KeptForm
from quizgen.web.site import NO_LIMITS, Limits, current_learner, current_site, own_units

Stage = Literal["asking", "explaining", "over"]

# Two requests for one sitting take turns, so the second finds that its ticket has been used.
_LOCKS = [Lock() for _ in range(256)]


class SavedSitting(Struct, kw_only=True):
    """A sitting as the database keeps it."""

    progress: SittingProgress
    topics: tuple[str, ...] | None
    units: tuple[str, ...] | None = None
    skill: str | None = None
    own_units: tuple[str, ...] = ()
    """From the learner's settings when it began."""
    stage: Stage = "asking"
    draft: KeptForm = BLANK_FORM
    just_right: bool = False
    """Whether the page is the first after a right answer."""
    past_lesson: bool = False
    """Whether the open question's lesson has been read, and its example is being shown."""
    ticket: str = ""
    """Random, and new with each change. A form counts only if it carries the current one."""


class Visit:
    """A sitting during one request. Each change is saved at once."""

    def __init__(self, sitting: Sitting, saved: SavedSitting) -> None:
        self.sitting, self.saved = sitting, saved

    @classmethod
    def begin(cls, plan: SittingPlan, asked: Limits = NO_LIMITS) -> "Visit":
        own = own_units()
        sitting = Sitting(current_learner(asked, own), plan)
        saved = SavedSitting(
            progress=sitting.progress, topics=asked.topics, units=asked.units, skill=asked.skill, own_units=own
        )
        visit = cls(sitting, saved)
        visit.go_on()
        return visit

    def go_on(self, just_right: bool = False) -> None:
        """Opens the next question, or ends the sitting."""
        sitting = self.sitting
        if sitting.progress.open is None:
            self._leap()
        self.saved.past_lesson = False
        self.save("asking" if sitting.next_question() else "over", just_right=just_right)

    def lesson_ahead(self) -> Lesson | None:
        """The lesson to show before the open question. It has a page of its own, before the example's."""
        preface = self.sitting.preface()
        return preface.lesson if preface and not self.saved.past_lesson else None

    def read_on(self) -> None:
        """Goes from a lesson to its example, and from there to the question."""
        preface = self.sitting.preface()
        if preface and preface.example and self.lesson_ahead():
            self.saved.past_lesson = True
        else:
            self.sitting.close_preface(read=True)
        self.save("asking")

    def answer(self, typed: str | None) -> None:
        """Answers the open step, or else the open question. None is "I don't know"."""
        sitting = self.sitting
        if sitting.work:
            self.save("asking" if sitting.answer_step(typed).current else "explaining")
            return
        if typed is None:
            sitting.dont_know()
        else:
            sitting.answer(typed)
        self._move_on()

    def hand_in(self, texts: Texts) -> None:
        self.sitting.hand_in(texts)
        self._move_on()

    def mark_own(self, met: list[int]) -> None:
        self.sitting.mark_own(met)
        self._move_on()

    def _move_on(self) -> None:
        if self.sitting.to_mark:
            self.save("asking")
        elif self.sitting.progress.turns[-1].correct:
            self.go_on(just_right=True)
        else:
            self.save("explaining")

    def guessed(self) -> bool:
        if not self.sitting.guessed():
            return False
        self.save(self.saved.stage, self.saved.draft)
        return True

    def retry_in_steps(self) -> bool:
        if self.saved.stage != "explaining":
            return False
        self._leap()
        if not self.sitting.retry_in_steps():
            return False
        self.go_on()
        return True

    def carry_on(self) -> None:
        self.sitting.carry_on()
        self._store()

    def undo(self) -> bool:
        if not self.sitting.can_undo:
            return False
        self._leap()
        sitting = self.sitting
        marked = None if sitting.progress.assistance.typed else sitting.last_marked()
        sitting.undo()
        if marked and sitting.progress.open:
            # A slip in one cell should not cost the whole table.
            sitting.keep(marked.texts)
        self.go_on()
        return True

    def switch_language(self, lang: str) -> None:
        progress = self.sitting.progress
        if progress.plan.lang != lang or (progress.open and progress.open.lang != lang):
            self.sitting.switch_language(lang)
            self.save(self.saved.stage, KeptForm(self.saved.draft.fields), self.saved.just_right)

    def ask_again(self, draft: KeptForm) -> None:
        self.saved.draft, self.saved.just_right = draft, False
        self._store()

    def save(self, stage: Stage, draft: KeptForm = BLANK_FORM, just_right: bool = False) -> None:
        saved = self.saved
        saved.stage, saved.draft, saved.just_right, saved.ticket = stage, draft, just_right, token_hex(8)
        self._store()

    def _store(self) -> None:
        saved = self.saved
        save_sitting(current_site().database, g.learner_name, saved.progress.id, json.encode(saved).decode())

    def _leap(self) -> None:
        """Jumps to a random step, so that two processes that move one sitting on give their answers different ids."""
        self.sitting.progress.step += randbelow(2**24)


@contextmanager
def resumed(sitting_id: str) -> Iterator[Visit]:
    """The asker's sitting with that id, or a 404."""
    with _LOCKS[hash(sitting_id) % len(_LOCKS)]:
        saved = _decoded(load_sitting(current_site().database, g.learner_name, sitting_id)) or abort(404)
        learner = current_learner(Limits(saved.topics, saved.units, saved.skill), saved.own_units)
        yield Visit(Sitting(learner, saved.progress), saved)


def unfinished() -> SavedSitting | None:
    saved = _decoded(latest_sitting(current_site().database, g.learner_name))
    return saved if saved and saved.stage != "over" else None


def _decoded(text: str | None) -> SavedSitting | None:
    """None if another release saved it in a form that cannot be read. Its answers are in the log either way."""
    try:
        return json.decode(text, type=SavedSitting) if text else None
    except DecodeError:
        return None
