"""The command that brings questions in from other programs."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from quizgen.cli import options
from quizgen.model.errors import UserError

EXAMPLE = "Example: quizgen bank import questions.xml --out my-bank"
_TALLIES = (
    ("replaced", "Corrected"),
    ("present", "Already there"),
    ("edited", "Held back for your edits"),
    ("skipped", "Skipped"),
)


def import_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="GIFT, Aiken, Moodle XML, CSV or a workbook.")],
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="The bank to add to, made if need be.")],
    columns: Annotated[
        list[str] | None,
        typer.Option("--column", metavar="MEANING=HEADER", help="A spreadsheet's column, such as answer=Key."),
    ] = None,
    encoding: options.Encoding = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail if any question is skipped or held back.")] = False,
    as_json: options.Json = False,
) -> None:
    """Turn questions from Moodle or a spreadsheet into templates. Corrections replace unedited imports."""
    from msgspec.json import encode

    from quizgen.app.authoring.importing import import_questions
    from quizgen.model.values import counted

    imported = import_questions(file, out, _named_columns(columns or []), encoding)
    for outcome in imported.outcomes:
        if as_json:
            sys.stdout.buffer.write(encode(outcome) + b"\n")
            continue
        skipped = f"skipped '{outcome.name[:60]}'" if outcome.name else "skipped"
        for note in outcome.notes:
            print(_one_line(f"{outcome.source}:{outcome.line}: {outcome.id or skipped}: {note}"))
    stream = sys.stderr if as_json else sys.stdout
    for path in imported.left_over:
        print(_one_line(f"{path} is still in use, though {file.name} no longer gives its question."), file=stream)
    counts = Counter[str](outcome.status for outcome in imported.outcomes)
    summary = (
        f"Imported {counts['written'] + counts['replaced']:,} of {counted(counts.total(), 'question')} into {out}."
    )
    print(summary, *[f"{label}: {counts[status]:,}." for status, label in _TALLIES if counts[status]], file=stream)
    if counts["skipped"] == counts.total():
        raise UserError("No question could be imported. Mend those listed, and try again.")
    if strict and (counts["skipped"] or counts["edited"]):
        raise typer.Exit(1)
    if not as_json:
        print(f"Look them over with: quizgen bank list --bank {out}", file=sys.stderr)


def _named_columns(columns: list[str]) -> dict[str, str]:
    from quizgen.formats.importing.spreadsheet import HEADERS

    named = {meaning.strip().lower(): header for meaning, _, header in (each.partition("=") for each in columns)}
    if not named.keys() <= HEADERS.keys():
        raise UserError(
            "Write --column MEANING=HEADER, where MEANING is one of: {headers}.", headers=", ".join(HEADERS)
        )
    return named


def _one_line(text: str) -> str:
    """Without the escape codes that a file could send to the terminal."""
    return "".join(sign if sign.isprintable() else " " for sign in text)
