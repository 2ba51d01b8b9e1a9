"""The kinds of question that an author can write."""

import math
import re
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from quizgen.app.authoring.checks import check_bank
from quizgen.app.banks import Selection
from quizgen.bank.registry import registry
from quizgen.model.answer import Unreadable
from quizgen.model.content import plain_spans, plain_text
from quizgen.model.errors import UserError
from quizgen.model.marking import mark
from quizgen.model.records import record_of
from quizgen.questions.build import build_question

CHECKLIST = """\
Which are mammals?
- [x] Whale
- [ ] Shark
  > It breathes with gills.
- [ ] Trout
- [ ] Squid
- [ ] Crab
"""


@pytest.fixture
def template(write_template):
    return lambda front, body="What is it?": write_template(f"---\nid: sample\n{front}\n---\n{body}\n")


def verdicts(question, *answers):
    return [mark(question, answer).correct for answer in answers]


def test_short_text_takes_five_lines_and_other_spellings(template):
    question = build_question(
        template("answer: New York\naccept: [NYC, \"'big *'\"]\nmistakes:\n  state: {answer: Albany}"), 1, options=0
    )
    assert verdicts(question, "new  york.", "nyc", "Big Apple", "York") == [True, True, True, False]
    assert mark(question, "albany").mistakes == ("state",)
    assert verdicts(build_question(template("answer: NaCl\ncase: matters"), 1), "NaCl", "nacl") == [True, False]


def test_true_or_false(template):
    written = template("given:\n  n: integer(1, 99)\nanswer: n % 2 == 0", "{{ n }} is even.")
    for seed in range(10):
        question = build_question(written, seed)
        even = question.given["n"] % 2 == 0
        assert [(o.value, o.correct) for o in question.options] == [("True", even), ("False", not even)]
        assert verdicts(build_question(written, seed, options=0), "t", "No") == [even, not even]
    with pytest.raises(Unreadable):
        mark(build_question(template("answer: True"), 1, options=0), "maybe")


@pytest.mark.parametrize("tolerance", ["0.05", "0.51%"])
def test_a_tolerance_covers_the_key_and_the_mistakes(template, tolerance):
    front = f"answer: 9.81\nunit: m/s²\ntolerance: {tolerance}\n"
    front += "mistakes:\n  halved: {answer: answer / 2}\n  close: {answer: 9.8}"
    question = build_question(template(front), 1, options=0)
    assert verdicts(question, "9.86", "9,76 m/s²", "9.8 m/s2", "9.87") == [True, True, True, False]
    assert mark(question, "4.9").mistakes == ("halved",)
    assert (
        sum(abs(option.value - Fraction("9.81")) <= 0.05 for option in build_question(template(front), 1).options) == 1
    )


def test_a_checklist_is_shown_whole_with_its_feedback(template):
    question = build_question(template("shuffle: false", CHECKLIST), 1)
    assert [option.value for option in question.options] == ["Whale", "Shark", "Trout", "Squid", "Crab"]
    ((mistake,),) = question.named(question.answer.explain("Shark"))
    assert (plain_spans(mistake.name), plain_text(mistake.feedback)) == ("Chose “Shark”", "It breathes with gills.")
    assert verdicts(question, "a", "whale", "b") == [True, True, False]


def test_a_checklist_with_two_ticks_needs_both(template):
    written = template("shuffle: no", CHECKLIST.replace("[ ] Squid", "[X] Bat"))
    assert verdicts(build_question(written, 1), "a d", "a", "abd") == [True, False, False]
    assert sum(option.correct for option in build_question(written, 1, several=False).options) == 1


def test_a_table_keeps_linked_values_together(template):
    front = (
        "table:\n  - {place: Mars, g: 3.7}\n  - {place: the Moon, g: 1.6}\ngiven:\n  m: integer(2, 90)\nanswer: m * g"
    )
    drawn = [build_question(template(front, "{{ m }} kg on {{ place }}"), seed) for seed in range(20)]
    assert {(q.given["place"], q.answer.key / q.given["m"]) for q in drawn} == {
        ("Mars", Fraction("3.7")),
        ("the Moon", Fraction("1.6")),
    }


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("sqrt(2)", math.sqrt(2)),
        ("ln(10) + exp(1) + e", math.log(10) + 2 * math.e),
        ("1000 * 1.004 ** 360", 1000 * 1.004**360),
        ("(-1.5) ** 101 / 10 ** 17", (-1.5) ** 101 / 1e17),
        ("sin(radians(40)) * pi", math.sin(math.radians(40)) * math.pi),
        ("normal_cdf(1.96)", 0.9750021),
        ("sqrt(variance([1, 2, 6]))", math.sqrt(7)),
    ],
)
def test_irrational_answers_are_rounded(template, expression, value):
    assert float(build_question(template(f"answer: {expression}\ndecimals: 4"), 1).answer.key) == round(value, 4)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("sqrt(4/9)", Fraction(2, 3)),
        ("27 ** (2/3)", 9),
        ("log2(1024)", 10),
        ("cos(radians(60))", 0.5),
        ("comb(5, 2)", 10),
    ],
)
def test_exact_results_stay_exact(template, expression, value):
    assert build_question(template(f"answer: {expression}"), 1).answer.key == value


def test_an_unrounded_irrational_key_is_refused(template):
    with pytest.raises(UserError, match="decimals"):
        build_question(template("answer: sqrt(2)"), 1)


@pytest.mark.parametrize("answer", ["n * 10", "n / 4", "shape(n, n, 3)", "grid([[n, 1], [2, 3]])"])
def test_near_values_fill_in_and_are_reported(template, answer):
    written = template(f"given:\n  n: integer(20, 900)\nanswer: {answer}", "{{ n }}?")
    places = Counter()
    for seed in range(200):
        question = build_question(written, seed)
        assert len({option.value for option in question.options}) == 4
        assert [option.value for option in question.options if option.correct] == [question.answer.key]
        if answer.startswith("n"):
            places[sorted(option.value for option in question.options).index(question.answer.key)] += 1
    assert max(places.values(), default=0) < 70
    (audit,) = check_bank(Selection([written.path.parent]), 50, 0)
    assert audit.filled == 1 and any("near values" in warning for warning in audit.warnings)


def test_check_reports_every_problem_with_its_line_and_seed(template):
    folder = template("given:\n  n: integer(0, 30)\nanswer: 1 / n", "{{ n }}\n# Solution\n{{ m }}").path.parent
    (folder / "broken.md").write_text("no front matter", encoding="utf-8")
    (folder / "hidden.md").write_text(
        "---\nid: h\ngiven:\n  n: integer(1, 9)\nanswer: n\n---\nGuess.", encoding="utf-8"
    )
    (folder / "zero.md").write_text(
        "---\nid: z\ngiven:\n  n: integer(0, 9)\nanswer: 1/n\n---\n{{ n }}", encoding="utf-8"
    )
    errors = "\n".join(error for audit in check_bank(Selection([folder]), 100, 0) for error in audit.errors)
    for expected in (
        r"broken.md:1: ",
        r"sample.md:9: 'm' is not",
        r"hidden.md:5: two draws",
        r"zero.md:5: div.*seed \d",
    ):
        assert re.search(expected, errors)


PIECES = [
    *(
        "\n",
        "\n  ",
        "\n- ",
        ": ",
        "---\n",
        "[",
        "]",
        "{",
        "}",
        "(",
        ")",
        ",",
        "'",
        '"',
        "*",
        "**",
        "/",
        "%",
        "#",
        "&",
        "|",
    ),
    *(
        "{{",
        "}}",
        "{% if n %}",
        "{% for x in n %}",
        "{% endfor %}",
        "{% endif %}",
        "`",
        "$",
        "\n# ",
        "\n## ar\n",
        "\n> ",
    ),
    *("- [x] ", "- [ ] ", "n", "0", "-1", "9" * 70, "0.5", "1e400", "answer", "true", "\ufffc", "\x00", "é", ".", " "),
    *(
        "table",
        "tolerance",
        "accept",
        "decimals",
        "possible",
        "ask: mistake",
        "sqrt",
        "shape",
        "grid",
        "pool",
        "max",
        "len",
    ),
]
SEEDS = [
    "---\nid: a\ngiven:\n  n: integer(1, 9)\nrequire: n > 1\nsteps:\n  m: n * 2\nanswer: m\nmistakes:\n  x: {m: n}\n"
    "examples:\n  - {n: 2, answer: 4}\n---\n"
    "# Question\n`{{ n }}` *a*\n\n| a |\n|---|\n| {{ n | signed }} |\n# Mistake: x\nNo.",
    "---\nid: a\ntable:\n  - {n: 1}\n  - {n: b}\n---\nPick {{ n }}\n- [x] one\n- [ ] two\n  > no\n",
]


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(SEEDS), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 4), st.sampled_from(PIECES)), max_size=4)
)
def test_a_damaged_template_is_checked_without_a_crash(tmp_path, text, edits):
    for place, removed, piece in edits:
        start = int(place * len(text))
        text = text[:start] + piece + text[start + removed :]
    (tmp_path / "a.md").write_text(text, encoding="utf-8")
    (audit,) = check_bank(Selection([tmp_path]), 10, 0)
    assert audit.variants or re.match(r".*a\.md:\d+: ", audit.errors[0])


def expressions(names):
    atoms = st.sampled_from(
        [
            "0",
            "1",
            "2",
            "-3",
            "0.5",
            "10**40",
            "'a'",
            "true",
            "[]",
            "[1, 2]",
            "grid([[1, 2], [3, 4]])",
            "shape(5, 5, 2)",
            "max_pool(2)",
        ]
    )
    return st.recursive(
        atoms,
        lambda inner: (
            st.builds("({} {} {})".format, inner, st.sampled_from(["+", "*", "/", "**", "%", "<", "in", "and"]), inner)
            | st.builds(
                lambda name, given: f"{name}({', '.join(given)})", st.sampled_from(names), st.lists(inner, max_size=4)
            )
            | st.builds("({})[{}]".format, inner, inner)
        ),
        max_leaves=6,
    )


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(expressions(sorted(registry().functions)))
def test_any_expression_gives_a_question_that_accepts_its_key_or_a_message(template, expression):
    question = None
    with suppress(UserError):
        question = build_question(template(f'given:\n  n: "{expression}"\nanswer: n', "Is {{ n }} it?"), 1)
    assert question is None or mark(question, record_of(question).answer).correct


def test_text_with_one_known_wrong_answer_is_typed_and_that_answer_is_its_name(template):
    question = build_question(template("answer: Frog\nmistakes:\n  sample.1: {answer: Cat}"), 1)
    assert not question.options
    assert plain_spans(question.mistakes["sample.1"].name) == "Answered “Cat”"
