"""Steps that are worked once for each item of a list, as the rows of a table are."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from quizgen.bank.expressions import STRING
from quizgen.bank.source import Node
from quizgen.model.phrases import Message

MAX_ROWS = 40
MAX_CELLS = 600
HEADING = re.compile(r"for +(\w+) +in +(\w+)")

_PREVIOUS = re.compile(r"(?<![\w.])previous *\((?: *(\w+) *,)?")
# Not an attribute, a function, or the name of an argument.
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*+(?! *(?:\(|=(?!=)))")


class Rows(Struct, frozen=True):
    """A `for item in source:` among the steps. Each of its steps is a column, and `name_3` is a cell of row 3."""

    item: str
    source: str
    columns: tuple[str, ...]
    count: int

    @property
    def numbers(self) -> range:
        return range(1, self.count + 1)

    def cells(self, column: str) -> list[str]:
        return [cell_name(column, number) for number in self.numbers]

    def row(self, number: int) -> dict[str, str]:
        """What the item and each column are called in one row."""
        return {name: cell_name(name, number) for name in (self.item, *self.columns)}

    def in_row(self, node: Node, number: int) -> Node:
        """A column's expression as it reads in one row."""
        row = self.row(number)

        def previous(call: re.Match[str]) -> str:
            if call[1] not in self.columns:
                raise node.error(
                    "write previous(STEP, FIRST): one of {names}, then its value before the first row.",
                    names=", ".join(self.columns),
                )
            return f"({cell_name(call[1], number - 1)} if true else " if number > 1 else "("

        pieces = STRING.split(node.source())
        pieces[::2] = [
            _NAME.sub(lambda name: row.get(name[0], name[0]), _PREVIOUS.sub(previous, piece)) for piece in pieces[::2]
        ]
        return Node(node.path, node.line, "".join(pieces))


def step_names(fields: Mapping[str, Node]) -> list[str]:
    """The steps and columns of the front matter, as they are written."""
    steps = fields["steps"].fields() if "steps" in fields else {}
    return [each for name, node in steps.items() for each in (node.fields() if HEADING.fullmatch(name) else [name])]


def cell_name(column: str, number: int) -> str:
    return f"{column}_{number}"


def row_values(values: Mapping[str, Any], row: Mapping[str, str]) -> Mapping[str, Any]:
    """The values as one row sees them, where a column's name means its own cell."""
    return {**values, **{name: values[cell] for name, cell in row.items()}} if row else values


def row_item(items: Any, number: int, count: int) -> object:
    """One row's item. Every copy of an exam must have the same cells, so the list keeps its length."""
    if len(items) != count:
        raise ValueError(
            Message(
                "a table needs the same number of rows on every draw, but its list has {one} and then {other}",
                one=count,
                other=len(items),
            )
        )
    return items[number - 1]
