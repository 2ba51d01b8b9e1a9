"""A file of questions, whose content says which format it is in."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from quizgen.formats.importing.aiken import KEY_LINE, read_aiken
from quizgen.formats.importing.foreign import ForeignQuestion, Skipped
from quizgen.formats.importing.gift import read_gift
from quizgen.formats.importing.markup import without_controls
from quizgen.formats.importing.moodle_xml import read_moodle_xml
from quizgen.formats.importing.spreadsheet import has_question_header, read_spreadsheet
from quizgen.formats.tables import Table, read_tables
from quizgen.formats.workbooks import WORKBOOK_STARTS
from quizgen.model.errors import UserError
from quizgen.model.files import decode_text, read_bytes
from quizgen.model.phrases import Message

MAX_BYTES = 100_000_000
MAX_QUESTIONS = 10_000
_GIFT_ANSWERS = re.compile(r"\{\s*(?:[=~#}]|\d*:[A-Z_]+:|(?:T|F|TRUE|FALSE)\s*[#}])")


def read_questions(
    path: Path, columns: Mapping[str, str], encoding: str | None
) -> list[tuple[str | Message, ForeignQuestion | Skipped]]:
    """Each question with the name of its file or sheet. `columns` names a spreadsheet's headers by meaning."""
    content = read_bytes(path, MAX_BYTES)
    is_table = columns or content.startswith(WORKBOOK_STARTS)
    entries = None if is_table else _read_text(without_controls(decode_text(content, path, encoding)))
    found: list[tuple[str | Message, ForeignQuestion | Skipped]] = []
    sources = _read_sheets(read_tables(path, encoding), columns) if entries is None else [(str(path), entries)]
    for source, questions in sources:
        for question in questions:
            found.append((source, question))
            if len(found) > MAX_QUESTIONS:
                raise UserError(
                    "{path} is over the limit of {max_questions:,} questions. Import it in parts.",
                    path=path,
                    max_questions=MAX_QUESTIONS,
                )
    if not found:
        raise UserError("There are no questions in {path}. Check that it is the right file.", path=path)
    return found


def _read_text(text: str) -> Iterable[ForeignQuestion | Skipped] | None:
    """The questions of a Moodle XML, Aiken or GIFT file. None if the text is more like a table."""
    if re.match(r"\s*<(\?xml|!--|!DOCTYPE|quiz|question)", text):
        return read_moodle_xml(text)
    if has_question_header(text):
        return None
    if len(KEY_LINE.findall(text)) > len(_GIFT_ANSWERS.findall(text)):
        return read_aiken(text)
    return read_gift(text) if _GIFT_ANSWERS.search(text) or re.search(r"^::|\}$", text, re.MULTILINE) else None


def _read_sheets(
    tables: list[Table], columns: Mapping[str, str]
) -> list[tuple[str | Message, Iterable[ForeignQuestion | Skipped]]]:
    """The questions of each sheet. A sheet without any is reported as skipped, unless all are like that."""
    sheets: list[tuple[str | Message, Iterable[ForeignQuestion | Skipped]]] = []
    refusals = []
    for table in tables:
        try:
            sheets.append((table.source, list(read_spreadsheet(table, columns))))
        except UserError as refusal:
            refusals.append(refusal)
            sheets.append((table.source, [Skipped(1, "the whole sheet", refusal.message)]))
    if len(refusals) == len(sheets):
        raise refusals[0]
    return sheets
