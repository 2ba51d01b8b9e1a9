"""Lessons as files of a bank, and what an author's commands make of lessons and steps."""

import json
import re

import pypdfium2
import pytest

from quizgen.app.authoring.checks import check_bank
from quizgen.app.banks import Selection, open_bank
from quizgen.bank.bank import NoTemplates
from quizgen.model.content import plain_spans, plain_text

TEMPLATE = """---
id: area
given: {side: "integer(2, 900)"}
steps: {twice: 2 * side}
answer: side * side
examples: [{side: 3, twice: 6, answer: 9}]
---
What is the area of a square of side {{ side }}?
# Step: twice
What is twice the side?
> Add it to itself.
# Solution
{{ answer }}
"""
WEAK_OPTIONS = "near values|finds the key|different questions"
LESSON = """---
lesson: area
given: {side: 4}
steps: {area: side * side}
---
# Title
Squares
## ar
المربعات
# Idea
Count the tiles.
## ar
عدّ البلاطات.
# Example
`{{ side }} × {{ side }} = {{ area }}`
## ar
`{{ side }} × {{ side }} = {{ area }}`
"""


@pytest.fixture
def folder(tmp_path):
    def write(name, **files):
        (tmp_path / name).mkdir(parents=True)
        for stem, text in files.items():
            (tmp_path / name / f"{stem.replace('_', '.')}.md").write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def test_a_lesson_has_its_numbers_worked_out_in_each_language(folder):
    bank = open_bank([folder("bank", area=TEMPLATE, anything=LESSON)])
    assert [template.id for template in bank.templates] == ["area"] and bank.lesson("volume", "en") is None
    lesson = bank.lesson("area", "en")
    pages = [(plain_spans(page.heading), plain_text(page.blocks)) for page in lesson.pages]
    assert (lesson.title, pages) == ("Squares", [("The idea", "Count the tiles."), ("An example", "4 × 4 = 16")])
    assert bank.lesson("area", "ar").title == "المربعات"


def test_a_template_stays_one_whatever_it_and_its_folder_are_called(folder):
    text = TEMPLATE.replace("given: {", "given: {lesson: 1, ")
    (template,) = open_bank([folder("bank/lessons", area_lesson=text).parent]).templates
    assert template.topic == "lessons"


def test_a_folder_of_lessons_replaces_those_of_the_banks_before_it(folder):
    own = folder("own", area_lesson=LESSON.replace("Squares", "Tiles"))
    assert open_bank([folder("bank", area=TEMPLATE, area_lesson=LESSON), own]).lesson("area", "en").title == "Tiles"
    with pytest.raises(NoTemplates):
        open_bank([own])


def findings(path):
    audits = check_bank(Selection([path]), 100, 0)
    found = [(kind, text) for audit in audits for kind in ("errors", "warnings") for text in getattr(audit, kind)]
    return [f"{kind[:-1]} {text.removeprefix(f'{path}/')}" for kind, text in found if not re.search(WEAK_OPTIONS, text)]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("lesson: area", "lesson: aera", "warning a.lesson.md:2: no template has the skill 'aera'"),
        ("lesson: area", "lesson: two words", "error a.lesson.md:2: 'two words' cannot be an id"),
        ("given: {side: 4}", "givens: {side: 4}", "error a.lesson.md:3: unknown key 'givens'"),
        ("{area: side * side}", "{area: side / 0}", "error a.lesson.md:4: division by zero"),
        ("# Idea", "# Picture", "error a.lesson.md:6: the '# Idea' section is missing"),
        ("# Example", "# Exampel", "error a.lesson.md:14: unknown section"),
        ("# Example", "# Example: first", "error a.lesson.md:14: write only '# Example'"),
        ("عدّ البلاطات.", "{{ sid }}", "error a.lesson.md:13: 'sid' is not defined"),
        ("## ar\nعدّ البلاطات.\n", "", "warning a.lesson.md:10: this section has no 'ar' wording"),
        ("Count the tiles.", "Count.\n\n" * 11, "warning a.lesson.md:10: in 'en', this page has a height of 21"),
        ("{twice: 2 * side}", "{twice: '[6]'}", "error area.md:4: this step's value cannot be typed"),
        ("twice: 6", "twice: 7", "error area.md:6: the example expects 7"),
        ("2 * side}", "6 * sqrt(side / 3)}", "error area.md:4: this step is asked for, and is too long to type"),
        ("examples", "skills: {twice: [area, sums]}\nexamples", "warning area.md:6: no template has the skill 'sums'"),
        ("Add it to itself.", "{% if side > 700 %}{{ side.rows }}{% endif %}", "error area.md:11: "),
        ("# Step", "## Step", "warning area.md:9: this is shown as wording"),
        ("given: {side: 4}", "title: Squares", "error a.lesson.md:3: unknown key 'title'. A title goes below"),
        ("lesson: area", "lesson: area\nid: more", "error a.lesson.md:2: unknown key 'lesson'. A lesson is a file"),
        ("itself.\n", "itself.\n## ar\nما ضعفه؟\n", "warning area.md:9: give the same number of hints"),
    ],
)
def test_the_check_names_a_slip_with_its_file_and_line(folder, old, new, expected):
    found = findings(folder("bank", area=TEMPLATE.replace(old, new), a_lesson=LESSON.replace(old, new)))
    assert any(each.startswith(expected) for each in found), found


def test_the_check_finds_two_lessons_for_a_skill_and_a_step_after_the_answer(folder):
    assert findings(folder("clean", area=TEMPLATE, a_lesson=LESSON)) == []
    (twice,) = findings(folder("twice", area=TEMPLATE, a_lesson=LESSON, b_lesson=LESSON))
    assert twice.startswith("error b.lesson.md:2: ") and "a.lesson.md is also a lesson" in twice
    late = TEMPLATE.replace("{twice:", "{tiles: side * side, twice:").replace("answer: side * side", "answer: tiles")
    (unused,) = findings(folder("late", area=late.replace("# Step", "# Step: tiles\nHow many?\n# Step")))
    assert "area.md:11: this step is never asked" in unused


def test_the_commands_show_lessons_and_steps_and_list_only_templates(quizgen, folder, tmp_path):
    bank = folder("bank", area=TEMPLATE, area_lesson=LESSON)
    shown = quizgen("bank", "preview", bank, "-n", 1).stdout
    expected = ["Lesson for area: Squares", "4 × 4 = 16", "What is the area", "twice the side?", "│ Add it to itself."]
    assert sorted(expected, key=shown.index) == expected
    assert "المربعات" in quizgen("bank", "preview", bank / "area.lesson.md", "--lang", "ar").stdout
    quizgen("bank", "preview", bank, "--pdf", "out.pdf")
    printed = pypdfium2.PdfDocument(tmp_path / "out.pdf")[0].get_textpage().get_text_range()
    assert "Count the tiles." in printed and "Add it to itself." in printed
    assert (
        "Lessons: 1.\nTemplates: 0. Errors: 0. Warnings: 0." in quizgen("bank", "check", bank / "area.lesson.md").stdout
    )
    assert json.loads(quizgen("bank", "check", bank, "--draws", 10, "--json").stdout)["kind"] == "computed"
    assert json.loads(quizgen("bank", "list", "--bank", bank, "--json").stdout)["id"] == "area"


def test_a_new_lesson_is_for_the_skill_that_is_named_or_that_lacks_one(quizgen, folder):
    bank = folder("bank", area=TEMPLATE, other=TEMPLATE.replace("id: area", "id: Big.Area"))
    quizgen("bank", "new", bank / "Big.Area.lesson.md")
    assert quizgen("bank", "new", bank, "--kind", "lesson").stdout.strip() == str(bank / "area.lesson.md")
    assert open_bank([bank]).lesson_files.keys() == {"area", "Big.Area"} and findings(bank) == []


def test_an_import_leaves_a_banks_lessons_alone(quizgen, folder, tmp_path):
    bank = folder("bank", area=TEMPLATE, area_lesson=LESSON)
    (tmp_path / "quiz.txt").write_text("::Gas::Which is a gas?{=Neon ~Iron ~Salt}\n", encoding="utf-8")
    quizgen("bank", "import", "quiz.txt", "--out", bank)
    assert len(open_bank([bank]).templates) == 2 and (bank / "area.lesson.md").read_text(encoding="utf-8") == LESSON
