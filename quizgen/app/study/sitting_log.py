"""What a sitting writes to the learner's log."""

from collections.abc import Sequence
from datetime import UTC
from uuid import uuid4

from msgspec.structs import replace

from quizgen.app.study.changes import take_back
from quizgen.app.study.learner import Learner
from quizgen.app.study.lessons import log_help, topic_of
from quizgen.app.study.responses import self_marks
from quizgen.app.study.sitting_state import FinishedTurn, SittingProgress
from quizgen.app.study.worked_steps import Work, own_steps
from quizgen.learning.diagnosis import evidence
from quizgen.learning.log import GUESSED, AnswerEntry, Attempt, DraftEntry, Help, StepEntry, answer_entry
from quizgen.learning.state import LearnerState
from quizgen.model.marking import Verdict
from quizgen.model.question import Question
from quizgen.model.records import numbers_of


class SittingLog:
    """Each method returns once its entries are committed."""

    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self._state: LearnerState | None = None

    # Not a cached_property: Python 3.11 gives that one lock for all sittings, which deadlocks with the database's.
    @property
    def state(self) -> LearnerState:
        """The learner's state, read when first needed: showing an open question again does not need it."""
        self._state = self._state or self._learner.history.state()
        return self._state

    @state.setter
    def state(self, state: LearnerState) -> None:
        self._state = state

    def ranked(self, question: Question, verdict: Verdict) -> Verdict:
        """The verdict with the mistakes that are likeliest for this learner first."""
        if not verdict.explanations:
            return verdict
        shown_before = evidence(self.state.knowledge.beliefs)
        return verdict.ranked(question.commonness.likeliest_first(verdict.explanations, shown_before))

    def earlier_help(self, question: Question) -> list[str]:
        """The help that these very numbers had today, before they were skipped, undone or left."""
        numbers = numbers_of(question.template, question.given)
        return self.state.teaching.help_on(numbers, self._learner.today(self.state))

    def help(self, progress: SittingProgress, question: Question, help: Help) -> None:
        """Help with the open question."""
        numbers = numbers_of(question.template, question.given)
        self._state = log_help(self._learner, help, question.skill, numbers=numbers)
        progress.assistance.help.append(help)

    def draft(self, progress: SittingProgress) -> None:
        """The open question as far as it has been answered."""
        drawn, assistance = progress.open, progress.assistance
        assert drawn
        entry = DraftEntry(
            id=uuid4().hex,
            time=self._learner.now().astimezone(UTC),
            day=self._learner.today(self.state),
            template=drawn.template,
            seed=drawn.seed,
            lang=drawn.lang,
            fingerprint=drawn.fingerprint,
            texts=dict(assistance.texts),
            handed_in=assistance.handed_in,
        )
        self._state = self._learner.history.append(entry)

    def answer(
        self,
        progress: SittingProgress,
        question: Question,
        typed: str | None,
        verdict: Verdict | None,
        rehearsal: bool,
        part_skills: dict[str, bool],
    ) -> AnswerEntry:
        assistance = progress.assistance
        # Some of a resumed question's time was spent in another sitting.
        timed = progress.open and progress.open.reason != "unfinished"
        seconds = self._learner.now().timestamp() - progress.clock.timestamp() if timed else 0
        entry = self._entry(progress, progress.entry_id, question, typed, verdict, assistance.help, seconds)
        marks = self_marks(question, assistance.ticks)
        entry = replace(entry, rehearsal=rehearsal, part_skills=part_skills, self_marked=marks)
        self._state = self._learner.history.append(entry)
        return entry

    def step(self, progress: SittingProgress, question: Question, work: Work, typed: str | None) -> str:
        """Logs the last step that `work` has a verdict on, and returns the entry's id."""
        (step, marked), drawn = work.done[-1], progress.open
        assert marked and drawn
        verdict = None if typed is None else Verdict((replace(marked, part=""),), marked.score)
        assistance = progress.assistance
        # A hint from before these numbers were skipped or left may have been on any step.
        earlier_hints = assistance.help.count("hint") - len(assistance.hints)
        help = ["steps", *["hint"] * (assistance.hints.count(step.id) + earlier_hints)]
        id = f"{progress.entry_id}.{len(work.verdicts)}"
        entry = self._entry(progress, id, work.as_question(step), typed, verdict, help)
        counted = {question.skill, *(skill for part, own in work.done[:-1] if own for skill in part.skills)}
        # A first lesson's steps are no lapse.
        lapse_excused = drawn.taught and not (marked.correct and "hint" not in help)
        topics = {skill: topic_of(self._learner, skill) for skill in step.skills if skill not in counted}
        self._state = self._learner.history.append(
            StepEntry(
                **{name: getattr(entry, name) for name in Attempt.__struct_fields__},
                step=step.id,
                of=progress.entry_id,
                skills={} if lapse_excused else {skill: topic or question.topic for skill, topic in topics.items()},
                in_answer=any(step.id == own.id for own in own_steps(question, work.steps)),
                follows_through=marked.follows_through,
            )
        )
        return id

    def guess(self, progress: SittingProgress, turn: FinishedTurn, question: Question, verdict: Verdict | None) -> str:
        """Puts a guessed answer in the place of a right one, and returns its id."""
        entry = self._entry(progress, f"{turn.entry}-guessed", question, turn.typed, verdict, [GUESSED], turn.seconds)
        entry = replace(entry, part_skills={}, self_marked=self_marks(question, turn.assistance.ticks))
        with self._learner.history.database.one_commit():
            take_back(self._learner, [turn.entry])
            self._state = self._learner.history.append(entry)
        return entry.id

    def _entry(
        self,
        progress: SittingProgress,
        id: str,
        question: Question,
        typed: str | None,
        verdict: Verdict | None,
        help: Sequence[str],
        seconds: float = 0,
    ) -> AnswerEntry:
        return answer_entry(
            question,
            typed,
            verdict,
            id=id,
            sitting=progress.id,
            help=help,
            local_time=self._learner.now(),
            seconds=seconds,
            rollover_hour=self.state.settings.rollover_hour,
        )
