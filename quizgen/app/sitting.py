"""A drill or a review, one question at a time, for any front end."""

from collections import Counter
from collections.abc import Callable
from time import monotonic
from uuid import uuid4

from msgspec import Struct, field

from quizgen.app.learner import Learner
from quizgen.app.progress import Due, due_report
from quizgen.learning.log import answer_entry
from quizgen.learning.queue import Skill, Turn, next_in_drill, ready_to_type, review_queue
from quizgen.model.errors import UserError
from quizgen.model.marking import Verdict, mark
from quizgen.model.question import Mistake, Question
from quizgen.model.seeds import Dice, derive_seed, random_seed
from quizgen.questions.build import build_question
from quizgen.questions.instances import USUAL_OPTIONS
from quizgen.questions.series import Identity, fresh_question

MAX_QUESTIONS = 10_000
MAX_MINUTES = 600


Diagnosis = tuple[tuple[Mistake, ...], ...]
"""Alternative ways to reach one wrong answer, each a mistake or two made together."""


class Plan(Struct, frozen=True, kw_only=True):
    """A drill has a `count`. A review has none: it asks what is due."""

    count: int | None = None
    minutes: float | None = None
    mode: str = "auto"
    lang: str = "en"
    seed: int = field(default_factory=random_seed)

    def __post_init__(self) -> None:
        if self.count is not None and not 1 <= self.count <= MAX_QUESTIONS:
            raise UserError(f"Cannot ask {self.count} questions. Give -n a count from 1 to {MAX_QUESTIONS:,}.")
        if self.minutes is not None and not 0 < self.minutes <= MAX_MINUTES:
            raise UserError(
                f"Cannot study for {self.minutes:g} minutes. Give --minutes a number above 0, up to {MAX_MINUTES}."
            )


class Asking(Struct, frozen=True):
    question: Question
    title: str
    number: int
    total: int
    """In a review this grows when a missed skill is put back."""


class Summary(Struct, frozen=True, kw_only=True):
    answered: int
    right: int
    skipped: int
    seconds: float
    mistakes: list[tuple[Diagnosis, int]]
    """What went wrong and how often, commonest first."""
    to_practise: list[str]
    """Titles of the skills whose last answer was wrong."""
    due: Due


class Sitting:
    def __init__(self, learner: Learner, plan: Plan, timer: Callable[[], float] = monotonic) -> None:
        self.id = uuid4().hex
        self.learner = learner
        self.plan = plan
        self.turns: list[Turn] = []
        self._state = learner.history.state()
        learner.history.check_writable()
        self._timer = timer
        self._started = self._asked_at = timer()
        self._asking: Asking | None = None
        self._diagnoses: list[Diagnosis] = []
        self._shown: set[Identity] = set()

    def next_question(self) -> Asking | None:
        """The same question until it is answered or skipped, and None when the sitting is over."""
        if self._asking is None and (upcoming := self._upcoming()):
            skill, total = upcoming
            question = self._draw(skill)
            title = next(t for t in self.learner.templates[skill.id] if t.id == question.template).title(self.plan.lang)
            self._asking = Asking(question, title, len(self.turns) + 1, total)
            self._asked_at = self._timer()
        return self._asking

    def has_more(self) -> bool:
        return self._asking is not None or self._upcoming() is not None

    def answer(self, typed: str) -> Verdict:
        """Returns once the answer is committed. Raises `Unreadable`, and stores nothing, if it must be asked again."""
        question = self._question
        verdict = mark(question, typed)
        self._record(typed, verdict)
        if verdict.explanations:
            self._diagnoses.append(question.ways_to(verdict.value))
        return verdict

    def dont_know(self) -> None:
        """Counts as a miss, but as evidence of no particular mistake."""
        self._record(None, None)

    def skip(self) -> None:
        """Leaves the history and the schedule as they are."""
        self._end_turn(None)

    def summary(self) -> Summary:
        answered = [turn for turn in self.turns if turn.correct is not None]
        last_results = {turn.skill: turn.correct for turn in answered}
        lang = self.plan.lang
        return Summary(
            answered=len(answered),
            right=sum(turn.correct is True for turn in answered),
            skipped=len(self.turns) - len(answered),
            seconds=self._timer() - self._started,
            mistakes=_tally(self._diagnoses),
            to_practise=[self.learner.skill_title(skill, lang) for skill, right in last_results.items() if not right],
            due=due_report(self.learner, self._state),
        )

    @property
    def _question(self) -> Question:
        assert self._asking is not None, "no question is open"
        return self._asking.question

    def _upcoming(self) -> tuple[Skill, int] | None:
        plan, done = self.plan, len(self.turns)
        if done and plan.minutes is not None and self._timer() - self._started >= plan.minutes * 60:
            return None
        situation = (self.learner.skills, self._state, self.learner.today(), self.turns)
        if plan.count is not None:
            return (next_in_drill(*situation), plan.count) if done < plan.count else None
        queue = review_queue(*situation)
        return (queue[0], done + len(queue)) if queue else None

    def _draw(self, skill: Skill) -> Question:
        plan = self.plan
        uses = Counter(turn.template for turn in self.turns)
        templates = Dice(plan.seed, "template", skill.id).shuffled(self.learner.templates[skill.id])
        template = min(templates, key=lambda template: uses[template.id])
        typed = plan.mode == "typed" or (plan.mode == "auto" and ready_to_type(self._state.skills.get(skill.id)))
        seed = derive_seed(plan.seed, template.id, uses[template.id])
        form = plan.lang, 0 if typed else USUAL_OPTIONS
        return fresh_question(template, seed, self._shown, *form) or build_question(template, seed, *form)

    def _record(self, typed: str | None, verdict: Verdict | None) -> None:
        entry = answer_entry(
            self._question,
            typed,
            verdict,
            sitting=self.id,
            number=len(self.turns) + 1,
            local_time=self.learner.now(),
            seconds=self._timer() - self._asked_at,
        )
        self._state = self.learner.history.append(entry)
        self._end_turn(entry.correct)

    def _end_turn(self, correct: bool | None) -> None:
        self.turns.append(Turn(self._question.skill, self._question.template, correct))
        self._asking = None


def _tally(diagnoses: list[Diagnosis]) -> list[tuple[Diagnosis, int]]:
    # By id, because a mistake's feedback may quote each question's own numbers.
    keys = [tuple(tuple(mistake.id for mistake in way) for way in diagnosis) for diagnosis in diagnoses]
    return [(diagnoses[keys.index(key)], count) for key, count in Counter(keys).most_common()]
