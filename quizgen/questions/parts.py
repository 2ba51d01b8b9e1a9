"""The parts and steps of a question, and follow-through between them."""

from collections.abc import Callable, Mapping
from functools import cache

from msgspec import Struct

from quizgen.bank.logic import Values
from quizgen.bank.parts import PartTemplate
from quizgen.bank.template import Template
from quizgen.model.answer import Answer
from quizgen.model.content import Blocks
from quizgen.model.question import Part
from quizgen.model.seeds import Dice
from quizgen.model.values import Chain, Grid, Number, Shape, Value
from quizgen.questions.instances import Instance, typed_answer
from quizgen.questions.stated import prompt_for, stated_answer

_SAMPLE_DRAWS = 50


class OwnValues(Struct, frozen=True):
    """A question's `FollowThrough`: it works a part out again, with a student's values in place of earlier steps."""

    template: Template
    values: Values
    lang: str

    def __call__(self, part: str, own: Mapping[str, Value]) -> Answer | None:
        template = self.template
        if part not in template.logic.names:
            return None
        possible = {name: value for name, value in own.items() if self._can_be_built_on(name, value)}
        step = template.step_of(part)
        key = template.logic.rerun(self.values, (), step, possible)
        if key is None or self._is_unlike(step, key, _is_negative):
            return None
        return step_answer(template, step, self.values | {step: key}, self.lang, possible)

    def _can_be_built_on(self, step: str, value: Value) -> bool:
        """A width of 5.5 or −3 is no ground for later marks. Nor is a grid of zeros, or a word that never comes up."""
        key = self.values[step]
        if value == key or isinstance(value, bool):
            return True
        if isinstance(value, str):
            return any(value == values[step] for values in _sample(self.template))
        numbers = _numbers_in(value)
        if not any(numbers) or (isinstance(value, Grid | Chain) and len(numbers) == 1 < len(_numbers_in(key))):
            return False
        return not self._is_unlike(step, value, _is_negative) and not self._is_unlike(step, value, _is_fraction)

    def _is_unlike(self, step: str, value: Value, is_unusual: Callable[[Number], bool]) -> bool:
        """Whether the value has a sort of number, such as a negative one, that the step never gives."""
        if not any(map(is_unusual, _numbers_in(value))):
            return False
        draws = (self.values, *_sample(self.template))
        return not any(is_unusual(number) for values in draws for number in _numbers_in(values[step]))


def _is_negative(number: Number) -> bool:
    return number < 0


def _is_fraction(number: Number) -> bool:
    return number.denominator > 1


def build_part(template: Template, part: PartTemplate, values: Values, lang: str, seed: int = 0) -> Part:
    """The question's `seed` shuffles a part's options or items."""
    if part.stated:
        answer = stated_answer(part.stated, values, lang, Dice(seed, template.id, part.name))
    else:
        answer = step_answer(template, template.step_of(part.name), values, lang)
    return Part(
        id=part.name,
        prompt=prompt_for(answer, part.prompt.render(lang, values), lang),
        answer=answer,
        points=part.points,
        skills=part.skills,
        hints=_hints(part, values, lang),
    )


def question_hints(template: Template, values: Values, lang: str) -> tuple[Blocks, ...]:
    """The hints of a question whose only step, on this draw, is its answer."""
    if template.asks_for_answer_in_a_step and not any(step.prompt.render(lang, values) for step in template.steps[:-1]):
        return _hints(template.steps[-1], values, lang)
    return ()


def _hints(part: PartTemplate, values: Values, lang: str) -> tuple[Blocks, ...]:
    return tuple([hint.render(lang, values) for hint in part.hints])


def step_answer(template: Template, step: str, values: Values, lang: str, own: Values | None = None) -> Answer:
    """The typed answer to a step, with every wrong value that can be recognised."""
    instance = Instance(template.logic, values, step, own)
    instance.run_all()
    answer = typed_answer(template, instance, lang)
    exact = None if own else template.logic.unrounded(values, step)
    return answer if exact is None or answer.score(exact) or answer.explain(exact) else answer.accepting([exact])


def _numbers_in(value: object) -> list[Number]:
    match value:
        case Grid():
            return [cell for row in value.rows for cell in row]
        case Shape():
            return list(value.dims)
        case Chain():
            return [number for item in value.items for number in _numbers_in(item)]
    return [value] if isinstance(value, Number) and not isinstance(value, bool) else []


@cache
def _sample(template: Template) -> list[Values]:
    """Draws that show what each step's values are like."""
    dice = Dice(0, template.id)
    return [template.logic.draw(dice) for _ in range(_SAMPLE_DRAWS)]
