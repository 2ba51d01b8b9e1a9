"""The pictures of lessons. What each should show is worked out here."""

import pytest
from rich.console import Console

from quizgen.bank.source import TemplateError
from quizgen.model.content import plain_text
from quizgen.questions.build import build_question
from quizgen.render.html.page import blocks_html
from quizgen.render.terminal import show_blocks

TEXTS = {
    "padding_picture(grid([[1, 2]]), 1)": "1 × 2 → 3 × 4\n[[0, 0, 0, 0], [0, 1, 2, 0], [0, 0, 0, 0]]",
    "stops_picture(6, 3, 2, 1)": "0 1 2 3 4 5 6 0\n[0, 1, 2] → [2, 3, 4] → [4, 5, 6]",
    "stops_picture(6, 3, 1, 0, 2)": "1 2 3 4 5 6\n[1, 3, 5] → [2, 4, 6]",
    "window_picture(5, 3, 2)": "5 × 5 → 2 × 2\n[1, 2, 3] → [3, 4, 5]",
    "depth_picture(4, 3, 3)": "4 × 4 × 3 → 3 × 3 × 3 = 27 → 1 × 1",
    "filters_picture(shape(8, 8, 3), conv(4, 3))": "8 × 8 × 3 → 4 × (3 × 3 × 3) → 4 × (6 × 6) → 6 × 6 × 4",
    "field_picture(max_pool(2), relu(), conv(1, 3))": "1 + (2 − 1) × 1 = 2\n2 + (3 − 1) × 2 = 6\n1 → 2 → 6",
    "diagram(['Input', shape(2, 3)], ['Flat', 2 * 3, 'values'], 'Done')": "Input: 2 × 3\n→ Flat: 6 values\n→ Done",
}


@pytest.fixture
def picture(write_template):
    def draw(expression):
        text = f'---\nid: drawn\nsteps:\n  picture: "{expression}"\nanswer: 1\n---\n{{{{ picture }}}}\n'
        return build_question(write_template(text), 1).prompt

    return draw


def on_screen(blocks):
    console = Console(width=80, color_system=None)
    with console.capture() as capture:
        show_blocks(console, blocks, "en")
    return [line.rstrip() for line in capture.get().splitlines()]


@pytest.mark.parametrize("expression", TEXTS)
def test_a_picture_has_a_text_alternative_and_leaves_room_for_words(picture, expression):
    blocks = picture(expression)
    assert plain_text(blocks) == TEXTS[expression]
    assert f'aria-label="{" ".join(blocks[0].text)}"' in blocks_html(blocks)
    lines = on_screen(blocks)
    assert len(lines) <= 12 and max(map(len, lines)) <= 80 and "┌" in "".join(lines)


def test_the_stops_of_a_window_lie_under_the_cells_that_they_cover(picture):
    assert on_screen(picture("stops_picture(4, 3, 2, 1)")) == [
        "┌───┬───┬───┬───┬───┬───┐",
        "│ 0 │ 1 │ 2 │ 3 │ 4 │ 0 │",
        "├a──┴───┴───┼───┴───┴───┘",
        "│ •   •   • │",
        "└───────┬b──┴───────┐",
        "        │ •   •   • │",
        "        └───────────┘",
    ]


def test_boxes_of_arabic_are_listed_in_a_terminal_and_markup_stays_text(picture):
    assert on_screen(picture("diagram('حواف', 'أجزاء')")) == ["حواف", "→ أجزاء"]
    assert "<b>" not in blocks_html(picture("diagram(['<b>', '<b>'])"))


@pytest.mark.parametrize(
    ("expression", "problem"),
    [
        ("padding_picture(10, 2)", "room for 12"),
        ("padding_picture(3, 1000)", "room for 12"),
        ("stops_picture(20, 3)", "room for 8"),
        ("window_picture(1000, 3)", "room for 24"),
        ("depth_picture(4, 64, 3)", "room for 4"),
        ("filters_picture(shape(8, 8, 3), conv(64, 3))", "room for 8"),
        ("field_picture(conv(1, 11, 4), conv(1, 5))", "room for 24"),
        ("diagram()", "from 1 to 12"),
        (f"diagram('{'long ' * 9}')", "up to 40"),
    ],
)
def test_a_picture_that_is_too_large_is_refused_at_its_line(picture, expression, problem):
    with pytest.raises(TemplateError, match=f":4: .*{problem}"):
        picture(expression)
