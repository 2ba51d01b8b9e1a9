"""A bank's units.yaml, and `--unit` in the commands about a bank."""

import json

import pytest

from quizgen.app.banks import open_bank
from quizgen.bank.source import TemplateError

UNITS = """\
units:
  week-1:
    title: {en: Sums, ar: الجمع}
    topics: [sums]
  extras:
    taught: false
    templates: [add, double]
"""


@pytest.fixture
def folder(tmp_path):
    for topic, name in [("sums", "add"), ("products", "double"), ("products", "triple")]:
        path = tmp_path / "bank" / topic / f"{name}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"---\nid: {name}\n---\n# Question\nIs it {name}?\n\n- [x] Yes\n- [ ] No\n")
    (tmp_path / "bank" / "units.yaml").write_text(UNITS, encoding="utf-8")
    return tmp_path / "bank"


def listed(quizgen, *options):
    lines = quizgen("bank", "list", "--json", *options).stdout.splitlines()
    return {entry["id"]: entry["units"] for entry in map(json.loads, lines)}


def test_a_list_gives_each_templates_units_and_can_be_limited_to_them(quizgen, folder):
    assert listed(quizgen, "--bank", folder) == {"add": ["week-1", "extras"], "double": ["extras"], "triple": []}
    assert list(listed(quizgen, "--bank", folder, "--unit", "Extras", "--topic", "products")) == ["double"]
    assert list(listed(quizgen, "--bank", folder, "--unit", "week-1", "--template", "triple")) == ["triple", "add"]
    plain = quizgen("bank", "list", "--bank", folder).stdout
    assert plain.index("In no unit") < plain.index("triple") < plain.index("Units: week-1, extras") < plain.index("add")
    assert open_bank([folder]).course.beyond == {"double"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--unit", "pooling-lectur"], "Did you mean 'pooling-lecture'?"),
        (["--unit", "pooling-lecture", "--topic", "cost"], "No template is both in cost and in pooling-lecture."),
        (["--unit", "beyond", "--bank", "statistics"], "has no units.yaml"),
    ],
)
def test_a_unit_that_gives_nothing_is_refused(quizgen, options, message):
    assert message in quizgen("generate", *options, status=1).stderr


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("[add, double]", "[add, duble]", 7, "Did you mean 'double'?"),
        ("[sums]", "[sum]", 4, "Did you mean 'sums'?"),
        ("taught: false", "taught: later", 6, "true or false"),
        ("taught:", "tought:", 6, "Did you mean 'taught'?"),
        ("ar:", "arr:", 3, "no language 'arr'"),
        ("extras:", "week-1:", 5, "appears twice"),
        ("extras:", "more things:", 5, "as in week-1"),
        ("[sums]", "[]", 2, "holds nothing"),
        ("units:", "unit:", 1, "Did you mean 'units'?"),
        (UNITS, "", 1, "list the units"),
        (UNITS, UNITS + "exam:\n  computed: 0.7\n", 9, "such as 70%"),
        (UNITS, UNITS + "exam:\n  essentials:\n    - templates: [ad]\n", 10, "Did you mean 'add'?"),
    ],
)
def test_a_slip_is_reported_at_its_line(folder, old, new, line, message):
    (folder / "units.yaml").write_text(UNITS.replace(old, new), encoding="utf-8")
    faults = []
    bank = open_bank([folder], faults)
    assert [(fault.path.name, fault.line) for fault in faults] == [("units.yaml", line)]
    assert message in str(faults[0])
    with pytest.raises(TemplateError):
        bank.select(units=["week-1"])


def test_a_check_names_a_template_in_no_unit_and_blames_a_broken_one_once(quizgen, folder):
    (folder / "products" / "double.md").write_text("no front matter")
    audits = map(json.loads, quizgen("bank", "check", folder, "--json", "--draws", 10, status=1).stdout.splitlines())
    findings = [finding for audit in audits for finding in audit["errors"] + audit["warnings"]]
    assert not any("units.yaml:" in finding for finding in findings)
    assert [finding.split(": ")[1] for finding in findings if "no unit" in finding] == [
        "'triple' is in no unit. Add it to one in units.yaml."
    ]


def test_a_copy_of_the_built_in_bank_has_every_template_in_a_unit(quizgen):
    quizgen("bank", "copy", "cnn", "mine")
    units = listed(quizgen, "--bank", "mine")
    assert all(units.values())
    assert all(names == ["beyond"] for names in units.values() if "beyond" in names)
    assert set().union(*units.values()) == {"pooling-lecture", "convnet-lecture", "beyond"}


def test_an_export_keeps_to_a_unit(quizgen, folder, tmp_path):
    quizgen("export", "gift", "--bank", folder, "--unit", "week-1", "--out", "quiz.txt")
    text = (tmp_path / "quiz.txt").read_text(encoding="utf-8")
    assert "Is it add?" in text and "double" not in text and "triple" not in text
