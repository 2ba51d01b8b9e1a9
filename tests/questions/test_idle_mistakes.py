"""Mistakes that are left unrun, for speed, must be those that would have changed nothing."""

import pytest

from quizgen.app.banks import open_bank
from quizgen.model.seeds import Dice

TEMPLATES = {each.id: each for each in open_bank().templates if each.has_answer and each.parts}


@pytest.mark.parametrize("template", TEMPLATES.values(), ids=TEMPLATES)
def test_idle_mistakes_leave_a_step_right(template):
    logic, dice = template.logic, Dice(1, template.id)
    steps = [template.step_of(part.name) for part in template.parts if not part.stated]
    for _ in range(2):
        values = logic.draw(dice)
        for step in steps:
            idle = logic.idle_mistakes(values, step)
            for made in filter(idle.issuperset, (*logic.singles, *logic.pairs)):
                assert logic.rerun(values, made, step) == values[step], (step, made)


def test_a_cell_is_spared_the_mistakes_of_other_layers():
    template = TEMPLATES["layer-table"]
    logic = template.logic
    values = logic.draw(Dice(1))
    _, pooled, *_ = logic.with_cells(["output"])
    idle = logic.idle_mistakes(values, pooled)
    assert {"no-bias", "flatten-ignores-depth"} <= idle
    assert not {"forgot-plus-one", "halved-channels"} & idle
