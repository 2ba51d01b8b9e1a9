"""Making and withdrawing amendments, and finding whose score each one changes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from quizgen.app.grading.gradebook import Gradebook, now
from quizgen.app.grading.settling import copy_named
from quizgen.app.grading.standing import whose
from quizgen.exams.amendments import Accept, Amendment, Change, Override, Rekey, Void, describe, slots_named
from quizgen.exams.assessing import Outcome, Results
from quizgen.exams.class_list import identity
from quizgen.exams.keys import Key
from quizgen.exams.results import points_text
from quizgen.exams.scoring import Rules
from quizgen.model.errors import UserError
from quizgen.model.values import counted


def void(book: Gradebook, question: str) -> Void:
    return Void(_one_slot(book, question))


def _one_slot(book: Gradebook, question: str) -> tuple[int, ...]:
    slots = slots_named(question, book.exam.slots())
    if len(slots) > 1:
        raise UserError(f"{question} is asked {len(slots)} times. Name one of: slot-{', slot-'.join(map(str, slots))}.")
    return slots


def accept(book: Gradebook, question: str, answer: str, copy: str | None) -> Accept:
    copy = copy and copy_named(book, copy)
    letter = len(answer) == 1 and answer.isalpha()
    slots = _one_slot(book, question) if letter else slots_named(question, book.exam.slots())
    change, mistakes = Accept(slots, answer, copy), set()
    for name in [copy] if copy else book.exam.people.seats:
        rules = Rules(book.exam.copy(name), [*(each for each in book.changes if isinstance(each, Rekey)), change])
        for each in rules.copy.questions:
            if each.slot in slots and each.form != "written":
                if rules.also_right(each):
                    return change
                mistakes |= {way[0] for ways in rules.key(each).wrong.values() for way in ways if len(way) == 1}
    why = "A letter is another option on each copy, so it needs --copy. " if letter and not copy else ""
    raise UserError(
        f"No {'option' if copy else 'copy'} of {question} has the answer '{answer}'. {why}"
        f"Give an option's text, or the mistake that leads to it: {', '.join(sorted(mistakes)) or 'it has none'}."
    )


def rekey(book: Gradebook, question: str, banks: Sequence[Path] | None, network: str | None) -> tuple[Rekey, list[str]]:
    """Also gives the copies on which no option is right any more."""
    from quizgen.app.catalog import open_bank
    from quizgen.app.networks import about_network
    from quizgen.exams.rekeying import corrected_key

    every = book.exam.slots()
    named = slots_named(question, every)
    printed = next(slot.template for slot in every if slot.slot in named)
    slots = slots_named(printed, every)
    template = open_bank(banks).find(printed)
    if template is None:
        raise UserError(f"The bank has no template '{printed}'. Name the corrected bank with --bank.")
    if network:
        template = about_network([template], network)[0]
    keys: dict[str, dict[int, Key]] = {}
    unanswerable: dict[str, None] = {}
    for name in book.exam.people.seats:
        for each in book.exam.copy(name).questions:
            if each.slot in slots and (key := corrected_key(template, each)):
                keys.setdefault(name, {})[each.slot] = key
                if each.options and not key.labels:
                    unanswerable[name] = None
    if not keys and not any(isinstance(each, Rekey) and each.slots == slots for each in book.changes):
        raise UserError(
            f"{template.path} gives the key that was printed, on every copy. "
            "Correct the template first, and name its bank with --bank."
        )
    return Rekey(slots, keys), list(unanswerable)


def override(book: Gradebook, points: float, copy: str | None, student: str | None, question: str | None) -> Override:
    if (copy is None) == (student is None):
        raise UserError("Say whose score to set, with either --copy or --student.")
    people, graded = book.exam.people, book.assess().results.copies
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
            f"{student or f'Copy {copy}'} has {len(found)} rows in grades.csv. "
            "Give a --copy or --student that has one, or settle whose copy it is first."
        )
    slots = _one_slot(book, question) if question else ()
    most = sum(slot.points for slot in book.exam.slots() if slot.slot in slots) if slots else found[0].maximum
    if not 0 <= points <= most:
        raise UserError(f"Give points from 0 to {most:g}.")
    if slots and found[0].status == "missing":
        raise UserError(f"Copy {found[0].copy} has no answers yet. Add them, or leave out --question to set its total.")
    who = identity(found[0].student) if found[0].student else ""
    return Override(slots, found[0].copy, points, who, follows_student=student is not None and not slots)


def record(book: Gradebook, change: Change, reason: str) -> Amendment:
    amendments = book.journal.amendments
    touching = [each for each in amendments if not each.withdrawn and type(each.change) is type(change)]
    # A key or a score can be set back to an earlier value, so only the last of those counts as a repeat.
    for earlier in touching[-1:] if isinstance(change, Override | Rekey) else touching:
        if earlier.change == change:
            raise UserError(f"That is already amendment {earlier.number}. Nothing was changed.")
    amendments.append(Amendment(len(amendments) + 1, change, now(), reason))
    book.save_journal()
    return amendments[-1]


def withdraw(book: Gradebook, number: int) -> Amendment:
    amendments = book.journal.amendments
    if not 1 <= number <= len(amendments) or amendments[number - 1].withdrawn:
        raise UserError(f"No amendment {number} is in force. See: quizgen amend list {book.folder}")
    amendments[number - 1] = replace(amendments[number - 1], withdrawn=now())
    book.save_journal()
    return amendments[number - 1]


def heading(book: Gradebook, amendment: Amendment) -> str:
    reason = f" Reason: {amendment.reason}" if amendment.reason else ""
    withdrawn = f", withdrawn {amendment.withdrawn[:10]}" if amendment.withdrawn else ""
    what = describe(amendment.change, book.exam.slots())
    return f"Amendment {amendment.number} ({amendment.made[:10]}{withdrawn}): {what}{reason}"


def history_lines(book: Gradebook) -> Iterator[str]:
    """Each amendment's effect on today's answers, on top of the earlier ones."""
    changes: list[Change] = []
    before = None
    for amendment in book.journal.amendments:
        yield heading(book, amendment)
        if not amendment.withdrawn:
            before = before or scores(book.assess([]).results)
            changes.append(amendment.change)
            after = book.assess(changes).results
            yield from shift_lines(before, after)
            before = scores(after)


def scores(results: Results) -> list[str]:
    return [_score(copy) for copy in results.copies]


def shift_lines(before: Sequence[str], after: Results) -> list[str]:
    """Amendments never change who sat what, so the two list the same copies."""
    lines = [
        f"  {whose(new)}: {old} -> {_score(new)}"
        for old, new in zip(before, after.copies, strict=True)
        if old != _score(new)
    ]
    return [*lines, f"{counted(len(lines), 'score')} changed."]


def _score(copy: Outcome) -> str:
    return copy.status if copy.score is None else f"{points_text(copy.score)}/{points_text(copy.maximum)}"
