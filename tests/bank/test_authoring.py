"""The commands that an author uses, and files as a hurried author types them."""

import json
import re
from pathlib import Path

import pytest
from msgspec.structs import replace
from pypdf import PdfReader

from quizgen.app.authoring.checks import balance_bank, check_bank
from quizgen.app.authoring.preview import preview_bank
from quizgen.app.authoring.starters import write_template
from quizgen.app.banks import Selection, open_bank
from quizgen.cli.bank import TemplateKind
from quizgen.questions.build import build_question

PLAIN = """---
id: sample
given:
  side: integer(2, 90)
require:
  - side > 3
steps:
  area: 3 * side ** 2 - 1
answer: area
unit: cm
---
Side {{ side }}?
"""


def problems(path, draws=1000):
    return [each for audit in check_bank(Selection([path]), draws, 0) for each in audit.errors + audit.warnings]


def test_every_scaffold_passes_and_has_its_own_id(tmp_path):
    for number, kind in enumerate(TemplateKind):
        write_template(tmp_path, kind).rename(tmp_path / f"renamed-{number}.md")
    bank = open_bank([tmp_path])
    assert (len(bank.templates), len(bank.lesson_files)) == (len(TemplateKind) - 1, 1)
    assert all("run 'quizgen bank balance'" in problem for problem in problems(tmp_path))
    assert list(balance_bank(Selection([tmp_path])))
    assert problems(tmp_path) == []


def test_new_and_copy_never_overwrite(quizgen, tmp_path):
    quizgen("bank", "new", "mine/Sale price.md")
    path = tmp_path / "mine" / "Sale price.md"
    assert "id: sale-price" in path.read_text(encoding="utf-8")
    path.write_bytes(b"precious")
    assert "never overwritten" in quizgen("bank", "new", path, status=1).stderr
    assert "never overwritten" in quizgen("bank", "copy", "statistics", "mine", status=1).stderr
    assert path.read_bytes() == b"precious"


def test_the_statistics_bank_is_clean_and_outside_the_default():
    assert problems(Path("statistics")) == []
    ids = {template.id for template in open_bank([Path("statistics")]).templates}
    assert len(ids) == 10
    assert not any(map(open_bank().find, ids))


def test_a_folder_takes_the_place_of_the_shipped_bank(quizgen, tmp_path):
    quizgen("bank", "copy", "statistics")
    assert problems(tmp_path / "statistics" / "probability" / "either-event.md") == []
    (tmp_path / "statistics" / "probability" / "either-event.md").unlink()
    listed = quizgen("bank", "list", "--bank", "statistics", "--json").stdout.splitlines()
    assert len([json.loads(line) for line in listed]) == 9


def test_preview_starts_at_the_seed_and_ignores_neighbours(tmp_path):
    path = write_template(tmp_path, "computed")
    template = open_bank([tmp_path]).templates[0]
    (tmp_path / "notes.md").write_bytes(b"Not a template")
    shown = preview_bank(Selection([path]), None, 41, "en")
    for previewed, seed in zip(shown, (41, 42, 43), strict=True):
        drawn = build_question(template, seed)
        # The steps follow the working.
        assert replace(previewed, solution=previewed.solution[: len(drawn.solution)]) == drawn


def test_the_seed_of_a_check_error_repeats_it(quizgen, tmp_path):
    (tmp_path / "q.md").write_text(PLAIN.replace("3 * side ** 2 - 1", "0 / (side - 50)"), encoding="utf-8")
    error = re.search(r"q.md:8: division by zero.*\(seed (\d+)\)", quizgen("bank", "check", "q.md", status=1).stdout)
    assert error[0] in quizgen("bank", "preview", "q.md", "-n", 1, "--seed", error[1], status=1).stderr


def test_a_preview_pdf_replaces_only_a_preview(quizgen, tmp_path):
    write_template(tmp_path / "q.md", "text")
    for seed in (1, 2):
        quizgen("bank", "preview", "q.md", "--pdf", "out.pdf", "--seed", seed)
    assert re.search("seed 2.*Canberra", PdfReader(tmp_path / "out.pdf").pages[0].extract_text(), re.DOTALL)
    (tmp_path / "lecture.pdf").write_bytes(b"precious")
    assert "not an unedited preview" in quizgen("bank", "preview", "q.md", "--pdf", "lecture.pdf", status=1).stderr
    assert (tmp_path / "lecture.pdf").read_bytes() == b"precious"


def test_the_tutorials_template_works(tmp_path):
    tutorial = Path(__file__).parents[2].joinpath("docs", "authors.md").read_text(encoding="utf-8")
    for number, text in enumerate(re.findall(r"```markdown[^\n]*\n(---\n.*?)```", tutorial, re.DOTALL)):
        (tmp_path / f"{number}.md").write_text(text, encoding="utf-8")
    audits = check_bank(Selection([tmp_path]), 100, 0)
    assert [audit.errors for audit in audits] == [[], [], []]


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("\n", "\r\n"),
        ("---\nid", "\ufeff---\nid"),
        ("\n  ", "\n\t"),
        ("\n  ", "\n\xa0\xa0"),
        ("answer:", "Answer:"),
        ("id:", "ID:"),
        ("unit: cm", "unit: “cm”"),
        ("3 * side ** 2 - 1", "3 × side^2 – 1"),
        ("3 * side ** 2 - 1", "3·side² − 1"),
        ("3 * side ** 2 - 1", "3 × side^2 - 1 if “a” != “b” else 0"),
    ],
)
def test_careless_typing_gives_the_same_question(write_template, clean, typed):
    expected = build_question(write_template(PLAIN), 1)
    assert build_question(write_template(PLAIN.replace(clean, typed)), 1) == expected


@pytest.mark.parametrize(
    ("clean", "typed", "line", "fix"),
    [
        ("3 * side ** 2 - 1", "side * 3,5", 8, "3.5"),
        ("3 * side ** 2 - 1", "(3,5) * side", 8, "3.5"),
        ("3 * side ** 2 - 1", "side + 15% - 3", 8, "0.15"),
        ("3 * side ** 2 - 1", "sied * 2", 8, "Did you mean 'side'"),
        ("3 * side ** 2 - 1", "=side * 2", 8, "Leave out ="),
        ("3 * side ** 2 - 1", "9 ** (9 ** 9)", 8, "60 digits"),
        ("3 * side ** 2 - 1", "sum(n for n in range(10 ** 12))", 8, "loops are not allowed"),
        ("side > 3", "side = 3", 6, "=="),
        ("side > 3", "side > 300", 6, "Loosen"),
        ("unit: cm", "unit: %", 10, 'unit: "%"'),
        ("unit: cm", "unit: ratio: cm", 10, "quotes"),
        ("unit: cm", "unit:cm", 10, "space after the colon"),
        ("unit: cm", "units: cm", 10, "Did you mean 'unit'"),
        ("unit: cm", "tolerance: 0,5", 10, "decimal point"),
        ("unit: cm", "examples: [{side: 3,5, answer: 2}]", 10, "3.5"),
        ("unit: cm", "mistakes: {slip: {area: max(side, 9)}}", 10, "quote a formula"),
    ],
)
def test_a_slip_is_refused_with_its_line_and_a_fix(tmp_path, clean, typed, line, fix):
    (tmp_path / "q.md").write_text(PLAIN.replace(clean, typed), encoding="utf-8")
    problem = problems(tmp_path / "q.md", 10)[0]
    assert f"q.md:{line}: " in problem
    assert fix in problem


@pytest.mark.parametrize("answer", ["1914-1918", "12/11/2020", "3,5", "1,000", "25%"])
def test_an_ambiguous_fixed_answer_is_not_computed(tmp_path, answer):
    (tmp_path / "q.md").write_text(f"---\nid: q\nanswer: {answer}\n---\nWhen?", encoding="utf-8")
    assert "q.md:3: " in problems(tmp_path / "q.md", 10)[0]
