"""Questions in parts, and follow-through. Expected values are worked out here, not by the template."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.app.banks import open_bank
from quizgen.bank.source import TemplateError
from quizgen.model.answer import Unreadable
from quizgen.model.content import plain_text
from quizgen.model.marking import mark, mark_values
from quizgen.questions.build import build_question

FENCE = """---
id: fence
given:
  length: 12
  gap: 3
  price: 5
steps:
  gaps: length // gap
  posts: gaps + 1
  nails: posts * 4
  cost: posts * price + nails / 8
unit: $
decimals: 2
points: {cost: 2}
skills: {posts: counting}
mistakes:
  forgot-last-post:
    posts: gaps
  nails-are-free:
    cost: posts * price
examples:
  - {posts: 5, nails: 20, cost: 27.5}
---
# Question
A fence is {{ length }} m long, with a post every {{ gap }} m.

# Step: gaps
How many gaps are there?

# Part: posts
How many posts?
> Count the gaps first.
> There are {{ gaps }} gaps.

# Part: nails
Each post takes 4 nails. How many nails?

# Part: cost
A post costs ${{ price }}, and 8 nails cost a dollar. What is the total?

# Part: why
Why is there one more post than gaps?

# Rubric: why
- 1: Says that both ends have a post
- 0.5: Mentions the {{ gaps }} gaps

# Mistake: forgot-last-post
Both ends have a post.

# Mistake: nails-are-free
Nails cost money.
"""


@pytest.fixture(scope="module")
def fence(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fence")
    (folder / "fence.md").write_text(FENCE, encoding="utf-8")
    return build_question(open_bank([folder]).templates[0], 1)


def outcomes(question, **texts):
    verdict = mark(question, json.dumps(texts))
    words = ["follows" if part.follows_through else "right" if part.correct else "wrong" for part in verdict.parts]
    return " ".join(words), verdict.score


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ({"posts": "5", "nails": "20", "cost": "$27.50"}, ("right right right", 1)),
        ({"posts": "4", "nails": "16", "cost": "22"}, ("wrong follows follows", 0.75)),
        ({"posts": "4", "nails": "20", "cost": "27.5"}, ("wrong right right", 0.75)),
        ({"posts": "4", "nails": "20", "cost": "22.5"}, ("wrong right follows", 0.75)),
        ({"posts": "4", "nails": "17", "cost": "22.13"}, ("wrong wrong follows", 0.5)),
        ({"posts": "4", "cost": "22"}, ("wrong wrong follows", 0.5)),
        ({"nails": "16", "cost": "22"}, ("wrong wrong wrong", 0)),
        ({"posts": "0", "nails": "0", "cost": "0"}, ("wrong wrong wrong", 0)),
        ({"posts": "4.5", "nails": "18"}, ("wrong wrong wrong", 0)),
        ({"posts": "-4", "nails": "-16"}, ("wrong wrong wrong", 0)),
        ({"posts": 5, "nails": 20, "cost": 27.5}, ("right right right", 1)),
    ],
)
def test_an_early_slip_costs_one_part(fence, texts, expected):
    assert outcomes(fence, **texts) == expected


@given(st.integers(1, 10**6).filter(lambda posts: posts != 5))
def test_any_possible_count_is_carried_into_every_later_part(fence, posts):
    texts = {"posts": str(posts), "nails": str(4 * posts), "cost": str(5.5 * posts)}
    assert outcomes(fence, **texts) == ("wrong follows follows", 0.75)


def test_a_later_mistake_is_named_from_the_students_own_values(fence):
    verdict = mark(fence, '{"posts": "4", "nails": "16", "cost": "20"}')
    assert [part.mistakes for part in verdict.parts] == [("forgot-last-post",), (), ("nails-are-free",)]


def test_an_open_part_has_its_rubric_and_the_share_that_a_person_gives(fence):
    why = fence.parts[-1]
    assert [(each.points, plain_text(each.wording)) for each in why.answer.rubric][1] == (0.5, "Mentions the 4 gaps")
    assert (why.points, fence.parts[0].skills) == (1.5, ("counting",))
    verdict = mark_values(fence, {"posts": 4, "nails": 16, "cost": None, "why": 1})
    assert verdict.score == pytest.approx(2.5 / 5.5)


@pytest.mark.parametrize("typed", ["5", "{}", '{"post": "5"}', '{"why": "ends"}', '{"posts": "five"}', "[" * 5000])
def test_a_response_that_cannot_be_read_is_asked_for_again(fence, typed):
    with pytest.raises(Unreadable):
        mark(fence, typed)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("# Part: nails", "# Part: nail", "no step 'nail'"),
        ("# Step: gaps", "# Step: cost", "is asked for twice"),
        ("# Rubric: why", "# Rubric: posts", "Rubric: why"),
        ("- 1: Says", "- Says", "each criterion"),
        ("{cost: 2}", "{cost: 0}", "above 0"),
        ("{cost: 2}", "{price: 2}", "not asked for"),
        ("unit: $", "answer: cost", "Remove 'answer'"),
        ("How many posts?\n", "", "above its hints"),
    ],
)
def test_a_slip_in_the_parts_is_named(write_template, old, new, problem):
    with pytest.raises(TemplateError, match=problem):
        build_question(write_template(FENCE.replace(old, new)), 1)


def test_the_json_dialogue_and_the_log_have_parts_scores_and_help(quizgen, write_template):
    write_template(FENCE)
    replies = 'hint\nhint\nhint\n{"posts": "4", "nails": "16", "cost": "22"}\n'
    printed = quizgen("drill", "--bank", "bank", "-n", "1", "--json", stdin=replies).stdout
    question, first, second, third, verdict = map(json.loads, printed.splitlines())
    assert [(part["id"], part["answer"], part["points"]) for part in question["parts"]][:2] == [
        ("posts", "5", 1),
        ("nails", "20", 1),
    ]
    assert (first, second, "error" in third) == ({"hint": "Count the gaps first."}, {"hint": "There are 4 gaps."}, True)
    assert (verdict["score"], [part["follows_through"] for part in verdict["parts"]]) == (0.75, [False, True, True])
    entry = json.loads(quizgen("history", "export", "-").stdout.splitlines()[-1])["entry"]
    assert (entry["score"], entry["parts"], entry["help"]) == (0.75, verdict["parts"], ["hint", "hint"])

    again = quizgen("drill", "--bank", "bank", "-n", "1", "--json", stdin=question["answer"] + "\n").stdout
    assert json.loads(again.splitlines()[1])["score"] == 1


def test_the_terminal_asks_one_part_at_a_time(quizgen, write_template):
    write_template(FENCE)
    shown = quizgen("drill", "--bank", "bank", "-n", "1", stdin="four\n4\n16\n?\n").stdout
    assert shown.index("(a) How many posts?") < shown.index("Not marked") < shown.index("(b) Each post")
    assert "(b) ✓ Right, given your earlier answer. Right answer: 20" in shown
    assert "(c) ✗ Left blank. Right answer: $27.50" in shown and "Both ends have a post." in shown


@pytest.mark.parametrize("example", ["parts", "geometry"])
def test_the_reference_examples_load_as_they_stand(quizgen, shared, example):
    assert "Errors: 0" in quizgen("bank", "check", str(shared / "examples" / example)).stdout
