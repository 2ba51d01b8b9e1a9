"""The points for one answer, with no exam printed."""

import pytest
from made_up_questions import TEXTS, asked, graded, scored

from quizgen.exams.gradebook.amendments import Accept, Override, Rekey, Void
from quizgen.exams.keys import Key, read_number


@pytest.mark.parametrize(("response", "earned"), [("A", 6), ("B", -2), ("AB", -2), ("", 0)])
def test_a_penalty_spares_a_blank_and_never_takes_the_total_below_zero(response, earned):
    copy = scored(asked(penalty=2), response)
    assert (copy.answers[0].earned, copy.score, copy.maximum) == (earned, max(earned, 0), 6)
    assert (copy.answers[0].correct, copy.answers[0].blank) == (earned == 6, not response)


@pytest.mark.parametrize(
    ("response", "earned"), [("AB", 6), ("A", 3), ("ABC", 4), ("AC", 1), ("ACD", 0), ("ABCDE", 0), ("", 0)]
)
def test_partial_credit_is_the_share_of_rights_less_the_share_of_wrongs(response, earned):
    assert graded(asked("several", "AB", partial_credit=True), response).earned == earned
    assert graded(asked("several", "AB"), response).earned == (6 if response == "AB" else 0)


def test_picking_everything_earns_nothing_even_with_one_wrong_option():
    assert graded(asked("several", "ABCD", partial_credit=True), "ABCDE").earned == 0


@pytest.mark.parametrize(("response", "earned"), [("AB", 6), ("ABC", 6), ("AC", 4), ("ABD", 3)])
def test_an_accepted_option_counts_against_nobody(response, earned):
    assert graded(asked("several", "AB", partial_credit=True), response, Accept((1,), "slip-C")).earned == earned


def test_two_marks_show_mistakes_only_where_several_were_asked_for():
    assert graded(asked(), "B").explanations == (("slip-B",),)
    assert graded(asked(), "BC").explanations == ()
    assert graded(asked("several"), "BC").explanations == (("slip-B",), ("slip-C",))


@pytest.mark.parametrize(("response", "earned", "correct"), [("6", 6, True), ("1.5", 1.5, False), ("", 0, False)])
def test_a_written_answer_earns_what_its_marker_gave(response, earned, correct):
    answer = graded(asked("written", penalty=2), response)
    assert (answer.earned, answer.correct, answer.response) == (earned, correct, "")


def test_a_written_answer_worth_nothing_is_not_taken_as_right():
    assert not graded(asked("written", points=0), "0").correct


@pytest.mark.parametrize(
    ("accept", "rights"),
    [
        (Accept((1,), "slip-D"), "AD"),
        (Accept((1,), "1200"), "AB"),
        (Accept((1,), " TWO"), "AC"),
        (Accept((1,), "e", copy="1"), "AE"),
        (Accept((1,), "e"), "A"),
        (Accept((1,), "40", copy="2"), "A"),
        (Accept((2,), "40"), "A"),
    ],
)
def test_an_option_is_accepted_by_mistake_number_text_or_letter(accept, rights):
    answers = {label: graded(asked(), label, accept) for label in TEXTS}
    assert "".join(label for label, answer in answers.items() if answer.correct) == rights
    assert (answers["A"].key, answers["A"].amended) == (tuple(rights), rights != "A")
    assert set(answers["A"].exposed) == {f"slip-{label}" for label in TEXTS if label not in rights}


@pytest.mark.parametrize(("accepted", "right"), [("2.5", "5/2"), ("doubled", "20"), ("many", None)])
def test_a_number_is_accepted_by_value_or_mistake(accepted, right):
    for response in ("5/2", "20", "10"):
        assert graded(asked("number"), response, Accept((1,), accepted)).correct == (response in (right, "10"))


def test_a_number_is_rounded_and_matched_as_a_typed_one_is():
    assert [graded(asked("number", decimals=0), each).correct for each in ("9.5", "10.5")] == [True, False]
    near = asked("number", tolerance="1/2", accepted=("30",))
    assert [graded(near, each).correct for each in ("10.5", "10.6", "29.5")] == [True, False, True]
    assert graded(near, "20.5").explanations == (("doubled",),)
    assert [read_number(text) for text in ("2.5", "1,250", "x")] == [2.5, None, None]


def test_a_later_rekey_replaces_an_earlier_one():
    to_b, unchanged = Rekey((1,), {"1": {1: Key("1,200", None, ("B",), {})}}), Rekey((1,), {})
    answer = graded(asked(), "B", to_b)
    assert (answer.correct, answer.rekeyed, answer.amended, answer.overridden) == (True, True, True, False)
    assert graded(asked(), "A", to_b, unchanged).correct


def test_voids_and_overrides():
    void = scored(asked(penalty=2), "B", Void((1,)))
    assert (void.maximum, void.answers[0].earned, void.answers[0].possible, void.answers[0].voided) == (0, 0, 0, True)
    one, total = scored(asked(), "B", Override((1,), "1", 2.5)), scored(asked(), "B", Override((), "1", 4))
    assert (one.score, one.overridden, one.answers[0].overridden, one.answers[0].amended) == (2.5, False, True, True)
    assert (total.score, total.overridden, total.answers[0].overridden) == (4, True, False)
    assert scored(asked(), "A", Override((), "2", 4)).score == 6


def test_the_response_is_kept_as_the_student_would_read_it():
    assert [graded(asked("several"), "AC").response, graded(asked("number"), "12").response] == ["A, C", "12"]
