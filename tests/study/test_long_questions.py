"""Tables and open parts in a sitting: what is kept, what is logged and what it counts for."""

import json
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from long_questions import BANKS, tower, write_bank
from pseudo_terminal import Terminal

from quizgen.app.banks import open_bank
from quizgen.app.study.learner import Learner
from quizgen.app.study.sitting import Sitting
from quizgen.app.study.sitting_state import SittingPlan
from quizgen.app.study.summary import summarise
from quizgen.model.marking import mark
from quizgen.questions.build import build_question
from quizgen.store.database import Database


@pytest.fixture
def bank(tmp_path):
    return write_bank(tmp_path / "bank")


@pytest.fixture
def clock():
    return [datetime(2027, 3, 1, 12, tzinfo=UTC)]


@pytest.fixture
def sit(tmp_path, clock):
    with closing(Database(str(tmp_path / "quizgen.db"))) as database:

        def begin(template, floors=3, name=None, count=1):
            bank = open_bank([write_bank(tmp_path / f"bank{floors}", floors)])
            learner = Learner(database, name, bank, bank.select(templates=[template]), lambda: clock[0])
            sitting = Sitting(learner, SittingPlan(count=count, seed=1, mode="typed", guided=True))
            sitting.next_question()
            return sitting

        yield begin


def start(sit, *skills):
    for skill in skills:
        sitting = sit(skill)
        sitting.answer(str(sitting.next_question().question.answer.key))


def tallies(sitting):
    return [
        (memory.answers, memory.right) for memory in map(sitting.state.knowledge.skills.get, ("adding", "doubling"))
    ]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (tower(), [(2, 2), (2, 2)]),
        (tower() | {"paint_2": "1"}, [(2, 2), (2, 1)]),
        ({"height_1": "13"}, [(2, 2), (1, 1)]),
        ({"height_1": "14", "paint_1": "28"}, [(2, 1), (2, 2)]),
    ],
)
def test_each_skill_that_answered_cells_name_is_updated_once_until_it_is_undone(sit, texts, expected):
    start(sit, "adding", "doubling")
    sitting = sit("tower")
    sitting.hand_in(texts)
    assert tallies(sitting) == expected
    sitting.undo()
    assert tallies(sitting) == [(1, 1), (1, 1)]


def test_a_hinted_cell_is_a_miss_to_its_own_skill_and_a_cell_starts_no_skill(sit):
    start(sit, "doubling")
    sitting = sit("tower")
    assert sitting.hint(sitting.asked_parts[1])
    sitting.hand_in(tower())
    skills = sitting.state.knowledge.skills
    assert "adding" not in skills and (skills["doubling"].answers, skills["doubling"].right) == (2, 1)


def test_a_slip_down_a_column_is_one_showing(sit):
    short, long = sit("tower", 1, "short"), sit("tower", 12, "long")
    short.hand_in(tower(1, times=3))
    long.hand_in(tower(12, times=3))
    assert long.state.knowledge.beliefs.chances == pytest.approx(short.state.knowledge.beliefs.chances)
    assert long.held == () and [count for _, count in summarise(long).mistakes] == [1]


def test_a_long_table_counts_its_real_minutes_and_slows_no_other_skill(sit, clock):
    sitting = sit("tower", 12)
    clock[0] += timedelta(minutes=9)
    sitting.hand_in(tower(12))
    assert sitting.progress.seconds == 540
    assert sitting.state.pace.seconds("adding") == 40 and 450 < sitting.state.pace.seconds("tower") <= 540


def test_a_self_mark_is_logged_and_can_only_lower_a_marked_answer(sit):
    results = []
    for area, met in (("16", [0, 1]), ("16", [1]), ("15", [0, 1])):
        sitting = sit("square")
        sitting.hand_in({"area": area, "why": "Four rows"})
        assert sitting.to_mark.id == "why"
        sitting.mark_own(met)
        entry = sitting.learner.history.entries()[-1]
        assert json.loads(entry.typed)["why"] == "Four rows" and list(entry.self_marked[0].ticked) == met
        results.append((entry.correct, entry.score))
    assert results == [(True, None), (False, 0.75), (False, 0.75)]


def test_a_learners_word_alone_schedules_a_skill_but_does_not_pass_it_at_once(sit):
    sitting = sit("sky")
    sitting.hand_in({"": "Scattering"})
    sitting.mark_own([0])
    state = sitting.state
    assert state.knowledge.skills["sky"].right_in_a_row == 1
    assert not state.attempts_at("sky").passed and not state.corrections


def test_an_answer_whose_model_was_seen_comes_back_only_to_be_marked(sit):
    sit("square").hand_in({"area": "15", "why": "Rows"})
    again = sit("square")
    assert (again.to_mark.id, again.texts) == ("why", {"area": "15", "why": "Rows"})
    again.mark_own([])
    assert not sit("square").texts


def test_a_skipped_draft_is_dropped(sit):
    sit("tower").keep({"height_1": "13"})
    sit("tower").skip()
    assert not sit("tower").texts


def test_a_table_left_on_a_pipe_is_carried_on_after_an_export_and_marked_cell_by_cell(quizgen, bank):
    drill = ("drill", "--bank", bank, "--template", "tower", "-n", "1")
    assert "more answers than" in quizgen(*drill, stdin="99\nu\n14; 42\n1;2;3;4;5\n17\nq\n").stdout
    quizgen("history", "export", "mine.jsonl")
    quizgen("history", "import", "mine.jsonl", "--db", "other.db")
    shown = " ".join(quizgen(*drill, "--db", "other.db", stdin="51\n?;38\n").stdout.split())
    assert "F1 14 42 F2 17 [ ? ] F3 ____ ____" in shown
    assert "F1 ✗ 14 (13) ✗ 42 (26) F2 ✓* 17 (16) ✗ 51 (32) F3 ✗ (19) ✓ 38" in shown
    assert shown.count("Likely mistake: Tripled · F1, Paint · F2, Paint") == 1


@pytest.mark.parametrize("form", [["--json"], []])
def test_a_script_meets_no_open_part(quizgen, bank, form):
    shown = quizgen("drill", "--bank", bank, "-n", "8", *form, stdin="s\n" * 8).stdout
    assert "What is its area?" in shown and "Why" not in shown
    assert "all open ones" in quizgen("drill", "--bank", bank, "--template", "sky", *form, status=1).stderr


@pytest.mark.parametrize("lang", ["en", "ar"])
@pytest.mark.parametrize("kinds", ["kinds", "blanks"])
def test_every_kind_takes_its_own_key_in_a_scripts_mock(quizgen, kinds, lang):
    count = {"kinds": 5, "blanks": 3}[kinds]
    mock = ("mock", "--bank", BANKS / kinds, "--json", "--seed", "1", "-n", count, "--lang", lang)
    keys = [json.loads(line)["answer"] for line in quizgen(*mock, stdin="\n" * (count - 1)).stdout.splitlines()]
    paper = quizgen(*mock, stdin="\n".join(["go 1", *keys, ""])).stdout.splitlines()[-1]
    assert json.loads(paper)["score"] == 1


def test_the_screen_the_json_line_and_the_exported_log_agree_on_follow_through(quizgen, bank):
    drill = ("drill", "--bank", bank, "--template", "tower", "-n", "1")
    texts = {"height_1": "14", "paint_1": "28", "height_2": "17", "paint_2": "1"}
    assert "Partly right: 33%" in quizgen(*drill, stdin=";".join([*texts.values(), "?", "?\n"])).stdout
    verdict = json.loads(quizgen(*drill, "--json", stdin=json.dumps(texts) + "\n").stdout.splitlines()[1])
    entries = [json.loads(line)["entry"] for line in quizgen("history", "export", "-").stdout.splitlines()]
    assert [part["follows_through"] for part in verdict["parts"]] == [False, True, True, False, False, False]
    assert [(entry["score"], entry["parts"]) for entry in entries] == [(2 / 6, verdict["parts"])] * 2


def test_stats_show_the_cell_in_which_a_held_mistake_was_made(sit, quizgen, bank):
    for _ in range(4):
        sit("tower").hand_in(tower(times=3))
    (held,) = json.loads(quizgen("stats", "--bank", bank, "--json").stdout)["mistakes"]
    example = held["example"]
    assert (example["prompt"].splitlines()[-1], example["given"], example["answer"]) == ("F1, Paint", "39", "26")


@pytest.mark.parametrize(("cost", "right"), [("1000", True), ("1010", True), ("1020", False)])
def test_a_part_is_right_from_the_exact_value_or_the_one_accepted_within_its_tolerance(write_template, cost, right):
    front = "id: t\nsteps: {length: 10, cost: length * 100}\ntolerance: {length: 0.2}"
    template = write_template(f"---\n{front}\n---\nGo.\n# Part: length\nLength?\n# Part: cost\nCost?\n")
    assert mark(build_question(template, 1), json.dumps({"length": "10.1", "cost": cost})).correct == right


def test_a_cell_after_a_blank_one_is_marked_against_the_key(sit):
    sitting = sit("tower")
    sitting.hand_in({"paint_1": "26", "paint_2": "34"})
    assert [part.correct for part in sitting.last_marked().verdict.parts[:4]] == [False, True, False, False]


def test_a_tall_table_keeps_its_question_and_current_row_on_the_screen(tmp_path):
    bank = write_bank(tmp_path / "bank", floors=30)
    with closing(Terminal("drill", "--bank", str(bank), "--template", "tower")) as terminal:
        terminal.after("")
        screen = " ".join(terminal.after(";".join(tower(20).values()) + "\n").split())
    assert "A tower stands" in screen and "F20 70 140 F21 [ ? ]" in screen


def test_writing_at_a_terminal_survives_a_kill_and_is_marked_by_criterion(bank, quizgen):
    drill = ("drill", "--bank", str(bank), "--template", "square", "-n", "1")
    more = "… ".encode()
    with closing(Terminal(*drill)) as terminal:
        terminal.after("")
        assert "4 rows" not in terminal.after("16\n")
        terminal.after("Rows [/b]\n", until=more)
    with closing(Terminal(*drill)) as terminal:
        assert "Rows [/b]" in terminal.after("", until=more)
        terminal.after("times columns\n", until=more)
        screen = terminal.after("\n")
        assert "times columns" in screen and "It has 4 rows of 4." in screen and "Speaks of rows" in screen
        for keys in ("y", "u", "n"):
            terminal.after(f"{keys}\n")
        assert "Self-marked: 2 of 3." in terminal.after("y\n")
    line = json.loads(quizgen("history", "export", "-").stdout.splitlines()[-1])
    assert (line["format"], line["entry"]["self_marked"][0]["ticked"]) == (2, [1])
    assert json.loads(line["entry"]["typed"])["why"] == "Rows [/b]\ntimes columns"


def test_a_skills_next_question_has_another_key(quizgen, write_template):
    write_template(
        "---\nid: t\ngiven: {a: 'integer(1, 3)', b: 'integer(1, 99)'}\nanswer: a\n---\n{{ a }}, not {{ b }}?\n"
    )
    written = quizgen("drill", "--bank", "bank", "--json", "--seed", "1", "-n", "20", stdin="s\n" * 20).stdout
    keys = [json.loads(line)["answer"] for line in written.splitlines()[::2]]
    assert len(keys) == 20 and all(key != last for last, key in pairwise(keys))


def test_learn_names_the_lessons_that_teach_a_word(quizgen):
    lines = [line.split(maxsplit=1) for line in quizgen("learn", "padding", status=1).stderr.splitlines()]
    assert ["conv-size", "The size of a convolution's output"] in lines
