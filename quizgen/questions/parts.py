"""The parts of a question whose template has several, and follow-through between them."""

from collections.abc import Mapping
from functools import cache

from msgspec import Struct

from quizgen.answers.written import Criterion, WrittenAnswer
from quizgen.bank.logic import Values
from quizgen.bank.parts import PartTemplate
from quizgen.bank.template import Template
from quizgen.model.answer import Answer
from quizgen.model.question import Part
from quizgen.model.seeds import Dice
from quizgen.model.values import Number, Value
from quizgen.questions.instances import Instance, typed_answer

_SAMPLE_DRAWS = 50


class OwnValues(Struct, frozen=True):
    """A question's `FollowThrough`: it works a part out again, with a student's values in place of earlier steps."""

    template: Template
    values: Values
    lang: str

    def __call__(self, part: str, own: Mapping[str, Value]) -> Answer | None:
        template = self.template
        possible = {name: value for name, value in own.items() if _is_possible(template, name, value)}
        if part not in template.logic.names:
            return None
        step = step_of(template, part)
        key = template.logic.rerun(self.values, (), step, possible)
        if key is None:
            return None
        return _answer(template, Instance(template.logic, self.values | {step: key}, step, possible), self.lang)


def build_part(template: Template, part: PartTemplate, values: Values, lang: str) -> Part:
    answer: Answer
    if part.is_open:
        rubric = [Criterion(points, wording.render(lang, values)) for points, wording in part.rubric]
        answer = WrittenAnswer(rubric=tuple(rubric))
    else:
        answer = _answer(template, Instance(template.logic, values, step_of(template, part.name)), lang)
    return Part(
        id=part.name,
        prompt=part.prompt.render(lang, values),
        answer=answer,
        points=part.points,
        skill=part.skill,
        hints=tuple([hint.render(lang, values) for hint in part.hints]),
    )


def step_of(template: Template, part: str) -> str:
    """The template's `answer` may only name a step. That step then has its unit, rounding and tolerance."""
    return "answer" if template.fields["answer"].value == part else part


def _answer(template: Template, instance: Instance, lang: str) -> Answer:
    instance.run_all()
    return typed_answer(template, instance, lang)


def _is_possible(template: Template, step: str, value: Value) -> bool:
    """A width of 5.5 or −3 is no ground for later marks."""
    if not isinstance(value, Number):
        return True
    always_whole, always_positive = _habits(template, step)
    return not (always_whole and value.denominator > 1) and not (always_positive and value < 0)


@cache
def _habits(template: Template, step: str) -> tuple[bool, bool]:
    dice = Dice(0, template.id)
    sample = [template.logic.draw(dice)[step] for _ in range(_SAMPLE_DRAWS)]
    return all(each.denominator == 1 for each in sample), all(each >= 0 for each in sample)
