import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.formats.responses import read_responses
from quizgen.model.errors import UserError


def read(folder, text, count=None):
    (path := folder / "responses.csv").write_text(text, encoding="utf-8")
    return read_responses(path, count)


@pytest.mark.parametrize("name", ["zipgrade_full_web.csv", "gradescope_bubble_responses.csv"])
def test_exports_give_the_students_answers_and_not_the_key(shared, name):
    expected = json.loads((shared / "cases/class-files.json").read_text(encoding="utf-8"))["files"][name]["rows"]
    rows = read_responses(shared / "cases/responses" / name).rows
    assert [(row.student_id, row.copy, list(row.answers.values()), row.points) for row in rows] == [
        (row.get("id_in_file", row["id"]), {"A": "1", "B": "2"}[row["version"]], row["answers"], {})
        for row in expected
        if row["answers"]
    ]


def test_a_scanned_sheet_with_no_marks_is_a_blank_paper(tmp_path):
    (row,) = read(tmp_path, "StudentID,Key Version,Stu1,PriKey1,Points1\n7,1,,B,0\n").rows
    assert row.answers == {1: ""}


def test_columns_in_any_order_and_spelling(tmp_path):
    text = 'Midterm\nquestion 3;Q2;COPY;1;Q4 points;Q1 key;Total\n2,5;"c;a";007;b;1,5;D;9\n-3;;B;ج;;D;9\n'
    first, second = read(tmp_path, text).rows
    assert (first.row, first.copy, first.answers, first.points) == (3, "7", {1: "B", 2: "AC", 3: "2.5"}, {4: 1.5})
    assert (second.copy, second.answers, second.points) == ("2", {1: "C", 2: "", 3: "-3"}, {})


def test_a_row_of_totals_is_no_student(tmp_path):
    found = read(tmp_path, "student_id,name,copy,Q1\n7,Mean,1,5\n8,Bo,2,6\nTotal,,3,11\n,Points,,1\n")
    assert [row.student_id for row in found.rows] == ["7", "8"]


def test_the_absent_are_named_and_are_not_blank_papers(tmp_path):
    found = read(tmp_path, "student_id,Q1,Q2\n1,,\n2,absent,\n3,-,-\nKey,A,B\n")
    assert [(row.student_id, row.answers) for row in found.rows] == [("3", {1: "", 2: ""})]
    assert len(found.skipped) == 3


@given(
    st.lists(st.sampled_from(["", "A", "B", "D", "AC"]), min_size=3, max_size=12), st.sampled_from(["", " ", ",", ";"])
)
def test_one_column_of_answers(tmp_path_factory, answers, gap):
    cell = gap.join(f"[{each}]" if len(each) > 1 and not gap else each or "-" for each in answers)
    (row,) = read(tmp_path_factory.mktemp("table"), f'copy,answers\n1,"{cell}"\n', len(answers)).rows
    assert list(row.answers.values()) == answers


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("copy,answers\n1,BDA\n", "row 2: 'BDA' has 3 answers"),
        ("copy,Q1,Q2\n1,A,C,B\n", "row 2 has more cells"),
        ("copy,Q1,Q2\n1,A\n", "row 2 has fewer cells"),
        ('copy,Q1\n1,"1,200"\n', "two ways"),
        ("copy;Q1\n1;2,5\n2;1.200\n", "row 3: '1.200' can be read in two ways"),
        ("copy,Q1,Question 1\n1,A,B\n", "both for question 1"),
        ("copy,Q1\n1,A\n,B\n", "does not say whose"),
        ("copy,Q1 points\n1,3/4\n", "not a number of points"),
        ("id,name\n1,Ann\n", "has no answers"),
    ],
)
def test_doubt_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        read(tmp_path, text, 4)


@pytest.mark.parametrize("other", ["1.234,5", "1 234,5", "0,125", "3,1416", "1.200.000", "12,5%"])
@pytest.mark.parametrize("header", ["Q1", "answers"])
def test_a_dot_may_part_thousands_where_another_number_is_continental(tmp_path, other, header):
    (tmp_path / "a.csv").write_text(f"copy;{header}\n1;{other}\n2;2.400\n", encoding="utf-8")
    with pytest.raises(UserError, match=r"'2\.400' can be read in two ways"):
        read_responses(tmp_path / "a.csv")
