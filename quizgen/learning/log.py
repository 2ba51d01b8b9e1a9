"""Entries of the answer log. The log only grows, and everything known about a learner is worked out from it."""

from collections.abc import Collection, Iterable
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from msgspec import Struct

from quizgen.learning.days import ROLLOVER_HOUR, study_day
from quizgen.learning.pace import question_size
from quizgen.learning.settings import Changes, Settings
from quizgen.model.answer import Explanation, mistakes_in
from quizgen.model.marking import Verdict
from quizgen.model.question import Question
from quizgen.model.records import PartResult, QuestionRecord, record_of

Help = Literal["hint", "steps", "example", "lesson"]
GUESSED = "guessed"


class Stamped(Struct, frozen=True, kw_only=True, tag_field="kind"):
    """What every entry has."""

    id: str
    """Unique across machines, so that histories can merge and a repeated submission is stored once."""
    time: datetime
    """In UTC."""
    day: date
    """Fixed when the entry is made: a later change of time zone does not move it."""


class SelfMark(Struct, frozen=True):
    """How a learner marked their own answer to an open part. What they wrote is in the answer's `typed`."""

    part: str
    prompt: str
    rubric: tuple[str, ...]
    ticked: tuple[int, ...]
    """The criteria that they found met, counted from 0."""


class Attempt(Stamped, frozen=True, kw_only=True, omit_defaults=True):
    """A response, with the question or step as it was asked."""

    sitting: str
    utc_offset_minutes: int
    duration_ms: int
    """Zero when it was not timed, as on paper."""
    question: QuestionRecord
    seed: int
    typed: str | None
    """None for "I don't know"."""
    correct: bool
    score: float | None = None
    """The share of the points, where it is neither all nor none of them."""
    parts: tuple[PartResult, ...] = ()
    """Only for a question in parts."""
    help: tuple[str, ...] = ()
    """Each `Help` that came before the answer, with `hint` once for each hint, and `guessed` if they said so after."""
    rehearsal: bool = False
    """Helped work in a first lesson, or on the steps offered after a miss. It is neither a success nor a lapse."""
    explanations: tuple[Explanation, ...]
    option_count: int
    """Zero for a typed question."""
    traps: tuple[tuple[Explanation, ...], ...]
    """For each known wrong answer that the learner could have given, what leads to it."""
    rare: tuple[str, ...] = ()
    """Those of the `explanations`' mistakes that are rare on this question."""
    graded: datetime | None = None
    """Only on an exam's answer, which the learner cannot undo. A later grading of its sitting replaces it."""

    @property
    def right_unaided(self) -> bool:
        """Only such an answer is evidence that the skill is known."""
        return self.correct and not self.help

    @property
    def mistakes(self) -> tuple[str, ...]:
        return mistakes_in(self.explanations)

    @property
    def possible_mistakes(self) -> tuple[str, ...]:
        """The mistakes that, made alone, would have shown. The answer is no evidence against any other."""
        return mistakes_in(tuple(explanation for trap in self.traps for explanation in trap if len(explanation) == 1))


class AnswerEntry(Attempt, frozen=True, kw_only=True, tag="answer"):
    """The answer to a whole question."""

    part_skills: dict[str, bool] = {}
    """The other skills that its answered parts are evidence of, each with whether it was known."""
    self_marked: tuple[SelfMark, ...] = ()

    @property
    def only_self_marked(self) -> bool:
        """Whether its verdict rests on the learner's word alone."""
        return bool(self.self_marked) and len(self.self_marked) >= len(self.parts)

    @property
    def as_if_options(self) -> int:
        """The `option_count` by which it is weighed. A learner's word counts as much as a choice of two."""
        return 2 if self.only_self_marked else self.option_count

    @property
    def size(self) -> float:
        return question_size(len(self.parts) or 1, len(self.self_marked))


class DraftEntry(Stamped, frozen=True, kw_only=True, omit_defaults=True, tag="draft"):
    """A long question as far as it has been answered. It is no evidence, and is kept so that it can be finished."""

    template: str
    seed: int
    lang: str
    fingerprint: str
    texts: dict[str, str]
    """By part. With none, the draft is dropped."""
    handed_in: bool = False
    """Whether only the learner's own marking is left."""


class StepEntry(Attempt, frozen=True, kw_only=True, tag="step"):
    """The answer to one step. Its `question` is the step, and it does not count as a question answered."""

    step: str
    of: str
    """The id that the answer to the whole question has, or would have had."""
    skills: dict[str, str] = {}
    """The other skills that it is evidence of, each with its topic."""
    follows_through: bool = False
    in_answer: bool = False
    """Whether the whole question asks for it too. Its mistakes are then counted there."""


class HelpEntry(Stamped, frozen=True, kw_only=True, omit_defaults=True, tag="help"):
    """Help, logged when it is given. No undo takes it back, since it has been seen."""

    help: Help
    skill: str
    topic: str
    numbers: str = ""
    """A hash of the question's template and givens. Empty for a lesson that gave no open question away."""


class Undo(Stamped, frozen=True, kw_only=True, tag="undo"):
    answer: str
    """The id of the answer or step that no longer counts."""


class Suspension(Stamped, frozen=True, kw_only=True, tag="suspension"):
    skills: tuple[str, ...]
    suspended: bool


class SettingsChange(Stamped, frozen=True, kw_only=True, tag="settings"):
    changes: Changes
    """Only what changed, so that changes made on two machines both survive a merge."""

    def __post_init__(self) -> None:
        Settings().changed(self.changes)


class Reminder(Stamped, frozen=True, kw_only=True, tag="reminder"):
    """An exam's wrong answers arrived only now, so the practice since its date was not aimed at them."""

    sitting: str
    templates: tuple[str, ...]


Fact = AnswerEntry | StepEntry | DraftEntry | HelpEntry | Suspension | SettingsChange | Reminder
Entry = Fact | Undo
"""Any line of the log. Kinds are told apart by their `kind` field."""


def effective_entries(entries: Iterable[Entry]) -> list[Fact]:
    """Without what was undone. A merge may put an undo before its answer, so their order does not matter."""
    entries = list(entries)
    undone = {entry.answer for entry in entries if isinstance(entry, Undo)}
    return [entry for entry in entries if not isinstance(entry, Undo) and entry.id not in undone]


def effective_answers(entries: Iterable[Entry]) -> list[AnswerEntry]:
    return [entry for entry in effective_entries(entries) if isinstance(entry, AnswerEntry)]


def answer_entry(
    question: Question,
    typed: str | None,
    verdict: Verdict | None,
    *,
    id: str,
    sitting: str,
    local_time: datetime,
    seconds: float = 0,
    help: Iterable[str] = (),
    rollover_hour: int = ROLLOVER_HOUR,
    graded: datetime | None = None,
) -> AnswerEntry:
    """An answer given on screen or on paper. It has no verdict if the learner did not know."""
    explanations, traps = verdict.explanations if verdict else (), question.traps
    if question.options and question.answer.right_option and explanations not in traps:
        # A value was typed that is not on offer.
        traps.append(explanations)
    elif followed := tuple([way for way in explanations if not any(way in trap for trap in traps)]):
        # The learner's own earlier values showed a mistake that the key's would not have.
        traps.append(followed)
    return AnswerEntry(
        id=id,
        sitting=sitting,
        time=local_time.astimezone(UTC),
        utc_offset_minutes=(local_time.utcoffset() or timedelta()) // timedelta(minutes=1),
        day=study_day(local_time, rollover_hour),
        duration_ms=max(0, round(seconds * 1000)),
        question=record_of(question),
        seed=question.seed,
        typed=typed,
        correct=verdict is not None and verdict.correct,
        score=verdict.score if verdict and 0 < verdict.score < 1 else None,
        parts=tuple(map(PartResult.of, verdict.parts)) if verdict and question.in_parts else (),
        help=tuple(help),
        explanations=explanations,
        rare=tuple([mistake for mistake in mistakes_in(explanations) if mistake in question.commonness.rare]),
        option_count=len(question.options),
        traps=tuple(trap for trap in traps if trap),
        graded=graded,
        part_skills=skills_shown(question, verdict),
    )


def skills_shown(question: Question, verdict: Verdict | None, hinted: Collection[str] = ()) -> dict[str, bool]:
    """A skill is known if every answered part that names it is right without a hint. Blanks and essays show none."""
    skills = {part.id: part.skills for part in question.typed_parts}
    shown: dict[str, bool] = {}
    for part in verdict.parts if verdict else ():
        for skill in skills.get(part.part, ()):
            if part.value is not None and skill != question.skill:
                shown[skill] = shown.get(skill, True) and part.correct and part.part not in hinted
    return shown


def withdrawal(answer: AnswerEntry) -> Undo:
    """The same entry on every machine, so that histories which both withdrew an answer still merge."""
    return Undo(id=f"undo-{answer.id}", time=answer.time, day=answer.day, answer=answer.id)
