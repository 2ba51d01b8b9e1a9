"""A learner who takes a wrong turn is told the right one."""

import subprocess
import sys

INTERRUPTED_AT_TYPER = """
import sys
def interrupt(event, arguments):
    if event == "import" and arguments[0] == "typer":
        raise KeyboardInterrupt
sys.addaudithook(interrupt)
from quizgen.__main__ import run
run()
"""


def test_ctrl_c_during_start_up_is_quiet():
    result = subprocess.run([sys.executable, "-c", INTERRUPTED_AT_TYPER], capture_output=True)
    assert (result.returncode, result.stderr) == (130, b"")


def test_help_at_the_prompt_lists_the_keys_and_records_nothing(quizgen):
    assert quizgen("drill", stdin="Help\n").stdout.count("s to skip") == 2
    assert "No answers yet" in quizgen("stats").stdout


def test_a_topic_named_as_a_skill_points_to_the_option(quizgen):
    assert "--topic pooling" in quizgen("suspend", "pooling", status=1).stderr


def test_skills_complete_in_the_shell(quizgen):
    offered = quizgen(_QUIZGEN_COMPLETE="complete_bash", COMP_WORDS="quizgen suspend dil", COMP_CWORD="2")
    assert offered.stdout.split() == ["dilation"]


def test_importing_a_database_says_to_export_it(quizgen):
    quizgen("settings", "--minutes", 5, "--db", "laptop.db")
    assert 'export other.jsonl --db "laptop.db"' in quizgen("history", "import", "laptop.db", status=1).stderr


def test_an_import_speaks_the_learners_language_and_says_how_to_reach_a_named_history(quizgen):
    quizgen("settings", "--lang", "ar", "--learner", "sara", "--db", "laptop.db")
    quizgen("history", "export", "sara.jsonl", "--db", "laptop.db")
    result = quizgen("history", "import", "sara.jsonl")
    assert "أُضيف" in result.stdout and '--learner "sara"' in result.stderr
    assert not quizgen("history", "import", "sara.jsonl", "--learner", "default").stderr
