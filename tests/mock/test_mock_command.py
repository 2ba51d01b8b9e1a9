"""`quizgen mock`, as a script and a pipe use it."""

import json
import subprocess
import sys

import pytest

BLUEPRINT = """
title = "Quiz"
duration = "1 hour 30 minutes"
seed = 7
roster = "nobody.csv"
fonts = ["none.ttf"]
banks = ["sums"]
templates = ["sum"]

[[section]]
questions = 2
form = "single"
points = 2
penalty = 0.5

[[section]]
questions = 1
templates = ["primes"]
form = "several"
partial_credit = true

[[section]]
questions = 1
form = "number"

[[section]]
title = "Working"
questions = 1
form = "written"
points = 4
"""
PRIMES = "---\nid: primes\n---\n# Question\nWhich are prime?\n\n- [x] 2\n- [x] 3\n- [ ] 4\n- [ ] 6\n"


@pytest.fixture
def send(quizgen):
    """Runs the command once with these lines, and gives the lines that it wrote."""

    def run(*lines, options=()):
        result = quizgen("mock", "--json", *options, stdin="".join(f"{line}\n" for line in lines))
        return [json.loads(line) for line in result.stdout.splitlines()]

    return run


def wrong(question):
    return next(option for option in question["options"] if option["mistakes"])


def test_a_killed_mock_resumes_and_its_mistakes_start_the_review(quizgen, send, logged, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "quizgen", "mock", "--json", "-n", "3", "--seed", "1"]
    with (
        (imports := tmp_path / "imports.txt").open("w") as errors,
        subprocess.Popen(command, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors) as process,
    ):
        first = json.loads(process.stdout.readline())
        print(wrong(first)["label"], file=process.stdin, flush=True)
        second = json.loads(process.stdout.readline())
        process.kill()
    assert not {"numpy", "reportlab"} & set(imports.read_text().split())
    assert (first["number"], first["total"], first["points"]) == (1, 3, 1)
    assert 340 < first["seconds_left"] <= 360
    assert logged() == []

    again, third = send(second["answer"])
    assert again | {"seconds_left": 0} == second | {"seconds_left": 0}
    *_, paper = send(third["answer"])
    assert (paper["score"], paper["points"], paper["maximum"]) == (0.6667, 2, 3)
    assert [each["correct"] for each in paper["questions"]] == [False, True, True]
    assert paper["questions"][0]["mistakes"] == wrong(first)["mistakes"]
    assert paper["questions"][0]["answer"] == first["answer"]
    assert send(options=["--last"]) == [paper]
    assert len(logged()) == 3
    review = json.loads(quizgen("review", "--json").stdout.splitlines()[0])
    assert review["template"] == first["template"] and review["given"] != first["given"]

    quizgen("history", "export", "all.jsonl")
    for _ in range(2):
        quizgen("history", "import", "all.jsonl", "--learner", "twin")
    assert logged("twin") == logged()


def test_a_blueprint_gives_its_forms_points_penalty_and_time(send, sums, tmp_path):
    (sums / "primes.md").write_text(PRIMES)
    (tmp_path / "quiz.toml").write_text(BLUEPRINT)
    *asked, confirm = send(*[""] * 5, options=["quiz.toml", "--seed", "3"])
    assert confirm["blank"] == [1, 2, 3, 4, 5]
    assert 5380 < asked[0]["seconds_left"] <= 5400
    assert [bool(each["options"]) for each in asked] == [True, True, True, False, False]
    assert [each["section"] for each in asked] == ["", "", "", "", "Working"]
    rights = [option["label"] for option in asked[2]["options"] if option["correct"]]
    *_, paper = send("go 1", wrong(asked[0])["label"], "?", rights[0], asked[3]["answer"], asked[4]["answer"])
    assert [each["points"] for each in paper["questions"]] == [-0.5, 0, 0.5, 1, 4]
    assert (paper["points"], paper["maximum"]) == (5, 10)


def test_no_seed_gives_a_printed_copy(quizgen, send, sums, tmp_path):
    (tmp_path / "quiz.toml").write_text('seed = 7\ncopies = 3\nquestions = 2\nbanks = ["sums"]')
    quizgen("exam", "quiz.toml", "--out", "printed")
    copies = json.loads((tmp_path / "printed" / "manifest.json").read_text())["copies"]
    prompts = [question["prompt"] for copy in copies for question in copy["questions"]]
    for seed in ([], [], ["--seed", "7"]):
        *asked, _ = send("next", "abandon", "y", options=["quiz.toml", *seed])
        prompts += [each["prompt"] for each in asked]
    assert len(set(prompts)) == 12


def test_moving_flagging_changing_and_clearing(send, sums, logged):
    lines = send(
        *[
            "A",
            "flag",
            "back",
            "B",
            "go 9",
            "hint",
            "nonsense",
            "C",
            "go 2",
            "clear",
            "list",
            "finish",
            "n",
            "finish",
            "y",
        ],
        options=["--bank", sums, "-n", "3"],
    )
    shown = [each.get("number") or next(iter(each)) for each in lines]
    assert shown == [1, 2, 2, 1, 2, "error", "error", "error", 3, 2, 2, "blank", "confirm", 2, "confirm", "score"]
    assert (lines[2]["flagged"], lines[3]["typed"], lines[9]["typed"], lines[10]["typed"]) == (True, "A", "C", None)
    assert (lines[11]["blank"], lines[11]["flagged"]) == ([2, 3], [2])
    assert [answer.typed for answer in logged()] == ["B", None, None]


@pytest.mark.parametrize("command", [["stats", "--json"], ["mock", "--json"], ["history", "export", "-"]])
def test_an_overdue_mock_is_marked_once_by_the_next_command(quizgen, send, sums, logged, run_out, command):
    first, *_ = send("", "go 1", options=["--bank", sums, "-n", "4"])
    send(first["answer"], "next")
    run_out()
    (sums / "sum.md").unlink()
    quizgen(*command, stdin="A\n")
    quizgen("due")
    # The second was passed over, the third was on screen and the fourth was never reached.
    assert [(answer.correct, answer.typed) for answer in logged()] == [(True, first["answer"]), (False, None)]
    (paper,) = send(options=["--last"])
    assert (paper["score"], paper["timed_out"]) == (0.25, True)
    assert [each["outcome"] for each in paper["questions"]] == ["right", "blank", "not-reached", "not-reached"]
    text = quizgen("mock", "--last").stdout
    assert first["prompt"] in text and "Carry the tens" in text


def test_an_edited_bank_never_marks_by_another_key(send, sums):
    first, _ = send("next", options=["--bank", sums, "-n", "2"])
    send("go 1", first["answer"])
    (sums / "sum.md").write_text((sums / "sum.md").read_text().replace("answer: a + b", "answer: a + b + 1"))
    (paper,) = send()
    assert [each["outcome"] for each in paper["questions"]] == ["right", "withdrawn"]
    assert (paper["score"], paper["maximum"]) == (1, 1)


def test_a_pipe_gets_the_marked_paper_and_no_verdict_before(quizgen, send, sums):
    first, second = send("next", options=["--bank", sums, "-n", "2"])
    label = next(option["label"] for option in first["options"] if option["mistakes"] == ["subtracted"])
    text = quizgen("mock", "--bank", sums, stdin=f"back\n{label}\n{second['answer']}\n").stdout
    before, _, after = text.partition("Score: 1 of 2 (50%)")
    assert not any(word in before for word in ("✓", "✗", "Right", "difference", "Carry the tens"))
    for part in (f"Your answer: {label}", "Right answer", "That is the difference.", "Carry the tens", "learn sum"):
        assert part in after


def test_each_part_is_saved_and_follows_through(quizgen, send, squares):
    quizgen("mock", "--bank", squares, "-n", "2", stdin="3\n")
    second, first = send("back")
    assert json.loads(first["typed"]) == {"side": "3", "area": ""}
    *_, paper = send("go 1", '{"side": 3, "area": 9}', second["answer"])
    assert [each["score"] for each in paper["questions"]] == [0.75, 1]
    assert paper["questions"][0]["parts"][1]["follows_through"]
    assert "Right, given your earlier answer." in quizgen("mock", "--last").stdout


def test_the_default_keeps_to_the_learners_units(quizgen, send):
    quizgen("settings", "--unit", "pooling-lecture")
    listed = map(json.loads, quizgen("bank", "list", "--json", "--unit", "pooling-lecture").stdout.splitlines())
    *asked, _ = send(*["next"] * 10)
    assert len(asked) == 10
    assert {each["template"] for each in asked} <= {each["id"] for each in listed}


def test_an_abandoned_mock_leaves_nothing(quizgen, send, sums, logged):
    send("A", options=["--bank", sums])
    assert send(options=["--abandon"]) == [{"abandoned": True}]
    assert logged() == []
    assert "No mock is open" in quizgen("mock", "--abandon", status=1).stderr
    assert "No mock has been marked" in quizgen("mock", "--last", status=1).stderr


@pytest.mark.parametrize("options", [["-n", "0"], ["-n", "501"], ["--minutes", "0"], ["--minutes", "nan"]])
def test_impossible_terms_are_refused(quizgen, options):
    assert options[0] in quizgen("mock", *options, status=1).stderr
