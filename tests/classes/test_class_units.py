"""Units in the browser: a class's open ones, a student's own, and practising one."""

from bs4 import BeautifulSoup

from quizgen.store.classes import all_classes, set_open
from quizgen.store.history import History

SETTINGS = {"minutes": "10", "new_skills": "100", "exam_date": ""}


def values(browser, path, selector):
    return [each["value"] for each in BeautifulSoup(browser.get(path).text, "html.parser").select(selector)]


def new_tonight(browser):
    return int(BeautifulSoup(browser.get("/").text, "html.parser").select(".tile strong")[1].text)


def skills_in(bank, unit):
    return {template.skill for template in bank.select(units=[unit])}


def test_an_instructor_limits_a_class_to_units(school, bank):
    instructor = school.browser(next(name for name, link in school.links.items() if link.member.role == "instructor"))
    student = school.browser("a/1001")
    assert instructor.post("/class/units", unit=["pooling-lecture", "nonsense"]).status_code == 303
    assert values(instructor, "/class", "#units [checked]") == ["pooling-lecture"]
    assert values(student, "/practice", ".units button") == ["pooling-lecture"]
    assert "history" not in values(student, "/practice", ".topics button")
    assert student.post("/practice", unit="beyond").status_code == 404
    assert student.post("/practice", topic="cost").status_code == 404
    assert student.post("/class/units", unit="beyond").status_code == 403
    student.post("/settings", **SETTINGS)
    assert new_tonight(student) == len(skills_in(bank, "pooling-lecture"))
    instructor.post("/class/units", unit=list(bank.course.units))
    assert [group.units for group in all_classes(school.database)] == [None, None]


def test_a_student_keeps_to_their_own_units_and_can_practise_another(school, bank):
    student, history = school.browser("a/1001"), History(school.database, "a/1001")
    student.post("/settings", **SETTINGS, unit="convnet-lecture")
    assert values(student, "/settings", "[name=unit][checked]") == ["convnet-lecture"]
    assert new_tonight(student) == len(skills_in(bank, "convnet-lecture"))

    place = student.post("/practice", unit="beyond").location
    student.post(place, ticket=values(student, place, "[name=ticket]")[0], action="dont-know")
    assert history.entries()[-1].question.template in bank.course.beyond

    set_open(school.database, "a", units=["pooling-lecture"])
    student.post("/settings", **SETTINGS | {"minutes": "20"})
    assert history.state().settings.units == ("convnet-lecture",)
    assert values(student, "/practice", ".units button") == ["pooling-lecture"]
    assert "history" not in values(student, "/practice", ".topics button")


def test_the_class_command_sets_and_shows_units(quizgen, tmp_path):
    (tmp_path / "roster.csv").write_text("Student ID,Name\n1001,Student One\n")
    quizgen("class", "create", "cnn", "roster.csv", "--unit", "pooling-lecture")
    shown = quizgen("class", "units", "cnn").stdout.splitlines()
    assert shown == ["open   pooling-lecture", "closed convnet-lecture", "closed beyond"]
    assert "Did you mean 'beyond'?" in quizgen("class", "units", "cnn", "beyon", status=1).stderr
    assert "open   beyond" in quizgen("class", "units", "cnn", "beyond").stdout
    assert "closed" not in quizgen("class", "units", "cnn", "--all").stdout
