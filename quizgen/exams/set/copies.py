"""Drawing the copies of an exam: the same templates on each, with different numbers and order."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b

from quizgen.bank.template import Template
from quizgen.exams.paper import Copy, Item, Recipient, main_language, second_language
from quizgen.exams.set.forms import draw_question, urgency
from quizgen.exams.set.outline import Outline, Slot
from quizgen.exams.set.so_far import NONE_USED, QuestionsSoFar, UsedNumbers
from quizgen.model.content import plain_text
from quizgen.model.languages import ENGLISH
from quizgen.model.question import Question
from quizgen.model.seeds import Dice, derive_seed
from quizgen.questions.build import build_question

WRITTEN_LINES = 6
_ATTEMPTS = 200


def copies_for(
    outline: Outline, templates: Sequence[Template], recipient: Recipient, seed: int, used: UsedNumbers = NONE_USED
) -> Iterator[Copy]:
    """The copies that a recipient may get with an exam's seed. The first is printed, unless it repeats another."""
    seeds = (derive_seed(seed, "copy", recipient.number, attempt) for attempt in range(_ATTEMPTS))
    return filter(None, (draw_copy(outline, templates, recipient, each, used) for each in seeds))


def draw_copy(
    outline: Outline, templates: Sequence[Template], recipient: Recipient, seed: int, used: UsedNumbers = NONE_USED
) -> Copy | None:
    """`templates` has one for each slot. None when one ran out of new questions."""
    places = {
        number: place
        for index, run in enumerate(outline.runs)
        for (place, _), (number, _) in zip(run, Dice(seed, "order", index).shuffled(run), strict=True)
    }
    so_far, entries, items = QuestionsSoFar(used), outline.entries, {}
    for number in sorted(places, key=lambda number: urgency(outline.slots[number - 1], templates[number - 1])):
        slot, template = outline.slots[number - 1], templates[number - 1]
        own_seed = derive_seed(seed, "question", number)
        if again := entries[number - 1].numbers:
            own_seed = derive_seed(own_seed, "numbers", again)
        question = draw_question(template, slot, outline.grid, own_seed, so_far, main_language(recipient.lang))
        if question is None:
            return None
        items[places[number]] = _item(outline, number, template, question, second_language(recipient.lang))
    in_order = tuple([items[place] for place in sorted(items)])
    return Copy(str(recipient.number), in_order, recipient.student, recipient.lang, recipient.large_print)


def _item(outline: Outline, number: int, template: Template, question: Question, other_lang: str) -> Item:
    slot = outline.slots[number - 1]
    section = outline.sections[slot.section]
    # An open question has the space that its author gave it.
    lines = 0
    if slot.form == "written" and not template.needs_person:
        lines = 1 if not section.form and isinstance(question.answer.key, str) else WRITTEN_LINES
    return Item(
        slot=number,
        question=question,
        translation=_translation(template, question, slot, other_lang),
        form=slot.form,
        points=slot.points,
        penalty=0 if slot.form in ("written", "parts") else section.penalty,
        partial_credit=section.partial_credit and slot.form == "several",
        section=section.title,
        lines=lines if slot.lines is None else slot.lines,
        grid=outline.grid if slot.form == "number" else None,
        boxes=slot.boxes,
    )


def _translation(template: Template, question: Question, slot: Slot, lang: str) -> Question | None:
    if not {ENGLISH, lang} <= set(template.languages):
        return None
    return build_question(template, question.seed, lang, slot.options, slot.form == "several", hinted=False)


def fingerprints(copy: Copy) -> frozenset[bytes]:
    """Copies that share one are equal: they read the same or translate each other, whatever their options' order.

    A concept's wrong statements count here, or a small exam of concepts would have very few copies.
    """
    questions = [item.question for item in copy.items]
    wording = [(each.template, plain_text(each.prompt), each.given.get("statements")) for each in questions]
    numbers = [(each.template, each.given) for each in questions]
    return frozenset([blake2b(repr(seen).encode(), digest_size=16).digest() for seen in (wording, numbers)])
