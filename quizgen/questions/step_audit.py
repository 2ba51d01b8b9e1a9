"""What can be wrong with a template's steps and hints, which are not drawn with its questions."""

import re
from collections.abc import Collection, Iterator, Sequence

from quizgen.bank.logic import Values, too_long
from quizgen.bank.parts import PartTemplate
from quizgen.bank.source import Location, TemplateError
from quizgen.bank.template import Template
from quizgen.model.answer import Unreadable
from quizgen.model.errors import suggestion
from quizgen.model.marking import read_part
from quizgen.model.question import Part, Question
from quizgen.questions.instances import Instance, typed_answer
from quizgen.questions.steps import in_steps, values_of

MAX_STEP_DRAWS = 100
_MISWRITTEN_HEADING = re.compile(r"(?i)#+ *step *: *(\w+)")


def try_steps(template: Template, questions: Sequence[Question]) -> None:
    """Raises if, on one of these draws, a step cannot be shown or its value cannot be typed."""
    blanks = [part for part in template.parts if not part.stated and not part.is_step] if template.blanks else []
    for question in questions[:MAX_STEP_DRAWS] if template.steps or blanks else ():
        values = values_of(template, question)
        try:
            for part in blanks:
                _try_typing(template, part, values, question.lang)
            for step in template.steps:
                if step.prompt.render(question.lang, values):
                    for hint in step.hints:
                        hint.render(question.lang, values)
                    _try_typing(template, step, values, question.lang)
            if question is questions[0]:
                in_steps(template, question)
        except TemplateError as error:
            raise error.at_seed(question.seed) from None


def _try_typing(template: Template, step: PartTemplate, values: Values, lang: str) -> None:
    name = template.step_of(step.name)
    if name == "answer":
        return
    node = template.logic.definitions[name].node
    answer = typed_answer(template, Instance(template.logic, values, name), lang)
    if too_long(answer.key):
        raise node.error("this step is asked for, and is too long to type. Write it as round(..., 2).")
    try:
        is_accepted = answer.score(read_part(Part(answer=answer), answer.text(answer.key), lang)) == 1
    except Unreadable:
        is_accepted = False
    if not is_accepted:
        raise node.error("this step's value cannot be typed as an answer.")


def step_warnings(template: Template, skills: Collection[str]) -> Iterator[TemplateError]:
    yield from _miswritten_headings(template)
    headings = {each.argument: each for each in template.sections if each.kind in ("Part", "Step")}
    used = template.steps[-1:] if template.asks_for_mistake else template.steps
    for part in template.parts:
        if part.is_step and part not in used:
            yield headings[part.name].error(
                "this step is never asked. Steps end with the answer's own, and 'ask: mistake' has only that."
            )
        for skill in part.skills:
            if skill not in skills:
                entries, advice = template.fields["skills"], suggestion(skill, skills)
                node = entries.fields().get(part.name, entries)
                yield node.error("no template has the skill '{skill}'. {advice}", skill=skill, advice=advice)
        if any(hint.passages.keys() != part.prompt.passages.keys() for hint in part.hints):
            yield (part.blank or headings[part.name]).error("give the same number of hints in each language.")


def _miswritten_headings(template: Template) -> Iterator[TemplateError]:
    for passage in (passage for section in template.sections for passage in section.passages.values()):
        for line, text in enumerate(passage.text.split("\n"), passage.line):
            if (found := _MISWRITTEN_HEADING.fullmatch(text.strip())) and found[1] in template.names:
                place = Location(passage.path, line)
                yield place.error("this is shown as wording. To start a step, write '# Step: {name}'.", name=found[1])
