"""A learner's history joined to the part of a bank that they chose to study."""

from collections.abc import Callable, Sequence
from datetime import date, datetime

from quizgen.bank.bank import Bank
from quizgen.bank.template import Template
from quizgen.learning.days import local_now, study_day
from quizgen.learning.queue import Skill
from quizgen.model.content import Span, Spans
from quizgen.store.database import Database
from quizgen.store.history import History


class Learner:
    def __init__(
        self,
        database: Database,
        name: str | None,
        bank: Bank,
        templates: Sequence[Template],
        now: Callable[[], datetime] = local_now,
    ) -> None:
        self.bank = bank
        self.now = now
        self.history = History(database, name, _renamed_skills(bank))
        self.templates: dict[str, list[Template]] = {}
        for template in templates:
            self.templates.setdefault(template.skill, []).append(template)
        self.skills = [
            Skill(skill, group[0].topic, tuple({need for one in group for need in one.prerequisites} - {skill}))
            for skill, group in self.templates.items()
        ]

    def today(self) -> date:
        return study_day(self.now())

    def skill_title(self, skill: str, lang: str) -> str:
        group = self.templates[skill]
        return next((template for template in group if template.id == skill), group[0]).title(lang)

    def mistake_name(self, mistake: str, lang: str) -> Spans:
        known = self.bank.mistake(mistake, lang)
        return known.name if known else (Span(mistake),)


def _renamed_skills(bank: Bank) -> dict[str, str]:
    """A skill is named after its template by default, so a template's former id may be a skill in the log."""
    current = {template.skill for template in bank.templates}
    return {
        former: template.skill
        for template in bank.templates
        for former in (template.id, *template.formerly)
        if former not in current
    }
