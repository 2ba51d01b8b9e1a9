"""The command that brings questions in from other programs."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from quizgen.cli import options
from quizgen.cli.language import message_language, say
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message, joined, worded

EXAMPLE = "Example: quizgen bank import questions.xml --out my-bank"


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
    from msgspec.json import Encoder

    from quizgen.app.authoring.imports import import_questions

    imported = import_questions(file, out, _named_columns(columns or []), encoding)
    encode = Encoder(enc_hook=str).encode
    for outcome in imported.outcomes:
        if as_json:
            sys.stdout.buffer.write(encode(outcome) + b"\n")
            continue
        skipped = Message("skipped '{name}'", name=outcome.name[:60]) if outcome.name else Message("skipped")
        place = f"{worded(outcome.source, message_language())}:{outcome.line}"
        for note in outcome.notes:
            print(_one_line(joined([place, outcome.id or skipped, note], ": ")))
    stream = sys.stderr if as_json else sys.stdout
    for path in imported.left_over:
        note = Message("{path} is still in use, though {file} no longer gives its question.", path=path, file=file.name)
        print(_one_line(note), file=stream)
    counts = Counter[str](outcome.status for outcome in imported.outcomes)
    print(_summary(counts, out), file=stream)
    if counts["skipped"] == counts.total():
        raise UserError("No question could be imported. Mend those listed, and try again.")
    if strict and (counts["skipped"] or counts["edited"]):
        raise typer.Exit(1)
    if not as_json:
        print(say("Look them over with: quizgen bank list --bank {out}", out=out), file=sys.stderr)


def _named_columns(columns: list[str]) -> dict[str, str]:
    from quizgen.formats.importing.spreadsheet import HEADERS

    named = {meaning.strip().lower(): header for meaning, _, header in (each.partition("=") for each in columns)}
    if not named.keys() <= HEADERS.keys():
        raise UserError(
            "Write --column MEANING=HEADER, where MEANING is one of: {headers}.", headers=", ".join(HEADERS)
        )
    return named


def _summary(counts: Counter[str], out: Path) -> str:
    total = say(
        "Imported {done:,} of {count:,} question into {out}.",
        "Imported {done:,} of {count:,} questions into {out}.",
        done=counts["written"] + counts["replaced"],
        count=counts.total(),
        out=out,
    )
    tallies = {
        "replaced": say("Corrected: {number:,}.", number=counts["replaced"]),
        "present": say("Already there: {number:,}.", number=counts["present"]),
        "edited": say("Held back for your edits: {number:,}.", number=counts["edited"]),
        "skipped": say("Skipped: {number:,}.", number=counts["skipped"]),
    }
    return " ".join([total, *(tally for status, tally in tallies.items() if counts[status])])


def _one_line(message: Message) -> str:
    return say(message).replace("\n", " ")
