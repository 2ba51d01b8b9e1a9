"""Code, maths and images in wording, from the template to each output."""

import json
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image as Pillow
from pypdf import PdfReader

from quizgen.bank.literal import literal, literal_code, literal_maths
from quizgen.bank.source import Passage, TemplateError
from quizgen.bank.wording import Wording
from quizgen.exams.manifest import read_manifest
from quizgen.exams.manifest_file import open_manifest
from quizgen.model.content import FORMULA, MATHS, Code, Paragraph, Span, images_in, plain_text
from quizgen.model.latex import mathml_tree
from quizgen.render.html.page import as_tex, blocks_html
from quizgen.render.pdf.text import Typesetter
from quizgen.render.unicode_maths import unicode_maths

VALUES = {"a": 12, "b": -3, "c": Fraction(1, 3), "big": 1234}
PIECES = [*"\\`*_$|{}%#![]()<>-+=~:.&^ \n1xع", "{{", "}}", "```", "{% endraw %}", "\\frac", "{{ a }}", "1. "]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
seeded = settings(derandomize=True, max_examples=400, deadline=None)


def render(text, folder=Path()):
    return Wording(Passage(folder / "q.md", 10, text), VALUES).render(VALUES)


@pytest.mark.parametrize(
    ("typed", "tex"),
    [
        (r"$\frac{{{ a }}}{2}$", r"\frac{12}{2}"),
        (r"$\frac{{a}}{{b}}$", r"\frac{12}{-3}"),
        (r"$x^{{2}} + \frac{a}{b^{2}}$", r"x^{{2}} + \frac{a}{b^{2}}"),
        ("$x^{{ a }}$", "x^{12}"),
        ("${{ b }}^2$", r"\left({-3}\right)^2"),
        ("$x {{ b | signed }}$", "x - 3"),
        ("$2{{ c }}$", r"2{\frac{1}{3}}"),
        ("${{ big }}$", "{1{,}234}"),
        ("$5% x$", r"5\% x"),
        (r"\(a_1 * b_1 * c\)", "a_1 * b_1 * c"),
        (literal_maths("x^{{a}}"), "x^{ {a}}"),
    ],
)
def test_maths_as_typed(typed, tex):
    assert render(typed) == (Paragraph((Span(tex, MATHS | FORMULA),)),)


@pytest.mark.parametrize("text", ["$5 and $6", "$5-$6", "5$ or 6$", "&amp; <b>x</b>", "> 5"])
def test_prices_and_html_stay_text(text):
    assert render(text) == (Paragraph((Span(text),)),)


def test_code_keeps_its_braces_and_takes_values():
    code = "m = {{1,2},{3,4}}; ${#x} {%d} $x$\n  n = "
    assert render(f"```c\n{code}{{{{ big }}}}\n```") == (Code(code + "1234", "c"),)
    assert render("```\n{% raw %}{{ a }}{% endraw %}\n```") == (Code("{{ a }}"),)


@pytest.mark.parametrize(
    "tex", [r"\frca{1}{2}", r"\frac{1}", "x^", "{x", r"\left(x", r"\href{a}{b}", "{{ typo }}", "{ " * 20 + "}" * 20]
)
def test_bad_maths_names_its_line(tex):
    with pytest.raises(TemplateError, match=r"q\.md:12:"):
        render(f"Text\n\nso ${tex}$")


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\frac{a+b}{2c}", "(a + b)/(2c)"),
        (r"\frac{1}{2}x", "(1/2)x"),
        (r"a \div \frac{b}{c}", "a ÷ (b/c)"),
        (r"\sqrt{x+1} \le x_1^2", "√(x + 1) ≤ x₁²"),
        ("1{,}234", "1,234"),
    ],
)
def test_one_line_of_maths_keeps_its_meaning(tex, text):
    assert unicode_maths(tex) == text


@seeded
@given(texts)
def test_literal_text_comes_out_as_it_went_in(text):
    assert plain_text(render(literal(text))) == "\n".join(line.strip() for line in text.strip().splitlines())
    assert render(literal_code(text)) == (Code(text.strip("\n")),)


@seeded
@given(texts, st.sampled_from(["", "$", "$$"]))
def test_any_wording_is_refused_or_gives_well_formed_html(text, fence):
    try:
        blocks = render(fence + text + fence)
    except TemplateError:
        return
    assert ElementTree.fromstring(f"<div>{blocks_html(blocks)}</div>").find(".//script") is None


@pytest.fixture
def bank(tmp_path):
    (folder := tmp_path / "bank").mkdir()
    for path in (folder / "my plot.png", tmp_path / "outside.png"):
        Pillow.new("RGB", (40, 20), "red").save(path)
    (folder / "text.png").write_text("no picture", encoding="utf-8")
    return folder


@pytest.mark.parametrize("path", ["../outside.png", "%2e%2e/outside.png", "/a.png", "file:a.png", "no.png", "text.png"])
def test_bad_images_name_their_line(bank, path):
    with pytest.raises(TemplateError, match=r"q\.md:11: the image"):
        render(f"See\n![]({path})", bank)


def test_a_link_out_of_the_bank_is_refused(bank):
    try:
        (bank / "link.png").symlink_to(bank.parent / "outside.png")
    except OSError:
        pytest.skip("no symbolic links here")
    with pytest.raises(TemplateError, match="outside"):
        render("![](link.png)", bank)


def test_exports_choose_how_images_and_maths_are_written(bank):
    html = blocks_html(render("- $a<b$\n  - ![A](my%20plot.png)", bank), lambda image: "media/x", as_tex)
    assert r"\(a&lt;b\)" in html
    assert ElementTree.fromstring(html).find("li/ul/li/p/img").get("src") == "media/x"


def test_an_exam_holds_each_image_once(bank, tmp_path, quizgen):
    wording = "![](my plot.png) $\\sqrt{789}$\n```\nf(x)\n```\n- [x] $x$\n- [ ] $y$\n  > ![](my plot.png)\n"
    (bank / "q.md").write_text(f"---\nid: q\n---\n{wording}", encoding="utf-8")
    out = tmp_path / "exam"
    quizgen("exam", "--bank", str(bank), "-n", "1", "--copies", "1", "--options", "2", "--out", str(out))
    text = PdfReader(out / "exam.pdf").pages[0].extract_text().replace(" ", "")
    assert "789" in text and "f(x)" in text
    path, data = out / "manifest.json", (bank / "my plot.png").read_bytes()
    written = path.read_text(encoding="utf-8")
    assert written.count("iVBORw0KGgo") == 1
    for content in (written, json.dumps(json.loads(written), indent=1)):
        path.write_text(content, encoding="utf-8")
        manifest = open_manifest(path)
        question = manifest.paper("1").items[0].question
        assert manifest.copy("1").questions[0] == read_manifest(path).copies[0].questions[0]
        blocks = question.prompt + question.mistakes["q.2"].feedback
        assert [image.data for image in images_in(blocks)] == [data, data]


def test_the_brackets_of_a_tall_matrix_are_printed():
    rows = r"1 \\ " * 6
    plain, bracketed = (
        Typesetter().maths(rf"\begin{{{kind}}}{rows}\end{{{kind}}}", True) for kind in ("matrix", "pmatrix")
    )
    assert " f Q" in bracketed.operators and " f Q" not in plain.operators


def test_an_equations_number_stands_apart_from_it():
    *_, space, number = mathml_tree(r"y = f(x) \tag{1}", display=True).iter()
    assert (space.tag, number.text) == ("mspace", "(1)")
