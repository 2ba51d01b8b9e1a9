import json
import shutil
from contextlib import closing, nullcontext

import pypdfium2
import pytest
from made_up_results import results_of

from quizgen.app.history.transfer import import_history
from quizgen.exams.gradebook.amendments import Override, Rekey, Void
from quizgen.exams.keys import Key
from quizgen.exams.manifest_file import open_manifest
from quizgen.exams.report.outputs import write_outputs
from quizgen.exams.report.recorded_answers import record_histories
from quizgen.exams.score.grades import Assessment
from quizgen.exams.versions import open_gradebook
from quizgen.store.database import Database
from quizgen.store.history import History

PLUS_ONE = "forgot-plus-one"


@pytest.fixture
def exam(quizgen, tmp_path):
    (tmp_path / "class.csv").write_text("id,name,lang\n1001,Zoë Muñoz,en\n1002,ليلى الحداد,ar\n", encoding="utf-8")
    # Two of these offer the mistake, often enough to rule out guessing.
    templates = [f"--template={name}" for name in ("pool-output-shape", "pool-share-dropped", "max-pool-negatives")]
    quizgen("exam", *templates, "-n", 16, "--roster", "class.csv", "--seed", 987654321, "--out", "exam")
    return open_manifest(tmp_path / "exam/manifest.json")


def forgetful(question):
    """The option of a student who forgets the +1 and makes no other mistake."""
    tempting = [option for option in question.options if (PLUS_ONE,) in option.explanations]
    return (tempting or [option for option in question.options if option.correct])[0]


def graded(manifest, *changes):
    picks = {
        name: {number: forgetful(question).label for number, question in enumerate(manifest.copy(name).questions, 1)}
        for name in manifest.copies
    }
    return results_of(manifest, picks, changes)


def write(results, folder):
    with open_gradebook(folder) as book:
        write_outputs(book, Assessment(results, [], []), lambda count: nullcontext(lambda: None))


def missed(manifest):
    return [question for question in manifest.copy("1").questions if not forgetful(question).correct]


def rekeyed(question):
    option = forgetful(question)
    return Rekey((question.slot,), {"1": {question.slot: Key(option.text, None, (option.label,), {})}})


def test_a_mistake_on_paper_opens_the_next_review(quizgen, exam, tmp_path):
    picks = "".join(forgetful(question).label for question in exam.copy("1").questions)
    (tmp_path / "answers.csv").write_text(f"student_id,answers\n1001,{picks}\n", encoding="utf-8")
    for _ in range(2):
        quizgen("grade", "exam", "answers.csv", "--record")
    assert json.loads(quizgen("stats", "--learner", 1001, "--json").stdout)["answers"] == 16
    (history,) = (tmp_path / "exam/histories").iterdir()
    text = history.read_text(encoding="utf-8")
    assert not any(str(secret) in text for secret in (987654321, *[each.seed for each in exam.copy("1").questions]))
    quizgen("history", "import", history)
    assert "no answer to undo" in quizgen("undo", status=1).stderr
    stats = json.loads(quizgen("stats", "--json").stdout)
    assert (stats["answers"], stats["mistakes"][0]["id"]) == (16, PLUS_ONE)
    first = json.loads(quizgen("review", "--json", "--mode", "choice", "--seed", 1).stdout.splitlines()[0])
    assert first["skill"] in {question.skill for question in missed(exam)}
    assert any(PLUS_ONE in option["mistakes"] for option in first["options"])


def test_regrading_never_counts_an_answer_twice(exam, tmp_path):
    folder, wrong, versions = tmp_path / "exam", missed(exam), []
    right = 16 - len(wrong)
    gradings = [
        ((), (16, right)),
        ((), (16, right)),
        ((Void((wrong[0].slot,)), rekeyed(wrong[1])), (15, right + 1)),
        ((), (16, right)),
    ]
    with closing(Database("sqlite://")) as own, closing(Database("sqlite://")) as instructors:
        for number, (changes, expected) in enumerate(gradings):
            results = graded(exam, *changes)
            write(results, folder)
            versions.append(shutil.copy(min((folder / "histories").iterdir()), tmp_path / f"{number}.jsonl"))
            # An old file imported late changes nothing either.
            for path in reversed(versions):
                import_history(own, path)
            record_histories(results, instructors)
            for state in (History(own).state(), History(instructors, "1001").state()):
                assert (state.answers, state.right, state.latest) == (*expected, [])
            if number:
                shutil.rmtree(folder / "histories")
    assert versions[0].read_bytes() == versions[1].read_bytes()


def test_feedback_tells_each_student_their_own_story(exam, tmp_path):
    wrong = missed(exam)
    results = graded(exam, Void((wrong[0].slot,)), rekeyed(wrong[1]), Override((), "1", 7))
    write(results, tmp_path / "exam")
    with pypdfium2.PdfDocument(tmp_path / "exam/feedback.pdf") as pdf:
        marks = [(mark.get_title(), mark.get_dest().get_index()) for mark in pdf.get_toc()]
        pages = [page.get_textpage().get_text_range() for page in pdf]
    assert ["Zoë" in marks[0][0], "ليلى" in marks[1][0], marks[1][1] % 2] == [True, True, 0]
    english = " ".join(" ".join(pages[: marks[1][1]]).split())
    for told in ("Score: 7 out of 15", "instructor set this score", "was withdrawn", "corrected after printing"):
        assert told in english
    assert english.count("Likely mistake") == english.count("Working") == len(wrong) - 2
    assert "Your answer" not in "".join(pages[marks[1][1] :])
