"""Options that mean the same in every command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from quizgen.cli import completion
from quizgen.model.languages import Language


class Mode(StrEnum):
    auto = "auto"
    typed = "typed"
    choice = "choice"


Banks = Annotated[
    list[Path] | None, Option("--bank", metavar="DIR", help="Use this bank instead of the built-in one. Repeatable.")
]
Topics = Annotated[
    list[str] | None,
    Option("--topic", metavar="NAME", help="Only this topic. Repeatable.", autocompletion=completion.topics),
]
Units = Annotated[
    list[str] | None,
    Option("--unit", metavar="NAME", help="Only this unit of the course. Repeatable.", autocompletion=completion.units),
]
Templates = Annotated[
    list[str] | None,
    Option("--template", metavar="ID", help="Only this template. Repeatable.", autocompletion=completion.templates),
]
Network = Annotated[
    str | None,
    Option(
        "--network",
        metavar="NAME|FILE",
        help="Ask about this network; see 'quizgen trace --help'.",
        autocompletion=completion.networks,
    ),
]
Encoding = Annotated[
    str | None,
    Option("--encoding", metavar="NAME", help="The file's code page, such as cp1250, if it cannot be told."),
]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="The same seed gives the same questions.")]
Lang = Annotated[Language, Option("--lang", case_sensitive=False, help="Language of the questions.")]
Json = Annotated[bool, Option("--json", help="Write JSON for scripts.")]
