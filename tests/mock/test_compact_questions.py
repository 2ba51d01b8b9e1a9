from io import StringIO

import pytest
from rich.console import Console

from quizgen.app.banks import open_bank
from quizgen.questions.build import build_question
from quizgen.render.terminal import show_question


def drawn(question, compact):
    console = Console(file=StringIO(), width=80)
    show_question(console, question, compact)
    return console.file.getvalue()


@pytest.mark.parametrize("lang", ["en", "ar"])
def test_every_question_fits_24_lines_with_a_heading_advice_and_the_prompt(lang):
    for template in open_bank().templates:
        question = build_question(template, 0, lang)
        compact = drawn(question, True)
        assert compact.count("\n") <= 20, template.id
        assert sorted(filter(str.isalnum, compact)) == sorted(filter(str.isalnum, drawn(question, False)))
