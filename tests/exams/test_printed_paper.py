"""The paper that an exam office gets: its cover, its lengths and its accommodations, through the real command."""

import csv
import json
import re

import pypdfium2 as pdfium
import pytest
from PIL import Image
from synthetic_scans import cover, filled_sheet, save_pdf

from quizgen.exams.manifest import read_manifest
from quizgen.exams.print import exam_files
from quizgen.scan.reader import read_picture

CLASS = (
    "id,name,Language,Large print,Extra time\n1,Ana Ruiz,,,25%\n2,Li Wei,,yes,+15 min\n3,Omar Ali,ar,,\n4,Sam Poe,,,\n"
)
MIDTERM = """
title = { en = "Midterm *exam*", ar = "اختبار" }
duration = "60 minutes"
roster = "class.csv"
spares = 1
seed = 3
formula_sheet = "formulas.md"
instructions.en = "**Closed** book."
instructions.ar = "الكتاب مغلق"
[[section]]
title = "First **half**"
instructions = "Assume *no* padding."
questions = 7
form = "single"
[[section]]
title = "Second half"
questions = 3
form = "number"
points = 2.5
"""


def copies_of(folder):
    """The text of each page, by copy."""
    document = pdfium.PdfDocument((folder / "exam.pdf").read_bytes())
    return {
        copy["copy"]: [" ".join(document[page].get_textpage().get_text_range().split()) for page in copy["pages"]]
        for copy in json.loads((folder / "manifest.json").read_bytes())["copies"]
    }


@pytest.fixture
def printed(quizgen, tmp_path):
    def run(blueprint, *options, status=0, **files):
        for name, text in {
            "paper.toml": blueprint,
            "class.csv": CLASS,
            "formulas.md": "Area is $s^2$.",
            **files,
        }.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        result = quizgen("exam", "paper.toml", "--out", "exam", *options, status=status)
        return result.stderr if status else (copies_of(tmp_path / "exam"), result.stderr)

    return run


def test_a_midterm_for_a_mixed_class(printed, tmp_path):
    copies, said = printed(MIDTERM)
    front, first, *_ = copies["1"]
    wanted = ["Midterm exam", "Ana Ruiz", "Closed book.", f"Pages: {len(copies['1'])}.", "my own work. Signature"]
    wanted += ["First half 1–7 7 Second half 8–10 7.5 Total 14.5", "Extra time: 25%. Time allowed: 75 min."]
    assert [each for each in wanted if each not in front] == []
    assert first.startswith("First half Assume no padding. 1.") and "Formula sheet Area is" in " ".join(copies["1"])
    assert "Extra time: 15 min. Time allowed: 75 min." in copies["2"][0]
    assert sum("Extra time" in page for pages in copies.values() for page in pages) == 2
    assert "مغلق" in copies["3"][0] and "Closed" not in copies["3"][0] and "مغلق" not in front
    manifest = read_manifest(tmp_path / "exam/manifest.json")
    assert (manifest.title, manifest.copies[0].questions[0].section) == ("Midterm exam", "First half")
    usual, large = len(copies["1"]), len(copies["2"])
    assert [copy.pages[0] for copy in manifest.copies] == [0, 3 * usual, 3 * usual + large, usual, 2 * usual]
    assert all(f"Copy {name} " in page for name in "1245" for page in copies[name])
    assert f"en: 3 copies, {usual} pages each, on pages 1-{3 * usual} of exam.pdf." in said
    assert f"en, large print: 1 copy of {large} pages, on pages {3 * usual + 1}-{3 * usual + large} " in said


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_large_and_usual_sheets_are_graded_from_one_pile(printed, quizgen, tmp_path, paper):
    printed(MIDTERM, "--paper", paper)
    folder, scans = tmp_path / "exam", []
    manifest = read_manifest(folder / "manifest.json")
    large = manifest.sheet_plan.large_print
    assert large.sheets > manifest.sheet_plan.sheets and {each.radius for each in large.bubbles} == {10.5}
    for copy in manifest.copies[:2]:
        answers = {
            number: "".join(each.label for each in asked.options if each.correct) or asked.number
            for number, asked in enumerate(copy.questions, 1)
        }
        answers[1] = "B" if answers[1] == "A" else "A"
        sheets = [filled_sheet(folder, copy.copy, answers, sheet=sheet) for sheet in range(len(copy.sheet_pages))]
        scans += [sheet.rotate(182, Image.Resampling.BILINEAR, expand=True, fillcolor=255) for sheet in sheets]
    save_pdf(scans, tmp_path / "pile.pdf")
    quizgen("grade", "exam", "pile.pdf")
    with (folder / "grades.csv").open(encoding="utf-8-sig") as file:
        scores = {row["copy"]: row["score"] for row in csv.DictReader(file) if row["status"] != "missing"}
    assert scores == {"1": "13.5", "2": "13.5"}
    torn = read_picture(cover(sheets[0], large, large.code), manifest.sheet_plan, manifest.exam_id)
    assert (torn.status, torn.sheet, torn.answers[0].labels) == ("unidentified", 0, (answers[1],))


@pytest.mark.parametrize(("sides", "blanks"), [(2, 1), (1, 0)])
def test_copies_are_equally_long_with_one_blank_page_at_most(printed, sides, blanks):
    copies, said = printed("copies = 14\nquestions = 17\nseed = 2", "--sides", sides)
    (length,) = {len(pages) for pages in copies.values()}
    assert length % sides == 0 and f"Each copy has {length} pages." in said
    for pages in copies.values():
        assert sum("blank on purpose" in page for page in pages) == blanks
        assert pages[-1 - blanks].startswith(("A B C D", "Answer sheet")) and "Signature" not in pages[0]


def test_a_copy_longer_than_the_samples_lengthens_them_all(print_exam, tmp_path, monkeypatch):
    monkeypatch.setattr(exam_files, "sampled_lengths", lambda plan, people: {exam_files.kind_of(people[0]): 2})
    manifest = print_exam(tmp_path / "exam", copies=3, questions=30, seed=1, per_student=True)
    (length,) = {len(copy.pages) for copy in manifest.copies}
    assert length > 4 and all(
        f"of {length}" in page for pages in copies_of(tmp_path / "exam").values() for page in pages
    )


def test_a_column_of_extra_time_can_be_ignored(printed):
    copies, _ = printed('roster = "class.csv"\nquestions = 1', "--column", "extra_time=", "--column", "lang=")
    assert "Extra time" not in copies["1"][0] and "Copy 3" in copies["3"][0]


def test_a_practice_paper_says_nothing_of_an_answer_sheet(printed):
    copies, _ = printed(MIDTERM, "--no-answer-sheet", "--copies", 1, "--penalty", 0.5)
    text = " ".join(copies["1"])
    assert not re.search("(?i)answer sheet|on the sheet|blank on purpose|Signature", text)
    assert len(copies["1"]) % 2 == 0 and "Student ID" in copies["1"][0]


def test_marks_by_question_and_a_spare_page_for_written_answers(printed):
    copies, _ = printed('questions = 3\nform = "written"\npoints = 4\ndeclaration = "I did it **alone**."\nsides = 1')
    assert "I did it alone. Signature Question Points Score 1 4 2 4 3 4 Total 12" in copies["1"][0]
    assert copies["1"][-1].startswith("Spare page")


def test_what_was_plainly_text_is_printed_as_typed(printed, tmp_path):
    lines = ["Closed book", "A pen costs $5, a ruler $10", "2*3*4 is {{ n }} or {% x %} or <b>", "* marks a hard one"]
    lines += [
        "# of pages: 4",
        "> 50% passes",
        "1) Sign",
        "3. Read",
        "7. Stop",
        "Name: ____ Room: ____",
        "C:\\exams\\a_b_c",
    ]
    text = "\n".join(lines)
    printed(f"title = '1. C* and $5'\nquestions = 1\ninstructions = '''\n{text}'''")
    page = pdfium.PdfDocument((tmp_path / "exam/exam.pdf").read_bytes())[0].get_textpage().get_text_range()
    assert text in page.replace("\r", "") and "1. C* and $5" in page


@pytest.mark.parametrize(
    ("blueprint", "place"),
    [
        (
            "questions = 2\ninstructions = '''\nFine.\n\nNot $\\frac{1$ fine.'''",
            "paper.toml:5: cannot read the formula",
        ),
        (
            '[[section]]\n[[section]]\ninstructions.en = "A"\ninstructions.ar = "![](gone.png)"',
            "paper.toml:4: the image",
        ),
        ('questions = 2\nformula_sheet = "bad.md"', "bad.md:3: cannot read the formula"),
        ('questions = 2\nformula_sheet = "gone.md"', "paper.toml:2: Cannot read gone.md"),
        ('questions = 2\nformula_sheet = "sheet.pdf"', "paper.toml:2: The formula sheet sheet.pdf is not Markdown"),
    ],
)
def test_a_fault_names_its_file_and_line(printed, blueprint, place):
    assert place in printed(blueprint, status=1, **{"bad.md": "Fine.\n\n$$\\frac{1$$"})


def test_a_formula_may_run_over_lines_that_start_with_signs(printed):
    copies, _ = printed('questions = 1\nformula_sheet = "f.md"', **{"f.md": "$$\no = n\n+ 1\n$$\n+ 5 for neatness"})
    assert "+ 5 for neatness" in copies["1"][0] and "\\" not in copies["1"][0]


def test_a_mock_shows_the_instructions_in_the_learners_language(printed, quizgen):
    printed(MIDTERM, "--copies", 1)
    shown = quizgen("mock", "paper.toml", stdin="q\n").stdout
    assert "Midterm exam" in shown and "Closed book.\nFirst half\nAssume no padding." in shown and "مغلق" not in shown


def test_a_picture_beside_the_blueprint_is_printed(printed, tmp_path):
    Image.new("RGB", (80, 80), "red").save(tmp_path / "plan.png")
    printed('questions = 1\ninstructions = "![The room](plan.png)"')
    page = pdfium.PdfDocument((tmp_path / "exam/exam.pdf").read_bytes())[0].render().to_pil().convert("RGB")
    assert (255, 0, 0) in [colour for _, colour in page.getcolors(100_000)]
