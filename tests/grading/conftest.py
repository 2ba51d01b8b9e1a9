import csv
import json
import shutil

import pytest
from typer.testing import CliRunner

from quizgen.cli.main import build_app

ROSTER = "id,name\n0429,Zoë Muñoz\n12345678,Alex Smith\n12345679,Alex Smith\n0077,=1+1\n"
DOUBLE = (
    "---\nid: double\ngiven:\n  n: integer(5, 90)\nsteps:\n  out: {formula}\nanswer: out\nmistakes:\n"
    "  squared: {{out: n * n}}\n  kept: {{out: n}}\n  other: {{out: {other}}}\n---\n"
    "# Question\nWhat is twice {{{{ n }}}}?\n# Solution\nAdd it to itself.\n"
    "# Mistake: squared\nNo.\n# Mistake: kept\nNo.\n# Mistake: other\nNo.\n"
)


def run(*arguments):
    """The command in this process, which is much faster. Bad input raises `UserError`."""
    result = CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


class PrintedExam:
    """Keys come from the manifest's JSON, not from the code that grades."""

    def __init__(self, folder):
        self.folder, self.tables = folder, 0
        self.copies = {each["copy"]: each for each in json.loads((folder / "manifest.json").read_bytes())["copies"]}

    def questions(self, copy):
        return self.copies[str(copy)]["questions"]

    def right(self, copy):
        return {
            number: "".join(each["label"] for each in question["options"] if each["correct"])
            or (question["points"] if question["form"] == "written" else question["answer"].split()[0].replace(",", ""))
            for number, question in enumerate(self.questions(copy), 1)
        }

    def wrong(self, copy, number):
        return next(each["label"] for each in self.questions(copy)[number - 1]["options"] if not each["correct"])

    def number_of(self, copy, slot):
        return [each["slot"] for each in self.questions(copy)].index(slot) + 1

    def table(self, *rows, name=None):
        """Each row is a copy, a student id and answers by number."""
        self.tables += 1
        path, numbers = self.folder.parent / (name or f"table{self.tables}.csv"), list(rows[0][2])
        lines = [["copy", "student_id", *(f"Q{each}" for each in numbers)]]
        lines += [[copy, student, *(answers[each] for each in numbers)] for copy, student, answers in rows]
        path.write_text("\n".join(",".join(map(str, line)) for line in lines), encoding="utf-8")
        return path

    def grade(self, *arguments):
        return run("grade", self.folder, *arguments)

    def settle(self, *arguments):
        return run("settle", self.folder, *arguments)

    def amend(self, action, *arguments):
        return run("amend", action, self.folder, *arguments)

    def rows(self, name="grades.csv"):
        if not (self.folder / name).exists():
            return []
        with (self.folder / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def scores(self):
        return {row["copy"]: row["score"] for row in self.rows() if row["status"] != "missing"}

    def review(self):
        return {row["item"]: row for row in self.rows("review.csv")}


@pytest.fixture(scope="session")
def printed_class(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "class.csv").write_text(ROSTER, encoding="utf-8")
    run("exam", "--roster", folder / "class.csv", "--spares", 2, "--seed", 1, "--out", folder / "exam")
    return folder / "exam"


@pytest.fixture
def exam(printed_class, tmp_path):
    """Ten questions on four named copies and two spares."""
    return PrintedExam(shutil.copytree(printed_class, tmp_path / "exam"))


@pytest.fixture
def make_exam(tmp_path):
    def make(*arguments, blueprint='title = "Quiz"', name="made"):
        (tmp_path / "plan.toml").write_text(blueprint, encoding="utf-8")
        run("exam", tmp_path / "plan.toml", "--seed", 2, "--out", tmp_path / name, *arguments)
        return PrintedExam(tmp_path / name)

    return make


@pytest.fixture
def doubling_bank(tmp_path):
    def write(formula, other):
        (tmp_path / "bank").mkdir(exist_ok=True)
        (tmp_path / "bank" / "double.md").write_text(DOUBLE.format(formula=formula, other=other), encoding="utf-8")
        return tmp_path / "bank"

    return write
