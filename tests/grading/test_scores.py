"""Scoring and amendments, with the faults that users of other exam tools report."""

from collections import Counter

import pypdf
import pytest
from msgspec.structs import replace

from quizgen.app.banks import open_bank
from quizgen.exams.score.corrected_keys import corrected_key
from quizgen.exams.score.grades import assess
from quizgen.exams.versions import open_gradebook
from quizgen.model.errors import UserError

FORMS = """
[[section]]
questions = 2
penalty = 0.25
[[section]]
questions = 1
form = "several"
partial_credit = true
points = 2
[[section]]
questions = 1
form = "number"
topics = ["parameters"]
points = 3
[[section]]
questions = 1
form = "written"
points = 4
"""


def doubled(exam, copy):
    return {
        number: next((each["label"] for each in q["options"] if each["text"] == str(2 * q["given"]["n"])), "A")
        if q["options"]
        else 2 * q["given"]["n"]
        for number, q in enumerate(exam.questions(copy), 1)
    }


def test_penalties_partial_credit_numbers_and_written_points(make_exam):
    exam = make_exam("--copies", 4, blueprint=FORMS)
    options = exam.questions(2)[2]["options"]
    rights = len(exam.right(2)[3])
    one_too_many = exam.right(2)[3] + exam.wrong(2, 3)
    exam.grade(
        exam.table(
            (1, "", exam.right(1)),
            (2, "", {1: exam.wrong(2, 1), 2: "-", 3: one_too_many, 4: exam.right(2)[4] + ".00", 5: 2.5}),
            (3, "", exam.right(3) | {5: ""}),
            (4, "", {1: exam.wrong(4, 1), 2: "-", 3: "-", 4: "-1", 5: 0}),
        )
    )
    scores = exam.scores()
    assert float(scores.pop("2")) == pytest.approx(-0.25 + 2 * (1 - 1 / (len(options) - rights)) + 3 + 2.5, abs=1e-3)
    assert scores == {"1": "11", "3": "pending", "4": "0"}
    with pytest.raises(UserError, match="points from 0 to 4"):
        exam.settle("c3-q5=5")
    (points := exam.folder.parent / "points.csv").write_text("copy,Q5 points\n3,1.5\n", encoding="utf-8")
    exam.grade(points)
    assert exam.scores()["3"] == "8.5"


def test_a_perfect_paper_scores_nine_of_nine_after_a_void_until_it_is_withdrawn(exam):
    missed = exam.number_of(2, 4)
    exam.grade(exam.table((1, "", exam.right(1)), (2, "", exam.right(2) | {missed: exam.wrong(2, missed)})))
    shown = exam.amend("void", "slot-4", "--reason", "Not taught").stdout
    assert "0429 Zoë Muñoz (copy 1): 10/10 -> 9/9" in shown and "(copy 2): 9/10 -> 9/9" in shown
    assert [(row["score"], row["maximum"]) for row in exam.rows()[:2]] == [("9", "9")] * 2
    assert exam.amend("list").stdout == shown
    assert "(copy 1): 9/9 -> 10/10" in exam.amend("withdraw", 1).stdout
    assert exam.scores() == {"1": "10", "2": "9"}
    assert "withdrawn" in exam.amend("list").stdout


def test_a_question_is_never_named_by_position(exam):
    with pytest.raises(UserError, match="different question on each copy"):
        exam.amend("void", "4")
    with pytest.raises(UserError, match="needs --copy"):
        exam.amend("accept", "slot-4", "B")


def test_accepting_a_mistake_follows_it_across_shuffled_copies(make_exam, doubling_bank):
    exam = make_exam("--bank", doubling_bank("2 * n", "n + 2"), "-n", 1, "--copies", 6)
    picks = {
        copy: next(o["label"] for o in exam.questions(copy)[0]["options"] if o["mistakes"] == [mistake])
        for copy, mistake in zip("123456", ["kept"] * 5 + ["squared"], strict=True)
    }
    assert len(set(picks.values())) > 1
    exam.grade(exam.table(*[(copy, "", {1: label}) for copy, label in picks.items()]))
    with open_gradebook(exam.folder) as book:
        results = assess(book).results
        held = Counter(results.marked(copy)[1].answers[0].mistakes for copy in results.graded)
    assert held == {("kept",): 5, ("squared",): 1}
    assert "5 scores changed" in exam.amend("accept", "double", "kept").stdout
    assert "(copy 6" not in exam.amend("list").stdout
    exam.amend("accept", "slot-1", picks["6"], "--copy", 6)
    assert set(exam.scores().values()) == {"1"}


@pytest.mark.parametrize("form", ["single", "number"])
def test_a_wrong_key_stands_until_it_is_rekeyed_for_every_variant(make_exam, doubling_bank, form):
    exam = make_exam("--bank", doubling_bank("n + 2", "2 * n"), "-n", 3, "--copies", 4, "--form", form)
    with pytest.raises(UserError, match="gives the key that was printed"):
        exam.amend("rekey", "double", "--bank", doubling_bank("n + 2", "2 * n"))
    bank = doubling_bank("2 * n", "n + 2")
    exam.grade(exam.table(*[(copy, "", doubled(exam, copy)) for copy in "123"], (4, "", exam.right(4))))
    assert exam.scores() == {"1": "0", "2": "0", "3": "0", "4": "3"}
    shown = exam.amend("rekey", "double", "--bank", bank).stdout
    assert "copy 1: 0/3 -> 3/3" in shown and "copy 4: 3/3 -> 0/3" in shown
    doubling_bank("7 * n", "n + 2")
    exam.grade()
    assert exam.scores() == {"1": "3", "2": "3", "3": "3", "4": "0"}


def test_a_question_whose_right_answer_was_not_offered_is_void(make_exam, doubling_bank):
    exam = make_exam("--bank", doubling_bank("3 * n", "n + 2"), "-n", 1)
    exam.grade(exam.table((1, "", exam.right(1))))
    result = exam.amend("rekey", "double", "--bank", doubling_bank("2 * n", "n + 2"))
    assert "1/1 -> 0/0" in result.stdout and "No printed option is right" in result.stderr


def test_an_unchanged_bank_rekeys_nothing_even_without_the_seed(make_exam):

    exam, bank = make_exam("-n", 120, "--calculator", "--copies", 2), open_bank()
    with open_gradebook(exam.folder) as book:
        questions = [each.question for copy in "12" for each in book.exam.copy(copy).items]
    assert len({each.template for each in questions}) > 30
    assert [each.template for each in questions if corrected_key(bank.find(each.template), replace(each, seed=5))] == []


def test_overrides(exam):
    exam.grade(exam.table((1, "", exam.right(1))))
    assert "10/10 -> 9.5/10" in exam.amend("override", 0.5, "--student", 429, "--question", "slot-2").stdout
    assert "missing -> 7/10" in exam.amend("override", 7, "--copy", 3).stdout
    for points in ("11", "nan"):
        with pytest.raises(UserError, match="from 0 to 10"):
            exam.amend("override", points, "--copy", 1)
    assert exam.scores() == {"1": "9.5", "3": "7"}


def test_an_option_that_looks_like_markup_is_printed_whole(make_exam, tmp_path):
    (tmp_path / "bank").mkdir()
    wrong = "".join(f"# Wrong: slip-{each}\nNot {each}\n" for each in "abc")
    text = f"---\nid: signs\n---\n# Question\nWhich?\n# Right: it\nS<F & P>0\n{wrong}"
    (tmp_path / "bank" / "signs.md").write_text(text, encoding="utf-8")
    exam = make_exam("--bank", tmp_path / "bank", "-n", 1)
    exam.grade(exam.table((1, "", {1: exam.wrong(1, 1)})))
    for name in ("exam.pdf", "feedback.pdf"):
        assert "S<F&P>0" in "".join(pypdf.PdfReader(exam.folder / name).pages[0].extract_text().split())


def test_key_letters_are_evenly_spread(make_exam, doubling_bank):
    exam = make_exam("--bank", doubling_bank("2 * n", "n + 2"), "-n", 40, "--copies", 10)
    letters = Counter(label for copy in exam.copies for label in exam.right(copy).values())
    assert all(70 < letters[label] < 130 for label in "ABCD")


def test_rekeying_a_concept_follows_its_statements_wording(make_exam, tmp_path):
    def write(right, wrong):
        others = "# Wrong: low\nThree\n# Wrong: high\nSix\n"
        text = f"---\nid: sum\n---\n# Question\nTwo and two?\n# Right: it\n{right}\n# Wrong: near\n{wrong}\n{others}"
        (tmp_path / "bank" / "sum.md").write_text(text, encoding="utf-8")

    (tmp_path / "bank").mkdir()
    write("Five", "Four")
    exam = make_exam("--bank", tmp_path / "bank", "-n", 1)
    exam.grade(
        exam.table((1, "", {1: next(o["label"] for o in exam.questions(1)[0]["options"] if o["text"] == "Four")}))
    )
    write("Four", "Five")
    assert "0/1 -> 1/1" in exam.amend("rekey", "sum", "--bank", tmp_path / "bank").stdout


def test_rekeying_needs_the_network_that_the_exam_was_about(make_exam):
    exam = make_exam("-n", 1, "--template", "network-part-shape", "--network", "alexnet")
    with pytest.raises(UserError, match="give the same again"):
        exam.amend("rekey", "slot-1")
    with pytest.raises(UserError, match="gives the key that was printed"):
        exam.amend("rekey", "slot-1", "--network", "alexnet")


def write_fixed(tmp_path, front, body):
    (tmp_path / "bank").mkdir(exist_ok=True)
    (tmp_path / "bank" / "fixed.md").write_text(f"---\nid: fixed\n{front}\n---\n{body}\n", encoding="utf-8")
    return tmp_path / "bank"


def test_a_bubbled_number_has_the_templates_tolerance(make_exam, tmp_path):
    bank = write_fixed(tmp_path, "given:\n  n: integer(10, 90)\nanswer: n\ntolerance: 0.5", "About {{ n }}?")
    exam = make_exam("--bank", bank, "-n", 1, "--copies", 3, "--form", "number")
    errors = {"1": 0.5, "2": -0.25, "3": 0.75}
    exam.grade(exam.table(*[(copy, "", {1: float(exam.right(copy)[1]) + off}) for copy, off in errors.items()]))
    assert exam.scores() == {"1": "1", "2": "1", "3": "0"}


@pytest.mark.parametrize(
    ("printed", "fixed"),
    [
        (("answer: false", "Whales are mammals."), ("answer: true", "Whales are mammals.")),
        (("shuffle: no", "Pick.\n- [ ] a\n- [x] b"), ("shuffle: no", "Pick.\n- [x] a\n- [ ] b")),
    ],
)
def test_a_fixed_question_can_be_rekeyed(make_exam, tmp_path, printed, fixed):
    exam = make_exam("--bank", write_fixed(tmp_path, *printed), "-n", 1)
    exam.grade(exam.table((1, "", {1: "A"})))
    assert exam.scores() == {"1": "0"}
    exam.amend("rekey", "fixed", "--bank", write_fixed(tmp_path, *fixed))
    assert exam.scores() == {"1": "1"}


def test_a_short_answer_in_a_table_scores_if_it_is_the_key_and_is_raised_if_not(make_exam, tmp_path):
    exam = make_exam("--bank", write_fixed(tmp_path, "answer: \"'Lima'\"", "Peru's capital?"), "--copies", 2)
    exam.grade(exam.table((1, "", {1: "Lima"}), (2, "", {1: "Quito"})))
    assert (exam.scores(), list(exam.review())) == ({"1": "1", "2": "pending"}, ["c2-q1"])


def test_rounding_does_not_bring_a_number_within_the_tolerance(make_exam, tmp_path):
    front = "given:\n  n: integer(10, 90)\nanswer: n\ndecimals: 1\ntolerance: 0.5"
    bank = write_fixed(tmp_path, front, "About {{ n }}?")
    exam = make_exam("--bank", bank, "-n", 1, "--copies", 2, "--form", "number")
    errors = {"1": 0.5, "2": 0.54}
    exam.grade(exam.table(*[(copy, "", {1: f"{float(exam.right(copy)[1]) + off:g}"}) for copy, off in errors.items()]))
    assert exam.scores() == {"1": "1", "2": "0"}


def test_a_rekey_with_more_decimals_than_were_printed_is_refused(make_exam, tmp_path):
    def bank(decimals):
        return write_fixed(tmp_path, f"given:\n  n: integer(1, 6)\nanswer: n / 7\ndecimals: {decimals}", "{{ n }}/7?")

    exam = make_exam("--bank", bank(1), "-n", 1, "--form", "number")
    exam.grade(exam.table((1, "", exam.right(1))))
    with pytest.raises(UserError, match="decimals: 1"):
        exam.amend("rekey", "fixed", "--bank", bank(3))
    assert exam.scores() == {"1": "1"}
