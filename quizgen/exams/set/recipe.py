"""How an exam was set, which its manifest keeps so that a make-up can be set the same way."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace as replace_fields
from itertools import groupby
from pathlib import Path
from typing import Any

from msgspec import Struct, convert, to_builtins
from msgspec.structs import replace

from quizgen.exams.manifest import reading_errors
from quizgen.exams.manifest_file import ManifestFile
from quizgen.exams.paper import NumberGrid, Recipient
from quizgen.exams.printed_questions import PrintedQuestion
from quizgen.exams.set.blueprint import Asked, Blueprint, Section
from quizgen.exams.set.number_grid import SMALLEST_GRID
from quizgen.exams.set.outline import Outline, Slot
from quizgen.exams.sheets import SheetPlan
from quizgen.exams.timing import ExtraTime


class Recipe(Struct, frozen=True):
    blueprint: Blueprint
    """Without its students, its date, its seed and its choice of files."""
    outline: Outline
    extra_time: dict[str, ExtraTime] = {}
    """By copy."""


def stored_recipe(blueprint: Blueprint, outline: Outline, recipients: Sequence[Recipient]) -> dict[str, Any]:
    """Files are named in full, so that they are found from any folder."""
    origin, sheet = blueprint.origin, blueprint.formula_sheet
    general = replace(
        blueprint,
        roster="",
        copies=None,
        spares=0,
        columns={},
        encoding="",
        date="",
        seed=None,
        solutions=False,
        per_student=False,
        translations={key: texts for key, texts in blueprint.translations.items() if key != "date"},
        logo=_in_full(blueprint.logo),
        fonts=tuple(map(_in_full, blueprint.fonts)),
        banks=tuple(map(_in_full, blueprint.banks)),
        formula_sheet=_in_full(sheet) if "formula_sheet" in origin.overridden else sheet,
        origin=replace_fields(origin, path=origin.path and origin.path.absolute(), text="", overridden=frozenset()),
    )
    slots = tuple([replace(slot, network=_in_full(slot.network)) for slot in outline.slots])
    extra_time = {str(each.number): each.extra_time for each in recipients if each.extra_time}
    stored: dict[str, Any] = to_builtins(Recipe(general, replace(outline, slots=slots), extra_time), enc_hook=str)
    return stored


def _in_full(name: str) -> str:
    """What names no file, such as a built-in bank, stays as it is."""
    with suppress(OSError):
        if name and Path(name).exists():
            return str(Path(name).absolute())
    return name


def recipe_of(manifest: ManifestFile) -> Recipe:
    if not manifest.header.recipe:
        return _inferred(manifest)
    with reading_errors(manifest.path):
        return convert(manifest.header.recipe, Recipe, dec_hook=lambda kind, text: kind(text))


def _inferred(manifest: ManifestFile) -> Recipe:
    """For an exam that was printed before recipes were kept. Its rules, duration and bank are not known."""
    header = manifest.header
    questions = manifest.copy(manifest.copies[0]).questions
    bubbles = Counter(bubble.question for bubble in header.bubbles)

    def settings(question: PrintedQuestion) -> tuple[str, float, bool, int]:
        return question.section, question.penalty, question.partial_credit, bubbles[question.slot]

    sections: list[Section] = []
    slots: list[Slot] = []
    for (title, penalty, partial_credit, _), run in groupby(sorted(questions, key=lambda each: each.slot), settings):
        own = [Slot(each.template, len(sections), each.form, len(each.options), each.points) for each in run]
        slots += own
        ask = (Asked(),) * len(own)
        sections.append(Section(title=title, penalty=penalty, partial_credit=partial_credit, ask=ask))
    blueprint = Blueprint(
        course=header.course, title=header.title, lang=header.lang, fonts=header.fonts, sections=tuple(sections)
    )
    return Recipe(blueprint, Outline(tuple(sections), tuple(slots), _grid_of(header.sheet_plan)))


def _grid_of(sheets: SheetPlan) -> NumberGrid:
    powers = [digit.power for digit in sheets.digits if digit.power is not None]
    return NumberGrid(max(powers) + 1, -min(powers), sign=True) if powers else SMALLEST_GRID
