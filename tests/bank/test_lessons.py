"""Lessons as files of a bank."""

import pytest

from quizgen.app.banks import open_bank
from quizgen.bank.bank import NoTemplates
from quizgen.model.content import plain_spans, plain_text

TEMPLATE = """---
id: area
given: {side: "integer(2, 900)"}
answer: side * side
examples: [{side: 3, answer: 9}]
---
What is the area of a square of side {{ side }}?
# Solution
{{ answer }}
"""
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
