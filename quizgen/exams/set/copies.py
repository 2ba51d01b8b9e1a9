"""Drawing the copies of an exam: the same templates on each, with different numbers and order."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b

from quizgen.bank.template import Template
from quizgen.exams.paper import Copy, Item, Recipient, main_language, second_language
from quizgen.exams.set.forms import draw_question
from quizgen.exams.set.outline import Outline, Slot
from quizgen.exams.set.so_far import QuestionsSoFar
from quizgen.model.content import plain_text
from quizgen.model.languages import ENGLISH
from quizgen.model.question import Question
from quizgen.model.seeds import Dice, derive_seed
from quizgen.questions.build import build_question

WRITTEN_LINES = 6
_ATTEMPTS = 200


def copies_for(outline: Outline, templates: Sequence[Template], recipient: Recipient, seed: int) -> Iterator[Copy]:
    """The copies that a recipient may get with an exam's seed. The first is printed, unless it repeats another."""
    seeds = (derive_seed(seed, "copy", recipient.number, attempt) for attempt in range(_ATTEMPTS))
    return filter(None, (draw_copy(outline, templates, recipient, each) for each in seeds))


def draw_copy(outline: Outline, templates: Sequence[Template], recipient: Recipient, seed: int) -> Copy | None:
    """`templates` has one for each slot. None when one ran out of new questions."""
    so_far, entries = QuestionsSoFar(), outline.entries
    items = {}
    # A question in parts goes first: it asks so much of a network that the others have to keep clear of it.
    for index, run in sorted(enumerate(outline.runs), key=lambda each: each[1][0][1].form != "parts"):
        for (place, _), (number, slot) in zip(run, Dice(seed, "order", index).shuffled(run), strict=True):
            section = outline.sections[slot.section]
            template, own_seed = templates[number - 1], derive_seed(seed, "question", number)
            if again := entries[number - 1].numbers:
                own_seed = derive_seed(own_seed, "numbers", again)
            question = draw_question(template, slot, outline.grid, own_seed, so_far, main_language(recipient.lang))
            if question is None:
                return None
            written = slot.form == "written"
            short = not section.form and written and isinstance(question.answer.key, str)
            # An open question has the space that its author gave it.
            lines = 0 if not written or template.needs_person else 1 if short else WRITTEN_LINES
            item = Item(
                slot=number,
                question=question,
                translation=_translation(template, question, slot, second_language(recipient.lang)),
                form=slot.form,
                points=slot.points,
                penalty=0 if written or slot.form == "parts" else section.penalty,
                partial_credit=section.partial_credit and slot.form == "several",
                section=section.title,
                lines=lines if slot.lines is None else slot.lines,
                grid=outline.grid if slot.form == "number" else None,
                boxes=slot.boxes,
            )
            items[place] = item
    in_order = tuple([items[place] for place in sorted(items)])
    return Copy(str(recipient.number), in_order, recipient.student, recipient.lang, recipient.large_print)


def _translation(template: Template, question: Question, slot: Slot, lang: str) -> Question | None:
    if not {ENGLISH, lang} <= set(template.languages):
        return None
    return build_question(template, question.seed, lang, slot.options, slot.form == "several")


def fingerprints(copy: Copy) -> frozenset[bytes]:
    """Copies that share one are equal: they read the same or translate each other, whatever their options' order.

    A concept's wrong statements count here, or a small exam of concepts would have very few copies.
    """
    questions = [item.question for item in copy.items]
    wording = [(each.template, plain_text(each.prompt), each.given.get("statements")) for each in questions]
    numbers = [(each.template, each.given) for each in questions]
    return frozenset([blake2b(repr(seen).encode(), digest_size=16).digest() for seen in (wording, numbers)])
