"""What a command writes: JSON for a script, or blocks for a person."""

import sys
from collections.abc import Iterable

from msgspec import json

from quizgen.model.content import Block
from quizgen.model.errors import UserError


def at_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def require_input() -> None:
    if sys.__stdin__ is None:
        raise UserError("Standard input is closed, so no answer can be read. Run this in a terminal or a pipe.")


def write_json(record: object) -> None:
    print(json.encode(record).decode(), flush=True)


def show(record: object, blocks: Iterable[Block], lang: str, as_json: bool) -> None:
    if as_json:
        write_json(record)
    else:
        from quizgen.render.terminal import make_console, show_blocks

        show_blocks(make_console(), blocks, lang)
