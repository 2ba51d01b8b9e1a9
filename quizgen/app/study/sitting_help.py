"""The teaching around a sitting's open question: its lesson, a worked example, its steps and their hints."""

from collections.abc import Sequence

from msgspec.structs import replace

from quizgen.app.study.learner import Learner
from quizgen.app.study.lessons import Preface, example_for, log_help
from quizgen.app.study.sitting_log import SittingLog
from quizgen.app.study.sitting_order import outcomes, practice_so_far
from quizgen.app.study.sitting_questions import AskedQuestion, SittingQuestions
from quizgen.app.study.sitting_state import DrawnQuestion, SittingPlan, SittingProgress
from quizgen.app.study.worked_steps import Work, fadable_steps, leading_to
from quizgen.learning.log import skills_shown
from quizgen.learning.pace import question_size, was_break
from quizgen.learning.state import LearnerState
from quizgen.learning.teaching import steps_to_show
from quizgen.model.content import Blocks
from quizgen.model.lesson import Lesson
from quizgen.model.marking import Verdict
from quizgen.model.question import Part, Question
from quizgen.questions.steps import has_steps


class SittingHelp:
    """The base of `Sitting`: the open question, and all the help with it. Help is in the log before it is returned."""

    def __init__(self, learner: Learner, progress: SittingProgress) -> None:
        self.learner, self.progress = learner, progress
        self._log = SittingLog(learner)
        self._questions = SittingQuestions(learner, progress)
        self._asking: AskedQuestion | None = None

    @property
    def plan(self) -> SittingPlan:
        return self.progress.plan

    @property
    def state(self) -> LearnerState:
        return self._log.state

    @property
    def asked_parts(self) -> Sequence[Part]:
        """Those of the open question. Only a person is asked the open ones."""
        if self._asking is None:
            return ()
        return self._question.parts if self.plan.guided else self._question.typed_parts

    # Lessons and examples

    def preface(self) -> Preface | None:
        """What comes before the open question, until `close_preface`. To a script it is only offered."""
        if not (self._asking and self.progress.assistance.preface):
            return None
        question, drawn = self._question, self._drawn
        lesson = self.learner.bank.lesson(question.skill, self.plan.lang) if drawn.lesson else None
        template = self._questions.templates[drawn.template]
        example = example_for(template, question) if drawn.example else None
        return Preface(lesson, example) if lesson or example else None

    def close_preface(self, read: bool) -> None:
        """Goes on to the question. If the preface was read, its example fades over the next few."""
        progress, drawn, preface = self.progress, self._drawn, self.preface()
        if preface is None:
            return
        if drawn.example:
            self._tick()
        else:
            # An exam is near, and the minutes are all needed for questions.
            progress.clock = self.learner.now()
        progress.assistance.preface = False
        if read and preface.lesson:
            self._log.state = log_help(self.learner, "lesson", preface.lesson.skill)
        if drawn.lesson and not read:
            progress.open = replace(drawn, example=False)
        if not (read and drawn.example and self.plan.guided):
            return
        progress.open = replace(drawn, practice=1, taught=drawn.lesson or drawn.taught)
        if not self._fade() and not progress.open.taught:
            self._log.help(progress, self._question, "example")
        if self.plan.skill and self._asking:
            progress.open = replace(progress.open, total=drawn.total + (progress.assistance.shown or 0).bit_length())
            self._asking = replace(self._asking, total=progress.open.total)

    def has_lesson(self, skill: str) -> bool:
        return skill in self.learner.bank.lesson_files

    def lesson(self, skill: str | None = None) -> Lesson | None:
        """The lesson of a skill: by default the open question's, or else the last one's.

        It counts as help with an open question of that skill, unless it was due before that question anyway.
        """
        turns, open_skill = self.progress.turns, self._asking.question.skill if self._asking else None
        skill = skill or open_skill or (turns[-1].skill if turns else None)
        if not (lesson := self.learner.bank.lesson(skill, self.plan.lang) if skill else None):
            return None
        if skill != open_skill or self._drawn.lesson:
            self._log.state = log_help(self.learner, "lesson", lesson.skill)
        elif "lesson" not in self.progress.assistance.help:
            self._log.help(self.progress, self._question, "lesson")
        return lesson

    # Steps

    @property
    def offers_steps(self) -> bool:
        """Whether the open question's template has steps. Unlike `steps`, it builds nothing."""
        return self._asking is not None and has_steps(self._questions.templates[self._drawn.template])

    @property
    def steps(self) -> Question | None:
        """The open question in steps, if it has them."""
        return self._questions.steps(self._question) if self._asking else None

    @property
    def work(self) -> Work | None:
        """None unless the open question is being worked in steps."""
        return self._questions.work(self._question, self.progress.assistance) if self._asking else None

    def begin_steps(self) -> bool:
        """Works the open question in steps from now on, if it has any. In a faded example, none is then left worked."""
        assistance = self.progress.assistance
        if self.steps and not assistance.typed and assistance.shown != 0:
            self._log.help(self.progress, self._question, "steps")
            assistance.shown = 0
        return self.steps is not None

    # Hints

    def hint(self, part: Part | None = None) -> Blocks:
        """The next hint, or nothing once they are used up.

        In steps, it is the current step's. Otherwise it climbs those of the steps that lead to `part`, or to them all.
        """
        given = self.progress.assistance.hints
        if not (step := self._next_to_hint(part)):
            return ()
        self._log.help(self.progress, self._question, "hint")
        given.append(step.id)
        return step.hints[given.count(step.id) - 1]

    def has_hint(self, part: Part | None = None) -> bool:
        assistance = self.progress.assistance
        if self.offers_steps and not (assistance.hints or assistance.shown is not None or self._question.in_parts):
            # Asked for every question, so it spares building the steps.
            return any(step.hints for step in self._questions.templates[self._drawn.template].steps)
        return self._next_to_hint(part) is not None

    def hints_given(self, part: Part | None = None) -> list[Blocks]:
        given = self.progress.assistance.hints
        return [hint for step in self._ladders(part) for hint in step.hints[: given.count(step.id)]] if given else []

    def _next_to_hint(self, part: Part | None) -> Part | None:
        given = self.progress.assistance.hints
        return next((step for step in self._ladders(part) if given.count(step.id) < len(step.hints)), None)

    def _ladders(self, part: Part | None) -> Sequence[Part]:
        work = self.work
        return [work.current] if work and work.current else leading_to(self._question, self.steps, part)

    def _skills_shown(self, verdict: Verdict | None, rehearsal: bool) -> dict[str, bool]:
        """What the parts of a whole answer say of other skills. Steps have been counted one by one."""
        question, assistance = self._question, self.progress.assistance
        # Steps or hints from before these numbers were left may have given any part away.
        seen_before = assistance.help.count("hint") > len(assistance.hints) or {"steps", "example"} & {*assistance.help}
        if not question.in_parts or assistance.shown is not None or seen_before:
            return {}
        hinted = [part.id for part in question.typed_parts if self.hints_given(part)]
        shown = skills_shown(question, verdict, hinted)
        return {skill: known for skill, known in shown.items() if known or not (rehearsal or self._drawn.taught)}

    # Shared with `Sitting`

    @property
    def _question(self) -> Question:
        assert self._asking is not None, "no question is open"
        return self._asking.question

    @property
    def _drawn(self) -> DrawnQuestion:
        assert self.progress.open is not None, "no question is open"
        return self.progress.open

    def _tick(self) -> None:
        """Adds the time since the last event to the sitting's. After a break, a question counts as its usual time."""
        now, progress = self.learner.now(), self.progress
        elapsed = max(0, now.timestamp() - progress.clock.timestamp())
        asked = self.asked_parts
        size = question_size(len(asked) or 1, sum(part.answer.needs_person for part in asked))
        if was_break(elapsed, size):
            elapsed = self.state.pace.seconds(self._question.skill, size) if self._asking else 0
        progress.seconds += elapsed
        progress.clock = now

    def _prepare_teaching(self) -> None:
        """Decides what comes before a question that has just been drawn."""
        progress, drawn, question = self.progress, self._drawn, self._question
        if drawn.practice > 1:
            if practice_so_far(progress.turns)[0].drawn.example and self.plan.guided:
                self._fade()
            return
        skill, asked_for = question.skill, drawn.practice == 1
        due = self.state.teaching.lesson_due(skill, question.topic) and skill not in progress.lessons
        lesson = (due or asked_for) and self.has_lesson(skill)
        has_time = lesson and self.plan.guided and not self.learner.situation(self.state).hurried
        brought_back = drawn.remedy == "example" and not any(
            turn.skill == skill and turn.drawn.example for turn in progress.turns
        )
        progress.open = replace(drawn, lesson=lesson, example=asked_for or has_time or brought_back)
        progress.assistance.preface = lesson or progress.open.example
        if lesson:
            progress.lessons.append(skill)

    def _fade(self) -> bool:
        """Works the first steps of the open question for the learner, as far as they still need that."""
        if not (steps := self.steps):
            return False
        earlier = practice_so_far(self.progress.turns) if self._drawn.practice > 1 else []
        if shown := steps_to_show(fadable_steps(self._question, steps), outcomes(earlier)):
            self._log.help(self.progress, self._question, "example")
            self.progress.assistance.shown = shown
        return shown > 0
