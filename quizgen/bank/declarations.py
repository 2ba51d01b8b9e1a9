"""The arithmetic in a template's front matter, checked and translated but not yet run."""

import re
from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, combinations
from keyword import iskeyword
from unicodedata import is_normalized

from quizgen.bank.expressions import Expression, constant, translate, translate_answer
from quizgen.bank.registry import registry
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


class Declarations:
    """The givens, steps, conditions and mistakes of one template."""

    def __init__(self, fields: Mapping[str, Node]) -> None:
        self._fields = fields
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
        self.names = tuple(self.definitions)
        self.decimals = self._read_decimals()
        self._marking = self._read_marking()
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
        if not (call := self._rounding_call(step)):
            return None
        places = int(call[3]) if call[1] == "round" else int(call[3]) - 1 - exponent_of(value)
        return places if 0 < places <= MAX_DECIMALS else None

    def _rounding_call(self, step: str) -> re.Match[str] | None:
        call = _ROUNDING.fullmatch(self.definitions[step].node.source())
        # In `round(a, 1) + round(b, 1)`, the first bracket closes early.
        return call if call and min(accumulate((each == "(") - (each == ")") for each in call[2])) >= 0 else None

    def _without_rounding(self, steps: Collection[str]) -> Mapping[str, Node]:
        """The front matter, with these steps left unrounded."""
        written = self._fields["steps"]
        bare = {
            name: Node(written.path, written.line, call[2]) for name in steps if (call := self._rounding_call(name))
        }
        return {**self._fields, "steps": Node(written.path, written.line, written.fields() | bare)}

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
            self._add(name, translate(node, self.definitions, allow_random=key == "given"))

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
        if len(self.definitions) >= MAX_NAMES:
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
        accepted = [translate_answer(node, names) for node in self._items("accept")]
        marking = {}
        if accepted:
            python = "(" + "".join(f"{each.python}, " for each in accepted) + ")"
            marking[ACCEPTED] = Expression(self._fields["accept"], python, frozenset(), False, False)
        if node := self._fields.get("tolerance"):
            if re.fullmatch(r"\d+,\d+ *%?", node.text()):
                raise node.error("write the tolerance with a decimal point, such as 0.5.")
            text = re.sub(r"^(.*)%$", r"abs(answer) * (\1) / 100", re.sub(r"^(±|\+/-)", "", node.text()))
            marking[TOLERANCE] = translate(Node(node.path, node.line, f"abs({text})"), self.names)
        return marking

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
                self._overrides[mistake] = {name: self._override(name, new) for name, new in node.fields().items()}

    def _override(self, name: str, node: Node) -> Expression:
        """A mistake's expression for a step. It sees the names above that step, its right value, and every given."""
        if name not in self.names:
            raise node.error(
                "there is no step '{name}' to change. {advice}", name=name, advice=suggestion(name, self.names)
            )
        if self._fixed_question and not re.search(r"\banswer\b", node.source()):
            return translate_answer(node, ())
        return translate(node, {*self.given, *self.names[: self.names.index(name) + 1]})


def _cell(text: str) -> object:
    """A table's cell as a number, true or false, or else text."""
    is_number = re.fullmatch(r"-?(0|[1-9][0-9]{0,29})(\.[0-9]{1,29}(e[-+]?[0-3]?[0-9])?|/[1-9][0-9]{0,29})?", text)
    return divide(Fraction(text), 1) if is_number else {"true": True, "false": False}.get(text, text)
