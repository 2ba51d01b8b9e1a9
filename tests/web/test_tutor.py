"""Lessons, hints and steps, through Flask's test client."""

from contextlib import closing

import pytest
from flask import g
from small_course import write_course
from tabs import Tab

from quizgen.app.banks import open_bank
from quizgen.learning.log import HelpEntry, StepEntry, effective_answers
from quizgen.store.database import Database
from quizgen.store.history import History
from quizgen.web import create_app
from quizgen.web.site import Limits


@pytest.fixture
def database(tmp_path):
    with closing(Database(str(tmp_path / "quizgen.db"))) as opened:
        yield opened


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    return open_bank([write_course(tmp_path_factory.mktemp("course"))])


@pytest.fixture
def tab(database, bank):
    return Tab(create_app(database, bank).test_client())


@pytest.fixture
def question(tab):
    return tab.open("/practice").send(topic="sums", mode="typed").send(action="known")


def logged(database, kind):
    return [entry for entry in History(database).entries() if isinstance(entry, kind)]


def answers(database):
    return list(effective_answers(History(database).entries()))


def key(tab):
    return 2 * sum(tab.numbers) + 7


def has(tab, action):
    return bool(tab.page.select(f"button[value='{action}']"))


def test_a_newcomer_gets_a_lesson_an_example_and_fewer_worked_steps_each_time(tab):
    assert "The idea of tiles." in tab.open("/practice").send(topic="sums", mode="typed").text
    assert "Worked example" in tab.send(action="read").text and "The idea" not in tab.copy().text
    side = sum(tab.send(action="read").numbers)
    assert len(tab.page.select(".steps .shown")) == 2 and str(key(tab)) not in tab.text.replace(",", "")
    assert f"2 × {side} = {2 * side}" in tab.text.replace(",", "")
    assert "Right." in tab.send(answer=key(tab)).text and not has(tab, "guessed")
    assert len(tab.go_on().page.select(".steps .shown")) == 1
    assert "Read: 1 of 1" in tab.open("/learn").text


def test_a_skipped_lesson_is_not_read_and_leaves_the_whole_question(question):
    assert has(question, "steps") and not question.page.select(".steps")
    assert "Read: 1" not in question.open("/learn").text


def test_the_learn_page_leads_to_a_lesson_and_its_practice(tab):
    links = {each.bdi.text: each["href"] for each in tab.open("/learn").page.select(".lessons a")}
    assert "The idea of flip." in tab.open(links["All about flip"]).text
    assert "All about flip ✓ read" in tab.send().text and "Next lesson: All about tiles" in tab.text
    assert "Worked example" in tab.open(links["All about tiles"]).send(action="practise").text
    assert "double it" in tab.send(action="read").text
    assert "فكرة الدرس" in tab.open("/learn/tiles?lang=ar").text
    assert tab.open("/progress").page.select("main a[href='/learn']")


def test_a_closed_topic_has_no_lessons(database, bank):
    app = create_app(database, bank)
    app.before_request(lambda: setattr(g, "opened", Limits(("sums",))))
    tab = Tab(app.test_client())
    assert "tiles" in tab.open("/learn").text and "flip" not in tab.response.text
    form = tab.open("/learn/tiles").fields(action="practise")
    for skill in ("flip", "unknown"):
        assert tab.client.get(f"/learn/{skill}").status_code == 404
        assert tab.client.post(f"/learn/{skill}", data=form).status_code == 404


def test_hints_come_one_at_a_time_and_keep_what_is_typed(question, database):
    assert "Sums add." not in question.response.text
    other = question.copy()
    assert "Hint: Sums add." in question.send(action="hint-", answer="(3*").text
    assert question.page.select_one("[name=answer][autofocus]:not([inputmode])")["value"] == "(3*"
    assert "out of date" in other.send(action="hint-").text and len(other.page.select(".hints > div")) == 1
    assert "Right." in question.send(answer="2*({}+{})+7".format(*question.numbers)).text
    assert not has(question, "guessed")
    assert [each.help for each in answers(database)] == [("hint",)]


def test_a_lesson_opened_from_a_question_is_help_and_leads_back(question, database):
    numbers = question.send(answer=key(question)).numbers
    assert "The idea of tiles." in question.send(action="lesson", answer="12").text
    question.follow(".onward a")
    assert (question.numbers, question.page.select_one("[name=answer]")["value"]) == (numbers, "12")
    question.send(answer=key(question))
    assert [each.help for each in answers(database)] == [(), ("lesson",)]


def test_steps_name_the_mistake_follow_through_and_give_nothing_early(question, database):
    (a, b), tab = question.numbers, question.send(action="steps")
    for secret in (a + b, 2 * (a + b), "twice", "Sums add", "difference"):
        assert str(secret) not in str(tab.page.main).replace(",", "").replace(tab.fields()["ticket"], "")
    assert "Not marked." in tab.send(answer="many").text and not logged(database, StepEntry)
    assert "That is the difference." in tab.send(answer=a - b).text
    assert tab.numbers == [a, b] and "Step 2 of 3" in tab.text and str(2 * (a + b)) not in tab.text.replace(",", "")
    assert "Hint: Twice is times two." in tab.send(action="hint-").text
    assert "Right, given your earlier answer." in tab.send(answer=2 * (a - b)).text and "Hint:" not in tab.text
    tab.send(action="dont-know")
    assert len(tab.page.select(".steps > li")) == 3 and "It comes to" in tab.text
    assert len(logged(database, StepEntry)) == 3 and len(answers(database)) == 1


def test_steps_survive_two_tabs_another_language_and_a_restart(question, database, bank):
    tab, side = question.send(action="steps"), sum(question.numbers)
    other = tab.copy()
    tab.send(answer=side)
    assert "out of date" in other.send(answer=side).text and "Step 2 of 3" in other.text
    tab.send(action="hint-")
    client = create_app(database, bank).test_client()
    client.set_cookie("quizgen", tab.client.get_cookie("quizgen").value)
    tab.client = client
    assert "Twice is times two." in tab.open(tab.address + "?lang=ar").text and tab.page.html["dir"] == "rtl"
    tab.send(answer=2 * side).send(answer=2 * side + 7)
    assert [each.correct for each in logged(database, StepEntry)] == [True] * 3
    assert len(logged(database, HelpEntry)) == 2
    assert [(each.correct, each.help) for each in answers(database)] == [(True, ("steps", "hint"))]


def test_undo_takes_back_the_steps(question):
    side = sum(question.send(action="steps").numbers)
    question.send(answer=1).send(action="undo")
    assert "Step 1 of 3" in question.send(action="steps").text
    assert "Right." in question.send(answer=side).text


def test_each_step_gets_the_form_for_its_kind(tab):
    (a,) = tab.open("/practice").send(topic="tables", mode="typed").send(action="known").send(action="steps").numbers
    assert len(tab.send(answer=f"2x2x{a}").page.select(".cells input")) == 25
    assert len(tab.send(action="grow").page.select(".cells input")) == 36
    tab.send(**{"cell-0-0": a, "cell-0-1": 1, "cell-1-0": 2, "cell-1-1": -a})
    assert len(tab.page.select(".steps .right")) == 2 and tab.page.select(".typed input")


def test_a_miss_names_its_step_and_offers_steps_and_the_lesson(question):
    a, b = question.numbers
    assert "gone wrong at step 1 of 3" in question.send(answer=2 * (a - b) + 7).text
    assert "gone wrong" in question.follow("a[href^='/learn/tiles']").follow(".onward a").text
    assert "Step 1 of 3" in question.send(action="retry").text and question.numbers != [a, b]


def test_a_guess_is_owned_up_to_once_and_the_working_changes_nothing(question, database):
    numbers = question.send(answer=key(question)).numbers
    other = question.copy().follow(".praise a")
    assert "It comes to" in other.text and not has(other, "retry") and answers(database)[0].right_unaided
    assert has(question, "guessed") and has(other, "guessed")
    assert "counts as not known" in question.send(action="guessed").text and question.numbers == numbers
    assert "out of date" in other.send(action="guessed").text
    assert [each.help for each in answers(database)] == [("guessed",)]


def test_a_stuck_learner_is_told_why_the_task_changed(question):
    for _ in range(9):
        if has(question, "known"):
            question.send(action="known")
        if question.send(answer=1).go_on().page.select(".remedy"):
            break
    assert "This one has been hard" in question.text
