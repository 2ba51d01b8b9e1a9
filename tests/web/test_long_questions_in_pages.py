"""Tables, gaps, matching and open parts in a browser."""

from contextlib import closing
from shutil import copytree

import pytest
from browsing import serving, visiting
from long_questions import BANKS, tower, write_bank
from tabs import Tab

from quizgen.app.banks import open_bank
from quizgen.store.database import Database
from quizgen.web import create_app


def topic_each(folder, *sources):
    """A bank in which each template is a topic of its own."""
    for path in (path for source in sources for path in source.glob("*.md")):
        copytree(path.parent, folder / path.stem, ignore=lambda _, names, keep=path.name: set(names) - {keep})
    return folder


@pytest.fixture
def practise(tmp_path):
    bank = open_bank([topic_each(tmp_path / "topics", write_bank(tmp_path / "bank"), BANKS / "kinds")])
    with closing(Database(str(tmp_path / "quizgen.db"))) as database:
        tab = Tab(create_app(database, bank).test_client())
        yield lambda topic: tab.open("/practice").send(topic=topic)


def fields(texts):
    return {f"part-{part}": text for part, text in texts.items()}


def cells(tab):
    return [each["value"] for each in tab.page.select("td input")]


def test_a_table_is_kept_through_a_refusal_a_hint_finishing_and_an_undo(practise):
    tab = practise("tower").send(**fields({"height_1": "13", "paint_1": "26", "height_2": "many"}))
    assert tab.page.select_one("[aria-invalid]")["aria-label"] == "F2, Height"
    tab.send(**fields({"height_1": "13", "paint_1": "26"}), action="hint-height_1")
    assert "Double 16." in tab.text
    tab.send(**fields({"height_1": "13", "paint_1": "26", "height_2": "1"}), action="finish")
    assert cells(practise("tower")) == ["13", "26", "1", "", "", ""]
    tab.send(**fields(tower(times=3)))
    assert [each.text for each in tab.page.select(".marked-blank")][:2] == ["✓ 13", "✗ 39 (26)"]
    assert len(tab.page.select(".mistake")) == 1
    assert cells(tab.send(action="undo")) == list(tower(times=3).values())


def test_the_model_answer_comes_only_once_the_answer_is_final(practise):
    tab = practise("square")
    assert "4 rows" not in tab.response.text and "Multiplies" not in tab.response.text
    assert "too long" in tab.send(**fields({"area": "15", "why": "x" * 5001})).text
    assert "It has 4 rows of 4." in tab.send(**fields({"area": "15", "why": "<i>Rows"})).text
    assert "<i>Rows" in tab.send(**fields({"area": "16", "why": "Better"})).text
    tab.send(action="mark", **{"met-why": ["1", "7"]})
    assert "Self-marked: 2 of 3." in tab.text and "50% of the points" in tab.text


def test_an_ordering_is_picked_from_menus_and_takes_each_thing_once(practise):
    tab = practise("ordering")
    places = len(tab.page.select(".arranged select"))
    assert "Not marked" in tab.send(answer=["1"] * places).text
    assert len(tab.page.select("option[selected]")) == places
    planets = ["Mercury", "Venus", "Earth", "Mars", "Jupiter", "Saturn", "Uranus", "Neptune"]
    options = sorted(tab.page.select_one("select").select("option")[1:], key=lambda o: planets.index(o.text.split()[1]))
    assert "Right." in tab.send(answer=[option["value"] for option in options]).text


@pytest.mark.parametrize("lang", ["en", "ar"])
def test_each_kind_in_chromium(browser, axe, tmp_path, lang):
    bank = topic_each(tmp_path / "topics", BANKS / "kinds", BANKS / "blanks")
    with serving("--bank", str(bank)) as address, visiting(browser, address, lang, axe) as visitor:
        page = visitor.page
        visitor.practise("conv-table")
        with page.expect_response(lambda response: response.status == 204):
            page.keyboard.type("9x9x2\n")
        visitor.practise("conv-table")
        assert page.input_value(".blank >> nth=0") == "9x9x2"
        visitor.audit("table")
        page.keyboard.type("\n56\n4x4x2\n0\n2x2x4\n7")
        visitor.press("Enter")
        visitor.audit("table-marked")
        for topic in ("conv-gaps", "mixed"):
            visitor.practise(topic)
            page.keyboard.type("7")
            for menu in page.locator("main select").all()[:4]:
                menu.select_option(index=1)
            if topic == "mixed":
                page.fill("textarea", "A square")
            visitor.audit(topic)
            visitor.click(".primary")
            if topic == "mixed":
                visitor.audit("self-marking")
                for key in ("Tab", "Space"):
                    page.keyboard.press(key)
                visitor.press("Enter")
                assert visitor.count("textarea, [type=checkbox]") == 0
            visitor.audit(f"{topic}-marked")
