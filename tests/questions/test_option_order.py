import json

import pytest

from quizgen.app.banks import open_bank
from quizgen.questions.build import build_question

REFERRING = [
    *(
        "Both A and B",
        "A & C",
        "a or b",
        "(a) and (b)",
        "A, B",
        "A+B",
        "B only",
        "Only C",
        "Same as B",
        "AB",
        "A and B.",
    ),
    *(
        "1 and 3",
        "1, 2",
        "Only 2",
        "I and II",
        "i, ii and iii",
        "1-3",
        "Option 2",
        "Neither A nor B",
        "**A** and **B**",
    ),
    *(
        "All of the above",
        "None of these",
        "All the above",
        "neither",
        "Both",
        "Both are correct",
        "All answers are right",
    ),
    *(
        "The first two",
        "The first and third",
        "The last option",
        "Only the second",
        "Any of them",
        "The previous answer",
    ),
    *("أ و ب", "أ وب", "(أ) و(ج)", "أ، ب", "أ + ب", "١ و ٣", "جميع ما سبق", "كل ما ذُكر", "لا شيء مما سبق", "كلاهما"),
    *("الأول والثاني", "الخيار الأول", "جميع الإجابات صحيحة", "ب فقط", "A و B", "Todas las anteriores"),
]
REFERRING += ["A and also B", "Sowohl A als auch B", "A和B", "А и Б", "الف و ب", "Α και Β", "甲和乙", "①②", "1 sowie 3"]
REFERRING += ["All are fruits", "Plum and the one after it", "ما سبق", "以上都是", "Все перечисленные", "Semua benar"]
ORDINARY = ["A cat", "Vitamin C", "3", "2.5", "1,200", "1/16", "First World War", "All mammals have fur", "قط أو كلب"]
ORDINARY += ["Above 100 °C", "It's a trap", "f(a)", "طبقة التجميع"]


def template(folder, last="Kale", stem="Which?", feedback="No.", more=""):
    options = f"- [ ] Plum\n  > {feedback}\n- [ ] Pear\n- [ ] Leek\n- [ ] Fig\n- [x] {last}\n"
    (folder / "q.md").write_text(f"---\nid: q\n---\n{stem}\n\n{options}{more}", encoding="utf-8")
    return open_bank([folder]).templates[0]


def keeps_order(template, lang="en"):
    questions = [build_question(template, seed, lang, options=3) for seed in range(6)]
    return all(
        len(each.options) == 5 and each.answer.right_option.label == "E" and not each.answer.shuffled
        for each in questions
    )


@pytest.mark.parametrize("option", REFERRING + ORDINARY)
def test_only_options_that_refer_to_others_keep_their_order_and_number(tmp_path, option):
    assert keeps_order(template(tmp_path, option)) == (option in REFERRING)


@pytest.mark.parametrize(
    ("prose", "refers"),
    [
        *[(each, True) for each in ("If unsure, pick E.", "The answer is b.", "A is a fruit.", "See the last option.")],
        *[(each, True) for each in ("الإجابة الصحيحة هي (ب)", "Not (c).", "Option 2 is close.")],
        *[(each, False) for each in ("A plum is which?", "Which of the following is a leaf?", "Which boils at 5 °C?")],
        ("أي مما يلي نبات أو ثمرة؟", False),
    ],
)
def test_a_stem_or_feedback_may_name_an_option(tmp_path, prose, refers):
    assert keeps_order(template(tmp_path, stem=prose)) == keeps_order(template(tmp_path, feedback=prose)) == refers


def test_one_language_keeps_the_order_of_both(tmp_path):
    both = template(
        tmp_path, more="\n## ar\nأيها؟\n\n- [ ] برقوق\n- [ ] كمثرى\n- [ ] كراث\n- [ ] تين\n- [x] جميع ما سبق\n"
    )
    assert keeps_order(both, "en") and keeps_order(both, "ar")


def test_none_of_the_above_comes_last_in_a_pool(tmp_path):
    wrong = "".join(f"# Wrong: w{each}\n{each}\n" for each in ("Tin", "Zinc", "Lead"))
    (tmp_path / "q.md").write_text(f"---\nid: q\n---\nA gas?\n# Right: r\nNone of the above\n{wrong}", encoding="utf-8")
    [pool] = open_bank([tmp_path]).templates
    assert {build_question(pool, seed).answer.right_option.label for seed in range(8)} == {"D"}


def test_a_pool_with_both_a_and_b_keeps_its_order_and_check_says_so(quizgen, tmp_path):
    wrong = "".join(f"# Wrong: w{each}\n{each}\n" for each in ("Plum", "Pear", "Leek", "Fig"))
    (tmp_path / "q.md").write_text(f"---\nid: q\n---\nWhich?\n{wrong}# Right: r\nBoth A and B\n", encoding="utf-8")
    assert keeps_order(open_bank([tmp_path]).templates[0])
    assert "their order" in quizgen("bank", "check", "q.md").stdout


def test_every_copy_of_an_exam_keeps_them(quizgen, tmp_path):
    (tmp_path / "bank").mkdir()
    template(tmp_path / "bank", "Both A and B")
    quizgen("exam", "--bank", "bank", "--copies", 3, "--options", 2, "--out", "exam")
    for copy in json.loads((tmp_path / "exam/manifest.json").read_text(encoding="utf-8"))["copies"]:
        [question] = copy["questions"]
        assert [each["text"] for each in question["options"]] == ["Plum", "Pear", "Leek", "Fig", "Both A and B"]
