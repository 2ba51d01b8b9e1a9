"""The geometry of answer sheets, and their code."""

from collections import defaultdict
from itertools import combinations, product
from math import dist

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizgen.exams.paper import NumberGrid
from quizgen.exams.sheet_planner import plan_sheets
from quizgen.exams.sheets import Place, SheetCode, SheetPlan, decode_code, encode_code
from quizgen.model.errors import UserError

A4, LETTER = (595.28, 841.89), (612.0, 792.0)
grids = st.builds(NumberGrid, st.integers(1, 11), st.integers(0, 4), st.booleans())
choices = st.builds(Place, st.sampled_from(["single", "several", "written"]), st.integers(2, 8))
runs = st.tuples(choices, st.integers(1, 70)) | st.tuples(st.builds(Place, st.just("number"), grid=grids), st.just(2))


def apart(a, b):
    return a.x + a.width <= b.x + 0.02 or b.x + b.width <= a.x + 0.02 or a.top <= b.y + 0.02 or b.top <= a.y + 0.02


@settings(max_examples=80)
@given(st.lists(runs, min_size=1, max_size=4), st.sampled_from([A4, LETTER]), st.integers(0, 16), st.booleans())
def test_every_answer_has_bubbles_of_its_own_inside_the_corner_marks(runs, paper, id_digits, large):
    places = [place for place, count in runs for _ in range(count)]
    plan = plan_sheets(places, paper, id_digits, id_digits).of_size(large)
    assert {field.sheet for field in plan.fields} == set(range(plan.sheets))
    marks = defaultdict(list)
    for bubble in (*plan.bubbles, *plan.digits):
        marks[bubble.question].append(bubble)
    fields = {field.question: field for field in plan.fields}
    for number, place in enumerate(places, 1):
        labels = "".join(bubble.label for bubble in marks[number])
        if place.form == "number":
            assert labels == "-" * place.grid.sign + "0123456789" * (place.grid.digits + place.grid.decimals)
        else:
            assert labels == ("" if place.form == "written" else "ABCDEFGH"[: place.options])
        for bubble in marks[number]:
            area, radius = fields[number].area, bubble.radius
            assert bubble.sheet == fields[number].sheet
            assert area.x < bubble.x - radius and bubble.x + radius < area.x + area.width
            assert area.y < bubble.y - radius and bubble.y + radius < area.top
        assert all(dist((a.x, a.y), (b.x, b.y)) >= 2 * a.radius + 3 for a, b in combinations(marks[number], 2))
    for sheet in range(plan.sheets):
        areas = [field.area for field in plan.fields if field.sheet == sheet] + [plan.code]
        areas += [] if sheet else [area for area in (plan.panel, plan.id_area) if area]
        assert all(apart(a, b) for a, b in combinations(areas, 2))
        assert all(area.x >= 53 and area.x + area.width <= paper[0] - 53 and area.y >= 60 for area in areas)
    assert len(plan.id_grid) == 10 * id_digits or (large and not plan.id_area)
    assert msgspec.json.decode(msgspec.json.encode(plan), type=SheetPlan) == plan


@pytest.mark.parametrize("paper", [A4, LETTER])
def test_sixty_questions_fit_beside_an_id_grid(paper):
    assert plan_sheets([Place()] * 60, paper).sheets == 1
    assert plan_sheets([Place()] * 61, paper).sheets == 1
    assert plan_sheets([Place()] * 110, paper).sheets == 2


@pytest.mark.parametrize("paper", [A4, LETTER])
@pytest.mark.parametrize(("rows", "grids"), [(20, 3), (32, 2), (44, 1)])
def test_a_few_more_questions_are_packed_onto_the_same_sheet(paper, rows, grids):
    places = [Place()] * rows + [Place("number", grid=NumberGrid(5, 2, sign=True))] * grids
    assert plan_sheets(places, paper).sheets == 1


@pytest.mark.parametrize("paper", [A4, LETTER])
@pytest.mark.parametrize("id_digits", [0, 4, 16])
def test_no_large_sheet_is_without_answers(paper, id_digits):
    for rows, grids in product(range(0, 40, 4), range(1, 4)):
        places = [Place()] * rows + [Place("number", grid=NumberGrid(5, 2, sign=True))] * grids
        plan = plan_sheets(places, paper, id_digits, id_digits).large_print
        assert {field.sheet for field in plan.fields} == set(range(plan.sheets))


@pytest.mark.parametrize("paper", [A4, LETTER])
@pytest.mark.parametrize("id_digits", [0, 10])
def test_a_third_wide_grid_does_not_cost_a_sheet(paper, id_digits):
    places = [Place()] * 20 + [Place("number", grid=NumberGrid(6, 2, sign=True))] * 3
    assert plan_sheets(places, paper, id_digits).sheets == 1


def test_written_answers_need_no_sheet():
    assert plan_sheets([Place("written")], A4).sheets == 0


def test_columns_count_powers_of_ten_from_the_left():
    plan = plan_sheets([Place("number", grid=NumberGrid(2, 1, sign=True))], A4)
    assert [power for _, power in sorted({(digit.x, digit.power) for digit in plan.digits})] == [None, 1, 0, -1]


def test_grids_wider_than_the_page_are_refused():
    with pytest.raises(UserError, match="Question 1 needs 30 columns"):
        plan_sheets([Place("number", grid=NumberGrid(30))], A4)
    with pytest.raises(UserError, match="id of 17 digits"):
        plan_sheets([Place()], A4, 17)


def test_codes():
    assert encode_code(SheetCode("7K2M9QXA", "12", 0)) == "QG-7K2M9QXA-12-1"
    assert decode_code(" QG-7K2M9QXA-12-3\n") == SheetCode("7K2M9QXA", "12", 2)
    assert [decode_code(text) for text in ("", "a menu", "QG-7K2M9QXA-12", "QG-7K2M9QXA-12-0")] == [None] * 4


@pytest.mark.parametrize("paper", [A4, LETTER])
def test_twenty_choices_and_two_numbers_fit_beside_an_id_grid(paper):
    assert plan_sheets([Place()] * 20 + [Place("number", grid=NumberGrid(8, 2, sign=True))] * 2, paper).sheets == 1
