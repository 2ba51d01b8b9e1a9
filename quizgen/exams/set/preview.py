"""The draw of an exam, to be looked over before it is printed."""

from secrets import randbelow

from msgspec import Struct
from msgspec.structs import replace

from quizgen.exams.paper import Form, Item, Recipient, main_language
from quizgen.exams.set.blueprint import Blueprint
from quizgen.exams.set.blueprint_edits import Draft
from quizgen.exams.set.chooser import Shortage
from quizgen.exams.set.copies import copies_for
from quizgen.exams.set.plan import Plan, plan_exam
from quizgen.exams.timing import minutes_in
from quizgen.model.content import plain_text
from quizgen.model.phrases import Message
from quizgen.model.question import Question
from quizgen.questions.minutes import estimated_minutes

_DRAWS = 1_000_000_000


class PreviewedSlot(Struct, frozen=True, kw_only=True):
    slot: int
    section: int
    """From 1."""
    template: str
    title: str
    form: Form
    points: float
    minutes: float
    pinned: bool
    network: str
    parts: dict[str, float]
    """The points of each part, by id."""
    sample: str
    options: tuple[str, ...]
    """Those of the sample."""


class Draw(Struct, frozen=True, kw_only=True):
    """An exam's questions and totals, as `exam --preview --json` writes them."""

    title: str
    draw: int | None
    """None where the seed decides the templates."""
    sections: tuple[str, ...]
    """Their titles."""
    questions: tuple[PreviewedSlot, ...]
    points: float
    minutes: float
    duration: float | None
    """In minutes, if the blueprint gives it in a form that can be read."""


class Preview(Struct, frozen=True):
    draw: Draw
    samples: tuple[Question, ...]
    """One for each slot. With a seed they are the first copy's. Without one, no copy is likely to have them."""
    notes: list[Message]


def preview_exam(blueprint: Blueprint) -> Preview:
    """A blueprint that leaves its templates to chance is given a `draw`, in its file too, so that they are printed."""
    if blueprint.seed is not None or blueprint.draw is not None:
        return preview_of(blueprint)
    draw = new_draw()
    preview = preview_of(replace(blueprint, draw=draw))
    if path := blueprint.origin.path:
        draft = Draft(blueprint)
        draft.set_draw(draw)
        draft.save()
        preview.notes.append(
            Message("Added 'draw' to {path}, so that these templates are printed. It fixes no numbers.", path=path)
        )
    return preview


def new_draw() -> int:
    """It is unrelated to any seed, so it need not be kept secret for the numbers' sake."""
    return randbelow(_DRAWS)


def preview_of(blueprint: Blueprint) -> Preview:
    plan, _, notes = plan_exam(blueprint)
    lang = main_language(blueprint.lang)
    copies = copies_for(plan.outline, plan.slot_templates, Recipient(1, lang=lang), plan.seed)
    if (copy := next(copies, None)) is None:
        raise Shortage("The chosen templates ran out of different questions. Ask for fewer.")
    items = sorted(copy.items, key=lambda item: item.slot)
    questions = tuple(_previewed(plan, item, lang) for item in items)
    draw = Draw(
        title=plan.cover.title,
        draw=blueprint.draw,
        sections=tuple(section.title for section in plan.outline.sections),
        questions=questions,
        points=round(sum(each.points for each in questions), 6),
        minutes=round(sum(each.minutes for each in questions), 1),
        duration=minutes_in(blueprint.duration),
    )
    return Preview(draw, tuple(item.question for item in items), notes)


def _previewed(plan: Plan, item: Item, lang: str) -> PreviewedSlot:
    index, question = item.slot - 1, item.question
    slot, template = plan.outline.slots[index], plan.slot_templates[index]
    return PreviewedSlot(
        slot=item.slot,
        section=slot.section + 1,
        template=template.id,
        title=template.title(lang),
        form=slot.form,
        points=slot.points,
        minutes=estimated_minutes(template),
        pinned=plan.outline.entries[index].pinned,
        network=slot.network,
        parts={part.id: round(item.points_of(part), 6) for part in question.parts if part.id},
        sample=plain_text(question.wording, lang),
        options=tuple(plain_text([option.content], lang) for option in question.options),
    )
