"""Scanned sheets, through to grades."""

import pytest
from PIL import ImageOps
from synthetic_scans import bubbles_for, cover, filled_sheet, mark, page_picture, save_pdf

from quizgen.exams.gradebook.readings import Reading, unsettled
from quizgen.exams.manifest_file import open_manifest
from quizgen.exams.read import scans
from quizgen.exams.versions import open_gradebook
from quizgen.model.errors import UserError


def scan(exam, name, copy, answers=None, **more):
    path = exam.folder.parent / name
    filled_sheet(exam.folder, copy, exam.right(copy) if answers is None else answers, **more).save(path)
    return path


def test_a_pile_is_graded_despite_an_unreadable_file_and_once_only(exam, tmp_path):
    spare = filled_sheet(exam.folder, 5, exam.right(5), student_id="429")
    first, unused = filled_sheet(exam.folder, 2, exam.right(2)), filled_sheet(exam.folder, 1, {})
    save_pdf([spare.rotate(180), page_picture(exam.folder, 0), first, unused], exam.folder / "pile.pdf")
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4 cut short")
    with pytest.raises(UserError, match=r"broken\.pdf"):
        exam.grade(tmp_path / "broken.pdf", exam.folder)
    assert {row["student_id"]: row["score"] for row in exam.rows() if row["score"]} == {"12345678": "10", "0429": "10"}
    kept = {path: path.read_bytes() for path in exam.folder.rglob("*") if path.is_file()}
    exam.grade(exam.folder / "pile.pdf")
    assert {path: path.read_bytes() for path in exam.folder.rglob("*") if path.is_file()} == kept


def test_a_sheet_scanned_twice_counts_once_and_differing_readings_are_raised(exam):
    exam.grade(scan(exam, "one.png", 1), scan(exam, "again.jpg", 1))
    assert exam.scores() == {"1": "10"}
    exam.grade(scan(exam, "changed.png", 1, exam.right(1) | {4: exam.wrong(1, 4)}))
    assert (exam.scores(), list(exam.review())) == ({"1": "pending"}, ["c1-q4"])
    pictures = exam.review()["c1-q4"]["pictures"].split("; ")
    assert [(exam.folder / each).read_bytes()[1:4] for each in pictures] == [b"PNG"] * 3
    exam.settle(f"c1-q4={exam.wrong(1, 4)}")
    assert exam.scores() == {"1": "9"}
    exam.grade(scan(exam, "later.png", 1, exam.right(1) | {4: ""}))
    assert exam.scores() == {"1": "pending"}


def test_double_marks_torn_codes_and_other_exams_wait_for_a_decision(exam, make_exam, tmp_path):
    plan = open_manifest(exam.folder / "manifest.json").header.sheet_plan
    cover(filled_sheet(exam.folder, 2, exam.right(2)), plan, plan.code).save(tmp_path / "torn.png")
    double = scan(exam, "double.png", 1, exam.right(1) | {2: "AB"})
    exam.grade(double, tmp_path / "torn.png", scan(make_exam(), "foreign.png", 1))
    items = {row["source"].replace("\\", "/").rsplit("/")[-1]: row for row in exam.review().values()}
    assert all(row["pictures"] for row in items.values()) and exam.scores() == {"1": "pending"}
    assert ";" not in items["torn.png"]["pictures"]
    torn, foreign = items["torn.png"]["item"], items["foreign.png"]["item"]
    with pytest.raises(UserError, match="can only be set to ignore"):
        exam.settle(f"{torn}=2", f"{foreign}=3")
    exam.settle(f"{torn}=2", f"{foreign}=ignore", "c1-q2=AB")
    assert (exam.scores(), exam.review()) == ({"1": "9", "2": "10"}, {})


def test_a_missing_second_sheet_keeps_the_grade_pending(make_exam):
    exam = make_exam("-n", 4, "--form", "number", "--topic", "parameters")
    exam.grade(scan(exam, "first.png", 1, {}))
    assert (exam.scores(), list(exam.review())) == ({"1": "pending"}, ["c1-sheet2"])
    exam.settle("c1-sheet2=blank")
    assert exam.scores() == {"1": "0"}
    exam.grade(scan(exam, "second.png", 1, sheet=1))
    assert float(exam.scores()["1"]) > 0


def test_an_interrupted_pile_goes_on_where_it_stopped(exam, tmp_path, monkeypatch):
    save_pdf([filled_sheet(exam.folder, copy, exam.right(copy)) for copy in "123"], tmp_path / "pile.pdf")
    read, seen = scans.read_sheet, []

    def failing_once(header, page):
        seen.append(page.index)
        if seen == [0, 1, 2]:
            raise UserError("stopped")
        return read(header, page)

    monkeypatch.setattr(scans, "_PAGES_BETWEEN_SAVES", 2)
    monkeypatch.setattr(scans, "read_sheet", failing_once)
    with pytest.raises(UserError, match="stopped"):
        exam.grade(tmp_path / "pile.pdf")
    assert "read only as far as page 2" in exam.grade().stderr
    exam.grade(tmp_path / "pile.pdf")
    assert (seen, exam.scores()) == ([0, 1, 2, 2], {"1": "10", "2": "10", "3": "10"})


def doubtful(exam, name, copy, answers, faint, student_id="", faint_id=""):
    plan = open_manifest(exam.folder / "manifest.json").header.sheet_plan
    picture = filled_sheet(exam.folder, copy, answers, student_id=student_id)
    for bubble in bubbles_for(plan, faint, faint_id):
        mark(picture, plan, bubble, grey=195)
    picture.save(exam.folder.parent / name)
    return exam.folder.parent / name


@pytest.mark.parametrize(
    ("doubted", "clear", "settled"),
    [
        ("", "C", True),
        ("CD", "C", True),
        ("A", "AC", True),
        ("", "", True),
        ("2", "12", True),
        ("D", "C", False),
        ("AB", "C", False),
        ("C", "", False),
        ("21", "12", False),
    ],
)
def test_a_clear_reading_settles_a_doubt_that_it_explains(doubted, clear, settled):
    poor = Reading(name="poor", place="", answers={1: doubted}, doubts={1: "faint"})
    good = Reading(name="good", place="", answers={1: clear})
    assert unsettled([poor, good], 1) == ([good] if settled else [poor, good])


@pytest.mark.parametrize("student_id", ["", "429"])
def test_a_clean_rescan_clears_the_doubts_of_a_poor_one(make_exam, student_id):
    exam = make_exam("-n", 3)
    right = exam.right(1)
    exam.grade(doubtful(exam, "poor.png", 1, right | {1: right[1] + exam.wrong(1, 1), 2: ""}, {2: right[2]}, "", "42"))
    assert set(exam.review()) == {"c1-student", "c1-q1", "c1-q2"}
    exam.grade(scan(exam, "clean.png", 1, student_id=student_id))
    assert (exam.scores(), exam.review(), exam.rows()[0]["student_id"]) == ({"1": "3"}, {}, student_id)


def test_best_readings_are_accepted_singly_or_for_a_whole_copy(exam):
    right = exam.right(1)
    marks = right | {1: "", 2: "", 3: "", 4: "AB"}
    exam.grade(doubtful(exam, "poor.png", 1, marks, {number: right[number] for number in (1, 2, 3)}))
    assert [row["best_reading"] for row in exam.review().values()] == [right[1], right[2], right[3], ""]
    assert f"Best reading: <strong><bdi>{right[1]}<" in (exam.folder / "review.html").read_text(encoding="utf-8")
    with pytest.raises(UserError, match="no best reading"):
        exam.settle("c1-q4=ok")
    exam.settle("c1-q1=OK")
    exam.settle("c1-q2=blank", "c1=ok")
    assert list(exam.review()) == ["c1-q4"]
    with pytest.raises(UserError, match="no open answer with a best reading"):
        exam.settle("c1=ok")
    exam.settle(f"c1-q4={right[4]}")
    assert exam.scores() == {"1": "9"}


@pytest.mark.parametrize("remedy", ["scan", "row", "ignore"])
def test_a_sheet_with_a_code_and_no_readable_marks_is_pending(exam, tmp_path, remedy):
    ImageOps.mirror(filled_sheet(exam.folder, 2, exam.right(2))).save(tmp_path / "bad.png")
    exam.grade(tmp_path / "bad.png")
    ((name, item),) = exam.review().items()
    assert exam.scores() == {"2": "pending"} and "copy 2 (12345678 Alex Smith)" in item["problem"] and item["pictures"]
    if remedy == "ignore":
        exam.settle(f"{name}=ignore")
    else:
        exam.grade(scan(exam, "good.png", 2) if remedy == "scan" else exam.table(("", 12345678, exam.right(2))))
    assert (exam.scores(), exam.review()) == ({} if remedy == "ignore" else {"2": "10"}, {})


def test_an_unreadable_page_can_be_given_its_copy(exam, tmp_path):
    filled_sheet(exam.folder, 2, exam.right(2)).reduce(8).save(tmp_path / "tiny.png")
    exam.grade(tmp_path / "tiny.png")
    exam.settle(f"{next(iter(exam.review()))}=2")
    assert (exam.scores(), list(exam.review())) == ({"2": "pending"}, ["c2-sheet1"])
    exam.grade(scan(exam, "good.png", 2))
    assert (exam.scores(), exam.review()) == ({"2": "10"}, {})


def test_an_unknown_id_is_shown_with_its_grid(exam):
    exam.grade(scan(exam, "spare.png", 5, student_id="999"))
    item = exam.review()["c5-student"]
    assert "matches no student" in item["problem"] and len(set(item["pictures"].split("; "))) == 2


@pytest.mark.parametrize(("typed", "settled"), [("A", True), ("B", False), ("-", False)])
def test_a_faint_mark_is_settled_only_by_a_reading_that_has_it(exam, typed, settled):
    exam.grade(exam.table((1, "", exam.right(1) | {1: "-"})))
    with open_gradebook(exam.folder) as book:
        (source,) = book.sources.values()
        source.readings[0].doubts[1], source.readings[0].guesses[1] = "A is faint", "A"
        book.put_source(source)
    exam.grade(exam.table((1, "", {1: typed})))
    assert list(exam.review()) == ([] if settled else ["c1-q1"])
