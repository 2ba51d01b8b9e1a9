"""A printed exam whose sheets are filled in and read back."""

from synthetic_scans import bubbles_for, filled_sheet, mark

from quizgen.exams.manifest import read_manifest
from quizgen.exams.print.exam_files import publish
from quizgen.exams.set.blueprint import Blueprint
from quizgen.exams.set.plan import plan_exam
from quizgen.scan.pages import list_pages
from quizgen.scan.reader import read_page, read_picture

ANSWERS = {1: "A", 2: "D", 3: "B", 4: "C", 6: "A", 7: "BD", 9: "7"}
STUDENT = "0429"


class Exam:
    def __init__(self, folder, sections, **settings):
        plan, recipients, _ = plan_exam(Blueprint(sections=sections, seed=1, **settings))
        publish(plan, recipients, folder)
        self.folder, self.manifest = folder, read_manifest(folder / "manifest.json")
        self.plan, self.id = self.manifest.sheet_plan, self.manifest.exam_id

    def sheet(self, answers=ANSWERS, **options):
        return filled_sheet(self.folder, "1", answers, STUDENT, **options)

    def read(self, picture):
        return read_picture(picture, self.plan, self.id)

    def read_file(self, path, **options):
        found, unreadable = list_pages([path])
        assert not unreadable
        return [read_page(page, self.plan, self.id, **options) for page in found]

    def mark(self, picture, question, label, *how):
        mark(picture, self.plan, *bubbles_for(self.plan, {question: label}), *how)


def said(reading):
    told = {each.question: "?" if each.doubt else each.text + "".join(each.labels) for each in reading.answers}
    return {question: text for question, text in told.items() if text}


def assert_read(reading, status="sheet"):
    assert (reading.status, said(reading)) == (status, ANSWERS), reading.reason
    assert (reading.student_id.text, str(reading.student_id.doubt)) == (STUDENT, "")
