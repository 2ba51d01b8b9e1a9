"""The pooling templates in steps: where each mistake shows, and what follows from a learner's own value."""

import pytest

from quizgen.app.banks import open_bank
from quizgen.model.content import plain_text
from quizgen.model.values import Shape, grid_of
from quizgen.questions.build import build_question
from quizgen.questions.steps import first_wrong_step, in_steps

MAP = grid_of([[1, 1, 2, 4], [5, 6, 7, 8], [3, 2, 1, 0], [1, 2, 3, 4]])
GIVENS = {
    "max-pool-grid": {"x": MAP},
    "average-pool-grid": {"x": MAP},
    "pool-output-shape": {"n": 56, "f": 3, "s": 2, "c": 96},
    "rectangular-pool-shape": {"h": 16, "w": 50, "c": 64, "fh": 3, "fw": 2, "sh": 1, "sw": 2},
    "repeated-pooling-shape": {"n": 75, "c": 32, "k": 3},
}


def steps_of(template_id):
    template = open_bank().find(template_id).with_givens(**GIVENS[template_id])
    return in_steps(template, build_question(template, 0))


@pytest.mark.parametrize(
    ("template_id", "mistake", "step", "value"),
    [
        ("max-pool-grid", "ignored-stride", "window", grid_of([[1, 2], [6, 7]])),
        ("max-pool-grid", "window-too-large", "window", grid_of([[2, 4], [7, 8], [1, 0]])),
        ("max-pool-grid", "pooled-whole-map", "window", MAP),
        ("max-pool-grid", "took-minimum", "value", 2),
        ("max-pool-grid", "filled-by-columns", "out", grid_of([[6, 3], [8, 4]])),
        ("average-pool-grid", "sum-pooling", "value", 21),
        ("pool-output-shape", "rounded-up", "moves", 27),
        ("pool-output-shape", "forgot-plus-one", "size", 26),
        ("pool-output-shape", "halved-channels", "out", Shape((27, 27, 48))),
        ("rectangular-pool-shape", "shrank-one-axis", "rows", 16),
        ("rectangular-pool-shape", "swapped-axes", "out", Shape((25, 14, 64))),
        ("repeated-pooling-shape", "pooled-once-too-few", "side", 18),
    ],
)
def test_a_mistake_shows_at_the_step_where_it_is_made(template_id, mistake, step, value):
    part = first_wrong_step(steps_of(template_id), (mistake,))
    assert part.id == step
    assert (mistake,) in part.answer.wrong[value]


@pytest.mark.parametrize(
    ("template_id", "own", "answer"),
    [
        ("max-pool-grid", {"window": grid_of([[1, 2], [6, 7]])}, grid_of([[6, 7], [3, 4]])),
        ("max-pool-grid", {"value": 2}, grid_of([[6, 2], [3, 4]])),
        ("pool-output-shape", {"moves": 20}, Shape((21, 21, 96))),
        ("rectangular-pool-shape", {"columns": 24}, Shape((14, 24, 64))),
        ("repeated-pooling-shape", {"first": 44}, Shape((11, 11, 32))),
    ],
)
def test_the_answer_follows_from_a_learners_own_value(template_id, own, answer):
    assert steps_of(template_id).follow_through("out", own).key == answer


def test_the_last_hint_puts_in_the_cells_without_the_result():
    assert plain_text(steps_of("average-pool-grid").parts[1].hints[-1], "en") == "(2 + 4 + 7 + 8)/4"
