"""What the commands about one learner have in common."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import wraps
from inspect import Signature, signature
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from quizgen.cli.options import Banks, Json, Network, Templates, Topics, Units
from quizgen.model.languages import Language
from quizgen.model.phrases import Phrase

if TYPE_CHECKING:
    from quizgen.app.study.learner import Learner

MOCK_MARKED = Phrase("Your mock ran out of time and has been marked. To see it, run `'quizgen mock --last'`.")

LearnerName = Annotated[
    str | None, Option("--learner", metavar="NAME", help="Whose history to use, when people share a database.")
]
Db = Annotated[
    str | None,
    Option(
        "--db",
        envvar="QUIZGEN_DB",
        metavar="FILE|URL",
        help="Where history is kept. By default, a file in your data folder.",
    ),
]
StudyLang = Annotated[
    Language | None, Option("--lang", case_sensitive=False, help="By default, the one in 'quizgen settings'.")
]


@dataclass(frozen=True, kw_only=True)
class LearnerOptions:
    """The options that every command about one learner takes."""

    banks: Banks = None
    lang: StudyLang = None
    name: LearnerName = None
    db: Db = None
    as_json: Json = False

    @contextmanager
    def open(
        self,
        topics: Topics = None,
        templates: Templates = None,
        units: Units = None,
        network: Network = None,
        marks_mock: bool = True,
    ) -> Iterator[tuple["Learner", str]]:
        """The learner, studying what is chosen, and the language to use. An overdue mock is marked first."""
        # SQLAlchemy is slow to load, so the commands import whatever needs it only when they run.
        from quizgen.app.banks import Selection
        from quizgen.app.study.choice import Choice, learner_of
        from quizgen.app.study.learner import Learner
        from quizgen.exams.mock.overdue import mark_overdue
        from quizgen.store.database import Database

        bank, chosen = Selection(self.banks, topics, templates, units, network).open()
        named = bank.select(templates=templates) if templates else ()
        named = chosen if network else named
        choice = Choice(templates=chosen, outright=chosen if units else named, by_topic=bool(topics), named=named)
        with closing(Database(self.db)) as database:
            settings = Learner(database, self.name, bank, ()).history.state().settings
            learner = learner_of(database, bank, choice, settings.units, bank.templates)
            learner, lang = learner.classmate(self.name), self.lang or settings.lang
            if marks_mock and mark_overdue(learner):
                print(MOCK_MARKED.text(lang), file=sys.stderr)
            yield learner, lang


def with_learner_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer the fields of `LearnerOptions` in place of the command's first parameter, which receives them."""
    _, *own = signature(command).parameters.values()
    shared = signature(LearnerOptions).parameters

    @wraps(command)
    def run(**values: Any) -> None:
        options = LearnerOptions(**{name: values.pop(name) for name in shared})
        command(options, **values)

    run.__signature__ = Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    return run
