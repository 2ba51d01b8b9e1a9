"""A template's arithmetic, compiled once, and run under the right rules or under mistakes."""

import re
import warnings
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from keyword import iskeyword
from time import thread_time
from typing import Any, cast
from unicodedata import is_normalized

from quizgen.answers.kinds import kind_for
from quizgen.bank.expressions import Expression, constant, namespace, translate, translate_answer
from quizgen.bank.registry import RulesBySubject, registry
from quizgen.bank.source import Node, TemplateError
from quizgen.model.answer import Explanation
from quizgen.model.errors import suggestion
from quizgen.model.seeds import Dice
from quizgen.model.values import Chain, Rounded, Value, divide, scientific, written_like

MAX_DRAWS = 2000
MAX_DRAW_SECONDS = 5
MAX_NAMES = 100
MAX_CONDITIONS = 100
MAX_MISTAKES = 24
MAX_DECIMALS = 12

Values = dict[str, Any]
"""Every given and step by name, and the key under `answer`."""

ACCEPTED, TOLERANCE = "other answers", "the tolerance"

_LONGEST_KEY = 10**10
_FAILURES = (ArithmeticError, ValueError, TypeError, AttributeError, LookupError)
_NUMBERS = (int, Fraction, Rounded)
_Line = tuple[str, Node]


class Logic:
    """The givens, steps, conditions and mistakes of one template."""

    def __init__(self, fields: Mapping[str, Node], fixed: Values, asked: Collection[str] = ()) -> None:
        """Givens in `fixed` are not drawn. A student's own values may replace the steps that are `asked` for."""
        self._fields, self._fixed, self._asked = fields, fixed, asked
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
        self.singles: tuple[Explanation, ...] = tuple((mistake,) for mistake in self._overrides)
        self._right_rules = registry().rules()
        self._variants: dict[Explanation, tuple[RulesBySubject, int]] = {}
        self._reruns: dict[str, Callable[..., Any]] = {}

    @cached_property
    def pairs(self) -> tuple[Explanation, ...]:
        """Two mistakes can be made together unless they change the same step or rule."""
        changed = {
            mistake: set(overrides) or registry().changed_rules(mistake)
            for mistake, overrides in self._overrides.items()
        }
        return tuple((one, other) for one, other in combinations(changed, 2) if changed[one].isdisjoint(changed[other]))

    def draw(self, dice: Dice) -> Values:
        solve, started = self._solve, 0.0
        for tried in range(1, MAX_DRAWS + 1):
            values = solve(dice, self._fixed)
            if not isinstance(values, int):
                return values
            unmet = values
            # Most templates need only a draw or two, and never read the clock.
            if tried % 4 == 0:
                started = started or thread_time()
                if thread_time() - started > MAX_DRAW_SECONDS:
                    break
        raise self._conditions[unmet].node.error(
            "none of {tried:,} draws met 'require'. Loosen this condition or widen the ranges under 'given'.",
            tried=tried,
        )

    def solve(self, given: Values) -> Values:
        """The values that follow from chosen givens, whether or not `require` would let them be drawn."""
        values = self._solve(None, given)
        assert not isinstance(values, int)
        return values

    def rerun(
        self, values: Values, explanation: Explanation, step: str = "answer", own: Mapping[str, Value] | None = None
    ) -> Value | None:
        """A step's value when mistakes, or a student's own values, replace steps above it.

        None if that is impossible, such as a negative size.
        """
        variant = self._variants.get(explanation)
        if variant is None:
            ruled = [mistake for mistake in explanation if not self._overrides[mistake]]
            switches = sum(1 << index for index, mistake in enumerate(self._overrides) if mistake in explanation)
            variant = self._variants[explanation] = registry().rules(*ruled), switches
        if step not in self._reruns:
            self._reruns[step] = self._compile_rerun(step)
        try:
            value: Value = self._reruns[step](values, *variant, own or ())
        except _FAILURES:
            return None
        if _too_long(value) and not _too_long(values[step]) and (self.decimals is None or step != "answer"):
            return None
        key = values[step]
        return written_like(key, value) if _same_kind(value, key) else None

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
                raise node.error(
                    "for a whole number from {ends} to {other_ends}, write integer({ends}, {other_ends}).",
                    ends=ends[1],
                    other_ends=ends[2],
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
        """One row is drawn, and each column is a given. Cells are numbers or text, never expressions."""
        rows = [row.fields() for row in self._items("table")]
        for row, node in zip(rows, self._items("table"), strict=True):
            if row.keys() != rows[0].keys() or not row:
                raise node.error("each row needs the same names as the first: {names}.", names=", ".join(rows[0]))
        for place, (name, node) in enumerate(rows[0].items() if rows else ()):
            column = tuple(_cell(row[name].text()) for row in rows)
            index = "row" if place else f"(row := dice.below({len(rows)}))"
            self._add(name, Expression(node, f"{column!r}[{index}]", frozenset(), True, False))

    def _read_marking(self) -> dict[str, Expression]:
        """Kept among the values under names that no template can use."""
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
        """It sees the names above the one it replaces, that name's own right value, and every given."""
        if name not in self.names:
            raise node.error(
                "there is no step '{name}' to change. {advice}", name=name, advice=suggestion(name, self.names)
            )
        if self._fixed_question and not re.search(r"\banswer\b", node.source()):
            return translate_answer(node, ())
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
        for position, (name, expression) in enumerate(self.definitions.items(), 1):
            fixed = f"fixed[{name!r}] if {name!r} in fixed else " if name in self.given else ""
            lines.append((f"v_{name} = {fixed}bounded({expression.python})", expression.node))
            for number, condition in list(waiting.items()):
                if condition.names.issubset(self.names[:position]):
                    lines.append((f"if dice and not {waiting.pop(number).python}: return {number}", condition.node))
        answer = self._answer
        lines += self._rounding()
        lines.append(("values = {" + ", ".join(f"{name!r}: v_{name}" for name in self.names) + "}", answer))
        lines += [(f"values[{name!r}] = bounded({each.python})", each.node) for name, each in self._marking.items()]
        lines.append(("return values", answer))
        compiled = _compile("dice, fixed, rules", lines)

        def solve(dice: Dice | None, fixed: Values) -> Values | int:
            try:
                values: Values | int = compiled(dice, fixed, self._right_rules)
            except _FAILURES as error:
                raise _located(error, lines) from None
            if not isinstance(values, int):
                self._check_answer(values["answer"], values.get(ACCEPTED, ()))
            return values

        return solve

    def _check_answer(self, key: object, accepted: tuple[object, ...]) -> None:
        if not kind_for(key) or key in ("", Chain(())):
            raise self._answer.error("the answer must be a number, a shape, a grid, a chain, text, true or false.")
        if isinstance(key, _NUMBERS) and self.decimals is None and _too_long(key):
            # Two decimals would make a small key 0.
            advice = "Write it as significant(..., 3)" if -1 < 10 * key < 1 else "Add 'decimals: 2'"
            raise self._answer.error(
                "the answer, {key:.6g}..., is too long to type. {advice}.", key=float(key), advice=advice
            )
        if type(key) is not str and not all(_same_kind(other, key) for other in accepted):
            raise self._fields["accept"].error("these must be the same kind of value as the answer.")

    def is_possible(self, values: Values, answer: Value) -> bool:
        try:
            return bool(self._allows(values, answer, self._right_rules))
        except _FAILURES:
            return False

    @cached_property
    def _allows(self) -> Callable[[Values, Value, RulesBySubject], Any]:
        lines = [(f"v_{name} = values[{name!r}]", self._answer) for name in self.names[:-1]]
        return _compile("values, v_answer, rules", [*lines, *self._refusals(), ("return True", self._answer)])

    def _refusals(self) -> list[_Line]:
        return [(f"if not {check.python}: return None", check.node) for check in self._possible]

    def _compile_rerun(self, step: str) -> Callable[..., Any]:
        """Recomputes only what can change and the step depends on. Bit i of `made` is mistake i."""
        is_answer = step == "answer"
        changes = {
            name: [(1 << index, new[name]) for index, new in enumerate(self._overrides.values()) if name in new]
            for name in self.names
        }
        needed = {step}.union(*(check.names for check in self._possible if is_answer))
        for name in reversed(self.names):
            if name in needed:
                needed.update(self.definitions[name].names, *(new.names for _, new in changes[name]))
        lines: list[_Line] = []
        recomputed: set[str] = set()
        for name, expression in self.definitions.items():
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
            if name in self._asked:
                lines.append((f"if {name!r} in own: v_{name} = own[{name!r}]", expression.node))
                recomputed.add(name)
        if is_answer:
            lines += [*self._rounding(), *self._refusals()]
        return _compile("values, rules, made, own", [*lines, (f"return v_{step}", self._answer)])


def _too_long(value: object) -> bool:
    return isinstance(value, Fraction) and value.denominator > _LONGEST_KEY and not scientific(value)


def _same_kind(one: object, other: object) -> bool:
    return type(one) is type(other) or (type(one) in _NUMBERS and type(other) in _NUMBERS)


def _cell(text: str) -> object:
    is_number = re.fullmatch(r"-?(0|[1-9][0-9]{0,29})(\.[0-9]{1,29}(e[-+]?[0-3]?[0-9])?|/[1-9][0-9]{0,29})?", text)
    return divide(Fraction(text), 1) if is_number else {"true": True, "false": False}.get(text, text)


def _compile(parameters: str, lines: list[_Line]) -> Callable[..., Any]:
    """Only text written by `translate`, from its allow-list, reaches `exec`."""
    names = namespace()
    source = f"def run({parameters}):\n" + "".join(f" {code}\n" for code, _ in lines)
    with warnings.catch_warnings(action="ignore"):
        exec(compile(source, "<template>", "exec"), names)
    return cast("Callable[..., Any]", names["run"])


def _located(error: Exception, lines: list[_Line]) -> TemplateError:
    frame = error.__traceback__
    while frame and frame.tb_frame.f_code.co_filename != "<template>":
        frame = frame.tb_next
    assert frame
    known = frame.tb_frame.f_locals.items()
    numbers = ", ".join(
        f"{name[2:]} = {value}" for name, value in known if name[:2] == "v_" and type(value) in _NUMBERS
    )
    if isinstance(error, TypeError) and re.search("'(str|tuple)'", str(error)):
        problem = "this does arithmetic on text or a list. Write numbers as 3.5 or 1000, without a comma, % or unit."
        return lines[frame.tb_lineno - 2][1].error(problem)
    if isinstance(error, TypeError) and "positional argument" in str(error):
        problem = (
            "a function here has too many or too few values. Write 3.5 with a point, and log10(x) or log(x, base)."
        )
        return lines[frame.tb_lineno - 2][1].error(problem)
    problem = "division by zero" if isinstance(error, ZeroDivisionError) else str(error)
    advice = (
        f" with {numbers}. Fix the expression, or rule these numbers out under 'require'."
        if numbers
        else ". Fix the expression."
    )
    return lines[frame.tb_lineno - 2][1].error("{problem}{advice}", problem=problem, advice=advice)
