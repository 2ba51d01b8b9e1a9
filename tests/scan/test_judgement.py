"""Marks that can only be judged against the rest of their sheet."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from PIL import Image, ImageChops, ImageDraw, ImageFilter
from scanned_exam import ANSWERS, STUDENT, assert_read, said
from synthetic_scans import bubbles_for, filled_sheet, mark

DPI = 200


def tinted(exam, sheet, question, label, grey):
    """Pencil darkens the print beneath it."""
    layer = Image.new("L", sheet.size, 255)
    exam.mark(layer, question, label, "fill", grey)
    return ImageChops.multiply(sheet, layer)


def scanned(sheet):
    return sheet.rotate(1.3, Image.BILINEAR, fillcolor=255).filter(ImageFilter.GaussianBlur(0.6))


def pixel(exam, question, label):
    (bubble,) = bubbles_for(exam.plan, {question: label})
    return np.array([bubble.x, exam.plan.paper[1] - bubble.y]) * DPI / 72


@settings(max_examples=8)
@given(st.integers(155, 190), st.integers(195, 215), st.sampled_from("ABCD"))
def test_a_pale_mark_in_black_and_white_is_not_a_blank(exam, threshold, grey, label):
    sheet = scanned(tinted(exam, exam.sheet(dpi=DPI), 5, label, grey))
    read = said(exam.read(sheet.point(lambda value: 255 * (value > threshold))))
    assert read[5] == "?"
    assert all(read.get(question) in ("?", ANSWERS.get(question)) for question in range(1, 11))


def test_a_dithered_erasure_is_not_a_tick(exam):
    sheet = scanned(tinted(exam, exam.sheet(dpi=DPI), 5, "B", 228))
    assert said(exam.read(sheet.convert("1").convert("L"))) == ANSWERS | {5: "?"}


@pytest.mark.parametrize(("style", "grey"), [("slash", 40), ("fill", 192)])
def test_an_odd_mark_counts_only_as_a_habit(exam, style, grey):
    assert_read(exam.read(exam.sheet(style=style, grey=grey)))
    sheet = exam.sheet()
    exam.mark(sheet, 5, "C", style, grey)
    assert said(exam.read(sheet)) == ANSWERS | {5: "?"}


def test_a_poor_erasure_alone_in_its_row_is_raised(exam):
    assert said(exam.read(tinted(exam, exam.sheet(), 5, "A", 160))) == ANSWERS | {5: "?"}


def test_no_blank_is_trusted_where_the_answers_barely_show(exam):
    assert set(said(exam.read(exam.sheet(style="outline", grey=90))).items()) == {(each, "?") for each in range(1, 11)}


def test_a_short_cross_over_a_fill_is_raised(exam):
    sheet, (x, y) = exam.sheet(dpi=DPI), pixel(exam, 3, "B")
    for slope in (-21, 21):
        ImageDraw.Draw(sheet).line([x - 21, y - slope, x + 21, y + slope], fill=40, width=3)
    assert said(exam.read(sheet)) == ANSWERS | {3: "?"}


@pytest.mark.parametrize(("width", "passed_over"), [(2, True), (7, True), (18, False)])
def test_a_streak_is_never_an_answer(exam, width, passed_over):
    sheet, (x, y) = exam.sheet(dpi=DPI), pixel(exam, 1, "B")
    ImageDraw.Draw(sheet).line([x, y - 40, x, pixel(exam, 5, "B")[1] + 35], fill=50, width=width)
    read = said(exam.read(sheet))
    assert (read == ANSWERS) == passed_over
    assert all(text in ("?", ANSWERS.get(question)) for question, text in read.items())


@pytest.mark.parametrize(("dpi", "grey", "aside"), [(150, 0, -3), (200, 0, 0), (200, 190, 9), (300, 120, 4.5)])
@pytest.mark.parametrize("deskewed", [False, True])
def test_a_hairline_down_a_skewed_scan_is_passed_over(exam, dpi, grey, aside, deskewed):
    """It runs through single choices, a select-all row, a filled circle and a minus sign."""
    sheet = exam.sheet(dpi=dpi).rotate(1.2, Image.BILINEAR, fillcolor=255)
    x = round((pixel(exam, 7, "B")[0] * 72 / DPI + aside) * dpi / 72)
    ImageDraw.Draw(sheet).line([x, 0, x, sheet.height], fill=grey)
    assert_read(exam.read(scanned(sheet) if deskewed else sheet))


def test_an_erasure_as_dark_as_pencil_is_raised_among_darker_marks(exam):
    sheet = exam.sheet(grey=25)
    exam.mark(sheet, 5, "B", "fill", 110)
    assert said(exam.read(sheet)) == ANSWERS | {5: "?"}


def test_an_erasure_that_black_and_white_turns_nearly_solid_is_raised(exam):
    sheet = exam.sheet(dpi=DPI)
    exam.mark(sheet, 5, "B", "fill", 122)
    grainy = np.asarray(sheet) + np.random.default_rng(1).normal(0, 8, sheet.size[::-1])
    reading = exam.read(Image.fromarray(grainy > 128).convert("L"))
    assert "erased" in str(reading.answers[4].doubt)
    assert [said(reading)[question] for question in (1, 2, 3, 4, 6)] == ["A", "D", "B", "C", "A"]


def test_a_row_that_is_struck_out_is_raised(exam):
    sheet, (x, y) = exam.sheet(dpi=DPI), pixel(exam, 3, "A")
    ImageDraw.Draw(sheet).line([x - 32, y, pixel(exam, 3, "D")[0] + 32, y], fill=40, width=3)
    assert said(exam.read(sheet))[3] == "?"


@pytest.mark.parametrize(("student", "column", "raised"), [(STUDENT, 4, True), (STUDENT, 7, False), ("", 0, False)])
def test_a_trace_in_an_id_matters_only_where_it_could_be_a_digit(exam, student, column, raised):
    sheet = filled_sheet(exam.folder, "1", ANSWERS, student)
    trace = filled_sheet(exam.folder, "1", {}, " " * column + "5", grey=232)
    read = exam.read(ImageChops.darker(sheet, trace)).student_id
    assert (read.text, bool(read.doubt)) == (student, raised)


def test_a_tick_between_two_circles_is_not_a_neat_fills_overflow(exam):
    sheet = exam.sheet()
    exam.mark(sheet, 7, "C", "beside")
    assert said(exam.read(sheet)) == ANSWERS | {7: "?"}


@pytest.mark.parametrize("ticked", [True, False])
def test_a_tick_squeezed_before_a_digit_is_raised_and_round_overflow_is_not(exam, ticked):
    sheet = exam.sheet(dpi=DPI)
    tens, units = sorted(bubbles_for(exam.plan, {9: "77"}), key=lambda digit: digit.x)
    if ticked:
        mark(sheet, exam.plan, tens, "beside")
    else:
        mark(sheet, exam.plan, replace(units, x=units.x - 3))
    assert said(exam.read(scanned(sheet))) == ANSWERS | {9: "?" if ticked else "7"}


def test_a_tick_half_buried_in_a_filled_digit_is_raised(exam):
    sheet = exam.sheet(dpi=DPI)
    tens = min(bubbles_for(exam.plan, {9: "77"}), key=lambda digit: digit.x)
    mark(sheet, exam.plan, replace(tens, x=tens.x + 1.2), "beside")
    assert said(exam.read(scanned(sheet))) == ANSWERS | {9: "?"}


def test_a_blotch_among_fills_is_not_a_tick(exam):
    sheet, (x, y) = exam.sheet(dpi=DPI), pixel(exam, 5, "C")
    for across in (-9, 0, 9):
        ImageDraw.Draw(sheet).line([x + across, y - 14, x + across, y + 14], fill=100, width=5)
    assert said(exam.read(sheet)) == ANSWERS | {5: "?"}


def test_upright_strokes_are_not_a_streak(exam):
    sheet = exam.sheet({}, dpi=DPI)
    for question in (1, 2, 4, 6):
        x, y = pixel(exam, question, "B")
        ImageDraw.Draw(sheet).line([x, y - 30, x, y + 30], fill=40, width=3)
    assert {said(exam.read(sheet)).get(question) for question in (1, 2, 4, 6)} <= {"B", "?"}
