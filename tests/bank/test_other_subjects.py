"""Templates as teachers of science, economics and languages write and save them."""

import json
import re
import unicodedata
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.app.authoring.checks import check_bank
from quizgen.app.banks import Selection, open_bank
from quizgen.bank.maths import significant
from quizgen.bank.source import TemplateError
from quizgen.formats.export.answers import texts, typing_obstacle
from quizgen.model.content import plain_text
from quizgen.model.errors import UserError
from quizgen.model.marking import mark
from quizgen.model.reading import normalise, read_numbers
from quizgen.model.values import format_value
from quizgen.questions.build import build_question
from quizgen.subjects.cnn.network_file import load_network

FRENCH = "---\nid: saison\nanswer: Été\n---\nÀ quelle saison fête-t-on le 14 juillet ? Ça coûte 5 €, à 30 °C.\n"
ARABIC = "---\nid: capital\nanswer: القاهرة\n---\nما عاصمة جمهورية مصر العربية؟\n"


@pytest.fixture
def ask(tmp_path):
    def build(front, body="How much?", options=None):
        (tmp_path / "q.md").write_text(f"---\nid: q\n{front}\n---\n{body}\n", encoding="utf-8")
        return build_question(open_bank([tmp_path]).templates[0], 1, options=options)

    return build


@pytest.mark.parametrize(
    ("front", "shown", "typed"),
    [
        ("answer: 1000 * 1.03^2\nunit: $\ndecimals: 2", "$1,060.90", ["$1,060.90", "1060.9", "1060,90 $"]),
        ("answer: 2 - 5.5\nunit: £", "−£3.50", ["-£3.50", "£-3.5", "−3.50"]),
        ("answer: 7 * 6.022e23", "4.2154 × 10²⁴", ["4.2154e24", "4,2154 x 10^24", "4.2154×10²⁴"]),
        ("answer: -2 × 1.6 × 10⁻¹⁹\nunit: C", "−3.2 × 10⁻¹⁹ C", ["-3.2e-19 C", "-3.2*10^(-19)", "−3.2 × 10⁻¹⁹"]),
        ("answer: 6.02 × 10²³", "6.02 × 10²³", ["6.02e23"]),
        ("answer: significant(6.626e-34 / 7, 3)", "9.47 × 10⁻³⁵", ["9.47e-35"]),
        ("table:\n  - {k: 1.5e-3}\nanswer: 2 * k", "0.003", ["3e-3"]),
        ("given:\n  λ: 2\n  durée: 3\nanswer: λ * durée * π\ndecimals: 1\ntolerance: ±0.2", "18.8", ["19"]),
        ("given :\n\xa0\xa0a\xa0:\xa010\nanswer\xa0:\xa0a²", "100", ["10²"]),
    ],
)
def test_keys_are_shown_and_typed_as_the_subject_writes_them(ask, front, shown, typed):
    assert plain_text([ask(front).answer.right_option.content]) == shown
    assert all(mark(ask(front, options=0), each).correct for each in typed)


@given(st.integers(-(10**9), 10**9), st.integers(-40, 40))
def test_a_shown_number_reads_back(digits, power):
    number = digits * Fraction(10) ** power
    assert number in read_numbers(normalise(format_value(number)))


@given(st.integers(-(10**9), 10**9), st.integers(-30, 30), st.integers(1, 6))
def test_significant_figures_agree_with_printf(digits, power, figures):
    # A final 1 rules out the ties on which the two round differently.
    text = f"{digits}.000000001e{power}" if abs(digits) < 1000 else f"{digits}1e{power}"
    assert significant(Fraction(text), figures) == Fraction(f"{float(text):.{figures - 1}e}")


def test_an_export_takes_either_apostrophe(ask):
    assert {each.text for each in texts(ask("answer: l’été").answer) if each.correct} == {
        "l’été",
        "l'été",
        "l’été.",
        "l'été.",
    }


def test_check_surveys_keys_with_powers_of_ten(ask, tmp_path):
    ask("given:\n  n: integer(2, 99)\nanswer: n * 1.6e-19", "The charge of {{ n }} protons?")
    (audit,) = check_bank(Selection([tmp_path]), 50, 0)
    assert not audit.errors
    assert audit.guessability


def test_a_tiny_key_is_exported_as_a_choice(ask):
    assert typing_obstacle(ask("answer: 1.6e-19", options=0).answer)
    assert not typing_obstacle(ask("answer: 0", options=0).answer)


@pytest.mark.parametrize(
    ("front", "body", "message"),
    [
        ("answer: sin(30)\ndecimals: 2", "A 30° slope.", r":3: .*sin\(radians"),
        ("answer: asin(0.5)\ndecimals: 2\nunit: degrees", "Which angle?", r":3: .*degrees\(asin"),
        ("given:\n  a: one_of(1,000, 2,500)\nanswer: a", "?", ":4: is a comma part of a number"),
        ("given:\n  a: one_of(2, 2,5, 3)\nanswer: a", "?", ":4: is a comma part of a number"),
        ("given:\n  a: 2-9\nanswer: a", "?", r":4: .*integer\(2, 9\)"),
        ("given:\na: 2\nanswer: a", "?", ":4: .*two spaces"),
        ("given:\n  v₀: 2\nanswer: 1", "?", ":4: .*plain digits"),
        ("answer: 1e-19 / 3", "?", ":3: .*significant"),
        ("answer: 2\nsigfigs: 3", "?", ":4: .*significant"),
        ("title: Forces: part 1\nanswer: 2", "?", ":3: .*'# Title'"),
        ("answer: $12.50", "?", ":3: .*'unit: "),
        ("answer: 2(3 + 1)", "?", r":3: .*Multiply with \*"),
        ("answer: log(100)", "?", ":3: .*log10"),
    ],
)
def test_a_slip_is_refused_with_its_line_and_its_fix(ask, front, body, message):
    with pytest.raises(TemplateError, match=message):
        ask(front, body)


def test_angles_that_are_converted_or_in_radians_pass(ask):
    assert ask("answer: sin(radians(30))", "A 30° slope.").answer.key == Fraction(1, 2)
    assert ask("answer: cos(0)", "At 0 rad, which is 0°.").answer.key == 1
    assert ask("answer: 20 + cos(0)", "It is 20 °C.").answer.key == 21


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("What is {{ a }}*2*3?", "What is 2.5*2*3?"),
        ("F = m*a and W = F*d, *always*", "F = m*a and W = F*d, always"),
        ("*f*(x), parl*ons* and ``2*3``", "f(x), parlons and 2*3"),
        ("It costs ${{ a | round(2) }}.", "It costs $2.50."),
        ("$2 \\cdot {{ tiny }}$", r"$2 \cdot {1.6 \times 10^{-19}}$"),
        ("#Question\nAsked\n\n## Solution\nSecret", "Asked"),
        ("Asked\n# Solution\n## Solution\nSecret", "Asked"),
        ("*[X]* is what?", "[X] is what?"),
    ],
)
def test_wording_shows_what_was_meant(ask, body, shown):
    assert plain_text(ask("given:\n  a: 2.5\n  tiny: 1.6e-19\nanswer: a", body).prompt) == shown


def test_ticks_may_be_typed_loosely(ask):
    question = ask("", "Which?\n– [x ] one\n-[ ] two\n- []three")
    assert {option.value: option.correct for option in question.options} == {"one": True, "two": False, "three": False}


@pytest.mark.parametrize(
    ("text", "name", "saved"),
    [
        (FRENCH, "q.md", FRENCH.replace("\n", "\r\n").encode("utf-8-sig")),
        (ARABIC, "q.md", ARABIC.encode("utf-16")),
        (FRENCH, "q.md.txt", FRENCH.encode("utf-16")),
        (FRENCH, "q.md", FRENCH.replace("---", "—").encode()),
        (FRENCH, "q.md", FRENCH.replace("Été", unicodedata.normalize("NFD", "Été")).encode()),
    ],
    ids=["windows", "unicode", "notepad-name", "smart-dashes", "decomposed"],
)
def test_a_file_loads_however_it_was_saved(tmp_path, text, name, saved):
    (tmp_path / name).write_bytes(saved)
    question = build_question(open_bank([tmp_path]).templates[0], 1)
    assert question.answer.key == re.search("answer: (.*)", text)[1]
    assert plain_text(question.prompt) == text.splitlines()[-1]


def test_check_names_what_a_bank_silently_lacks(tmp_path):
    (tmp_path / "mass.md").write_text("---\nid: mass\nanswer: 12 kg\n---\nHow heavy?", encoding="utf-8")
    (tmp_path / "mass.md.txt").write_bytes((tmp_path / "mass.md").read_bytes())
    (tmp_path / "season.txt").write_text(FRENCH, encoding="utf-8")
    (tmp_path / "notes.txt").write_text("Not a template", encoding="utf-8")
    (tmp_path / "rich.md").write_text("{\\rtf1\\ansi ---\\\nid: rich}", encoding="utf-8")
    found = [each for audit in check_bank(Selection([tmp_path]), 10, 0) for each in audit.errors + audit.warnings]
    expected = ("rich.md:1: .*Make Plain Text", "mass.md:3: .*'unit: kg'", "season.txt:1: this is left out")
    assert all(re.search(pattern, message) for pattern, message in zip(expected, found, strict=True))


def test_check_takes_a_language_and_balance_a_bank(quizgen, tmp_path):
    quizgen("bank", "new", "mine/q.md")
    assert "no 'ar' wording" in quizgen("bank", "check", "mine", "--lang", "ar", "--draws", 10).stdout
    assert "wording" not in quizgen("bank", "check", "mine", "--lang", "en", "--draws", 10).stdout
    quizgen("bank", "balance", "--bank", "mine")
    assert (tmp_path / "mine" / "q.balance.json").exists()


@pytest.mark.parametrize(
    "listing",
    [
        "skill: s\nprerequisites: [a, b]",
        "skill: 's' # note\nprerequisites:\n- a\n- b",
        "Skill : s\nprerequisites: [a,\n  b]",
        "skill:\n  s\n\nprerequisites: [a, b]\n# note",
    ],
)
def test_a_bank_lists_a_template_as_yaml_reads_it(tmp_path, listing):
    (tmp_path / "q.md").write_text(f"---\nid: q\n{listing}\nanswer: 1\n---\nQ?", encoding="utf-8")
    (template,) = open_bank([tmp_path]).templates
    assert (template.skill, template.prerequisites, template.kind) == ("s", ("a", "b"), "computed")


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"name": "Net 😀", "input": [8, 8, 3], "layers": ["relu"]}),
        '```json\n// mine\n{"name": "Net 😀", "input": [8, 8, 3], "layers": ["relu"]}\n```',
        "name:\xa0Net 😀\ninput: [8, 8, 3]\nlayers:\n\t- relu",
    ],
)
def test_a_network_file_loads_however_it_was_typed(tmp_path, text):
    (tmp_path / "net.json").write_text(text, encoding="utf-8")
    network = load_network(str(tmp_path / "net.json"))
    assert (network.name, network.input.dims) == ("Net 😀", (8, 8, 3))


def test_a_code_page_is_named_with_its_line(tmp_path):
    (tmp_path / "q.md").write_bytes(FRENCH.encode("cp1252"))
    with pytest.raises(UserError, match=r"q\.md:\d+: this is not UTF-8"):
        open_bank([tmp_path]).templates[0]
