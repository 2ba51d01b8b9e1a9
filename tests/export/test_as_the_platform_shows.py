"""What Moodle and Canvas do to a question after reading it: filters, units, shuffling and the upload limit."""

import base64
import io
import re
from html import unescape
from random import Random
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from PIL import Image

from quizgen.model.answer import Unreadable
from quizgen.model.marking import mark
from quizgen.questions.build import build_question

NUMBER = r"[-+]?[\d.]+"


@pytest.fixture
def exported(quizgen, write_template, tmp_path):
    """The text that one template becomes."""

    def run(target, front, body, *more):
        write_template(f"---\nid: q\n{front}\n---\n{body}")
        quizgen("export", target, "--bank", "bank", "--variants", 1, "--out", target, *more)
        if target != "qti":
            return (tmp_path / target).read_text(encoding="utf-8")
        with ZipFile(tmp_path / target) as archive:
            return unescape("".join(archive.read(name).decode() for name in archive.namelist()))

    return run


def moodle_accepts(question, typed):
    """By the rules of Moodle's numerical question, where a missing or unknown unit has no penalty."""
    assert question.findtext("unitpenalty") == "0"
    typed = typed.replace(" ", "")
    found = re.search(f"{NUMBER}$" if question.findtext("unitsleft") == "1" else f"^{NUMBER}", typed)
    if not found:
        return False
    units = {each.findtext("unit_name"): float(each.findtext("multiplier")) for each in question.iter("unit")}
    # In MySQL, two units that differ only in case would break a unique index.
    assert len({name.lower() for name in units}) == len(question.findall("units/unit"))
    number = float(found[0])
    scaled = number / units.get(typed[: found.start()] + typed[found.end() :], 1)
    for answer in question.iter("answer"):
        centre, margin = float(answer.findtext("text")), float(answer.findtext("tolerance"))
        if min(abs(number - centre), abs(scaled - centre)) <= margin + abs(centre) * 1e-14:
            return answer.get("fraction") == "100"
    return False


@pytest.mark.parametrize(
    ("front", "right", "wrong"),
    [
        ("answer: 1200\nunit: $", ["$1200", "1200", "$ 1200.00"], ["€1200", "-$1200", "$1201"]),
        ("answer: -5\nunit: £", ["-£5", "£-5", "-5"], ["£5", "$-5"]),
        ("answer: 12.5\nunit: m/s", ["12.5", "12.5 m/s"], ["12.5 km/h", "12.5 mph", "45 km/h", "12500000"]),
        ("answer: 3.14\nunit: ml\ntolerance: 0.1", ["3.2", "3.2 ml", "3.2 mL"], ["3.2 L", "3.3 ml"]),
        ("answer: 0\nunit: kg\ntolerance: 0.5", ["0", "0.4 kg"], ["1 kg"]),
    ],
)
def test_moodle_marks_units_as_we_do(exported, write_template, front, right, wrong):
    question = ElementTree.fromstring(exported("moodle", front, "How much?"))[1]
    ours = build_question(write_template(f"---\nid: q\n{front}\n---\nHow much?"), 1, options=0)

    def we_accept(typed):
        try:
            return mark(ours, typed).correct
        except Unreadable:
            return False

    for typed in (*right, *wrong):
        assert moodle_accepts(question, typed) == we_accept(typed) == (typed in right), typed


@pytest.mark.parametrize("target", ["moodle", "gift", "qti"])
def test_the_plain_spellings_of_an_arabic_answer_are_listed(exported, target):
    text = exported(target, "answer: '\"الطَّبقة الأولى\"'", "## ar\nأي طبقة؟", "--lang", "ar")
    for spelling in ("الطبقة الأولى", "الطبقة الاولى", "الطبقه الاولى", "الطبقه الاولي", "الطبقة الأولي."):
        assert re.search(f"[>%]{re.escape(spelling)}(<|\n)", text), spelling


def test_a_plain_spelling_is_listed_only_with_the_mark_that_we_give_it(exported):
    front = "answer: إمام\naccept: ['\"قائد الصلاة*\"']\nmistakes:\n  q.1: {answer: أمام}"
    text = exported("moodle", front, "من؟\n\n# Mistake: q.1\nتلك جهة.", "--mode", "typed")
    marks = {each.findtext("text"): each.get("fraction") for each in ElementTree.fromstring(text).iter("answer")}
    assert marks == {"إمام": "100", "إمام.": "100", "أمام": "0", "قائد الصلاة*": "100", "قائد الصلاه*": "100"}


def test_gift_offers_money_as_choices(exported):
    text = exported("gift", "answer: 1200\nunit: $", "How much?")
    assert re.search(r"^=.*\$1,200", text, re.MULTILINE) and "{#" not in text


@pytest.mark.parametrize("target", ["moodle", "gift"])
def test_no_text_is_open_to_moodles_emoticons(exported, target):
    text = exported(target, "", "T(n)?\n\n- [x] P(y)\n- [ ] f(h)\n  > Not T(n)\n\n# Solution\nT(n)").replace("\\", "")
    shielded = r'<span class="nolink">.*?</span></div>'
    assert len(re.findall(r"\([nyh]\)", text)) >= 5
    assert not re.search(r"\([nyh]\)", re.sub(shielded, "", text, flags=re.DOTALL))


def test_canvas_keeps_a_shape_left_to_right_in_arabic(exported):
    text = exported("qti", "steps: {s: 'shape(20, 10, 96)'}\nanswer: 1", "## ar\nما حجم {{ s }}؟", "--lang", "ar")
    assert '<span dir="ltr">20 × 10 × 96</span>' in text and "bdi" not in text


def test_options_that_refer_to_others_keep_their_letters(exported):
    body = "Which are fruit?\n\n- [ ] Figs\n- [ ] Dates\n- [x] Both A and B\n- [ ] Salt"
    lettered = "A) Figs B) Dates C) Both A and B D) Salt"

    def words(html):
        return " ".join(re.sub(r"<.*?>|\\n", "", html.replace("</p>", " ")).split())

    moodle = ElementTree.fromstring(exported("moodle", "", body))[1]
    assert [moodle.findtext(tag) for tag in ("shuffleanswers", "answernumbering")] == ["false", "ABCD"]
    assert [each.get("fraction") for each in moodle.iter("answer")] == ["0", "0", "100", "0"]
    gift = words(exported("gift", "", body))
    assert lettered in gift and "=[html]Option C" in gift
    qti = exported("qti", "", body)
    assert lettered in words(qti) and "<shuffle_answers>false" in qti


@pytest.mark.parametrize("target", ["moodle", "gift"])
def test_a_large_export_is_split_for_upload(quizgen, tmp_path, target):
    def export(variants, *more, status=0):
        chosen = ("--topic", "pooling", "--variants", variants, "--seed", 1)
        return quizgen("export", target, *chosen, "--out", "q.out", *more, status=status)

    def names(path):
        text = path.read_text(encoding="utf-8")
        return re.findall(r"<name><text>(.*?)<" if target == "moodle" else r"(?m)^::(.*?)::", text)

    first, second = tmp_path / "q.out", tmp_path / "q.part-2.out"
    assert "q.out, q.part-2.out" in export(15).stdout
    parts = sorted(tmp_path.glob("q.*"))
    assert all(part.stat().st_size < 2_000_000 for part in parts)
    in_parts = [name for part in parts for name in names(part)]
    if target == "moodle":
        assert ElementTree.parse(second).getroot()[0].get("type") == "category"
    else:
        assert second.read_bytes().startswith(b"$CATEGORY")

    export(15, "--one-file")
    assert names(first) == in_parts and not second.exists()
    second.write_text("mine")
    whole = first.read_bytes()
    assert "q.part-2.out exists" in export(15, status=1).stderr
    assert first.read_bytes() == whole
    export(1)
    assert second.read_text() == "mine"


def test_a_large_photo_is_shrunk_to_fit_an_upload(exported, tmp_path):
    (tmp_path / "bank").mkdir()
    Image.frombytes("RGB", (1000, 800), Random(1).randbytes(2_400_000)).save(tmp_path / "bank" / "p.png")
    text = exported("moodle", "answer: 1", "![Noise](p.png)")
    file = ElementTree.fromstring(text).find(".//file")
    assert len(text) < 2_000_000 and f"@@PLUGINFILE@@/{file.get('name')}" in text
    assert Image.open(io.BytesIO(base64.b64decode(file.text))).width >= 640


def test_wrong_units_do_not_come_back_as_mistakes(exported, quizgen, tmp_path):
    (tmp_path / "q.xml").write_text(exported("moodle", "answer: 12.5\nunit: m/s", "How fast?"), encoding="utf-8")
    result = quizgen("bank", "import", "q.xml", "--out", "back")
    (template,) = (path.read_text(encoding="utf-8") for path in (tmp_path / "back").rglob("*.md"))
    assert "unit: m/s" in template and "mistakes" not in template and "km/h" not in result.stdout + result.stderr
