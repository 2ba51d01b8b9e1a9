"""What grading keeps in memory of a printed exam."""

from collections.abc import Sequence

from quizgen.exams.gradebook.amendments import Change, Reweight, Void
from quizgen.exams.gradebook.class_list import ClassList
from quizgen.exams.manifest_file import ManifestFile
from quizgen.exams.paper import Copy, Item
from quizgen.exams.results import PLACES, Slot, SlotPart


class Exam:
    def __init__(self, manifest: ManifestFile) -> None:
        self.manifest = manifest
        self.people = ClassList(manifest.recipients)
        first = self.copy(manifest.copies[0])
        self.forms = {number: item.form for number, item in enumerate(first.items, 1)}
        self.first_copy = first
        """Every copy has the same form and parts at each number, and the same template and parts in each slot."""
        self.items = {item.slot: item for item in sorted(first.items, key=lambda item: item.slot)}
        self.has_booklet = any(item.in_booklet for item in first.items)

    def copy(self, name: str) -> Copy:
        """Without its wording."""
        return self.manifest.paper(name, wording=False)

    def slots(self, changes: Sequence[Change] = ()) -> tuple[Slot, ...]:
        voided = {(slot, change.part) for change in changes if isinstance(change, Void) for slot in change.slots}
        worth = {slot: change.points for change in changes if isinstance(change, Reweight) for slot in change.slots}
        return tuple([_slot(item, worth.get(slot, item.points), voided) for slot, item in self.items.items()])


def _slot(item: Item, points: float, voided: set[tuple[int, str]]) -> Slot:
    question, labels = item.question, item.question.labels
    parts = [
        SlotPart(
            part.id, labels[part.id], points * item.points_of(part) / (item.points or 1), (item.slot, part.id) in voided
        )
        for part in question.parts
        if part.id
    ]
    is_void = (item.slot, "") in voided or (bool(parts) and all(part.voided for part in parts))
    return Slot(
        slot=item.slot,
        template=question.template,
        skill=question.skill,
        topic=question.topic,
        section=item.section,
        form=item.form,
        points=points if is_void else round(points - sum([part.points for part in parts if part.voided]), PLACES),
        voided=is_void,
        parts=tuple(parts),
    )
