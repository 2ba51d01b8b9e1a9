"""Asking a template in one form: whether it suits, and drawing questions that do."""

from collections import Counter
from functools import lru_cache

from msgspec.structs import replace

from quizgen.bank.template import Template
from quizgen.exams.paper import Boxes, Form, NumberGrid
from quizgen.exams.set.blueprint import Section
from quizgen.exams.set.box_counts import boxes_for, keys_fit
from quizgen.exams.set.number_grid import LARGEST_GRID, can_be_bubbled, fits
from quizgen.exams.set.outline import Slot
from quizgen.exams.set.so_far import QuestionsSoFar
from quizgen.model.phrases import Message
from quizgen.model.question import Question
from quizgen.model.seeds import derive_seed
from quizgen.questions.build import build_question, option_count
from quizgen.questions.series import fresh_question

_SAMPLES = 24
_OPTION_TRIALS = 4
_REDRAWS = 20

PartPoints = tuple[tuple[str, float], ...]


def draw_question(
    template: Template, slot: Slot, grid: NumberGrid, seed: int, so_far: QuestionsSoFar, lang: str
) -> Question | None:
    """A question in the slot's form that can join those `so_far`, or None when the template seems to have none."""
    for attempt in range(_REDRAWS):
        own_seed = derive_seed(seed, "redraw", attempt)
        question = fresh_question(template, own_seed, so_far.seen, lang, slot.options, slot.form == "several")
        if question is None:
            return None
        if _suits(question, template, slot, grid) and so_far.admit(question, slot.guarded):
            return question
    return None


def _suits(question: Question, template: Template, slot: Slot, grid: NumberGrid) -> bool:
    if slot.form in ("boxes", "parts"):
        return _parts_of(question) == slot.parts and keys_fit(question, slot.boxes)
    if not slot.options:
        return slot.form == "written" or fits(question.answer.key, grid)
    # Options that are words are as many as their author wrote.
    worded = template.kind == "computed" and isinstance(question.answer.key, str)
    least = 2 if worded or template.lists_options or template.is_single_question else slot.options
    return len(question.options) >= least and (question.answer.kind == "several") == (slot.form == "several")


def slot_for(template: Template, section: Section, index: int, network: str) -> Slot | Message:
    """A slot in the first form that suits the template, or why there is none."""
    form, options = section.form, section.options
    forms: list[Form] = [form or ("several" if template.select_all else "single")]
    if template.kind == "computed" and not form and not options:
        forms += ["number", "written"]
    if template.in_parts:
        forms = ["parts"]
    for each in forms:
        slot = Slot(template.id, index, each, option_count(template, options) if each in ("single", "several") else 0)
        if each in ("boxes", "parts"):
            parts, boxes = _booklet_layout(template)
            slot = replace(slot, parts=parts, boxes=boxes, points=round(sum(worth for _, worth in parts), 6) or 1)
        if not (misfit := _misfit(template, slot)):
            guarded = each in ("boxes", "parts") or bool(section.network)
            points = section.points or slot.points
            return replace(slot, points=points, lines=section.lines, network=network, guarded=guarded)
    assert misfit
    return misfit


@lru_cache(maxsize=1024)
def _booklet_layout(template: Template) -> tuple[PartPoints, dict[str, Boxes]]:
    """The parts that most of its draws have, and their boxes. The draws are the same for every exam."""
    seeds = [derive_seed(seed, "boxes") for seed in range(_SAMPLES if template.varies else 1)]
    samples = [build_question(template, seed, "en", 0, False, explained=False) for seed in seeds]
    ((parts, _),) = Counter(map(_parts_of, samples)).most_common(1)
    return parts, boxes_for([question for question in samples if _parts_of(question) == parts])


def _parts_of(question: Question) -> PartPoints:
    return tuple([(part.id, float(part.points)) for part in question.parts if part.id])


def _misfit(template: Template, slot: Slot) -> Message | None:
    """Why the template cannot be asked in the slot's form, if it cannot."""
    if slot.form == "number" and not can_be_bubbled(template):
        return Message('the answer is not a number that can be bubbled, where the form is "number"')
    if slot.form == "boxes" and not slot.boxes:
        return Message('the answer cannot be written in digits, where the form is "boxes"')
    several = slot.form == "several"
    if template.refers_to_options and template.select_all and not several:
        return Message('several right options that refer to each other, where the form is "single"')
    trials = (build_question(template, seed, "en", slot.options, several) for seed in range(_OPTION_TRIALS))
    if slot.options and not any(_suits(question, template, slot, LARGEST_GRID) for question in trials):
        return Message("too few wrong answers for {options} options", options=slot.options)
    return None
