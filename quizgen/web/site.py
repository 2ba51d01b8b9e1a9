"""What a server process prepares once and shares between requests. None of it changes as learners answer."""

from collections.abc import Collection
from functools import lru_cache

from flask import current_app, g
from msgspec import Struct

from quizgen.app.study.choice import Choice, learner_of
from quizgen.app.study.learner import Learner
from quizgen.bank.bank import Bank
from quizgen.bank.units import Unit
from quizgen.store.database import Database


class Limits(Struct, frozen=True):
    """Some topics and units, or one skill. None stands for all."""

    topics: tuple[str, ...] | None = None
    units: tuple[str, ...] | None = None
    skill: str | None = None


NO_LIMITS = Limits()


class Site:
    """The database and the bank that are served, and the language that the server was given, if any."""

    def __init__(self, database: Database, bank: Bank, lang: str | None) -> None:
        self.database, self.bank, self.lang = database, bank, lang
        self.topics = tuple(dict.fromkeys(template.topic for template in bank.templates))
        self.units = bank.course.units
        self._learner_of = lru_cache(maxsize=256)(self._describe)
        self.skills_within = lru_cache(maxsize=256)(self._skills_within)

    def learner(
        self, name: str | None, asked: Limits = NO_LIMITS, opened: Limits = NO_LIMITS, own_units: tuple[str, ...] = ()
    ) -> Learner:
        """A learner who has `asked` for some of what their class has `opened`, with the units of their settings."""
        return self._learner_of(asked, opened, own_units).classmate(name)

    def among(self, topics: Collection[str] | None) -> tuple[str, ...]:
        """Those of the topics that the bank has, prerequisites first."""
        return tuple(topic for topic in self.topics if topics is None or topic in topics)

    def _skills_within(self, opened: Limits) -> frozenset[str]:
        return frozenset(template.skill for template in self.bank.within(opened.topics, opened.units))

    def _describe(self, asked: Limits, opened: Limits, own_units: tuple[str, ...]) -> Learner:
        allowed, wanted = (
            self.bank.within(opened.topics, opened.units),
            set(self.bank.within(asked.topics, asked.units)),
        )
        chosen = [template for template in allowed if template in wanted and asked.skill in (None, template.skill)]
        choice = Choice(
            templates=chosen, outright=chosen if asked.units or asked.skill else (), by_topic=bool(asked.topics)
        )
        return learner_of(self.database, self.bank, choice, own_units, allowed)


def current_site() -> Site:
    site: Site = current_app.extensions["quizgen"]
    return site


def current_learner(asked: Limits = NO_LIMITS, units: tuple[str, ...] | None = None) -> Learner:
    """Whoever is asking. `units` are those of their settings, for a caller that has them already."""
    return current_site().learner(g.learner_name, asked, g.opened, own_units() if units is None else units)


def own_units() -> tuple[str, ...]:
    """The units in the settings of whoever is asking."""
    site = current_site()
    return site.learner(g.learner_name).history.state().settings.units if site.units else ()


def has_open_lesson(skill: str) -> bool:
    """Whether a skill has a lesson and is open to whoever is asking."""
    site = current_site()
    return skill in site.bank.lesson_files and skill in site.skills_within(g.opened)


def open_units() -> dict[Unit, set[str]]:
    """Each unit that has something open to whoever is asking, with the skills that are."""
    site = current_site()
    allowed = site.bank.within(g.opened.topics, g.opened.units)
    skills = {
        unit: {template.skill for template in allowed if template.id in unit.templates}
        for name, unit in site.units.items()
        if g.opened.units is None or name in g.opened.units
    }
    return {unit: own for unit, own in skills.items() if own}
