"""From a wrong answer on paper to the student's next review."""

import json
from contextlib import closing

import pytest

from quizgen.app.banks import open_bank
from quizgen.app.history.transfer import export_history, import_history
from quizgen.app.study.due import due_report
from quizgen.app.study.learner import Learner
from quizgen.app.study.sitting import Sitting, SittingPlan
from quizgen.model.answer import mistakes_in
from quizgen.model.errors import UserError
from quizgen.store.bulk import learner_names
from quizgen.store.classes import Class, Member, save_members
from quizgen.store.database import Database
from quizgen.store.history import History


@pytest.fixture
def database():
    with closing(Database("sqlite://")) as database:
        yield database


def pooling_learner(database):
    bank = open_bank(None)
    return Learner(database, None, bank, bank.select(["pooling"]))


def answer_rightly(sitting):
    asked = []
    while asking := sitting.next_question():
        asked.append(asking)
        sitting.answer(",".join(option.label for option in asking.question.options if option.correct))
    return asked


def histories(exam):
    return sorted((exam.folder / "histories").iterdir())


def one_wrong_answer(exam, copy):
    """On a question whose skill comes again later, and is right there."""
    questions = exam.questions(copy)
    skills = [question["skill"] for question in questions]
    number = next(number for number, skill in enumerate(skills, 1) if skill in skills[number:])
    label = exam.wrong(copy, number)
    exam.grade(exam.table((copy, "", exam.right(copy) | {number: label})))
    question = questions[number - 1]
    return question, next(option["mistakes"] for option in question["options"] if option["label"] == label)


@pytest.mark.parametrize("drilled", [0, 25])
def test_one_wrong_answer_opens_the_next_review_and_only_that_one(make_exam, database, drilled):
    exam, learner = make_exam("--topic", "pooling", "-n", 20), pooling_learner(database)
    question, mistakes = one_wrong_answer(exam, 1)
    if drilled:
        answer_rightly(Sitting(learner, SittingPlan(count=drilled, mode="choice", seed=1)))
    import_history(database, histories(exam)[0])
    assert due_report(learner).skills[:1] == [question["skill"]]
    first, *rest = answer_rightly(Sitting(learner, SittingPlan(mode="choice", seed=1)))
    assert (first.reason, first.question.template) == ("exam", question["template"])
    assert {each for trap in first.question.traps for each in mistakes_in(trap)} & set(mistakes)
    assert "exam" not in [asking.reason for asking in rest]
    exam.amend("void", f"slot-{question['slot'] % 20 + 1}")
    import_history(database, histories(exam)[0])
    assert due_report(learner).due == 0


def test_every_kind_of_question_missed_is_asked(make_exam, database):
    exam, learner = make_exam("--topic", "pooling", "-n", 20), pooling_learner(database)
    exam.grade(exam.table((1, "", {number: exam.wrong(1, number) for number in range(1, 21)})))
    import_history(database, histories(exam)[0])
    asked = answer_rightly(Sitting(learner, SittingPlan(mode="choice", seed=1, minutes=600)))
    again = [asking.question.template for asking in asked if asking.reason == "exam"]
    assert sorted(again) == sorted({question["template"] for question in exam.questions(1)})


@pytest.mark.parametrize("other_copy", [1, 2])
def test_a_classmates_file_is_refused_unless_it_is_to_replace(make_exam, database, other_copy):
    exam, history = make_exam("--copies", 2, "-n", 2), History(database)
    exam.grade(exam.table((1, 11, exam.right(1)), (other_copy, 12, {1: "-", 2: "-"})))
    own, other = histories(exam)
    import_history(database, own)
    before = history.entries()
    with pytest.raises(UserError, match=r"Nothing was imported.*another student"):
        import_history(database, other)
    assert history.entries() == before
    for path, right in ((other, 0), (own, 2)):
        import_history(database, path, replace=True)
        assert (history.state().answers, history.state().right) == (2, right)


def test_a_regrade_may_give_a_student_another_copy(exam, quizgen):
    exam.grade(exam.table((5, 429, exam.right(5)), (6, 77, dict.fromkeys(exam.right(6), "-") | {1: exam.wrong(6, 1)})))
    quizgen("history", "import", histories(exam)[0])
    exam.settle("c5-student=77", "c6-student=429")
    quizgen("history", "import", histories(exam)[1])
    stats = json.loads(quizgen("stats", "--json").stdout)
    assert (stats["answers"], stats["right"]) == (10, 0)


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("change", ["ignored", "pending", "void", "another's"])
def test_a_paper_that_no_longer_counts_leaves_the_students_history(make_exam, database, tmp_path, change, backwards):
    exam, history = make_exam("--copies", 2, "-n", 1), History(database)
    exam.grade(exam.table((1, 11, exam.right(1))))
    (own,) = histories(exam)
    (earlier := tmp_path / "earlier.jsonl").write_bytes(own.read_bytes())
    do, undo = {
        "ignored": (lambda: exam.settle("c1-student=ignore"), lambda: exam.settle("c1-student=undo")),
        "another's": (lambda: exam.settle("c1-student=12"), lambda: exam.settle("c1-student=undo")),
        "pending": (lambda: exam.grade(exam.table((1, 11, {1: "-"}))), lambda: exam.settle("c1-q1=A")),
        "void": (lambda: exam.amend("void", "slot-1"), lambda: exam.amend("withdraw", 1)),
    }[change]
    do()
    (retracting := tmp_path / "retracting.jsonl").write_bytes(own.read_bytes())
    for path in [earlier, retracting][:: -1 if backwards else 1] * 2:
        import_history(database, path)
    assert history.state().answers == 0
    undo()
    # The last of these is a classmate's retraction, if the copy was another's for a while.
    for path in (own, retracting, earlier, histories(exam)[-1]):
        import_history(database, path)
        assert history.state().answers == 1


def test_recording_again_takes_back_a_paper_that_no_longer_counts(exam, tmp_path, quizgen):
    db = tmp_path / "class.db"
    (roster := tmp_path / "class.csv").write_text("id,name\n0429,Zoë Muñoz\n", encoding="utf-8")
    quizgen("class", "create", "fall", roster, "--db", db, "--out", tmp_path / "links")
    record = ("--class", "fall", "--db", db)
    exam.grade(exam.table((1, "", exam.right(1))), *record)
    assert "earlier grading" not in exam.grade().stderr
    assert "earlier grading" in exam.settle("c1-student=ignore").stderr
    assert "added: 0, taken back: 10" in exam.grade(*record).stderr
    assert "earlier grading" not in exam.grade().stderr


def test_a_recorded_regrade_beats_an_earlier_history_file(exam, tmp_path, quizgen):
    server, download = tmp_path / "server.db", tmp_path / "download.jsonl"
    exam.grade(exam.table((1, "", exam.right(1))), "--record", "--db", server)
    quizgen("history", "import", next((exam.folder / "histories").iterdir()))
    exam.amend("void", "slot-1")
    exam.grade("--record", "--db", server)
    quizgen("history", "export", download, "--db", server, "--learner", "0429")
    quizgen("history", "import", download, "--learner", "default")
    assert json.loads(quizgen("stats", "--json").stdout)["answers"] == 9


def test_a_classmates_export_is_refused_though_it_holds_practice_too(make_exam, database, tmp_path):
    exam = make_exam("--copies", 2, "-n", 2)
    exam.grade(exam.table((1, 11, exam.right(1)), (2, 12, {1: "-", 2: "-"})))
    with closing(Database("sqlite://")) as classmates:
        import_history(classmates, histories(exam)[1])
        answer_rightly(Sitting(pooling_learner(classmates), SittingPlan(count=1, mode="choice", seed=1)))
        export_history(classmates, tmp_path / "classmate.jsonl")
    import_history(database, histories(exam)[0])
    before = History(database).entries()
    with pytest.raises(UserError, match="another student"):
        import_history(database, tmp_path / "classmate.jsonl")
    assert History(database).entries() == before


@pytest.fixture
def school(tmp_path):
    """A database, and a way to put a class in it from rows of `id,name`."""
    with closing(Database(str(tmp_path / "school.db"))) as database:

        def create(name, *people):
            members = [
                Member(learner=f"{name}/{id}", role="student", class_name=name, student_id=id, name=who, lang="en")
                for id, who in (person.split(",") for person in people)
            ]
            save_members(database, members, Class(name=name, url="http://localhost", lang="en"))

        yield database, create


def answers_by_learner(database):
    counts = {name: History(database, name).state().answers for name in learner_names(database)}
    return {name: count for name, count in counts.items() if count}


def test_ids_that_only_coincide_get_no_paper(exam, school):
    database, create = school
    create("a", "0429,Zoë Muñoz", "12345678,Alex Smith")
    create("b", "0429,Omar Haddad", "12345678,Alex Jones")
    exam.grade(exam.table((1, "", exam.right(1)), (2, "", exam.right(2))), "--record", "--db", database.name)
    with pytest.raises(UserError, match="0429 is Zoë Muñoz in the exam and Omar Haddad in the class"):
        exam.grade("--class", "b", "--db", database.name)
    assert answers_by_learner(database) == {"a/0429": 10, "a/12345678": 10}


def test_two_classes_that_print_with_one_seed_keep_their_own_papers(make_exam, school):
    database, create = school
    create("a", "1,Ana Ruiz", "2,Ben Cole")
    create("b", "1,Omar Haddad", "3,Mei Lin")
    for name, ids in (("a", (1, 2)), ("b", (1, 3))):
        exam = make_exam("--copies", 2, "-n", 2, name=name)
        table = exam.table(*[(copy, id, exam.right(copy)) for copy, id in enumerate(ids, 1)])
        assert "taken back: 0" in exam.grade(table, "--class", name, "--db", database.name).stderr
    with pytest.raises(UserError, match="the class 'b' has 2 of this exam's ids"):
        exam.grade("--class", "a", "--db", database.name)
    assert answers_by_learner(database) == {"a/1": 2, "a/2": 2, "b/1": 2, "b/3": 2}


def test_unnamed_copies_find_their_class_without_the_leading_zero_and_move_into_it(make_exam, school):
    database, create = school
    exam = make_exam("--copies", 2, "-n", 2)
    exam.grade(exam.table((1, 429, exam.right(1)), (2, 77, exam.right(2))), "--record", "--db", database.name)
    assert answers_by_learner(database) == {"429": 2, "77": 2}
    create("a", "0429,Ana Ruiz", "0077,Ben Cole")
    exam.grade("--record", "--db", database.name)
    assert answers_by_learner(database) == {"a/0429": 2, "a/0077": 2}
