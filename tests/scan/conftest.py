import pytest
from scanned_exam import Exam

from quizgen.exams.set.blueprint import Section


@pytest.fixture(scope="session")
def exam(tmp_path_factory):
    sections = Section(questions=6), Section(questions=2, form="several"), Section(questions=2, form="number")
    return Exam(tmp_path_factory.mktemp("scan") / "exam", sections, copies=2)
