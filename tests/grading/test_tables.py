"""Tables as instructors type them, and as they lie about in folders."""

import pytest
from synthetic_scans import filled_sheet

from quizgen.model.errors import UserError

CLASS = """id,name,email,login
0429,Ann Lee,a@x.edu,alee
2,Bo Kim,b@x.edu,bkim
77,Cy Orr,c@x.edu,corr
5,Di Wu,d@x.edu,dw7
"""


@pytest.fixture
def quiz(make_exam, tmp_path):
    (tmp_path / "class.csv").write_text(CLASS, encoding="utf-8")
    return make_exam("--roster", tmp_path / "class.csv", "-n", 2)


def typed(exam, header, *rows, gap=","):
    """Each row is its first cells, and the copy whose right answers follow."""
    lines = [f"{start},{gap.join(exam.right(copy).values())}" for start, copy in rows]
    (path := exam.folder.parent / "typed.csv").write_text("\n".join([header, *lines]), encoding="utf-8")
    return path


def test_a_student_column_holds_ids_names_emails_or_logins(quiz):
    quiz.grade(typed(quiz, "Student,A1,A2", ("429", 1), ("Kim Bo", 2), ("C@x.edu", 3), ("dw7", 4)))
    assert quiz.scores() == dict.fromkeys("1234", "2")
    quiz.grade("--forget", "typed.csv", typed(quiz, "student,Q1,Q2", ("bkim", 2)))
    assert quiz.scores() == {"2": "2"}


def test_without_a_roster_a_student_columns_id_stays_an_id(make_exam):
    exam = make_exam("--copies", 2, "-n", 2)
    exam.grade(typed(exam, "copy,student,Q1,Q2", ("1,00012345", 1), ("2,Ann Lee", 2)))
    assert [(row["student_id"], row["name"]) for row in exam.rows()] == [("00012345", ""), ("", "Ann Lee")]


@pytest.mark.parametrize(
    ("starts", "gap"),
    [(("1", "3"), ","), (("429", "77"), ""), (("1,alee", "3,77"), ","), (("0429,1", "Cy Orr,3"), ",")],
)
def test_a_table_needs_no_header_where_its_columns_are_plain(quiz, starts, gap):
    result = quiz.grade(typed(quiz, "", *zip(starts, (1, 3), strict=True), gap=gap))
    assert quiz.scores() == {"1": "2", "3": "2"} and "has no header" in result.stderr


@pytest.mark.parametrize("text", ["2,A,B", "1,A,B,C", "1,A", "who,1,2\n429,A,B", "0429,Ann,Lee", "A,B,C,D"])
def test_a_table_without_a_header_is_not_guessed_at(quiz, tmp_path, text):
    (tmp_path / "typed.csv").write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match="Head the columns"):
        quiz.grade(tmp_path / "typed.csv")


def test_a_key_among_the_scans_is_not_taken_for_responses(quiz, tmp_path):
    key = typed(quiz, "copy,Q1,Q2", ("1", 1), ("2", 2))
    filled_sheet(quiz.folder, "1", quiz.right(1)).save(tmp_path / "one.png")
    assert f"{key}. To read a table" in quiz.grade(tmp_path).stderr
    assert quiz.scores() == {"1": "2"}
