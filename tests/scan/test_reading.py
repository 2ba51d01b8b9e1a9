"""Printed sheets, marked, spoiled and read back."""

import numpy as np
import pypdf
import pytest
from PIL import Image, ImageDraw, ImageOps
from pypdf.annotations import Ellipse
from scanned_exam import ANSWERS, STUDENT, Exam, assert_read, said
from synthetic_scans import bubbles_for, cover, filled_sheet, page_picture, save_pdf

from quizgen.exams.set.blueprint import Section
from quizgen.exams.sheets import Area
from quizgen.scan import pages
from quizgen.scan.pages import files_in, list_pages
from quizgen.scan.reader import read_page


@pytest.mark.parametrize(("style", "grey"), [("fill", 140), ("small", 40), ("tick", 40), ("cross", 40), ("cross", 110)])
def test_pencil_ticks_and_crosses(exam, style, grey):
    assert_read(exam.read(exam.sheet(style=style, grey=grey)))


@pytest.mark.parametrize(
    ("name", "mode", "dpi"),
    [
        ("a.png", "RGBA", 150),
        ("a.png", "P", 150),
        ("a.jpg", "CMYK", 150),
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
    assert_read(reading)


@pytest.mark.parametrize(("name", "dpi"), [("a.tif", 200), ("a.pdf", 300), ("a.jpg", 200), ("a.png", 400)])
@pytest.mark.parametrize("threshold", [128, 190], ids=["letters lost", "letters black"])
def test_without_greys_an_unmarked_circle_that_would_count_is_raised(exam, tmp_path, name, dpi, threshold):
    sheet = exam.sheet(dpi=dpi)
    exam.mark(sheet, 5, "B", "fill", 225)
    sheet.point(lambda grey: 255 * (grey > threshold), "L" if name == "a.jpg" else "1").save(tmp_path / name)
    (reading,) = exam.read_file(tmp_path / name)
    assert said(reading) == ANSWERS | dict.fromkeys([5, 7, 8, 9, 10], "?")
    assert (reading.answers[6].labels, reading.answers[8].text) == (("B", "D"), "7")
    assert (reading.student_id.text, str(reading.student_id.doubt)) == (STUDENT, "")


@pytest.mark.parametrize("size", [(1200, 1), (1, 1200), (1, 1), (40_000, 3), (400, 30_000), (401, 401), (2000, 400)])
@pytest.mark.parametrize("grey", [0, 255, None], ids=["black", "white", "noise"])
def test_an_odd_picture_is_no_sheet_and_no_crash(exam, size, grey):
    reading = exam.read(Image.effect_noise(size, 90) if grey is None else Image.new("L", size, grey))
    assert reading.status in ("unreadable", "not a sheet")
    assert reading.status == "not a sheet" or (reading.reason and reading.picture.startswith(b"\x89PNG"))


def test_a_dithered_scan_is_never_misread(exam):
    reading = exam.read(exam.sheet(dpi=300, grey=120).convert("1").convert("L"))
    assert_read(reading)


def test_exif_orientation_is_applied(exam, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 2
    ImageOps.mirror(exam.sheet()).save(tmp_path / "a.jpg", exif=exif)
    assert_read(*exam.read_file(tmp_path / "a.jpg"))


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
    assert (student.text, str(student.doubt)) == ("", "a column between two digits is empty")


def test_a_number_that_misses_the_units_is_raised(exam):
    assert said(exam.read(exam.sheet({9: "7 ", 10: "40"}))) == {9: "?", 10: "40"}


def test_a_sheet_with_every_circle_crossed_is_not_blank(tmp_path):
    # "None of these" would add a circle that is not crossed.
    section = Section(questions=3, form="several", exclude=("what-adds-parameters",))
    short = Exam(tmp_path / "exam", (section,), id_digits=0)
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
    found, unreadable = list_pages([*files_in(folder), tmp_path / "absent.png"])
    readings = [read_page(page, exam.plan, exam.id, show=[1]) for page in found]
    assert [each.status for each in readings] == ["sheet", "not a sheet", "sheet", "unreadable"]
    assert [each.path for each in unreadable] == [str(folder / "broken.pdf"), str(tmp_path / "absent.png")]
    assert [each.question for each in readings[0].answers if each.picture] == [1]


def test_a_tiff_that_breaks_off_is_reported(exam, tmp_path):
    path, sheet = tmp_path / "a.tif", exam.sheet()
    sheet.save(path, save_all=True, append_images=[sheet, sheet], compression="tiff_lzw")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert "damaged" in str(list_pages([path])[1][0].reason)


@pytest.mark.parametrize("name", ["a.png", "a.pdf"])
def test_the_pixel_limit(exam, tmp_path, monkeypatch, name):
    monkeypatch.setattr(pages, "MAX_PIXELS", 10**6)
    exam.sheet().save(tmp_path / name)
    assert "pixels" in str(exam.read_file(tmp_path / name)[0].reason)
