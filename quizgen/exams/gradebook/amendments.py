"""Changes to how an exam is scored. Each holds all that it needs, so that the bank is never consulted again."""

from collections.abc import Sequence

from msgspec import Struct

from quizgen.exams.keys import Key
from quizgen.exams.results import Slot
from quizgen.model.content import FORMULA, Span
from quizgen.model.errors import UserError, suggestion
from quizgen.model.phrases import Phrase


class Void(Struct, frozen=True, tag="void"):
    slots: tuple[int, ...]
    part: str = ""
    """Empty for the whole question, here and in the other changes."""


class Accept(Struct, frozen=True, tag="accept"):
    slots: tuple[int, ...]
    answer: str
    """A mistake's id, an option's text or a number. With a copy, it may be an option's letter."""
    copy: str | None = None
    part: str = ""


class BookletKey(Struct, frozen=True):
    """The corrected answers to one copy's question in the booklet."""

    answers: str
    """As JSON: a `SavedAnswer` by the id of each part that is marked without a person."""
    changed: tuple[str, ...]
    """The parts whose right answer differs from the printed one."""
    givens: str = ""
    """As JSON, for follow-through."""


class Rekey(Struct, frozen=True, tag="rekey"):
    slots: tuple[int, ...]
    keys: dict[str, dict[int, Key]]
    """By copy and slot, where the right answer differs from the printed one."""
    booklet: dict[str, dict[int, BookletKey]] = {}
    """By copy and slot. Every copy has one, since follow-through may change where the key does not."""
    logic: dict[int, str] = {}
    """By slot, as JSON: the corrected template's, for follow-through."""

    @property
    def changed_copies(self) -> set[str]:
        return {*self.keys, *(copy for copy, keys in self.booklet.items() if any(key.changed for key in keys.values()))}

    def for_copy(self, copy: str) -> "Rekey":
        return Rekey(self.slots, {copy: self.keys.get(copy, {})}, {copy: self.booklet.get(copy, {})}, self.logic)


class Override(Struct, frozen=True, tag="override"):
    slots: tuple[int, ...]
    """One, or none for the copy's total."""
    copy: str
    points: float
    student: str = ""
    """Tells apart those who sat photocopies of one copy."""
    follows_student: bool = False
    """A total that was set for a student is theirs, whichever copy they turn out to have sat."""
    part: str = ""
    weight: float = 1
    """What a printed point counted for when these were set. The `Reweight` behind that may since be withdrawn."""


class Reweight(Struct, frozen=True, tag="points"):
    slots: tuple[int, ...]
    points: float
    """What the question is worth now. Everyone keeps their share of it."""


Change = Void | Accept | Rekey | Override | Reweight


class Amendment(Struct, frozen=True):
    number: int
    change: Change
    made: str
    reason: str = ""
    withdrawn: str = ""
    """When, if ever."""


_SLOT = Phrase("slot {slot} ({template})")
_PART = Phrase("part {part} of {which}")
_AND = Phrase(", ")
_TOTAL = Phrase("the total")
_VOIDED = Phrase("Voided {which}.")
_ACCEPTED = Phrase("Also accepted '{answer}' for {which}.")
_ACCEPTED_ON = Phrase("Also accepted '{answer}' for {which} on copy {copy}.")
_REKEYED = Phrase(
    "Re-keyed {which}: the key changed on {count:,} copy.", "Re-keyed {which}: the key changed on {count:,} copies."
)
_REWEIGHTED = Phrase("Made {which} worth {points:g}.")
_SET = Phrase("Set {which} of copy {copy} to {points:g}.")


def describe(change: Change, slots: Sequence[Slot], lang: str = "en") -> str:
    named = [
        _SLOT.spans(lang, slot=slot.slot, template=Span(slot.template, FORMULA))
        for slot in slots
        if slot.slot in change.slots
    ]
    which = tuple([span for each in named for span in (*_AND.spans(lang), *each)][1:])
    if isinstance(change, Void | Accept | Override) and change.part:
        which = _PART.spans(lang, part=Span(change.part, FORMULA), which=which)
    match change:
        case Void():
            return _VOIDED.text(lang, which=which)
        case Accept(answer=answer, copy=copy):
            shown = Span(answer, FORMULA) if answer.isascii() else answer
            return (_ACCEPTED_ON if copy else _ACCEPTED).text(lang, answer=shown, which=which, copy=copy)
        case Rekey():
            return _REKEYED.text(lang, which=which, count=len(change.changed_copies))
        case Override(copy=copy, points=points):
            return _SET.text(lang, which=which or _TOTAL.spans(lang), copy=copy, points=points)
        case Reweight(points=points):
            return _REWEIGHTED.text(lang, which=which, points=points)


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
            "Question {name} is a different question on each copy. Name its template or its slot, such "
            "as slot-1. To see them in one copy's order, run: quizgen amend questions EXAM_DIR --copy N",
            name=name,
        )
    known = [*(slot.template for slot in slots), *(f"slot-{slot.slot}" for slot in slots)]
    raise UserError("This exam has no question '{name}'. {advice}", name=name, advice=suggestion(name, known))
