"""A learner's history joined to the part of a bank that they chose to study."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from copy import copy
from datetime import date, datetime
from graphlib import TopologicalSorter

from quizgen.app.banks import choosable
from quizgen.bank.bank import Bank
from quizgen.bank.template import Template
from quizgen.learning.attempts import Tally
from quizgen.learning.days import local_now, study_day
from quizgen.learning.picks import Situation, Skill
from quizgen.learning.state import LearnerState
from quizgen.model.content import Span, Spans
from quizgen.model.errors import UserError
from quizgen.store.database import Database
from quizgen.store.history import History


class Learner:
    """One person's history, with the templates and skills that they are studying."""

    def __init__(
        self,
        database: Database,
        name: str | None,
        bank: Bank,
        templates: Sequence[Template],
        now: Callable[[], datetime] = local_now,
        opened: Collection[Template] | None = None,
        outright: Collection[Template] = (),
        named: Collection[Template] = (),
    ) -> None:
        """`templates` are those chosen for study. `opened` are those that their class and settings allow, or all.

        What is beyond the course waits until every open, taught skill is started, unless it was asked for `outright`.
        What is `named` is asked even if the learner is stuck on it or on a prerequisite.
        """
        self.bank = bank
        self.now = now
        opened = bank.templates if opened is None else opened
        self._opened = {template.id for template in opened}
        self._taught_skills = {template.skill for template in opened if template.id not in bank.course.beyond}
        self._later = bank.course.beyond - {template.id for template in outright}
        self._named = {template.skill for template in named}
        self._named_templates = frozenset(named)
        self._renamed = _renamed_skills(bank)
        self.history = History(database, name, self._renamed)
        self._has_person = True
        self._choose(templates)

    def _choose(self, templates: Sequence[Template]) -> None:
        templates = templates if self._has_person else [each for each in templates if not each.needs_person]
        self.chosen = tuple(templates)
        self.templates: dict[str, list[Template]] = {}
        for template in templates:
            self.templates.setdefault(template.skill, []).append(template)
        # A skill with templates in several topics goes under one that is open, and is mastered on those.
        self.kinds = {skill: list(filter(self.is_open, group)) or group for skill, group in self.templates.items()}
        self.skills = _describe_skills(self.kinds, self.bank, self._later) if self.kinds else []

    def is_open(self, template: Template) -> bool:
        return template.id in self._opened

    def classmate(self, name: str | None) -> "Learner":
        """Another learner of the same skills, without the cost of describing them again."""
        other = copy(self)
        other.history = History(self.history.database, name, self._renamed)
        return other

    @property
    def narrowed(self) -> bool:
        """Whether the choice leaves out something that is open."""
        left_out = set(filter(self.is_open, self.bank.templates)) - set(self.chosen)
        return any(self._has_person or not template.needs_person for template in left_out)

    def unnarrowed(self) -> "Learner":
        """The same learner, studying all that is open."""
        return self._studying(list(filter(self.is_open, self.bank.templates))) if self.narrowed else self

    def as_script(self) -> "Learner":
        """The same learner, without the templates that have nothing but open parts."""
        other = copy(self)
        other._has_person = False
        # What is beyond the course must not wait for a skill that a script can never start.
        other._taught_skills = self._taught_skills & {
            each.skill for each in self.bank.templates if not each.needs_person
        }
        other._choose(self.chosen)
        if self.chosen and not other.chosen:
            raise UserError(
                "The chosen questions are all open ones, which you mark yourself. "
                "Answer them at a terminal or with 'quizgen serve', not with --json or a pipe."
            )
        return other

    def choosing(self) -> "Learner":
        """The same learner, without what cannot be asked as a choice."""
        return self._studying(choosable(self.chosen, self._named_templates))

    def with_exam_misses(self, state: LearnerState) -> "Learner":
        """The same learner, also studying what they missed in an exam but is not open, until it is put right."""
        closed = [each for each in self.bank.templates if each.skill in state.exam_misses and not self.is_open(each)]
        missed = {self.bank.find(miss.template) or skill for skill, miss in state.unresolved_misses()}
        # Where the template has left the bank, the others of its skill stand in.
        extra = [template for template in closed if template in missed or template.skill in missed]
        return self._studying(list(dict.fromkeys([*self.chosen, *extra]))) if extra else self

    def _studying(self, templates: Sequence[Template]) -> "Learner":
        other = copy(self)
        other._choose(templates)
        return other

    def today(self, state: LearnerState | None = None) -> date:
        return study_day(self.now(), (state or self.history.state()).settings.rollover_hour)

    def situation(self, state: LearnerState | None = None) -> Situation:
        state = state or self.history.state()
        active = [skill for skill in self.skills if skill.id not in state.suspended]
        if self._has_taught_skills_to_start(state):
            started = state.knowledge.skills
            active = [
                skill for skill in active if skill.id in started or self._has_taught_templates(skill.id)
            ] or active

        def can_show(skill: str, mistake: str) -> bool:
            return any(mistake in traps_of(template) for template in self.templates_to_ask(skill, state))

        def unseen_kinds(skill: str) -> list[str]:
            unseen = [each for each in self.templates_to_ask(skill, state) if not tally_of(each, state).answers]
            return [each.id for each in sorted(unseen, key=lambda each: (each.id in self._later, each.difficulty))]

        return Situation(active, state, self.today(state), can_show, unseen_kinds, self._named)

    def templates_to_ask(self, skill: str, state: LearnerState) -> list[Template]:
        """A skill's templates, less those beyond the course while they have to wait. One that was missed need not.

        With an exam ahead, the long ones wait too, so that there is time to meet every skill.
        """
        templates, missed = self.templates[skill], state.missed.get(skill)
        if not self._has_taught_skills_to_start(state):
            return templates
        if self._has_taught_templates(skill):
            templates = [each for each in templates if each.id not in self._later or each.id == missed]
        if (exam := state.settings.exam_date) and exam >= self.today(state):
            waiting = {each for each in templates if each.in_parts and each not in self._named_templates}
            return [each for each in templates if each not in waiting or each.id == missed] or templates
        return templates

    def _has_taught_skills_to_start(self, state: LearnerState) -> bool:
        return bool(self._taught_skills - state.knowledge.skills.keys() - state.suspended)

    def _has_taught_templates(self, skill: str) -> bool:
        return any(template.id not in self._later for template in self.templates[skill])

    def skill_title(self, skill: str, lang: str) -> str:
        group = [template for template in self.bank.templates if template.skill == skill]
        named = next((template for template in group if template.id == skill), None)
        return (named or introduction(group)).title(lang) if group else skill

    def mistake_name(self, mistake: str, lang: str) -> Spans:
        known = self.bank.mistake(mistake, lang)
        return known.name if known else (Span(mistake),)


def tally_of(template: Template, state: LearnerState) -> Tally:
    return state.tally(template.id, *template.formerly)


def traps_of(template: Template) -> tuple[str, ...]:
    """The mistakes that a learner can make on it. Naming someone else's slip is not making it."""
    return () if template.asks_for_mistake else template.mistake_ids


def introduction(templates: Sequence[Template]) -> Template:
    """The template to start a skill with: not in parts, then the easiest, with the most mistakes, then the shortest."""
    templates = [template for template in templates if not template.in_parts] or templates
    easiest = min(map(_hardness, templates))
    equals = [template for template in templates if _hardness(template) == easiest]
    if len(equals) == 1:
        return equals[0]  # Spares reading its body.
    return max(equals, key=lambda each: (len(traps_of(each)), -_question_length(each)))


def _question_length(template: Template) -> int:
    question = next(section for section in template.sections if section.kind == "Question")
    return min(len(passage.text) for passage in question.passages.values())


def _hardness(template: Template) -> tuple[int, bool, int]:
    return template.difficulty, template.kind == "concept", len(template.prerequisites)


def _describe_skills(chosen: Mapping[str, Sequence[Template]], bank: Bank, later: Collection[str]) -> list[Skill]:
    needs: dict[str, set[str]] = {template.skill: set() for template in bank.templates}
    for template in bank.templates:
        needs[template.skill] |= (needs.keys() & template.prerequisites) - {template.skill}
    for skill in TopologicalSorter(needs).static_order():
        needs[skill] = needs[skill].union(*(needs[earlier] for earlier in needs[skill]))
    dependents = Counter(earlier for all_earlier in needs.values() for earlier in all_earlier)
    easiest = {skill: min(group, key=_hardness) for skill, group in chosen.items()}
    return [
        Skill(
            skill,
            t.topic,
            tuple(sorted(needs[skill])),
            t.difficulty,
            t.kind == "concept",
            dependents[skill],
            beyond=all(template.id in later for template in chosen[skill]),
            after=frozenset(earlier for template in chosen[skill] for earlier in template.after) - {skill},
        )
        for skill, t in easiest.items()
    ]


def _renamed_skills(bank: Bank) -> dict[str, str]:
    """Today's skill for each former name. A skill is named after its template by default, so ids count too."""
    current = {template.skill for template in bank.templates}
    return {
        former: template.skill
        for template in bank.templates
        for former in (template.id, *template.formerly)
        if former not in current
    }
