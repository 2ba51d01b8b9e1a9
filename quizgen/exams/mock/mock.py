"""A mock under way, for any front end. Each change is read, made and committed in one transaction."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from math import ceil
from secrets import token_hex

from msgspec import DecodeError, json
from msgspec.structs import replace

from quizgen.app.study.learner import Learner
from quizgen.app.study.responses import Ticks, blank_ticks, open_parts, self_marks, texts_in
from quizgen.exams.mock.questions import Questions
from quizgen.exams.mock.responses import mark_silently
from quizgen.exams.mock.state import DECIMALS, MockState, Place, Score
from quizgen.exams.paper import points_earned
from quizgen.learning.days import study_day
from quizgen.learning.log import AnswerEntry, answer_entry, withdrawal
from quizgen.model.marking import Verdict
from quizgen.model.question import Question
from quizgen.store import mocks
from quizgen.store.failures import damage


class Closed(Exception):
    """The mock takes no more changes: its time is up, or it was handed in or abandoned, perhaps elsewhere."""


class Mock:
    """One of a learner's mocks. Its questions are numbered from 1."""

    def __init__(self, learner: Learner, number: int, state: MockState) -> None:
        self.learner, self.number, self.state = learner, number, state
        self.questions = Questions(state.source, state.lang, learner.bank, state.has_open_parts)
        self._database, self._name = learner.history.database, learner.history.learner

    @classmethod
    def begin(cls, learner: Learner, paper: MockState) -> "Mock":
        """A learner has one mock open at a time. If another process has just begun one, that is returned."""
        database, name = learner.history.database, learner.history.learner
        with database.one_commit():
            mocks.lock_mocks(database, name)
            if begun := cls.unmarked(learner):
                return begun
            return cls(learner, mocks.add_mock(database, name, paper.deadline, json.encode(paper).decode()), paper)

    @classmethod
    def load(cls, learner: Learner, number: int) -> "Mock | None":
        """It is marked now if its time has run out."""
        if (state := _stored(learner, number)) is None:
            return None
        mock = cls(learner, number, state)
        if not state.score and not mock.seconds_left:
            mock.hand_in()
        return mock

    @classmethod
    def unmarked(cls, learner: Learner) -> "Mock | None":
        """The mock that was open until now. It has a score if its time has run out."""
        number = mocks.open_mock(learner.history.database, learner.history.learner)
        return cls.load(learner, number) if number else None

    @property
    def seconds_left(self) -> int:
        """Never more than at the last change, so a clock that is put back shows no more time than there was."""
        return max(0, ceil((self.state.deadline - max(self.learner.now(), self.state.clock)).total_seconds()))

    @property
    def total(self) -> int:
        return len(self.state.places)

    @property
    def blanks(self) -> list[int]:
        return [number for number, place in enumerate(self.state.places, 1) if place.blank]

    @property
    def flags(self) -> list[int]:
        return [number for number, place in enumerate(self.state.places, 1) if place.flagged]

    def place(self, number: int) -> Place:
        return self.state.places[number - 1]

    def next_blank(self, after: int) -> int | None:
        return next((number for number in self.blanks if number > after), None)

    def show(self, number: int, lang: str) -> Question | None:
        """Turns to a question. None if the bank has changed it, so that it can no longer be answered."""
        question = self.questions.build(self.place(number), lang)
        with self._changing():
            place = self.place(number)
            self.state.current, place.seen, place.changed = number, True, question is None
        return question

    def answer(self, number: int, question: Question, typed: str | None) -> None:
        """Returns once the answer is committed, or raises `Unreadable` or `Closed`. None clears it."""
        verdict = None if typed is None else mark_silently(question, typed).verdict
        with self._changing() as now:
            place = self.place(number)
            _enter(place, question, typed, verdict, {}, now)
            place.passed, place.seen, place.changed = False, True, False

    def pass_over(self, number: int, question: Question) -> None:
        """The learner does not know. It is a blank that they need not be reminded of."""
        with self._database.one_commit():
            self.answer(number, question, None)
            with self._changing():
                self.place(number).passed = True

    def flag(self, number: int, flagged: bool) -> None:
        with self._changing():
            self.place(number).flagged = flagged

    def refresh(self) -> None:
        """Takes in what was done elsewhere."""
        with self._changing():
            pass

    def hand_in(self) -> None:
        """Scores it and logs its answers in one commit. Doing so again changes nothing, nor does it if abandoned."""
        with self._database.one_commit():
            if not self._reload():
                return
            state, now = self.state, self.learner.now()
            timed_out = now >= state.deadline
            ended = (state.deadline if timed_out else now).astimezone(now.tzinfo)
            state.score = _score(state, ended, timed_out)
            self._log([place for number, place in enumerate(state.places, 1) if self.is_evidence(number)], ended)
            self._store_marked()

    def mark_own(self, number: int, question: Question, ticks: Ticks) -> None:
        """On the marked paper, takes the learner's marks for open parts. The score and the log follow."""
        with self._database.one_commit():
            self._reload()
            place, score = self.place(number), self.state.score
            if not (score and place.typed) or all(place.ticks.get(part) == met for part, met in ticks.items()):
                return
            if self.is_evidence(number):
                logged = self._as_logged(place, score.ended)
                self.learner.history.append(withdrawal(logged))
            ticks = {**place.ticks, **ticks}
            _enter(
                place, question, place.typed, mark_silently(question, place.typed, ticks).verdict, ticks, score.ended
            )
            place.logged = f"{place.entry.id}.{token_hex(4)}"
            self._log([place], score.ended)
            self.state.score = _score(self.state, score.ended, score.timed_out)
            self._store_marked()

    def _store_marked(self) -> None:
        texts = (json.encode(each).decode() for each in (self.state, self.state.score))
        mocks.close_mock(self._database, self._name, self.number, *texts)

    def abandon(self) -> None:
        """Nothing of it is scored or logged."""
        with self._database.one_commit():
            if self._reload():
                mocks.close_mock(self._database, self._name, self.number)

    def is_evidence(self, number: int) -> bool:
        """Whether it is logged at the end. A blank is a miss only if the learner saw it and chose to leave it."""
        place, score = self.place(number), self.state.score
        if place.waiting >= 1:
            return False
        cut_short = score is not None and score.timed_out and number == self.state.current
        return bool(place.typed) or (not place.withdrawn and (place.passed or (place.seen and not cut_short)))

    def _log(self, places: list[Place], ended: datetime) -> None:
        for place in places:
            self.learner.history.append(self._as_logged(place, ended))

    def _as_logged(self, place: Place, ended: datetime) -> AnswerEntry:
        """`graded` makes it an exam's answer, whose mistakes start the next review."""
        time, day = ended.astimezone(UTC), study_day(ended, self.learner.history.state().settings.rollover_hour)
        id, duration = place.logged or place.entry.id, round(place.seconds * 1000)
        return replace(place.entry, id=id, time=time, day=day, graded=time, duration_ms=duration)

    def _reload(self) -> bool:
        """Locks and reads the stored state, and says whether the mock is still open."""
        mocks.lock_mocks(self._database, self._name)
        stored = _stored(self.learner, self.number)
        self.state = stored or self.state
        return stored is not None and stored.score is None

    @contextmanager
    def _changing(self) -> Iterator[datetime]:
        """Raises `Closed`. The caller then hands in, which marks a mock whose time is up."""
        with self._database.one_commit():
            if not self._reload() or not self.seconds_left:
                raise Closed
            state, now = self.state, self.learner.now()
            self.place(state.current).seconds += max(now - state.clock, timedelta()).total_seconds()
            state.clock = max(now, state.clock)
            yield now
            mocks.save_mock(self._database, self._name, self.number, json.encode(state).decode())


def _enter(
    place: Place, question: Question, typed: str | None, verdict: Verdict | None, ticks: Ticks, now: datetime
) -> None:
    """Puts an answer in its place. Writing that has no `ticks` waits for them."""
    ticks = {**blank_ticks(question, texts_in(question, typed)), **ticks} if typed else {}
    entry = answer_entry(question, typed, verdict, id=place.entry.id, sitting=place.entry.sitting, local_time=now)
    unmarked = [part.points for part in open_parts(question) if typed and part.id not in ticks]
    place.entry = replace(entry, self_marked=self_marks(question, ticks))
    place.waiting = float(sum(unmarked) / sum(part.points for part in question.parts))


def _score(state: MockState, ended: datetime, timed_out: bool) -> Score:
    counting = [place for place in state.places if not place.withdrawn]
    return Score(
        title=state.title,
        ended=ended,
        points=round(max(0.0, sum(map(earned, counting))), DECIMALS),
        maximum=round(sum(place.points for place in counting), DECIMALS),
        timed_out=timed_out,
        waiting=round(sum(place.points * place.waiting for place in counting), DECIMALS),
    )


def earned(place: Place) -> float:
    penalty = 0 if place.waiting else place.penalty
    return round(points_earned(place.score, bool(place.typed), place.points, penalty), DECIMALS)


def past_scores(learner: Learner) -> dict[int, Score]:
    """By number, newest first."""
    stored = mocks.mock_scores(learner.history.database, learner.history.learner)
    return {number: json.decode(text, type=Score) for number, text in stored}


def _stored(learner: Learner, number: int) -> MockState | None:
    database = learner.history.database
    text = mocks.load_mock(database, learner.history.learner, number)
    try:
        return json.decode(text, type=MockState) if text else None
    except DecodeError:
        raise damage(database.name) from None
