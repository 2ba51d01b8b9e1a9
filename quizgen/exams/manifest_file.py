"""A manifest whose copies are read one at a time from a SQLite table, as a large exam's would not fit in memory."""

import os
import sqlite3
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterator, Mapping
from hashlib import file_digest
from pathlib import Path
from typing import Any, TypeVar

from msgspec import DecodeError, Raw, Struct, defstruct, json
from msgspec.structs import fields

from quizgen.exams.manifest import (
    Header,
    PrintedCopy,
    check_format,
    reading_errors,
    with_images,
)
from quizgen.exams.old_blocks import with_figures
from quizgen.exams.paper import Copy, CopyHeading
from quizgen.exams.printed_questions import PrintedQuestion, item_of
from quizgen.model.errors import UserError
from quizgen.model.question import Mistake

Kind = TypeVar("Kind")
Row = tuple[str, str, bytes]
"""A section of the manifest, a name within it, and the JSON under that name."""

MAKE_UPS = "make-ups"
"""The folder, beside a manifest, with those of its make-ups."""
_TABLE = "CREATE TABLE IF NOT EXISTS manifest (section TEXT, name TEXT, json BLOB, UNIQUE (section, name))"
_INSERT = "INSERT INTO manifest VALUES (?, ?, ?)"
_SECTION_STARTS = {b'],"mistakes":{': "mistakes", b'},"images":{': "images", b'},"logic":{': "logic"}

_WORDING = {"prompt_blocks": (), "option_blocks": (), "solution_blocks": (), "translation": None}
_UNWORDED = [(each.name, each.type, each.default) for each in fields(PrintedQuestion) if each.name not in _WORDING]
_UnwordedQuestion: Any = defstruct("_UnwordedQuestion", _UNWORDED, namespace=_WORDING, kw_only=True, gc=False)
_UnwordedCopy: Any = defstruct(
    "_UnwordedCopy", [("large_print", bool), ("questions", list[_UnwordedQuestion])], bases=(CopyHeading,)
)


class _Mistakes(Mapping[str, Mistake]):
    """A question's mistakes, whose wording is read only when it is asked for."""

    def __init__(self, keys: dict[str, str], wording: Callable[[str], Mistake]) -> None:
        self._keys, self._wording = keys, wording

    def __getitem__(self, mistake_id: str) -> Mistake:
        return self._wording(self._keys[mistake_id])

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


class ManifestFile:
    """`manifest.json` is the record. The table is a copy of it, made again whenever the file's digest changes.

    The copies of the exam's make-ups follow its own.
    """

    def __init__(self, path: Path, database: Path | None = None) -> None:
        self.path, self._database = path, database
        self._connections: dict[int, sqlite3.Connection] = {}
        self._make_ups = sorted(path.parent.glob(f"{MAKE_UPS}/*.json"))
        self.make_up_ids = [each.stem for each in self._make_ups]
        self.digest = "".join(map(_digest, (path, *self._make_ups)))
        with reading_errors(path):
            self._connection.execute(_TABLE)
            if self.digest not in self._section("digest"):
                self._fill_table()
            self.header = json.decode(self._json("header", ""), type=Header)
            self.recipients = [json.decode(each, type=CopyHeading) for each in self._section("recipients").values()]
        if self._make_ups:
            self.recipients.sort(key=lambda recipient: int(recipient.copy))
        self.copies = [recipient.copy for recipient in self.recipients]

    def copy(self, name: str) -> PrintedCopy:
        """A copy as the file records it."""
        return self._decode("copies", name, PrintedCopy)

    def paper(self, name: str, wording: bool = True) -> Copy:
        """A copy with its questions. Marking needs no `wording`, which is most of the time to read one."""
        printed: PrintedCopy = self._decode("copies", name, PrintedCopy if wording else _UnwordedCopy)
        with reading_errors(self.path):
            items = tuple([item_of(each, self._mistakes, self._logic) for each in printed.questions])
        return Copy(printed.copy, items, printed.student, printed.lang, printed.large_print)

    def _mistakes(self, keys: dict[str, str]) -> "_Mistakes":
        return _Mistakes(keys, self.wording)

    def _logic(self, key: str) -> bytes:
        with reading_errors(self.path):
            return self._json("logic", key)

    def wording(self, key: str) -> Mistake:
        return self._decode("mistakes", key, Mistake)

    def close(self) -> None:
        self._connection.close()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_connections": {}}

    @property
    def _connection(self) -> sqlite3.Connection:
        # A worker process must not use its parent's connection to a file.
        process = os.getpid() if self._database else 0
        if process not in self._connections:
            self._connections[process] = sqlite3.connect(self._database or ":memory:", timeout=60)
        return self._connections[process]

    def _section(self, section: str) -> dict[str, bytes]:
        query = "SELECT name, json FROM manifest WHERE section = ? ORDER BY rowid"
        return dict(self._connection.execute(query, (section,)))

    def _json(self, section: str, name: str) -> bytes:
        query = "SELECT name, json FROM manifest WHERE section = ? AND name = ?"
        found: dict[str, bytes] = dict(self._connection.execute(query, (section, name)))
        return found[name]

    def _decode(self, section: str, name: str, kind: type[Kind]) -> Kind:
        with reading_errors(self.path):
            encoded = self._json(section, name)
            if kind in (PrintedCopy, Mistake):
                encoded = with_figures(with_images(encoded, lambda image: self._json("images", image)))
            return json.decode(encoded, type=kind)

    def _fill_table(self) -> None:
        with self._connection as connection:
            try:
                connection.execute("DELETE FROM manifest")
                connection.executemany(_INSERT, _rows_by_line(self.path))
            except DecodeError:
                # A JSON tool has laid it out another way.
                connection.execute("DELETE FROM manifest")
                connection.executemany(_INSERT, _rows_at_once(self.path))
            for path in self._make_ups:
                self._add_make_up(path)
            connection.execute(_INSERT, ("digest", self.digest, b""))

    def _add_make_up(self, path: Path) -> None:
        with reading_errors(path):
            rows = list(_rows_at_once(path))
            link = read_header(path).make_up_of
        taken = self._section("recipients")
        clashes = any(section == "recipients" and name in taken for section, name, _ in rows)
        if clashes or not link or link.exam_id != json.decode(self._json("header", ""), type=Header).exam_id:
            raise UserError("{path} is not a make-up that was printed from this folder. Move it away.", path=path)
        self._connection.executemany("INSERT OR IGNORE INTO manifest VALUES (?, ?, ?)", rows)


def open_manifest(path: Path, database: Path | None = None) -> ManifestFile:
    """Without a `database`, the table is kept in memory."""
    return ManifestFile(path, database)


def read_header(path: Path) -> Header:
    with reading_errors(path):
        try:
            _, _, header = next(_rows_by_line(path))
        except DecodeError:
            _, _, header = next(_rows_at_once(path))
        return json.decode(header, type=Header)


def _digest(path: Path) -> str:
    with reading_errors(path), path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _rows_by_line(path: Path) -> Iterator[Row]:
    """From a file as `ManifestWriter` left it, with a copy, a mistake or an image on each line."""
    with path.open("rb", buffering=1 << 18) as file:
        yield _header_row(file.readline() + b"]}", path)
        section = "copies"
        for line in (line.rstrip(b",\r\n") for line in file):
            if line == b"}}":
                return
            if line in _SECTION_STARTS:
                section = _SECTION_STARTS[line]
            elif section == "copies":
                yield from _copy_rows(line)
            else:
                members = json.decode(b"{%b}" % line, type=dict[str, Raw])
                yield from ((section, name, bytes(member)) for name, member in members.items())
    raise DecodeError("the file ends early")


class _Sections(Struct):
    copies: list[Raw]
    mistakes: dict[str, Raw]
    images: dict[str, Raw] = {}
    logic: dict[str, Raw] = {}


def _rows_at_once(path: Path) -> Iterator[Row]:
    content = path.read_bytes().removeprefix(BOM_UTF8)
    if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise UserError("{path} has been saved as UTF-16. Save it as UTF-8.", path=path)
    yield _header_row(content, path)
    sections = json.decode(content, type=_Sections)
    for copy in sections.copies:
        yield from _copy_rows(bytes(copy))
    for section, members in (("mistakes", sections.mistakes), ("images", sections.images), ("logic", sections.logic)):
        yield from ((section, name, bytes(member)) for name, member in members.items())


def _header_row(content: bytes, path: Path) -> Row:
    check_format(content, path)
    return "header", "", json.encode(json.decode(content, type=Header))


def _copy_rows(content: bytes) -> list[Row]:
    recipient = json.decode(content, type=CopyHeading)
    return [("recipients", recipient.copy, json.encode(recipient)), ("copies", recipient.copy, content)]
