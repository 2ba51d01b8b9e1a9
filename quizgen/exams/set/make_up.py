"""Setting a make-up: an earlier exam's questions and answer sheet, with numbers that none of its copies had."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from quizgen.bank.template import Template
from quizgen.exams.manifest_file import ManifestFile
from quizgen.exams.paper import Recipient
from quizgen.exams.set.blueprint import Blueprint, check_size
from quizgen.exams.set.chooser import listed
from quizgen.exams.set.cover import cover_of
from quizgen.exams.set.forms import draw_question, unused_draws
from quizgen.exams.set.outline import Outline
from quizgen.exams.set.plan import Plan, exam_id_of
from quizgen.exams.set.pools import bank_of, templates_of
from quizgen.exams.set.recipe import Recipe
from quizgen.exams.set.so_far import QuestionsSoFar, UsedNumbers
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message, joined
from quizgen.model.records import numbers_of
from quizgen.model.seeds import derive_seed, random_seed

_FIXED = ("sections", "paper", "answer_sheet", "id_digits", "exclude", "draw")
_ENOUGH = 5
"""Unused draws to look at for each slot, since some of them will be the same."""


def plan_make_up(
    original: ManifestFile, recipe: Recipe, wanted: Blueprint, recipients: Sequence[Recipient]
) -> tuple[Plan, list[Message]]:
    """`wanted` is the recipe's blueprint with the instructor's changes. Also gives notes for them."""
    outline = _outline(recipe, wanted, is_recorded=bool(original.header.recipe))
    check_size(len(outline.slots), len(recipients))
    try:
        templates = templates_of(outline, bank_of(wanted))
    except UserError as error:
        advice = Message("Name the bank that the exam was set from with --bank.")
        raise UserError(joined([error.message, advice])) from None
    _check_forms(outline, templates)
    # Even the same seed gives other numbers, since the copies' own numbers differ.
    seed = random_seed() if wanted.seed is None else wanted.seed
    used, spent = _used_numbers(original, outline, templates)
    cover = cover_of(wanted, [slot.section for slot in outline.slots], recipients)
    exam_id = exam_id_of((original.digest, seed, replace(cover, logo=None), outline, recipients), templates)
    plan = Plan(wanted, seed, replace(cover, exam_id=exam_id), outline, original.header.sheet_plan, templates, used)
    note = Message(
        "These have no unused numbers left, so they repeat a question: {templates}.", templates=listed(spent)
    )
    return plan, [note] if spent else []


def _outline(recipe: Recipe, wanted: Blueprint, is_recorded: bool) -> Outline:
    """`--network` may say where the exam's network is now, or which it was if that is not recorded."""
    outline, before = recipe.outline, recipe.blueprint
    is_moved = wanted.network != before.network
    changed = [key for key in _FIXED if getattr(wanted, key) != getattr(before, key)]
    if changed or (is_moved and is_recorded and not before.network):
        raise UserError(
            "A make-up keeps the exam's questions, points and answer sheet. Leave out the options that change them."
        )
    if not is_moved:
        return outline
    return replace(outline, slots=tuple([replace(slot, network=wanted.network) for slot in outline.slots]))


def _check_forms(outline: Outline, templates: Sequence[Template]) -> None:
    for slot, template in zip(outline.slots, templates, strict=True):
        if template.in_parts != (slot.form == "parts") or not draw_question(
            template, slot, outline.grid, 0, QuestionsSoFar(), "en"
        ):
            raise UserError(
                "{path} no longer has the parts or options that were printed. Name the bank as it was with --bank.",
                path=template.path,
            )


def _used_numbers(
    original: ManifestFile, outline: Outline, templates: Sequence[Template]
) -> tuple[UsedNumbers, list[str]]:
    """The numbers to avoid, and the templates that have too few others."""
    printed: dict[int, set[str]] = defaultdict(set)
    for copy in original.copies:
        for item in original.paper(copy, wording=False).items:
            printed[item.slot].add(numbers_of(templates[item.slot - 1].id, item.question.given))
    used: dict[str, frozenset[str]] = defaultdict(frozenset)
    for number, template in enumerate(templates, 1):
        used[template.id] |= printed[number]
    needed = Counter(template.id for template in templates)
    spent = []
    for slot, template in zip(outline.slots, templates, strict=True):
        found = unused_draws(template, slot, derive_seed(0, "make-up"), used.get(template.id, frozenset()))
        if len(dict(islice(found, _ENOUGH * needed[template.id]))) < needed[template.id]:
            spent.append(template.id)
    return {name: numbers for name, numbers in used.items() if name not in spent}, spent
