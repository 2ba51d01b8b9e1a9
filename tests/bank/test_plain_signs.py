"""Wording loses no character, and gains none."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.bank.source import BUILT_IN, Passage, TemplateError
from quizgen.bank.wording import Wording
from quizgen.model.content import BOLD, ITALIC, plain_text


def render(text):
    return Wording(Passage(BUILT_IN / "q.md", 1, text), ["n"]).render({"n": 7})


@pytest.mark.parametrize(
    "text",
    [
        "What is 2*x + 3*y, and a*b*c, and (1+2)*(3+4)*(5)? Is __init__ like 5 * 3*x*2?",
        "width*height*depth and x[0]*y[1]*z[2] and 5%*2*3",
        "2**3**2, x**2 + y**2, a**b**c, base**exp + other**exp and 2**-1 + 3**-1",
        "int *p = a*b; f(*args, **kwargs); *.txt or *.md",
        "if __name__ == '__main__': a.__b__(snake_case_name), fill ____ in ____",
        "الطول*العرض*الارتفاع و ٢*٣*٤ و 长*宽*高",
        "SELECT COUNT(*), MAX(*) FROM t",
        "a*(b+c)*d + 2*(e)*.5 + π*r²*h",
        *("|a|*|b|*|c|", "|a|*b*|c|", "SELECT a.*, b.* FROM t", "ls *.* now", "z*w* here", "^a.*b.*$"),
        *("src/*.py, lib/*.py and **/*.md or **/*.txt", "n!*m!*k", "(a|b)*(c|d)*", "char** a, int** b", "x^* + y^*"),
        "A* or B*, and '*' or '*'",
    ],
)
def test_signs_stay_as_typed(text):
    assert plain_text(render(text)) == text


@pytest.mark.parametrize(
    ("text", "shown", "stressed"),
    [
        ("*Note: 2*3*", "Note: 2*3", "Note: 2*3"),
        ("**Note: a**b** and *{{ n }}*2*", "Note: a**b and 7*2", "Note: a**b7*2"),
        ("**2*x** or ***both***, _one_ (*it*).", "2*x or both, one (it).", "2*xbothoneit"),
        ("the *n*th of *f*(x), the *x*-axis", "the nth of f(x), the x-axis", "nfx"),
        ("un**believ**able **H**ello **two words**(s)", "unbelievable Hello two words(s)", "believHtwo words"),
        ("و**ليس** و*أبداً* 这是**重点**啊", "وليس وأبداً 这是重点啊", "ليسأبداً重点"),
        ("*Done.* parl*ons* (*a **b***) non-*stop*", "Done. parlons (a b) non-stop", "Done.onsa bstop"),
        ("``a*b*c __x__`` and `2*3*4`", "a*b*c __x__ and 2*3*4", ""),
    ],
)
def test_emphasis_still_works(text, shown, stressed):
    (paragraph,) = render(text)
    assert plain_text([paragraph]) == shown
    assert "".join(span.text for span in paragraph.spans if span.style & (BOLD | ITALIC)) == stressed


OPERANDS = st.sampled_from(["2", "x", "30", "(a+b)", "f(x)", "v[0]", "1.5", "rate_2"])


@given(OPERANDS, st.lists(st.tuples(st.sampled_from(["*", "**", " * ", " + "]), OPERANDS), max_size=6))
def test_any_formula_stays_whole(first, terms):
    formula = first + "".join(sign + operand for sign, operand in terms)
    assert plain_text(render(f"Find {formula}.")) == f"Find {formula}."


def test_a_tables_cell_may_be_stressed_right_against_its_bars():
    assert plain_text(render("|*a*|**b**|\n|---|---|\n|*one*|*two*|")) == "a | b\none | two"


def test_a_row_too_long_for_its_table_is_refused():
    assert plain_text(render("| a | b |\n|---|---|\n| \\|x\\| | 2 | |")) == "a | b\n|x| | 2"
    with pytest.raises(TemplateError, match=r"q\.md:3: this row has more cells"):
        render("| a | b |\n|---|---|\n| P(A|B) | 2 |")
