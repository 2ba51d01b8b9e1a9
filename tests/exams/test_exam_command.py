import json
import os
import re
import subprocess
import sys
import time
from collections import Counter

import pypdfium2 as pdfium
import pytest

from quizgen.exams.manifest import read_manifest
from quizgen.model.content import plain_text
from quizgen.model.errors import UserError

SEED = 918273645


def page_texts(path):
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pdfium.PdfDocument(path.read_bytes())]


def squeezed(text):
    """Without spaces, and without what stands for a grid's lines in plain text."""
    return re.sub(r"[\s\[\],]", "", text).replace("−", "-")


@pytest.fixture(scope="module")
def exam(tmp_path_factory, print_exam):
    folder = tmp_path_factory.mktemp("exams") / "first"
    print_exam(folder, questions=20, copies=4, solutions=True, seed=SEED, title="Quiz <2> & more")
    return folder


def test_each_run_gets_a_new_folder_and_its_own_seed(quizgen, tmp_path):
    listed = [quizgen("exam", "-n", 3).stdout.splitlines() for _ in range(2)]
    folders = sorted((tmp_path / "output").iterdir())
    assert len(folders) == 2
    assert {tmp_path / line for lines in listed for line in lines} == {
        folder / name for folder in folders for name in ("exam.pdf", "key.pdf", "manifest.json")
    }
    assert len({read_manifest(folder / "manifest.json").seed for folder in folders}) == 2


def test_copies_share_templates_and_differ_in_numbers_and_order(exam):
    copies = json.loads((exam / "manifest.json").read_bytes())["copies"]
    assert [(copy["copy"], copy["student"]) for copy in copies] == [(name, None) for name in "1234"]
    orders = [tuple(question["template"] for question in copy["questions"]) for copy in copies]
    assert len(set(orders)) == 4
    assert all(Counter(order) == Counter(orders[0]) for order in orders)
    asked = [frozenset((question["prompt"], question["answer"]) for question in copy["questions"]) for copy in copies]
    assert len(set(asked)) == 4
    assert {len(questions) for questions in asked} == {20}


def test_each_question_is_whole_on_one_page_of_its_copy(exam):
    texts = page_texts(exam / "exam.pdf")
    copies = read_manifest(exam / "manifest.json").copies
    assert [page for copy in copies for page in copy.pages] == list(range(len(texts)))
    for copy in copies:
        assert f"Copy {copy.copy} " in texts[copy.pages[0]]
        for number, question in enumerate(copy.questions, 1):
            parts = [plain_text(question.prompt_blocks[:1])[:20]]
            for option, block in zip(question.options, question.option_blocks, strict=True):
                parts.append(option.label + plain_text([block]))
            whole = rf"{number}\." + ".*?".join(re.escape(squeezed(part)) for part in parts)
            assert any(re.search(whole, squeezed(texts[page])) for page in copy.pages), whole


def test_key_and_solutions_give_the_manifests_letters(exam):
    key = " ".join(page_texts(exam / "key.pdf"))
    copies = read_manifest(exam / "manifest.json").copies
    letters = [
        [option.label for question in copy.questions for option in question.options if option.correct]
        for copy in copies
    ]
    for expected, section in zip(letters, re.split(r"Copy \d", key)[1:], strict=True):
        found = {int(number): letter for number, letter in re.findall(r"\b(\d+)\. ?([A-D])\b", section)}
        assert found == dict(enumerate(expected, 1))
    solutions = " ".join(page_texts(exam / "solutions.pdf"))
    assert re.findall(r"Answer: ([A-D])", solutions) == [letter for copy in letters for letter in copy]


def test_the_manifest_explains_each_mistake_once(exam):
    manifest = read_manifest(exam / "manifest.json")
    assert manifest.seed == SEED
    assert len(set(manifest.mistakes.values())) == len(manifest.mistakes) > 0
    for question in manifest.copies[0].questions:
        assert plain_text(question.solution_blocks) == question.solution
        for mistake in (mistake for option in question.options for mistake in option.mistakes):
            assert manifest.mistake(question, mistake).id == mistake


def test_no_pdf_holds_the_seed_and_the_exam_names_no_answer(exam):
    for path in exam.glob("*.pdf"):
        assert str(SEED).encode() not in path.read_bytes()
        assert str(SEED) not in str(page_texts(path)) + str(pdfium.PdfDocument(path.read_bytes()).get_metadata_dict())
    assert "Answer:" not in " ".join(page_texts(exam / "exam.pdf"))


@pytest.mark.parametrize("lang", ["en", "ar"])
def test_the_same_seed_gives_the_same_bytes(quizgen, tmp_path, lang):
    arguments = ("exam", "-n", 20, "--copies", 2, "--seed", 5, "--lang", lang, "--date", "2027-03-14")
    quizgen(*arguments, "--out", "a", PYTHONHASHSEED="1")
    quizgen(*arguments, "--out", "b", "--solutions", PYTHONHASHSEED="2")
    for name in ("exam.pdf", "key.pdf", "manifest.json"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


def test_an_exam_is_never_overwritten(quizgen, exam):
    before = {path: path.read_bytes() for path in exam.iterdir()}
    assert "already holds an exam" in quizgen("exam", "--out", exam, status=1).stderr
    assert {path: path.read_bytes() for path in exam.iterdir()} == before


def test_a_folder_with_other_files_is_used_as_it_is(tmp_path, print_exam):
    (tmp_path / "notes.txt").touch()
    print_exam(tmp_path, questions=2)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["exam.pdf", "key.pdf", "manifest.json", "notes.txt"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"questions": 0}, "-n takes a number from 1"),
        ({"copies": -1}, "--copies takes a number from 1"),
        ({"questions": 500, "copies": 10_000}, "Lower -n or --copies"),
        ({"questions": 4}, "Only 3 different questions"),
        ({"copies": 4}, "Only 3 different copies"),
        ({"topics": ["nonsense"]}, "nonsense"),
        ({"title": "x" * 201}, "--title takes text in quotes, of up to 200"),
        ({"spares": 2}, "Give --roster"),
        ({"roster": "class.csv"}, "not both"),
    ],
)
def test_an_impossible_request_leaves_nothing(tmp_path, tiny_bank, print_exam, changes, message):
    flags = {"questions": 1, "copies": 1, "banks": [str(tiny_bank)], "seed": 1}
    with pytest.raises(UserError, match=message):
        print_exam(tmp_path / "new" / "exam", **flags | changes)
    assert list(tmp_path.iterdir()) == [tiny_bank]


def test_a_file_in_place_of_the_folder(quizgen, tmp_path):
    (tmp_path / "taken").touch()
    assert "is a file" in quizgen("exam", "--out", "taken/exam", status=1).stderr


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="needs permissions that bind this user")
def test_an_unwritable_folder(quizgen, tmp_path):
    (tmp_path / "locked").mkdir(mode=0o555)
    assert "Permission denied" in quizgen("exam", "--out", "locked/exam", status=1).stderr


@pytest.mark.skipif(os.name != "posix", reason="Windows ends a process without telling it")
def test_an_interrupted_run_leaves_nothing(tmp_path):
    with subprocess.Popen([sys.executable, "-m", "quizgen", "exam", "--copies", "10000"], cwd=tmp_path) as process:
        while process.poll() is None and not list(tmp_path.glob("*/exam/manifest.json")):
            time.sleep(0.02)
        process.terminate()
    assert process.returncode == 130
    assert list(tmp_path.iterdir()) == []


def test_a_damaged_manifest_is_named(exam, tmp_path):
    (tmp_path / "manifest.json").write_bytes((exam / "manifest.json").read_bytes()[:900])
    with pytest.raises(UserError, match="damaged"):
        read_manifest(tmp_path / "manifest.json")


def test_a_true_statement_is_asked_once_whatever_the_false_ones(tmp_path, print_exam):
    folder = tmp_path / "bank" / "facts"
    folder.mkdir(parents=True)
    rights = "".join(f"# Right: even-{number}\n{number} is even.\n" for number in (2, 4))
    wrongs = "".join(f"# Wrong: parity\n{number} is even.\n" for number in (1, 3, 5, 7, 9))
    (folder / "even.md").write_text(
        f"---\nid: even\n---\n# Question\nWhich is true?\n{rights}{wrongs}# Mistake: parity\nHalve it.\n",
        encoding="utf-8",
    )
    with pytest.raises(UserError, match="Only 2 different questions"):
        print_exam(tmp_path / "exam", questions=3, banks=[str(folder.parent)])
