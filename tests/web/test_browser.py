"""The real server in Chromium: English on a light desktop, and Arabic on a dark phone."""

from urllib.parse import urlsplit

import pytest
from browsing import DEVICES, PHONE, Visitor, found_class, serving, visiting
from PIL import Image
from small_course import write_course

from quizgen.bank.source import BUILT_IN

TEMPLATES = {
    "several": "---\nid: primes\n---\nWhich are prime?\n\n- [x] 2\n- [x] 23\n- [ ] 1\n- [ ] 51\n",
    "words": "---\nid: capital\nanswer: Suva\n---\nWhat is the capital of Fiji?\n",
    "pictures": "---\nid: area\n---\n![A square](square.png)\n\nIts side is $x$. What is its area?\n\n"
    "- [x] $x^2$\n- [ ] $4x$\n- [ ] $\\frac{x}{2}$\n",
}


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bank")
    grid = (BUILT_IN / "pooling" / "max-pool-grid.md").read_text(encoding="utf-8")
    for topic, text in (TEMPLATES | {"grids": grid}).items():
        (folder / topic).mkdir()
        (folder / topic / "question.md").write_text(text, encoding="utf-8")
    Image.new("RGB", (600, 120), "teal").save(folder / "pictures" / "square.png")
    return folder


@pytest.fixture(scope="module")
def site(browser, bank, tmp_path_factory):
    with serving("--bank", bank, "--db", tmp_path_factory.mktemp("own") / "quizgen.db") as address:
        yield address


@pytest.fixture
def course_site(browser, tmp_path):
    with serving("--bank", write_course(tmp_path / "course"), "--db", tmp_path / "quizgen.db") as address:
        yield address


@pytest.fixture(scope="module")
def class_site(browser, bank, tmp_path_factory):
    """Its address, and the path of the instructor's link and of a student's."""
    folder = tmp_path_factory.mktemp("class")
    options = ["--bank", bank, "--db", folder / "quizgen.db"]
    links = found_class(folder, *options)
    with serving(*options) as address:
        yield address, *links


@pytest.fixture(params=DEVICES)
def visitor(request, browser, site, axe):
    with visiting(browser, site, request.param, axe) as visitor:
        yield visitor


def test_a_grid_is_typed_explained_and_stepped_by_keyboard(visitor):
    page = visitor.page
    visitor.open()
    visitor.audit("home")
    visitor.practise("grids")
    assert page.get_attribute(".prompt", "dir") == page.get_attribute("html", "dir")
    key = visitor.pooled()
    page.keyboard.type("90 91\n92\n")
    visitor.press("Enter")
    assert visitor.count("[role=alert]") == 1
    assert page.input_value("[name=cell-0-1]") == "91"
    visitor.audit("grid")
    page.fill("[name=cell-1-1]", "93")
    visitor.click(".primary")
    assert page.locator(".option.bad td").all_inner_texts() == ["90", "91", "92", "93"]
    page.emulate_media(reduced_motion="reduce")
    for number, corner in enumerate((0, 2, 8, 10)):
        window, cell = page.locator(".window").bounding_box(), page.locator(".source td").nth(corner).bounding_box()
        assert (window["x"], window["y"]) == pytest.approx((cell["x"], cell["y"]), abs=3)
        assert window["width"] == pytest.approx(2 * cell["width"], abs=5)
        assert page.inner_text(".result .current") == str(key[number])
        page.keyboard.press("ArrowRight")
    visitor.audit("explanation")
    visitor.press("u")
    page.keyboard.type("{} {};{} {}\n".format(*key))
    visitor.press("Enter")
    assert visitor.count(".notice.good") == 1
    visitor.press("q")
    visitor.audit("summary")
    assert visitor.answers() > 0
    visitor.audit("progress")


def test_every_other_kind_of_question(visitor):
    page = visitor.page
    visitor.open("practice")
    visitor.audit("practice")
    visitor.practise("pictures", "choice")
    assert page.evaluate("document.querySelector('.prompt img').naturalWidth") == 600
    assert page.get_attribute(".prompt", "dir") == "ltr", "this question is in English only"
    visitor.audit("choice")
    visitor.press(page.locator("button:has(msup)").get_attribute("data-key"))
    assert visitor.count(".notice.good") == 1

    visitor.practise("several", "auto")
    for prime in ("2", "23"):
        page.keyboard.press(page.locator(f"label:has(:text-is('{prime}')) input").get_attribute("data-key"))
    visitor.audit("several")
    visitor.press("Enter")
    assert visitor.count(".notice.good") == 1

    visitor.practise("words")
    page.keyboard.type("suva")
    visitor.audit("words")
    visitor.press("Enter")
    assert visitor.count(".notice.good") == 1


def test_without_script_reloading_going_back_and_a_second_tab_record_one_answer(browser, site):
    with visiting(browser, site, "en", java_script_enabled=False) as visitor:
        page, before = visitor.page, visitor.answers()
        visitor.practise("grids")
        other = Visitor(page.context.new_page(), site, "en", None)
        other.page.goto(page.url)
        page.fill("[name=cell-0-0]", "90 91; 92 93")
        visitor.click("[value=grow]")
        assert visitor.count(".cells input") == 36
        visitor.click(".primary")
        assert page.is_visible(".sweep .grid >> nth=0")
        page.reload()
        page.go_back()
        other.click("[value=dont-know]")
        assert "out of date" in other.page.inner_text("main")
        assert other.answers() == before + 1


@pytest.mark.parametrize("lang", DEVICES)
def test_a_lesson_hints_and_steps_by_keyboard(browser, course_site, axe, lang):
    def in_view(selector):
        box = page.locator(selector).bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        return page.evaluate(f"Boolean(document.elementFromPoint({x}, {y})?.closest('{selector}'))")

    def answer(text):
        page.keyboard.type(str(text))
        visitor.press("Enter")

    with visiting(browser, course_site, lang, axe) as visitor:
        page = visitor.page
        visitor.open("learn")
        visitor.audit("learn")
        visitor.practise("sums")
        visitor.audit("lesson")
        visitor.press("s")
        answer("(3*3*8+1)*-20")
        visitor.press("w")
        a, b = visitor.numbers()
        answer(a - b)
        visitor.press("h")
        assert all(map(in_view, (".asked .prompt", ".hints", "input:focus")))
        visitor.audit("step")
        answer(f"2*{a - b}")
        assert all(map(in_view, (".asked .prompt", "#last-step", "input:focus")))
        answer(2 * (a - b) + 7)
        assert visitor.count(".steps .right") == 2 and in_view("#last-step:focus")
        visitor.audit("steps-done")


def test_a_lesson_and_its_steps_without_script(browser, course_site):
    with visiting(browser, course_site, "ar", java_script_enabled=False) as visitor:
        page = visitor.page
        visitor.open("learn/tiles")
        visitor.click("[value=practise]")
        visitor.click("[value=read]")
        visitor.click("[value=hint-]")
        page.reload()
        assert visitor.count(".hints > div") == 1
        page.fill("[name=answer]", str(2 * sum(visitor.numbers()) + 7))
        visitor.press("Enter")
        page.go_back()
        assert visitor.count(".steps .right") == 1
        assert visitor.answers() == 1


def test_a_sitting_by_touch_alone(browser, site):
    def tap(selector):
        with page.expect_navigation():
            page.locator(selector).first.tap()

    with visiting(browser, site, "ar") as visitor:
        page = visitor.page
        visitor.practise("several", "auto")
        for prime in ("2", "23"):
            page.tap(f"label:has(:text-is('{prime}'))")
        tap(".primary")
        assert visitor.count(".notice.good") == 1
        visitor.practise("grids")
        for name, number in zip(("0-0", "0-1", "1-0", "1-1"), visitor.pooled(), strict=True):
            page.tap(f"[name=cell-{name}]")
            page.keyboard.insert_text(str(number))
        tap("[value=grow]")
        tap("a.language")
        tap(".primary")
        tap(".notice.good a")
        page.tap("[data-step='1']")
        assert page.locator(".result td").nth(1).get_attribute("class") == "current"
        tap("[value=finish]")
        assert "1 of 1 right" in page.inner_text("main")


@pytest.mark.parametrize("script", [True, False])
def test_the_second_tap_of_a_double_tap_answers_nothing(browser, site, script):
    """The worst case: the next question has arrived, and one of its options is under the finger."""
    with visiting(browser, site, "ar", java_script_enabled=script) as visitor:
        page, before = visitor.page, visitor.answers()
        visitor.practise("pictures", "choice")
        page.wait_for_timeout(500)
        # However slow this machine is, the second tap then comes just as the page appears.
        visitor.animate_at(0.001)
        with page.expect_navigation():
            page.locator("button:has(msup)").tap()
        box = page.locator("button.option").first.bounding_box()
        page.touchscreen.tap(box["x"] + PHONE["viewport"]["width"] / 2, box["y"] + 10)
        page.wait_for_timeout(300)
        assert visitor.answers() == before + 1


def test_owning_up_to_a_guess_keeps_what_is_typed(browser, bank, tmp_path):
    with serving("--bank", bank, "--db", tmp_path / "own.db") as address, visiting(browser, address, "en") as visitor:
        visitor.practise("words")
        visitor.page.fill("[name=answer]", "Suva")
        visitor.press("Enter")
        visitor.page.fill("[name=answer]", "Su")
        visitor.click("[value=guessed]")
        assert "counts as not known" in visitor.page.inner_text(".notice")
        assert visitor.page.input_value("[name=answer]") == "Su"


def test_an_arrow_wraps_with_its_panel_on_a_phone(browser, tmp_path):
    with serving("--db", tmp_path / "own.db") as address, visiting(browser, address, "ar") as visitor:
        visitor.open("learn/conv-parameters")
        beside = """(arrows) => arrows.map((arrow) =>
            arrow.getBoundingClientRect().right <= arrow.nextElementSibling.getBoundingClientRect().left)"""
        assert visitor.page.locator("[role=img] span:text-is('→')").evaluate_all(beside) == [True] * 4


def test_the_language_link_keeps_what_is_typed(browser, site):
    with visiting(browser, site, "en") as visitor:
        for start, field in (
            (lambda: visitor.practise("words"), "answer"),
            (lambda: visitor.open("settings"), "minutes"),
        ):
            start()
            visitor.page.fill(f"[name={field}]", "42")
            visitor.click("a.language")
            assert visitor.page.get_attribute("html", "lang") == "ar"
            assert visitor.page.input_value(f"[name={field}]") == "42"


@pytest.mark.parametrize("lang", DEVICES)
def test_the_pages_of_a_class(browser, class_site, axe, lang):
    address, instructor_link, student_link = class_site
    with visiting(browser, address, lang, axe) as visitor:
        page = visitor.page
        visitor.open()
        visitor.audit("sign-in")
        visitor.sign_in(student_link)
        visitor.click("main .actions button")
        visitor.click("[value=dont-know]")
        visitor.open("class")
        visitor.audit("refused")
        page.goto(address + instructor_link)
        page.wait_for_url(lambda url: urlsplit(url).path == "/class")
        visitor.open("class")
        visitor.audit("class")
        visitor.click(".who a:has-text('Student One')")
        visitor.audit("student")
        visitor.open("class")
        visitor.click(".who a:has-text('طالبة')")
        visitor.animate_at(1)
        page.dblclick("form[action*=renew] button")
        link = page.input_value("#new-link")
        visitor.click("a.language")
        assert page.input_value("#new-link") == link
        visitor.click("a.language")
        visitor.click("a[href*=revoke]")
        visitor.audit("revoking")
        visitor.click("main form a")
        visitor.click("a[href*=delete]")
        visitor.audit("deletion")
