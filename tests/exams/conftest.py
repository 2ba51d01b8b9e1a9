import pytest

from quizgen.exams.manifest import read_manifest
from quizgen.exams.print.exam_files import publish
from quizgen.exams.set.blueprint import Blueprint
from quizgen.exams.set.blueprint_keys import overridden
from quizgen.exams.set.plan import plan_exam


@pytest.fixture(scope="session")
def print_exam():
    def run(folder, blueprint=None, **flags):
        plan, recipients, _ = plan_exam(overridden(blueprint or Blueprint(), **flags))
        publish(plan, recipients, folder)
        return read_manifest(folder / "manifest.json")

    return run


@pytest.fixture
def tiny_bank(tmp_path):
    """Three different questions."""
    folder = tmp_path / "bank" / "sums"
    folder.mkdir(parents=True)
    (folder / "double.md").write_text(
        "---\nid: double\ngiven:\n  n: one_of(5, 7, 9)\nsteps:\n  out: 2 * n\nanswer: out\nmistakes:\n"
        "  squared: {out: n * n}\n  kept: {out: n}\n  added-two: {out: n + 2}\n---\n"
        "# Question\nWhat is twice {{ n }}?\n# Solution\nAdd it to itself.\n"
        "# Mistake: squared\nNo.\n# Mistake: kept\nNo.\n# Mistake: added-two\nNo.\n",
        encoding="utf-8",
    )
    return folder.parent
