"""What the commands about one learner have in common."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Option

from quizgen.cli.options import Banks, Network, Templates, Topics
from quizgen.model.languages import Language

if TYPE_CHECKING:
    from quizgen.app.study.learner import Learner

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


@contextmanager
def open_learner(
    db: str | None,
    name: str | None,
    banks: Banks = None,
    topics: Topics = None,
    templates: Templates = None,
    network: Network = None,
) -> Iterator["Learner"]:
    from quizgen.app.catalog import Selection
    from quizgen.app.study.learner import Learner
    from quizgen.store.database import Database

    bank, chosen = Selection(banks, topics, templates, network).open()
    with closing(Database(db)) as database:
        yield Learner(database, name, bank, chosen)


def language_of(learner: "Learner", lang: Language | None) -> str:
    return lang or learner.history.state().settings.lang
