"""Sheets are found and lined up however they lie, or raised."""

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps
from scanned_exam import Exam, assert_read, said
from synthetic_scans import cover, filled_sheet

from quizgen.exams.blueprint import Section
from quizgen.exams.sheets import SheetCode
from quizgen.scan.reader import read_picture
from quizgen.scan.readings import PageReading


@settings(max_examples=10)
@given(st.integers(0, 359), st.sampled_from([150, 200]), st.sampled_from([20, 140, 255]))
def test_any_rotation_on_any_desk(exam, angle, dpi, desk):
    reading = exam.read(exam.sheet(dpi=dpi).rotate(angle, Image.BILINEAR, expand=True, fillcolor=desk))
    assert_read(reading)
    assert reading.code == SheetCode(exam.id, "1", 0)


def test_curled_paper(exam):
    flat = np.asarray(exam.sheet())
    rows = [np.roll(row, round(7 * np.sin(np.pi * index / len(flat)))) for index, row in enumerate(flat)]
    assert_read(exam.read(Image.fromarray(np.array(rows))))


def test_only_sheets_count_among_the_pages_of_the_exam(exam):
    readings = exam.read_file(exam.folder / "exam.pdf")
    sheets = [page for copy in exam.manifest.copies for page in copy.sheet_pages]
    assert [index for index, each in enumerate(readings) if each.status != "not a sheet"] == sheets
    assert [(readings[page].status, said(readings[page])) for page in sheets] == [("sheet", {})] * len(sheets)


@pytest.mark.parametrize("corner_too", [False, True])
def test_a_torn_code_leaves_the_marks(exam, corner_too):
    sheet = cover(exam.sheet(), exam.plan, exam.plan.code)
    reading = exam.read((cover(sheet, exam.plan, exam.plan.corners[1]) if corner_too else sheet).rotate(180))
    assert_read(reading, "unidentified")
    assert reading.picture
    assert msgspec.json.decode(msgspec.json.encode(reading), type=PageReading) == reading


def test_three_corners_are_enough_and_two_are_raised(exam):
    sheet = cover(exam.sheet(), exam.plan, exam.plan.corners[0])
    assert_read(exam.read(sheet))
    assert exam.read(cover(sheet, exam.plan, exam.plan.corners[2])).status == "unreadable"
    assert exam.read(cover(sheet, exam.plan, exam.plan.code)).status == "unreadable"


def test_mirrored_and_foreign_sheets_are_raised(exam):
    assert "mirror" in exam.read(ImageOps.mirror(exam.sheet())).reason
    assert exam.read(ImageOps.mirror(cover(exam.sheet(), exam.plan, exam.plan.code))).status == "unreadable"
    assert read_picture(exam.sheet(), exam.plan, "OTHER").status == "other exam"


@pytest.mark.parametrize("torn", [False, True])
def test_two_sheets_in_one_picture_are_raised(exam, torn):
    other = filled_sheet(exam.folder, "2", {})
    both = np.hstack([exam.sheet(), cover(other, exam.plan, exam.plan.code) if torn else other])
    reading = exam.read(Image.fromarray(both))
    assert (reading.status, reading.answers) == ("unreadable", ())


def test_later_sheets_and_named_copies(tmp_path):
    (tmp_path / "class.csv").write_text("id,name\n1,Zoë Muñoz\n", encoding="utf-8")
    long = Exam(tmp_path / "exam", (Section(questions=70),), roster=str(tmp_path / "class.csv"), spares=1)
    first = long.read(filled_sheet(long.folder, "1", {1: "B"}))
    assert (said(first), first.student_id) == ({1: "B"}, None)
    torn = long.read(cover(filled_sheet(long.folder, "1", {70: "C"}, sheet=1), long.plan, long.plan.code))
    assert (torn.status, torn.sheet, said(torn)) == ("unidentified", 1, {70: "C"})
