"""Sheets are found and lined up however they lie, or raised."""

import pickle
import random
from itertools import combinations

import numpy as np
import pytest
from awkward_scans import SHAPES, bent, cut_short, off_the_glass, on_a_pile, photo, without_corners
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from scanned_exam import Exam, assert_read, said
from synthetic_scans import cover, filled_sheet

from quizgen.exams.set.blueprint import Section
from quizgen.exams.sheets import SheetCode
from quizgen.scan.pixels import paper_under
from quizgen.scan.reader import read_picture


@settings(max_examples=10)
@given(st.integers(0, 359), st.sampled_from([150, 200]), st.sampled_from([20, 140, 255]))
def test_any_rotation_on_any_desk(exam, angle, dpi, desk):
    reading = exam.read(exam.sheet(dpi=dpi).rotate(angle, Image.BILINEAR, expand=True, fillcolor=desk))
    assert_read(reading)
    assert reading.code == SheetCode(exam.id, "1", 0)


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
    # Readings come back from the workers by pickle.
    assert pickle.loads(pickle.dumps(reading)) == reading


@pytest.mark.parametrize("lost", [(0,), *combinations(range(4), 2)])
def test_lost_corners_need_the_code(exam, lost):
    sheet = without_corners(exam.sheet(), exam.plan, lost)
    assert_read(exam.read(sheet))
    assert exam.read(cover(sheet, exam.plan, exam.plan.code)).status == ("unreadable" if lost[1:] else "unidentified")


@pytest.mark.parametrize("shape", SHAPES)
def test_curl_and_folds(exam, shape):
    rng = random.Random(shape)
    assert_read(exam.read(photo(bent(exam.sheet(), exam.plan, rng, 5, [shape]), rng)))


@pytest.mark.parametrize("spoil", [cut_short, off_the_glass])
def test_a_scan_that_loses_an_edge(exam, spoil):
    assert_read(exam.read(spoil(exam.sheet(), exam.plan, random.Random(1))))


def test_skew_that_clips_every_corner(exam):
    assert_read(exam.read(exam.sheet().rotate(7, Image.BILINEAR, fillcolor=255)))


def test_a_steep_photo(exam):
    assert_read(exam.read(photo(exam.sheet(dpi=200), random.Random(0), 45)))


def test_the_top_of_a_pile(exam):
    assert_read(exam.read(on_a_pile(exam.sheet(), filled_sheet(exam.folder, "2", {}), exam.plan, random.Random(2))))


def with_grid_moved(exam, right, down):
    """All between the corners and below the code is moved by so many points."""
    sheet = exam.sheet()
    scale = sheet.width / exam.plan.paper[0]
    box = [round(edge * scale) for edge in (48, 165, exam.plan.paper[0] - 48, exam.plan.paper[1] - 60)]
    grid = sheet.crop(box)
    sheet.paste(255, box)
    sheet.paste(grid, (box[0] + round(right * scale), box[1] + round(down * scale)))
    return sheet


@pytest.mark.parametrize("move", [(0, 20), (0, -18), (21, 0), (-18, 0), (18, 18)])
def test_a_grid_one_row_or_column_off_is_followed(exam, move):
    assert_read(exam.read(with_grid_moved(exam, *move)))


@pytest.mark.parametrize("move", [(0, 38), (0, 56), (-40, 0), (42, 0)])
def test_a_grid_out_of_reach_is_refused(exam, move):
    assert exam.read(with_grid_moved(exam, *move)).status == "unreadable"


def test_a_lost_row_does_not_hide_a_slip(tmp_path):
    short = Exam(tmp_path / "exam", (Section(questions=4),), id_digits=0)
    sheet = cover(filled_sheet(short.folder, "1", {1: "A", 2: "B"}), short.plan, short.plan.fields[-1].area)
    moved = sheet.rotate(0, translate=(0, 20 * 150 / 72), fillcolor=255)
    sheet.paste(moved.crop((100, 600, 1100, 1400)), (100, 600))
    assert short.read(sheet).status == "unreadable"


def test_a_grid_that_is_the_same_from_either_end_is_not_read_flipped(tmp_path):
    even = Exam(tmp_path / "exam", (Section(questions=40),), id_digits=0)
    sheet = cover(filled_sheet(even.folder, "1", {1: "A"}), even.plan, even.plan.code)
    assert said(even.read(sheet)) == {1: "A"}
    assert even.read(ImageOps.flip(sheet)).status == "unreadable"


def test_arrowheads_are_not_corners(exam):
    page = Image.new("L", (1654, 2339), 255)
    for x in (500, 920):
        ImageDraw.Draw(page).polygon([(x, 1000), (x, 1026), (x + 28, 1013)], fill=0)
        ImageDraw.Draw(page).line([x - 40, 1013, x, 1013], fill=0, width=3)
    assert exam.read(page).status == "not a sheet"


def test_pale_rings(exam):
    sheet = exam.sheet().filter(ImageFilter.GaussianBlur(1)).point(lambda grey: grey * 255 / 222)
    assert_read(exam.read(sheet))


def test_a_shadow_at_the_border_is_not_ink():
    grey = np.full((40, 40), 200, "uint8")
    grey[:, :3] = 100
    assert (paper_under(grey, 6) == grey).all()


@pytest.mark.parametrize("angle", [0, 30])
def test_the_middle_of_a_sheet_is_not_a_question_page(exam, angle):
    middle = exam.sheet().crop((100, 400, 1140, 1500)).rotate(angle, Image.BILINEAR, fillcolor=255)
    assert "part of an answer sheet" in str(exam.read(middle).reason)


def test_mirrored_and_foreign_sheets_are_raised(exam):
    assert "mirror" in str(exam.read(ImageOps.mirror(exam.sheet())).reason)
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
    long = Exam(tmp_path / "exam", (Section(questions=130),), roster=str(tmp_path / "class.csv"), spares=1)
    first = long.read(filled_sheet(long.folder, "1", {1: "B"}))
    assert (said(first), first.student_id) == ({1: "B"}, None)
    torn = long.read(cover(filled_sheet(long.folder, "1", {130: "C"}, sheet=1), long.plan, long.plan.code))
    assert (torn.status, torn.sheet, said(torn)) == ("unidentified", 1, {130: "C"})
