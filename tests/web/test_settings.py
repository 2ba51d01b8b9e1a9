"""What a learner changes in the browser besides answering."""

import json
from contextlib import closing

import pytest
from bs4 import BeautifulSoup

from quizgen.app.banks import open_bank
from quizgen.store.database import Database
from quizgen.web import create_app

FORM = {"minutes": "10", "new_skills": "5", "exam_date": ""}


@pytest.fixture
def client(tmp_path):
    with closing(Database(str(tmp_path / "quizgen.db"))) as database:
        app = create_app(database, open_bank())
        app.config["WTF_CSRF_ENABLED"] = False
        yield app.test_client()


def post(client, address, **fields):
    return BeautifulSoup(client.post(address, data=fields, follow_redirects=True).text, "html.parser")


def log(client):
    response = client.get("/history.jsonl")
    assert "Content-Length" not in response.headers and response.headers["Cache-Control"] == "no-store"
    return [json.loads(line)["entry"] for line in response.text.splitlines()]


def test_only_what_was_changed_is_logged_and_the_review_follows_it(client):
    post(client, "/settings", **FORM)
    page = post(client, "/settings", **FORM | {"new_skills": "2"})
    assert page.select_one("[name=new_skills]")["value"] == "2"
    assert BeautifulSoup(client.get("/").text, "html.parser").select(".tile strong")[1].text == "2"
    post(client, "/settings", **FORM | {"new_skills": "2", "exam_date": "2999-01-05"})
    assert [entry["changes"] for entry in log(client)] == [{"new_skills": 2}, {"exam_date": "2999-01-05"}]


@pytest.mark.parametrize(
    "bad",
    [
        {"minutes": "0"},
        {"minutes": "nan"},
        {"new_skills": "2.5"},
        {"new_skills": "9" * 30},
        {"exam_date": "2001-01-01"},
    ],
)
def test_a_bad_setting_is_refused_with_the_limits(client, bad):
    typed = FORM | {"minutes": "25", "new_skills": "3"} | bad
    page = post(client, "/settings", **typed)
    assert "up to 600" in page.select_one("[role=alert]").text
    assert {field["name"]: field["value"] for field in page.select(".fields input")} == typed
    assert log(client) == []


def test_a_skill_is_suspended_from_its_question_and_resumed_in_settings(client):
    page = post(client, "/review")
    page = post(client, page.main.form["action"], ticket=page.select_one("[name=ticket]")["value"], action="known")
    title, ticket = page.h1.text, page.select_one("[name=ticket]")["value"]
    page = post(client, page.select_one("main form")["action"], ticket=ticket, action="suspend")
    assert "suspended" in page.select_one(".notice").text and page.h1.text != title
    (row,) = BeautifulSoup(client.get("/settings").text, "html.parser").select(".suspended")
    assert row.bdi.text == title
    for skill in (row.button["value"], row.button["value"], "no-such-skill"):
        assert not post(client, "/settings/resume", skill=skill).select(".suspended")
    assert [entry["suspended"] for entry in log(client)] == [True, False]


def test_topics_are_named_in_the_language_of_the_page(client):
    assert "<bdi>التاريخ</bdi>" in client.get("/practice?lang=ar").text
    assert "<bdi>history</bdi>" in client.get("/practice?lang=en").text
