from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.answers.choice import ChoiceAnswer
from quizgen.answers.kinds import kind_for
from quizgen.answers.several import SeveralAnswer
from quizgen.model.answer import AnswerSettings, Option, Unreadable
from quizgen.model.content import plain_spans, value_block
from quizgen.model.marking import mark
from quizgen.model.question import Part, Question
from quizgen.model.records import key_text
from quizgen.model.values import Chain, Labels, Shape, format_value, grid_of, round_half_up, scientific

SHAPE = Shape((27, 27, 96))
MAXIMA = grid_of([[6, 8], [3, 4]])
MEANS = grid_of([[Fraction(13, 4), Fraction(21, 4)], [2, 2]])
CHAIN = Chain((64, 62, 60, 30))


def asking(answer):
    fields = dict.fromkeys(("template", "skill", "topic"), "t")
    return Question(
        **fields, lang="en", seed=0, given={}, prompt=(), solution=(), parts=(Part(answer=answer),), mistakes={}
    )


def question(key, *wrong, choice=False, accepted=(), **settings):
    explained = {value: ((f"slip-{index}",),) for index, value in enumerate(wrong)}
    answer = kind_for(key).computed(key, accepted, explained, AnswerSettings(**settings))
    if choice:
        answer = ChoiceAnswer.among(answer, {value: value_block(value) for value in (key, *wrong)[:4]})
    return asking(answer)


def value_of(asked, text):
    return mark(asked, text).parts[0].value


@pytest.mark.parametrize(
    ("answer", "spellings"),
    [
        (SHAPE, ["27x27x96", "27 × 27 × 96", "(27, 27, 96)", "27*27*96", "27X27X96", "[27,27,96]", "27 27 96"]),
        (SHAPE, ["٢٧×٢٧×٩٦", " 27 by 27 by 96 ", "\u206627 × 27 × 96\u2069"]),
        (
            802816,
            ["802816", "802,816", "802 816", "802\u202f816", "٨٠٢٨١٦", "٨٠٢٬٨١٦", "۸۰۲۸۱۶", "802816.0", "= 802816."],
        ),
        (3211264, ["3,211,264", "3.211.264", "3'211'264", "32,11,264", "3.211264e6"]),
        (Fraction(13, 4), ["3.25", "13/4", "3,25", "3.250", "٣٫٢٥", "3 1/4", "3¼", "26 / 8", "+3.25"]),
        (-3, ["-3", "−3", "- 3"]),
        (
            MAXIMA,
            ["6 8; 3 4", "6 8 3 4", "[[6,8],[3,4]]", "6,8;3,4", "6,8,3,4", "6, 8 | 3, 4", "6 8 / 3 4", "[6 8; 3 4]"],
        ),
        (MAXIMA, ["(6, 8), (3, 4)", "٦ ٨؛ ٣ ٤", "6 8\n3 4", "6;8;3;4", "6,8 3,4", "6 8; 3 4;"]),
        (MEANS, ["3.25 5.25; 2 2", "3,25 5,25; 2 2", "13/4 21/4 2 2", "[[3.25,5.25],[2,2]]", "3,25; 5,25; 2; 2"]),
        (CHAIN, ["64→62→60→30", "64 -> 62 -> 60 -> 30", "64, 62, 60, 30", "64 62 60 30", "64,62,60,30"]),
    ],
)
def test_answers_are_read_as_people_type_them(answer, spellings):
    assert [text for text in spellings if not mark(question(answer), text).correct] == []


@pytest.mark.parametrize("text", ["75", "75%", "75 %", "٧٥٪", "%75", "75.0"])
def test_the_percent_sign_is_optional(text):
    assert mark(question(75, unit="%"), text).correct


@pytest.mark.parametrize(
    ("asked", "text"),
    [
        *((question(27), text) for text in ["", "twenty", "27x27", "1/0", "2 7", "27 or 28", "9" * 5000, "1e9999"]),
        (question(1216), "1.216"),
        (question(Fraction(1216, 1000), 1216), "1,216"),
        (question(75, unit="%"), "0.75"),
        (question(75, unit="%"), "3/4"),
        (question(Fraction(2, 3)), "0.67"),
        (question(SHAPE), "27"),
        (question(SHAPE), "96x27x27"),
        (question(MAXIMA), "6 8 3"),
        (question(MAXIMA), "6 8; 3"),
        (question(CHAIN), "62 60 30"),
        (question(5, 6, 7, 8, choice=True), "E"),
        (question(5, 6, 7, 8, choice=True), "2"),
    ],
)
def test_doubtful_answers_are_asked_again(asked, text):
    with pytest.raises(Unreadable):
        mark(asked, text)


@pytest.mark.parametrize(
    ("asked", "text", "mistakes"),
    [
        (question(1216, 1200), "1,200", ("slip-0",)),
        (question(1216, 1200), "1,234", ()),
        (question(2, 2000), "2,000", ("slip-0",)),
        (question(SHAPE, Shape((26, 26, 96))), "26x26x96", ("slip-0",)),
        (question(MAXIMA, grid_of([[1, 2, 3]] * 3)), "1 2 3 1 2 3 1 2 3", ("slip-0",)),
        (question(MAXIMA), "6 3; 8 4", ()),
        (question(5, 6, 7, 8, choice=True), "c)", ("slip-1",)),
        (question(5, 6, 7, 8, choice=True), "ب", ("slip-0",)),
        (question(5, 6, 7, 8, choice=True), "8", ("slip-2",)),
        (question(5, 6, 7, 8, 9, choice=True), "9", ("slip-3",)),
        (question(5, 6, 7, 8, choice=True), "999", ()),
    ],
)
def test_wrong_answers_are_named_where_a_mistake_gives_them(asked, text, mistakes):
    verdict = mark(asked, text)
    assert (verdict.correct, verdict.mistakes) == (False, mistakes)


def test_more_decimals_than_asked_for_are_rounded():
    asked = question(Fraction(889, 10), decimals=1)
    assert [mark(asked, text).correct for text in ("88.89", "800/9", "88.8")] == [True, True, False]


def test_halves_round_away_from_zero():
    assert [round_half_up(Fraction(n, 2)) for n in (1, 3, 5, -5)] == [1, 2, 3, -3]


numbers = st.integers(-(10**12), 10**12) | st.fractions(-(10**6), 10**6, max_denominator=64)
values = st.one_of(
    numbers,
    st.lists(st.integers(1, 5000), min_size=1, max_size=4).map(lambda dims: Shape(tuple(dims))),
    st.lists(numbers, min_size=1, max_size=8).map(lambda items: Chain(tuple(items))),
    st.integers(1, 4)
    .flatmap(lambda width: st.lists(st.lists(numbers, min_size=width, max_size=width), min_size=1, max_size=4))
    .map(grid_of),
)


@given(values)
def test_every_printed_key_is_accepted(value):
    assert mark(question(value), key_text(question(value))).correct
    assert mark(question(value), format_value(value)).correct


@given(st.integers(0, 10**9), st.integers(0, 10**9))
def test_only_the_key_is_accepted(key, typed):
    assert mark(question(key), str(typed)).correct == (key == typed)


@given(values, st.text("0123456789 ,.;x/-[]()%e٣²½\n") | st.text())
def test_any_text_is_marked_or_asked_again(value, text):
    try:
        verdict = mark(question(value), text)
    except Unreadable as unreadable:
        assert unreadable.advice
    else:
        assert verdict.correct == (verdict.parts[0].value == value)


@pytest.mark.parametrize(("text", "is_rounding"), [("0.3", True), ("0.34", True), ("0.32", False), ("0", False)])
def test_only_a_rounding_of_an_endless_decimal_is_asked_again(text, is_rounding):
    asked = question(Fraction(1, 3))
    if is_rounding:
        with pytest.raises(Unreadable, match="exact"):
            mark(asked, text)
    else:
        assert not mark(asked, text).correct


def test_a_digit_is_doubted_only_where_it_could_number_an_option():
    asked = question(10, 20, 30, 40, choice=True)
    assert [value_of(asked, text) for text in ("0", "5")] == [0, 5]
    for text in ("1", "4"):
        with pytest.raises(Unreadable, match="A to D"):
            mark(asked, text)


def test_typed_rows_show_a_grids_size_and_a_single_line_does_not():
    key = grid_of([[1, 2, 3], [4, 5, 6]])
    assert value_of(question(key), "1 2; 3 4; 5 6") == grid_of([[1, 2], [3, 4], [5, 6]])
    assert value_of(question(MAXIMA), "1 2 3; 4 5 6") == key
    assert mark(question(key), "1 2 3 4 5 6").correct
    assert value_of(question(key), "1 2 3 4") == grid_of([[1, 2], [3, 4]])
    with pytest.raises(Unreadable):
        mark(question(key), "1")


@pytest.mark.parametrize(("text", "correct"), [("9.7", True), ("9.9", True), ("9.69", False), ("9.91", False)])
def test_a_tolerance_includes_both_its_ends(text, correct):
    assert mark(question(Fraction(49, 5), tolerance=Fraction(1, 10)), text).correct == correct


@pytest.mark.parametrize(
    ("answer", "hint"),
    [
        (SHAPE, "as height x width x channels."),
        (Shape((3, 4)), "as height x width."),
        (CHAIN, "4 numbers"),
        (MAXIMA, "row by row"),
    ],
)
def test_the_hint_fits_the_answer(answer, hint):
    assert hint in plain_spans(question(answer).answer.directions("en"))


def test_rounding_to_hundreds_and_units_as_people_write_them():
    assert [round_half_up(number, -2) for number in (1249, 1250, -1250)] == [1200, 1300, -1300]
    assert [format_value(1200, unit) for unit in ("", "%", "cm")] == ["1,200", "1,200%", "1,200 cm"]


def test_several_letters_must_each_be_an_option_and_come_once():
    asked = asking(SeveralAnswer.of(Option(label, label, value_block(label), label in "AC") for label in "ABCD"))
    assert mark(asked, "c and a").correct
    assert value_of(asked, "abcd") == Labels(tuple("ABCD"))
    for text in ("", "aa", "ae"):
        with pytest.raises(Unreadable, match="every right option"):
            mark(asked, text)


def test_a_shape_that_no_mistake_gives_is_simply_wrong():
    assert not mark(question(SHAPE), "5x5x5").correct
    assert not mark(question(Shape((3, 4))), "4x3").correct


def test_of_two_readings_the_one_that_means_something_counts():
    assert mark(question(7, Fraction(13, 4)), "3,250").mistakes == ("slip-0",)


def test_zero_needs_no_percent_sign():
    assert value_of(question(75, unit="%"), "0") == 0


def test_any_word_is_an_answer_except_to_true_or_false():
    assert not mark(question("Paris", accepted=("Lutetia",)), "Rome").correct
    with pytest.raises(Unreadable, match="Type an answer"):
        mark(question(True), "maybe")


def test_powers_of_ten_start_at_sixteen_digits_and_hold_ten_figures():
    numbers = (10**15 - 10**5, 10**15, 1234567891 * 10**9, 12345678912 * 10**9)
    assert [scientific(each) for each in numbers] == [None, "1 × 10¹⁵", "1.234567891 × 10¹⁸", None]


@pytest.mark.parametrize("rows", [[[6, 8, 3, 4]], [[6], [8], [3], [4]], [[6, 8]], [[6]]])
def test_a_grid_with_bracketed_rows_is_taken_at_its_own_size(rows):
    verdict = mark(question(MAXIMA), str(rows))
    assert (verdict.correct, verdict.parts[0].value) == (False, grid_of(rows))


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        ("مُعَلِّم", "معلم"),
        ("معلم", "مُعَلِّم"),
        ("مُعَلِّم", "معلّم"),
        ("معلم", "معـــلم"),
        ("أحمد", "احمد"),
        ("الإسكندرية", "الاسكندريه"),
        ("مستشفى", "مستشفي"),
        ("مسؤول", "مسئول"),
        ("كيمياء", "کیمیاء"),
    ],
)
def test_ordinary_arabic_spellings_of_one_word_are_equal(key, typed):
    assert mark(question(key), typed).correct


def test_arabic_words_that_differ_in_their_marks_stay_apart():
    assert not mark(question("مُعَلِّم"), "مُعَلَّم").correct
    assert not mark(question("معلم"), "عالم").correct
    asked = question("عِلْم", "عَلَم")
    assert mark(asked, "عَلم").mistakes == ("slip-0",)
    assert mark(question("على", "علي"), "علي").mistakes == ("slip-0",)
    with pytest.raises(Unreadable, match="vowel marks"):
        mark(asked, "علم")
