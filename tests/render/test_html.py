from xml.etree.ElementTree import fromstring

from hypothesis import given
from hypothesis.strategies import characters, text

from quizgen.app.banks import open_bank
from quizgen.model.content import BOLD, FORMULA, Bullets, Figure, GridPicture, Grids, Paragraph, Span, Table
from quizgen.model.shapes import Label, Line, Panel
from quizgen.questions.build import build_question
from quizgen.render.html.charts import Point, column_chart
from quizgen.render.html.page import blocks_html
from quizgen.subjects.cnn.figures import Window, sweep_figure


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
        (sweep_figure(cells, cells, (Window(0, 0, 1, 1, words),)), 3),
    ]:
        assert "".join(parsed([block]).itertext()).count(words) == times


def test_a_formula_is_isolated_and_controls_are_dropped():
    html = blocks_html([Paragraph((Span("ناتج\x00"), Span("55 − 3", FORMULA)))])
    assert html.strip() == '<p dir="rtl">ناتج <bdi dir="ltr">55 − 3</bdi></p>'


def test_a_formula_in_arabic_digits_keeps_its_order():
    assert '<bdo dir="ltr">١٣ × ٩٦</bdo>' in blocks_html([Paragraph((Span("١٣ × ٩٦", FORMULA),))])


def test_each_paragraph_runs_the_way_of_its_words():
    paragraphs = [Paragraph((Span(text),)) for text in ("ReLU هي دالة تنشيط", "What does it give?", "42")]
    for lang in ("en", "ar"):
        drawn = fromstring(f"<div>{blocks_html(paragraphs, lang=lang)}</div>")
        assert [paragraph.get("dir") for paragraph in drawn] == ["rtl", "ltr", None]


def test_arabic_that_opens_with_latin_terms_runs_right_to_left():
    arabic = ["Batch Normalization و Dropout: ما الفرق؟", "Max pooling أم average pooling؟"]
    english = ["What does the word كتاب جديد mean here?", "How would you answer كيف حالك؟", "Choose كتاب or else قلم"]
    for line in arabic + english:
        assert ('<p dir="rtl"' in blocks_html([Paragraph((Span(line),))])) == (line in arabic)


def test_a_figure_is_described_svg_on_our_pages_and_text_where_svg_may_be_stripped():
    panel = Panel((("1", "2"),), (Line((0, 0), (2, 1), arrow=True), Label((1, 1), "<b>")))
    figure = Figure((panel,), ("1 → 2",))
    (svg,) = parsed([figure]).iterfind(".//{*}svg")
    assert (svg.get("role"), svg.get("aria-label")) == ("img", "1, 2; <b>")
    assert [text.text for text in svg.iterfind("{*}text")] == ["1", "2", "<b>"]
    exported = blocks_html([figure], has_our_styles=False)
    assert "svg" not in exported and "1 → 2" in exported


def test_overlapping_windows_get_a_table_each_in_an_export():
    sweep = sweep_figure((("1", "2", "3"),), (("2", "3"),), (Window(0, 0, 1, 2, "x"), Window(0, 1, 1, 2, "y")))
    tables = fromstring(blocks_html([sweep], has_our_styles=False)).iter("table")
    filled = [["background" in cell.get("style") for cell in table.iter("td")] for table in tables]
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
