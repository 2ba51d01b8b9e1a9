import json
from collections import Counter

import pytest

from quizgen.app.banks import open_bank
from quizgen.model.seeds import Dice, derive_seed
from quizgen.questions.series import spread

OBVIOUS = """\
---
id: obvious
given:
  a: integer(3, 90)
  b: integer(3, 90)
steps:
  left: a
  right: b
  product: left * right
answer: product
mistakes:
  one-more: {left: a + 1}
  one-fewer: {left: a - 1}
  one-more-each: {right: b + 1}
  one-fewer-each: {right: b - 1}
  doubled: {product: product * 2}
  never: {answer: product}
examples:
  - {a: 3, b: 4, answer: 12}
---
# Question
{{ a }} boxes hold {{ b }} eggs each. How many eggs?
"""


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_seed_reproduces_the_questions_in_another_process(quizgen):
    first, again, other = (
        quizgen("generate", "-n", 200, "--seed", seed, "--json", PYTHONHASHSEED=hashing)
        for seed, hashing in ((1, "1"), (1, "2"), (2, "1"))
    )
    assert first.stdout == again.stdout != other.stdout
    counts = Counter(question["template"] for question in lines(first))
    assert max(counts.values()) - min(counts.values()) <= 1
    assert {"template", "given", "prompt", "answer", "solution", "options"} <= lines(first)[0].keys()


def test_the_random_stream_is_pinned():
    assert derive_seed(1, "question", 0) == 5288896783584924986
    assert Dice(1).shuffled(range(6)) == [5, 4, 3, 0, 1, 2]


def test_a_short_series_takes_topics_by_turns():
    templates = open_bank().templates
    topics = {template.topic for template in templates}
    assert {template.topic for template in spread(templates, len(topics), 3)} == topics


def test_questions_and_the_list_are_shown(quizgen):
    shown = quizgen("generate", "-n", 1, "--template", "max-pool-grid", "--mode", "typed").stdout
    assert "┌" in shown and "Answer:" in shown and "A)" not in shown
    assert "pool-output-shape" in quizgen("bank", "list", "--topic", "Pooling").stdout
    entry = lines(quizgen("bank", "list", "--json", "--template", "pool-output-shape"))[0]
    assert (entry["topic"], entry["kind"], entry["languages"]) == ("pooling", "computed", ["en", "ar"])


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("--topic", "polling"), 1, "Did you mean 'pooling'"),
        (("--template", "nope"), 1, "no template 'nope'"),
        (("--bank", "missing"), 1, "not a folder"),
        (("--bank", "."), 1, "no templates"),
        (("-n", 0), 2, "Invalid value for '-n'"),
    ],
)
def test_a_bad_request_gets_one_message(quizgen, arguments, status, message):
    assert message in quizgen("generate", *arguments, status=status).stderr


def test_check_finds_guessable_options_and_balance_mends_them(quizgen, write_template):
    folder = write_template(OBVIOUS).path.parent
    (before,) = lines(quizgen("bank", "check", folder, "--json"))
    assert before["guessability"] > 0.35
    assert before["dead_mistakes"] == ["never"]
    assert any("bank balance" in warning for warning in before["warnings"])
    quizgen("bank", "check", folder, "--strict", status=1)
    quizgen("bank", "balance", folder)
    (after,) = lines(quizgen("bank", "check", folder, "--json"))
    assert after["guessability"] < before["guessability"] - 0.05


def test_check_fails_on_a_wrong_example(quizgen, write_template):
    folder = write_template(OBVIOUS.replace("answer: 12", "answer: 13")).path.parent
    assert "sample.md:19: the example expects 13" in quizgen("bank", "check", folder, status=1).stdout


def test_generated_choices_all_have_options_unless_another_kind_is_named(quizgen):
    def generated(*arguments):
        lines = quizgen("generate", "--json", "--mode", "choice", "-n", 25, *arguments).stdout.splitlines()
        return {question["template"] for question in map(json.loads, lines) if not question["options"]}

    assert generated("--topic", "pooling") == set()
    assert generated("--topic", "cost", "--template", "layer-table") == {"layer-table"}
