"""From a blueprint to all that the copies share, and the list of whom they are for."""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from quizgen.app.banks import open_bank
from quizgen.bank.recipes import balance_content
from quizgen.bank.template import Template
from quizgen.exams.paper import DEFAULT_TITLE, Cover, Recipient, Student, main_language
from quizgen.exams.set.blueprint import Blueprint, check_size
from quizgen.exams.set.outline import Outline
from quizgen.exams.set.slots import listed, outline, template_pools
from quizgen.exams.sheets import MAX_ID_DIGITS, SheetPlan, plan_sheets
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message
from quizgen.model.seeds import random_seed
from quizgen.render.pdf.layout import A4, LETTER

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
    templates: dict[str, Template]
    """By id. Choosing them has compiled them, which a forked worker need not do again."""


def plan_exam(blueprint: Blueprint) -> tuple[Plan, list[Recipient], list[Message]]:
    """Also gives notes for the instructor, on what was skipped or assumed."""
    recipients, notes = _recipients(blueprint)
    check_size(blueprint.questions, len(recipients))
    seed = random_seed() if blueprint.seed is None else blueprint.seed
    bank = open_bank([Path(folder) for folder in blueprint.banks])
    pools, course = template_pools(blueprint, bank)
    sections = [replace(section, title=_one_line(section.title)) for section in blueprint.sections]
    chosen = outline(sections, pools, seed, course, own_bank=bool(blueprint.banks or blueprint.network))
    by_id = {template.id: template for pool in pools for template in pool}
    templates = [by_id[slot.template] for slot in chosen.slots]
    id_digits = _id_digits(blueprint, recipients)
    sheets = plan_sheets(chosen.places, PAPERS[blueprint.paper], id_digits)
    cover = _cover(blueprint)
    exam_id = _exam_id((seed, replace(cover, logo=None), chosen, sheets, recipients, blueprint.network), templates)
    for lang in sorted({lang for recipient in recipients for lang in recipient.lang.split("+")}):
        if untranslated := [each.id for each in templates if lang not in each.languages]:
            names = ", ".join(sorted(set(untranslated)))
            notes.append(Message("Printed untranslated, for want of '{lang}' wording: {names}", lang=lang, names=names))
    ids = [recipient.student.id for recipient in recipients if recipient.student and recipient.student.id]
    if sheets.id_grid and any(not each.isdecimal() or len(each) > id_digits for each in ids):
        notes.append(
            Message(
                "Some ids do not fit the spares' grid of {id_digits} digits. Note who takes each spare copy.",
                id_digits=id_digits,
            )
        )
    if unused := [name for name in _named(blueprint, by_id) if name not in {each.id for each in templates}]:
        notes.append(Message("There are too few questions to ask {unused}.", unused=listed(unused)))
    unasked_for = [slot.template for slot in chosen.slots if sections[slot.section].names_nothing]
    if beyond := [name for name in unasked_for if name in course.beyond]:
        notes.append(
            Message(
                "The taught units had too few questions, so the exam also asks {templates}.", templates=listed(beyond)
            )
        )
    asked = {each.id: each for each in templates}
    return Plan(blueprint, seed, replace(cover, exam_id=exam_id), chosen, sheets, asked), recipients, notes


def _named(blueprint: Blueprint, known: dict[str, Template]) -> list[str]:
    return [name for section in blueprint.sections for name in section.templates if name in known]


def _recipients(blueprint: Blueprint) -> tuple[list[Recipient], list[Message]]:
    recipients: list[Recipient] = []
    notes: list[Message] = []
    if blueprint.roster:
        from quizgen.formats.roster import read_roster

        roster = read_roster(Path(blueprint.roster), blueprint.columns, blueprint.encoding)
        notes += roster.skipped
        for number, person in enumerate(roster.people, 1):
            student = Student(**{field: getattr(person, field) for field in Student.__struct_fields__})
            large_print = person.large_print or blueprint.large_print
            recipients.append(Recipient(number, student, person.lang or blueprint.lang, large_print))
    elif blueprint.spares or blueprint.columns:
        raise UserError("Spares and columns belong to a class list. Give --roster, or use --copies alone.")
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


def _cover(blueprint: Blueprint) -> Cover:
    return Cover(
        title=_one_line(blueprint.title) or DEFAULT_TITLE.text(main_language(blueprint.lang)),
        date=_one_line(blueprint.date),
        course=_one_line(blueprint.course),
        duration=_one_line(blueprint.duration),
        instructions="\n".join(map(_one_line, blueprint.instructions.strip().splitlines())),
        logo=Path(blueprint.logo) if blueprint.logo else None,
    )


def _one_line(text: str) -> str:
    return " ".join(text.encode(errors="replace").decode().split())


def _exam_id(facts: object, templates: Sequence[Template]) -> str:
    """A short hash of all that decides the keys, so that a reprint after any change cannot pass for this exam."""
    digest = blake2b(repr(facts).encode(), digest_size=8)
    for template in templates:
        digest.update(template.path.read_bytes() + balance_content(template.recipes_path))
    return "".join(_ID_CHARACTERS[byte % len(_ID_CHARACTERS)] for byte in digest.digest())
