"""The arithmetic in a template's front matter, checked and translated but not yet run."""

import re
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, combinations
from keyword import iskeyword
from unicodedata import is_normalized

from msgspec.structs import replace

from quizgen.bank.expressions import Expression, UndefinedName, constant, translate, translate_answer
from quizgen.bank.registry import registry
from quizgen.bank.rows import HEADING, MAX_CELLS, MAX_ROWS, Rows, cell_name, step_names
from quizgen.bank.source import Node
from quizgen.model.answer import Explanation
from quizgen.model.commonness import Commonness
from quizgen.model.errors import suggestion
from quizgen.model.values import Number, divide, exponent_of

MAX_NAMES = 100
MAX_CONDITIONS = 100
MAX_MISTAKES = 24
MAX_DECIMALS = 12
_ROUNDING = re.compile(r"(round|significant)\((.+), *(\d\d?)\)")

ACCEPTED, TOLERANCE = "other answers", "the tolerance"
"""Kept among a question's values, under names that no template can use."""


def marking_name(what: str, step: str) -> str:
    """The name under which a step's `ACCEPTED` or `TOLERANCE` is kept."""
    return what if step == "answer" else f"{what} of {step}"


class Declarations:
    """The givens, steps, conditions and mistakes of one template."""

    def __init__(self, fields: Mapping[str, Node], unrounded: Collection[str] = ()) -> None:
        """The steps named in `unrounded` are read without their `round` or `significant`."""
        self._fields, self._left_unrounded = fields, unrounded
        self.tables: list[Rows] = []
        self.cells: dict[str, tuple[Rows, str, int]] = {}
        """By name, each cell's table, column and row."""
        self.definitions: dict[str, Expression] = {}
        self._read_table()
        self._define("given")
        self.given = tuple(self.definitions)
        self.drawn = tuple(name for name in self.given if self.definitions[name].random)
        self._define("steps")
        self._fixed_question = not self.definitions
        # A template of statements has values to show but no answer of its own.
        self._answer = fields.get("answer") or fields["id"]
        self.definitions["answer"] = (
            translate_answer(self._answer, self.definitions) if "answer" in fields else constant(self._answer, 0)
        )
        if table := self.table_of(self._answer.source()):
            last = cell_name(self._answer.source(), table.count)
            self.definitions["answer"] = translate(Node(self._answer.path, self._answer.line, last), self.definitions)
        self.names = tuple(self.definitions)
        self.decimals = self._read_decimals()
        self._marking = self._read_marking()
        self._accepting = self.by_step("accept")
        self._conditions = self._read_conditions("require")
        self._possible = self._read_conditions("possible")
        self._overrides: dict[str, dict[str, Expression]] = {}
        self.mistake_nodes: dict[str, Node] = {}
        self._read_mistakes()
        self.commonness = self._read_commonness()
        self.singles = self.commonness.likeliest_first((mistake,) for mistake in self._overrides)
        self.offered = tuple(filter(self.commonness.is_offered, self.singles))

    @cached_property
    def pairs(self) -> tuple[Explanation, ...]:
        """The mistakes that can be made together, which are those that change different steps and rules.

        Two rare ones at once are too unlikely to be blamed.
        """
        changed = {
            mistake: set(overrides) or registry().changed_rules(mistake)
            for mistake, overrides in self._overrides.items()
        }
        return self.commonness.likeliest_first(
            (one, other)
            for one, other in combinations(changed, 2)
            if changed[one].isdisjoint(changed[other]) and not {one, other} <= self.commonness.rare
        )

    @cached_property
    def offered_pairs(self) -> tuple[Explanation, ...]:
        return tuple(filter(self.commonness.is_offered, self.pairs))

    def places_of(self, step: str, value: Number) -> int | None:
        """The decimals to which a step is rounded, if it is written as `round(x, 3)` or `significant(x, 3)`."""
        if not (call := _rounding_call(self.definitions[step].node)):
            return None
        places = int(call[3]) if call[1] == "round" else int(call[3]) - 1 - exponent_of(value)
        return places if 0 < places <= MAX_DECIMALS else None

    def is_rounded(self, step: str) -> bool:
        return bool(_rounding_call(self.definitions[step].node))

    def table_of(self, column: str) -> Rows | None:
        return next((table for table in self.tables if column in table.columns), None)

    def with_cells(self, names: Iterable[str]) -> list[str]:
        """The names, with its cells in place of each column."""
        columns = {column: table.cells(column) for table in self.tables for column in table.columns}
        return [cell for name in names for cell in columns.get(name, [name])]

    def _read_commonness(self) -> Commonness:
        graded: dict[str, str] = {}
        for grade in ("classic", "rare"):
            for node in self._items(grade):
                if (mistake := node.text()) not in self._overrides:
                    advice = suggestion(mistake, self._overrides)
                    raise node.error("no mistake '{id}' is listed. {advice}", id=mistake, advice=advice)
                if graded.setdefault(mistake, grade) != grade:
                    raise node.error("'{id}' cannot be both classic and rare.", id=mistake)
        classic = frozenset(mistake for mistake, grade in graded.items() if grade == "classic")
        return Commonness(classic, frozenset(graded) - classic)

    def _items(self, key: str) -> list[Node]:
        return self._fields[key].items() if key in self._fields else []

    def _read_conditions(self, key: str) -> list[Expression]:
        if len(nodes := self._items(key)) > MAX_CONDITIONS:
            raise self._fields[key].error(
                "'{key}' may list at most {max_conditions} conditions.", key=key, max_conditions=MAX_CONDITIONS
            )
        return [translate(node, self.names) for node in nodes]

    def _define(self, key: str) -> None:
        for name, node in (self._fields[key].fields() if key in self._fields else {}).items():
            if key == "given" and (ends := re.fullmatch(r"(\d+)(?:[-–]|\.\.+| to )(\d+)", node.source())):
                low, high = ends.groups()
                raise node.error(
                    "for a whole number from {low} to {high}, write integer({low}, {high}).", low=low, high=high
                )
            if key == "steps" and (heading := HEADING.fullmatch(name)):
                self._define_rows(heading[1], heading[2], node)
            else:
                self._add(name, self._translate(name, node, allow_random=key == "given"))

    def _translate(self, name: str, node: Node, allow_random: bool = False) -> Expression:
        if name in self._left_unrounded and (call := _rounding_call(node)):
            node = Node(node.path, node.line, call[2])
        try:
            return translate(node, self.definitions, allow_random)
        except UndefinedName as error:
            if allow_random or error.name == name or error.name not in step_names(self._fields):
                raise
            raise node.error(
                "'{name}' depends on '{later}', which comes later. A part or a step can use only those before it.",
                name=name,
                later=error.name,
            ) from None

    def _define_rows(self, item: str, source: str, node: Node) -> None:
        """Each row's item and cells, and then each column as a list, for the steps below."""
        columns = node.fields()
        used = translate(Node(node.path, node.line, source), self.definitions)
        count = self._length_of(source) if used.names else 0
        if not 0 < count <= MAX_ROWS:
            raise node.error(
                "'{name}' must be a list of 1 to {most} items, one for each row.", name=source, most=MAX_ROWS
            )
        if not columns or item in columns or item in self.definitions:
            raise node.error("give the row's item a name of its own, and list its steps below, indented.")
        if len(self.cells) + count * (len(columns) + 1) > MAX_CELLS:
            raise node.error("a template's rows may work out at most {most} values.", most=MAX_CELLS)
        table = Rows(item, source, tuple(columns), count)
        for number in table.numbers:
            for name, cell in table.row(number).items():
                if name == item:
                    expression = replace(used, python=f"row_item({used.python}, {number}, {count})")
                else:
                    expression = self._translate(cell, table.in_row(columns[name], number))
                self.cells[cell] = table, name, number
                self._add(cell, expression)
        for column, written in columns.items():
            python = "(" + "".join(f"v_{cell}, " for cell in table.cells(column)) + ")"
            self._add(column, Expression(written, python, frozenset(table.cells(column)), False, False))
        self.tables.append(table)

    def _length_of(self, name: str) -> int:
        """How long a list above this line is, or 0 if it is no list."""
        raise NotImplementedError

    def _add(self, name: str, expression: Expression) -> None:
        node = expression.node
        if name == "answer" or iskeyword(name):
            raise node.error(
                "'{name}' cannot be a name, as it has a meaning of its own. Choose another word.", name=name
            )
        # Python would read a name such as v₀ as v0.
        if not (re.fullmatch(r"[^\W\d_]\w*", name) and name.isidentifier() and is_normalized("NFKC", name)):
            raise node.error(
                "'{name}' cannot be a name. Use letters, plain digits and _, as in molar_mass or v0.", name=name
            )
        if name in self.definitions:
            raise node.error("'{name}' is already defined. Choose another name.", name=name)
        if len(self.definitions) - len(self.cells) >= MAX_NAMES:
            raise node.error("a template may define at most {max_names} names.", max_names=MAX_NAMES)
        self.definitions[name] = expression

    def _read_table(self) -> None:
        """One row of the table is drawn, and each column is a given. Cells are numbers or text, never expressions."""
        rows = [row.fields() for row in self._items("table")]
        for row, node in zip(rows, self._items("table"), strict=True):
            if row.keys() != rows[0].keys() or not row:
                raise node.error("each row needs the same names as the first: {names}.", names=", ".join(rows[0]))
        for place, (name, node) in enumerate(rows[0].items() if rows else ()):
            column = tuple(_cell(row[name].text()) for row in rows)
            index = "row" if place else f"(row := dice.below({len(rows)}))"
            self._add(name, Expression(node, f"{column!r}[{index}]", frozenset(), True, False))

    def _read_marking(self) -> dict[str, Expression]:
        """The expressions for the accepted answers and the tolerance."""
        names = () if self._fixed_question else self.names
        marking = {}
        for step, listed in self.by_step("accept").items():
            if accepted := [translate_answer(self._in_its_row(step, node), names) for node in listed.items()]:
                python = "(" + "".join(f"{each.python}, " for each in accepted) + ")"
                marking[marking_name(ACCEPTED, step)] = Expression(listed, python, frozenset(), False, False)
        for step, node in self.by_step("tolerance").items():
            if re.fullmatch(r"\d+,\d+ *%?", node.text()):
                raise node.error("write the tolerance with a decimal point, such as 0.5.")
            text = re.sub(r"^(.*)%$", rf"abs({step}) * (\1) / 100", re.sub(r"^(±|\+/-)", "", node.text()))
            written = self._in_its_row(step, Node(node.path, node.line, f"abs({text})"))
            marking[marking_name(TOLERANCE, step)] = translate(written, self.names)
        return marking

    def by_step(self, key: str) -> dict[str, Node]:
        """A key of the front matter that is for the `answer`, or else has a value for each step or column named."""
        node = self._fields.get(key)
        if node is None or not isinstance(node.value, dict):
            return {"answer": node} if node else {}
        steps = self.names[len(self.given) : -1]
        values: dict[str, Node] = {}
        for name, value in node.fields().items():
            if name not in steps:
                raise value.error("there is no step '{name}'. {advice}", name=name, advice=suggestion(name, steps))
            values |= dict.fromkeys(self.with_cells([name]), value)
        return values | ({"answer": values[last]} if (last := self._answer.source()) in values else {})

    def _read_decimals(self) -> int | None:
        node = self._fields.get("decimals")
        if node and node.text() not in map(str, range(MAX_DECIMALS + 1)):
            raise node.error("decimals is a whole number from 0 to {max_decimals}.", max_decimals=MAX_DECIMALS)
        return int(node.text()) if node else None

    def _read_mistakes(self) -> None:
        for item in self._items("mistakes"):
            entries = {item.text(): Node(item.path, item.line, "")} if isinstance(item.value, str) else item.fields()
            for mistake, node in entries.items():
                if mistake in self._overrides:
                    raise node.error("the mistake '{mistake}' appears twice.", mistake=mistake)
                if len(self._overrides) >= MAX_MISTAKES:
                    raise node.error("a template may list at most {max_mistakes} mistakes.", max_mistakes=MAX_MISTAKES)
                if not node.fields() and mistake not in registry().subject_of_mistake:
                    raise node.error(
                        "'{mistake}' is not a built-in rule, so say below it which step it changes. {advice}",
                        mistake=mistake,
                        advice=suggestion(mistake, registry().subject_of_mistake),
                    )
                self.mistake_nodes[mistake] = node
                self._overrides[mistake] = {
                    cell: self._override(cell, self._in_its_row(cell, new))
                    for name, new in node.fields().items()
                    for cell in self.with_cells([name])
                }

    def _in_its_row(self, name: str, node: Node) -> Node:
        if name not in self.cells:
            return node
        table, _, number = self.cells[name]
        return table.in_row(node, number)

    def _override(self, name: str, node: Node) -> Expression:
        """A mistake's expression for a step. It sees the names above that step, its right value, and every given."""
        if name not in self.names:
            raise node.error(
                "there is no step '{name}' to change. {advice}", name=name, advice=suggestion(name, self.names)
            )
        if self._fixed_question and not re.search(r"\banswer\b", node.source()):
            return translate_answer(node, ())
        return translate(node, {*self.given, *self.names[: self.names.index(name) + 1]})


def _rounding_call(node: Node) -> re.Match[str] | None:
    call = _ROUNDING.fullmatch(node.source())
    # In `round(a, 1) + round(b, 1)`, the first bracket closes early.
    return call if call and min(accumulate((each == "(") - (each == ")") for each in call[2])) >= 0 else None


def _cell(text: str) -> object:
    """A table's cell as a number, true or false, or else text."""
    is_number = re.fullmatch(r"-?(0|[1-9][0-9]{0,29})(\.[0-9]{1,29}(e[-+]?[0-3]?[0-9])?|/[1-9][0-9]{0,29})?", text)
    return divide(Fraction(text), 1) if is_number else {"true": True, "false": False}.get(text, text)
