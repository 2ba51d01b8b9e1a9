"""Tables and open parts in a mock."""

import json
from contextlib import closing

import pytest
from long_questions import tower, write_bank
from pseudo_terminal import Terminal
from tabs import Tab

from quizgen.app.banks import open_bank
from quizgen.web import create_app

BLUEPRINT = """banks = ["bank"]
[[section]]
templates = ["square"]
questions = 1
form = "parts"
points = 8
[[section]]
templates = ["tower"]
questions = 1
points = 3
[[section]]
templates = ["adding"]
questions = 1
form = "boxes"
"""


@pytest.fixture
def blueprint(tmp_path):
    write_bank(tmp_path / "bank")
    (tmp_path / "quiz.toml").write_text(BLUEPRINT)
    return tmp_path / "quiz.toml"


def test_a_script_sits_the_new_forms_without_the_points_of_open_parts(quizgen, blueprint):
    replies = ['{"area": "16", "why": "Rows"}', '{"area": "16"}', json.dumps(tower(times=3)), "?"]
    written = quizgen("mock", blueprint, "--json", stdin="\n".join(replies) + "\n").stdout.splitlines()
    paper = json.loads(written[-1])
    assert "error" in json.loads(written[1])
    assert [(each["points"], each["maximum"]) for each in paper["questions"]] == [(2, 2), (1.5, 3), (0, 1)]


def test_writing_at_a_terminal_is_self_marked_after_the_hand_in(blueprint, logged):
    with closing(Terminal("mock", str(blueprint))) as terminal:
        for keys in ("", "16\n", "Rows\n", "of four\n", "\n"):
            assert "It has 4 rows" not in terminal.after(keys)
        assert "F1 13 26 F2 [ ? ]" in " ".join(terminal.after("13;26\n").split())
        terminal.after("finish\n")
        assert "It has 4 rows" in terminal.after("y\n")
        assert [each.correct for each in logged() if each.question.template == "square"] == [True]
        terminal.after("n\n")
        assert "Score: 7 of 12" in terminal.after("y\n")
    (square,) = [each for each in logged() if each.question.template == "square"]
    assert (square.score, json.loads(square.typed)["why"]) == (0.75, "Rows\nof four")


def test_a_lone_open_question_counts_once_it_is_marked_on_the_page_and_can_be_marked_again(tmp_path, database, logged):
    folder = write_bank(tmp_path / "bank")
    for path in set(folder.iterdir()) - {folder / "sky.md"}:
        path.unlink()
    tab = Tab(create_app(database, open_bank([folder])).test_client()).open("/mock").send(count=1)
    assert "scatters" not in tab.response.text
    tab.send(answer="<b>Air</b>\r\nscatters", action="flag")
    assert tab.page.textarea.text == "<b>Air</b>\nscatters"
    tab.open("/mock/1").send(action="finish")
    assert "wait for your own marking: 1" in tab.text and "<b>Air</b>" in tab.text and not logged()
    for ticks, score in (({"met-": "0"}, 1), ({}, 0), ({"met-": "0"}, 1)):
        tab.client.post("/mock/1/1/marks", data=tab.fields(**ticks))
        assert f"Score: {score} of 1" in tab.open("/mock/1").text
        assert [each.correct for each in logged()] == [bool(score)]


def test_a_cell_that_cannot_be_read_does_not_cost_the_others_when_time_runs_out(tmp_path, database, run_out):
    folder = write_bank(tmp_path / "bank")
    for path in set(folder.iterdir()) - {folder / "tower.md"}:
        path.unlink()
    tab = Tab(create_app(database, open_bank([folder])).test_client()).open("/mock").send(count=1)
    cells = {
        f"part-{part}": text for part, text in (tower() | dict.fromkeys(tower(1), "many") | {"paint_3": "?"}).items()
    }
    assert tab.client.post("/mock/1/1", data=tab.fields(**cells, action="save")).status_code == 422
    run_out()
    assert "Score: 0.5 of 1" in tab.open("/mock/1").text
