"""What grading keeps in memory of a printed exam."""

from collections.abc import Sequence

from quizgen.exams.gradebook.amendments import Change, Void
from quizgen.exams.gradebook.class_list import ClassList
from quizgen.exams.keys import BareCopy
from quizgen.exams.manifest_file import ManifestFile
from quizgen.exams.results import Slot


class Exam:
    def __init__(self, manifest: ManifestFile) -> None:
        self.manifest = manifest
        self.people = ClassList(manifest.recipients)
        first = self.copy(manifest.copies[0])
        self.forms = {number: question.form for number, question in enumerate(first.questions, 1)}
        self._questions = sorted(first.questions, key=lambda question: question.slot)
        self.sheet_of = {field.question: field.sheet for field in manifest.header.sheet_plan.fields}

    def copy(self, name: str) -> BareCopy:
        return self.manifest.copy_as(name, BareCopy)

    def slots(self, changes: Sequence[Change] = ()) -> tuple[Slot, ...]:
        voided = {slot for change in changes if isinstance(change, Void) for slot in change.slots}
        return tuple(
            Slot(
                slot=each.slot,
                template=each.template,
                skill=each.skill,
                topic=each.topic,
                section=each.section,
                form=each.form,
                points=each.points,
                difficulty=each.difficulty,
                voided=each.slot in voided,
            )
            for each in self._questions
        )
