"""Names for the shell to offer on Tab. Nothing is read until it asks."""

from pathlib import Path
from typing import TYPE_CHECKING

from typer import Context

from quizgen.model.errors import UserError

if TYPE_CHECKING:
    from quizgen.bank.bank import Bank
    from quizgen.bank.template import Template


def topics(ctx: Context) -> list[str]:
    return sorted({template.topic for template in _templates(ctx)})


def units(ctx: Context) -> list[str]:
    return list(bank.course.units) if (bank := _bank(ctx)) else []


def templates(ctx: Context) -> list[str]:
    return sorted(template.id for template in _templates(ctx))


def skills(ctx: Context) -> list[str]:
    return sorted({template.skill for template in _templates(ctx)})


def networks() -> list[str]:
    from quizgen.subjects.cnn.network_file import built_in_networks

    return list(built_in_networks())


def _templates(ctx: Context) -> tuple["Template", ...]:
    return bank.templates if (bank := _bank(ctx)) else ()


def _bank(ctx: Context) -> "Bank | None":
    """The banks named so far on the line."""
    from quizgen.app.banks import open_bank

    try:
        return open_bank([Path(folder).expanduser() for folder in ctx.params.get("banks") or ()], [])
    except UserError:
        return None
