"""What an exam asks about, when units are named and when nothing is."""

import json
from collections import Counter

import pytest

from quizgen.app.banks import open_bank
from quizgen.exams.set.blueprint import Blueprint, Section
from quizgen.exams.set.blueprint_keys import blueprint_from, overridden
from quizgen.exams.set.origin import Origin
from quizgen.exams.set.plan import plan_exam
from quizgen.exams.set.slots import draw_outline

BANK = open_bank()
BEYOND = BANK.course.beyond
PARAMETER_COUNTS = {"conv-parameters", "dense-parameters", "dense-after-flatten", "network-parameters"}


def asked(document, **flags):
    """The templates of each section, and the notes."""
    plan, _, notes = plan_exam(overridden(blueprint_from({"seed": 1} | document, Origin()), **flags))
    slots = plan.outline.slots
    sections = [{slot.template for slot in slots if slot.section == index} for index in range(slots[-1].section + 1)]
    return sections, " ".join(map(str, notes))


@pytest.mark.parametrize(
    ("count", "seeds"), [(3, 60), (4, 40), (5, 20), (6, 20), (7, 20), (None, 40), (13, 10), (30, 5), (200, 1)]
)
def test_a_default_exam_is_taught_mostly_computed_and_has_the_essentials(count, seeds):
    for seed in range(seeds):
        slots = draw_outline(Blueprint(sections=(Section(questions=count),)), BANK, seed)[0].slots
        templates = [BANK.find(slot.template) for slot in slots]
        computed = [template for template in templates if template.kind == "computed"]
        assert len(templates) == (count or 10) and 10 * len(computed) >= 7 * len(templates)
        assert BEYOND.isdisjoint(template.id for template in templates)
        assert {"pooling", "convolution"} <= {template.topic for template in computed}
        assert PARAMETER_COUNTS & {template.id for template in computed}


def test_what_is_named_is_let_in(quizgen, tmp_path):
    (cost,), notes = asked({}, topics=["cost"], questions=4)
    assert len(cost) == 4 and cost <= BEYOND and not notes
    (later,), notes = asked({"units": "beyond"})
    assert later <= BEYOND and not notes
    quizgen("exam", "--unit", "pooling-lecture", "-n", 6, "--out", "exam")
    manifest = json.dumps(json.loads((tmp_path / "exam" / "manifest.json").read_bytes()))
    found = Counter(BANK.course.units_of(each) for each in BANK.templates if f'"template": "{each.id}"' in manifest)
    assert found.total() == 6 and all("pooling-lecture" in units for units in found)


def test_units_at_the_top_limit_a_sections_topics_but_not_its_templates():
    sections = [
        {"questions": 20, "topics": ["pooling"]},
        {"questions": 2, "templates": ["conv-macs"]},
        {"questions": 2, "units": ["beyond"]},
    ]
    (pooling, named, later), _ = asked({"units": ["convnet-lecture"], "section": sections})
    assert pooling == {template.id for template in BANK.select(["pooling"], units=["convnet-lecture"])}
    assert named == {"conv-macs"} and later <= BEYOND


def test_a_section_that_the_lectures_cannot_fill_goes_beyond_them_and_says_so(tmp_path):
    for name in ("taught", "later"):
        (tmp_path / f"{name}.md").write_text(f"---\nid: {name}\n---\n# Question\n{name}?\n\n- [x] Yes\n- [ ] No\n")
    (tmp_path / "units.yaml").write_text("units:\n a: {templates: taught}\n b: {templates: later, taught: false}\n")
    assert asked({"banks": [str(tmp_path)]}) == ([{"taught"}], "")
    sections, notes = asked({"banks": [str(tmp_path)], "questions": 2})
    assert sections == [{"taught", "later"}] and "also asks later" in notes
