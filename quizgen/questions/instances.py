"""One draw of a computed template, and the wrong answers that its mistakes lead to."""

from collections.abc import Iterable, Mapping, Set

from msgspec.structs import replace

from quizgen.answers.kinds import kind_for
from quizgen.answers.number import within_tolerance
from quizgen.bank.declarations import ACCEPTED, TOLERANCE, marking_name
from quizgen.bank.logic import Logic, Values
from quizgen.bank.recipes import Recipe
from quizgen.bank.sums import work_out
from quizgen.bank.template import Template
from quizgen.model.answer import Answer, AnswerSettings, Explanation
from quizgen.model.seeds import Dice
from quizgen.model.values import Number, Value

USUAL_OPTIONS = 4
MAX_REDRAWS = 40
DRAWS_FOR_CLARITY = 3
"""How often to draw in search of numbers on which no two offered mistakes give one value."""


class Instance:
    """The mistakes that can be offered are run at once, and the rest when they are asked for."""

    def __init__(
        self, logic: Logic, values: Values, step: str = "answer", own: Mapping[str, Value] | None = None
    ) -> None:
        """It asks for the value of `step`, which a student's `own` values of earlier steps may have led to."""
        self.logic, self.values, self.step, self._own = logic, values, step, own
        self.key: Value = values[step]
        self.tolerance: Number = values.get(marking_name(TOLERANCE, step), 0)
        self.accepted: tuple[Value, ...] = values.get(marking_name(ACCEPTED, step), ())
        if self.accepted and any(values[name] != value for name, value in (own or {}).items()):
            self.accepted = ()
        self._right = (self.key, *self.accepted)
        self.wrong_answers: dict[Value, tuple[Explanation, ...]] = {}
        self._results: dict[Explanation, Value | None] = {}
        self.run(logic.offered)

    def run(self, explanations: Iterable[Explanation]) -> list[Value | None]:
        """What each gives, or None where that is impossible or happens to be right."""
        results, found = self._results, []
        for explanation in explanations:
            if explanation not in results:
                value = self.logic.rerun(self.values, explanation, self.step, self._own)
                if value is not None and self.is_right(value):
                    value = None
                elif value is not None:
                    earlier = self.wrong_answers.get(value, ())
                    # Two slips are not blamed for what one explains.
                    if not earlier or len(earlier[0]) == len(explanation):
                        self.wrong_answers[value] = (*earlier, explanation)
                results[explanation] = value
            found.append(results[explanation])
        return found

    def is_right(self, value: Value) -> bool:
        if self.tolerance and isinstance(value, Number):
            value = within_tolerance(value, self._right, self.tolerance)
        return value in self._right

    def run_all(self, usual: Set[str] | None = None) -> None:
        """Finds every wrong answer that can be recognised.

        Most mistakes do not touch any one part or cell, and trying every pair in each would be slow. So given the
        `usual` ones, which touch it on other draws, only they and those that touch it now are tried in pairs.
        """
        logic = self.logic
        self.run(logic.singles)
        if usual is None and self.step not in logic.cells:
            self.run(logic.pairs)
            return
        felt = self.felt().union(usual or ())
        self.run(filter(felt.issuperset, logic.pairs) if len(felt) > 1 else ())

    def felt(self) -> set[str]:
        """The mistakes that lead to a wrong answer when they are made alone."""
        singles = self.logic.singles
        return {mistake for (mistake,), value in zip(singles, self.run(singles), strict=True) if value is not None}

    def options_from(self, recipe: Recipe) -> list[Value]:
        """The recipe's wrong options, or none unless they differ and each would be explained as the recipe has it."""
        values: list[Value] = []
        for made in recipe:
            value = self._results[made] if made in self._results else self.run([made])[0]
            if value is None or value in values or (len(made) > 1 and self.wrong_answers[value][0] != made):
                return []
            values.append(value)
        return values

    def single_options(self) -> list[Value]:
        """Where each mistake that can be offered leads when it is made alone."""
        return list(dict.fromkeys([value for value in self.run(self.logic.offered) if value is not None]))

    def double_options(self) -> list[Value]:
        """Where two of them lead together, if each also leads somewhere else alone."""
        squares = [self.options_from(((one,), (other,), (one, other))) for one, other in self.logic.offered_pairs]
        return list(dict.fromkeys([square[-1] for square in squares if square]))


def typed_answer(template: Template, instance: Instance, lang: str) -> Answer:
    """The instance's answer, of the kind that its key calls for, with its wrong answers as they are found."""
    kind = kind_for(instance.key)
    if kind is None:
        raise template.logic.definitions[instance.step].node.error("this step's value cannot be typed as an answer.")
    settings = AnswerSettings(
        lang=lang,
        case_matters=template.case_matters(instance.step),
        tolerance=instance.tolerance,
        sums=work_out if template.takes_sums else None,
    )
    if instance.step == "answer":
        settings = replace(settings, unit=template.unit, decimals=template.logic.decimals)
    elif isinstance(instance.key, Number):
        settings = replace(settings, decimals=template.logic.places_of(instance.step, instance.key))
    return kind.computed(instance.key, instance.accepted, instance.wrong_answers, settings)


def draw_instance(template: Template, dice: Dice, options: int = USUAL_OPTIONS) -> Instance:
    """A draw with enough wrong options if one is found, and if possible with one mistake behind each.

    Typed questions ask as much, so one seed suits either form.
    """
    logic, needed = template.logic, max(options, USUAL_OPTIONS) - 1
    # With too few mistakes to reach the number, drawing again would only narrow the givens.
    worth_redrawing = logic.drawn and len(logic.offered) + len(logic.offered_pairs) >= needed
    best, least_flaws = None, (needed + 1, 0)
    for draws in range(1, MAX_REDRAWS + 1):
        instance = Instance(logic, logic.draw(dice))
        found = len(instance.wrong_answers)
        clashes = sum(map(len, instance.wrong_answers.values())) - found
        missing = max(0, needed - found - (len(instance.double_options()) if found < needed else 0))
        if (missing, clashes) < least_flaws:
            best, least_flaws = instance, (missing, clashes)
        good_enough = least_flaws == (0, 0) or (least_flaws[0] == 0 and draws >= DRAWS_FOR_CLARITY)
        if good_enough or not worth_redrawing or isinstance(instance.key, bool):
            break
    assert best
    return best
