from xml.etree.ElementTree import fromstring

from hypothesis import given
from hypothesis.strategies import characters, text

from quizgen.app.catalog import open_bank
from quizgen.model.content import BOLD, FORMULA, Bullets, GridPicture, Grids, Paragraph, Span, Sweep, Table, Window
from quizgen.questions.build import build_question
from quizgen.render.html.charts import Point, column_chart
from quizgen.render.html.page import blocks_html


def parsed(blocks):
    return fromstring(f"<div>{blocks_html(blocks)}</div>")


@given(text(characters(categories=["L", "N", "P", "S"])))
def test_text_stays_text_in_every_block(more):
    words = f'<script>"&amp;{{{{ 1 }}}}{more}'
    spans, cells = (Span(words, BOLD | FORMULA),), ((words,),)
    for block, times in [
        (Paragraph(spans), 1),
        (Bullets((spans, spans), ordered=True), 2),
        (Table((spans,), ((spans,),)), 2),
        (Grids((GridPicture(cells, spans),)), 2),
        (Sweep(cells, cells, (Window(0, 0, 1, 1, words),)), 3),
    ]:
        assert "".join(parsed([block]).itertext()).count(words) == times


def test_a_formula_is_isolated_and_controls_are_dropped():
    html = blocks_html([Paragraph((Span("ناتج\x00"), Span("55 − 3", FORMULA)))])
    assert html.strip() == '<p dir="rtl">ناتج <bdi dir="ltr">55 − 3</bdi></p>'


def test_each_paragraph_runs_the_way_of_its_words():
    paragraphs = [Paragraph((Span(text),)) for text in ("ReLU هي دالة تنشيط", "What does it give?", "42")]
    for lang in ("en", "ar"):
        drawn = fromstring(f"<div>{blocks_html(paragraphs, lang=lang)}</div>")
        assert [paragraph.get("dir") for paragraph in drawn] == ["rtl", "ltr", None]


def test_overlapping_windows_get_a_table_each():
    sweep = Sweep((("1", "2", "3"),), (("2", "3"),), (Window(0, 0, 1, 2, "x"), Window(0, 1, 1, 2, "y")))
    filled = [
        ["background" in cell.get("style") for cell in table.iter("td")] for table in parsed([sweep]).iter("table")
    ]
    assert filled == [[True, True, False], [False, True, True], [True, True]]


def test_the_whole_bank_is_well_formed():
    for template in open_bank().templates:
        question = build_question(template, 1, "ar")
        blocks = (*question.prompt, *question.solution, *(option.content for option in question.options))
        assert len(parsed(blocks)) == len(blocks)


def test_columns_are_to_scale_and_mirrored_in_arabic():
    for lang, first_is_left in (("en", True), ("ar", False)):
        small, large = fromstring(column_chart([Point(1, "<"), Point(2, "")], '"', lang)).iter("rect")
        assert 2 * float(small.get("height")) == float(large.get("height"))
        assert (float(small.get("x")) < float(large.get("x"))) == first_is_left
