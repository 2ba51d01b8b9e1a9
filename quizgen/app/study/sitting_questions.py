"""A sitting's questions, built again from what its progress keeps of them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from quizgen.app.study.draw import fingerprint, offered_in, redraw_question
from quizgen.app.study.learner import Learner
from quizgen.app.study.responses import Texts, Ticks, verdict_on
from quizgen.app.study.sitting_state import Assistance, DrawnQuestion, FinishedTurn, SittingProgress
from quizgen.app.study.worked_steps import Work, final_response, mark_work, one_by_one
from quizgen.learning.picks import Reason, Remedy
from quizgen.model.answer import Unreadable
from quizgen.model.marking import Verdict
from quizgen.model.question import Part, Question
from quizgen.questions.build import build_question
from quizgen.questions.series import form_of
from quizgen.questions.steps import first_wrong_step, in_steps


class AskedQuestion(Struct, frozen=True):
    """A question and its place in the sitting."""

    question: Question
    title: str
    number: int
    total: int
    """In a review this is an estimate, which follows the learner's pace and misses."""
    reason: Reason
    remedy: Remedy | None = None
    """How the task was changed, because the learner keeps missing it."""


class MarkedQuestion(Struct, frozen=True):
    """A question that has been answered."""

    asking: AskedQuestion
    verdict: Verdict | None
    """None for "I don't know"."""
    build_steps: Callable[[], Question | None] = lambda: None
    """Called only when the steps are wanted, which after most right answers they are not."""
    work: Work | None = None
    """Only if it was answered in steps."""
    can_say_guessed: bool = False
    texts: Texts = {}
    ticks: Ticks = {}

    @property
    def steps(self) -> Question | None:
        return self.build_steps()

    @property
    def wrong_step(self) -> Part | None:
        """Where a whole answer's likeliest mistake first changes a value."""
        if self.work or not (self.verdict and self.verdict.explanations and self.steps):
            return None
        return first_wrong_step(self.steps, self.verdict.explanations[0])


class SittingQuestions:
    """Builds the questions that a sitting has drawn."""

    def __init__(self, learner: Learner, progress: SittingProgress) -> None:
        # `--network` changes the chosen templates. The bank still has those of a topic that was closed meanwhile.
        self.templates = {template.id: template for template in (*learner.bank.templates, *learner.chosen)}
        self._progress = progress
        self._steps: tuple[Question | None, Question | None] = None, None
        self._one_by_one: Question | None = None

    def redraw(self, drawn: DrawnQuestion) -> Question | None:
        """None if the bank has changed the question since it was shown."""
        template, mode = self.templates.get(drawn.template), self._progress.plan.mode
        question = template and redraw_question(template, drawn.seed, drawn.lang, mode, drawn.options)
        return question if question and fingerprint(question) == drawn.fingerprint else None

    def translated(self, drawn: DrawnQuestion, lang: str) -> tuple[Question, DrawnQuestion]:
        template, mode = self.templates[drawn.template], self._progress.plan.mode if drawn.options else "typed"
        # Options in words differ between languages, so they are drawn afresh.
        same_options = redraw_question(template, drawn.seed, lang, mode, drawn.options)
        question = same_options or build_question(template, drawn.seed, lang, *form_of(mode), on_screen=True)
        return question, replace(drawn, lang=lang, options=offered_in(question), fingerprint=fingerprint(question))

    def present(self, question: Question, drawn: DrawnQuestion, number: int) -> AskedQuestion:
        title = self.templates[drawn.template].title(self._progress.plan.lang)
        return AskedQuestion(question, title, number, max(number, drawn.total), drawn.reason, drawn.remedy)

    def steps(self, question: Question) -> Question | None:
        """The question in steps. The last one is kept, since each step and hint needs it again."""
        if self._steps[0] is not question:
            self._steps, self._one_by_one = (question, in_steps(self.templates[question.template], question)), None
        return self._steps[1]

    def work(self, question: Question, assistance: Assistance) -> Work | None:
        """None unless it is being worked in steps, and the bank still has steps that those answers fit."""
        steps = None if assistance.shown is None else self.steps(question)
        if steps is None or assistance.shown is None or assistance.shown + len(assistance.typed) > len(steps.parts):
            return None
        self._one_by_one = self._one_by_one or one_by_one(steps)
        with suppress(Unreadable):
            return mark_work(self._one_by_one, assistance.shown, assistance.typed)
        return None

    def marked(self, turn: FinishedTurn, number: int) -> MarkedQuestion | None:
        """A turn in the sitting's language where its answer allows, unless the bank has changed its question."""
        if not (question := self.redraw(turn.drawn)):
            return None
        verdict = self.verdict(question, turn)
        if turn.drawn.lang != (lang := self._progress.plan.lang):
            # An answer in words may be wrong, or mean nothing, in the other language.
            with suppress(Unreadable):
                other, _ = self.translated(turn.drawn, lang)
                again = self.verdict(other, turn)
                if not again or (again.correct, {*again.explanations}) == (turn.correct, {*turn.explanations}):
                    question, verdict = other, again
        return MarkedQuestion(
            self.present(question, turn.drawn, number),
            verdict and verdict.ranked(turn.explanations),
            partial(self.steps, question),
            self.work(question, turn.assistance),
            can_say_guessed=not turn.missed,
            texts=turn.assistance.texts,
            ticks=turn.assistance.ticks,
        )

    def verdict(self, question: Question, turn: FinishedTurn) -> Verdict | None:
        if (work := self.work(question, turn.assistance)) and work.current is None:
            return final_response(question, work, turn.assistance.typed)[1]
        return verdict_on(question, turn.typed, turn.assistance.ticks)
