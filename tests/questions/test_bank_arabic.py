"""The shipped banks' Arabic keeps to one way of writing terms and counts."""

import re

import pytest

from quizgen.app.banks import SHIPPED

LETTER = "[\u0621-\u063f\u0641-\u064a]"
NOT_PROSE = re.compile(r"`[^`]*`|\{%.*?%\}")
EXPRESSION = re.compile(r"\{\{.*?\}\}")


def prose(line):
    """Without its formulas, and with 0 for each drawn value. The forms given to `count` are prose too."""
    line = NOT_PROSE.sub("x", line)
    return EXPRESSION.sub(lambda found: " ".join(re.findall(r'count\("(.*?)"', found[0])) or "0", line)


LINES = {
    f"{path.relative_to(bank.parent).as_posix()}:{number}": prose(line)
    for bank in SHIPPED.values()
    for path in sorted([*bank.rglob("*.md"), *bank.glob("*.yaml")])
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    if re.search(LETTER, line)
}


@pytest.mark.parametrize(
    ("pattern", "slips", "right"),
    [
        pytest.param(
            "(?i)gradient|الانحدار|الممال",
            ["يعود gradient", "تمر الـ Gradients", "متجه الانحدار"],
            "يعود التدرج",
            id="one word for gradient",
        ),
        pytest.param(
            f"(?<!{LETTER})(?:[وفبك]*ال|[وف]?لل)(?: *|ـ|ـ  +|ـ{{2,}} *)[A-Za-z]|(?<!{LETTER})[وف]?[بلك]ـ الـ",
            ["الـfilter", "ال filter", "والfilter", "للـbias", "بـ الـ stride"],
            "اتصال conv بالـ filter وللـ bias",
            id="one form of the article",
        ),
        pytest.param(
            r"عدد(?:ها|هم|هما) \d|عدداً من [^.،]* يساوي \d",
            ["filters عددها {{ k }}", "وعددها 2", "عدداً من filters يساوي {{ k }}"],
            '{{ k | count("مرشح واحد|مرشحان|# مرشحات") }}',
            id="real plurals",
        ),
    ],
)
def test_the_arabic_is_uniform(pattern, slips, right):
    assert all(re.search(pattern, prose(slip)) for slip in slips) and not re.search(pattern, prose(right))
    assert LINES
    assert [place for place, line in LINES.items() if re.search(pattern, line)] == []
