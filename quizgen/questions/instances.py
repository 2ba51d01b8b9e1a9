"""One draw of a computed template, and the wrong answers that its mistakes lead to."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from quizgen.answers.kinds import kind_for
from quizgen.answers.number import within_tolerance
from quizgen.bank.declarations import ACCEPTED, TOLERANCE
from quizgen.bank.logic import Logic, Values
from quizgen.bank.template import Template
from quizgen.model.answer import Answer, AnswerSettings, Explanation
from quizgen.model.seeds import Dice
from quizgen.model.values import Number, Value

USUAL_OPTIONS = 4
MAX_REDRAWS = 40


class Instance:
    """Single mistakes are all run. Pairs are many, so each is run only when asked for."""

    def __init__(
        self, logic: Logic, values: Values, step: str = "answer", own: Mapping[str, Value] | None = None
    ) -> None:
        """It asks for the value of `step`, which a student's `own` values of earlier steps may have led to."""
        self.logic, self.values, self.step, self._own = logic, values, step, own
        self.key: Value = values[step]
        self.tolerance: Number = values.get(TOLERANCE, 0) if step == "answer" else 0
        self.accepted: tuple[Value, ...] = values.get(ACCEPTED, ()) if step == "answer" and not own else ()
        self._right = (self.key, *self.accepted)
        self.wrong_answers: dict[Value, tuple[Explanation, ...]] = {}
        self._results: dict[Explanation, Value | None] = {}
        self.run(logic.singles)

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

    def run_pairs(self) -> None:
        self.run(self.logic.pairs)


def typed_answer(template: Template, instance: Instance, lang: str) -> Answer:
    """The instance's answer, of the kind that its key calls for, with its wrong answers as they are found."""
    kind = kind_for(instance.key)
    if kind is None:
        raise template.logic.definitions[instance.step].node.error("this step's value cannot be typed as an answer.")
    settings = AnswerSettings(lang=lang, case_matters=template.case_matters)
    if instance.step == "answer":
        settings = replace(settings, unit=template.unit, decimals=template.logic.decimals, tolerance=instance.tolerance)
    return kind.computed(instance.key, instance.accepted, instance.wrong_answers, settings)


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
        if len(instance.wrong_answers) >= needed or isinstance(instance.key, bool):
            return instance
        if best is None or len(instance.wrong_answers) > len(best.wrong_answers):
            best = instance
        # With too few mistakes to reach the number, drawing again would only narrow the givens.
        if len(logic.singles) + len(logic.pairs) < needed or not logic.drawn:
            break
    assert best
    return best
