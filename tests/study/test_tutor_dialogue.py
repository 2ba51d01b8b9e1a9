"""The tutor through the real command: over JSON, on a pipe, and on a terminal of 80 by 24."""

import json

import pytest
from pseudo_terminal import Terminal
from taught_bank import write_bank


@pytest.fixture
def options(tmp_path):
    return ["--bank", str(write_bank(tmp_path / "bank")), "--seed", "1", "--mode", "typed"]


@pytest.fixture
def talk(quizgen, options):
    def run(*replies, command=("drill", "--template", "fence", "-n", "2")):
        written = quizgen(*command, *options, "--json", stdin="".join(f"{reply}\n" for reply in replies)).stdout
        return [json.loads(line) for line in written.splitlines()]

    return run


def test_an_old_script_gets_a_line_for_each_question_and_verdict_and_format_1(talk, quizgen):
    (first,) = talk()
    assert "The idea of fence." in first["lesson"]
    assert [step["id"] for step in first["steps"]] == ["posts", "wood", "total"]
    _, right, second, wrong = talk(first["answer"], "1")
    assert (right["correct"], wrong["correct"]) == (True, False) and "lesson" not in second
    lines = [json.loads(line) for line in quizgen("history", "export", "-").stdout.splitlines()]
    assert [line["format"] for line in lines] == [1, 1]
    assert not {"steps", "lesson"} & lines[0]["entry"]["question"].keys()


def test_steps_and_hints_over_json_and_their_history_round_trips(talk, quizgen, tmp_path):
    (first,) = talk()
    steps, hints = first["steps"], [hint for step in first["steps"] for hint in step["hints"]]
    lines = talk(*["hint"] * 6, "steps", "many", *[step["answer"] for step in steps], "working")[1:]
    assert [line.get("hint") for line in lines[:6]] == [*hints, None]
    assert "error" in lines.pop(7)
    assert [(line["step"], line["answer"]) for line in lines[6:12:2]] == [(s["id"], s["answer"]) for s in steps]
    assert all(line["correct"] for line in lines[7:12:2])
    assert "step" not in lines[12] and first["answer"] in lines[13]["working"]

    exported = quizgen("history", "export", "-").stdout
    assert {json.loads(line)["format"] for line in exported.splitlines()} == {2}
    quizgen("history", "import", "-", "--db", "other.db", stdin=exported)
    assert quizgen("history", "export", "-", "--db", "other.db").stdout == exported
    assert json.loads(quizgen("stats", "--json", "--db", "other.db").stdout)["answers"] == 1


ROOM = """---
id: room
given: {side: "integer(3, 40)"}
steps: {floor: side * side, cost: floor * 3}
examples:
  - {side: 4, floor: 16, cost: 48}
---
# Question
A square room is {{ side }} m wide.

# Part: floor
What is its area?

# Part: cost
What does it cost to tile, at 3 a square metre?

# Solution
It has {{ floor }} square metres, which cost {{ cost }}.
"""


def test_a_question_in_parts_changes_after_several_misses(quizgen, tmp_path):
    (bank := tmp_path / "rooms").mkdir()
    (bank / "room.md").write_text(ROOM)
    written = quizgen("drill", "--bank", str(bank), "-n", "6", "--seed", "1", "--json", stdin="?\n" * 6).stdout
    assert {"example", "smaller"} & {json.loads(line).get("remedy") for line in written.splitlines()}


def test_a_script_can_ask_for_the_lesson_and_own_up_to_a_guess(talk):
    (first,) = talk()
    _, lesson, early, _, _, guessed = talk("lesson", "guessed", first["answer"], "guessed")
    assert lesson == {"lesson": first["lesson"]} and "error" in early and guessed == {"guessed": True}


def test_the_working_of_a_right_answer_changes_neither_mark_nor_schedule(talk, quizgen):
    (first,) = talk()
    assert "×" in talk(first["answer"], "working")[-1]["working"]
    (line,) = quizgen("history", "export", "-").stdout.splitlines()
    entry = json.loads(line)["entry"]
    assert entry["correct"] and "help" not in entry


def test_a_wrong_step_gives_its_value_and_then_its_working(talk, quizgen, options):
    posts = talk()[0]["steps"][0]["answer"]
    shown = quizgen("drill", "--template", "fence", *options, stdin="steps\n1\n").stdout
    assert f"It should be {posts}. {int(posts) - 1} + 1 = {posts}" in shown


def test_a_lesson_on_a_pipe_takes_no_line(talk, quizgen, options):
    (first,) = talk()
    shown = quizgen("drill", "--template", "fence", "-n", "1", *options, stdin=f"{first['answer']}\n").stdout
    assert shown.index("The idea of fence.") < shown.index("A fence has") < shown.index("1 of 1 right")


def test_learn_finds_a_skill_teaches_it_and_lists_it_as_read(talk, quizgen, options):
    (first,) = talk(command=("learn", "Fense"))
    assert first["skill"] == "fence" and "How many posts" in first["example"] and first["lesson"]
    assert talk(command=("learn",))[0]["skill"] != "fence"
    (listed,) = talk(command=("learn", "--list"))
    assert len(listed["lessons"]) == 7 and next(row for row in listed["lessons"] if row["skill"] == "fence")["read"]
    assert "fits several skills" in quizgen("learn", "add", *options, status=1).stderr
    assert "There is no skill 'zebra'" in quizgen("learn", "zebra", *options, status=1).stderr


def test_on_a_terminal_one_key_skips_the_lesson_and_question_and_verdict_stay_in_view(options, tmp_path, quizgen):
    fence = tmp_path / "bank/fences/fence.md"
    tall = "".join(f"Line {number}.\n\n" for number in range(14))
    text = fence.read_text(encoding="utf-8").replace("It comes to", f"{tall * 3}It comes to")
    text = text.replace("> Multiply.", "> Multiply" + " and check" * 70 + ".")
    fence.write_text(text.replace("does it cost?\n", f"does it cost?\n\n{tall}"), encoding="utf-8")
    terminal = Terminal("drill", "--template", "fence", *options)
    try:
        assert "The idea of fence." in terminal.after("", until=b"quit\x1b[0m")
        assert "A fence has" in terminal.after("s")
        screen = terminal.after("1\n")
        while screen.endswith("for more.\n> "):
            assert "Not quite." in screen
            screen = terminal.after("\n")
        assert "Not quite." in screen and "It comes to" in screen
        for keys in ("steps", "hint", "hint", "many", "1", "help"):
            screen = terminal.after(f"{keys}\n")
            assert "A fence has" in screen and "Step " in screen
        assert "Hint: Multiply" in terminal.after("hint\n", until=b"go on.\x1b[0m")
        assert "A fence has" in terminal.after("\n")
    finally:
        terminal.close()
    assert '"kind":"step"' in quizgen("history", "export", "-").stdout
