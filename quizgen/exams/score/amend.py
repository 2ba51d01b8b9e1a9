"""Making and withdrawing amendments, and finding whose score each one changes."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from quizgen.exams.decide.decisions import copy_named
from quizgen.exams.decide.scheme import MarkingScheme
from quizgen.exams.gradebook.amendments import (
    Accept,
    Amendment,
    BookletKey,
    Change,
    Override,
    Rekey,
    Reweight,
    Void,
    slots_named,
)
from quizgen.exams.gradebook.class_list import identity
from quizgen.exams.gradebook.part_names import part_named
from quizgen.exams.gradebook.store import Gradebook, now
from quizgen.exams.keys import Key
from quizgen.exams.results import PLACES
from quizgen.exams.score.booklet import accepted_values
from quizgen.exams.score.grades import Grade, Results, assess
from quizgen.exams.set.blueprint import MAX_POINTS
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message, joined

LEAST_POINTS = 0.01


class Effect(Struct, frozen=True):
    """What making or withdrawing an amendment did."""

    amendment: Amendment
    scores: list[tuple[Grade, Grade]]
    """Each grade that changed, before and after."""
    unanswerable: Sequence[str] = ()
    """After a re-key, the copies on which no option is right."""
    rekeyed_parts: Sequence[str] = ()
    """After a re-key, the parts whose key changed on some copy. Later parts are worked out from earlier ones."""


def void(book: Gradebook, question: str, reason: str = "") -> Effect:
    return _add(book, Void(*_one_slot(book, question)), reason)


def reweight(book: Gradebook, question: str, points: float, reason: str = "") -> Effect:
    if not LEAST_POINTS <= points <= MAX_POINTS:
        raise UserError(
            "Give points from {least} to {most:,}. To make a question count for nothing, void it.",
            least=LEAST_POINTS,
            most=MAX_POINTS,
        )
    slots, part = _one_slot(book, question)
    if part:
        raise UserError("Only a whole question's points can be changed. Its parts keep their shares of them.")
    return _add(book, Reweight(slots, points), reason)


def _named(book: Gradebook, name: str) -> tuple[tuple[int, ...], str]:
    """The slots, and the part in a name such as `slot-3.width` or `slot-3(b)`."""
    every = book.exam.slots()
    stems = "|".join(
        [r"slot[ :-]?\d+", *map(re.escape, sorted({each.template for each in every}, key=len, reverse=True))]
    )
    found = re.fullmatch(rf"(?i)({stems})((?<=\d)[a-z-].*|[ .(].+|)", name.strip())
    slots = slots_named(found[1] if found else name, every)
    return slots, part_named(book.exam.items[slots[0]].question, found[2]) if found and found[2] else ""


def _one_slot(book: Gradebook, question: str) -> tuple[tuple[int, ...], str]:
    slots, part = _named(book, question)
    if len(slots) > 1:
        raise UserError(
            "{question} is asked more than once. Name one of: {slots}.",
            question=question,
            slots=", ".join(f"slot-{slot}" for slot in slots),
        )
    return slots, part


def accept(book: Gradebook, question: str, answer: str, copy: str | None, reason: str = "") -> Effect:
    copy = copy and copy_named(book, copy)
    letter = len(answer) == 1 and answer.isalpha()
    slots, part = _one_slot(book, question) if letter else _named(book, question)
    change, mistakes = Accept(slots, answer, copy, part), set[str]()
    for name in [copy] if copy else book.exam.people.recipients:
        scheme = MarkingScheme(
            book.exam.copy(name), [*(each for each in book.changes if isinstance(each, Rekey)), change]
        )
        for each in scheme.copy.items:
            if each.slot in slots and each.in_booklet:
                parts = [one for one in scheme.question(each).typed_parts if part in ("", one.id)]
                # In a table, a mistake may show only after the student's own earlier cells.
                is_named = each.question.follow_through and parts and answer in each.question.mistakes
                if is_named or any(accepted_values(one, change, each.question.lang) for one in parts):
                    return _add(book, change, reason)
                mistakes |= {
                    way[0] for one in parts for ways in one.answer.wrong.values() for way in ways if len(way) == 1
                }
            elif each.slot in slots and each.form != "written":
                if scheme.also_right(each):
                    return _add(book, change, reason)
                mistakes |= {way[0] for ways in scheme.keyed(each).wrong.values() for way in ways if len(way) == 1}
    if copy:
        problem = Message("No option of {question} has the answer '{answer}'.", question=question, answer=answer)
    else:
        problem = Message("No copy of {question} has the answer '{answer}'.", question=question, answer=answer)
    why = Message("A letter is another option on each copy, so it needs --copy.") if letter and not copy else ""
    if not part and (asked := book.exam.items[slots[0]].question).in_parts:
        why = Message("For a value, name the part, as in slot-{slot}.{part}.", slot=slots[0], part=asked.parts[0].id)
    known = ", ".join(sorted(mistakes)) or Message("it has none")
    advice = Message("Give an option's text, or the mistake that leads to it: {mistakes}.", mistakes=known)
    raise UserError(joined([problem, why, advice]))


def rekey(
    book: Gradebook, question: str, banks: Sequence[Path] | None, network: str | None, reason: str = ""
) -> Effect:
    from quizgen.app.banks import open_bank
    from quizgen.app.networks import about_network
    from quizgen.exams.score.corrected_keys import corrected_key
    from quizgen.exams.score.corrected_parts import corrected_booklet

    every = book.exam.slots()
    named, part = _named(book, question)
    printed = next(slot.template for slot in every if slot.slot in named)
    slots = slots_named(printed, every)
    template = open_bank(banks).find(printed)
    if template is None:
        raise UserError("The bank has no template '{printed}'. Name the corrected bank with --bank.", printed=printed)
    if network:
        template = about_network([template], network)[0]
    keys: dict[str, dict[int, Key]] = {}
    booklet: dict[str, dict[int, BookletKey]] = {}
    logic: dict[int, str] = {}
    unanswerable: dict[str, None] = {}
    for name in book.exam.people.recipients:
        for each in book.exam.copy(name).items:
            if each.slot in slots and each.in_booklet:
                booklet.setdefault(name, {})[each.slot], logic[each.slot] = corrected_booklet(template, each.question)
            elif each.slot in slots and (key := corrected_key(template, each.question)):
                keys.setdefault(name, {})[each.slot] = key
                if each.question.options and not key.labels:
                    unanswerable[name] = None
    changed = {each for by_slot in booklet.values() for key in by_slot.values() for each in key.changed}
    if not (part in changed if part else keys or changed) and not any(
        isinstance(each, Rekey) and each.slots == slots for each in book.changes
    ):
        raise UserError(
            "{path} gives the key that was printed, on every copy. Correct the template first, and name "
            "its bank with --bank.",
            path=template.path,
        )
    effect = _add(book, Rekey(slots, keys, booklet, logic), reason)
    parts = [each.id for each in book.exam.items[slots[0]].question.parts if each.id and each.id in changed]
    return replace(effect, unanswerable=list(unanswerable), rekeyed_parts=parts)


def override(
    book: Gradebook, points: float, copy: str | None, student: str | None, question: str | None, reason: str = ""
) -> Effect:
    if (copy is None) == (student is None):
        raise UserError("Say whose score to set, with either --copy or --student.")
    people, graded = book.exam.people, assess(book).results.copies
    if student is not None:
        wanted = people.find([student]) or people.find([], student)
        found = [
            each
            for each in graded
            if each.student and (each.student == wanted or identity(each.student) == student.strip())
        ]
    else:
        name = copy_named(book, copy or "")
        found = [each for each in graded if each.copy == name]
    if len(found) != 1:
        raise UserError(
            "{who} has {number} rows in grades.csv. "
            "Give a --copy or --student that has one, or settle whose copy it is first.",
            who=student or Message("Copy {copy}", copy=copy),
            number=len(found),
        )
    slots, part = _one_slot(book, question) if question else ((), "")
    most = found[0].maximum
    for slot in book.exam.slots(book.changes):
        if slot.slot in slots:
            most = next((round(each.points, PLACES) for each in slot.parts if each.id == part), slot.points)
    scheme = MarkingScheme(book.exam.copy(found[0].copy), found[0].submission.changes)
    if part and slots[0] in scheme.points:
        raise UserError("The points of that whole question were set on this copy. Withdraw that amendment first.")
    if not 0 <= points <= most:
        raise UserError("Give points from 0 to {most:g}.", most=most)
    if slots and found[0].status == "missing":
        raise UserError(
            "Copy {copy} has no answers yet. Add them, or leave out --question to set its total.", copy=found[0].copy
        )
    who = identity(found[0].student) if found[0].student else ""
    follows_student = student is not None and not slots
    weight = scheme.weight(slots[0]) if slots else 1
    return _add(book, Override(slots, found[0].copy, points, who, follows_student, part, weight), reason)


def withdraw(book: Gradebook, number: int) -> Effect:
    if not 1 <= number <= len(book.amendments) or book.amendments[number - 1].withdrawn:
        raise UserError(
            "No amendment {number} is in force. See: quizgen amend list {folder}", number=number, folder=book.folder
        )
    return _apply(book, replace(book.amendments[number - 1], withdrawn=now()))


def effects(book: Gradebook) -> list[Effect]:
    """Each amendment's effect on today's answers, on top of the earlier ones."""
    found, changes = [], list[Change]()
    for amendment in book.amendments:
        before = assess(book, changes).results
        if not amendment.withdrawn:
            changes.append(amendment.change)
        found.append(Effect(amendment, _changed(before, assess(book, changes).results)))
    return found


def _add(book: Gradebook, change: Change, reason: str) -> Effect:
    alike = [each for each in book.amendments if not each.withdrawn and type(each.change) is type(change)]
    # A key or a score can be set back to an earlier value, so only the last of those counts as a repeat.
    for earlier in alike[-1:] if isinstance(change, Override | Rekey | Reweight) else alike:
        if earlier.change == change:
            raise UserError("That is already amendment {number}, and it is in force.", number=earlier.number)
    return _apply(book, Amendment(len(book.amendments) + 1, change, now(), reason))


def _apply(book: Gradebook, amendment: Amendment) -> Effect:
    before = assess(book).results
    book.put_amendment(amendment)
    return Effect(amendment, _changed(before, assess(book).results))


def _changed(before: Results, after: Results) -> list[tuple[Grade, Grade]]:
    """Amendments never change who sat what, so the two list the same copies."""

    def shown(grade: Grade) -> object:
        return grade.status if grade.score is None else (grade.score, grade.maximum)

    return [(old, new) for old, new in zip(before.copies, after.copies, strict=True) if shown(old) != shown(new)]
