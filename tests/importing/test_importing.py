import base64
import csv
import io
import json
import re
from contextlib import suppress
from datetime import date
from fractions import Fraction
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from PIL import Image

from quizgen.app.banks import open_bank
from quizgen.model.content import BOLD, MATHS, Bullets, Code, Equation, Table, images_in, plain_text
from quizgen.model.errors import UserError
from quizgen.model.marking import mark
from quizgen.questions.build import build_question

fuzz = settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
TRUE = '<answer fraction="100"><text>true</text></answer>'


def xml(wording="Is it?", rest=TRUE, kind="truefalse", files="", markup="html"):
    text = f'<questiontext format="{markup}"><text>{escape(wording)}</text>{files}</questiontext>'
    return f'<question type="{kind}">{text}{rest}</question>\n'


def answer(text, fraction=100, rest=""):
    return f'<answer fraction="{fraction}"><text>{escape(text)}</text>{rest}</answer>'


def keys(question):
    return sorted(plain_text([each.content]) for each in question.options if each.correct) or [question.answer.key]


@pytest.mark.parametrize(
    ("gift", "rights", "wrongs"),
    [
        ("{#1..2}", ["1", "2", "1.3"], ["0.99", "2.01"]),
        ("{#-5:0.5}", ["-5.5", "-4.5"], ["5", "-5.6"]),
        ("{#=2:0.1 =-2:0.1 =%50%7#Near}", ["2.1", "-1.9"], ["0", "7"]),
        ("{#=10:0 =10:2}", ["8", "12"], ["13"]),
        ("{#6.67E-10}", ["6.67e-10", "6.67 x 10^-10"], ["0", "6.7e-10", "6.67e-11"]),
        ("{#6.626E-34:1E-36}", ["6.63e-34"], ["0", "6.7e-34"]),
        ("{#9.1093837015e-31:1e-33}", ["9.11e-31"], ["9.2e-31"]),
        ("{#-1.6 × 10⁻¹⁹}", ["-1.6e-19"], ["1.6e-19"]),
        ("{#1e-12..3e-12}", ["1e-12", "3e-12"], ["4e-12"]),
        ("{#6.022E+23:1E+21}", ["6.02e23"], ["6e22"]),
        ("{#1,200.5}", ["1200.5"], ["1.2"]),
        ("{#1.5e3}", ["1500"], ["1.5"]),
        ("{#3.14159265358979:0.01}", ["3.14"], ["3.13"]),
        ("{=*photo* =light}", ["photosynthesis", "Light"], ["dark"]),
        (r"{=2\*3}", ["2*3"], ["2x3"]),
        ('{=true =pi =1+1 =007 =the answer =it\'s: "x"}', ["true", "pi", "1+1", "007", 'it\'s: "x"'], ["2", "7"]),
        ("{=%0%the answer#No =yes}", ["yes"], ["the answer"]),
    ],
)
def test_typed_answers(bring, gift, rights, wrongs):
    [(_, question)] = bring(f"What? {gift}")
    assert [typed for typed in rights + wrongs if mark(question, typed).correct] == rights


def test_options_filled_in_around_a_number_lie_outside_its_tolerance(bring):
    [(_, question)] = bring("Year? {#1822:5}", options=4)
    assert [each.value for each in question.options if abs(each.value - 1822) <= 5] == [1822]


def test_units_and_case(bring):
    unit = "<unit><multiplier>{}</multiplier><unit_name>{}</unit_name></unit>".format
    units = f"<units>{unit(1, 'm')}{unit(100, 'cm')}</units>"
    (outcome, length), (_, symbol) = bring(
        xml(kind="numerical", rest=answer("2.5", rest="<tolerance>0.1</tolerance>") + units)
        + xml(kind="shortanswer", rest=answer("Co") + "<usecase>1</usecase>")
    )
    assert mark(length, "2.6 m").correct and "'cm'" in str(outcome.notes[0])
    assert mark(symbol, "Co").correct and not mark(symbol, "CO").correct


def test_either_of_two_right_options_is_not_both(bring):
    [(outcome, question)] = bring("Even? {=2 =4 ~3 ~5}")
    assert keys(question) in (["2"], ["4"]) and "one of them" in str(outcome.notes[0])


@pytest.mark.parametrize(
    ("broken", "reason"),
    [
        ("Sum? {\n~3 #since 2+2=4\n=4\n}", "starts another right answer"),
        ("One {T}\nTwo {F}", "blank lines"),
        ("Open {=a ~b", "exactly one"),
        ("None {~a ~b}", "full marks"),
        ("Twice {=a ~a}", "read the same"),
        ("Big {#1,500}", "two ways"),
        ("Bands {#=1:0 =9:2}", "tolerances"),
        ("Long {#0.12345678901234}", "decimals"),
        ("Pairs {=a -> b =c}", "is no pair"),
        ("Gap {1:SA:=like} and {=this}", "Cloze"),
        ("Gap {1:SA:=like", "gap 1 is not closed"),
        ("Gap {1:SA:=a} {1:MC:a~b}", "gap 2: none of its answers"),
    ],
)
def test_a_broken_gift_question_is_listed_and_spares_the_rest(bring, broken, reason):
    first, (outcome, _), last = bring(f"First {{T}}\n\n// note\n{broken}\n\nLast {{F}}")
    assert (outcome.status, outcome.line) == ("skipped", 4) and reason in str(outcome.notes[0])
    assert (first[1].answer.key, last[1].answer.key) == ("True", "False")


def test_broken_xml_spares_the_rest_and_entities_are_never_read(bring):
    head = '<?xml version="1.0"?>\n<!DOCTYPE quiz [<!ENTITY word "expanded">]>\n<quiz>\n'
    body = [xml("A"), xml("W").replace("W", "&word;"), xml("B").replace("</question>", ""), f"<!-- {xml()[:-1]} -->\n"]
    outcomes = [each for each, _ in bring(head + "".join(body) + xml("C") + xml("D")[:-30])]
    assert [(each.line, each.id) for each in outcomes] == [(4, "a"), (5, None), (6, None), (8, "c"), (9, None)]


def test_aiken(bring):
    found = bring("E. coli is a\nA. virus\nB. bacterium\nAnswer: b\nGap?\nA) x\nC) y\nANSWER: C\n")
    assert plain_text(found[0][1].prompt) == "E. coli is a" and keys(found[0][1]) == ["bacterium"]
    assert (found[1][0].line, found[1][0].status) == (5, "skipped")


@pytest.mark.parametrize(
    ("table", "key"),
    [
        ("Question,A,B,C,Correct answer\nQ?,x,y,z,b", ["y"]),
        ('Title row\nKey;Choice 1;Choice 2;Choice 3;Question text\n"1, 3";x;y;z;Q?', ["x", "z"]),
        ("Question,A,B,C,Answer\nQ?,3,1,2,2", ["2"]),
        ("Question,Answer,Wrong 1,Wrong 2\nQ?,B,A,C", ["B"]),
        ("Question\tAnswer\tTolerance\nQ?\t2,5\t0,1", [Fraction(5, 2)]),
        ("Question,Answer\nQ?,25%", [25]),
        ('Question,Answer\nQ?,"$1,200"', [1200]),
        ("Question,Answer\nQ?,FALSE", ["False"]),
        ("السؤال,أ,ب,الإجابة\nما هو؟,س,ص,ب", ["ص"]),
        ("Question,Option 1,Option 2,Answer\nQ?,2,1,1", None),
        ("Question,A,B,Answer\nQ?,10,20,2", None),
        ("Question,A,B,Answer\nQ?,B,A,A", None),
        ("Question,A,B,Answer\nQ, or not?,x,y,A", None),
    ],
)
def test_spreadsheets(bring, table, key):
    [(_, question)] = bring(table)
    assert (question and keys(question)) == key


def test_html_becomes_blocks(bring):
    Image.new("RGB", (9, 7)).save(picture := io.BytesIO(), "PNG")
    data = base64.b64encode(picture.getvalue()).decode()
    wording = (
        r"<p><b>H<sub>2</sub>O</b> at $5, \(x_{{1}}\)</p><p>$$a^2$$</p><ul><li>one<br>two</li></ul>"
        "<table><tr><td>a|b</td></tr><tr><td>1</td></tr></table><pre># {{ x }}\n  y</pre><script>z</script>"
        f'<img src="@@PLUGINFILE@@/..%2Fa%20b.png"><img src="data:image/png;base64,{data}"><img src="gone.png">'
    )
    [(outcome, question)] = bring(xml(wording, files=f'<file name="../a b.png">{data}</file>'))
    first, equation, bullets, table, code = question.prompt[:5]
    assert [span.text for span in first.spans if span.style & BOLD] == ["H₂O"]
    assert [span.text.replace(" ", "") for span in first.spans if span.style & MATHS] == ["x_{{1}}"]
    assert (equation, code) == (Equation("a^2"), Code("# {{ x }}\n  y"))
    assert isinstance(bullets, Bullets) and plain_text([bullets]).split() == ["-", "one", "two"]
    assert isinstance(table, Table) and plain_text([table]) == "a|b\n1"
    assert [image.data for image in images_in(question.prompt)] == [picture.getvalue()] * 2
    assert len(outcome.notes) == 1 and "gone.png" in str(outcome.notes[0])


def test_the_command_never_overwrites_and_names_stay_inside_the_bank(quizgen, tmp_path):
    source = "$CATEGORY: ../../CON/mistakes\n\n::../README::One {T}\n\n::../README::Two {F}\n\n::\x1b[2J::Open {\n"
    (tmp_path / "old.txt").write_text(source, encoding="utf-8")
    said = quizgen("bank", "import", "old.txt", "--out", "bank").stdout
    assert "old.txt:7: skipped" in said and "Imported 2 of 3" in said and "\x1b" not in said
    first, _ = sorted((tmp_path / "bank").rglob("*.md"), key=lambda path: path.stem)
    assert first == tmp_path / "bank/topic/topic/con-topic/mistakes-topic/readme-question.md"
    first.write_text(edited := first.read_text(encoding="utf-8").replace("One", "Edited"), encoding="utf-8")
    again = quizgen("bank", "import", "old.txt", "--out", "bank", "--json", "--strict", status=1).stdout
    assert len([json.loads(line) for line in again.splitlines()]) == 3
    assert first.read_text(encoding="utf-8") == edited
    assert len(list((tmp_path / "bank").rglob("*.md"))) == 2
    assert "Already there: 2" in quizgen("bank", "import", "old.txt", "--out", "bank").stdout
    quizgen("bank", "check", "bank")


SIGNS = [*"{}%#$*_`|[]()<>&!-+=~:.\\'\"x1ب \n", "{{ x }}", "{% if %}", "\n# Solution\n", "\n## ar\n", "\n- [x] ", "```"]
awkward = st.lists(st.sampled_from([*SIGNS, "\n---\n", "&amp;", "![a](b)"]), max_size=12).map("".join)


@fuzz
@given(awkward.filter(lambda text: text.strip() and not any(mark in text for mark in ("$$", "\\(", "\\["))))
def test_text_stays_text(bring, text):
    feedback = f"<feedback><text>{escape(text)}</text></feedback>"
    rest = f"<name><text>{escape(text)}</text></name>" + answer(text) + answer("other", 0, feedback)
    [(outcome, question)] = bring(xml(text, rest, "multichoice", markup="plain_text"))
    assert question, outcome
    [mistake] = question.mistakes.values()
    for shown in (plain_text(question.prompt), keys(question)[0], plain_text(mistake.feedback)):
        assert shown.split() == text.split()


PROSE = [
    *"{}%#$*_`|[]()<>&!-+=~:;.,^\\'\"x1ب🐳é ",
    "AT&T",
    "&copy",
    "2*3",
    "__init__",
    "<int>",
    "1. ",
    "{{ x }}",
    "$x$",
]
prose = st.lists(st.sampled_from(PROSE), min_size=1, max_size=10).map(lambda signs: f"z{''.join(signs)}".strip())


def in_gift(text):
    return re.sub(r"[\\:#={}~]", r"\\\g<0>", text)


def in_csv(text):
    return '"' + text.replace('"', '""') + '"'


WRITERS = {
    "gift": lambda text: f"{in_gift(text)} {{={in_gift(text)} ~other}}",
    "aiken": lambda text: f"{text}\nA. other\nB. {text}\nANSWER: B\n",
    "csv": lambda text: f"Question,A,B,Answer\n{in_csv(text)},other,{in_csv(text)},B\n",
    "html": lambda text: xml(f"<p>{escape(text)}</p>", answer(escape(text)) + answer("other", 0), "multichoice"),
}


@pytest.mark.parametrize("form", WRITERS)
@fuzz
@given(prose.filter(lambda text: not any(mark in text for mark in ("$$", "\\(", "\\["))))
def test_no_character_is_lost_or_added(bring, form, text):
    [(outcome, question)] = bring(WRITERS[form](text))
    assert question, outcome
    assert plain_text(question.prompt).split() == keys(question)[0].split() == text.split()


def test_control_characters_change_no_question(bring):
    [(outcome, question)] = bring("\x1b[31m::Gas::Which\x0bgas? {=Neon ~Iron}\x1b[0m\0")
    assert (outcome.id, plain_text(question.prompt)) == ("gas", "Which gas?")


def test_an_empty_formula_leaves_nothing(bring):
    [(_, question)] = bring(r"[html]<p>\\(\\)Is \\(x^2\\) ever negative?</p>{F}")
    assert [span.text for span in question.prompt[0].spans] == ["Is ", "x^2", " ever negative?"]


def test_select_all_with_one_right_option_stays_select_all(bring):
    rest = "<single>false</single>" + answer("7") + answer("8", -50) + answer("9", -50)
    [(_, question)] = bring(xml("Tick every prime.", rest, "multichoice"))
    assert question.answer.kind == "several" and keys(question) == ["7"]


def test_either_of_two_options_that_others_refer_to(bring):
    [(_, question)] = bring("Even? {=2 =4 ~3 ~Both A and C}", options=2)
    assert [each.correct for each in question.options] == [True, True, False, False]


def test_each_language_has_its_own_section(bring):
    def spans(english, arabic):
        return f'<span lang="en" class="multilang">{english}</span> <span class="multilang" lang="ar">{arabic}</span>'

    stem = "{mlang ar}أيها لون؟{mlang}{mlang en_us,de}Which is a colour?{mlang}"
    choice, typed, arabic = bring(
        xml(
            stem,
            answer(spans("red", "أحمر")) + answer(spans("<span>c</span>at", "قط"), 0) + answer("7", 0),
            "multichoice",
        )
        + xml(stem, answer(spans("red", "أحمر")), "shortanswer")
        + xml("ما معنى Convolutional Neural Network؟")
    )
    bank = open_bank([Path(choice[0].path).parent])
    for lang, wording in {
        "en": ["Which is a colour?", "7", "cat", "red"],
        "ar": ["أيها لون؟", "7", "أحمر", "قط"],
    }.items():
        question = build_question(bank.find(choice[0].id), 0, lang)
        assert [plain_text(question.prompt), *sorted(each.value for each in question.options)] == wording
    assert list(map(str, choice[0].notes)) == ["its wording in de is not kept."]
    assert mark(typed[1], "red").correct and mark(typed[1], "أحمر").correct
    assert bank.find(arabic[0].id).languages == ("ar",)


def test_a_workbooks_key_is_what_its_cell_shows(bring, tmp_path):
    book = Workbook()
    for row in (["Question", "Answer"], ["A quarter?", 0.25], ["Rent?", 1200], ["Three of four?", date(2027, 3, 4)]):
        book.active.append(row)
    book.active["B2"].number_format, book.active["B3"].number_format = "0%", "#,##0"
    book.save(tmp_path / "q.xlsx")
    (_, share), (_, rent), (dated, _) = bring(tmp_path / "q.xlsx")
    assert mark(share, "25%").correct and mark(share, "25").correct and not mark(share, "0.25%").correct
    assert rent.answer.key == 1200 and dated.status == "skipped"


def test_a_formatted_number_is_a_number_key_with_its_unit(bring, tmp_path):
    cells = [
        (25, '0"%"', 25, "%"),
        (25, "0.00\\%", 25, "%"),
        (0.75, "# ?/?", Fraction(3, 4), ""),
        (-1.5, '# ?/?" in"', Fraction(-3, 2), "in"),
        (1 / 3, "# ?/?", Fraction(1, 3), ""),
        (12.5, '0.0" m/s"', Fraction(25, 2), "m/s"),
        (1200, '#,##0" m2"', 1200, "m2"),
        (-1200, '"$"#,##0', -1200, "$"),
        (12, '"CHF "0.00', 12, "CHF"),
        (2134, "00000", "02134", ""),
        (429, '"S"00000', "S00429", ""),
    ]
    book = Workbook()
    book.active.append(["Question", "Answer"])
    for row, (value, code, _, _) in enumerate(cells, 2):
        book.active.append([f"Row {row}?", value])
        book.active.cell(row, 2).number_format = code
    book.save(tmp_path / "q.xlsx")
    found = [(each.answer.key, getattr(each.answer, "unit", "")) for _, each in bring(tmp_path / "q.xlsx")]
    assert found == [each[2:] for each in cells]


def test_a_key_that_may_have_a_dot_between_thousands_is_skipped(bring):
    _, (outcome, _) = bring("Question;Answer\nHalf of 5?;2,5\nTwice 1200?;2.400\n")
    assert outcome.status == "skipped" and "two ways" in str(outcome.notes[0])


@pytest.mark.parametrize("key", ["a*b", "*.txt"])
def test_a_key_keeps_its_wildcard_and_a_note_says_what_that_matches(bring, key):
    [(outcome, question)] = bring(f"Which? {{={key}}}")
    assert question.answer.key == key and "matches any text" in str(outcome.notes[0])
    assert mark(question, key).correct and mark(question, key.replace("*", "x")).correct


def test_every_kind_of_question_prints_grades_and_gets_feedback_by_default(quizgen, tmp_path):
    questions = [
        "Peru? {=Lima}",
        "Ice is cold. {T}",
        "Right? {=its ~it is}",
        "Right? {=its ~itz ~itt}",
        "G? {#6.67E-11}",
    ]
    questions += ["None? {#0}", "Odd? {~%50%1 ~2 ~%50%3 ~4 ~6}", "Even? {=2 =4 ~3}"]
    (tmp_path / "q.gift").write_text("\n\n".join(questions), encoding="utf-8")
    quizgen("bank", "import", "q.gift", "--out", "bank", "--strict")
    assert "of 8 questions" in "".join(
        [(done := quizgen("exam", "--bank", "bank", "--solutions", "--copies", 2, "--out", "exam")).stdout, done.stderr]
    )
    copies = json.loads((tmp_path / "exam/manifest.json").read_text(encoding="utf-8"))["copies"]
    rows = ["Copy," + ",".join(f"Q{number}" for number in range(1, 8)) + ",Q8 points"]
    for copy in copies:
        asked = copy["questions"]
        assert [each["form"] for each in asked][-1] == "written"
        assert [len(each["options"]) for each in asked if each["form"] == "several"] == [5]
        right = ["".join(option["label"] for option in each["options"] if option["correct"]) for each in asked]
        rows.append(",".join([copy["copy"], *(each or "0" for each in right[:-1]), "1"]))
    (tmp_path / "answers.csv").write_text("\n".join(rows), encoding="utf-8")
    quizgen("grade", "exam", "answers.csv")
    with (tmp_path / "exam/grades.csv").open(encoding="utf-8-sig") as grades:
        assert [float(row["score"]) for row in csv.DictReader(grades)] == [8, 8]
    assert (tmp_path / "exam/feedback.pdf").stat().st_size


PIECES = {
    "Q {T}\n\n": [*"{}=~#%:\\\n a1*", "::", "..", "->", "####", "%50%", "[html]", "[markdown]", "{#", "q {=", "\n\n"],
    "Q\nA) x\nB) y\nANSWER: A\n": ["\n", "A) ", "B. ", "C)", "ANSWER: ", "A", "B", "x", ",", "\x0c", "\x85"],
    "Question,A,B,Answer,Type,Tolerance\nQ,x,y,A\n": [*',,,,\n"AB12x%.', "tf", "number", " | ", "true", "٢"],
    xml(): ['<question type="numerical">', "</question>", "<![CDATA[", "]]>", "<!--", TRUE, answer("1"), xml(), "&"],
}


@pytest.mark.parametrize("start", PIECES)
@fuzz
@given(data=st.data())
def test_any_file_gives_outcomes_or_a_message(bring, start, data):
    with suppress(UserError):
        found = bring(start + "".join(data.draw(st.lists(st.sampled_from(PIECES[start]), max_size=25))))
        assert all(Path(each.path).is_file() if question else each.notes for each, question in found)


TAGS = ["p", "b", "i", "ul", "ol", "li", "table", "tr", "td", "pre", "code", "sup", "h1", "blockquote", "a", "dl", "dd"]


@fuzz
@given(
    st.lists(st.sampled_from([*(f"<{end}{tag}>" for tag in TAGS for end in ("", "/")), "<br>", *SIGNS]), max_size=15)
)
def test_any_html_keeps_its_question(bring, pieces):
    [(outcome, question)] = bring(xml("Start " + "".join(pieces)))
    assert question, outcome
    assert question.answer.key == "True"
