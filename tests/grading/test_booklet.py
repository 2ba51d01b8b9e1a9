"""Grading what is written in the booklet. The right answers are worked out here, from the numbers on each copy."""

import csv
import json
import random
import shutil
from datetime import date
from pathlib import Path

import pytest
from openpyxl import Workbook
from pypdf import PdfReader

from quizgen.app.banks import open_bank
from quizgen.exams.manifest import read_manifest
from quizgen.model.errors import UserError
from quizgen.model.marking import mark
from quizgen.model.values import Shape
from quizgen.questions.build import build_question

from .conftest import ROSTER, PrintedExam, run

BANKS = Path(__file__).parents[1] / "banks"
BOX = """---
id: box
given:
  n: integer(11, 30)
  k: integer(11, 19)
steps:
  width: {width}
  area: width * width
  volume: area * k
points: {{volume: 2}}
mistakes:
  one-wall:
    width: n + 1
  added-depth:
    volume: area + k
---
# Question
A square box is {{{{ n }}}} wide inside, with walls 1 thick, and {{{{ k }}}} deep in all.
# Part: width
How wide is it outside?
# Part: area
What area does it cover?
# Part: volume
What room does it take?
# Part: why
Why are there two walls?
# Rubric: why
- 0.5: Names the left one
- 1.5: Names the right one
# Answer: why
There is one on each side.
# Solution
Add both walls.
# Mistake: one-wall
There is a second wall.
# Mistake: added-depth
Multiply by the depth.
"""
PLAN = """
[[section]]
questions = 2
topics = ["pooling"]
form = "single"
[[section]]
templates = ["box"]
questions = 1
[[section]]
templates = ["conv-table"]
questions = 1
[[section]]
templates = ["conv-output-shape"]
questions = 1
form = "boxes"
"""
PARTS = ("width", "area", "volume", "why")


def write_box(folder, width="n + 2"):
    folder.mkdir(exist_ok=True)
    (folder / "box.md").write_text(BOX.format(width=width), encoding="utf-8")
    return folder


class Booklets(PrintedExam):
    def box(self, copy):
        return next(each for each in self.questions(copy) if each["template"] == "box")["given"]

    def answers(self, copy, width=None, why=2):
        """From the right width, or followed through from another."""
        width = width or self.box(copy)["n"] + 2
        return dict(zip(PARTS, (width, width**2, width**2 * self.box(copy)["k"], why), strict=True))

    def write(self, *rows, name=None, who="copy"):
        """Each row is whose it is, and cells by header."""
        self.tables += 1
        path = self.folder.parent / (name or f"booklet{self.tables}.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([[who, *rows[0][1]], *([whose, *cells.values()] for whose, cells in rows)])
        return path

    def enter(self, answers, header="Q1.{}", **options):
        rows = [(copy, {header.format(part): text for part, text in each.items()}) for copy, each in answers.items()]
        return self.grade(self.write(*rows, **options))

    def parts(self, copy):
        row = next(row for row in self.rows("grades-by-part.csv") if row["copy"] == str(copy))
        return [points for header, points in row.items() if header.startswith("slot-")]

    def feedback(self):
        return " ".join(" ".join(page.extract_text() for page in PdfReader(self.folder / "feedback.pdf").pages).split())

    def history(self, copy):
        (path,) = [each for each in self.folder.glob("histories/*") if int(each.stem.split("-")[0]) == copy]
        return [json.loads(line)["entry"] for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    """The bank is gone before anything is graded."""
    folder = tmp_path_factory.mktemp("booklets")
    bank = shutil.copytree(BANKS / "blanks", write_box(folder / "bank") / "blanks").parent
    (folder / "class.csv").write_text(ROSTER, encoding="utf-8")
    (folder / "plan.toml").write_text(PLAN, encoding="utf-8")
    usual = ("--roster", folder / "class.csv", "--seed", 1, "--bank", bank)
    run("exam", "--template", "box", "-n", 1, *usual, "--out", folder / "box")
    built_in = Path(open_bank(None).find("conv-output-shape").path).parents[1]
    run("exam", folder / "plan.toml", *usual, "--bank", built_in, "--out", folder / "mixed")
    shutil.rmtree(bank)
    return folder


@pytest.fixture
def box(printed, tmp_path):
    """One question in four parts, worth 1, 1, 2 and 2, on four named copies."""
    return Booklets(shutil.copytree(printed / "box", tmp_path / "exam"))


@pytest.fixture
def mixed(printed, tmp_path):
    """Two choices, the box, a table of six cells, and a shape in boxes."""
    return Booklets(shutil.copytree(printed / "mixed", tmp_path / "exam"))


def test_the_manifest_has_the_logic_once_and_boxes_on_each_copys_own_pages(mixed, printed_class):
    manifest = read_manifest(mixed.folder / "manifest.json")
    assert (manifest.format, len(manifest.logic)) == (2, 2)
    assert read_manifest(printed_class / "manifest.json").format == 1
    for copy in manifest.copies:
        assert {each.page for each in (*copy.boxes, *copy.spaces)} <= set(copy.pages)
        assert {(each.question, each.part) for each in copy.boxes} >= {(3, "width"), (4, "count_3"), (5, "")}
        assert (3, "why") in {(each.question, each.part) for each in copy.spaces}


def test_an_early_slip_costs_one_part_in_every_file(box):
    slipped = box.answers(2, box.box(2)["n"] + 1, "r2")
    box.enter({1: box.answers(1), 2: slipped, 3: box.answers(3, why="-") | {"width": "-"}})
    assert box.scores() == {"1": "6", "2": "4.5", "3": "3"}
    assert box.parts(2) == ["0", "1", "2", "1.5"]
    (entry,) = box.history(2)
    assert entry["score"] == 0.75 and json.loads(entry["typed"])["area"] == str(slipped["area"])
    assert [(part["follows_through"], part["mistakes"]) for part in entry["parts"][:3]] == [
        (False, ["one-wall"]),
        (True, []),
        (True, []),
    ]
    feedback = box.feedback()
    assert feedback.count("follows from your earlier answer") == 2
    for text in ("There is a second wall", "There is one on each side", "your answer met", "Names the left one"):
        assert text in feedback
    assert "Parts and cells" in (box.folder / "report.html").read_text(encoding="utf-8")


def test_the_next_review_starts_from_the_parts(box, tmp_path):
    box.enter({1: box.answers(1, box.box(1)["n"] + 1)})
    bank, db = write_box(tmp_path / "bank"), tmp_path / "own.db"
    box.grade("--record", "--db", db)
    run("history", "export", tmp_path / "log.jsonl", "--db", db, "--learner", "0429")
    entry = json.loads((tmp_path / "log.jsonl").read_bytes())["entry"]
    assert entry["explanations"] == [["one-wall"]] and len(entry["parts"]) == 4
    asked = run("review", "--json", "--db", db, "--learner", "0429", "--bank", bank, "--bank", BANKS / "blanks").stdout
    assert json.loads(asked.splitlines()[0])["template"] == "box"


@pytest.mark.parametrize(
    "headers",
    [
        ("Q1a", "Q1b", "Q1c", "Q1d"),
        ("1(a)", "Question 1 (b)", "q1 C (2 points)", "Q1(d) points"),
        ("Q1.width", "q1-area", "Q1_volume", "Q1 why rubric"),
        ("slot-1.width", "slot-1 b", "Slot 1 box.volume", "slot-1d"),
        ("box.width", "box b", "box-volume", "box (d) marks"),
        ("س١(أ)", "س1ب", "سؤال 1 ج", "س1.why"),
    ],
)
def test_the_ways_to_name_a_part(box, headers):
    box.grade(box.write(("429", dict(zip(headers, box.answers(1).values(), strict=True))), who="student_id"))
    assert box.scores() == {"1": "6"}


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"Q3e": 1}, r"no part 'e'.*\(a\) width"),
        ({"Q3.widht": 1}, "no part 'widht'"),
        ({"slot-9": 1}, "slot-1 to slot-5"),
        ({"Q1b": 1}, "question 1 has no parts"),
        ({"Q3": 12}, "in parts"),
        ({"Q3 points": 2}, "not one written answer"),
        ({"Q3a points": 1}, "not one written answer"),
        ({"Q3a": 1, "Q3.width": 1}, "same answer"),
        ({"Q3a (volume)": 1}, "two parts"),
    ],
)
def test_a_header_is_never_guessed_at(mixed, cells, cause):
    with pytest.raises(UserError, match=cause):
        mixed.grade(mixed.write((1, cells)))


def test_bubbles_and_several_tables_combine_and_the_empty_table_fits(mixed, tmp_path):
    mixed.grade("--empty-table", tmp_path / "empty.csv")
    with pytest.raises(UserError, match="exists"):
        mixed.grade("--empty-table", tmp_path / "empty.csv")
    rows = mixed.rows(tmp_path / "empty.csv")
    assert [row["student_id"] for row in rows] == ["0429", "12345678", "12345679", "0077"]
    choices = {
        f"slot-{each['slot']}": next(option["label"] for option in each["options"] if option["correct"])
        for each in mixed.questions(2)[:2]
    }
    mixed.grade(mixed.write(("12345678", choices), who="id"))
    assert len(mixed.review()) == 11 and {"c2-q3-width", "c2-q4-count_1", "c2-q5"} < mixed.review().keys()
    n, k = (mixed.questions(2)[3]["given"][name] for name in "nk")
    # The first width is one short, and the rest follows from it.
    half = (n - 3) // 2
    table = [f"{n - 3}x{n - 3}x{k}", 28 * k, f"({half}, {half}, {k})", "٠", f"{half - 2} × {half - 2} × {2 * k}"]
    cells = [*mixed.answers(2, why="").values(), *table, f"{(9 * k + 1) * 2 * k:,}", mixed.questions(2)[4]["answer"]]
    rows[1] |= dict(zip(list(rows[1])[3:], cells, strict=False))
    mixed.grade(mixed.write(*[(row.pop("copy"), row) for row in rows]))
    assert list(mixed.review()) == ["c2-q3-why"] and mixed.scores() == {"2": "pending"}
    mixed.grade(mixed.write((2, {"box.why points": "1,5"})))
    assert mixed.scores() == {"2": "13.5"}
    assert mixed.parts(2) == ["1", "1", "2", "1.5", "0", "1", "1", "1", "1", "1"]


def test_a_column_that_names_nothing_is_listed(box):
    said = box.grade(box.write((1, {"Q1a": 1, "bux.area": 1, "Q1b comment": "Untidy"}))).stderr
    assert "'bux.area', 'Q1b comment'" in said and "c1-q1-area" in box.review()


def test_a_printed_number_goes_before_a_template_of_that_name(make_exam, tmp_path):
    (tmp_path / "bank").mkdir()
    for number in (1, 2, 3):
        text = f"---\nid: q{number}\n---\nWhich is {number}?\n- [x] {number}\n- [ ] 7\n- [ ] 8\n- [ ] 9\n"
        (tmp_path / "bank" / f"q{number}.md").write_text(text, encoding="utf-8")
    exam = make_exam("--bank", tmp_path / "bank", "--copies", 4)
    exam.grade(exam.table(*[(copy, "", exam.right(copy)) for copy in range(1, 5)]))
    assert set(exam.scores().values()) == {"3"}


def test_none_of_these_keeps_its_meaning_on_paper_and_through_a_rekey(make_exam, tmp_path):
    (tmp_path / "bank").mkdir()
    text = "---\nid: primes\nseveral: any\n---\nWhich are prime?\n- [x] 2\n- [x] 3\n- [ ] 4\n- [ ] 6\n"
    (tmp_path / "bank" / "primes.md").write_text(text, encoding="utf-8")
    exam = make_exam("--bank", tmp_path / "bank", "--copies", 3, blueprint="partial_credit = true")
    assert read_manifest(exam.folder / "manifest.json").format == 2
    exam.grade(exam.table((1, "", exam.right(1)), (2, "", {1: exam.right(2)[1] + "E"}), (3, "", {1: "E"})))
    assert exam.scores() == {"1": "1", "2": "0", "3": "0"}
    (tmp_path / "bank" / "primes.md").write_text(text.replace("[x]", "[ ]"), encoding="utf-8")
    exam.amend("rekey", "primes", "--bank", tmp_path / "bank")
    assert exam.scores() == {"1": "0", "2": "0", "3": "1"}


def test_boxes_take_a_penalty_and_every_amendment(make_exam, doubling_bank):
    bank = doubling_bank("n + 2", "2 * n")
    exam = Booklets(make_exam("--bank", bank, "--form", "boxes", "--penalty", 0.25, "-n", 1, "--copies", 4).folder)
    n = {copy: exam.questions(copy)[0]["given"]["n"] for copy in range(1, 5)}
    exam.grade(exam.write((1, {"Q1": n[1] + 2}), (2, {"Q1": 2 * n[2]}), (3, {"Q1": "-"}), (4, {"Q1": "9 or 8"})))
    assert list(exam.review()) == ["c4-q1"]
    exam.settle("c4-q1=wrong")
    assert [row["slot-1 double"] for row in exam.rows()] == ["1", "-0.25", "0", "-0.25"]
    exam.amend("rekey", "double", "--bank", doubling_bank("2 * n", "n + 2"))
    assert [row["slot-1 double"] for row in exam.rows()] == ["-0.25", "1", "0", "-0.25"]
    exam.amend("accept", "double", "other")
    assert [row["slot-1 double"] for row in exam.rows()] == ["1", "1", "0", "-0.25"]


def test_a_cell_may_be_named_by_its_label(mixed):
    label = mixed.questions(1)[3]["parts"][1]["prompt"]
    mixed.grade(mixed.write((1, {f"Q4 {label}": 1, "Q4(3)": "1x1x1", "slot-4.count_3": 1})))
    waiting = [item for item in mixed.review() if "-q4-" in item]
    assert waiting == ["c1-q4-output_1", "c1-q4-count_2", "c1-q4-output_3"]


def test_what_nobody_has_entered_waits_and_is_summed_up(mixed):
    said = mixed.grade(mixed.write(*[(copy, {"Q1": "A", "Q2": "A"}) for copy in range(1, 5)])).stderr
    assert len(mixed.review()) == 44 and len(said.splitlines()) < 10
    assert len(mixed.settle().stdout.splitlines()) < 5
    assert mixed.rows()[0]["note"] == "To review: c1-q3-width and 10 more in the booklet"
    right = mixed.answers(1)
    mixed.settle("c1-q4=blank", "c1-q5=blank", f"C1-Q3a={right['width']}", f"c1-q3-area={right['area']}")
    review = (mixed.folder / "review.csv").read_text(encoding="utf-8")
    review = review.replace("c1-q3-volume,", f"c1-q3-volume,{right['volume']}").replace("c1-q3-why,", "c1-q3-why,r1")
    (mixed.folder / "review.csv").write_text(review, encoding="utf-8")
    mixed.grade()
    assert mixed.parts(1) == ["1", "1", "2", "0.5", *"000000"]
    mixed.settle("c1-q4=undo")
    assert mixed.scores()["1"] == "pending"


@pytest.mark.parametrize("decision", ["c1-q1-why=3", "c1-q1-why=r3", "c1-q1-width=wide", "c1-q1-z=1", "c1-q1=12"])
def test_a_decision_must_fit_its_part(box, decision):
    with pytest.raises(UserError, match="Nothing was settled"):
        box.settle(decision)


def test_what_cannot_be_read_goes_to_review(box, tmp_path):
    book = Workbook()
    book.active.append(["copy", "Q1a", "Q1b", "Q1c", "Q1d"])
    book.active.append([1, date(2027, 3, 4), "3/4/2027", "lots", "1,2"])
    book.save(tmp_path / "typed.xlsx")
    box.grade(tmp_path / "typed.xlsx")
    problems = [row["problem"] for row in box.review().values()]
    for problem, cause in zip(
        problems, ("holds a date", "looks like a date", "cannot be read", "could be"), strict=True
    ):
        assert cause in problem
    box.settle("c1-q1-width=3/4", "c1-q1-area=right", "c1-q1-volume=wrong", "c1-q1-why=r1 r2")
    assert box.parts(1) == ["0", "1", "0", "2"]


def test_a_comma_that_shifts_the_cells_is_refused(box, tmp_path):
    (tmp_path / "typed.csv").write_text("copy,Q1b,Q1c,Q1d\n1,1,460,2,\n2,9,9,\n", encoding="utf-8")
    with pytest.raises(UserError, match="more cells"):
        box.grade(tmp_path / "typed.csv")


def test_tables_that_differ_are_raised_and_a_corrected_one_replaces_itself(box):
    right = box.answers(1)
    box.enter({1: right}, name="first.csv")
    box.enter({1: {"volume": f"{right['volume']:,}", "why": "all"}}, "slot-1.{}")
    assert box.scores() == {"1": "6"}
    box.enter({1: right | {"area": "", "volume": 7}}, name="first.csv")
    assert [row["problem"][:12] for row in box.review().values()] == ["Nobody has e", "The readings"]
    box.settle(f"c1-q1-area={right['area']}", "c1-q1-volume=7")
    assert box.scores() == {"1": "4"}
    box.enter({1: {"area": 5}})
    assert list(box.review()) == ["c1-q1-area"]


def test_grades_are_not_read_as_answers(box):
    box.enter({1: box.answers(1)})
    with pytest.raises(UserError, match="table of grades"):
        box.grade(box.folder / "grades-by-part.csv")


def test_a_void_part_still_leads_to_later_ones(box):
    box.enter({1: box.answers(1) | {"width": ""}, 2: box.answers(2, 9) | {"width": ""}})
    box.amend("void", "slot-1.width")
    assert box.scores() == {"1": "5", "2": "pending"}
    box.settle("c2-q1-width=9")
    box.amend("points", "box", 12)
    assert [(row["score"], row["maximum"]) for row in box.rows()[:2]] == [("10", "10")] * 2
    assert box.parts(2) == ["void", "2", "4", "4"]
    assert "changed what these questions are worth" in box.feedback()
    assert [part["id"] for part in box.history(2)[0]["parts"]] == ["area", "volume", "why"]
    box.amend("void", "box")
    assert (box.rows()[0]["score"], box.rows()[0]["maximum"]) == ("0", "0")


def test_accepting_an_answer_keeps_what_follows_from_it(box):
    added = box.answers(3, 9) | {"volume": 81 + box.box(3)["k"]}
    box.enter({1: box.answers(1, box.box(1)["n"] + 1), 2: box.answers(2, 7), 3: added})
    assert box.scores() == {"1": "5", "2": "5", "3": "3"}
    box.amend("accept", "slot-1.width", "one-wall")
    box.amend("accept", "slot-1(a)", "7", "--copy", 2)
    box.amend("accept", "box", "added-depth")
    assert box.scores() == {"1": "6", "2": "6", "3": "5"}
    with pytest.raises(UserError, match="name the part"):
        box.amend("accept", "box", "7")


def test_overriding_a_part_or_the_whole(box):
    box.enter({1: box.answers(1) | {"volume": "?"}, 2: box.answers(2, 9)})
    box.amend("override", 1.5, "--copy", 1, "--question", "slot-1.volume")
    box.amend("override", 2, "--copy", 2, "--question", "slot-1")
    assert box.scores() == {"1": "5.5", "2": "2"}
    with pytest.raises(UserError, match="from 0 to 1"):
        box.amend("override", 2, "--copy", 1, "--question", "slot-1.area")
    with pytest.raises(UserError, match="Withdraw"):
        box.amend("override", 1, "--copy", 2, "--question", "slot-1.area")


def test_rekeying_a_part_rekeys_those_that_depend_on_it(box, tmp_path):
    box.enter({1: box.answers(1), 2: box.answers(2, box.box(2)["n"] + 4)})
    with pytest.raises(UserError, match="gives the key that was printed"):
        box.amend("rekey", "box", "--bank", write_box(tmp_path / "bank"))
    said = box.amend("rekey", "slot-1.width", "--bank", write_box(tmp_path / "bank", "n + 4")).stderr
    assert "width, area, volume" in said
    shutil.rmtree(tmp_path / "bank")
    box.grade("--per-student")
    assert (box.parts(1), box.parts(2)) == (["0", "1", "2", "2"], ["1", "1", "2", "2"])
    assert f"Right answer: {box.box(1)['n'] + 4}" in box.feedback() and "Add both walls" not in box.feedback()


def test_rekeying_options_pairs_and_an_order(make_exam, tmp_path):
    bank = shutil.copytree(BANKS / "kinds", tmp_path / "bank")
    exam = Booklets(make_exam("--bank", bank, "--template", "garden", "-n", 1, "--copies", 3).folder)
    exam.enter({copy: json.loads(exam.questions(copy)[0]["answer"]) | {"why": 2} for copy in (1, 2, 3)})
    assert set(exam.scores().values()) == {exam.rows()[0]["maximum"]}
    text = (bank / "mixed.md").read_text(encoding="utf-8")
    for one, other in [
        ("[x] It is four times as large\n- [ ] It is twice", "[ ] It is four times as large\n- [x] It is twice"),
        ("[x] تصبح أربعة أمثالها\n- [ ]", "[ ] تصبح أربعة أمثالها\n- [x]"),
        ("1. The width\n2. The length", "1. The length\n2. The width"),
        ("Area -> $w l$\n- Perimeter -> $2(w + l)$", "Perimeter -> $w l$\n- Area -> $2(w + l)$"),
    ]:
        assert one in text
        text = text.replace(one, other)
    (bank / "mixed.md").write_text(text, encoding="utf-8")
    exam.amend("rekey", "garden", "--bank", bank)
    for copy in (1, 2, 3):
        assert exam.parts(copy) == ["1", "2", "1", "0", "1", "0.6667", "0.5", "2"]


def _attempt(question, dice):
    """Right answers, known mistakes, slips, blanks, and values that follow from the earlier ones."""
    own, texts = {}, {}
    for part in question.typed_parts:
        answer = part.answer
        followed = (question.follow_through and own and question.follow_through(part.id, own)) or answer
        key = followed.key
        slip = (
            Shape((key.dims[0] + 1, *key.dims[1:])) if isinstance(key, Shape) else key + 3 if type(key) is int else key
        )
        value = dice.choice(
            [answer.key, key, key, key, slip, slip, None, dice.choice([key, *followed.wrong, *answer.wrong])]
        )
        if answer.options:
            texts[part.id] = dice.choice(answer.options).label
        elif value is not None:
            own[part.id], texts[part.id] = value, answer.text(value)
    return texts


@pytest.mark.parametrize(
    ("bank", "template", "lang"),
    [
        ("blanks", "conv-table", "en+ar"),
        ("blanks", "conv-gaps", "ar"),
        ("blanks", "repayments", "en"),
        ("kinds", "garden", "ar"),
        (None, "layer-table", "en"),
    ],
)
def test_the_manifest_gives_the_verdicts_of_the_live_question(make_exam, bank, template, lang):
    banks, dice, copies = [BANKS / bank] if bank else None, random.Random(17), 16
    named = ("--bank", *banks) if banks else ()
    exam = Booklets(make_exam(*named, "--template", template, "-n", 1, "--copies", copies, "--lang", lang).folder)
    source, expected, rows = open_bank(banks).find(template), {}, {}
    for copy in range(1, copies + 1):
        live = build_question(source, exam.questions(copy)[0]["seed"], lang[:2])
        texts = _attempt(live, dice)
        expected[copy] = [
            [each.part, each.score, each.follows_through, list(each.mistakes)]
            for each in mark(live, json.dumps(texts)).parts
        ]
        rows[copy] = {part.id: texts.get(part.id, "-") for part in live.parts}
    exam.enter(rows)
    for copy, verdicts in expected.items():
        logged = [
            [each[name] for name in ("id", "score", "follows_through", "mistakes")]
            for each in exam.history(copy)[0]["parts"]
        ]
        assert logged[: len(verdicts)] == verdicts
    assert any(followed for verdicts in expected.values() for _, _, followed, _ in verdicts)
