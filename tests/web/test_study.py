"""A learner's pages, through Flask's test client."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from flask import g
from hypothesis import given
from hypothesis import strategies as st
from tabs import Tab
from werkzeug.datastructures import MultiDict

from quizgen.app.banks import open_bank
from quizgen.learning.log import effective_answers
from quizgen.model.answer import Unreadable
from quizgen.model.marking import mark
from quizgen.questions.build import build_question
from quizgen.store.database import Database
from quizgen.store.history import History
from quizgen.store.web_state import latest_sitting
from quizgen.web import create_app
from quizgen.web.answer_form import typed_answer
from quizgen.web.site import Limits

SUM = """---
id: sum
given:
  a: integer(1000, 4000)
  b: integer(1000, 4000)
answer: a + b
mistakes:
  subtracted:
    answer: a - b
---
# Question
<script>x</script> What is {{ a }} plus {{ b }}?

# Mistake: subtracted
That is the difference.

# Solution
Carry the tens to get {{ answer }}.
"""


@pytest.fixture
def database(tmp_path):
    with closing(Database(str(tmp_path / "quizgen.db"))) as opened:
        yield opened


@pytest.fixture(scope="module")
def bank():
    return open_bank()


@pytest.fixture
def sums(database, write_template):
    app = create_app(database, open_bank([write_template(SUM).path.parent]))
    return Tab(app.test_client()).open("/practice").send(count="3", mode="typed")


def answers(database):
    return list(effective_answers(History(database).entries()))


def test_a_sitting_is_marked_summarised_and_seen_by_the_terminal(sums, quizgen):
    assert "Right." in sums.send(answer=sum(sums.numbers)).text
    a, b = sums.numbers
    assert "Not quite." in sums.send(answer=a + b + 1).text
    assert f"Carry the tens to get {a + b}" in sums.text.replace(",", "")
    assert "Working" in sums.go_on().send(action="dont-know").text
    assert "1 of 3 right" in sums.go_on().text
    stats = json.loads(quizgen("stats", "--json").stdout)
    assert (stats["answers"], stats["right"]) == (3, 1)
    assert "Mastery by topic" in sums.open("/progress").text


def test_a_question_in_parts_has_hints_and_follow_through(database, write_template):
    text = SUM.replace("answer: a + b", "steps:\n  total: a + b\n  double: 2 * total").replace("answer:", "total:")
    text = text.replace("{{ answer }}", "{{ total }}") + "# Part: total\nThe sum?\n> Add.\n# Part: double\nTwice that?"
    app = create_app(database, open_bank([write_template(text).path.parent]))
    tab = Tab(app.test_client()).open("/practice").send(count="1")
    assert "Add." not in tab.text and "(b) Twice that?" in tab.text
    assert "Hint: Add." in tab.send(action="hint-total", **{"part-double": "14"}).text
    assert tab.page.select_one("[name=part-double]")["value"] == "14"
    tab.send(**{"part-total": "seven", "part-double": "14"})
    assert tab.page.select_one("[aria-invalid]")["name"] == "part-total" and not answers(database)
    assert "14 ✓ Right, given your earlier answer." in tab.send(**{"part-total": "7", "part-double": "14"}).text
    assert [(each.score, each.help) for each in answers(database)] == [(0.5, ("hint",))]


def test_nothing_of_the_key_reaches_the_browser_first(sums, database):
    progress = json.loads(latest_sitting(database, None))["progress"]
    with sums.client.session_transaction() as session:
        assert set(session) <= {"csrf_token", "usual_lang"}
    for tab in (sums, sums.copy().open(sums.address + "?working")):
        assert str(sum(sums.numbers)) not in tab.text.replace(",", "")
        for secret in ("Carry", "subtracted", progress["plan"]["seed"], progress["open"]["seed"]):
            assert str(secret) not in tab.response.text
        assert progress["open"]["fingerprint"] not in tab.response.text


def test_text_stays_text_and_an_unreadable_answer_is_kept(sums, database):
    numbers, typed = sums.numbers, '"><b>many</b>'
    assert "Not marked." in sums.send(answer=typed).text
    assert sums.page.select_one("input[name=answer]")["value"] == typed
    assert not sums.page.select("main script, main b")
    assert "script-src 'self';" in sums.response.headers["Content-Security-Policy"]
    assert (sums.numbers, answers(database)) == (numbers, [])


@pytest.mark.parametrize("late", [{"answer": "1"}, {"action": "dont-know"}, {"action": "skip"}, {"action": "undo"}])
def test_an_old_page_changes_nothing(sums, database, late):
    other = sums.copy()
    sums.send(answer=sum(sums.numbers))
    assert "out of date" in other.send(**late).text
    assert other.numbers == sums.numbers
    assert [answer.correct for answer in answers(database)] == [True]


def test_one_form_sent_many_times_at_once_counts_once(sums, database):
    data = sums.fields(answer=sum(sums.numbers))

    def post(_):
        client = sums.client.application.test_client()
        client.set_cookie("quizgen", sums.client.get_cookie("quizgen").value)
        return client.post(sums.address, data=data).status_code

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(post, range(6))) == {303}
    assert len(answers(database)) == 1
    assert "Question 2 of 3" in sums.copy().text


def test_skip_undo_and_finish(sums, database):
    assert "Skipped." in sums.send(action="skip").text
    numbers = sums.numbers
    assert "no longer counts" in sums.send(answer="1").send(action="undo").text
    assert (sums.numbers, answers(database)) == (numbers, [])
    earlier = sums.response.request.full_path
    assert "1 of 1 right" in sums.send(answer=sum(numbers)).send(action="finish").text
    assert "no longer counts" not in sums.open(earlier).text


def test_another_process_carries_on(sums, database, tmp_path):
    client = create_app(database, open_bank([tmp_path / "bank"])).test_client()
    client.set_cookie("quizgen", sums.client.get_cookie("quizgen").value)
    sums.client = client
    assert "Right." in sums.send(answer=sum(sums.numbers)).text
    assert "Carry on from question 2" in sums.open("/").text


def test_refusals(sums, database, tmp_path):
    client, token = sums.client, {"csrf_token": sums.fields()["csrf_token"]}
    assert client.post(sums.address, data=sums.fields(answer="1", csrf_token="")).status_code == 400
    assert client.post(sums.address, data=sums.fields(answer="1" * 2_000_000)).status_code == 413
    assert client.post("/practice", data=token | {"count": "0"}).status_code == 400
    assert client.post("/practice", data=token | {"topic": "none"}).status_code == 404
    other = create_app(database, open_bank([tmp_path / "bank"]), learner="other").test_client()
    assert other.get(sums.address).status_code == 404
    assert answers(database) == []


def test_an_answer_counts_though_its_topic_was_closed_and_the_page_says_so(database, bank):
    app, topics = create_app(database, bank), {"pooling"}
    app.before_request(lambda: setattr(g, "opened", Limits(tuple(topics))))
    tab = Tab(app.test_client()).open("/practice")
    assert [button["value"] for button in tab.page.select(".topics button")] == ["pooling"]
    tab.send(mode="choice")
    topics.clear()
    assert "has closed a topic" in tab.send(action="dont-know").text
    assert "has closed a topic" in tab.go_on().text and "0 of 1 right" in tab.text and "quizgen" not in tab.text
    assert len(answers(database)) == 1
    assert "No topic is open" in tab.open("/").text


def test_changing_language_keeps_the_question(database, bank):
    tab = Tab(create_app(database, bank).test_client()).open("/practice").send(topic="pooling", mode="choice")
    tab.send(action="known")
    options = [each.get_text() for each in tab.page.select(".option")]
    assert tab.open(tab.address + "?lang=ar").page.html["dir"] == "rtl"
    assert [each.get_text() for each in tab.page.select(".option")] == options
    assert "خطوات الحل" in tab.send(action="dont-know").text
    assert "Working" in tab.open(tab.address + "?lang=en").text
    tab.send(action="undo")
    assert [each.get_text() for each in tab.page.select(".option")] == options


@pytest.fixture(scope="module")
def grid_question(bank):
    questions = (build_question(template, 1, "en", 0, None) for template in bank.select(["pooling"]))
    return next(question for question in questions if hasattr(question.answer.key, "rows"))


@given(st.integers(2, 5), st.integers(2, 5), st.data())
def test_a_typed_grid_is_read_as_laid_out_and_a_gap_is_asked_again(grid_question, height, width, data):
    rows = [[data.draw(st.integers(-99, 99)) for _ in range(width)] for _ in range(height)]
    form = MultiDict({f"cell-{y}-{x}": str(cell) for y, row in enumerate(rows) for x, cell in enumerate(row)})
    assert [
        list(row) for row in mark(grid_question, typed_answer(grid_question, form, "en")).parts[0].value.rows
    ] == rows
    del form[data.draw(st.sampled_from(sorted(form)))]
    with pytest.raises(Unreadable):
        typed_answer(grid_question, form, "en")


@pytest.fixture
def grids(database, write_template):
    template = write_template("---\nid: grid\nanswer: grid([[9, 5], [9, 8]])\n---\n# Question\nWhich grid?\n")
    app = create_app(database, open_bank([template.path.parent]))
    return Tab(app.test_client()).open("/practice").send(count="3", mode="typed")


def cells(*rows):
    return {f"cell-{y}-{x}": cell for y, row in enumerate(rows) for x, cell in enumerate(row.split())}


@pytest.mark.parametrize(
    ("rows", "size"), [(["9 5 9 8"], "1 × 4"), (["9 5"], "1 × 2"), (["9", "5", "9", "8"], "4 × 1"), (["9"], "1 × 1")]
)
def test_a_grid_of_the_wrong_size_is_wrong_and_explained(grids, database, rows, size):
    assert f"your grid is {size}, and the answer is 2 × 2" in grids.send(**cells(*rows)).text
    assert [answer.correct for answer in answers(database)] == [False]


def test_each_cell_is_one_number_however_it_is_spelt(grids):
    assert "one number in each cell" in grids.send(**cells("9,5,9,8")).text
    assert "Right." in grids.send(**cells("٩ 10/2", "9,0 +8")).text


def test_an_explanation_can_finish_the_sitting(sums):
    assert sums.send(action="dont-know").page.select("button[value=finish]")
    assert "0 of 1 right" in sums.send(action="finish").text


def test_the_language_link_keeps_a_working_and_a_refused_answer(sums):
    def switch():
        return sums.open(sums.address + sums.page.select_one("a.language")["href"])

    sums.send(answer="many")
    assert switch().page.select_one("input[name=answer]")["value"] == "many"
    sums.send(answer=sum(sums.numbers)).open(sums.page.select_one(".notice a")["href"])
    assert "Carry the tens" in switch().text
