"""Tables whose cells carry a unit or a code page, through the commands."""

import csv
import json

import openpyxl
import pytest
from typer.testing import CliRunner

from quizgen.cli.main import build_app
from quizgen.model.errors import UserError

TEMPLATE = (
    "---\nid: twice\ngiven:\n  n: integer(5, 45)\nsteps:\n  out: 2 * n\nanswer: out\nunit: '{unit}'\nmistakes:\n"
    "  kept: {{out: n}}\n---\n# Question\nWhat is twice {{{{ n }}}}?\n# Solution\nAdd it.\n# Mistake: kept\nNo.\n"
)


def run(*arguments):
    result = CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def score_of(folder, unit, typed):
    """`typed` takes the key to a CSV cell, or to a workbook's value and format. None if it waits for review."""
    (folder / "bank").mkdir()
    (folder / "bank/twice.md").write_text(TEMPLATE.format(unit=unit), encoding="utf-8")
    run("exam", "--bank", folder / "bank", "-n", 1, "--form", "number", "--seed", 1, "--out", exam := folder / "exam")
    (copy,) = json.loads((exam / "manifest.json").read_bytes())["copies"]
    cell = typed(int(copy["questions"][0]["number"]))
    if isinstance(cell, str):
        (table := folder / "answers.csv").write_text(f"copy;Q1\n1;{cell}\n", encoding="utf-8")
    else:
        book = openpyxl.Workbook()
        book.active.append(["copy", "Q1"])
        book.active.append([1, cell[0]])
        book.active["B2"].number_format = cell[1]
        book.save(table := folder / "answers.xlsx")
    run("grade", exam, table)
    if (review := exam / "review.csv").exists() and "c1-q1" in review.read_text(encoding="utf-8-sig"):
        return None
    (row,) = csv.DictReader((exam / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    return float(row["score"])


@pytest.mark.parametrize(
    ("unit", "typed", "score"),
    [
        ("%", lambda key: (key / 100, "0%"), 1),
        ("%", lambda key: f"{key},0 %", 1),
        ("%", lambda key: f"{key + 1}%", 0),
        ("%", lambda key: f"{key / 100}", None),
        ("cm", lambda key: f"{key} cm", 1),
        ("cm", lambda key: f"{key} m", None),
        ("$", lambda key: (key, '"$"#,##0.00'), 1),
    ],
)
def test_an_answer_may_carry_the_questions_unit(tmp_path, unit, typed, score):
    assert score_of(tmp_path, unit, typed) == score


def test_an_ambiguous_list_takes_an_encoding(tmp_path):
    (roster := tmp_path / "class.csv").write_bytes("id,name\n1,Zoė Petraitis\n".encode("cp1257"))
    with pytest.raises(UserError, match=r"ambiguous.*--encoding cp1257"):
        run("exam", "-n", 1, "--roster", roster, "--out", tmp_path / "exam")
    run("exam", "-n", 1, "--roster", roster, "--encoding", "cp1257", "--out", tmp_path / "exam")
    assert "Zoė Petraitis" in (tmp_path / "exam/manifest.json").read_text(encoding="utf-8")
    run("class", "create", "cnn", roster, "--encoding", "cp1257", "--out", tmp_path / "links")
    assert "Zoė Petraitis" in (tmp_path / "links/links.csv").read_text(encoding="utf-8")
