"""Printing a make-up, and joining it to the exam whose gradebook it shares."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock
from msgspec import Struct
from msgspec.structs import replace

from quizgen.app.saving import write_errors
from quizgen.bank.template import Template
from quizgen.exams.gradebook.amendments import Change, Rekey, Void
from quizgen.exams.gradebook.class_list import ClassList
from quizgen.exams.gradebook.make_ups import join_original, original_folder
from quizgen.exams.gradebook.result_files import GRADING
from quizgen.exams.manifest import Link
from quizgen.exams.manifest_file import MAKE_UPS, ManifestFile, open_manifest
from quizgen.exams.paper import Item, Recipient, Student
from quizgen.exams.print.folder import MANIFEST, unused_folder
from quizgen.exams.score.corrected_keys import corrected_key
from quizgen.exams.score.corrected_parts import corrected_booklet
from quizgen.exams.score.grades import assess
from quizgen.exams.set.blueprint import Blueprint
from quizgen.exams.set.blueprint_keys import overridden
from quizgen.exams.set.make_up import plan_make_up
from quizgen.exams.set.plan import Plan, recipients_of
from quizgen.exams.set.recipe import Recipe, recipe_of
from quizgen.exams.versions import open_gradebook
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message


class MakeUp(Struct, frozen=True):
    plan: Plan
    recipients: list[Recipient]
    notes: list[Message]
    folder: Path


@contextmanager
def making_up(like: Path, flags: Mapping[str, object], students: Sequence[str], out: Path | None) -> Iterator[MakeUp]:
    """A make-up to print inside the block, which then joins the exam. Another one waits until it has."""
    exam, out = original_folder(like), out or unused_folder()
    with write_errors(exam / MAKE_UPS), FileLock(exam / MAKE_UPS / "lock"):
        absent, changes = _from_grading(exam)
        with closing(open_manifest(exam / MANIFEST)) as original:
            recipe = recipe_of(original)
            wanted = overridden(recipe.blueprint, **flags)
            recipients, skipped = _recipients(original, recipe, wanted, students, absent)
            plan, repeats = plan_make_up(original, recipe, wanted, recipients)
            _check_corrected(original, plan, changes)
        notes = [
            Message("slot-{slot} is void. It is printed, and counts for nobody.", slot=slot)
            for change in changes
            if isinstance(change, Void) and not change.part
            for slot in change.slots
        ]
        link = Link(original.header.exam_id, Path(os.path.relpath(exam.resolve(), out.resolve())).as_posix())
        yield MakeUp(replace(plan, make_up_of=link), recipients, [*skipped, *repeats, *notes], out)
        join_original(out, exam)


def _from_grading(exam: Path) -> tuple[list[Student], Sequence[Change]]:
    """Who has no answers although others have, and the amendments in force."""
    if not (exam / GRADING).exists():
        return [], []
    with open_gradebook(exam) as book:
        results = assess(book).results
    absent = [grade.student for grade in results.copies if grade.status == "missing" and grade.student]
    return absent if len(absent) < len(results.copies) else [], results.changes


def _check_corrected(original: ManifestFile, plan: Plan, changes: Sequence[Change]) -> None:
    """A re-keyed template that still gives the printed keys would give the make-up wrong ones."""
    latest = {change.slots: change for change in changes if isinstance(change, Rekey)}
    for slots, rekey in latest.items():
        copies = sorted(rekey.changed_copies)[:1]
        items = [item for copy in copies for item in original.paper(copy).items if item.slot in slots]
        if items and not any(_differs(plan.slot_templates[item.slot - 1], item) for item in items):
            raise UserError(
                "{path} still gives the key that you corrected. Name the corrected bank with --bank.",
                path=plan.slot_templates[slots[0] - 1].path,
            )


def _differs(template: Template, printed: Item) -> bool:
    if printed.in_booklet:
        return bool(corrected_booklet(template, printed.question)[0].changed)
    return corrected_key(template, printed.question) is not None


def _recipients(
    original: ManifestFile, recipe: Recipe, wanted: Blueprint, named: Sequence[str], absent: Sequence[Student]
) -> tuple[list[Recipient], list[Message]]:
    """Those who are named or listed, or else the absent, or else one unnamed copy. The numbers carry on."""
    people = ClassList(original.recipients)
    if (named or wanted.roster) and not people.own_copy:
        raise UserError("The exam had no class list, so its make-up cannot name students. Give --copies.")
    chosen = [_student(people, text) for text in named] or ([] if wanted.roster or wanted.copies else absent)
    recipients = [_as_before(original, recipe, wanted, people.own_copy[each]) for each in dict.fromkeys(chosen)]
    notes: list[Message] = []
    if wanted.roster or wanted.copies or not chosen:
        listed, notes = recipients_of(wanted)
        listed = [replace(each, student=each.student and _same_student(people, each.student)) for each in listed]
        recipients += [each for each in listed if each.student not in chosen]
    else:
        recipients += [Recipient(0, None, wanted.lang, wanted.large_print)] * wanted.spares
    first = max(map(int, original.copies)) + 1
    return [replace(each, number=number) for number, each in enumerate(recipients, first)], notes


def _student(people: ClassList, text: str) -> Student:
    if student := people.find([text]) or people.find([], text):
        return student
    raise UserError(people.why_not_found([text]))


def _same_student(people: ClassList, listed: Student) -> Student:
    """As the exam's class list has them, so that they get one grade. Someone new is added."""
    return people.find([each for each in (listed.id, listed.email, listed.login) if each], listed.name) or listed


def _as_before(original: ManifestFile, recipe: Recipe, wanted: Blueprint, copy: str) -> Recipient:
    """With the language, size of print and extra time of their own copy."""
    own = original.copy(copy)
    lang = wanted.lang if "lang" in wanted.origin.overridden else own.lang
    return Recipient(0, own.student, lang, own.large_print or wanted.large_print, recipe.extra_time.get(copy))
