import pytest

from quizgen.app.authoring.imports import import_questions
from quizgen.app.banks import open_bank
from quizgen.questions.build import build_question


@pytest.fixture
def bring(tmp_path_factory):
    """Imports text or a file into a new bank. Gives each outcome, with its question as the real loader builds it."""

    def run(source, options=0):
        folder = tmp_path_factory.mktemp("import")
        if isinstance(source, str):
            (folder / "questions").write_text(source, encoding="utf-8")
            source = folder / "questions"
        outcomes = import_questions(source, folder / "bank", {}).outcomes
        bank = open_bank([folder / "bank"]) if any(each.id for each in outcomes) else None
        return [(each, each.id and build_question(bank.find(each.id), 1, options=options)) for each in outcomes]

    return run
