"""What a server process prepares once and shares between requests. None of it changes as learners answer."""

from collections.abc import Collection
from functools import lru_cache

from flask import current_app, g

from quizgen.app.study.learner import Learner
from quizgen.bank.bank import Bank
from quizgen.store.database import Database


class Site:
    """The database and the bank that are served, and the language that the server was given, if any."""

    def __init__(self, database: Database, bank: Bank, lang: str | None) -> None:
        self.database, self.bank, self.lang = database, bank, lang
        self.topics = tuple(dict.fromkeys(template.topic for template in bank.templates))
        self._learner_of = lru_cache(maxsize=256)(self._describe)

    def learner(
        self, name: str | None, topics: Collection[str] | None, opened: Collection[str] | None = None
    ) -> Learner:
        """A learner who studies `topics`, in a class that has `opened` some. None stands for the whole bank."""
        return self._learner_of(self.among(topics), self.among(opened)).classmate(name)

    def among(self, topics: Collection[str] | None) -> tuple[str, ...]:
        """Those of the topics that the bank has, prerequisites first."""
        return tuple(topic for topic in self.topics if topics is None or topic in topics)

    def _describe(self, topics: tuple[str, ...], opened: tuple[str, ...]) -> Learner:
        chosen = [template for template in self.bank.templates if template.topic in topics]
        return Learner(self.database, None, self.bank, chosen, open_topics=opened)


def current_site() -> Site:
    site: Site = current_app.extensions["quizgen"]
    return site


def current_learner(topics: Collection[str] | None = None) -> Learner:
    """Whoever is asking, with their open topics, or those of them that are in `topics`."""
    site = current_site()
    chosen = [topic for topic in site.among(g.open_topics) if topics is None or topic in topics]
    return site.learner(g.learner_name, chosen, g.open_topics)
