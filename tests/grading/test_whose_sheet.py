"""Whose a sheet is and what it most likely says, with no exam printed."""

import pytest
from made_up_questions import asked

from quizgen.exams.decide.papers import Matching, Paper
from quizgen.exams.decide.responses import best_reading
from quizgen.exams.decide.submissions import submissions_of
from quizgen.exams.gradebook.amendments import Override
from quizgen.exams.gradebook.class_list import ClassList
from quizgen.exams.gradebook.readings import ID, NAME, WHOLE_PAGE, Reading, Source
from quizgen.exams.paper import CopyHeading, Student

ANN, BO = Student("11", "Ann Lee"), Student("22", "Bo Park")
PEOPLE = ClassList([CopyHeading("1", ANN, "en"), CopyHeading("2", BO, "en"), CopyHeading("3", None, "en")])


def sheet(**fields):
    return Reading(**{"name": "page", "place": "", "answers": {1: "A"}} | fields)


def matched(*sheets, table=False):
    """All from one file."""
    source = Source(digest="", path="pile", table=table, order=1, readings=sheets)
    return Matching(PEOPLE, [source], {})


def test_a_name_counts_only_without_an_id():
    assert (PEOPLE.find([], "lee, ann"), PEOPLE.find(["99"], "Ann Lee")) == (ANN, None)


@pytest.mark.parametrize(
    ("claim", "raised"),
    [
        ({"copy": "1", "ids": ("99",)}, True),
        ({"copy": "1", "student_name": "Annie"}, False),
        ({"copy": "3", "student_name": "Annie"}, True),
    ],
)
def test_a_named_copy_is_doubted_for_a_strange_id_but_not_for_a_strange_name(claim, raised):
    (paper,) = matched(sheet(**claim), table=True).papers
    assert ("matches no student" in str(paper.problem)) == raised


def test_an_unclear_id_is_offered_and_a_clear_one_in_the_same_pile_settles_it():
    (paper,) = matched(sheet(copy="3", ids=("22",), doubts={ID: "faint"})).papers
    assert (paper.student, paper.guess) == (None, "22")
    (paper,) = matched(sheet(copy="3", ids=("2",), doubts={ID: "faint"}), sheet(copy="3", ids=("22",))).papers
    assert (paper.student, paper.problem) == (BO, None)


def test_a_sheet_with_a_doubt_is_not_blank_and_one_with_answers_is_not_unread():
    def paper(**fields):
        return Paper("1", [(None, sheet(**fields))])

    assert paper(answers={1: ""}).blank and not paper(answers={1: ""}, doubts={1: "faint"}).blank
    assert paper(answers={}, problem="dark").unread and not paper(problem="torn code").unread


def test_a_stray_sheet_is_shown_by_its_page_or_else_by_its_name():
    def shown(pictures):
        return matched(sheet(copy="9", pictures=pictures)).items[0].pictures

    assert (shown({NAME: "name", WHOLE_PAGE: "page"}), shown({NAME: "name", ID: "id"})) == (("page",), ("name", "id"))


@pytest.mark.parametrize(
    ("form", "read", "best"), [("single", "AC", ""), ("several", "AC", "AC"), ("number", "12", "12")]
)
def test_two_marks_are_a_best_reading_only_where_two_may_be_meant(form, read, best):
    assert best_reading(asked(form), 1, [sheet(answers={1: read}, doubts={1: "faint"})]) == best


def test_a_copy_with_several_strange_ids_is_contested():
    assert [matched(*(sheet(copy="3", ids=(id,)) for id in ids)).papers[0].contested for ids in ("8", "89")] == [
        False,
        True,
    ]


def test_an_override_of_one_photocopy_reaches_only_its_student():
    papers, change = [Paper("3", [], student, shared=True) for student in (ANN, BO)], Override((), "3", 5, "22")
    submissions = submissions_of(PEOPLE, papers, {}, [change])
    assert [(each.paper.student, each.changes) for each in submissions] == [(ANN, ()), (BO, (change,))]
