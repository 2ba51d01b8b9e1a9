"""A mock in the browser without JavaScript, through Flask's test client."""

import json
import re

import pytest
from bs4 import BeautifulSoup

from quizgen.app.banks import open_bank
from quizgen.app.hosting.classes import founding_links
from quizgen.app.hosting.sign_in import LOCAL_URL
from quizgen.formats.roster import Person
from quizgen.store.classes import Class, save_members, set_open
from quizgen.store.database import Database
from quizgen.store.erasure import erase
from quizgen.store.tables import mocks
from quizgen.web import create_app


class Tab:
    def __init__(self, app):
        self.client = app.test_client()

    def open(self, address):
        return self._land(self.client.get(address, follow_redirects=True))

    def send(self, **fields):
        form = self.page.select_one("main form")
        hidden = {each["name"]: each["value"] for each in form.select("input[type=hidden]")}
        return self._land(self.client.post(form["action"], data=hidden | fields, follow_redirects=True))

    def _land(self, response):
        self.status, self.page = response.status_code, BeautifulSoup(response.text, "html.parser")
        self.text = " ".join(self.page.get_text().split())
        return self

    def label_of(self, value):
        options = {re.sub(r"\D", "", each.get_text()): each.input["value"] for each in self.page.select(".option")}
        return options[str(value)]

    @property
    def numbers(self):
        return [int(each) for each in re.findall(r"\d+", self.page.select_one(".prompt").get_text().replace(",", ""))]

    @property
    def ticked(self):
        return [each["value"] for each in self.page.select("input[checked]")]


@pytest.fixture
def new_tab(database, sums):
    """Each is on a server of its own, as after a restart."""
    return lambda: Tab(create_app(database, open_bank([sums])))


def test_a_mock_is_sat_across_a_restart_and_marked_at_the_end(new_tab, logged):
    tab = new_tab().open("/mock").send(count="3", minutes="5")
    assert "Question 1 of 3" in tab.text and re.search(r"Time left: (5:00|4:5)", tab.text)
    a, b = tab.numbers
    right = tab.label_of(a + b)
    assert tab.send(answer=right, action="flag").ticked == [right]
    a, b = tab.send(answer=right, action="next").numbers
    tab.send(answer=tab.label_of(a - b), action="go-3")
    assert tab.send(answer="A", action="clear").ticked == []

    tab = new_tab().open("/mock/1/1")
    assert tab.ticked == [right] and "Question 1: answered · flagged" in tab.text
    assert not re.search("Carry the|subtracted|✓|✗", str(tab.page)) and logged() == []
    assert "1 question has no answer: 3." in tab.send(answer=right, action="list").text
    tab.send(action="finish")
    for part in ("Score: 1 of 3 (33%)", "That is the difference.", "Carry the tens", "left blank"):
        assert part in tab.text
    assert tab.page.select_one("a[href='/learn/sum']")
    assert "Score: 1 of 3" in tab.open("/mock").text and "الدرجة" in tab.open("/mock/1?lang=ar").text
    assert [answer.mistakes for answer in logged()] == [(), ("subtracted",), ()]


def test_a_blueprint_begun_in_the_terminal_goes_on_in_the_browser(new_tab, quizgen, tmp_path):
    (tmp_path / "quiz.toml").write_text('templates = ["max-pool-grid"]\nquestions = 2\nform = "written"')
    quizgen("mock", "quiz.toml", stdin="1 2; 3 4\n")
    tab = new_tab().open("/mock/1/1")
    assert [each["value"] for each in tab.page.select(".cells input") if each["value"]] == ["1", "2", "3", "4"]
    tab.send(**{"cell-0-0": "x", "action": "next"})
    assert (
        tab.status == 422 and "Question 1 of 2" in tab.text and tab.page.select_one("[name=cell-0-0]")["value"] == "x"
    )
    assert tab.send(**{"cell-0-0": "5", "cell-0-1": "6", "action": "save"}).status == 204
    _, first = map(json.loads, quizgen("mock", "--json", stdin="go 1\n").stdout.splitlines())
    assert first["typed"] == "[[5, 6]]"


def test_parts_are_kept_as_they_were_typed(database, squares):
    tab = Tab(create_app(database, open_bank([squares]))).open("/mock").send(count="1")
    tab.send(**{"part-side": "3", "part-area": "9", "action": "flag"})
    assert [each["value"] for each in tab.page.select(".typed input")] == ["3", "9"]
    assert "0.75 of 1" in tab.open("/mock/1").send(action="finish").text


def test_an_old_page_neither_clears_an_answer_nor_answers_another_mock(new_tab):
    tab = new_tab().open("/mock").send(count="2")
    old, older = new_tab().open("/mock/1/1"), new_tab().open("/mock/1/1")
    tab.send(answer="B")
    assert old.send(action="flag").ticked == ["B"]
    assert "abandoned" in tab.open("/mock/1?abandon").send(action="abandon").text
    tab.send(count="2")
    assert older.send(answer="A").status == 404
    assert tab.open("/mock/2/1").ticked == []


def test_a_late_answer_is_refused_and_any_page_marks_the_mock(new_tab, run_out, logged):
    tab = new_tab().open("/mock").send(count="2").send(answer="A")
    run_out()
    new_tab().open("/progress")
    assert len(logged()) == 1
    assert "was not saved" in tab.send(answer="A").text and "Time ran out" in tab.text
    assert len(logged()) == 1


@pytest.mark.parametrize("fields", [{"count": "0"}, {"count": "101"}, {"count": "x"}, {"count": "2", "minutes": "nan"}])
def test_impossible_terms_are_refused(new_tab, fields):
    tab = new_tab().open("/mock").send(**fields)
    assert tab.status == 400 and "Give from 1 to 100 questions" in tab.text


def test_a_students_mock_is_their_own_keeps_to_what_is_open_and_is_erased(database):
    group = Class(name="cnn", url=LOCAL_URL, lang="en")
    links = founding_links(database, group, [Person("1", "One"), Person("2", "Two")])
    save_members(database, [link.member for link in links], group)
    set_open(database, "cnn", topics=["pooling"])
    app, students = create_app(database, open_bank()), [link for link in links if link.member.role == "student"]
    one, two = (Tab(app).open("/sign-in").send(token=link.url) for link in students)
    assert "Question 1 of 4" in one.open("/mock").send(count="4").text
    assert two.open("/mock/1/1").status == 404 and Tab(app).open("/mock/1/1").status == 401
    with database.transaction() as connection:
        places = json.loads(connection.execute(mocks.select()).one().state)["places"]
    assert {place["entry"]["question"]["topic"] for place in places} == {"pooling"}
    erase(database, [students[0].member])
    with database.transaction() as connection:
        assert connection.execute(mocks.select()).all() == []


def test_the_home_page_gives_the_expected_score_and_lessons_that_would_raise_it(quizgen, tmp_path):
    quizgen("drill", "-n", "2", "--json", stdin="?\n?\n")
    expected = json.loads(quizgen("stats", "--json").stdout)["readiness"]
    tab = Tab(create_app(Database(str(tmp_path / "quizgen.db")), open_bank())).open("/")
    assert f"Expected mock score: {expected['expected']:.0%}" in tab.text
    links = [link["href"] for link in tab.page.select("main li a")]
    assert links == [f"/learn/{gain['skill']}" for gain in expected["gains"]]


def test_the_home_page_leads_to_a_mock_and_back_to_an_open_one(new_tab):
    tab = new_tab().open("/")
    assert tab.page.select("main a[href='/mock']")
    assert "Carry on with the mock exam" in tab.open("/mock").send(count="1").open("/").text
