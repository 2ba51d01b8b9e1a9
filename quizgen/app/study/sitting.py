"""A drill or a review, one question at a time, for any front end."""

from contextlib import suppress
from uuid import uuid4

from msgspec import Struct
from msgspec.structs import replace

from quizgen.app.study.changes import set_suspended, undo_answer
from quizgen.app.study.draw import draw_question, fingerprint, offered_in, redraw_question
from quizgen.app.study.learner import Learner
from quizgen.app.study.sitting_state import DrawnQuestion, FinishedTurn, SittingPlan, SittingProgress
from quizgen.learning.diagnosis import evidence
from quizgen.learning.knowledge import held_mistakes
from quizgen.learning.log import answer_entry
from quizgen.learning.pace import LONGEST_SECONDS
from quizgen.learning.queue import Pick, Reason, next_in_drill, review_queue, within_budget
from quizgen.learning.schedule import due_on
from quizgen.learning.state import LearnerState
from quizgen.model.answer import Explanation, Unreadable
from quizgen.model.content import Blocks
from quizgen.model.marking import Verdict, mark
from quizgen.model.question import Part, Question
from quizgen.questions.build import build_question
from quizgen.questions.series import form_of


class AskedQuestion(Struct, frozen=True):
    """A question and its place in the sitting."""

    question: Question
    title: str
    number: int
    total: int
    """In a review this is an estimate, which follows the learner's pace and misses."""
    reason: Reason


class MarkedQuestion(Struct, frozen=True):
    """A question that has been answered."""

    asking: AskedQuestion
    verdict: Verdict | None
    """None for "I don't know"."""


class Sitting:
    """One drill or review. All that it remembers is in `progress`."""

    def __init__(self, learner: Learner, start: SittingPlan | SittingProgress) -> None:
        """Begins a sitting from a plan, or resumes one from its `progress`."""
        self.learner = learner
        # `--network` changes the chosen templates. The bank still has those of a topic that was closed meanwhile.
        self._templates = {template.id: template for template in (*learner.bank.templates, *learner.chosen)}
        self._state: LearnerState | None = None
        if isinstance(start, SittingPlan):
            learner.history.check_writable()
            start = SittingProgress(
                id=uuid4().hex, plan=start, held_before=self.held, clock=learner.now(), topics=self._topics
            )
        self.progress, self.plan = start, start.plan
        self._asking: AskedQuestion | None = None
        self._rebuild_question()

    # Not a cached_property: Python 3.11 gives that one lock for all sittings, which deadlocks with the database's.
    @property
    def state(self) -> LearnerState:
        """The learner's state, read when first needed: showing an open question again does not need it."""
        self._state = self._state or self.learner.history.state()
        return self._state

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
            learner = self.learner if self.plan.count else self.learner.with_exam_misses(self.state)
            if upcoming := self._upcoming(learner):
                self._draw(learner, *upcoming)
        return self._asking

    def answer(self, typed: str) -> Verdict | None:
        """Returns once the answer is committed. Raises `Unreadable`, and stores nothing, if it must be asked again.

        If this question has been answered from another copy of the progress, that answer and its verdict stand.
        """
        return self._record(typed)

    def dont_know(self) -> Verdict | None:
        """Counts as a miss, but as evidence of no particular mistake. It has no verdict of its own."""
        return self._record(None)

    def hint(self, part: Part) -> Blocks:
        """The next hint for a part of the open question, or nothing once they are used up. It is logged as help."""
        used = self.progress.hints
        if used.count(part.id) >= len(part.hints):
            return ()
        used.append(part.id)
        return part.hints[used.count(part.id) - 1]

    def skip(self) -> None:
        """Leaves the history and the schedule as they are."""
        self._end_turn(None)

    def suspend(self) -> None:
        """Skips the question, and leaves its skill out until it is resumed."""
        self._state = set_suspended(self.learner, [self._question.skill], True, f"suspend-{self.progress.entry_id}")
        self.skip()

    def undo(self) -> bool:
        """Takes back this sitting's last answer, if it has one, and opens that question again."""
        turns = self.progress.turns
        last = next((index for index in reversed(range(len(turns))) if turns[index].correct is not None), None)
        if last is None:
            return False
        self._state = undo_answer(self.learner, turns[last].entry)
        self._tick()
        self.progress.open, self.progress.hints = turns[last].drawn, [*turns[last].hints]
        self.progress.step += 1
        del turns[last:]
        self._rebuild_question()
        return True

    def switch_language(self, lang: str) -> None:
        """The open question stays open, with the same numbers."""
        progress = self.progress
        self.plan = progress.plan = replace(self.plan, lang=lang)
        if (drawn := progress.open) and drawn.lang != lang:
            question = self._translated(drawn, lang)
            progress.open = replace(drawn, lang=lang, options=offered_in(question), fingerprint=fingerprint(question))
            self._asking = self._present(question, drawn, len(progress.turns) + 1)

    def last_marked(self) -> MarkedQuestion | None:
        """The last turn, unless it was skipped or the bank has changed its question."""
        turns = self.progress.turns
        if not turns or turns[-1].correct is None or not (question := self._redraw(turns[-1].drawn)):
            return None
        turn = turns[-1]
        verdict = _verdict(question, turn.typed)
        if turn.drawn.lang != self.plan.lang:
            # An answer in words may be wrong, or mean nothing, in the other language.
            with suppress(Unreadable):
                other = self._translated(turn.drawn, self.plan.lang)
                again = _verdict(other, turn.typed)
                if not again or (again.correct, {*again.explanations}) == (turn.correct, {*turn.explanations}):
                    question, verdict = other, again
        return MarkedQuestion(
            self._present(question, turn.drawn, len(turns)), verdict and verdict.ranked(turn.explanations)
        )

    @property
    def _question(self) -> Question:
        assert self._asking is not None, "no question is open"
        return self._asking.question

    def _tick(self) -> None:
        """Adds the time since the last event to the sitting's. After a break, a question counts as its usual time."""
        now, progress = self.learner.now(), self.progress
        elapsed = max(0, now.timestamp() - progress.clock.timestamp())
        if elapsed > LONGEST_SECONDS:
            elapsed = self.state.pace.seconds(self._asking.question.skill) if self._asking else 0
        progress.seconds += elapsed
        progress.clock = now

    def _upcoming(self, learner: Learner) -> tuple[Pick, int] | None:
        """What to ask next, and how many questions the sitting will have in all."""
        plan, turns, now = self.plan, self.progress.turns, learner.situation(self.state)
        if plan.count is not None:
            return (next_in_drill(now, turns), plan.count) if now.skills and len(turns) < plan.count else None
        queue = review_queue(now, turns)
        seconds_left = (plan.minutes or self.state.settings.minutes) * 60 - self.progress.seconds
        queue = within_budget(queue, self.state, seconds_left) or ([] if turns else queue[:1])
        return (queue[0], len(turns) + len(queue)) if queue else None

    def _draw(self, learner: Learner, pick: Pick, total: int) -> None:
        plan, progress, state, skill = self.plan, self.progress, self.state, pick.skill.id
        turns, shown = progress.turns, {turn.drawn.fingerprint for turn in progress.turns}
        question = draw_question(
            learner, state, pick, mode=plan.mode, lang=plan.lang, seed=plan.seed, turns=turns, shown=shown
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
            total=total,
            due_before=due_on(state, skill, self.learner.today(state)) if skill in state.knowledge.skills else None,
        )
        self._asking = self._present(question, progress.open, len(turns) + 1)

    def _rebuild_question(self) -> None:
        """If the bank has changed the question since it was shown, it is dropped and not marked by another key."""
        drawn, self._asking = self.progress.open, None
        if drawn and (question := self._redraw(drawn)):
            self._asking = self._present(question, drawn, len(self.progress.turns) + 1)
        else:
            self.progress.open, self.progress.hints = None, []

    def _redraw(self, drawn: DrawnQuestion) -> Question | None:
        template = self._templates.get(drawn.template)
        question = template and redraw_question(template, drawn.seed, drawn.lang, self.plan.mode, drawn.options)
        return question if question and fingerprint(question) == drawn.fingerprint else None

    def _translated(self, drawn: DrawnQuestion, lang: str) -> Question:
        template, mode = self._templates[drawn.template], self.plan.mode if drawn.options else "typed"
        # Options in words differ between languages, so they are drawn afresh.
        same_options = redraw_question(template, drawn.seed, lang, mode, drawn.options)
        return same_options or build_question(template, drawn.seed, lang, *form_of(mode), on_screen=True)

    def _present(self, question: Question, drawn: DrawnQuestion, number: int) -> AskedQuestion:
        return AskedQuestion(
            question, self._templates[drawn.template].title(self.plan.lang), number, drawn.total, drawn.reason
        )

    def _record(self, typed: str | None) -> Verdict | None:
        question, progress, now = self._question, self.progress, self.learner.now()
        verdict = _verdict(question, typed)
        if verdict and verdict.explanations:
            shown_before = evidence(self.state.knowledge.beliefs)
            verdict = verdict.ranked(question.commonness.likeliest_first(verdict.explanations, shown_before))
        entry = answer_entry(
            question,
            typed,
            verdict,
            id=progress.entry_id,
            sitting=progress.id,
            help=["hint"] * len(progress.hints),
            local_time=now,
            seconds=now.timestamp() - progress.clock.timestamp(),
            rollover_hour=self.state.settings.rollover_hour,
        )
        self._state = self.learner.history.append(entry)
        stored = next((answer.typed for answer in self.state.latest if answer.id == entry.id), typed)
        if stored != typed:
            verdict = _verdict(question, stored)
        self._end_turn(verdict is not None and verdict.correct, stored, verdict.explanations if verdict else ())
        return verdict

    def _end_turn(
        self, correct: bool | None, typed: str | None = None, explanations: tuple[Explanation, ...] = ()
    ) -> None:
        progress, drawn, skill = self.progress, self.progress.open, self._question.skill
        assert drawn is not None
        self._tick()
        turn = FinishedTurn(
            skill=skill,
            template=drawn.template,
            correct=correct,
            mistake=drawn.mistake,
            hints=tuple(progress.hints),
            drawn=drawn,
            entry=progress.entry_id,
            typed=typed,
            explanations=explanations,
            held=self.held,
        )
        progress.turns.append(turn)
        progress.open, progress.hints, self._asking = None, [], None


def _verdict(question: Question, typed: str | None) -> Verdict | None:
    return None if typed is None else mark(question, typed)
