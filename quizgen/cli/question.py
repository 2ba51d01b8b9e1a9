"""Commands that change the questions of a blueprint."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from quizgen.cli import completion
from quizgen.cli.options import Json

if TYPE_CHECKING:
    from quizgen.exams.set.preview import Preview

File = Annotated[Path, Argument(metavar="BLUEPRINT", help="It is changed in place, and keeps its comments.")]
Slot = Annotated[int, Argument(metavar="N", help="The question's number in 'quizgen exam BLUEPRINT --preview'.")]
Slots = Annotated[list[int], Argument(metavar="N...", help="Their numbers in 'quizgen exam BLUEPRINT --preview'.")]

commands = typer.Typer()
question_commands = typer.Typer(
    help="Swap, pin, redraw or exclude the questions of a blueprint.",
    no_args_is_help=True,
    epilog="Example: quizgen question swap midterm.toml 3",
)
commands.add_typer(question_commands, name="question")


@question_commands.command(epilog="Example: quizgen question swap midterm.toml 3 max-pool-grid")
def swap(
    file: File,
    slot: Slot,
    template: Annotated[
        str | None,
        Argument(metavar="[TEMPLATE]", help="By default, any other.", autocompletion=completion.templates),
    ] = None,
    as_json: Json = False,
) -> None:
    """Put another template in a question's place.

    One that you name is pinned.
    """
    from quizgen.exams.set import choices

    _show(choices.swap(file, slot, template), as_json)


@question_commands.command(epilog="Example: quizgen question redraw midterm.toml 2 5")
def redraw(
    file: File,
    slots: Annotated[list[int] | None, Argument(metavar="[N...]", help="By default, all that are not pinned.")] = None,
    numbers: Annotated[
        bool, Option("--numbers", help="Keep the templates, and change the numbers that the seed gives.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Draw questions again."""
    from quizgen.exams.set import choices

    _show((choices.redraw_numbers if numbers else choices.redraw)(file, slots or ()), as_json)


@question_commands.command(epilog="Example: quizgen question pin midterm.toml 1 4")
def pin(file: File, slots: Slots, as_json: Json = False) -> None:
    """Keep questions, whatever else is redrawn or changed."""
    from quizgen.exams.set import choices

    _show(choices.pin(file, slots), as_json)


@question_commands.command(epilog="Example: quizgen question unpin midterm.toml 4")
def unpin(file: File, slots: Slots, as_json: Json = False) -> None:
    """Let pinned questions be redrawn."""
    from quizgen.exams.set import choices

    _show(choices.pin(file, slots, pinned=False), as_json)


@question_commands.command(epilog="Example: quizgen question exclude midterm.toml hubel-and-wiesel")
def exclude(
    file: File,
    templates: Annotated[
        list[str], Argument(metavar="TEMPLATE...", help="Their ids.", autocompletion=completion.templates)
    ],
    as_json: Json = False,
) -> None:
    """Keep templates out, and replace their questions."""
    from quizgen.exams.set import choices

    _show(choices.exclude(file, templates), as_json)


@question_commands.command("set", epilog="Example: quizgen question set midterm.toml 3 --points 4 --form boxes")
def set_question(
    file: File,
    slot: Slot,
    points: Annotated[float | None, Option("--points", metavar="N", help="For the whole question.")] = None,
    form: Annotated[
        str | None, Option("--form", metavar="FORM", help="single, several, number, boxes, parts or written.")
    ] = None,
    options: Annotated[int | None, Option("--options", metavar="N", help="From 2 to 8.")] = None,
    lines: Annotated[int | None, Option("--lines", metavar="N", help="Of working space.")] = None,
    as_json: Json = False,
) -> None:
    """Give a question points, a form, options or space of its own."""
    from quizgen.exams.set import choices

    _show(choices.set_question(file, slot, points=points, form=form, options=options, lines=lines), as_json)


def _show(preview: "Preview", as_json: bool) -> None:
    from quizgen.cli.exam_preview import show_draw

    show_draw(preview, as_json)
