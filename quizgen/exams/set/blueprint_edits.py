"""Changing a blueprint's file, with its comments and layout left as they are."""

from collections.abc import Sequence
from typing import Any

import tomlkit
from msgspec.structs import asdict
from tomlkit.items import AoT, InlineTable, Item, Table

from quizgen.app.saving import write_whole
from quizgen.exams.set.blueprint import Asked, Blueprint
from quizgen.exams.set.blueprint_file import MAX_BYTES, parse_blueprint, read_blueprint
from quizgen.exams.set.slots import kept_entries
from quizgen.model.errors import UserError
from quizgen.model.files import read_bytes

_DEFAULTS = asdict(Asked())
_DRAW_COMMENT = "decides the templates, and none of the numbers"


class Draft:
    """A blueprint's text while it is changed. Nothing is written until `save`."""

    def __init__(self, blueprint: Blueprint) -> None:
        assert blueprint.origin.path
        self._path, self._before = blueprint.origin.path, blueprint.origin.text
        self._document = tomlkit.parse(self._before.removesuffix("\n") + "\n")

    def blueprint(self) -> Blueprint:
        return parse_blueprint(tomlkit.dumps(self._document), self._path)

    def set_draw(self, draw: int) -> None:
        self._add(self._document, "draw", f"{draw}  # {_DRAW_COMMENT}")

    def exclude(self, names: Sequence[str]) -> None:
        written = self._document.get("exclude", [])
        known = [written] if isinstance(written, str) else written
        new = [name for name in dict.fromkeys(names) if name not in known]
        if "exclude" not in self._document:
            self._add(self._document, "exclude", tomlkit.item(new).as_string())
        elif known is written:
            written.extend(new)
        else:
            self._document["exclude"] = [*known, *new]

    def set_ask(self, index: int, entries: Sequence[Asked]) -> None:
        """The entries that the section has are changed where they stand, and the others are added below."""
        section = self.blueprint().sections[index]
        if "ask" not in self._table(index):
            self._add(self._table(index), "ask", "[]")
        table = self._table(index)
        if not isinstance(table["ask"], list):
            table["ask"] = tomlkit.array()
            written: dict[int, Asked] = {}
        else:
            written = kept_entries(section)
        listed = table["ask"]
        for place in reversed(range(len(listed))):
            if place not in written:
                del listed[place]
        for place, (old, new) in enumerate(zip(written.values(), entries, strict=False)):
            if old != new and isinstance(listed, AoT):
                _update(listed[place], new)
            elif old != new:
                listed[place] = _inline(new)
        for entry in entries[len(written) :]:
            listed.append(_settings(entry) if isinstance(listed, AoT) else _inline(entry))
        if not isinstance(listed, AoT) and "\n" not in listed.as_string():
            listed.multiline(True)

    def save(self) -> None:
        """The file is replaced whole, and only if nobody has changed it since it was read."""
        path, text = self._path, tomlkit.dumps(self._document)
        if read_blueprint(path).origin.text != self._before:
            raise UserError("{path} was changed meanwhile, so nothing was written. Run the command again.", path=path)
        if b"\r\n" in read_bytes(path, MAX_BYTES):
            text = text.replace("\n", "\r\n")
        if len(content := text.encode()) > MAX_BYTES:
            raise UserError("{path} would grow past {limit:,} bytes. Shorten it first.", path=path, limit=MAX_BYTES)
        write_whole(path.resolve(), content)

    def _table(self, index: int) -> Any:
        """The table that holds a section's `ask`, or should."""
        sections = self._document.get("section", self._document)
        table = sections[index] if isinstance(sections, list) else sections
        return self._document if "ask" in self._document and "ask" not in table else table

    def _add(self, table: Any, key: str, value: str) -> None:
        """Below the table's last value. tomlkit would add it further down, under the next section's comments."""
        if isinstance(table, InlineTable):
            table[key] = tomlkit.value(value)
            return
        line = f"{key} = {value}\n"
        body = table.value.body if isinstance(table, Table) else table.body
        values = [item for name, item in body if name and not isinstance(item, Table | AoT)]
        if last := values[-1:] or ([table] if isinstance(table, Table) else []):
            last[0].trivia.trail += line
        self._document = tomlkit.parse(("" if last else line) + tomlkit.dumps(self._document))


def _settings(entry: Asked) -> dict[str, object]:
    given = {key: value for key, value in asdict(entry).items() if value != _DEFAULTS[key]}
    return given | ({"points": int(entry.points)} if entry.points and not entry.points % 1 else {})


def _inline(entry: Asked) -> Item:
    pairs = [f"{key} = {tomlkit.item(value).as_string()}" for key, value in _settings(entry).items()]
    return tomlkit.value(f"{{ {', '.join(pairs)} }}")


def _update(table: Any, entry: Asked) -> None:
    settings = _settings(entry)
    for key in table.keys() - settings.keys():
        del table[key]
    table.update({key: value for key, value in settings.items() if table.get(key) != value})
