"""Everything known about a learner, as a fold over their log."""

from collections.abc import Mapping
from datetime import date
from itertools import chain

from msgspec import Struct, field

from quizgen.learning import diagnosis
from quizgen.learning.attempts import Attempts, Tally
from quizgen.learning.corrections import Corrections, observe
from quizgen.learning.days import latest_day
from quizgen.learning.knowledge import MODEL_VERSION, Knowledge, learn, practise
from quizgen.learning.log import (
    AnswerEntry,
    DraftEntry,
    Entry,
    HelpEntry,
    Reminder,
    SettingsChange,
    StepEntry,
    Suspension,
    Undo,
)
from quizgen.learning.pace import Pace
from quizgen.learning.settings import Settings
from quizgen.learning.teaching import Teaching

RULES_VERSION = (11, MODEL_VERSION)
"""Raise this whenever `advance` would give another result: states cached under other rules are then rebuilt."""
UNDO_DEPTH = 20


class Undoable(Struct, frozen=True, array_like=True):
    """A recent answer, which can be taken back."""

    id: str
    skill: str
    typed: str | None


class ExamMiss(Struct, array_like=True):
    """A wrong answer on paper. An exam is shuffled, so no right answer after it there makes up for it."""

    sitting: str
    template: str
    mistakes: tuple[str, ...]
    practised: bool = False


class LearnerState(Struct, kw_only=True):
    """What a learner's log adds up to. The store caches it."""

    answers: int = 0
    right: int = 0
    answers_by_day: dict[date, int] = {}
    knowledge: Knowledge = field(default_factory=Knowledge)
    corrections: Corrections = {}
    settings: Settings = field(default_factory=Settings)
    teaching: Teaching = field(default_factory=Teaching)
    suspended: set[str] = set()
    pace: Pace = field(default_factory=Pace)
    traps: dict[str, set[str]] = {}
    """For each skill, the mistakes that its questions have shown or could have."""
    missed: dict[str, str] = {}
    """For each skill whose last answer was wrong or helped, the template that was asked."""
    attempts: dict[str, Attempts] = {}
    """By skill."""
    tallies: dict[str, Tally] = {}
    """By the id that the template had when it was asked."""
    exam_misses: dict[str, list[ExamMiss]] = {}
    """By skill."""
    known_at_sight: dict[str, int] = {}
    """For each topic, how many of its new skills running were right the first time."""
    last_day: date | None = None
    new_on_last_day: int = 0
    known_on_last_day: int = 0
    """Of those new skills, the ones that were right in a topic whose previous new skill was right too."""
    kinds_on_last_day: int = 0
    """How many templates were met for the first time in skills already started."""
    latest: list[Undoable] = []
    """The last few answers that can be undone, oldest first."""
    drafts: dict[str, DraftEntry] = {}
    """By template, the questions that were left half answered."""

    def knows_topic(self, topic: str) -> bool:
        return self.known_at_sight.get(topic, 0) >= 2

    def tally(self, *ids: str) -> Tally:
        """The answers to a template, under its id and its former ones."""
        found = [self.tallies[id] for id in ids if id in self.tallies]
        return Tally(sum(t.answers for t in found), sum(t.right for t in found))

    def attempts_at(self, skill: str) -> Attempts:
        return self.attempts.get(skill) or Attempts()

    def unpractised(self, skill: str) -> list[ExamMiss]:
        return [miss for miss in self.exam_misses.get(skill, ()) if not miss.practised]

    def unresolved_misses(self) -> list[tuple[str, ExamMiss]]:
        """Exam misses, with their skills, that are unpractised, wrong again since, or show a mistake still held."""
        held = set(self.knowledge.beliefs.named)
        return [
            (skill, miss)
            for skill, misses in self.exam_misses.items()
            for miss in misses
            if not miss.practised or skill in self.missed or held.intersection(miss.mistakes)
        ]

    def new_skills_on(self, day: date) -> tuple[int, int]:
        """How many skills were started, and how many of those were known already."""
        same_day = latest_day(self.last_day, day) == self.last_day
        return (self.new_on_last_day, self.known_on_last_day) if same_day else (0, 0)

    def new_kinds_on(self, day: date) -> int:
        return self.kinds_on_last_day if latest_day(self.last_day, day) == self.last_day else 0


def advance(state: LearnerState, entry: Entry, renamed: Mapping[str, str]) -> LearnerState:
    """Changes `state` in place and returns it. `renamed` maps the former names of skills to today's."""
    match entry:
        case AnswerEntry():
            skill = renamed.get(entry.question.skill, entry.question.skill)
            state.teaching.note_answer(entry, skill)
            (_count_rehearsal if entry.rehearsal else _count_answer)(state, entry, skill)
            others = {renamed.get(other, other): known for other, known in entry.part_skills.items()}
            for other, known in others.items():
                if other != skill:
                    _count_part(state, other, "", entry.day, known)
            if (draft := state.drafts.get(entry.question.template)) and draft.seed == entry.seed:
                del state.drafts[draft.template]
        case DraftEntry(texts=texts):
            state.drafts.pop(entry.template, None)
            if texts:
                state.drafts[entry.template] = entry
        case StepEntry():
            _count_step(state, entry, renamed)
        case HelpEntry():
            state.teaching.note_help(entry, renamed.get(entry.skill, entry.skill))
        case Suspension():
            skills = {renamed.get(skill, skill) for skill in entry.skills}
            state.suspended = state.suspended | skills if entry.suspended else state.suspended - skills
        case SettingsChange():
            state.settings = state.settings.changed(entry.changes)
        case Reminder():
            for miss in chain.from_iterable(state.exam_misses.values()):
                if miss.sitting == entry.sitting and miss.template in entry.templates:
                    miss.practised = False
        case Undo():
            raise ValueError("an undo needs the log replayed")
    return state


def _count_step(state: LearnerState, step: StepEntry, renamed: Mapping[str, str]) -> None:
    """A step is evidence of the mistakes that it shows, and of the other skills that it names."""
    state.teaching.note_step(step)
    if not step.in_answer:
        diagnosis.revise(state.knowledge.beliefs, step)
    known = step.correct and "hint" not in step.help
    for skill, topic in {renamed.get(skill, skill): topic for skill, topic in step.skills.items()}.items():
        _count_part(state, skill, topic, step.day, known)


def _count_part(state: LearnerState, skill: str, topic: str, day: date, known: bool) -> None:
    """A part or step neither starts a skill, which would skip its prerequisites, nor disturbs its rest."""
    if skill in state.knowledge.skills and not state.attempts_at(skill).stuck:
        practise(state.knowledge, skill, topic, day, known)


def _count_rehearsal(state: LearnerState, answer: AnswerEntry, skill: str) -> None:
    """It leaves the skill's schedule as it was."""
    _tally_answer(state, answer, skill)
    diagnosis.revise(state.knowledge.beliefs, answer)


def _tally_answer(state: LearnerState, answer: AnswerEntry, skill: str) -> None:
    state.answers += 1
    state.right += int(answer.right_unaided)
    state.answers_by_day[answer.day] = state.answers_by_day.get(answer.day, 0) + 1
    state.traps.setdefault(skill, set()).update(answer.possible_mistakes, answer.mistakes)
    if answer.graded is None:
        state.latest.append(Undoable(answer.id, skill, answer.typed))
        del state.latest[:-UNDO_DEPTH]


def _count_answer(state: LearnerState, answer: AnswerEntry, skill: str) -> None:
    new, known = state.new_skills_on(answer.day)
    before = state.knowledge.skills.get(skill)
    _count_template(state, answer, started=before is not None)
    if before is None:
        topic = answer.question.topic
        state.known_at_sight[topic] = state.known_at_sight.get(topic, 0) + 1 if answer.right_unaided else 0
        new += 1
        if state.knows_topic(topic):
            known += 1
    state.new_on_last_day, state.known_on_last_day = new, known
    state.last_day = latest_day(state.last_day, answer.day)
    _tally_answer(state, answer, skill)
    if answer.right_unaided:
        state.missed.pop(skill, None)
    else:
        state.missed[skill] = answer.question.template
    if answer.graded is None:
        _practise_exam_misses(state.unpractised(skill), answer.question.template)
    elif not answer.correct:
        miss = ExamMiss(answer.sitting, answer.question.template, answer.mistakes)
        state.exam_misses.setdefault(skill, []).append(miss)
    # Giving up says nothing about how long the work takes.
    if answer.duration_ms and answer.typed is not None:
        state.pace.observe(skill, answer.duration_ms / 1000, before is None, answer.size)
    if not answer.only_self_marked:
        observe(state.corrections, state.knowledge, skill, answer, taught=skill in state.teaching.read)
    learn(state.knowledge, skill, answer)
    rested = before is None or before.last_day < answer.day
    state.attempts.setdefault(skill, Attempts()).count(answer, state.knowledge.skills[skill].right_in_a_row, rested)


def _count_template(state: LearnerState, answer: AnswerEntry, started: bool) -> None:
    tally = state.tallies.setdefault(answer.question.template, Tally())
    state.kinds_on_last_day = state.new_kinds_on(answer.day) + (started and not tally.answers)
    tally.answers += 1
    tally.right += answer.right_unaided


def _practise_exam_misses(waiting: list[ExamMiss], template: str) -> None:
    """Marks the misses on this template as practised, or else the first one, whose template may be gone."""
    if waiting and all(miss.template != template for miss in waiting):
        template = waiting[0].template
    for miss in waiting:
        miss.practised = miss.template == template
