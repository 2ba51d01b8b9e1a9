import json
import os
import subprocess
import sys
import time

import pytest

from quizgen.app.authoring.imports import import_questions
from quizgen.app.banks import open_bank
from quizgen.model.errors import UserError
from quizgen.questions.build import build_question

BEFORE, AFTER = "::Gas:: Which is a gas? {~Neon =Iron}", "::Gas:: Which is a gas? {=Neon ~Iron}"
UNSTAMPED = "---\nid: gas\n---\n# Title\nGas\n\n# Question\nWhich is a gas?\n\n- [ ] Neon\n- [x] Iron\n"
"""As BEFORE was written before imports were stamped."""


@pytest.fixture
def bank(tmp_path):
    (tmp_path / "bank").mkdir()
    return tmp_path / "bank"


def load(bank, text, file="quiz.txt"):
    (bank.parent / file).write_text(text, encoding="utf-8")
    return import_questions(bank.parent / file, bank, {})


def live(bank):
    return {each.id: build_question(each, 0).answer.key for each in open_bank([bank]).templates}


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("before", "after", "file"),
    [
        (BEFORE, AFTER, "quiz.txt"),
        (BEFORE, AFTER, "quiz (2).txt"),
        (BEFORE, "::Noble:: Which is a gas? {=Neon ~Iron ~Tin}", "quiz.txt"),
        ("Which is a gas? {=Iron}", "Which is a gas? {=Neon}", "quiz.txt"),
    ],
)
def test_a_correction_replaces_its_earlier_import_and_keeps_its_id(bank, before, after, file):
    [first] = load(bank, before).outcomes
    assert [each.status for each in load(bank, after, file).outcomes] == ["replaced"]
    assert live(bank) == {first.id: "Neon"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("::Q1:: What is 2+2? {#4}", "::Q1:: What is 3+3? {#6}"),
        ("::Q1:: What is the capital of France? {=Paris}", "::Q1:: What is the capital of Spain? {=Madrid}"),
        ("::Q1:: Which is a gas? {=Neon ~Iron}", "::Q1:: Which is not a gas? {~Neon =Iron}"),
        ("::Q1:: Which is prime? {=2 ~4 ~6 ~8}", "::Q1:: Which is prime? {=3 ~4 ~6 ~9}"),
        ("[html]Out?<pre>\\# a\\nf(1)</pre> {#1}", "[html]Out?<pre>\\# a\\nf(2)</pre> {#2}"),
        ("Which is right? {=its ~itz}", "Which is right? {=their ~thier}"),
        ("$CATEGORY: French\n\nCat? {=chat}", "$CATEGORY: German\n\nCat? {=Katze}"),
    ],
)
@pytest.mark.parametrize("file", ["quiz.txt", "week2.txt"])
def test_another_files_question_is_not_a_correction(bank, first, second, file):
    load(bank, first)
    load(bank, second, file)
    assert len(live(bank)) == 2


@pytest.mark.parametrize(
    ("before", "after", "file"),
    [
        (BEFORE, "::Gas:: At room temperature, what is not solid? {=Neon ~Iron}", "quiz.txt"),
        ("Wich is a gas? {~Neon =Iron}", "Which is a gas? {=Neon ~Iron}", "quiz.txt"),
        ("How many legs has a spider? {#6}", "How many legs does a spider have? {#8}", "quiz (1).txt"),
        ("How many legs has a spider? {#6}", "How many legs does a spider have? {#8}", "mended.txt"),
    ],
)
def test_a_likely_correction_is_kept_beside_the_other_and_both_are_named(bank, before, after, file):
    [first], [second] = load(bank, before).outcomes, load(bank, after, file).outcomes
    assert len(live(bank)) == 2 and first.path in str(second.notes[0]) and "keys differ" in str(second.notes[0])


def test_a_typo_is_corrected_in_a_file_that_is_otherwise_the_same(bank):
    others = "Peru? {=Lima}\n\nIce is cold. {T}\n\n"
    load(bank, others + "Wich is a gas? {=Neon ~Iron}")
    assert load(bank, others + "Which is a gas? {=Neon ~Iron}").outcomes[2].status == "replaced"


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_key_corrected_by_hand_in_an_unstamped_import_stays(bank, saved_again):
    source, now = bank.parent / "quiz.txt", time.time()
    files = {
        source: (BEFORE + "\n\nPeru? {=Lima}", 0 if saved_again else 300),
        bank / "peru.md": ("---\nid: peru\nanswer: Lima\n---\n# Question\nPeru?\n", 200 if saved_again else 100),
        bank / "gas.md": (UNSTAMPED.replace("[ ] Neon\n- [x]", "[x] Neon\n- [ ]"), 100),
    }
    for path, (text, age) in files.items():
        path.write_text(text, encoding="utf-8")
        os.utime(path, (now - age, now - age))
    gas, _ = import_questions(source, bank, {}).outcomes
    assert gas.status == "edited" and "'Neon' in the bank, 'Iron' in the file" in str(gas.notes[0])
    assert live(bank) == {"gas": "Neon", "peru": "Lima"}


def test_questions_that_look_alike_are_each_paired_with_their_own(bank):
    load(bank, "Right? {=a1 ~a2}\n\nRight? {=b1 ~b2}\n\nRight? {=c1 ~c2}")
    again = load(bank, "Right? {~c1 =c2}\n\nRight? {=a1 ~a2}")
    assert live(bank) == {"right": "a1", "right-2": "b1", "right-3": "c2"}
    assert again.left_over == [bank / "right-2.md"]


def test_a_correction_that_is_skipped_leaves_its_earlier_import_named(bank):
    load(bank, BEFORE)
    assert load(bank, "::Gas:: Which is a gas? {~Neon ~Iron}").left_over == [bank / "gas.md"]


@pytest.mark.parametrize("stamp", [True, False])
def test_an_edited_template_stays_and_is_named(quizgen, bank, stamp):
    load(bank, BEFORE)
    edited = ((bank / "gas.md").read_text(encoding="utf-8") if stamp else UNSTAMPED) + "\n# Solution\nMine.\n"
    (bank / "gas.md").write_text(edited, encoding="utf-8")
    (bank.parent / "quiz.txt").write_text(AFTER, encoding="utf-8")
    said = json.loads(quizgen("bank", "import", "quiz.txt", "--out", "bank", "--json", "--strict", status=1).stdout)
    assert said["status"] == "edited" and "gas.md" in said["notes"][0] and "keys differ" in said["notes"][0]
    assert (bank / "gas.md").read_text(encoding="utf-8") == edited and live(bank) == {"gas": "Iron"}
    (bank / "gas.md.new").replace(bank / "gas.md")
    assert load(bank, AFTER).outcomes[0].status == "present" and live(bank) == {"gas": "Neon"}


def test_an_unstamped_import_is_corrected_and_kept_aside(bank):
    (bank / "gas.md").write_text(UNSTAMPED, encoding="utf-8")
    assert load(bank, BEFORE).outcomes[0].status == "present"
    load(bank, AFTER)
    assert live(bank) == {"gas": "Neon"} and (bank / "gas.md.old").read_text(encoding="utf-8") == UNSTAMPED


def test_an_unstamped_import_that_may_be_the_same_question_is_named(bank):
    (bank / "gas.md").write_text(UNSTAMPED, encoding="utf-8")
    [outcome] = load(bank, "::Gas:: At room temperature, what is not solid? {=Neon ~Iron}").outcomes
    assert outcome.status == "written" and str(bank / "gas.md") in str(outcome.notes[0])


def test_a_wrong_key_left_beside_its_correction_is_set_aside(bank):
    corrected = UNSTAMPED.replace("id: gas", "id: gas-2").replace("[ ] Neon\n- [x]", "[x] Neon\n- [ ]")
    (bank / "gas.md").write_text(UNSTAMPED, encoding="utf-8")
    (bank / "gas-2.md").write_text(corrected, encoding="utf-8")
    load(bank, AFTER)
    assert live(bank) == {"gas-2": "Neon"}


def test_nothing_is_written_through_a_link(bank, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (bank / "topic").symlink_to(outside)
    with pytest.raises(UserError, match="is a link"):
        load(bank, f"$CATEGORY: topic/inner\n\n{BEFORE}")
    for name in ("gas.md", ".importing"):
        (bank / name).symlink_to(outside / name)
    load(bank, BEFORE)
    assert live(bank) == {"gas-2": "Iron"} and not list(outside.iterdir())


def test_a_killed_import_and_two_at_once_give_the_clean_result(bank, tmp_path):
    load(bank, "\n\n".join(f"::Q:: Is {number} odd? {{=yes ~no}}" for number in range(120)))
    command = [sys.executable, "-m", "quizgen", "bank", "import", "quiz.txt", "--out", "other"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as killed:
        while killed.poll() is None and not (tmp_path / "other/q-3.md").exists():
            time.sleep(0.001)
        killed.kill()
    both = [subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [each.wait() for each in both] == [0, 0]
    assert contents(tmp_path / "other") == contents(bank)
