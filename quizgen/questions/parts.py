"""The parts and steps of a question, and follow-through between them."""

from collections.abc import Callable, Mapping, Set
from functools import cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from quizgen.bank.logic import Values
from quizgen.bank.parts import PartTemplate
from quizgen.bank.rows import row_values
from quizgen.bank.template import Template
from quizgen.bank.words import Words
from quizgen.model.answer import Answer, Explanation, mistakes_behind
from quizgen.model.content import Blocks
from quizgen.model.question import Part
from quizgen.model.seeds import Dice
from quizgen.model.values import Chain, Grid, Number, Shape, Value
from quizgen.questions.instances import Instance, typed_answer
from quizgen.questions.stated import prompt_for, stated_answer

_SAMPLE_DRAWS = 50
_DRAWS_FOR_SINGLES, _DRAWS_FOR_PAIRS = 12, 3


class OwnValues(Struct, frozen=True):
    """A question's `FollowThrough`: it works a part out again, with a student's values in place of earlier steps."""

    template: Template
    values: Values
    lang: str
    given: frozenset[str] = frozenset()
    """The steps that the wording shows, which stand whatever was written above them."""

    def __call__(self, part: str, own: Mapping[str, Value]) -> Answer | None:
        template = self.template
        if part not in template.logic.definitions:
            return None
        step = template.step_of(part)
        inputs = template.logic.inputs(step, lambda name: self._own(name, own) is not None)
        known = {name: self._own(name, own) for name in inputs}
        key = template.logic.rerun(self.values, (), step, known)
        if key is None or self._is_unlike(step, key, _is_negative):
            return None
        return step_answer(template, step, self.values | {step: key}, self.lang, known)

    def _own(self, step: str, own: Mapping[str, Value]) -> Any:
        """The value that later steps are worked from, or None if it has to be worked out."""
        if step in self.given:
            return self.values[step]
        if step not in own:
            return None
        if words := self.template.words.get(step):
            return words.value_of(own[step])
        return own[step] if self._can_be_built_on(step, own[step]) else None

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
        if not self._is_unlike(step, value, _is_negative) and not self._is_unlike(step, value, _is_fraction):
            return True
        # A tolerance may have accepted 10.1 for 10.
        answer = step_answer(self.template, self.template.step_of(step), self.values, self.lang)
        return isinstance(value, Number) and answer.score(value) == 1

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


class PartsDraw:
    """One draw of a template's parts and steps. Their wrong answers are found once, for all languages."""

    def __init__(self, template: Template, values: Values) -> None:
        self.template, self.values = template, values
        self._instances: dict[str, Instance] = {}

    def answer(self, part: PartTemplate, lang: str) -> Answer:
        if part.name not in self._instances:
            self._instances[part.name] = self._instance(part)
        return _answer(self.template, self._instances[part.name], lang, is_key=True)

    def hints(self, part: PartTemplate, lang: str) -> tuple[Blocks, ...]:
        """A cell's hints can name the values of its row."""
        if not part.blank:
            return _hints(part, self.values, lang)
        table, _, number = self.template.logic.cells.get(part.name, (None, "", 0))
        in_row = row_values(self.values, table.row(number)) if table and part.hints else self.values
        return tuple(filter(None, _hints(part, in_row, lang)))

    def _instance(self, part: PartTemplate) -> Instance:
        template, values, step = self.template, self.values, self.template.step_of(part.name)
        if not part.blank:
            usual = None if part.is_step else _usual_mistakes(template, step)
            return _with_wrong_answers(template, step, values, None, usual)
        # A blank's wrong values are of mistakes made in it alone: follow-through finds the others.
        blanks = template.blanks
        assert blanks
        inputs = template.logic.inputs(
            step, lambda each: each != part.name and (each in blanks.tags or each in blanks.given)
        )
        return _with_wrong_answers(template, step, values, {each: values[each] for each in inputs})


def build_part(draw: PartsDraw, part: PartTemplate, lang: str, seed: int = 0, hinted: bool = True) -> Part:
    """The question's `seed` shuffles a part's options or items."""
    values = draw.values
    if part.stated:
        answer = stated_answer(part.stated, values, lang, Dice(seed, draw.template.id, part.name))
    else:
        answer = draw.answer(part, lang)
    return Part(
        id=part.name,
        prompt=prompt_for(answer, part.prompt.render(lang, values), lang),
        answer=answer,
        points=part.points,
        skills=part.skills,
        hints=draw.hints(part, lang) if hinted else (),
    )


def question_hints(template: Template, values: Values, lang: str) -> tuple[Blocks, ...]:
    """The hints of a question whose only step, on this draw, is its answer."""
    if template.asks_for_answer_in_a_step and not any(step.prompt.render(lang, values) for step in template.steps[:-1]):
        return _hints(template.steps[-1], values, lang)
    return ()


def _hints(part: PartTemplate, values: Mapping[str, Any], lang: str) -> tuple[Blocks, ...]:
    return tuple([hint.render(lang, values) for hint in part.hints])


def step_answer(template: Template, step: str, values: Values, lang: str, own: Values | None = None) -> Answer:
    """The typed answer to a step, with every wrong value that can be recognised."""
    return _answer(template, _with_wrong_answers(template, step, values, own), lang, is_key=not own)


def _with_wrong_answers(
    template: Template, step: str, values: Values, own: Values | None, usual: Set[str] | None = None
) -> Instance:
    """`usual` is as in `run_all`."""
    instance = Instance(template.logic, values, step, own)
    instance.run_all(usual)
    return instance


def _answer(template: Template, instance: Instance, lang: str, is_key: bool) -> Answer:
    answer, step = typed_answer(template, instance, lang), instance.step
    if words := template.words.get(template.fields["answer"].text() if step == "answer" else step):
        return _in_words(answer, words, lang)
    exact = template.logic.unrounded(instance.values, step) if is_key else None
    return answer if exact is None or answer.score(exact) or answer.explain(exact) else answer.accepting([exact])


def _in_words(answer: Answer, words: Words, lang: str) -> Answer:
    """The answer as a language shows it. A word is accepted in any language, as a bilingual paper needs."""
    shown = words.shown(lang)
    if answer.key not in shown:
        raise words.node.error("the step gives '{value}', which has no word here. Add it.", value=str(answer.key))
    wrong: dict[Value, tuple[Explanation, ...]] = {
        word: answer.explain(value) for value in shown if value != answer.key for word in words.accepted(value)
    }
    others = [word for word in words.accepted(answer.key) if word != shown[answer.key]]
    return replace(answer, key=shown[answer.key], accepted=(*others, *answer.accepted), wrong=wrong)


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
def _usual_mistakes(template: Template, step: str) -> frozenset[str]:
    """Those behind a wrong value of a step on some draw, alone or with another."""
    dice, usual = Dice(1, template.id), set[str]()
    for draw in range(_DRAWS_FOR_SINGLES):
        instance = Instance(template.logic, template.logic.draw(dice), step)
        instance.run_all(None if draw < _DRAWS_FOR_PAIRS else frozenset())
        usual.update(mistakes_behind(instance.wrong_answers))
    return frozenset(usual)


@cache
def _sample(template: Template) -> list[Values]:
    """Draws that show what each step's values are like."""
    dice = Dice(0, template.id)
    return [template.logic.draw(dice) for _ in range(_SAMPLE_DRAWS)]
