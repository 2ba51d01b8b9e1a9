"""A template's arithmetic, compiled once, and run under the right rules or under mistakes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from time import thread_time
from typing import Any

from quizgen.answers.kinds import kind_for
from quizgen.bank.compiler import NUMBER_TYPES, CodeLine, compile_function, located
from quizgen.bank.declarations import ACCEPTED, Declarations, marking_name
from quizgen.bank.expressions import Expression, translate
from quizgen.bank.registry import RulesBySubject, registry
from quizgen.bank.source import Node, TemplateError
from quizgen.model.answer import Explanation
from quizgen.model.phrases import Message
from quizgen.model.seeds import Dice
from quizgen.model.values import Chain, Grid, Shape, Value, decimal_places, round_half_up, scientific, written_like

MAX_DRAWS = 2000
MAX_DRAW_SECONDS = 5

Values = dict[str, Any]
"""Every given and step by name, and the key under `answer`."""

_Solve = Callable[[Dice | None, Values], Values | int]
"""Gives the values, or the number of the condition that failed."""

_KEPT_RERUNS = 2048
_NOTHING: frozenset[str] = frozenset()
_LONGEST_KEY = 10**10
_FAILURES = (ArithmeticError, ValueError, TypeError, AttributeError, LookupError)


class Logic(Declarations):
    """A template's declarations, compiled into the functions that draw values and rerun them."""

    def __init__(
        self, fields: Mapping[str, Node], fixed: Values, asked: Collection[str] = (), unrounded: Collection[str] = ()
    ) -> None:
        """Givens in `fixed` are not drawn. `asked` names the steps and columns that a student writes down."""
        self.fixed = fixed
        self._right_rules = registry().rules()
        super().__init__(fields, unrounded)
        self._asked = frozenset(self.with_cells(asked))
        self._variants: dict[Explanation, tuple[RulesBySubject, int]] = {}
        self._rerun = lru_cache(_KEPT_RERUNS)(self._compile_rerun)
        self._unrounded: dict[tuple[str, ...], Logic] = {}
        self._last_exact: tuple[Values, tuple[str, ...], Values | None] = ({}, (), None)

    def draw(self, dice: Dice) -> Values:
        """Random values that meet every condition under `require`."""
        return _draw(self._solve, dice, self.fixed, self._conditions)

    def _length_of(self, name: str) -> int:
        conditions = []
        for node in self._items("require"):
            # One that names a later step cannot be tested yet.
            with suppress(TemplateError):
                conditions.append(translate(node, self.definitions))
        solve = self._compile_solve(conditions, [(f"values = {{'list': v_{name}}}", self.definitions[name].node)])
        items = _draw(solve, Dice(0, name), self.fixed, conditions)["list"]
        return len(items) if isinstance(items, tuple) else 0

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
        rerun = self._rerun(step, frozenset(own) if own else _NOTHING)
        try:
            value: Value = rerun(values, *variant, own)
        except _FAILURES:
            return None
        key = values[step]
        if type(value) is type(key) and type(key) in (int, Shape, Grid, Chain):
            return value
        if too_long(value) and not too_long(key) and (self.decimals is None or step != "answer"):
            return None
        return written_like(key, value) if _same_kind(value, key) else None

    def unrounded(self, values: Values, step: str) -> Value | None:
        """A step's value for someone who keeps all the places of earlier steps that were asked for rounded.

        None if there are no such steps. Only a rounding that cuts an endless number short is undone: any other may be
        what the question is about.
        """
        named = self._answer.source() if step == "answer" else step
        end = self.names.index(named if named in self.names else step)
        # A table is worked again once, with all of its cells unrounded, and not once for each cell.
        earlier = self._rounded_steps if step in self.cells else self._rounded_steps & {*self.names[:end]}
        if not earlier:
            return None
        rounded = tuple([name for name in self.names if name in earlier and self.places_of(name, values[name])])
        if not rounded or not (exact := self._exact(values, rounded)):
            return None
        cut_short = any(too_long(exact[name]) or decimal_places(exact[name]) is None for name in rounded)
        value: Value = exact[step]
        if step in rounded and isinstance(value, NUMBER_TYPES):
            value = round_half_up(value, self.places_of(step, values[step]) or 0)
        return value if cut_short and type(value) in NUMBER_TYPES and not too_long(value) else None

    @cached_property
    def _rounded_steps(self) -> frozenset[str]:
        return frozenset(name for name in self._asked.intersection(self.names) if self.is_rounded(name))

    def _exact(self, values: Values, rounded: tuple[str, ...]) -> Values | None:
        """The same draw with these steps left unrounded. The last one is kept, since a table's cells ask in turn."""
        last = self._last_exact
        if last[0] is values and last[1] == rounded:
            return last[2]
        if rounded not in self._unrounded:
            self._unrounded[rounded] = Logic(self._fields, self.fixed, unrounded=rounded)
        try:
            exact = self._unrounded[rounded].solve({name: values[name] for name in self.given})
        except TemplateError:
            exact = None
        self._last_exact = values, rounded, exact
        return exact

    def inputs(self, step: str, is_known: Callable[[str], bool]) -> list[str]:
        """The known steps that a step is worked from, rightly or by a mistake, with no known step in between."""
        return [name for name in self._reached(step, is_known) if name != step and is_known(name)]

    def worked_from(self, step: str) -> set[str]:
        """Every given and step that a step's right value depends on."""
        found = set(self.definitions[step].names)
        for name in reversed(self.names):
            if name in found:
                found |= self.definitions[name].names
        return found

    def _reached(self, step: str, is_known: Callable[[str], bool]) -> Collection[str]:
        reached, waiting = {step: None}, [step]
        while waiting:
            for name in self._uses[waiting.pop()]:
                if name not in reached:
                    reached[name] = None
                    if not is_known(name):
                        waiting.append(name)
        return reached

    @cached_property
    def _changes(self) -> dict[str, list[tuple[int, Expression]]]:
        """For each step, the mistakes that replace it, each as its bit and its expression."""
        return {
            name: [(1 << index, new[name]) for index, new in enumerate(self._overrides.values()) if name in new]
            for name in self.names
        }

    @cached_property
    def _uses(self) -> dict[str, frozenset[str]]:
        uses = {
            name: expression.names.union(*(new.names for _, new in self._changes[name]))
            for name, expression in self.definitions.items()
        }
        return uses | {"answer": uses["answer"].union(*(check.names for check in self._possible))}

    def _rounding(self) -> list[CodeLine]:
        if self.decimals is None:
            return []
        return [(f"v_answer = f_round(v_answer, {self.decimals})", self._fields["decimals"])]

    @cached_property
    def _solve(self) -> _Solve:
        answer = self._answer
        ending = self._rounding()
        ending.append(("values = {" + ", ".join(f"{name!r}: v_{name}" for name in self.names) + "}", answer))
        ending += [(f"values[{name!r}] = bounded({each.python})", each.node) for name, each in self._marking.items()]
        return self._compile_solve(self._conditions, ending)

    def _compile_solve(self, conditions: Sequence[Expression], ending: Sequence[CodeLine]) -> _Solve:
        """Each condition is tested as early as it can be. The `ending` sets `values`."""
        lines: list[CodeLine] = []
        waiting, defined = dict(enumerate(conditions)), set()
        for name, expression in self.definitions.items():
            fixed = f"fixed[{name!r}] if {name!r} in fixed else " if name in self.given else ""
            lines.append((f"v_{name} = {fixed}bounded({expression.python})", expression.node))
            defined.add(name)
            for number, condition in list(waiting.items()):
                if condition.names <= defined:
                    lines.append((f"if dice and not {waiting.pop(number).python}: return {number}", condition.node))
        lines += [*ending, ("return values", ending[0][1])]
        compiled = compile_function("dice, fixed, rules", lines)

        def solve(dice: Dice | None, fixed: Values) -> Values | int:
            try:
                values: Values | int = compiled(dice, fixed, self._right_rules)
            except _FAILURES as error:
                raise located(error, lines) from None
            if not isinstance(values, int) and "answer" in values:
                self._check_answer(values)
            return values

        return solve

    def _check_answer(self, values: Values) -> None:
        key = values["answer"]
        if not kind_for(key) or key in ("", Chain(())):
            raise self._answer.error("the answer must be a number, a shape, a grid, a chain, text, true or false.")
        if isinstance(key, NUMBER_TYPES) and self.decimals is None and too_long(key):
            # Two decimals would make a small key 0.
            small = -1 < 10 * key < 1
            raise self._answer.error(
                "the answer, {key:.6g}..., is too long to type. {advice}",
                key=float(key),
                advice=Message("Write it as significant(..., 3).") if small else Message("Add 'decimals: 2'."),
            )
        for step, node in self._accepting.items():
            accepted = values.get(marking_name(ACCEPTED, step), ())
            if type(values[step]) is not str and not all(_same_kind(other, values[step]) for other in accepted):
                raise node.error("these must be the same kind of value as the answer.")

    def is_possible(self, values: Values, answer: Value) -> bool:
        """Whether an answer meets every condition under `possible`."""
        try:
            return bool(self._allows(values, answer, self._right_rules))
        except _FAILURES:
            return False

    @cached_property
    def _allows(self) -> Callable[[Values, Value, RulesBySubject], Any]:
        lines = [(f"v_{name} = values[{name!r}]", self._answer) for name in self.names[:-1]]
        return compile_function("values, v_answer, rules", [*lines, *self._refusals(), ("return True", self._answer)])

    def _refusals(self) -> list[CodeLine]:
        return [(f"if not {check.python}: return None", check.node) for check in self._possible]

    def _compile_rerun(self, step: str, own: frozenset[str]) -> Callable[..., Any]:
        """A function that recomputes only what can change and the step depends on. Bit i of `made` is mistake i."""
        needed = self._reached(step, own.__contains__)
        lines: list[CodeLine] = []
        recomputed: set[str] = set()
        for name, expression in self.definitions.items():
            if name not in needed:
                continue
            if name in own:
                lines.append((f"v_{name} = own[{name!r}]", expression.node))
                recomputed.add(name)
                continue
            # Givens are what the question states, so they stand even when a mistake misreads an earlier one.
            if name not in self.given and (expression.ruled or expression.names & recomputed):
                lines.append((f"v_{name} = bounded({expression.python})", expression.node))
                recomputed.add(name)
            else:
                lines.insert(0, (f"v_{name} = values[{name!r}]", expression.node))
            for switch, new in self._changes[name]:
                lines.append((f"if made & {switch}: v_{name} = bounded({new.python})", new.node))
                recomputed.add(name)
        if step == "answer":
            lines += [*self._rounding(), *self._refusals()]
        return compile_function("values, rules, made, own", [*lines, (f"return v_{step}", self._answer)])


def _draw(solve: _Solve, dice: Dice, fixed: Values, conditions: Sequence[Expression]) -> Values:
    started = 0.0
    for tried in range(1, MAX_DRAWS + 1):
        values = solve(dice, fixed)
        if not isinstance(values, int):
            return values
        unmet = values
        # Most templates need only a draw or two, and never read the clock.
        if tried % 4 == 0:
            started = started or thread_time()
            if thread_time() - started > MAX_DRAW_SECONDS:
                break
    raise conditions[unmet].node.error(
        "none of {tried:,} draws met 'require'. Loosen this condition or widen the ranges under 'given'.", tried=tried
    )


def too_long(value: Any) -> bool:
    """Whether it is a number with too many decimals to type."""
    return type(value) in NUMBER_TYPES and value.denominator > _LONGEST_KEY and not scientific(value)


def _same_kind(one: object, other: object) -> bool:
    return type(one) is type(other) or (type(one) in NUMBER_TYPES and type(other) in NUMBER_TYPES)
