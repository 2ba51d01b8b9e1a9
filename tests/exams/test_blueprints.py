import re
from collections import Counter
from fractions import Fraction

import pypdfium2 as pdfium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizgen.app.banks import open_bank
from quizgen.exams.manifest import read_manifest
from quizgen.exams.paper import Recipient
from quizgen.exams.set.blueprint import Blueprint, Section
from quizgen.exams.set.blueprint_file import SCAFFOLD, read_blueprint, write_scaffold
from quizgen.exams.set.blueprint_keys import overridden
from quizgen.exams.set.copies import draw_copy
from quizgen.exams.set.plan import plan_exam
from quizgen.model.errors import UserError

ROSTER = "ID,Name,Email,Language,Large print\n007,Zoë Muñoz,zoe@example.edu,,\n008,Zoë Muñoz,,ar,\n009,../A: B?,,,yes\n"


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "exam.toml").write_bytes(text.encode(encoding))
    return read_blueprint(tmp_path / "exam.toml")


def planned(**flags):
    return plan_exam(overridden(Blueprint(), **{"seed": 3} | flags))[0]


def templates_of(**flags):
    return [slot.template for slot in planned(**flags).outline.slots]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory, print_exam):
    folder = tmp_path_factory.mktemp("mixed")
    write_scaffold(folder / "exam.toml")
    return print_exam(folder, read_blueprint(folder / "exam.toml"), copies=6, seed=11, penalty=0.25)


def test_every_copy_has_the_same_form_at_each_number_and_the_same_template_in_each_slot(mixed):
    expected = [("single", 1, 0.25)] * 8 + [("several", 2, 0.25)] * 2 + [("number", 2, 0.25)] * 2 + [("written", 4, 0)]
    for copy in mixed.copies:
        assert [(each.form, each.points, each.penalty) for each in copy.questions] == expected
        assert [each.partial_credit for each in copy.questions] == [form == "several" for form, *_ in expected]
        assert sorted(each.slot for each in copy.questions) == list(range(1, 14))
    assert len({(each.slot, each.template) for copy in mixed.copies for each in copy.questions}) == 13
    assert len({each.template for each in mixed.copies[0].questions}) == 13
    assert len({tuple(each.slot for each in copy.questions) for copy in mixed.copies}) == 6


def test_every_key_can_be_bubbled(mixed):
    for copy in mixed.copies:
        assert len(copy.sheet_pages) == mixed.sheet_plan.sheets
        for number, question in enumerate(copy.questions, 1):
            labels = [bubble.label for bubble in mixed.bubbles if bubble.question == number]
            assert labels == [option.label for option in question.options]
            if question.form == "number":
                powers = {digit.power for digit in mixed.sheet_plan.digits if digit.question == number}
                assert {None, -2, 4} <= powers
                assert abs(Fraction(question.number)) < 10 ** (max(powers - {None}) + 1)


def test_questions_without_options_keep_their_wrong_answers(mixed):
    typed = [each for copy in mixed.copies for each in copy.questions if not each.options]
    assert len(typed) == 18
    for question in typed:
        assert question.wrong_answers
        for wrong in question.wrong_answers:
            assert wrong.text != question.answer
            assert all(mixed.mistake(question, each).id == each for way in wrong.explanations for each in way)


def test_a_numeric_key_is_right_and_the_grid_does_not_depend_on_it(tmp_path, tiny_bank, print_exam):
    manifest = print_exam(tmp_path / "exam", questions=1, copies=3, form="number", banks=[str(tiny_bank)], seed=2)
    keys = {copy.questions[0].prompt: copy.questions[0].number for copy in manifest.copies}
    assert keys == {f"What is twice {n}?": str(2 * n) for n in (5, 7, 9)}
    grids = {planned(form="number", templates=["conv-macs"], questions=1, seed=seed).outline.grid for seed in range(4)}
    assert len(grids) == 1


def test_a_roster_gives_named_copies_spares_and_safe_files(quizgen, tmp_path):
    (tmp_path / "class.csv").write_text(ROSTER, encoding="utf-8")
    quizgen("exam", "-n", 3, "--roster", "class.csv", "--spares", 1, "--per-student", "--out", "exam")
    manifest = read_manifest(tmp_path / "exam" / "manifest.json")
    assert [(copy.student and copy.student.id, copy.lang, copy.large_print) for copy in manifest.copies] == [
        ("007", "en", False),
        ("008", "ar", False),
        ("009", "en", True),
        (None, "en", False),
    ]
    assert manifest.copies[0].student.email == "zoe@example.edu"
    assert {each.lang for each in manifest.copies[1].questions} == {"ar"}
    assert {digit.power for digit in manifest.sheet_plan.id_grid} == {0, 1, 2}
    files = sorted((tmp_path / "exam" / "exam-copies").iterdir())
    assert [file.name for file in files] == ["1-007-Zoë-Muñoz.pdf", "2-008-Zoë-Muñoz.pdf", "3-009-A-B.pdf", "4.pdf"]
    for file, copy in zip(files, manifest.copies, strict=True):
        assert len(pdfium.PdfDocument(file.read_bytes())) == len(copy.pages)


def test_a_translation_is_not_a_different_copy(tmp_path, tiny_bank, print_exam):
    template = next(tiny_bank.rglob("double.md"))
    text = template.read_text(encoding="utf-8").replace("# Solution", "## ar\nما ضعف {{ n }}؟\n# Solution")
    template.write_text(text, encoding="utf-8")
    (tmp_path / "class.csv").write_text(ROSTER, encoding="utf-8")
    with pytest.raises(UserError, match="Only 3 different copies"):
        print_exam(tmp_path / "exam", questions=1, roster=str(tmp_path / "class.csv"), spares=1, banks=[str(tiny_bank)])


@pytest.mark.parametrize(("form", "questions"), [("single", 95), ("several", 18), ("number", 40)])
def test_both_languages_of_a_copy_have_the_same_key(form, questions):
    plan = planned(form=form, questions=questions)
    for item in draw_copy(plan.outline, plan.slot_templates, Recipient(1, lang="en+ar"), 5).items:
        english, arabic = item.question, item.translation
        assert (english.lang, arabic.lang) == ("en", "ar")
        assert english.given == arabic.given
        assert [(each.correct, each.explanations) for each in english.options] == [
            (each.correct, each.explanations) for each in arabic.options
        ]
        assert english.options or english.answer == arabic.answer


def test_the_exam_id_changes_with_the_seed_the_settings_and_the_bank(tiny_bank):
    flags = {"banks": [str(tiny_bank)], "questions": 1}
    ids = [planned(**flags | change).cover.exam_id for change in ({}, {"seed": 4}, {"options": 3})]
    assert planned(**flags, solutions=True).cover.exam_id == ids[0]
    template = next(tiny_bank.rglob("double.md"))
    template.write_text(template.read_text(encoding="utf-8").replace("5, 7", "6, 7"), encoding="utf-8")
    assert len({*ids, planned(**flags).cover.exam_id}) == 4


def test_calculator_templates_are_left_out_unless_allowed_or_named():
    assert "network-part-macs" not in templates_of(topics=["networks"], questions=4)
    assert "network-part-macs" in templates_of(topics=["networks"], questions=4, calculator=True)
    assert "network-part-macs" in templates_of(topics=["pooling"], templates=["network-part-macs"], questions=2)


def test_difficulty_narrows_the_choice():
    bank = open_bank()
    assert {bank.find(name).difficulty for name in templates_of(difficulty=[3])} == {3}


def test_templates_with_too_few_wrong_answers_are_left_out(tmp_path, print_exam):
    manifest = print_exam(tmp_path, topics=["checking"], questions=4, options=5, seed=1)
    assert Counter(len(each.options) for each in manifest.copies[0].questions) == {5: 4}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"templates": ["check-shape-table"], "options": 5}, "'check-shape-table': too few wrong answers for 5"),
        ({"templates": ["pool-output-shape"], "form": "number"}, "'pool-output-shape': the answer is not a number"),
        ({"topics": ["history"], "form": "written"}, "needs 10 questions and is 10 short.\n.*only by choosing"),
        ({"form": "several", "options": 2}, "needs 3 options or more"),
        ({"topics": ["networks"], "difficulty": [1]}, "not of difficulty 1"),
    ],
)
def test_what_is_short_is_named(flags, message):
    with pytest.raises(UserError, match=message):
        planned(**flags)


def test_sections_share_a_templates_few_questions(tiny_bank):
    sections = (Section(questions=2), Section(title="More", questions=2))
    with pytest.raises(UserError, match=r"Section 2 \(More\) needs 2 questions and is 1 short"):
        plan_exam(Blueprint(banks=(str(tiny_bank),), sections=sections))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_blueprint_as_people_write_it(tmp_path, encoding):
    text = (
        'title = "Contrôle"\r\ndate = 2027-03-14\r\nduration = 90\r\npaper = "A4"\r\nroster = "class.csv"\r\n'
        'points = 2\r\n[[section]]\r\ntopics = "pooling"\r\ndifficulty = 1\r\n[[section]]\r\npoints = 0.5\r\n'
    )
    assert read(tmp_path, text, encoding) == Blueprint(
        title="Contrôle",
        date="2027-03-14",
        duration="90 min",
        roster=str(tmp_path / "class.csv"),
        sections=(Section(topics=("pooling",), difficulty=(1,), points=2), Section(points=0.5)),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('titel = "x"', "no key 'titel'. Did you mean 'title'?"),
        ("[[sections]]", "Did you mean 'section'?"),
        ("[[section]]\n[[section]]\npionts = 2", "section 2: there is no key 'pionts'. Did you mean 'points'?"),
        ('questions = "ten"', "'questions' takes a number from 1 to 500, without decimals, not 'ten'"),
        ("penalty = -0.25", "without a minus sign"),
        ("points = nan", "'points' takes a number above 0"),
        ('form = "essay"', '"number", "boxes", "parts" or "written", not \'essay\''),
        ("[[section]]\ncopies = 3", "Move it above the first [[section]]"),
        ("questions = 5\n[[section]]\n[[section]]", "give 'questions' in each"),
        ("# nothing", "sets nothing"),
        ("section = 3", "[[section]]"),
        ("\ntitle = “Quiz”", "line 2"),
    ],
)
def test_a_typo_is_named(tmp_path, text, message):
    with pytest.raises(UserError, match=re.escape(message)):
        read(tmp_path, text)


def test_flags_override_the_blueprint(tmp_path):
    blueprint = read(tmp_path, 'roster = "a.csv"\nspares = 2\nsolutions = true\n[[section]]\ntemplates = ["a"]')
    changed = overridden(blueprint, copies=3, solutions=False, topics=["pooling"], title=None)
    assert changed == Blueprint(copies=3, sections=(Section(topics=("pooling",)),))


@settings(derandomize=True, max_examples=40)
@given(st.lists(st.integers(1, 30), min_size=1, max_size=6), st.integers(1, 3))
def test_more_questions_are_shared_in_proportion(sizes, factor):
    blueprint = Blueprint(sections=tuple(Section(questions=size) for size in sizes))
    scaled = overridden(blueprint, questions=min(500, factor * sum(sizes)))
    assert [section.questions for section in scaled.sections] == [factor * size for size in sizes]


def test_the_scaffold_is_never_overwritten_and_its_comments_are_real_keys(quizgen, tmp_path):
    (tmp_path / "mine.toml").write_text("# mine", encoding="utf-8")
    assert "never overwritten" in quizgen("blueprint", "mine.toml", status=1).stderr
    assert (tmp_path / "mine.toml").read_text(encoding="utf-8") == "# mine"
    uncommented = re.sub(r"(?m)^# (?=\w+ = )", "", SCAFFOLD.replace("copies = 2", ""))
    assert read(tmp_path, uncommented).spares == 3
