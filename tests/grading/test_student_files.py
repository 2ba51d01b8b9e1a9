from io import BytesIO
from zipfile import ZipFile

import pypdfium2
import pytest

from quizgen.model.errors import UserError

HEADER = "Identifier,Full name,ID number,Email address,Status,Grade,Maximum Grade\n"


def texts(exam):
    with ZipFile(exam.folder / "feedback.zip") as archive:
        files = {name: pypdfium2.PdfDocument(BytesIO(archive.read(name))) for name in archive.namelist()}
    return {name: "".join(page.get_textpage().get_text_range() for page in file) for name, file in files.items()}


@pytest.fixture
def graded(exam):
    exam.grade(exam.table((1, "", exam.right(1) | {1: exam.wrong(1, 1)}), *[(n, "", exam.right(n)) for n in (2, 3)]))
    return exam


def test_each_graded_student_gets_their_own_feedback_and_solutions(graded):
    graded.grade("--per-student")
    files = texts(graded)
    assert list(files) == ["1-0429-Zoë-Muñoz.pdf", "2-12345678-Alex-Smith.pdf", "3-12345679-Alex-Smith.pdf"]
    first, second, _ = files.values()
    assert "9 out of 10" in first and "Worked solutions" in first and "Alex" not in first
    assert "10 out of 10" in second and "12345679" not in second and "blank" not in second


def test_a_change_of_grades_takes_the_zip_away(graded):
    graded.grade("--per-student")
    graded.amend("void", "slot-1")
    assert not (graded.folder / "feedback.zip").exists()


def test_solutions_follow_a_corrected_key(make_exam, doubling_bank):
    exam = make_exam("--bank", doubling_bank("n + 2", "n + n"), "-n", 1)
    exam.grade(exam.table((1, "", exam.right(1))))
    exam.amend("rekey", "double", "--bank", doubling_bank("n + n", "n + 2"))
    exam.grade("--per-student")
    assert "Add it to itself" not in texts(exam)["1.pdf"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("Participant 71,Z Munoz,429,z@x.edu\nTeilnehmer/in9,Alex Smith,12345679,a@x.edu", {"71": "0429", "9": "679"}),
        ("Participant 71,Muñoz Zoë,,z@x.edu\nParticipant 9,Alex Smith,,a@x.edu", {"71": "0429"}),
        ("Participant 71,Zoë Muñoz,555,z@x.edu\nParticipant 9,A,12345678,a@x.edu", {"9": "678"}),
        (
            "Participant 71,Zoë Muñoz,,y@x.edu\nParticipant 72,Zoë Muñoz,,z@x.edu\nParticipant 9,A,12345678,",
            {"9": "678"},
        ),
    ],
)
def test_a_moodle_upload_holds_only_sure_matches(graded, tmp_path, rows, expected):
    (tmp_path / "sheet.csv").write_text(HEADER + rows, encoding="utf-8")
    said = graded.grade("--worksheet", tmp_path / "sheet.csv").stderr
    files = {name.split("_", 1)[1]: text for name, text in texts(graded).items()}
    assert files.keys() == {f"{number}_assignsubmission_file/feedback.pdf" for number in expected}
    assert all(own in files[f"{number}_assignsubmission_file/feedback.pdf"] for number, own in expected.items())
    assert "Left out of the zip" in said


def test_another_list_is_no_worksheet(graded, tmp_path):
    (tmp_path / "sheet.csv").write_text("Full name,Email address\nZoë Muñoz,z@x.edu", encoding="utf-8")
    with pytest.raises(UserError, match="Download grading worksheet"):
        graded.grade("--worksheet", tmp_path / "sheet.csv")
