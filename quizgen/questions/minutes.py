"""How long a prepared student needs for a template's question. The rates are rules of thumb, and not measured."""

from quizgen.bank.arrangements import Arranged
from quizgen.bank.parts import PartTemplate
from quizgen.bank.rubrics import Rubric
from quizgen.bank.stated import Checklist, Stated
from quizgen.bank.template import Template

_CHOICE = 1.0
_SELECT_ALL = 1.5
_COMPUTED = {1: 1.5, 2: 2.0, 3: 3.0}
"""By difficulty."""
_READING = 1.0
_EACH_ITEM = 0.5
_EACH_COMPUTED_POINT = 1.0
_EACH_WRITTEN_POINT = 1.5


def estimated_minutes(template: Template) -> float:
    """The template's own `minutes`, or else an estimate from its kind and size."""
    if template.minutes:
        return template.minutes
    if template.in_parts:
        return _READING + sum(_for_part(part) for part in template.parts if not part.is_step)
    if "" in template.stated:
        return _for_stated(template.stated[""])
    if template.has_answer and (template.draws_values or template.calculator):
        return _COMPUTED[template.difficulty]
    return _SELECT_ALL if template.select_all else _CHOICE


def _for_part(part: PartTemplate) -> float:
    if part.stated:
        return _for_stated(part.stated)
    return _EACH_ITEM if part.blank else _EACH_COMPUTED_POINT * float(part.points)


def _for_stated(stated: Stated) -> float:
    match stated:
        case Rubric():
            return _EACH_WRITTEN_POINT * float(stated.points)
        case Arranged():
            return _EACH_ITEM * stated.shown
        case Checklist():
            return _SELECT_ALL if stated.several else _CHOICE
