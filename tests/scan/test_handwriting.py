"""Answers that are written but not marked."""

import pytest
from PIL import ImageDraw, ImageFilter
from scanned_exam import ANSWERS, STUDENT, assert_read, said
from synthetic_scans import DPI, bubbles_for

from quizgen.exams.sheets import GRID_TITLE, WRITE_IN


def write(exam, sheet, x, y, text, grey=90):
    scale = DPI / 72
    place = x * scale, (exam.plan.paper[1] - y) * scale
    ImageDraw.Draw(sheet).text(place, text, fill=grey, anchor="mm", font_size=17 * scale)


def write_in_boxes(exam, sheet, question, text):
    area = next((field.area for field in exam.plan.fields if field.question == question), exam.plan.id_area)
    for digit in bubbles_for(exam.plan, {question: text}, "" if question else text):
        write(exam, sheet, digit.x, area.top - GRID_TITLE - WRITE_IN / 2, digit.label)


def read(exam, sheet):
    return exam.read(sheet.filter(ImageFilter.GaussianBlur(0.7)))


def test_digits_that_are_written_and_marked_are_read(exam):
    sheet = exam.sheet()
    write_in_boxes(exam, sheet, 9, ANSWERS[9])
    write_in_boxes(exam, sheet, 0, STUDENT)
    assert_read(read(exam, sheet))


@pytest.mark.parametrize(("marked", "written"), [("", "7"), ("", "1"), ("7", "17"), ("7", "-7")])
def test_a_digit_that_is_only_written_is_raised(exam, marked, written):
    sheet = exam.sheet(ANSWERS | {9: marked})
    write_in_boxes(exam, sheet, 9, written)
    reading = read(exam, sheet)
    assert said(reading) == ANSWERS | {9: "?"}
    assert "its box is written in" in str(reading.answers[8].doubt)


def test_an_id_whose_last_digit_is_only_written_is_raised(exam):
    sheet = exam.sheet()
    write_in_boxes(exam, sheet, 0, STUDENT + "5")
    assert str(read(exam, sheet).student_id.doubt).startswith("column 5: its box is written in")


@pytest.mark.parametrize(("question", "expected"), [(5, "?"), (4, "C")])
@pytest.mark.parametrize("away", [14, 18])
def test_a_letter_beside_a_row_matters_only_if_the_row_is_blank(exam, question, expected, away):
    sheet, (last,) = exam.sheet(), bubbles_for(exam.plan, {question: "D"})
    write(exam, sheet, last.x + away, last.y, "C")
    assert said(read(exam, sheet)) == ANSWERS | {question: expected}


@pytest.mark.parametrize("lean", [0, 0.045])
@pytest.mark.parametrize("through", ["a box", "all boxes", "a row's end"])
def test_a_scanners_streak_is_not_writing(exam, through, lean):
    sheet, (last,) = exam.sheet(), bubbles_for(exam.plan, {5: "D"})
    grid, box = exam.plan.id_area, exam.plan.id_grid[-1]
    x, y = (last.x + 15, last.y) if through == "a row's end" else (box.x, grid.top - GRID_TITLE - WRITE_IN / 2)
    across, up = (900, 900 * lean) if through == "all boxes" else (900 * lean, 900)
    ends = [(x + side * across, exam.plan.paper[1] - y + side * up) for side in (-1, 1)]
    code = sheet.crop(top := (0, 0, sheet.width, 2 * DPI))
    ImageDraw.Draw(sheet).line([each * DPI / 72 for end in ends for each in end], fill=70, width=2)
    sheet.paste(code, top)
    assert_read(read(exam, sheet))
