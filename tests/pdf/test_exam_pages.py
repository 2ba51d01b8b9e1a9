"""Whole copies, read back from rendered pages."""

import pickle
import re

import numpy as np
import pypdfium2 as pdfium
import pytest
import zxingcpp
from msgspec.structs import replace
from PIL import Image, ImageFilter

from quizgen.answers.choice import ChoiceAnswer
from quizgen.answers.number import NumberAnswer
from quizgen.answers.several import SeveralAnswer
from quizgen.exams.booklet import corner_marks
from quizgen.exams.paper import Copy, Cover, Item, NumberGrid, Student
from quizgen.exams.print.stacks import common_length
from quizgen.exams.sheet_planner import plan_sheets
from quizgen.exams.sheets import Place, SheetCode, decode_code
from quizgen.exams.wording import PaperText, PaperWording
from quizgen.model.answer import Option
from quizgen.model.content import FORMULA, GridPicture, Grids, Paragraph, Span
from quizgen.model.question import Part, Question
from quizgen.model.values import Labels
from quizgen.render.pdf.document import Document
from quizgen.render.pdf.exam import exam_pages, front_of, key_pages, key_rows, solution_pages
from quizgen.render.pdf.layout import A4, LETTER, Layout, PageStyle
from quizgen.render.pdf.text import Typesetter
from quizgen.subjects.cnn.figures import chain_figure


def instructed(text):
    return PaperWording(instructions=PaperText((("", (Paragraph((Span(text),)),)),)))


COVER = Cover("Midterm", "2027-03-14", "CS 480", "90 minutes", exam_id="7K2M9QXA", wording=instructed("Closed book."))
STUDENT = Student("00012345", "Zoë Muñoz")
SHAPES = ("224 × 112 × 64", "224 × 112 × 32", "112 × 224 × 64", "64 × 112 × 224")
GRID = Grids((GridPicture((("917", "918"),)),))
SCALE = 150 / 72


def question(words="Which shape?", texts=SHAPES, style=FORMULA, right="A", answer=4321, drawing=GRID):
    options = tuple(
        Option(label, text, Paragraph((Span(text, style),)), label in right)
        for label, text in zip("ABCD", texts, strict=False)
    )
    typed = NumberAnswer(key=answer)
    single = ChoiceAnswer(key=answer, options=options, typed=typed) if options else typed
    return Question(
        **{"template": "t", "skill": "s", "topic": "t", "lang": "en", "seed": 1, "given": {}},
        prompt=(Paragraph((Span(words),)), drawing),
        solution=(Paragraph((Span("Working."),)),),
        parts=(Part(answer=SeveralAnswer.of(options) if isinstance(answer, Labels) else single),),
        mistakes={},
    )


SINGLE = Item(slot=1, question=question(), translation=question("ما الشكل"))
FORMS = (
    replace(SINGLE, section="Shapes", points=2, penalty=0.25),
    Item(slot=2, question=question(right="BD", answer=Labels(("B", "D"))), form="several", section="Shapes"),
    Item(slot=3, question=question(texts=(), answer=765), form="number", grid=NumberGrid(3, 1, True), section="Sums"),
    Item(slot=4, question=question(texts=(), answer=876), form="written", lines=5, points=4.5, section="Sums"),
)


@pytest.fixture(scope="module")
def printer(tmp_path_factory):
    path, typesetter = tmp_path_factory.mktemp("exam") / "exam.pdf", Typesetter()

    def print_copy(copy, cover=COVER, paper=A4, kind="exam"):
        layout = Layout(typesetter, PageStyle(paper), "en")
        plan = plan_sheets([Place(item.form, 4, item.grid) for item in copy.items], paper)
        front = front_of(layout, cover, copy, plan)
        exam = pickle.loads(pickle.dumps(exam_pages(front, plan, common_length([front], 2))))
        document = Document(path, "Test", "en")
        if kind == "key":
            document.add(key_pages(layout, cover, [key_rows(layout, copy)]))
        else:
            document.add(exam.pages if kind == "exam" else solution_pages(layout, cover, copy))
        document.save()
        return list(pdfium.PdfDocument(path.read_bytes())), exam.sheets, plan

    return print_copy


def text_of(*pages):
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).split())


def picture(page, scale=SCALE):
    return page.render(scale=scale, grayscale=True).to_pil().convert("L")


@pytest.mark.parametrize(
    ("lang", "large", "student", "paper"),
    [("en", False, None, A4), ("ar", True, STUDENT, LETTER), ("en+ar", False, None, LETTER)],
)
def test_the_plan_says_where_the_ink_is(printer, lang, large, student, paper):
    pages, sheets, plan = printer(Copy("17", FORMS + (SINGLE,) * 72, student, lang, large), paper=paper)
    plan = plan.of_size(large)
    assert len(sheets) == plan.sheets > 1
    for sheet, page in enumerate(sheets):
        grey = np.asarray(picture(pages[page], 4))

        def at(x, y, grey=grey):
            return grey[np.int32((paper[1] - y) * 4), np.int32(x * 4)]

        turn = np.linspace(0, 2 * np.pi, 24)
        for bubble in (*plan.bubbles, *plan.digits, *(() if student else plan.id_grid)):
            if bubble.sheet == sheet:
                ring, outside, *inside = (
                    at(bubble.x + share * bubble.radius * np.cos(turn), bubble.y + share * bubble.radius * np.sin(turn))
                    for share in (1, 1.2, 0.8, 0.6, 0.4, 0.2)
                )
                assert ring.max() < 140 and outside.min() > 240
                assert np.min(inside) > 140 and np.mean(inside) > 225
        if student and not sheet:
            assert all(at(digit.x + digit.radius, digit.y) == 255 for digit in plan.id_grid if digit.label == "9")
        for mark in plan.corners:
            assert at(mark.x + 0.5, mark.y + 0.5) == at(mark.x + mark.width - 0.5, mark.top - 0.5) == 0
            assert at(mark.x - 1, mark.y - 1) == at(mark.x + mark.width + 1, mark.top + 1) == 255
        (code,) = zxingcpp.read_barcodes(grey)
        assert decode_code(code.text) == SheetCode("7K2M9QXA", "17", sheet, large)
        assert code.text in text_of(pages[page])
        corner = code.position.top_left
        assert (corner.x / 4, paper[1] - corner.y / 4) == pytest.approx((plan.code.x, plan.code.top), abs=1)


@pytest.mark.parametrize("angle", [0, 7, 183])
def test_the_code_survives_a_shrunken_blurred_and_turned_scan(printer, angle):
    pages, (sheet,), _ = printer(Copy("10000", (SINGLE,)))
    scan = picture(pages[sheet], 0.9 * SCALE).rotate(angle, Image.Resampling.BILINEAR, expand=True, fillcolor=255)
    (code,) = zxingcpp.read_barcodes(scan.filter(ImageFilter.GaussianBlur(1)))
    assert code.text == "QG-7K2M9QXA-10000-1"


@pytest.mark.parametrize("count", [1, 8, 16, 100])
def test_the_sheets_have_leaves_of_their_own_and_every_page_a_number(printer, count):
    pages, sheets, _ = printer(Copy("1", (SINGLE,) * count))
    assert len(pages) % 2 == 0
    assert sheets[0] % 2 == 0 and sheets == tuple(range(sheets[0], sheets[-1] + 1))
    blanks = [number for number, page in enumerate(pages) if "blank on purpose" in text_of(page)]
    assert blanks == list(range(sheets[-1] + 1, len(pages))) and len(blanks) == len(sheets) % 2
    assert all(f"Page {number} of {len(pages)}" in text_of(page) for number, page in enumerate(pages, 1))


def test_the_cover_and_the_four_forms(printer, tmp_path):
    Image.new("RGB", (40, 20), "red").save(logo := tmp_path / "logo.png")
    pages, sheets, _ = printer(Copy("1", FORMS, STUDENT), replace(COVER, logo=logo))
    text = text_of(*pages[: sheets[0]])
    wanted = ["CS 480", "Midterm", "2027-03-14", "90 minutes", "Closed book.", "Zoë Muñoz", "00012345", "Sums"]
    wanted += ["Total points: 8.5", "[4.5]", "wrong answer: 0.25", "Mark the digits", "show your working"]
    assert [each for each in wanted if text.count(each) == 0] == []
    assert text.count("Shapes") == 1
    assert not re.search("765|876|Working", text_of(*pages))
    assert pages[0].render().to_pil().convert("RGB").getpixel((70, 85)) == (255, 0, 0)


def test_the_key_and_solutions_give_every_form_its_answer(printer):
    copy = Copy("1", FORMS, STUDENT)
    key = text_of(*printer(copy, kind="key")[0])
    assert all(each in key for each in ("00012345", "1. A 224 × 112 × 64", "2. B, D", "3. 765", "4. 876"))
    solutions = text_of(*printer(copy, kind="solutions")[0])
    assert re.findall(r"Answer: (.+?) Working", solutions) == ["A", "B, D", "765", "876"]


def test_two_languages_share_drawings_and_computed_options(printer):
    english, arabic = question(texts=("Yes", "Never"), style=0), question("صحيح", ("نعم", "مستحيل"), 0)
    statements = Item(slot=2, question=english, translation=arabic)
    text = text_of(printer(Copy("1", (SINGLE, statements), lang="en+ar"))[0][0])
    assert [text.count(each) for each in ("Which shape?", "917", "الشكل", "Never", "مستحيل")] == [2, 2, 1, 1, 1]
    assert text.count("224 × 112 × 64") == 1


@pytest.mark.parametrize("lang", ["en", "ar"])
def test_a_diagram_reads_left_to_right_and_wraps(printer, lang):
    diagram = chain_figure(tuple((f"layer{number:02}", "224 × 112 × 64") for number in range(12)))
    text = printer(Copy("1", (Item(slot=1, question=question(drawing=diagram)),), lang=lang))[0][0].get_textpage()
    boxes = [text.get_charbox(text.search(f"layer{number:02}").get_next()[0]) for number in range(12)]
    places = [(-round(bottom), left) for left, bottom, _, _ in boxes]
    assert places == sorted(places) and places[0][0] != places[-1][0]


@pytest.mark.parametrize("lang", ["en", "ar", "en+ar"])
@pytest.mark.parametrize("large", [False, True])
def test_long_names_and_titles_stay_whole_and_clear_of_the_code(printer, lang, large):
    cover = Cover(
        "Ж" * 200, "d " * 100, "Щ " * 100, "u" * 200, exam_id="7K2M9QXA", wording=instructed("Read this. " * 300)
    )
    pages, sheets, _ = printer(Copy("1", FORMS, Student("5" * 60, "Ю" * 200), lang, large), cover, LETTER)
    text = text_of(*pages[: sheets[0]])
    assert [text.count(letter) for letter in "ЖЩЮ"] == [200, 100, 200]
    for number, page in enumerate(pages):
        ink = picture(page, 1).point(lambda grey: 255 * (grey < 250))
        if number in sheets:
            ink = ink.crop((0, 46, 612, 746))
            (code,) = zxingcpp.read_barcodes(picture(page))
            assert decode_code(code.text).copy == "1"
        else:
            for mark in corner_marks(LETTER):
                ink.paste(0, (int(mark.x) - 1, 791 - int(mark.top + 1), int(mark.x) + 15, 794 - int(mark.y)))
        left, _, right, bottom = ink.getbbox()
        assert left >= 52 and right <= 560 and bottom <= 762


def test_an_option_without_a_bubble_is_never_printed():
    layout = Layout(Typesetter(), PageStyle(), "en")
    plan = plan_sheets([Place(options=3)], A4)
    with pytest.raises(ValueError, match="too few bubbles for question 1"):
        exam_pages(front_of(layout, COVER, Copy("1", (SINGLE,)), plan), plan, 2)
