"""One draw of a computed template, and the wrong answers that its mistakes lead to."""

from collections.abc import Iterable

from quizgen.bank.logic import ACCEPTED, TOLERANCE, Logic, Values
from quizgen.bank.template import Template
from quizgen.model.marking import within_tolerance
from quizgen.model.question import Explanation
from quizgen.model.seeds import Dice
from quizgen.model.values import Number, Value

USUAL_OPTIONS = 4
MAX_REDRAWS = 40


class Instance:
    """Single mistakes are all run. Pairs are many, so each is run only when asked for."""

    def __init__(self, logic: Logic, values: Values) -> None:
        self.logic, self.values = logic, values
        self.answer: Value = values["answer"]
        self.tolerance: Number = values.get(TOLERANCE, 0)
        self.right_answers: tuple[Value, ...] = (self.answer, *values.get(ACCEPTED, ()))
        self.wrong_answers: dict[Value, tuple[Explanation, ...]] = {}
        self._results: dict[Explanation, Value | None] = {}
        self.run(logic.singles)

    def run(self, explanations: Iterable[Explanation]) -> list[Value | None]:
        """What each gives, or None where that is impossible or happens to be right."""
        results, found = self._results, []
        for explanation in explanations:
            if explanation not in results:
                value = self.logic.wrong_answer(self.values, explanation)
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
            value = within_tolerance(value, self.right_answers, self.tolerance)
        return value in self.right_answers

    def run_pairs(self) -> None:
        self.run(self.logic.pairs)


def draw_instance(template: Template, dice: Dice, options: int = USUAL_OPTIONS) -> Instance:
    """A draw with enough distinct wrong answers, if one is found.

    Typed questions ask as much, so one seed suits either form.
    """
    logic, needed = template.logic, max(options, USUAL_OPTIONS) - 1
    best = None
    for _ in range(MAX_REDRAWS):
        instance = Instance(logic, logic.draw(dice))
        if len(instance.wrong_answers) < needed:
            instance.run_pairs()
        if len(instance.wrong_answers) >= needed or isinstance(instance.answer, bool):
            return instance
        if best is None or len(instance.wrong_answers) > len(best.wrong_answers):
            best = instance
        # With too few mistakes to reach the number, drawing again would only narrow the givens.
        if len(logic.singles) + len(logic.pairs) < needed or not logic.drawn:
            break
    assert best
    return best
