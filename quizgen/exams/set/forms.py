"""Asking a template in one form: whether it suits, and drawing questions that do."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from quizgen.bank.template import Template
from quizgen.exams.paper import Boxes, Form, NumberGrid
from quizgen.exams.set.blueprint import Section
from quizgen.exams.set.box_counts import boxes_for, keys_fit
from quizgen.exams.set.misses import skipping_misses
from quizgen.exams.set.number_grid import LARGEST_GRID, can_be_bubbled, fits
from quizgen.exams.set.outline import Slot
from quizgen.exams.set.so_far import QuestionsSoFar
from quizgen.model.phrases import Message
from quizgen.model.question import Question
from quizgen.model.records import numbers_of
from quizgen.model.seeds import Dice, derive_seed
from quizgen.model.values import Shape
from quizgen.questions.build import build_question, option_count
from quizgen.questions.series import fresh_question

_SAMPLES = 24
_OPTION_TRIALS = 4
_REDRAWS = 20
_SEARCHED = 1000

PartPoints = tuple[tuple[str, float], ...]


def draw_question(
    template: Template, slot: Slot, grid: NumberGrid, seed: int, so_far: QuestionsSoFar, lang: str
) -> Question | None:
    """A question in the slot's form that can join those `so_far`, or None when the template seems to have none."""
    for attempt in range(_REDRAWS):
        own_seed = derive_seed(seed, "redraw", attempt)
        if used := so_far.used.get(template.id):
            _, own_seed = next(unused_draws(template, slot, own_seed, used), ("", own_seed))
        with skipping_misses(template):
            question = fresh_question(
                template, own_seed, so_far.seen, lang, slot.options, slot.form == "several", hinted=False
            )
            if question is None:
                return None
            if _suits(question, template, slot, grid) and so_far.admit(question):
                return question
    return None


def urgency(slot: Slot, template: Template) -> int:
    """Lowest for what is drawn first: questions on a network that ask for much that the others could show."""
    if slot.form == "parts":
        return 0
    return 1 if slot.network and _asks_for_a_shape(template) else 2


@lru_cache(maxsize=1024)
def _asks_for_a_shape(template: Template) -> bool:
    return template.has_answer and isinstance(template.logic.draw(Dice(0, template.id))["answer"], Shape)


def unused_draws(template: Template, slot: Slot, seed: int, used: frozenset[str]) -> Iterator[tuple[str, int]]:
    """The numbers and the seed of each draw, among a limited count of them, whose numbers are not `used`."""
    for attempt in range(_SEARCHED if template.varies else 1):
        own_seed = derive_seed(seed, "unused", attempt)
        with skipping_misses(template):
            question = build_question(template, own_seed, "en", slot.options, slot.form == "several", explained=False)
            if (numbers := numbers_of(template.id, question.given)) not in used:
                yield numbers, own_seed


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
    for form in _forms(template, section):
        options = option_count(template, section.options) if form in ("single", "several") else 0
        in_boxes = form in ("boxes", "parts")
        parts, boxes, points = _booklet_layout(template) if in_boxes or template.stated else ((), {}, 1)
        slot = Slot(
            template=template.id,
            section=index,
            form=form,
            options=options,
            points=section.points or points,
            lines=section.lines,
            network=network,
            parts=parts,
            boxes=boxes,
        )
        if not (misfit := _misfit(template, slot)):
            return slot
    assert misfit
    return misfit


def own_form(template: Template) -> Form | None:
    """The form of a template that has only one, and is answered by hand in the booklet."""
    if template.in_parts:
        return "parts"
    return "boxes" if template.is_arrangement else "written" if template.needs_person else None


def _forms(template: Template, section: Section) -> list[Form]:
    if form := own_form(template) or section.form:
        return [form]
    choice: Form = "several" if template.select_all else "single"
    return [choice, "number", "written"] if template.kind == "computed" and not section.options else [choice]


@lru_cache(maxsize=1024)
def _booklet_layout(template: Template) -> tuple[PartPoints, dict[str, Boxes], float]:
    """The parts that most of its draws have, their boxes and their points. The draws are the same for every exam."""
    samples = []
    for seed in range(_SAMPLES if template.varies else 1):
        with skipping_misses(template):
            own_seed = derive_seed(seed, "boxes")
            samples.append(build_question(template, own_seed, "en", 0, False, explained=False, hinted=False))
    ((parts, _),) = Counter(map(_parts_of, samples)).most_common(1)
    samples = [question for question in samples if _parts_of(question) == parts]
    return parts, boxes_for(samples), float(sum(part.points for part in samples[0].parts))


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
    if template.any_number_right and slot.form == "single":
        return Message('any number of its options may be right, where the form is "single"')
    trials = (build_question(template, seed, "en", slot.options, several) for seed in range(_OPTION_TRIALS))
    if slot.options and not any(_suits(question, template, slot, LARGEST_GRID) for question in trials):
        return Message("too few wrong answers for {options} options", options=slot.options)
    return None
