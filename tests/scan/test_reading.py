"""Printed sheets, marked, spoiled and read back."""

import msgspec
import numpy as np
import pypdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps
from pypdf.annotations import Ellipse
from synthetic_scans import bubbles_for, cover, filled_sheet, mark, page_picture, save_pdf

from quizgen.app.exam_plan import plan_exam
from quizgen.app.publish import publish
from quizgen.exams.blueprint import Blueprint, Section
from quizgen.exams.manifest import read_manifest
from quizgen.exams.sheets import Area, SheetCode
from quizgen.scan import pages
from quizgen.scan.pages import list_pages
from quizgen.scan.reader import read_page, read_picture
from quizgen.scan.readings import PageReading

ANSWERS = {1: "A", 2: "D", 3: "B", 4: "C", 6: "A", 7: "BD", 9: "7"}
STUDENT = "0429"


class Exam:
    def __init__(self, folder, sections, **settings):
        plan, seats, _ = plan_exam(Blueprint(sections=sections, seed=1, **settings))
        publish(plan, seats, folder)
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


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    sections = Section(questions=6), Section(questions=2, form="several"), Section(questions=2, form="number")
    return Exam(tmp_path_factory.mktemp("scan") / "exam", sections, copies=2)


def said(reading):
    told = {each.question: "?" if each.doubt else each.text + "".join(each.labels) for each in reading.answers}
    return {question: text for question, text in told.items() if text}


def assert_read(reading, status="sheet"):
    assert (reading.status, said(reading)) == (status, ANSWERS), reading.reason
    assert (reading.student_id.text, reading.student_id.doubt) == (STUDENT, "")


@settings(max_examples=10)
@given(st.integers(0, 359), st.sampled_from([150, 200]), st.sampled_from([20, 140, 255]))
def test_any_rotation_on_any_desk(exam, angle, dpi, desk):
    reading = exam.read(exam.sheet(dpi=dpi).rotate(angle, Image.BILINEAR, expand=True, fillcolor=desk))
    assert_read(reading)
    assert reading.code == SheetCode(exam.id, "1", 0)


@pytest.mark.parametrize(("style", "grey"), [("fill", 140), ("tick", 40), ("cross", 40), ("cross", 110)])
def test_pencil_ticks_and_crosses(exam, style, grey):
    assert_read(exam.read(exam.sheet(style=style, grey=grey)))


def test_curled_paper(exam):
    flat = np.asarray(exam.sheet())
    rows = [np.roll(row, round(7 * np.sin(np.pi * index / len(flat)))) for index, row in enumerate(flat)]
    assert_read(exam.read(Image.fromarray(np.array(rows))))


@pytest.mark.parametrize(
    ("name", "mode", "dpi"),
    [
        ("a.png", "RGBA", 150),
        ("a.png", "P", 150),
        ("a.jpg", "CMYK", 150),
        ("a.tif", "1", 200),
        ("a.pdf", "1", 300),
        ("a.pdf", "RGB", 150),
        ("a.jpg", "L", 600),
        ("a.tif", "I;16", 150),
    ],
)
def test_file_formats(exam, tmp_path, name, mode, dpi):
    sheet = exam.sheet(dpi=dpi)
    deep = mode == "I;16"
    saved = (
        Image.fromarray(np.asarray(sheet, "uint16") * 257) if deep else sheet.convert(mode, dither=Image.Dither.NONE)
    )
    saved.save(tmp_path / name)
    (reading,) = exam.read_file(tmp_path / name)
    # Black and white can wipe out a light mark, so its blanks are raised.
    assert said(reading) == ANSWERS | (dict.fromkeys([5, 8, 10], "?") if mode == "1" else {})
    assert reading.student_id.text == STUDENT


def test_a_dithered_scan_is_never_misread(exam):
    reading = exam.read(exam.sheet(dpi=300, grey=120).convert("1").convert("L"))
    assert_read(reading)


def test_exif_orientation_is_applied(exam, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 2
    ImageOps.mirror(exam.sheet()).save(tmp_path / "a.jpg", exif=exif)
    assert_read(*exam.read_file(tmp_path / "a.jpg"))


def test_only_sheets_count_among_the_pages_of_the_exam(exam):
    readings = exam.read_file(exam.folder / "exam.pdf")
    sheets = [page for copy in exam.manifest.copies for page in copy.sheet_pages]
    assert [index for index, each in enumerate(readings) if each.status != "not a sheet"] == sheets
    assert [(readings[page].status, said(readings[page])) for page in sheets] == [("sheet", {})] * len(sheets)


@pytest.mark.parametrize("scanned", [False, True])
def test_annotations_are_marks(exam, tmp_path, scanned):
    source, page = exam.folder / "exam.pdf", exam.manifest.copies[0].sheet_pages[0]
    if scanned:
        save_pdf([page_picture(exam.folder, page)], tmp_path / "scan.pdf")
        source, page = tmp_path / "scan.pdf", 0
    writer = pypdf.PdfWriter()
    writer.add_page(pypdf.PdfReader(source).pages[page])
    for each in bubbles_for(exam.plan, ANSWERS, STUDENT):
        writer.add_annotation(0, Ellipse((each.x - 7, each.y - 7, each.x + 7, each.y + 7), interior_color="202080"))
    writer.write(tmp_path / "marked.pdf")
    assert_read(*exam.read_file(tmp_path / "marked.pdf"))


@pytest.mark.parametrize("how", [("fill", 205), ("fill", 232), ("dot",), ("around",), ("beside",), ("tick", 190)])
def test_an_unclear_mark_is_not_a_blank(exam, how):
    sheet = exam.sheet()
    exam.mark(sheet, 5, "D", *how)
    reading = exam.read(sheet)
    assert said(reading)[5] == "?"
    assert reading.answers[4].picture.startswith(b"\x89PNG")


@pytest.mark.parametrize(("grey", "result"), [(40, "?"), (180, "?"), (238, "A")])
def test_a_second_mark_is_raised_unless_well_erased(exam, grey, result):
    sheet = exam.sheet()
    exam.mark(sheet, 1, "C", "fill", grey)
    assert said(exam.read(sheet)) == ANSWERS | {1: result}


def test_a_filled_circle_that_is_crossed_out_is_raised(exam):
    sheet, (bubble,) = exam.sheet(), bubbles_for(exam.plan, {3: "B"})
    x, y = np.array([bubble.x, exam.plan.paper[1] - bubble.y]) * 150 / 72
    for slope in (-20, 20):
        ImageDraw.Draw(sheet).line([x - 20, y - slope, x + 20, y + slope], fill=40, width=2)
    assert said(exam.read(sheet)) == ANSWERS | {3: "?"}


def test_a_mark_lost_in_glare_is_not_a_blank(exam):
    (bubble,) = bubbles_for(exam.plan, {3: "B"})
    assert said(exam.read(cover(exam.sheet(), exam.plan, Area(bubble.x - 7, bubble.y - 7, 14, 14))))[3] == "?"


def test_a_gap_in_an_id_is_raised(exam):
    student = exam.read(filled_sheet(exam.folder, "1", {}, "04 9")).student_id
    assert (student.text, student.doubt) == ("", "a column between two digits is empty")


def test_a_number_that_misses_the_units_is_raised(exam):
    assert said(exam.read(exam.sheet({9: "7 ", 10: "40"}))) == {9: "?", 10: "40"}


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


def test_a_sheet_with_every_circle_crossed_is_not_blank(tmp_path):
    short = Exam(tmp_path / "exam", (Section(questions=3, form="several"),), id_digits=0)
    reading = short.read(filled_sheet(short.folder, "1", dict.fromkeys([1, 2, 3], "ABCD"), style="cross"))
    assert reading.reason or said(reading) == dict.fromkeys([1, 2, 3], "?")


def test_a_fax_with_oblong_pixels(exam, tmp_path):
    sheet = exam.sheet(dpi=200)
    sheet.resize((sheet.width, sheet.height // 2)).save(tmp_path / "fax.tif", dpi=(200, 100))
    assert_read(*exam.read_file(tmp_path / "fax.tif"))


def test_a_damaged_file_does_not_stop_the_rest(exam, tmp_path):
    folder, sheet = tmp_path / "pile", exam.sheet()
    folder.mkdir()
    sheet.save(folder / "2.tif", save_all=True, append_images=[Image.new("L", sheet.size, 250), sheet])
    sheet.save(folder / "10.jpg")
    (folder / "10.jpg").write_bytes((folder / "10.jpg").read_bytes()[:20_000])
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    (folder / ".DS_Store").write_bytes(b"")
    found, unreadable = list_pages([folder, tmp_path / "absent.png"])
    readings = [read_page(page, exam.plan, exam.id, show=[1]) for page in found]
    assert [each.status for each in readings] == ["sheet", "not a sheet", "sheet", "unreadable"]
    assert [each.path for each in unreadable] == [str(folder / "broken.pdf"), str(tmp_path / "absent.png")]
    assert readings[0].digest == readings[2].digest != readings[1].digest
    assert [each.question for each in readings[0].answers if each.picture] == [1]


def test_a_tiff_that_breaks_off_is_reported(exam, tmp_path):
    path, sheet = tmp_path / "a.tif", exam.sheet()
    sheet.save(path, save_all=True, append_images=[sheet, sheet], compression="tiff_lzw")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert "damaged" in list_pages([path])[1][0].reason


@pytest.mark.parametrize("name", ["a.png", "a.pdf"])
def test_the_pixel_limit(exam, tmp_path, monkeypatch, name):
    monkeypatch.setattr(pages, "MAX_PIXELS", 10**6)
    exam.sheet().save(tmp_path / name)
    assert "pixels" in exam.read_file(tmp_path / name)[0].reason
