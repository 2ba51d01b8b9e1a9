"""From a blueprint to all that the copies share, and the list of whom they are for."""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from quizgen.bank.bank import Bank
from quizgen.bank.recipes import balance_content
from quizgen.bank.template import Template
from quizgen.exams.manifest import Link
from quizgen.exams.paper import Cover, Recipient, Student, main_language
from quizgen.exams.set.blueprint import Blueprint, check_size
from quizgen.exams.set.chooser import listed
from quizgen.exams.set.cover import cover_of, plainly_titled
from quizgen.exams.set.outline import Outline
from quizgen.exams.set.pools import bank_of, excluded, template_named
from quizgen.exams.set.slots import draw_outline
from quizgen.exams.set.so_far import UsedNumbers
from quizgen.exams.sheet_planner import plan_sheets
from quizgen.exams.sheets import MAX_ID_DIGITS, SheetPlan
from quizgen.model.phrases import Message
from quizgen.model.seeds import random_seed
from quizgen.render.pdf.fonts import add_font
from quizgen.render.pdf.layout import A4, LETTER
from quizgen.render.pdf.xobjects import image

PAPERS = {"a4": A4, "letter": LETTER}
USUAL_ID_DIGITS = 10
_ID_CHARACTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
"""None that is easily taken for another."""


class Plan(Struct, frozen=True):
    """All that a process needs to make any copy."""

    blueprint: Blueprint
    seed: int
    cover: Cover
    outline: Outline
    sheets: SheetPlan
    slot_templates: Sequence[Template]
    """One for each slot. Choosing them has compiled them, which a forked worker need not do again."""
    used: UsedNumbers = {}
    make_up_of: Link | None = None

    @property
    def templates(self) -> dict[str, Template]:
        """By id."""
        return {template.id: template for template in self.slot_templates}


def plan_exam(blueprint: Blueprint) -> tuple[Plan, list[Recipient], list[Message]]:
    """Also gives notes for the instructor, on what was skipped or assumed."""
    recipients, notes = recipients_of(blueprint)
    with blueprint.origin.blaming(("copies",)):
        check_size(blueprint.questions, len(recipients))
    _check_files(blueprint)
    seed = random_seed() if blueprint.seed is None else blueprint.seed
    bank = bank_of(blueprint)
    chosen, templates = draw_outline(plainly_titled(blueprint, main_language(blueprint.lang)), bank, seed)
    id_digits = _id_digits(blueprint, recipients)
    places = chosen.places if blueprint.answer_sheet else ()
    sheets = plan_sheets(places, PAPERS[blueprint.paper], id_digits, id_digits * blueprint.large_print)
    cover = cover_of(blueprint, [slot.section for slot in chosen.slots], recipients)
    facts = seed, replace(cover, logo=None), chosen, sheets, recipients, blueprint.sides, _network_files(chosen)
    exam_id = exam_id_of(facts, templates)
    for lang in sorted({lang for recipient in recipients for lang in recipient.lang.split("+")}):
        if untranslated := [each.id for each in templates if lang not in each.languages]:
            names = ", ".join(sorted(set(untranslated)))
            notes.append(Message("Printed untranslated, for want of '{lang}' wording: {names}", lang=lang, names=names))
    ids = [recipient.student.id for recipient in recipients if recipient.student and recipient.student.id]
    if sheets.sheets and sheets.id_grid and any(not each.isdecimal() or len(each) > id_digits for each in ids):
        notes.append(
            Message(
                "Some ids do not fit the spares' grid of {id_digits} digits. Note who takes each spare copy.",
                id_digits=id_digits,
            )
        )
    notes += _notes_on_draw(blueprint, bank, chosen)
    return Plan(blueprint, seed, replace(cover, exam_id=exam_id), chosen, sheets, templates), recipients, notes


def _check_files(blueprint: Blueprint) -> None:
    """Printing would find these faults too, but after a preview had passed, and without the blueprint's line."""
    for index, font in enumerate(blueprint.fonts):
        with blueprint.origin.blaming(("fonts", index)):
            add_font(Path(font))
    if blueprint.logo:
        with blueprint.origin.blaming(("logo",)):
            image(Path(blueprint.logo), 1, 1)


def _notes_on_draw(blueprint: Blueprint, bank: Bank, chosen: Outline) -> list[Message]:
    notes, asked = [], {slot.template for slot in chosen.slots}
    unused = [
        name
        for index, section in enumerate(blueprint.sections)
        for name in section.templates
        if name not in asked | excluded(blueprint, bank, index) and template_named(bank, name).id == name
    ]
    if unused:
        notes.append(Message("There are too few questions to ask {unused}.", unused=listed(unused)))
    unasked_for = [
        slot.template
        for slot, entry in zip(chosen.slots, chosen.entries, strict=True)
        if chosen.sections[slot.section].names_nothing and not (entry.pinned or slot.network)
    ]
    if beyond := [name for name in unasked_for if name in bank.course.beyond]:
        notes.append(
            Message(
                "The taught units had too few questions, so the exam also asks {templates}.", templates=listed(beyond)
            )
        )
    return notes


def recipients_of(blueprint: Blueprint) -> tuple[list[Recipient], list[Message]]:
    recipients: list[Recipient] = []
    notes: list[Message] = []
    if blueprint.roster:
        from quizgen.formats.roster import read_roster

        with blueprint.origin.blaming(("roster",)):
            roster = read_roster(Path(blueprint.roster), blueprint.columns, blueprint.encoding)
        notes += roster.skipped
        for number, person in enumerate(roster.people, 1):
            student = Student(**{field: getattr(person, field) for field in Student.__struct_fields__})
            large_print = person.large_print or blueprint.large_print
            recipients.append(Recipient(number, student, person.lang or blueprint.lang, large_print, person.extra_time))
    elif blueprint.spares or blueprint.columns:
        problem = Message("Spares and columns belong to a class list. Give --roster, or use --copies alone.")
        raise blueprint.origin.error(("spares" if blueprint.spares else "columns",), problem)
    unnamed = blueprint.spares if blueprint.roster else blueprint.copies or 1
    numbers = range(len(recipients) + 1, len(recipients) + unnamed + 1)
    return recipients + [Recipient(number, None, blueprint.lang, blueprint.large_print) for number in numbers], notes


def _id_digits(blueprint: Blueprint, recipients: Sequence[Recipient]) -> int:
    """With a class list, a spare's grid is as wide as the longest id in it."""
    if all(recipient.student for recipient in recipients):
        return 0
    if blueprint.id_digits is not None:
        return blueprint.id_digits
    lengths = [
        len(recipient.student.id) for recipient in recipients if recipient.student and recipient.student.id.isdecimal()
    ]
    return min(max(lengths, default=USUAL_ID_DIGITS), MAX_ID_DIGITS)


def _network_files(chosen: Outline) -> list[bytes]:
    paths = dict.fromkeys(Path(slot.network) for slot in chosen.slots)
    return [path.read_bytes() for path in paths if path.is_file()]


def exam_id_of(facts: object, templates: Sequence[Template]) -> str:
    """A short hash of all that decides the keys, so that a reprint after any change cannot pass for this exam."""
    digest = blake2b(repr(facts).encode(), digest_size=8)
    for template in templates:
        digest.update(template.path.read_bytes() + balance_content(template.recipes_path))
    return "".join(_ID_CHARACTERS[byte % len(_ID_CHARACTERS)] for byte in digest.digest())
