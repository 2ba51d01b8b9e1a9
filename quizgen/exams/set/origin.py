"""The file that a blueprint came from, so that an error can name the line of the key at fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from quizgen.bank.source import TemplateError
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message

Key = tuple[str | int, ...]
"""The way to a value, such as `("section", 0, "topics")`."""
_MARK = "⟦here⟧"


@dataclass(frozen=True)
class Origin:
    """Two blueprints that say the same are equal, wherever they came from."""

    path: Path | None = field(default=None, compare=False)
    text: str = field(default="", compare=False, repr=False)
    overridden: frozenset[str] = field(default=frozenset(), compare=False)
    """The keys that an option gave."""

    def line(self, key: Key) -> int | None:
        """Where the key's value starts, or else the table or list that it belongs in."""
        if self.path is None or self.overridden.intersection(key):
            return None
        # A section also takes keys from the top of the file.
        places = [key, key[2:]] if key[0] == "section" and key[2:] else [key]
        places += [place[:length] for place in places for length in range(len(place) - 1, 0, -1)]
        return next(filter(None, (_line_of(self.text, place) for place in places)), None)

    def error(self, key: Key, problem: Message, kind: type[UserError] = UserError) -> UserError:
        line = self.line(key)
        return kind(Message("{place}: {problem}", place=f"{self.path}:{line}", problem=problem) if line else problem)

    @contextmanager
    def blaming(self, key: Key) -> Iterator[None]:
        """Puts the key's line before any error, except one that names a line of another file."""
        try:
            yield
        except TemplateError:
            raise
        except UserError as error:
            raise self.error(key, error.message) from None


def _line_of(text: str, key: Key) -> int | None:
    """tomlkit keeps no positions, but it writes a file back unchanged, so a mark put at the key shows its line."""
    import tomlkit
    from tomlkit.items import AoT, Table

    document = tomlkit.parse(text)
    value: Any = document
    for step in key:
        # One table or value may stand for a list of one.
        if step == 0 and not isinstance(value, list):
            continue
        try:
            parent, last, value = value, step, value[step]
        except (LookupError, TypeError):
            return None
    value = value[0] if isinstance(value, AoT) else value
    if isinstance(value, Table) and not value.is_super_table():
        value.comment(_MARK)
    elif isinstance(value, dict) and value:
        return _line_of(text, (*key, next(iter(value))))
    else:
        parent[last] = _MARK
    before, found, _ = tomlkit.dumps(document).partition(_MARK)
    return before.count("\n") + 1 if found else None
