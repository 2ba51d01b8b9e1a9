"""A subject is one new file, which templates can use beside the others in every medium."""

import subprocess
import sys

import pytest
from pypdf import PdfReader

from quizgen import subjects
from quizgen.bank.registry import Registry, Subject, registry
from quizgen.bank.source import TemplateError
from quizgen.model.content import plain_spans
from quizgen.questions.build import build_question
from quizgen.render.html.page import blocks_html
from quizgen.subjects import cnn

FENCES = """
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from quizgen.bank.maths import whole_number
from quizgen.bank.registry import Subject
from quizgen.model.content import Figure
from quizgen.model.shapes import Line, Panel


class FenceRules(Struct, frozen=True):
    first_stop: Callable[[int], int] = lambda panels: panels + 1


def fence(panels):
    cells = tuple(f"P{number}" for number in range(whole_number(panels, 1, 9)))
    return Figure((Panel((cells,), (Line((0, 1), (panels, 1)),)),), (" ".join(cells),))


SUBJECT = Subject(
    functions={"fence": fence, "post_price": lambda: 100},
    ruled_functions={"posts": lambda rules, panels: rules.first_stop(whole_number(panels))},
    rules=FenceRules(),
    mistakes={"two-posts-each": {"first_stop": lambda panels: 2 * panels}},
    mistakes_folder=Path(__file__).parent / "mistakes",
    attributes=frozenset({"text"}),
)
"""
TEMPLATE = """---
id: fence-cost
steps:
  panels: output_size(9, 3, 2)
  picture: fence(panels)
  caption: picture.text
answer: posts(panels) * post_price()
mistakes: [two-posts-each, forgot-plus-one, ignored-stride]
---
What do the posts of {{ caption }} cost?

{{ picture }}
"""
WITH_THE_SUBJECT = """
import sys
from quizgen import subjects
from quizgen.cli.main import run
subjects.__path__.append(sys.argv.pop(1))
run()
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A further folder of `quizgen.subjects`, so that nothing is written into the package."""
    folder = tmp_path / "subjects"
    (folder / "fences" / "mistakes").mkdir(parents=True)
    (folder / "fences" / "__init__.py").write_text(FENCES)
    (folder / "fences/mistakes/two-posts-each.md").write_text("# Name\nShared no posts\n# Feedback\nPanels share them.")
    monkeypatch.setattr(subjects, "__path__", [*subjects.__path__, str(folder)])
    registry.cache_clear()
    yield folder
    registry.cache_clear()
    sys.modules.pop("quizgen.subjects.fences", None)


def test_the_mistakes_of_two_subjects_meet_in_one_template(folder, write_template):
    logic = write_template(TEMPLATE).logic
    values = logic.solve({})
    assert values["answer"] == 500
    assert {made: logic.rerun(values, made) for made in (*logic.singles, *logic.pairs)} == {
        ("two-posts-each",): 800,
        ("forgot-plus-one",): 400,
        ("ignored-stride",): 800,
        # Both replace a rule called `first_stop`, but each in its own subject.
        ("two-posts-each", "forgot-plus-one"): 600,
        ("two-posts-each", "ignored-stride"): 1400,
        ("forgot-plus-one", "ignored-stride"): 700,
    }


def test_its_template_is_previewed_in_the_terminal_html_and_pdf(folder, write_template, tmp_path):
    template = write_template(TEMPLATE)

    def preview(*arguments):
        command = [sys.executable, "-c", WITH_THE_SUBJECT, folder, "bank", "preview", template.path, *arguments]
        return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout

    terminal = preview()
    assert terminal.count("P3") == 2 and "Shared no posts" in terminal and "500" in terminal
    preview("--pdf", tmp_path / "preview.pdf")
    printed = PdfReader(tmp_path / "preview.pdf").pages[0].extract_text()
    assert printed.count("P3") == 2 and "500" in printed
    question = build_question(template, 1)
    drawing = str(blocks_html(question.prompt)).partition("<svg")[2]
    assert ">P3<" in drawing and "<path" in drawing
    assert plain_spans(question.mistakes["two-posts-each"].name) == "Shared no posts"


def test_a_bank_cannot_bring_a_subject(write_template, tmp_path):
    template = write_template(TEMPLATE)
    (template.path.parent / "fences.py").write_text(FENCES)
    with pytest.raises(TemplateError, match="unknown function 'fence'"):
        build_question(write_template(TEMPLATE), 1)


@pytest.mark.parametrize(
    "subject",
    [
        Subject(functions={"sqrt": abs}),
        Subject(ruled_functions={"conv": abs}),
        Subject(mistakes={"forgot-plus-one": {}}),
    ],
)
def test_a_subject_cannot_take_a_name_that_is_in_use(subject):
    with pytest.raises(RuntimeError, match="subjects/new redefines"):
        Registry({"cnn": cnn.SUBJECT, "new": subject})
