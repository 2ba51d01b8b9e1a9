"""A template's arithmetic, compiled once, and run under the right rules or under mistakes."""

import re
import warnings
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Any, cast

from quizgen.bank.expressions import NAMESPACE, Expression, translate
from quizgen.bank.source import Node, TemplateError
from quizgen.cnn.mistakes import WRONG_RULES, rules_with
from quizgen.cnn.rules import RIGHT, Rules
from quizgen.model.errors import suggestion
from quizgen.model.question import Explanation
from quizgen.model.seeds import Dice
from quizgen.model.values import Chain, Grid, Shape, Value

MAX_DRAWS = 2000
MAX_NAMES = 100
MAX_MISTAKES = 24
MAX_DECIMALS = 12

Values = dict[str, Any]
"""Every given and step by name, and the key under `answer`."""

_FAILURES = (ArithmeticError, ValueError, TypeError, AttributeError, LookupError)
_NUMBERS = (int, Fraction)
_Line = tuple[str, Node]


class Logic:
    def __init__(self, fields: Mapping[str, Node], fixed: Values) -> None:
        """Givens in `fixed` are not drawn."""
        self._fields, self._fixed = fields, fixed
        self._definitions: dict[str, Expression] = {}
        self._define("given")
        self.given = tuple(self._definitions)
        self.drawn = tuple(name for name in self.given if self._definitions[name].random)
        self._define("steps")
        self._definitions["answer"] = translate(fields["answer"], self._definitions)
        self.names = tuple(self._definitions)
        self.decimals = self._read_decimals()
        self._conditions = [translate(node, self.names) for node in self._items("require")]
        self._possible = [translate(node, self.names) for node in self._items("possible")]
        self._overrides: dict[str, dict[str, Expression]] = {}
        self.mistake_nodes: dict[str, Node] = {}
        self._read_mistakes()
        self.singles: tuple[Explanation, ...] = tuple((mistake,) for mistake in self._overrides)
        self._variants: dict[Explanation, tuple[Rules, int]] = {}

    @cached_property
    def pairs(self) -> tuple[Explanation, ...]:
        """Two mistakes can be made together unless they change the same step or rule."""
        changed = {
            mistake: set(overrides) or {f"rule {slot}" for slot in WRONG_RULES[mistake]}
            for mistake, overrides in self._overrides.items()
        }
        return tuple((one, other) for one, other in combinations(changed, 2) if changed[one].isdisjoint(changed[other]))

    def draw(self, dice: Dice) -> Values:
        solve = self._solve
        for _ in range(MAX_DRAWS):
            values = solve(dice, self._fixed)
            if not isinstance(values, int):
                return values
            unmet = values
        raise self._conditions[unmet].node.error(
            f"none of {MAX_DRAWS:,} draws met 'require'. Loosen this condition or widen the ranges under 'given'."
        )

    def solve(self, given: Values) -> Values:
        """The values that follow from chosen givens, whether or not `require` would let them be drawn."""
        values = self._solve(None, given)
        assert not isinstance(values, int)
        return values

    def wrong_answer(self, values: Values, explanation: Explanation) -> Value | None:
        """Where the mistakes lead, or None if that is impossible, such as a negative size."""
        variant = self._variants.get(explanation)
        if variant is None:
            ruled = [mistake for mistake in explanation if not self._overrides[mistake]]
            switches = sum(1 << index for index, mistake in enumerate(self._overrides) if mistake in explanation)
            variant = self._variants[explanation] = rules_with(*ruled), switches
        try:
            value: Value | None = self._mistaken(values, *variant)
        except _FAILURES:
            return None
        key = values["answer"]
        return value if type(value) is type(key) or (type(value) in _NUMBERS and type(key) in _NUMBERS) else None

    def _items(self, key: str) -> list[Node]:
        return self._fields[key].items() if key in self._fields else []

    def _define(self, key: str) -> None:
        for name, node in (self._fields[key].fields() if key in self._fields else {}).items():
            if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) or name == "answer":
                raise node.error(f"'{name}' cannot be a name. Use letters, digits and _, and not 'answer'.")
            if name in self._definitions:
                raise node.error(f"'{name}' is already defined. Choose another name.")
            if len(self._definitions) >= MAX_NAMES:
                raise node.error(f"a template may define at most {MAX_NAMES} names.")
            self._definitions[name] = translate(node, self._definitions, allow_random=key == "given")

    def _read_decimals(self) -> int | None:
        node = self._fields.get("decimals")
        if node and node.text() not in map(str, range(MAX_DECIMALS + 1)):
            raise node.error(f"decimals is a whole number from 0 to {MAX_DECIMALS}.")
        return int(node.text()) if node else None

    def _read_mistakes(self) -> None:
        for item in self._items("mistakes"):
            entries = {item.text(): Node(item.path, item.line, "")} if isinstance(item.value, str) else item.fields()
            for mistake, node in entries.items():
                if mistake in self._overrides:
                    raise node.error(f"the mistake '{mistake}' appears twice.")
                if len(self._overrides) >= MAX_MISTAKES:
                    raise node.error(f"a template may list at most {MAX_MISTAKES} mistakes.")
                if not node.fields() and mistake not in WRONG_RULES:
                    raise node.error(
                        f"'{mistake}' is not a built-in rule, so say below it which step it changes. "
                        + suggestion(mistake, WRONG_RULES)
                    )
                self.mistake_nodes[mistake] = node
                self._overrides[mistake] = {name: self._override(name, new) for name, new in node.fields().items()}

    def _override(self, name: str, node: Node) -> Expression:
        """It sees the names above the one it replaces, that name's own right value, and every given."""
        if name not in self.names:
            raise node.error(f"there is no step '{name}' to change. {suggestion(name, self.names)}")
        return translate(node, {*self.given, *self.names[: self.names.index(name) + 1]})

    def _rounding(self) -> list[_Line]:
        if self.decimals is None:
            return []
        return [(f"v_answer = f_round(v_answer, {self.decimals})", self._fields["decimals"])]

    @cached_property
    def _solve(self) -> Callable[[Dice | None, Values], Values | int]:
        """Returns the values, or the number of the condition that failed. Each is tested as early as it can be."""
        lines: list[_Line] = []
        waiting = dict(enumerate(self._conditions))
        for position, (name, expression) in enumerate(self._definitions.items(), 1):
            fixed = f"fixed[{name!r}] if {name!r} in fixed else " if name in self.given else ""
            lines.append((f"v_{name} = {fixed}bounded({expression.python})", expression.node))
            for number, condition in list(waiting.items()):
                if condition.names.issubset(self.names[:position]):
                    lines.append((f"if dice and not {waiting.pop(number).python}: return {number}", condition.node))
        answer = self._fields["answer"]
        lines += self._rounding()
        lines.append(("return {" + ", ".join(f"{name!r}: v_{name}" for name in self.names) + "}", answer))
        compiled = _compile("dice, fixed, rules", lines)

        def solve(dice: Dice | None, fixed: Values) -> Values | int:
            try:
                values: Values | int = compiled(dice, fixed, RIGHT)
            except _FAILURES as error:
                raise _located(error, lines) from None
            if isinstance(values, dict) and type(values["answer"]) not in (*_NUMBERS, Shape, Grid, Chain, str):
                raise answer.error("the answer must be a number, a shape, a grid, a chain or text.")
            return values

        return solve

    @cached_property
    def _mistaken(self) -> Callable[[Values, Rules, int], Any]:
        """Recomputes only what a mistake can change and the answer depends on. Bit i of `made` is mistake i."""
        changes = {
            name: [(1 << index, new[name]) for index, new in enumerate(self._overrides.values()) if name in new]
            for name in self.names
        }
        needed = {"answer"}.union(*(check.names for check in self._possible))
        for name in reversed(self.names):
            if name in needed:
                needed.update(self._definitions[name].names, *(new.names for _, new in changes[name]))
        lines: list[_Line] = []
        recomputed: set[str] = set()
        for name, expression in self._definitions.items():
            if name not in needed:
                continue
            # Givens are what the question states, so they stand even when a mistake misreads an earlier one.
            if name not in self.given and (expression.ruled or expression.names & recomputed):
                lines.append((f"v_{name} = bounded({expression.python})", expression.node))
                recomputed.add(name)
            else:
                lines.insert(0, (f"v_{name} = values[{name!r}]", expression.node))
            for switch, new in changes[name]:
                lines.append((f"if made & {switch}: v_{name} = bounded({new.python})", new.node))
                recomputed.add(name)
        lines += self._rounding()
        lines += [(f"if not {check.python}: return None", check.node) for check in self._possible]
        return _compile("values, rules, made", [*lines, ("return v_answer", self._fields["answer"])])


def _compile(parameters: str, lines: list[_Line]) -> Callable[..., Any]:
    """Only text written by `translate`, from its allow-list, reaches `exec`."""
    namespace = dict(NAMESPACE)
    source = f"def run({parameters}):\n" + "".join(f" {code}\n" for code, _ in lines)
    with warnings.catch_warnings(action="ignore"):
        exec(compile(source, "<template>", "exec"), namespace)
    return cast("Callable[..., Any]", namespace["run"])


def _located(error: Exception, lines: list[_Line]) -> TemplateError:
    frame = error.__traceback__
    while frame and frame.tb_frame.f_code.co_filename != "<template>":
        frame = frame.tb_next
    assert frame
    known = frame.tb_frame.f_locals.items()
    numbers = ", ".join(
        f"{name[2:]} = {value}" for name, value in known if name[:2] == "v_" and type(value) in _NUMBERS
    )
    problem = "division by zero" if isinstance(error, ZeroDivisionError) else str(error)
    advice = f" with {numbers}. Fix the expression, or rule these numbers out under 'require'." if numbers else "."
    return lines[frame.tb_lineno - 2][1].error(f"{problem}{advice}")
