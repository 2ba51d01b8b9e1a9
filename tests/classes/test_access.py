import re

import pytest

from quizgen.app.history.transfer import import_history
from quizgen.app.hosting import sign_in
from quizgen.store.classes import set_open
from quizgen.store.database import Database
from quizgen.store.history import History
from quizgen.web.access import Exposure

PUBLIC = {"static", "static_page_style", "access.sign_in_page", "access.mend_link", "access.accept_link"}
ROLES = [None, "a/1001", "a/1002", "b/1001", "a (instructor)", "b (instructor)", "default"]
FORMS = {
    "/mock": {"count": "1"},
    "/settings": {"minutes": "5", "new_skills": "1", "exam_date": ""},
    "/settings/resume": {"skill": "none"},
}


def routes(school, sitting):
    """Every route, aimed at the data of a/1001. A new kind of argument fails here until it is given a value."""
    values = {"number": school.member("a/1001").id, "sitting_id": sitting.rpartition("/")[2], "filename": "site.css"}
    values |= {"rest": "#cut", "skill": "conv-size", "mock_id": 1, "position": 1}
    urls = school.app.url_map.bind("localhost")
    for rule in school.app.url_map.iter_rules():
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            yield rule, method, urls.build(rule.endpoint, {name: values[name] for name in rule.arguments}, method)


def refusal(role, rule):
    if rule.endpoint in PUBLIC:
        return None
    if role is None:
        return 401
    if rule.rule.startswith("/class") and "instructor" not in role:
        return 403
    owners = {"number": "a (instructor)", "sitting_id": "a/1001", "mock_id": "a/1001"}
    return 404 if any(owners[name] != role for name in rule.arguments - {"skill", "position"}) else None


@pytest.mark.parametrize("role", ROLES)
def test_each_route_as_each_role(school, role):
    sitting = school.browser("a/1001").give_up_once("pooling")
    assert school.browser("a/1001").post("/mock", count="1").status_code == 303
    browser = school.browser(role)
    # Starting a mock would give this role one with the same number.
    last = {"mock.start": 1, "access.sign_out": 2}
    everything = sorted(routes(school, sitting), key=lambda route: last.get(route[0].endpoint, 0))
    assert len(everything) >= 20
    for rule, method, path in everything:
        if rule.endpoint == "access.accept_link":
            continue
        with browser.get(path) if method == "GET" else browser.post(path, **FORMS.get(path, {})) as response:
            expected = refusal(role, rule)
            assert response.status_code in ((expected,) if expected else (200, 302, 303)), (method, path)
            assert "default-src 'none'" in response.headers["Content-Security-Policy"]
            assert "<i>Layla" not in response.text or response.mimetype == "text/csv"
            if role not in ("a/1001", "a (instructor)"):
                assert "Muñoz" not in response.text
            if "static" not in rule.endpoint:
                assert response.headers["Cache-Control"] == "no-store"


def test_every_route_checks_the_host_and_every_change_needs_its_csrf_token(school):
    browser = school.browser("a (instructor)")
    for _, method, path in routes(school, "/none"):
        assert browser.client.open(path, method=method, base_url="http://rebound.example").status_code == 400
        if method == "POST":
            assert browser.client.post(path, data={"confirmed": "on"}).status_code == 400


def test_one_person_needs_no_sign_in_until_there_is_a_class(empty_school):
    browser = empty_school.browser()
    assert browser.get("/").status_code == 200
    assert browser.get("/class").status_code == 403
    assert empty_school.browser(site="http://rebound.example").get("/").status_code == 400
    browser.give_up_once("pooling")
    empty_school.found("a", {"1": "Sara"})
    assert browser.get("/").status_code == 401
    empty_school.admit_owner()
    assert len(empty_school.browser("default").get("/history.jsonl").text.splitlines()) == 1


@pytest.mark.parametrize(
    "sign",
    [
        {"HTTP_X_FORWARDED_FOR": "192.0.2.1"},
        {"HTTP_VIA": "1.1 x"},
        {"SERVER_PROTOCOL": "HTTP/1.0"},
        {"REMOTE_ADDR": "192.0.2.1"},
    ],
)
def test_an_undeclared_proxy_gets_no_history(empty_school, sign):
    assert empty_school.browser().get("/progress", environ_overrides=sign).status_code == 401


@pytest.mark.parametrize("exposure", [Exposure("0.0.0.0"), Exposure(url="https://q.example"), Exposure(proxy="::1")])
def test_an_exposed_server_needs_sign_in_without_any_class(empty_school, exposure):
    assert empty_school.browser(app=empty_school.another_server(exposure=exposure)).get("/").status_code == 401


def test_cookie_behind_tls(school):
    app = school.another_server(exposure=Exposure(url="https://q.example"))
    cookie = school.browser(app=app, site="https://q.example").post("/sign-in", token=school.links["a/1001"].token)
    flags = cookie.headers["Set-Cookie"].split("; ")
    assert flags[0].startswith("__Host-")
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(flags)


def test_a_link_is_reusable_can_be_typed_and_is_not_stored(school, tmp_path):
    link = school.links["a/1001"]
    assert link.url.partition("#")[::2] == ("http://127.0.0.1:8000/sign-in", link.token)
    for typed in (link.url, link.url, " ".join(link.token.upper().replace("O", "0"))):
        assert school.browser().post("/sign-in", token=typed).status_code == 303
    for typed in ("", link.member.token_hash, link.token[:-1], "\0é"):
        assert school.browser().post("/sign-in", token=typed).status_code == 401
    assert not any(link.token.encode() in path.read_bytes() for path in tmp_path.glob("quizgen.db*"))


def test_limits_hold_across_servers_and_lock_no_student_out(school):
    browsers = [school.browser(), school.browser(app=school.another_server())]
    statuses = [browsers[number % 2].post("/sign-in", token="wrong").status_code for number in range(32)]
    assert statuses == [401] * 30 + [429] * 2
    school.found("big", {str(number): "Student" for number in range(300)})
    for number in range(300):
        assert sign_in.sign_in(school.database, school.links[f"big/{number}"].token, "127.0.0.1")
    assert browsers[0].post("/sign-in", token="x" * 270_000).status_code == 413


def test_a_closed_topic_is_out_of_reach_once_its_open_question_is_answered(school):
    student = school.browser("a/1001")
    place = student.post("/practice", topic="pooling").location
    ticket = re.search(r'name="ticket" value="(.*?)"', student.get(place).text)[1]
    set_open(school.database, "a", topics=["convolution"])
    refused = student.post("/practice", topic="pooling")
    assert refused.status_code == 404 and "not open now" in refused.text
    student.post(place, ticket=ticket, action="dont-know")
    summary = student.get(re.search(r'href="([^"]*after=.*?)"', student.get(place).text)[1]).text
    assert "How it went" in summary and "closed a topic" in summary and "<code>" not in summary
    assert [entry.question.topic for entry in History(school.database, "a/1001").entries()] == ["pooling"]
    assert school.browser("b/1001").post("/practice", topic="pooling").status_code == 303


def test_a_student_downloads_only_their_own_history_and_can_import_it(school, tmp_path):
    for learner in ("a/default", "a/default", "a/1001"):
        school.browser(learner).give_up_once("pooling")
    assert school.browser("b/1001").get("/history.jsonl").data == b""
    assert History(school.database).state().answers == 0
    (tmp_path / "own.jsonl").write_bytes(school.browser("a/default").get("/history.jsonl").data)
    laptop = Database(str(tmp_path / "laptop.db"))
    import_history(laptop, tmp_path / "own.jsonl")
    assert History(laptop).state().answers == 2
    laptop.close()


@pytest.mark.parametrize(
    "form",
    [
        "http://127.0.0.1:8000/sign-in%23{}",
        "http://127.0.0.1:8000/sign-in{}",
        "<http://127.0.0.1:8000/sign-in?utm_source=mail#{}>.",
        "http://127.0.0.1:8000/sign-in#{}&utm_source=mail",
        "https://links.example/?url=http%3A%2F%2F127.0.0.1%3A8000%2Fsign-in%23{}&data=05",
    ],
)
def test_a_rewritten_link_can_be_pasted(school, form):
    assert school.browser().post("/sign-in", token=form.format(school.links["a/1001"].token)).status_code == 303


def test_a_refused_code_stays_in_its_field(school):
    assert 'value="ABCD &lt;EFG"' in school.browser().post("/sign-in", token="ABCD <EFG").text


def test_each_member_has_their_own_language_on_any_device(school):
    def language(browser):
        return re.search(r'<html lang="(\w+)"', browser.get("/").text)[1]

    shared = school.browser("a/1001")
    shared.get("/?lang=ar")
    shared.post("/sign-in", token=school.links["a/1002"].url)
    assert (language(shared), language(school.browser("a/1001"))) == ("en", "ar")
    shared.get("/?lang=ar")
    shared.post("/sign-out")
    assert language(shared) == "en"
    school.browser("a/1001").get("/?lang=en")
    assert language(school.browser("a/1001", school.another_server(lang="ar"))) == "en"


def test_one_persons_language_outlasts_the_browser_and_leaves_the_terminals(empty_school):
    assert "Expires=" in empty_school.browser().get("/?lang=ar").headers["Set-Cookie"]
    assert History(empty_school.database).state().settings.lang == "en"
