import csv
import re
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from made_up_answers import answer
from made_up_results import results_of
from sqlalchemy import func, select

from quizgen.app.history.stats import stats_report
from quizgen.exams.manifest_file import open_manifest
from quizgen.exams.report.recorded_answers import record_histories
from quizgen.learning.days import local_now
from quizgen.model.errors import UserError
from quizgen.store import tables
from quizgen.store.bulk import learner_names
from quizgen.store.classes import all_classes
from quizgen.store.erasure import erase


def table(browser):
    text = browser.get("/class/progress.csv").data.decode("utf-8-sig")
    return {row["student_id"]: row for row in csv.DictReader(text.splitlines())}


def test_the_table_agrees_with_the_students_own_page(school):
    school.browser("a/1001").give_up_once("pooling")
    rows = table(school.browser("a (instructor)"))
    own = stats_report(school.app.extensions["quizgen"].learner("a/1001"), "en")
    (pooling,) = [topic for topic in own.topics if topic.started]
    assert float(rows["1001"]["mastery_pooling"]) == pytest.approx(pooling.mastery, abs=0.001)
    assert (rows["1001"]["answers_last_7_days"], rows["1001"]["last_practised"]) == ("1", str(own.today))
    assert (rows["1002"]["name"], rows["1002"]["answers"]) == ("'=<i>Layla</i>", "0")
    assert table(school.browser("b (instructor)"))["1001"]["answers"] == "0"


def test_topics_change_in_the_instructors_own_class(school):
    school.browser("a (instructor)").post("/class/topics", topic=["pooling", "unknown"])
    assert [each.topics for each in all_classes(school.database)] == [("pooling",), None]


def test_revoking_and_renewing_end_live_sessions(school):
    student, instructor = school.browser("a/1001", school.another_server()), school.browser("a (instructor)")
    place = f"/class/students/{school.member('a/1001').id}"
    instructor.post(f"{place}/revoke")
    assert student.get("/").status_code == 401
    assert student.post("/sign-in", token=school.links["a/1001"].token).status_code == 401
    link = new_link_on(instructor.get(instructor.post(f"{place}/renew", replaces="").location))
    old_page = instructor.get(instructor.post(f"{place}/renew", replaces="").location)
    assert new_link_on(old_page) is None
    assert student.post("/sign-in", token=link).status_code == 303
    instructor.post(f"{place}/renew", **hidden_fields(old_page))
    assert student.get("/").status_code == 401


def new_link_on(response):
    field = BeautifulSoup(response.text, "html.parser").select_one("#new-link")
    return field and field["value"]


def hidden_fields(response):
    return dict(re.findall(r'type="hidden" name="(.*?)" value="(.*?)"', response.text))


def test_a_new_link_is_shown_after_a_double_click_and_only_in_that_browser(school, tmp_path):
    instructor, place = school.browser("a (instructor)"), f"/class/students/{school.member('a/1001').id}"
    form = hidden_fields(instructor.get(place))
    shown_at = [instructor.post(f"{place}/renew", **form).location for _ in range(2)][-1]
    link = new_link_on(instructor.get(shown_at))
    assert new_link_on(instructor.get(f"{shown_at}&lang=ar")) == link
    assert school.browser().post("/sign-in", token=link).status_code == 303
    assert new_link_on(school.browser("a (instructor)").get(shown_at)) is None
    assert link.partition("#")[2].encode() not in b"".join(path.read_bytes() for path in tmp_path.glob("quizgen.db*"))


def test_a_class_keeps_its_capitals_and_accents_sort_with_their_letters(empty_school):
    empty_school.found("CNN Fall", {"1": "Zoë", "2": "Émile", "3": "Ada"})
    instructor = empty_school.browser("cnn fall (instructor)")
    page = BeautifulSoup(instructor.get("/class").text, "html.parser")
    assert page.h1.text == "CNN Fall"
    assert [link.text for link in page.select(".who a")] == ["Ada", "Émile", "Zoë"]
    assert "CNN Fall.csv" in instructor.get(page.select_one("a[href*='.csv']")["href"]).headers["Content-Disposition"]


def test_each_tab_keeps_its_class(school):
    instructor = school.browser("a (instructor)")
    first_tab = instructor.get("/class")
    page = BeautifulSoup(first_tab.text, "html.parser")
    download, topics = page.select_one("a[href*='.csv']")["href"], page.select_one("#topics form")["action"]
    instructor.post("/sign-in", token=school.links["b (instructor)"].url)
    assert "Muñoz" in instructor.get(download).text and "Haddad" in instructor.get("/class/progress.csv").text
    instructor.client.post(topics, data=hidden_fields(first_tab) | {"topic": "pooling"})
    assert [each.topics for each in all_classes(school.database)] == [("pooling",), None]
    assert school.browser("b (instructor)").get(download).status_code == 401
    instructor.post("/sign-in", token=school.links["b/1001"].url)
    assert instructor.get(download).status_code == 401


def test_deleting_needs_confirming_and_leaves_nothing(school, tmp_path):
    student, instructor = school.browser("a/1001"), school.browser("a (instructor)")
    student.give_up_once("pooling")
    place = f"/class/students/{school.member('a/1001').id}/delete"
    instructor.post(place)
    assert learner_names(school.database) == ["a/1001"]
    instructor.post(place, confirmed="on")
    assert student.get("/").status_code == 401
    with school.database.transaction() as connection:
        for kept in (tables.log, tables.states, tables.sittings):
            assert connection.scalar(select(func.count()).select_from(kept)) == 0
    assert not any("Muñoz".encode() in path.read_bytes() for path in tmp_path.glob("quizgen.db*"))
    assert school.member("b/1001")


@pytest.fixture
def results(quizgen, tmp_path):
    """Two students who forget the +1, on an exam where it shows too often to be guessing."""
    (tmp_path / "class.csv").write_text('id,name\n1001,"Muñoz, Zoë"\n,default\n', encoding="utf-8")
    templates = ("--template", "pool-output-shape", "--template", "conv-output-size", "--template", "max-pool-grid")
    quizgen("exam", *templates, "-n", 16, "--roster", "class.csv", "--seed", 987654321, "--out", "exam")
    manifest, picks = open_manifest(tmp_path / "exam/manifest.json"), {}
    for name in manifest.copies:
        picks[name] = {
            number: max(question.options, key=lambda o: (("forgot-plus-one",) in o.explanations, o.correct)).label
            for number, question in enumerate(manifest.copy(name).questions, 1)
        }
    return results_of(manifest, picks, graded_at=local_now())


def test_an_exam_feeds_the_class_that_sat_it(school, results):
    record_histories(results, school.database)
    assert learner_names(school.database) == ["a/1001", "a/default"]
    instructor = school.browser("a (instructor)")
    row = table(instructor)["1001"]
    assert (row["answers"], row["answers_last_7_days"], row["last_practised"]) == ("16", "0", "")
    assert "forgot-plus-one" in row["mistakes"]
    assert "Their answer" in instructor.get(f"/class/students/{school.member('a/1001').id}").text
    erase(school.database, [school.member("a/default")])
    assert record_histories(results, school.database).strangers == ("default",)
    assert learner_names(school.database) == ["a/1001"]


def test_grade_records_in_a_named_class_and_leaves_its_states_cached(school, results, quizgen, tmp_path):
    header = ",".join(f"q{number}" for number in range(1, 17))
    (tmp_path / "answers.csv").write_text(f"copy,{header}\n1{',A' * 16}\n", encoding="utf-8")
    assert "class 'a'" in quizgen("grade", "exam", "answers.csv", "--record", "--class", "a").stderr
    assert learner_names(school.database) == ["a/1001"]
    with school.database.transaction() as connection:
        cached = connection.scalars(select(tables.states.c.last_serial)).all()
        assert connection.scalar(select(func.max(tables.log.c.serial))) in cached


def test_an_exam_is_not_recorded_on_an_id_alone(empty_school, results):
    school = empty_school
    school.found("b", {"1001": "Omar Haddad"})
    with pytest.raises(UserError, match="--class"):
        record_histories(results, school.database)
    school.found("c", {"1001": "Zoë Muñoz"})
    school.found("d", {"1001": "Zoë Muñoz"})
    with pytest.raises(UserError, match="--class"):
        record_histories(results, school.database)
    record_histories(results, school.database, ["D"])
    assert learner_names(school.database) == ["d/1001"]
    record_histories(results, school.database, ["none"])
    assert learner_names(school.database) == ["(student) default.", "1001", "d/1001"]


def test_a_stuck_student_is_flagged_to_the_instructor_and_told_at_home(school):
    learner, instructor = school.app.extensions["quizgen"].learner("a/1001"), school.browser("a (instructor)")
    assert 'id="stuck"' not in instructor.get("/class").text
    for _ in range(4):
        learner.history.append(answer(None, local_now(), "conv-size"))
    title = learner.skill_title("conv-size", "en")
    flag = BeautifulSoup(instructor.get("/class").text, "html.parser").find(id="stuck").text
    assert title in flag and "Zoë Muñoz" in flag and "Layla" not in flag
    page = BeautifulSoup(instructor.get(f"/class/students/{school.member('a/1001').id}").text, "html.parser")
    assert title in page.find(id="stuck").text and table(instructor)["1001"]["stuck"] == "conv-size"
    assert "Next try: tomorrow." in school.browser("a/1001").get("/").text


def test_a_student_is_told_when_the_exam_is_too_near(school):
    student = school.browser("a/1001")
    exam = school.app.extensions["quizgen"].learner("a/1001").today() + timedelta(2)
    student.post("/settings", minutes=10, new_skills=5, exam_date=exam.isoformat())
    for path in ("/settings", "/"):
        assert "20 minutes a night" in BeautifulSoup(student.get(path).text, "html.parser").text
