"""Answers that are written in the booklet, read back from the rendered pages of real exams."""

import csv
import json
import shutil
from collections import Counter
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pytest
import zxingcpp
from msgspec.structs import replace
from PIL import ImageDraw
from synthetic_scans import filled_sheet, page_picture, save_pdf

from quizgen.exams.booklet import SPARE_NUMBER, PageCode, code_area, corner_marks, decode_page_code, encode_page_code
from quizgen.exams.manifest import read_manifest
from quizgen.exams.print.exam_files import publish
from quizgen.exams.set.blueprint import Blueprint, Section
from quizgen.exams.set.plan import plan_exam
from quizgen.exams.sheets import SheetCode, decode_code, encode_code
from quizgen.render.pdf.booklet import bound, spare_body
from quizgen.render.pdf.boxes import gap
from quizgen.render.pdf.document import Document
from quizgen.render.pdf.layout import A4, Layout, PageStyle
from quizgen.render.pdf.text import Typesetter
from quizgen.scan.reader import read_picture

BANKS = Path(__file__).parents[1] / "banks"
SCALE = 3
MILLIMETRE = 72 / 25.4
EVERY_KIND = ("garden", "water", "seasons", "capitals", "planets", "conv-gaps", "conv-table", "repayments", "square")
GRIDS = ("square", "wide-grid")
SQUARE = """---
id: square
given:
  a: integer(2, 9)
answer: grid([[a, 2 * a], [3 * a, 4 * a]])
---
# Question
Multiply `1 2; 3 4` by {{ a }}.
"""


def table_template(name, rows, columns, label="Row", above=""):
    """A table of blanks under some wording. Its header is on line 9 of the file."""
    cells = [[f"c{row}x{column}" for column in range(columns)] for row in range(rows)]
    steps = ", ".join(f"{cell}: a + {place}" for place, cell in enumerate(each for row in cells for each in row))
    lines = [
        f"| {label} {number} |" + "".join(f" {{{{ {cell} | blank }}}} |" for cell in row)
        for number, row in enumerate(cells)
    ]
    header = "| Heading |" + " Sum |" * columns + "\n" + "|---" * (columns + 1) + "|\n"
    front = f"---\nid: {name}\ngiven: {{a: 'integer(100, 800)'}}\nsteps: {{{steps}}}\n---\n"
    return f"{front}# Question\nCount on from {{{{ a }}}}.{above}\n\n{header}" + "\n".join(lines) + "\n"


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bank")
    for name in ("kinds", "blanks"):
        shutil.copytree(BANKS / name, folder / name)
    own = {
        "square": SQUARE,
        "wide-grid": SQUARE.replace("square", "wide-grid").replace(
            "[a, 2 * a], [3 * a, 4 * a]", "[a, a, a, a, 1000 * a], [a, a, a, a, a]"
        ),
        "shrunk": table_template("shrunk", 16, 1, above=" Take care." * 65),
        "tall": table_template("tall", 45, 2),
        "folded": table_template("folded", 3, 5, label="A long description"),
        "after-text": table_template("after-text", 12, 1, above="\n\nRead on." * 30 + "\n\nNow fill it in."),
    }
    for name, text in own.items():
        (folder / f"{name}.md").write_text(text, encoding="utf-8")
    return folder


class Printed:
    """An exam of one copy, with a section for each template."""

    def __init__(self, folder, bank, templates, **settings):
        sections = [
            Section(questions=1, templates=(name,), form="boxes" if name in GRIDS else None) for name in templates
        ]
        blueprint = Blueprint(sections=tuple(sections), banks=(str(bank),), seed=1, **settings)
        plan, recipients, _ = plan_exam(blueprint)
        publish(plan, recipients, folder)
        self.folder, self.manifest = folder, json.loads((folder / "manifest.json").read_bytes())
        self.copy = self.manifest["copies"][0]
        self.boxes, self.spaces = self.copy.get("boxes", []), self.copy.get("spaces", [])
        self.pages = list(pdfium.PdfDocument(folder / "exam.pdf"))

    def text(self, name):
        return " ".join(map(text_of, pdfium.PdfDocument(self.folder / name)))


def text_of(page):
    return " ".join(page.get_textpage().get_text_range().split())


def assert_places_are_printed(exam):
    """Each box has a pale line on all four sides and nothing inside, and its page has the marks and its own code."""
    for number in {place["page"] for place in (*exam.boxes, *exam.spaces)}:
        page = exam.pages[number]
        grey, paper = np.asarray(page.render(scale=SCALE, grayscale=True).to_pil().convert("L")), page.get_size()

        def patch(left, bottom, right, top, grey=grey, paper=paper):
            rows = slice(round((paper[1] - top) * SCALE), round((paper[1] - bottom) * SCALE))
            return grey[rows, round(left * SCALE) : round(right * SCALE)]

        for place in [each for each in (*exam.boxes, *exam.spaces) if each["page"] == number]:
            left, bottom = place["x"], place["y"]
            right, top = left + place["width"], bottom + place["height"]
            assert left >= 53.5 and right <= paper[0] - 53.5 and bottom > code_area(paper).top + 5
            sides = [patch(left + 2, bottom - 0.7, right - 2, bottom + 0.7).min(axis=0)]
            inside = patch(left + 1, bottom + 1, right - 1, top - 1)
            if place in exam.boxes:
                sides.append(patch(left + 2, top - 0.7, right - 2, top + 0.7).min(axis=0))
                sides += [patch(x - 0.7, bottom + 2, x + 0.7, top - 2).min(axis=1) for x in (left, right)]
                assert inside.min() == 255, place
            assert inside.min() > 120 and all(side.min() > 120 and side.max() < 220 for side in sides), place
        for mark in corner_marks(paper):
            around = patch(mark.x - 4, mark.y - 4, mark.x + mark.width + 4, mark.top + 4) < 128
            assert np.argwhere(around).mean(axis=0) == pytest.approx(np.array(around.shape) / 2 - 0.5, abs=1.2)
            assert around.sum() == pytest.approx(np.pi * (SCALE * mark.width / 2) ** 2, rel=0.05)
        staple, edge = round(25 * MILLIMETRE * SCALE), round(9 * MILLIMETRE * SCALE)
        triangle = np.add.outer(np.arange(staple), np.arange(staple)) < staple
        assert grey[:staple, :staple][triangle].min() == grey[:staple, ::-1][:, :staple][triangle].min() == 255
        assert (grey < 255).sum() == (grey[edge:-edge, edge:-edge] < 255).sum()
        (code,) = zxingcpp.read_barcodes(grey)
        assert decode_page_code(code.text) == PageCode(exam.manifest["exam_id"], "1", number)
        assert code.text in text_of(page) and f"{number + 1}" in text_of(page)
        corner, area = code.position.top_left, code_area(paper)
        assert (corner.x / SCALE, paper[1] - corner.y / SCALE) == pytest.approx((area.x, area.top), abs=1)


@pytest.mark.parametrize(
    ("lang", "paper", "large_print"),
    [("en", "a4", False), ("ar", "letter", False), ("en+ar", "letter", False), ("ar", "a4", True)],
)
def test_the_manifest_says_where_every_answer_is_written(tmp_path, bank, lang, paper, large_print):
    exam = Printed(tmp_path, bank, EVERY_KIND, lang=lang, paper=paper, large_print=large_print)
    assert_places_are_printed(exam)
    assert all(box["width"] > 6.7 * MILLIMETRE and box["height"] > 8.7 * MILLIMETRE for box in exam.boxes)
    printed = read_manifest(tmp_path / "manifest.json").copies[0].questions
    asked = {(number, part.id) for number, each in enumerate(printed, 1) for part in each.booklet}
    runs = [(part, list(run)) for part, run in groupby(exam.boxes, lambda box: (box["question"], box["part"]))]
    places = Counter(
        [part for part, _ in runs] + list({(s["question"], s["part"]) for s in exam.spaces if s["question"]})
    )
    assert places == dict.fromkeys(asked, 1)
    for _, run in runs:
        for box, following in pairwise(run):
            space = following["x"] - box["x"] - box["width"]
            if following["group"] == box["group"]:
                assert abs(space) < 0.05 and following["y"] == box["y"]
            else:
                assert following["group"] == box["group"] + 1 and (space > 8 or following["y"] < box["y"])


def test_a_question_that_is_a_little_too_tall_shrinks_with_its_boxes(tmp_path, bank):
    exam = Printed(tmp_path, bank, ["shrunk"])
    assert len({box["page"] for box in exam.boxes}) == 1
    assert all(6 * MILLIMETRE < box["width"] < 6.8 * MILLIMETRE for box in exam.boxes)
    assert_places_are_printed(exam)


@pytest.mark.parametrize("lang", ["en", "ar"])
def test_tables_that_strain_the_page_keep_their_boxes_and_their_headings(tmp_path, bank, lang):
    exam = Printed(tmp_path, bank, ["tall", "folded", "after-text"], lang=lang)
    assert_places_are_printed(exam)
    assert {box["width"] for box in exam.boxes} == {19.5}
    tall, folded, after_text = ({box["page"] for box in exam.boxes if box["question"] == n} for n in (1, 2, 3))
    assert len(tall) > 1 and all("Sum Sum" in text_of(exam.pages[page]) for page in tall)
    assert len(folded) == len(after_text) == 1
    assert "Now fill it in" in text_of(exam.pages[after_text.pop()])


def test_a_grid_too_wide_for_a_line_keeps_the_size_of_its_boxes(tmp_path, bank):
    exam = Printed(tmp_path, bank, ["wide-grid"])
    assert {box["width"] for box in exam.boxes} == {19.5} and "Row 2" in exam.text("exam.pdf")
    assert_places_are_printed(exam)


def test_a_number_in_a_column_of_shapes_has_one_run_of_boxes(tmp_path):
    exam = Printed(tmp_path, "cnn", ["layer-table"], lang="en+ar")
    assert_places_are_printed(exam)
    groups = {box["part"]: box["group"] + 1 for box in exam.boxes if box["part"].startswith("output")}
    first, *_, dense = groups.values()
    assert (first, dense) == (3, 1)


def test_a_long_question_breaks_between_its_parts(tmp_path, bank):
    exam = Printed(tmp_path, bank, ["garden"], large_print=True)
    places = [place for place in (*exam.boxes, *exam.spaces) if place["question"]]
    parts = [part.id for part in read_manifest(tmp_path / "manifest.json").copies[0].questions[0].booklet]
    for letter, part in zip("abcdefgh", parts, strict=True):
        (page,) = {place["page"] for place in places if place["part"] == part}
        assert f"({letter})" in text_of(exam.pages[page])
    first, *later = sorted({place["page"] for place in places})
    assert later and all(text_of(exam.pages[page]).startswith("Question 1, continued") for page in later)
    assert "rectangular garden" in text_of(exam.pages[first])
    assert exam.text("exam.pdf").count("Write one character in each box") == 1


def test_a_written_question_has_a_space_on_a_coded_page(tmp_path, bank):
    exam = Printed(tmp_path, bank, ["square", "any-even", "seasons"])
    assert [space["question"] for space in exam.spaces if space["question"]] == [3]
    assert_places_are_printed(exam)


def test_a_spare_page_has_a_place_for_the_number_of_its_question(tmp_path):
    layout = Layout(Typesetter(), PageStyle(), "ar")
    booklet = bound([spare_body(layout)] * 2, lambda _: gap(0), "7K2M9QXA", "12")
    document = Document(tmp_path / "spare.pdf", "Spare", "ar")
    document.add(booklet.pages)
    document.save()
    number, lines = booklet.spaces[:2]
    assert booklet.spaces[2:] == (replace(number, page=1), replace(lines, page=1))
    assert (number.question, number.part, lines.question, lines.part) == (0, SPARE_NUMBER, 0, "")
    assert lines.height > 0.7 * A4[1] and lines.y + lines.height < number.y
    (code,) = zxingcpp.read_barcodes(pdfium.PdfDocument(tmp_path / "spare.pdf")[1].render(scale=1.4).to_pil())
    assert code.text == "QP-7K2M9QXA-12-2"


def test_neither_kind_of_code_is_taken_for_the_other():
    assert decode_code(encode_page_code(PageCode("7K2M9QXA", "12", 0))) is None
    assert decode_page_code(encode_code(SheetCode("7K2M9QXA", "12", 0))) is None


def test_a_scanned_booklet_is_graded_from_its_answer_sheet_alone(tmp_path, bank, quizgen):
    exam = Printed(tmp_path / "exam", bank, ["no-primes", "garden", "conv-table", "square"])
    manifest = read_manifest(exam.folder / "manifest.json")
    plan, height = manifest.sheet_plan, manifest.sheet_plan.paper[1]
    pictures = []
    for number in sorted({box["page"] for box in exam.boxes}):
        picture = page_picture(exam.folder, number)
        scale = picture.height / height
        # Blacked-out boxes look like an answer sheet's corner squares.
        for box in [box for box in exam.boxes if box["page"] == number][::3]:
            x, y = (box["x"] + 3) * scale, (height - box["y"] - 19) * scale
            ImageDraw.Draw(picture).rectangle((x, y, x + 14 * scale, y + 14 * scale), fill=20)
        pictures += [picture, picture.rotate(182, fillcolor=255)]
    assert {read_picture(picture, plan, manifest.exam_id).status for picture in pictures} == {"not a sheet"}
    save_pdf([*pictures, filled_sheet(exam.folder, "1", {1: "A"}, "429")], tmp_path / "scans.pdf")
    assert "Read 1 answer sheet" in quizgen("grade", exam.folder, "scans.pdf").stderr
    waiting = list(csv.DictReader((exam.folder / "review.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert {(row["item"][:5], row["student"], row["source"]) for row in waiting} == {
        (f"c1-q{number}", "429", "") for number in (2, 3, 4)
    }


def test_a_table_too_wide_for_its_boxes_is_an_error_at_its_line(tmp_path, quizgen):
    (tmp_path / "bank").mkdir()
    (tmp_path / "bank" / "wide.md").write_text(table_template("wide", 2, 9))
    checked = quizgen("bank", "check", "bank", "--draws", 10, "--json", status=1)
    printed = quizgen("exam", "--bank", "bank", "--template", "wide", "-n", 1, "--copies", 50, "--out", "out", status=1)
    for said in (json.loads(checked.stdout)["errors"][0], printed.stderr):
        assert "wide.md:9: " in said and "mm too wide for the page" in " ".join(said.split())
    assert [path.name for path in tmp_path.iterdir()] == ["bank"]


def test_the_key_and_solutions_show_every_kind_with_this_copys_numbers(tmp_path, bank):
    exam = Printed(tmp_path, bank, ["conv-table", "garden", "water", "planets"], solutions=True)
    given = [question["given"] for question in exam.copy["questions"]]
    n, k = given[0]["n"], given[0]["k"]
    table = f"conv1 {n - 2} × {n - 2} × {k} {28 * k} pool {n // 2 - 1} × {n // 2 - 1} × {k} 0"
    for name in ("key.pdf", "solutions.pdf"):
        text = exam.text(name)
        assert table in text and "Model answer" in text and "Rubric, up to a total of 2" in text
    assert "Model answer" not in exam.text("exam.pdf") and table not in exam.text("exam.pdf")


def test_a_preview_shows_filled_tables_and_rubrics(tmp_path, bank, quizgen):
    quizgen(
        "bank", "preview", "--bank", bank, "--template", "repayments", "--template", "water", "--pdf", "preview.pdf"
    )
    text = " ".join(map(text_of, pdfium.PdfDocument(tmp_path / "preview.pdf")))
    assert "Year Interest Owed 1" in text and "Rubric" in text and "[a1]" not in text


def test_a_review_sheet_leaves_blanks_open_and_fills_them_in_its_solutions(tmp_path, quizgen):
    quizgen("review", "--bank", BANKS / "blanks", "--template", "repayments", "--sheet", "sheet.pdf")
    questions, *_, solutions = [text_of(page) for page in pdfium.PdfDocument(tmp_path / "sheet.pdf")]
    assert "(a5) ___" in questions and "Answer:" not in questions
    assert "Year Interest Owed 1" in solutions and "___" not in solutions and "Answer:" in solutions
