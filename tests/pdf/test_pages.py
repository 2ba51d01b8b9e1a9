"""What reaches the page, read back with PDFium."""

import pypdfium2 as pdfium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizgen.model.answer import Option
from quizgen.model.content import (
    BOLD,
    FORMULA,
    ITALIC,
    Bullets,
    Figure,
    GridPicture,
    Grids,
    Paragraph,
    Span,
    Table,
)
from quizgen.model.shapes import Label, Line, Panel, Rectangle
from quizgen.render.pdf.blocks import rows_of
from quizgen.render.pdf.document import Document
from quizgen.render.pdf.layout import A4, LETTER, Layout, PageStyle
from quizgen.render.pdf.pages import paginate
from quizgen.render.pdf.questions import option_rows
from quizgen.render.pdf.text import Typesetter
from quizgen.subjects.cnn.figures import Window, sweep_figure

FOOTER_TOP = 58


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    path = tmp_path_factory.mktemp("pdf") / "test.pdf"

    def print_groups(*groups, lang="en", style=None, draw=rows_of):
        layout = Layout(Typesetter(), style or PageStyle(), lang)
        rows = [draw(layout, group, layout.style.text_width) for group in groups]
        document = Document(path, "Test", lang)
        document.add(paginate(layout, rows, (), 10))
        document.save()
        return list(pdfium.PdfDocument(path.read_bytes()))

    return print_groups


def paragraph(text):
    """Backticks mark formulas."""
    return Paragraph(tuple(Span(part, FORMULA * (index % 2)) for index, part in enumerate(text.split("`")) if part))


def characters(page):
    """(character, left, bottom, right, top) of everything above the footer."""
    text = page.get_textpage()
    found = [
        (chr(pdfium.raw.FPDFText_GetUnicode(text, index)), *text.get_charbox(index))
        for index in range(text.count_chars())
    ]
    return [entry for entry in found if not entry[0].isspace() and entry[2] > FOOTER_TOP]


def left_to_right(page):
    return "".join(entry[0] for entry in sorted(characters(page), key=lambda entry: entry[1] + entry[3]))


def text_of(pages):
    return "".join(entry[0] for page in pages for entry in characters(page))


def assert_inside_margins(pages):
    for page in pages:
        ink = page.render(grayscale=True).to_pil().point(lambda grey: 255 * (grey < 250)).getbbox()
        assert ink[0] >= 50 and ink[1] >= 50
        assert ink[2] <= page.get_width() - 50 and ink[3] <= page.get_height() - 30


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("حجم `224 × 112 × 64` بعد", "دعب224×112×64مجح"),
        ("هو `55 − 3`.", ".55−3وه"),
        ("من `1` ثم `2`", "2مث1نم"),
        ("مع max pooling هنا", "انهmaxpoolingعم"),
        ("Twice `3` is `6`.", "Twice3is6."),
        ("وstride هو 3.25", "3.25وهstrideو"),
    ],
)
def test_arabic_runs_right_to_left_around_formulas_and_terms(printed, text, seen):
    assert left_to_right(printed([paragraph(text)], lang="ar")[0]) == seen


def test_an_arabic_name_in_an_english_line(printed):
    assert left_to_right(printed([paragraph("Name: عمر حسن, 7")])[0]).startswith("Name:")
    assert left_to_right(printed([paragraph("by عمر حسن today")])[0]) == "byنسحرمعtoday"


def test_quoted_arabic_keeps_its_order_in_an_english_line(printed):
    # PDFium reports a quotation mark beside Arabic as its mirror image.
    assert left_to_right(printed([paragraph("A: Chose “نوع Dense هنا”")])[0])[:-1] == "A:Chose“انهDenseعون"


def test_arabic_wraps_in_reading_order(printed):
    page = printed([paragraph(" ".join(f"كلمة `{number}`" for number in [1, *[5] * 40, 9]))], lang="ar")[0]
    first, last = (next(entry for entry in characters(page) if entry[0] == digit) for digit in "19")
    assert first[2] > last[2] + 10
    assert first[1] > 500


def test_arabic_letters_join():
    shaper = Typesetter().shaper
    assert shaper.word("ببب", 0, True)[0] < 2.2 * shaper.word("ب", 0, True)[0]


def test_arabic_is_searchable(printed):
    page = printed([paragraph("يصغّر التجميع كل الخلايا")], lang="ar")[0]
    assert "التجميع" in page.get_textpage().get_text_range()


@pytest.mark.parametrize("style", [0, BOLD, ITALIC, BOLD | ITALIC])
def test_other_alphabets_and_symbols_print_whole(printed, style):
    text = "Nguyễn Zoë Muñoz Жанна αβ ⌊7/2⌋ x∈ℝ S<F & P>0 (a\\b) office"
    assert text_of(printed([Paragraph((Span(text, style),))])) == text.replace(" ", "")


@pytest.mark.parametrize("lang", ["en", "ar"])
@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("من نوع CNN توضع طبقة.", ".ةقبطعضوتCNNعوننم"),
        ("ReLU هي دالة من CNN هنا", "انهCNNنمةلاديهReLU"),
        ("Why is the word علم used here?", "Whyisthewordملعusedhere?"),
    ],
)
def test_a_paragraph_runs_as_its_text_does_in_any_language(printed, text, seen, lang):
    assert left_to_right(printed([paragraph(text)], lang=lang)[0]) == seen


@settings(max_examples=25)
@given(st.lists(st.text("abcW019×(", min_size=1, max_size=150), min_size=1, max_size=8), st.sampled_from([0, FORMULA]))
def test_wrapping_loses_nothing_and_stays_in_the_margins(printed, words, style):
    pages = printed([Paragraph((Span(" ".join(words), style),))])
    assert text_of(pages) == "".join(words)
    assert_inside_margins(pages)


@pytest.mark.parametrize("lang", ["en", "ar"])
@pytest.mark.parametrize("style", [PageStyle(A4), PageStyle(LETTER, 18)])
@pytest.mark.parametrize(
    ("block", "sevens"),
    [
        (Grids((GridPicture((("7",) * 40,) * 3),)), 120),
        (Grids((GridPicture((("7",) * 2,) * 80),)), 160),
        (Table(((Span("head"),),) * 30, (((Span("x 7 long"),),) * 30,)), 30),
        (Table(((Span("head"),),), (((Span("7"),),),) * 120), 120),
        (Bullets(((Span("7 and so on"),),) * 150), 150),
    ],
)
def test_oversized_blocks_are_never_clipped(printed, block, sevens, style, lang):
    pages = printed([block], lang=lang, style=style)
    assert text_of(pages).count("7") == sevens
    assert pages[0].get_size() == pytest.approx(style.paper, abs=0.01)
    assert_inside_margins(pages)


def test_a_group_is_not_split_across_pages(printed):
    groups = [[paragraph(letter)] * count for letter, count in zip("abcd", (20, 20, 40, 3), strict=True)]
    assert [text_of([page]) for page in printed(*groups)] == ["a" * 20, "b" * 20, "c" * 40, "d" * 3]


def test_overlapping_windows_each_get_a_copy_of_the_source(printed):
    windows = tuple(Window(top, left, 2, 2, f"sum{top}{left}") for top in (0, 1) for left in (0, 1))
    text = text_of(printed([sweep_figure((("9",) * 3,) * 3, (("8", "8"),) * 2, windows)]))
    assert (text.count("9"), text.count("8"), text.count("3")) == (36, 4, 3)
    assert all(window.working in text for window in windows)


def test_free_shapes_are_drawn_where_they_are_put(printed):
    shapes = (Rectangle(0, 0, 1, 1, shaded=True), Line((1, 0.5), (2, 0.5), arrow=True), Label((2.5, 0.5), "7"))
    (page,) = printed([Figure((Panel((("", "", ""),), shapes, ruled=False),), ("7",))])
    ((_, left, bottom, right, top),) = characters(page)
    cell, picture = 2.3 * 10.5, page.render(4, grayscale=True).to_pil()
    assert (left + right) / 2 == pytest.approx(54 + 2.5 * cell, abs=1)
    middle = page.get_height() - (bottom + top) / 2
    greys = [picture.getpixel((4 * (54 + x * cell), 4 * middle)) for x in (0.5, 1.85, 2.1)]
    assert greys == pytest.approx([235, 0, 255], abs=5)


@pytest.mark.parametrize(("words", "columns"), [(1, 4), (7, 2), (30, 1)])
def test_options_line_up_in_as_many_columns_as_fit(printed, words, columns):
    options = [Option(label, label, paragraph("Z" + "word " * words), False) for label in "ABCD"]
    page = printed(options, draw=option_rows)[0]
    assert len({round(entry[1]) for entry in characters(page) if entry[0] == "Z"}) == columns
