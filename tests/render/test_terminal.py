from io import StringIO

from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

from quizgen.model.content import FORMULA, Figure, Paragraph, Span, Table
from quizgen.model.shapes import Label, Line, Panel, Rectangle
from quizgen.render.terminal import show_blocks
from quizgen.subjects.cnn.figures import Window, sweep_figure


def drawn(*blocks, lang="en", width=60, colour=None):
    console = Console(file=StringIO(), width=width, color_system=colour, no_color=False, legacy_windows=False)
    show_blocks(console, blocks, lang)
    return console.file.getvalue()


def sweep(size, window, stride):
    stops = range(0, size - window + 1, stride)
    source = tuple(tuple(str(row * size + column) for column in range(size)) for row in range(size))
    windows = tuple(Window(top, left, window, window, "sum") for top in stops for left in stops)
    return sweep_figure(source, (("0",) * len(stops),) * len(stops), windows)


def test_windows_can_be_told_apart_without_colour():
    assert drawn(sweep(2, 2, 2)).splitlines() == [
        "┌a──────┐",
        "│ 0   1 │       ┌a──┐",
        "│ 2   3 │   →   │ 0 │",
        "└───────┘       └───┘",
        " a  sum",
    ]


def test_each_window_has_its_own_colour():
    working = drawn(sweep(4, 2, 2), colour="256").splitlines()[-4:]
    assert len({line.partition("m")[0] for line in working}) == 4


@given(st.integers(3, 7), st.integers(2, 3), st.integers(1, 3))
def test_a_sweep_fits_sixty_columns_and_labels_every_window_twice(size, window, stride):
    block = sweep(size, window, stride)
    lines = drawn(block).splitlines()
    assert max(map(cell_len, lines)) <= 60
    rules = " ".join(line for line in lines if "─" in line)
    assert len("".join(c if c.isalpha() else " " for c in rules).split()) == 2 * len(block.legend)


def test_a_figure_of_free_shapes():
    shapes = (Rectangle(0, 0, 1, 1), Line((1.3, 0.5), (2.7, 0.5), arrow=True), Label((2, 0), "× 2"))
    figure = Figure((Panel((("1", "", "", "2"),), shapes, ruled=False),), ("1 → 2",))
    assert [line.rstrip() for line in drawn(figure).splitlines()] == ["┌───┐  × 2", "│ 1 │──────→  2", "└───┘"]


def test_markup_and_escape_codes_stay_text():
    spans = (Span("[red]:smile: \x1b[2J\x9b"),)
    text = drawn(Paragraph(spans), Table((spans,), ((spans,),)))
    assert text.count("[red]:smile:") == 3 and "\x1b" not in text and "\x9b" not in text


def test_a_formula_is_kept_on_one_line():
    assert drawn(Paragraph((Span("word " * 11), Span("27 × 27 × 96", FORMULA)))).splitlines()[1] == "27 × 27 × 96"


def test_every_arabic_line_closes_its_isolates():
    lines = drawn(
        Paragraph((Span("الناتج " * 9), Span("55 − 3 + " * 20, FORMULA), Span(" فقط"))), lang="ar"
    ).splitlines()
    assert len(lines) > 3
    assert all(line.count("\u2066") + line.count("\u2067") == line.count("\u2069") > 0 for line in lines)


def test_a_paragraph_runs_as_its_text_does_in_any_language():
    arabic, english = Paragraph((Span("من نوع CNN توضع طبقة"),)), Paragraph((Span("Which layer?"),))
    assert drawn(arabic, lang="en") == drawn(arabic, lang="ar") == "\u2067من نوع CNN توضع طبقة\u2069\n"
    assert drawn(english, lang="ar") == "Which layer?\n"
