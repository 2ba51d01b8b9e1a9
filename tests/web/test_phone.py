"""Pages on a screen 360 px wide, measured in Chromium."""

from contextlib import closing, contextmanager
from functools import partial
from io import BytesIO

import pytest
from browsing import PHONE
from PIL import Image, ImageChops

from quizgen.app.banks import open_bank
from quizgen.app.study.sitting import AskedQuestion, MarkedQuestion, SittingPlan
from quizgen.bank.source import BUILT_IN
from quizgen.model.content import FORMULA, Equation, Span, Table
from quizgen.model.marking import mark, mark_values
from quizgen.model.values import format_value
from quizgen.questions.build import build_question
from quizgen.questions.steps import in_steps
from quizgen.render.html.page import blocks_html, main_of
from quizgen.store.database import Database
from quizgen.web import create_app, sitting_pages
from quizgen.web.site import Limits
from quizgen.web.visit import Visit

CUT_OFF = """[...document.querySelectorAll("[data-page]")].filter((page) =>
  [page, ...page.querySelectorAll("*")].some((box) =>
    (box === page || getComputedStyle(box).overflowX === "auto") && box.scrollWidth > box.clientWidth + 1)
).map((page) => page.dataset.page)"""


@pytest.fixture(scope="module")
def bank():
    return open_bank([BUILT_IN, BUILT_IN.with_name("statistics")])


@pytest.fixture
def app(bank, tmp_path):
    with closing(Database(str(tmp_path / "quizgen.db"))) as database:
        yield create_app(database, bank)


@pytest.fixture
def show(browser, app):
    """Shows the content of many pages at once, in the site's frame, and returns the browser's tab."""
    client = app.test_client()

    def show_all(lang, pages):
        frame = client.get(f"/?lang={lang}").text
        content = "".join(f'<div data-page="{name}">{page}</div>' for name, page in pages.items())

        def respond(route):
            path = route.request.url.removeprefix("http://localhost")
            if path == "/":
                return route.fulfill(body=frame.replace(main_of(frame), content), content_type="text/html")
            with client.get(path) as response:
                return route.fulfill(body=response.data, content_type=response.content_type)

        tab.route("**/*", respond)
        tab.goto("http://localhost/")
        tab.evaluate("for (const details of document.querySelectorAll('details')) details.open = true")
        return tab

    with browser.new_context(**PHONE) as context:
        tab = context.new_page()
        yield show_all


@contextmanager
def asking_in(app, lang):
    with app.test_request_context(f"/sitting/any?lang={lang}", environ_base={"REMOTE_ADDR": "127.0.0.1"}):
        app.preprocess_request()
        yield


def wrong_verdict(question):
    if question.in_parts:
        answers = {part.id: part.answer for part in question.typed_parts}
        return mark_values(question, {id: next(iter(answer.wrong), None) for id, answer in answers.items()})
    wrong = None if question.options else next(iter(question.answer.wrong), None)
    return None if wrong is None else mark(question, format_value(wrong))


def pages_of(app, templates, lang):
    """For each template, its question with options, and the explanation of a typed answer."""
    pages = {}
    with asking_in(app, lang):
        visit = Visit.begin(SittingPlan(count=1, lang=lang))
        for template in templates:
            chosen, typed = build_question(template, 1, lang), build_question(template, 2, lang, 0, None)
            verdict = wrong_verdict(typed)
            question = sitting_pages.question_page(visit, AskedQuestion(chosen, template.title(lang), 1, 1, "new"))
            marked = MarkedQuestion(
                AskedQuestion(typed, template.title(lang), 1, 1, "new"), verdict, partial(in_steps, template, typed)
            )
            pages[template.id] = main_of(question)
            pages[f"{template.id} working"] = main_of(sitting_pages.explanation_page(visit, marked))
    return pages


@pytest.mark.parametrize("lang", ["en", "ar"])
def test_every_question_and_working_is_whole(app, bank, show, lang):
    tab = show(lang, pages_of(app, bank.templates, lang))
    assert tab.locator("[data-page]").count() == 2 * len(bank.templates)
    assert tab.evaluate(CUT_OFF) == []


@pytest.mark.parametrize("lang", ["en", "ar"])
def test_every_lesson_is_whole(app, bank, show, lang):
    client = app.test_client()
    tab = show(lang, {skill: main_of(client.get(f"/learn/{skill}?lang={lang}").text) for skill in bank.lesson_files})
    assert tab.locator(".lesson").count() == len(bank.lesson_files) > 0
    assert tab.evaluate(CUT_OFF) == []


def test_an_authors_table_of_any_width_is_whole(show):
    cells = [(Span("convolution"),), (Span("227 × 227 × 3", FORMULA),), (Span("1,234,567", FORMULA),), (Span("7"),)]
    tables = {
        f"{columns} of {cell[0].text}": blocks_html([Table(((Span("الخرج"),),) * columns, ((cell,) * columns,))])
        for cell in cells
        for columns in range(1, 13)
    }
    tab = show("ar", {name: f'<section><div class="prompt">{table}</div></section>' for name, table in tables.items()})
    assert tab.evaluate(CUT_OFF) == []


def test_a_long_equation_shrinks_to_fit(show):
    equation = blocks_html([Equation("y = " + " + ".join(f"w_{n} x_{n}" for n in range(7)))])
    tab = show("ar", {"equation": f'<section><div class="prompt">{equation}</div></section>'})
    assert float(tab.evaluate("document.querySelector('math').style.zoom")) < 1
    assert tab.evaluate(CUT_OFF) == []


@pytest.mark.parametrize("lang", ["en", "ar"])
def test_progress_is_whole_and_draws_its_grids(app, show, lang):
    with asking_in(app, lang):
        sitting = Visit.begin(SittingPlan(count=30, mode="typed", lang=lang, seed=1), Limits(("pooling",))).sitting
        while asking := sitting.next_question():
            question = asking.question
            wrong = [value for value in question.answer.wrong if hasattr(value, "rows")]
            sitting.answer(format_value(wrong[0])) if wrong and not question.options else sitting.dont_know()
    tab = show(lang, {"progress": main_of(app.test_client().get(f"/progress?lang={lang}").text)})
    assert tab.locator("blockquote .bad .grid").count() > 0
    assert "[[" not in tab.inner_text("main")
    assert tab.evaluate(CUT_OFF) == []


def test_in_arabic_channels_and_formulas_run_left_to_right(app, bank, show):
    templates = [bank.find("global-average-by-hand"), bank.find("max-pool-gradient")]
    tab = show("ar", pages_of(app, templates, "ar"))
    first, second = (tab.get_by_text(f"القناة {n}", exact=True).first.bounding_box() for n in (1, 2))
    assert first["y"] == second["y"] and first["x"] < second["x"]
    places = tab.locator("div:text-is('∂L/∂y')").first.evaluate(
        """(caption) => [...caption.textContent].map((_, index) => {
          const range = new Range();
          range.setStart(caption.firstChild, index);
          range.setEnd(caption.firstChild, index + 1);
          return range.getBoundingClientRect().x;
        })"""
    )
    assert places == sorted(places)


def test_a_shape_typed_in_arabic_digits_keeps_its_order(app, bank, show):
    with asking_in(app, "ar"):
        asking = AskedQuestion(
            build_question(next(each for each in bank.templates if each.skill == "conv-shape"), 1, "ar", 0, None),
            "",
            1,
            1,
            "new",
        )
        page = sitting_pages.question_page(Visit.begin(SittingPlan(count=1)), asking)
    field = show("ar", {"question": main_of(page)}).locator(".typed input")

    def left_edge(text):
        field.fill(text)
        field.blur()
        return Image.open(BytesIO(field.screenshot())).convert("L").crop((0, 0, 30, 40))

    def difference(one, other):
        return ImageChops.difference(left_edge(one), left_edge(other)).getextrema()[1]

    # Smoothing can move a grey by a level or two.
    assert difference("١٣ × ١٣ × ٩٦", "١٣") < 16 and difference("١٣", "٩٦") > 100
