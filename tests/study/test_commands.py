import json
import signal
import subprocess
import sys

import pytest
from rich.cells import cell_len


def lines_of(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def answers_stored(quizgen, *arguments):
    return json.loads(quizgen("stats", "--json", *arguments).stdout)["answers"]


def start(*arguments):
    command = [sys.executable, "-m", "quizgen", *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


def reply(process, text):
    print(text, file=process.stdin, flush=True)
    return json.loads(process.stdout.readline())


def test_a_script_can_drill_and_a_kill_loses_no_verdict(quizgen):
    with start("drill", "--json", "--mode", "choice", "--template", "pool-output-shape") as process:
        assert reply(process, json.loads(process.stdout.readline())["answer"])["correct"] is True
        wrong = next(option for option in json.loads(process.stdout.readline())["options"] if not option["correct"])
        assert list(reply(process, "banana")) == ["error"]
        verdict = reply(process, wrong["label"])
        process.kill()
    assert (verdict["correct"], verdict["mistakes"]) == (False, wrong["mistakes"])
    assert answers_stored(quizgen) == 2
    assert json.loads(quizgen("due", "--json").stdout)["due"] == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_ends_cleanly():
    with start("drill", "--json") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0


def test_dont_know_skip_and_quit(quizgen):
    lines = lines_of(quizgen("drill", "--json", "--learner", "sara", stdin="?\ns\nq\n?\n"))
    assert (len(lines), lines[1]["correct"], lines[3]) == (5, False, {"skipped": True})
    assert answers_stored(quizgen, "--learner", "Sara") == 1


def test_undo_and_suspend_in_a_sitting_and_after_it(quizgen):
    lines = lines_of(quizgen("review", "--json", stdin="u\n?\nu\n?\nsuspend\n"))
    assert list(lines[1]) == ["error"] and lines[4:6] == [{"undone": True}, lines[0]]
    assert lines_of(quizgen("suspend", "--json")) == [{"suspended": [lines[7]["skill"]]}]
    assert lines_of(quizgen("resume", "--all", "--json")) == [{"suspended": []}]
    assert quizgen("due", "--count").stdout == "1\n"
    assert lines_of(quizgen("undo", "--json"))[0]["skill"] == lines[0]["skill"]
    assert quizgen("due", "--count", "--quiet").stdout == ""


def test_settings_persist_and_give_the_language(quizgen):
    quizgen("settings", "--lang", "ar", "--new-skills", 2)
    assert lines_of(quizgen("review", "--json", "--exam-date", "2999-01-01"))[0]["lang"] == "ar"
    settings = lines_of(quizgen("settings", "--json"))[0]
    assert (settings["new_skills"], settings["exam_date"]) == (2, "2999-01-01")
    assert "New: 2." in quizgen("due", "--lang", "en").stdout


def test_a_sheet_asks_and_records_nothing(quizgen, tmp_path):
    result = quizgen("review", "--sheet", "tonight.pdf", "--exam-date", "2999-01-01", "--json", stdin="?\n")
    assert lines_of(result) == [{"sheet": "tonight.pdf", "questions": 5}]
    assert (tmp_path / "tonight.pdf").read_bytes().startswith(b"%PDF")
    due = lines_of(quizgen("due", "--json"))[0]
    assert (due["due"], due["new"], due["exam_date"]) == (0, 5, None)


def test_a_seed_repeats_a_sitting(quizgen):
    first, second = (quizgen("review", "--json", "--seed", 0, "--learner", n, stdin="?\n" * 4).stdout for n in "ab")
    assert first == second != ""


@pytest.mark.parametrize(("lang", "working"), [("en", "Working"), ("ar", "خطوات الحل")])
def test_a_piped_drill_fits_sixty_columns(quizgen, lang, working):
    text = quizgen("drill", "-n", 40, "--seed", 1, "--lang", lang, stdin="?\n" * 30, COLUMNS="60").stdout
    text += quizgen("stats", "--lang", lang, COLUMNS="60").stdout
    assert working in text and "┌" in text and "\x1b" not in text
    assert max(map(cell_len, text.splitlines())) <= 60


def test_the_first_question_needs_no_heavy_import(quizgen):
    log = quizgen("drill", PYTHONPROFILEIMPORTTIME="1").stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "sqlalchemy" in imported and imported.isdisjoint({"numpy", "reportlab", "alembic"})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["drill", "-n", "0"], "from 1 to 10,000"),
        (["review", "--minutes", "nan"], "above 0"),
        (["review", "--exam-date", "2001-01-01"], "has passed"),
        (["review", "--sheet", "notes.txt"], ".pdf"),
        (["settings", "--retention", "90"], "0.7 to 0.99"),
        (["suspend", "pool-shap"], "pool-shape"),
        (["undo"], "no answer"),
        (["drill", "--learner", " "], "name"),
        (["due", "--db", "."], "cannot be opened"),
        (["stats", "--db", "notes.txt"], "damaged"),
        (["drill", "--db", "notes.txt/history.db"], "cannot be made"),
    ],
)
def test_bad_input_gets_one_message(quizgen, tmp_path, arguments, message):
    (tmp_path / "notes.txt").write_text("Not a database. " * 50, encoding="utf-8")
    result = quizgen(*arguments, status=1)
    assert message in result.stderr and len(result.stderr.splitlines()) == 1 and not result.stdout
