"""Changes to how an exam is scored. Each holds all that it needs, so that the bank is never consulted again."""

from collections.abc import Sequence

from msgspec import Struct

from quizgen.exams.keys import Key
from quizgen.exams.results import Slot
from quizgen.model.errors import UserError, suggestion
from quizgen.model.values import counted


class Void(Struct, frozen=True, tag="void"):
    slots: tuple[int, ...]


class Accept(Struct, frozen=True, tag="accept"):
    slots: tuple[int, ...]
    answer: str
    """A mistake's id, an option's text or a number. With a copy, it may be an option's letter."""
    copy: str | None = None


class Rekey(Struct, frozen=True, tag="rekey"):
    slots: tuple[int, ...]
    keys: dict[str, dict[int, Key]]
    """By copy and slot, where the right answer differs from the printed one."""


class Override(Struct, frozen=True, tag="override"):
    slots: tuple[int, ...]
    """One, or none for the copy's total."""
    copy: str
    points: float
    student: str = ""
    """Tells apart those who sat photocopies of one copy."""


Change = Void | Accept | Rekey | Override


class Amendment(Struct, frozen=True):
    number: int
    change: Change
    made: str
    reason: str = ""
    withdrawn: str = ""
    """When, if ever."""


def describe(change: Change, slots: Sequence[Slot]) -> str:
    which = ", ".join(f"slot {slot.slot} ({slot.template})" for slot in slots if slot.slot in change.slots)
    match change:
        case Void():
            return f"Voided {which}."
        case Accept(answer=answer, copy=copy):
            return f"Also accepted '{answer}' for {which}{f' on copy {copy}' if copy else ''}."
        case Rekey(keys=keys):
            return f"Re-keyed {which}: the key changed on {counted(len(keys), 'copy', 'copies')}."
        case Override(copy=copy, points=points):
            return f"Set {which or 'the total'} of copy {copy} to {points:g}."


def slots_named(name: str, slots: Sequence[Slot]) -> tuple[int, ...]:
    """`slot-3`, or a template's id for every slot that it fills. A bare number would pass for a position."""
    wanted = name.strip().lower()
    found = [
        slot.slot
        for slot in slots
        if wanted in (slot.template.lower(), *(f"slot{gap}{slot.slot}" for gap in ("", *"- :")))
    ]
    if found:
        return tuple(found)
    if wanted.removeprefix("q").isdecimal():
        raise UserError(
            f"Question {name} is a different question on each copy. Name its template or its slot, such as slot-1. "
            "To see them in one copy's order, run: quizgen amend questions EXAM_DIR --copy N"
        )
    known = [*(slot.template for slot in slots), *(f"slot-{slot.slot}" for slot in slots)]
    raise UserError(f"This exam has no question '{name}'. {suggestion(name, known)}")
