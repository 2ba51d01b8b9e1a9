"""An answer given after a hint is marked as any other, but is no evidence of knowing."""

import json
from datetime import timedelta

from made_up_answers import NOON, OTHER, RIGHT, SHARED, SLIP, answer, not_guessing, replay
from msgspec.structs import replace

from quizgen.learning.knowledge import held_mistakes, predict
from quizgen.learning.schedule import due_on

HINTED = """---
id: next
given:
  n: integer(1, 99)
steps:
  after: n + 1
---
# Question
Start from {{ n }}.

# Part: after
What comes next?
> Add one.
"""


def helped(typed, when=NOON):
    return replace(answer(typed, when), help=("hint",))


def held(*answers):
    log = [replace(each, sitting="one") for each in (*not_guessing(), *answers)]
    return [mistake for mistake, _ in held_mistakes(replay(log, {}).knowledge)]


def test_a_helped_review_is_a_miss_to_the_schedule_and_to_mastery():
    later = NOON + timedelta(days=3)
    aided, missed, unaided = (
        replay([answer(), last], {}) for last in (helped(RIGHT, later), answer(OTHER, later), answer(RIGHT, later))
    )
    today = later.date()
    assert due_on(aided, "skill", today) == today < due_on(unaided, "skill", today)
    assert aided.knowledge.skills == missed.knowledge.skills
    chances = [predict(state.knowledge, "skill", today) for state in (aided, missed, unaided)]
    assert chances[0] == chances[1] < chances[2]


def test_helped_first_answers_do_not_make_a_topic_known():
    assert replay([answer(skill=skill) for skill in "ab"], {}).knows_topic("topic")
    assert not replay([replace(helped(RIGHT), question=answer(skill=s).question) for s in "ab"], {}).knows_topic(
        "topic"
    )


def test_help_clears_no_mistake_but_one_made_despite_it_counts():
    slips = [answer(SLIP)] * 4
    assert held(*slips, *[answer(RIGHT)] * 8) == []
    assert held(*slips, *[helped(RIGHT)] * 8) == held(*slips, *[helped(OTHER)] * 8) == ["slip"]
    assert "slip" in held(*slips, *[helped(SHARED)] * 8)
    assert held(*[helped(SLIP)] * 4) == ["slip"]


def test_a_review_marks_a_helped_answer_right_and_asks_the_skill_again(quizgen, write_template):
    write_template(HINTED)

    def review(learner, stdin):
        result = quizgen("review", "--json", "--seed", 1, "--bank", "bank", "--learner", learner, stdin=stdin)
        return [json.loads(line) for line in result.stdout.splitlines()]

    key = review("look", "q\n")[0]["answer"]
    assert [line.get("correct") for line in review("alone", f"{key}\n")] == [None, True]
    first, hint, verdict, second = review("helped", f"hint\n{key}\n")
    assert (hint, verdict["correct"]) == ({"hint": "Add one."}, True)
    assert second["skill"] == first["skill"] and second["prompt"] != first["prompt"]
    due = [quizgen("due", "--count", "--bank", "bank", "--learner", name).stdout for name in ("alone", "helped")]
    assert due == ["0\n", "1\n"]
