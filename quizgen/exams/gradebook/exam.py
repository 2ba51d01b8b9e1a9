"""What grading keeps in memory of a printed exam."""

from collections.abc import Sequence

from quizgen.exams.gradebook.amendments import Change, Reweight, Void
from quizgen.exams.gradebook.class_list import ClassList
from quizgen.exams.manifest_file import ManifestFile
from quizgen.exams.paper import Copy
from quizgen.exams.results import Slot


class Exam:
    def __init__(self, manifest: ManifestFile) -> None:
        self.manifest = manifest
        self.people = ClassList(manifest.recipients)
        first = self.copy(manifest.copies[0])
        self.forms = {number: item.form for number, item in enumerate(first.items, 1)}
        self._items = sorted(first.items, key=lambda item: item.slot)
        self.sheet_of = {field.question: field.sheet for field in manifest.header.sheet_plan.fields}

    def copy(self, name: str) -> Copy:
        """Without its wording."""
        return self.manifest.paper(name, wording=False)

    def slots(self, changes: Sequence[Change] = ()) -> tuple[Slot, ...]:
        voided = {slot for change in changes if isinstance(change, Void) for slot in change.slots}
        worth = {slot: change.points for change in changes if isinstance(change, Reweight) for slot in change.slots}
        return tuple(
            Slot(
                slot=each.slot,
                template=each.question.template,
                skill=each.question.skill,
                topic=each.question.topic,
                section=each.section,
                form=each.form,
                points=worth.get(each.slot, each.points),
                voided=each.slot in voided,
            )
            for each in self._items
        )
