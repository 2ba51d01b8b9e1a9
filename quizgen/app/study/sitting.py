"""A drill or a review, one question at a time, for any front end."""

from uuid import uuid4

from msgspec.structs import replace

from quizgen.app.study.blanks import slips_in
from quizgen.app.study.changes import set_suspended, take_back, undo_answer
from quizgen.app.study.draw import draw_question, fingerprint, key_hash, offered_in
from quizgen.app.study.learner import Learner
from quizgen.app.study.responses import mark_texts, verdict_on
from quizgen.app.study.sitting_order import Upcoming, practice_so_far, upcoming
from quizgen.app.study.sitting_parts import SittingParts
from quizgen.app.study.sitting_questions import AskedQuestion, MarkedQuestion
from quizgen.app.study.sitting_state import Assistance, DrawnQuestion, FinishedTurn, SittingPlan, SittingProgress
from quizgen.app.study.worked_steps import Work, final_response, mark_work
from quizgen.learning.knowledge import held_mistakes
from quizgen.learning.log import GUESSED
from quizgen.learning.picks import Pick
from quizgen.learning.schedule import due_on
from quizgen.model.answer import Unreadable
from quizgen.model.marking import Verdict
from quizgen.model.question import Question

__all__ = ["AskedQuestion", "MarkedQuestion", "Sitting"]


class Sitting(SittingParts):
    """One drill or review. All that it remembers is in `progress`."""

    def __init__(self, learner: Learner, start: SittingPlan | SittingProgress) -> None:
        """Begins a sitting from a plan, or resumes one from its `progress`."""
        if (start.plan if isinstance(start, SittingProgress) else start).mode == "choice":
            learner = learner.choosing()
        if isinstance(start, SittingProgress):
            super().__init__(learner, start)
        else:
            learner.history.check_writable()
            super().__init__(learner, SittingProgress(id=uuid4().hex, plan=start, held_before=(), clock=learner.now()))
            self.progress.held_before, self.progress.topics = self.held, self._topics
        self._rebuild_question()

    @property
    def held(self) -> tuple[str, ...]:
        return tuple(mistake for mistake, _ in held_mistakes(self.state.knowledge))

    @property
    def topic_closed(self) -> bool:
        """Whether a topic that the sitting began with has been closed. An open question can still be answered."""
        return not self.progress.topics <= self._topics

    @property
    def _topics(self) -> frozenset[str]:
        return frozenset(template.topic for template in self.learner.chosen)

    def carry_on(self) -> None:
        """The learner is back from elsewhere, so the time since the last event was not spent here."""
        self.progress.clock = self.learner.now()

    def next_question(self) -> AskedQuestion | None:
        """The same question until it is answered or skipped, and None when the sitting is over."""
        if self._asking is None:
            self._tick()
            learner = self._studying()
            coming = upcoming(learner.situation(self.state), self.progress)
            resumed = (coming or not self.progress.turns) and self._resume(coming.total if coming else 1)
            if coming and not resumed:
                self._draw(learner, coming)
                self._prepare_teaching()
        return self._asking

    def answer(self, typed: str) -> Verdict | None:
        """Returns once the answer is committed. Raises `Unreadable`, and stores nothing, if it must be asked again.

        If this question has been answered from another copy of the progress, that answer and its verdict stand.
        """
        return self._record(self._question, typed, verdict_on(self._question, typed, {}))

    def dont_know(self) -> Verdict | None:
        """Counts as a miss, but as evidence of no particular mistake. It has no verdict of its own."""
        self.progress.assistance.texts = {}
        return self._record(self._question, None, None)

    def answer_step(self, typed: str | None) -> Work:
        """Like `answer`, for the current step, with None for "I don't know". The last step ends the question."""
        question, before, assistance = self._question, self.work, self.progress.assistance
        assert before and before.current, "no step is open"
        texts = [*assistance.typed, typed]
        work = mark_work(before.steps, before.shown, texts)
        work = replace(work, verdicts=self._log.ranked(question, Verdict(work.verdicts, 0)).parts)
        with self.learner.history.database.one_commit():
            assistance.entries.append(self._log.step(self.progress, question, work, typed))
            assistance.typed = texts
            if work.current is None:
                asked = question if question.in_parts else question.with_answer(before.current.answer)
                slipped = not all(verdict.correct for verdict in work.verdicts)
                self._record(asked, *final_response(question, work, texts), slipped=slipped)
        return work

    def retry_in_steps(self) -> bool:
        """After a miss, opens the same kind of question with fresh numbers, in steps, if it has any."""
        marked = None if self._asking else self.last_marked()
        if not (marked and marked.steps):
            return False
        last, learner = self.progress.turns[-1], self._studying()
        if not (skill := next((skill for skill in learner.skills if skill.id == last.skill), None)):
            return False
        self._tick()
        self._draw(learner, Upcoming(Pick(skill, "practice", template=last.template), last.drawn.total + 1), True)
        self.begin_steps()
        return True

    def guessed(self) -> bool:
        """The learner says that their last answer, which was right and unaided, was a guess. It counts as not known."""
        turns = self.progress.turns
        if not turns or turns[-1].correct is None or turns[-1].missed:
            return False
        if not (question := self._questions.redraw(turns[-1].drawn)):
            return False
        entry = self._log.guess(
            self.progress, turns[-1], question, verdict_on(question, turns[-1].typed, turns[-1].assistance.ticks)
        )
        turns[-1] = replace(
            turns[-1], entry=entry, assistance=replace(turns[-1].assistance, help=[GUESSED]), held=self.held
        )
        return True

    def skip(self) -> None:
        """Leaves the schedule as it is, except for what answered steps have shown."""
        self.keep({})
        self._end_turn(None)

    def suspend(self) -> None:
        """Skips the question, and leaves its skill out until it is resumed."""
        self._log.state = set_suspended(self.learner, [self._question.skill], True, f"suspend-{self.progress.entry_id}")
        self.skip()

    @property
    def can_undo(self) -> bool:
        return bool(self.progress.assistance.typed) or any(turn.correct is not None for turn in self.progress.turns)

    def undo(self) -> bool:
        """Takes back the open question's steps, or else the last answer with its own, and opens that question again."""
        progress, turns = self.progress, self.progress.turns
        if not self.can_undo:
            return False
        if progress.assistance.typed:
            self._log.state = take_back(self.learner, progress.assistance.entries[::-1])
        else:
            last = max(index for index, turn in enumerate(turns) if turn.correct is not None)
            self._log.state = undo_answer(self.learner, turns[last].entry)
            progress.open, progress.assistance = turns[last].drawn, turns[last].assistance
            del turns[last:]
        self._tick()
        faded = progress.assistance.shown or None
        progress.assistance = replace(
            progress.assistance, shown=faded, typed=[], entries=[], preface=False, handed_in=False, ticks={}
        )
        progress.step += 1
        self._rebuild_question()
        if self._asking and not progress.assistance.help:
            progress.assistance.help = self._log.earlier_help(self._question)
        if self._asking:
            self.keep({})
        return True

    def switch_language(self, lang: str) -> None:
        """The open question stays open, with the same numbers."""
        progress = self.progress
        progress.plan = replace(self.plan, lang=lang)
        if progress.open and progress.open.lang != lang:
            question, progress.open = self._questions.translated(progress.open, lang)
            self._open(question)

    def last_marked(self) -> MarkedQuestion | None:
        """The last turn, unless it was skipped or the bank has changed its question."""
        turns = self.progress.turns
        return self._questions.marked(turns[-1], len(turns)) if turns and turns[-1].correct is not None else None

    def _studying(self) -> Learner:
        return self.learner if self.plan.count or self.plan.skill else self.learner.with_exam_misses(self.state)

    def _draw(self, learner: Learner, coming: Upcoming, after_miss: bool = False) -> None:
        plan, progress, state, pick = self.plan, self.progress, self.state, coming.pick
        turns, shown, skill = progress.turns, {turn.drawn.fingerprint for turn in progress.turns}, pick.skill.id
        last_key = next((turn.drawn.key for turn in reversed(turns) if turn.skill == skill), "")
        question = draw_question(
            learner,
            state,
            pick,
            mode=plan.mode,
            lang=plan.lang,
            seed=plan.seed,
            turns=turns,
            shown=shown,
            last_key=last_key,
        )
        progress.step += 1
        progress.open = DrawnQuestion(
            template=question.template,
            seed=question.seed,
            lang=plan.lang,
            options=offered_in(question),
            fingerprint=fingerprint(question),
            reason=pick.reason,
            mistake=pick.mistake,
            total=coming.total,
            due_before=due_on(state, skill, self.learner.today(state)) if skill in state.knowledge.skills else None,
            remedy=pick.remedy,
            practice=coming.practice,
            taught=coming.practice == 1 or (coming.practice > 1 and practice_so_far(turns)[-1].drawn.taught),
            after_miss=after_miss,
            key=key_hash(question),
        )
        progress.assistance = Assistance(help=self._log.earlier_help(question))
        self._open(question)

    def _rebuild_question(self) -> None:
        """If the bank has changed the question since it was shown, it is dropped and not marked by another key."""
        drawn, self._asking = self.progress.open, None
        if drawn and (question := self._questions.redraw(drawn)):
            self._open(question)
        else:
            self.progress.open, self.progress.assistance = None, Assistance()

    def _open(self, question: Question) -> None:
        progress = self.progress
        assert progress.open
        self._asking = self._questions.present(question, progress.open, len(progress.turns) + 1)
        if progress.assistance.shown is not None and not ((work := self.work) and work.current):
            # The bank's steps have changed, or words typed in another language cannot be read in this one.
            progress.assistance = replace(progress.assistance, shown=None, typed=[], entries=[])
            progress.step += 1
        if progress.assistance.handed_in:
            try:
                mark_texts(question, self.texts, {})
            except Unreadable:
                progress.assistance = replace(progress.assistance, handed_in=False, ticks={})

    def _record(
        self, question: Question, typed: str | None, verdict: Verdict | None, slipped: bool = False
    ) -> Verdict | None:
        progress, drawn = self.progress, self.progress.open
        assert drawn is not None
        verdict = verdict and self._log.ranked(question, verdict)
        right = verdict is not None and verdict.correct
        # Helped work is a rehearsal after a lesson or a miss. After an example alone, it must also be right.
        excused = drawn.taught or drawn.after_miss or (drawn.practice > 0 and right)
        rehearsal = excused and bool({*progress.assistance.help} - {GUESSED})
        entry = self._log.answer(progress, question, typed, verdict, rehearsal, self._skills_shown(verdict, rehearsal))
        stored = next((answer.typed for answer in self.state.latest if answer.id == entry.id), typed)
        if stored != typed:
            verdict = verdict_on(self._question, stored, progress.assistance.ticks)
        right = verdict is not None and verdict.correct
        self._end_turn(right, stored, verdict, slipped or not right, rehearsal, entry.duration_ms / 1000)
        return verdict

    def _end_turn(
        self,
        correct: bool | None,
        typed: str | None = None,
        verdict: Verdict | None = None,
        slipped: bool = False,
        rehearsal: bool = False,
        seconds: float = 0,
    ) -> None:
        progress, drawn, skill = self.progress, self.progress.open, self._question.skill
        assert drawn is not None
        self._tick()
        turn = FinishedTurn(
            skill=skill,
            template=drawn.template,
            correct=correct,
            mistake=drawn.mistake,
            drawn=drawn,
            entry=progress.entry_id,
            typed=typed,
            explanations=verdict.explanations if verdict else (),
            diagnoses=tuple(slips_in(verdict)) if verdict and self._question.in_parts else (),
            held=self.held,
            assistance=progress.assistance,
            slipped=slipped,
            rehearsal=rehearsal,
            seconds=seconds,
        )
        progress.turns.append(turn)
        progress.open, progress.assistance, self._asking = None, Assistance(), None
