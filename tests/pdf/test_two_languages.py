"""How a paper in two languages is set, and how a question goes over the page in large print."""

import json

import pypdfium2 as pdfium
import pytest

BLUEPRINT = """
duration = "1 hour"
instructions.en = "Closed book."
instructions.ar = "ممنوع"
seed = 5
lang = "en+ar"
shuffle = false
ask = ["check-shape-table", { template = "max-pool-grid", form = "boxes" }, "layer-table", "explain-missing-relu"]
"""


@pytest.fixture
def printed(quizgen, tmp_path):
    """Prints the exam, and gives the text layer of each page."""

    def pages(*options):
        (tmp_path / "exam.toml").write_text(BLUEPRINT, encoding="utf-8")
        quizgen("exam", tmp_path / "exam.toml", "--out", tmp_path / "out", *options)
        return [page.get_textpage() for page in pdfium.PdfDocument(tmp_path / "out" / "exam.pdf")]

    return pages


def text_of(*pages):
    return " ".join(" ".join(page.get_text_range() for page in pages).split())


def is_arabic(text):
    return any("\u0600" <= letter <= "\u06ff" for letter in text)


def test_each_rule_on_the_cover_faces_its_translation(printed):
    cover, *_ = printed()
    for words in ("Closed book", "Pages:", "Mark your answers", "Where the options", "I have read"):
        start, _ = cover.search(words).get_next()
        _, bottom, _, top = cover.get_charbox(start)
        assert is_arabic(cover.get_text_bounded(300, bottom, 545, top)), words
        assert not is_arabic(cover.get_text_bounded(50, bottom, 295, top)), words


def test_a_table_whose_cells_differ_only_in_style_is_printed_once(printed):
    assert text_of(*printed()).count("max pool ") == 1


def test_a_row_of_the_layer_table_names_its_layer_once(printed):
    (page,) = [text for text in map(text_of, printed()) if "conv1" in text]
    assert (page.count("flatten"), page.count("pool"), page.count("conv2")) == (1, 1, 1)
    assert "dense, " not in page and " units" in page


def test_an_arabic_copy_has_its_duration_and_its_layers_in_arabic(printed):
    cover, *pages = map(text_of, printed("--lang", "ar"))
    (page,) = [text for text in pages if "conv1" in text]
    assert "60" in cover and "hour" not in cover
    assert "stride 2" in page and "filters" not in page and "units" not in page


def test_a_grid_has_one_spare_row_and_column_and_says_so_beside_them(printed, tmp_path):
    pages = printed()
    (copy,) = json.loads((tmp_path / "out" / "manifest.json").read_bytes())["copies"]
    boxes = [box for box in copy["boxes"] if box["question"] == 2]
    assert (len({box["y"] for box in boxes}), len({box["group"] for box in boxes})) == (3, 9)
    assert "You may not need every row and column." in text_of(pages[boxes[0]["page"]])


def test_the_key_names_the_rubric_as_a_marker_types_it(printed, tmp_path):
    printed()
    key = text_of(*[page.get_textpage() for page in pdfium.PdfDocument(tmp_path / "out" / "key.pdf")])
    assert "r1 [1] Says that" in key and "r2 [1] Names" in key


def test_a_question_that_no_page_holds_goes_on_under_its_number(printed):
    pages = list(map(text_of, printed("--large-print")))
    (start,) = [place for place, text in enumerate(pages) if "A student traced" in text]
    assert pages[start + 1].startswith("Question 1, continued") and "A 1 B 2 C 3 D 4" in pages[start + 1]
    (table,) = [text for text in pages if "conv1" in text]
    assert table.startswith("Question 3, continued")


def test_the_arabic_in_a_shared_table_runs_from_the_right(printed):
    (page,) = [page for page in printed() if "conv1" in text_of(page)]
    start = page.get_text_range().index("Parameters")
    _, bottom, _, _ = page.get_charbox(start)
    boxes = [(page.get_charbox(index), page.get_text_range(index, 1)) for index in range(page.count_chars())]
    below = sorted((box[0], letter) for box, letter in boxes if box[0] > 280 and bottom - 20 < box[1] < bottom - 8)
    heading = "".join(letter for _, letter in below).strip()
    assert heading.startswith("parameters") and is_arabic(heading[-1])
