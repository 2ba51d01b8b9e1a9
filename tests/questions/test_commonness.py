"""Which mistakes are offered, and which is named first."""

import json
from collections import Counter

import pytest

from quizgen.app.banks import open_bank
from quizgen.bank.source import TemplateError
from quizgen.model.answer import Unreadable
from quizgen.model.content import plain_text
from quizgen.model.marking import mark
from quizgen.questions.build import build_question

AREA = """---
id: area
given:
  base: integer(11, 90)
  height: integer(11, 90)
steps:
  rectangle: base * height
  area: rectangle / 2
answer: area
mistakes:
  tripled: {area: rectangle * 3}
  squared-base: {rectangle: base * base}
  squared-height: {rectangle: height * height}
  halved-twice: {area: rectangle / 4}
  added-sides: {rectangle: base + height}
  forgot-half: {area: rectangle}
classic: [forgot-half]
rare: [tripled]
---
What is the area of a triangle with base {{ base }} and height {{ height }}?
"""


def offered(question):
    return [option.explanations[0] for option in question.options if option.explanations]


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("count", [2, 3, 4, 6, 8])
def test_a_rare_mistake_is_never_offered_and_a_double_one_only_beside_its_halves(
    quizgen, write_template, balanced, count
):
    template = write_template(AREA)
    if balanced:
        quizgen("bank", "balance", "bank")
    seen = Counter()
    for seed in range(150):
        question = build_question(template, seed, options=count)
        singles = {way[0] for option in question.options for way in option.explanations if len(way) == 1}
        assert len(question.options) == count
        assert all(singles >= set(way) and "tripled" not in way for way in offered(question))
        seen.update(singles)
    assert count < 4 or seen["forgot-half"] >= 0.4 * 150


def test_an_old_balance_file_loses_its_stray_doubles(write_template):
    template = write_template(AREA)
    stray, square = (
        "added-sides+forgot-half halved-twice squared-base",
        "forgot-half added-sides added-sides+forgot-half",
    )
    template.recipes_path.write_text(json.dumps({stray: 900, square: 1, "tripled forgot-half added-sides": 900}))
    assert {way for seed in range(20) for way in offered(build_question(template, seed))} == {
        ("forgot-half",),
        ("added-sides",),
        ("added-sides", "forgot-half"),
    }


@pytest.mark.parametrize("options", [0, 4])
def test_a_rare_mistake_is_recognised_when_typed(write_template, options):
    question = build_question(write_template(AREA), 1, options=options, on_screen=True)
    assert mark(question, str(3 * question.given["base"] * question.given["height"])).mistakes == ("tripled",)


def test_draws_on_which_two_mistakes_agree_are_seldom_asked(write_template):
    results = {"doubled": "2 * n", "squared": "n * n", "next": "n + 1", "negated": "-n"}
    mistakes = "".join(f"  {name}: {{answer: {result}}}\n" for name, result in results.items())
    template = write_template(
        f"---\nid: t\ngiven:\n  n: one_of(2, 3)\nanswer: n\nmistakes:\n{mistakes}---\n{{{{ n }}}}"
    )
    twos = sum(build_question(template, seed).given["n"] == 2 for seed in range(300))
    assert 0 < twos < 300 / 5


@pytest.mark.parametrize(
    ("line", "problem"), [("rare: [trippled]", "Did you mean 'tripled'"), ("rare: [forgot-half]", "both classic and")]
)
def test_a_slip_in_the_grades_is_named(write_template, line, problem):
    with pytest.raises(TemplateError, match=problem):
        build_question(write_template(AREA.replace("rare: [tripled]", line)), 1)


def typed(template_id, **given):
    return build_question(open_bank().find(template_id).with_givens(**given), 1, options=0)


def test_the_commoner_mistake_is_named_first():
    assert mark(typed("conv-output-size", n=39, f=7, s=3, p=2), "11").mistakes[:2] == (
        "ignored-padding",
        "subtracted-one",
    )


def test_a_mistake_that_the_learner_has_shown_is_named_first(quizgen, write_template):
    front = "given: {n: 'integer(100, 900)'}\nanswer: n\nmistakes:\n  odd: {answer: n - 2}\n"
    write_template(f"---\nid: alone\n{front}---\nType {{{{ n }}}}.", "alone.md")
    write_template(f"---\nid: both\n{front}  usual: {{answer: n - 2}}\nrare: [odd]\n---\nType {{{{ n }}}}.", "both.md")

    def two_short(template, seed):
        drill = ("drill", "--bank", "bank", "--template", template, "-n", "1", "--mode", "typed", "--json")
        number = json.loads(quizgen(*drill, "--seed", seed).stdout)["given"]["n"]
        return json.loads(quizgen(*drill, "--seed", seed, stdin=f"{number - 2}\n").stdout.splitlines()[1])["mistakes"]

    assert two_short("both", "1") == ["usual", "odd"]
    quizgen("undo", "--bank", "bank")
    two_short("alone", "2"), two_short("alone", "3")
    assert two_short("both", "4") == ["odd", "usual"]


@pytest.mark.parametrize("text", ["27.67", "27.7", "27,66", "83/3"])
def test_an_unrounded_size_is_recognised(text):
    assert mark(typed("conv-output-size", n=83, f=3, s=3, p=0), text).mistakes == ("left-unrounded",)


def test_an_unrounded_shape_and_one_with_its_channels_first_are_recognised():
    question = typed("pool-output-shape", n=83, f=3, s=3, c=96)
    assert mark(question, "27.67 x 27.67 x 96").mistakes == ("left-unrounded",)
    for text in ("96x27x27", "(96, 26, 26)"):
        with pytest.raises(Unreadable, match="channels first"):
            mark(question, text)


@pytest.mark.parametrize(
    ("count", "english", "arabic"),
    [
        (1, "1 filter", "مرشح واحد"),
        (2, "2 filters", "مرشحان"),
        (8, "8 filters", "8 مرشحات"),
        (64, "64 filters", "64 مرشحاً"),
        (100, "100 filters", "100 مرشح"),
        (103, "103 filters", "103 مرشحات"),
        (0, "0 filters", "0 مرشح"),
    ],
)
def test_a_count_takes_its_languages_plural(write_template, count, english, arabic):
    template = write_template(
        f"---\nid: t\ngiven: {{k: {count}}}\nanswer: k\n---\n"
        '{{ k | count("# filter|# filters") }}\n## ar\n{{ k | count("مرشح واحد|مرشحان|# مرشحات|# مرشحاً|# مرشح") }}'
    )
    assert [plain_text(build_question(template, 1, lang).prompt) for lang in ("en", "ar")] == [english, arabic]
