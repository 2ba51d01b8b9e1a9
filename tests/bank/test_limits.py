"""A small template cannot take much memory or time."""

import tracemalloc

import pytest

from quizgen.model.errors import UserError
from quizgen.questions.build import build_question

LONG = "x" * 40_000
LIST = "[" + ", ".join("s" * 150) + "]"
CASES = {
    "loop over a text": ("", "{% for c in s %}{{ s }}{% endfor %}", "more than 2,000 items"),
    "loop over a literal": ("", f"{{% for c in '{LONG}' %}}{LONG}{{% endfor %}}", "more than 2,000 items"),
    "long body": ("", f"{{% for c in many %}}{LONG}{{% endfor %}}", "200,000 characters"),
    "text in a loop": ("", "{% for c in many %}{{ s }}{% endfor %}", "200,000 characters"),
    "text many times": ("", "{{ s }}" * 1500, "200,000 characters"),
    "many lists": ("", "{{ many }}" * 1500, "200,000 characters"),
    "many grids": ("t: grid([[1]])", "{{ t }}\n\n" * 1500, "200,000 characters"),
    "long caption": ("t: grid([[1]])", "{{ t | caption(s) }}", "more than 2,000 items"),
    "silent loops": ("", "{% for c in many %}{% if s in s %}{% endif %}{% endfor %}" * 40, "50,000 steps"),
    "many tags": ("", "{% if s %}{% endif %}" * 5000, "2,000 values and tags"),
    "list of texts": (f"t: {LIST}", "{{ t }}", "200,000 characters"),
    "spread text": ("t: max(" + ", ".join(["*s"] * 100) + ")", "?", "more than 2,000 items"),
    "sorted text": ("t: len(sorted(s))", "?", "more than 2,000 items"),
    "many conditions": ("\nrequire: [" + "true, " * 500 + "]", "?", "at most 100 conditions"),
    "repeated text": ("t: s * 1000000", "?", "arithmetic on text"),
    "vast table": ("", ("|a" * 250 + "\n" + "|-" * 250 + "\n" + "b\n" * 250 + "\n") * 90, "20,000 cells"),
}


@pytest.mark.parametrize("name", CASES)
def test_it_is_refused_in_little_memory(write_template, name):
    step, wording, message = CASES[name]
    given = f"table: [{{s: {LONG}}}]\ngiven:\n  many: random_list(399, 1, 9)\n  {step}"
    template = write_template(f"---\nid: q\n{given}\nanswer: 1\n---\n{wording}")
    tracemalloc.start()
    try:
        with pytest.raises(UserError, match=message):
            build_question(template, 1)
        assert tracemalloc.get_traced_memory()[1] < 30_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("order", ["id: q\nanswer: 1\n{}", "{}\nid: q\nanswer: 1"])
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("table: " + "[" * 90_000 + "]" * 90_000, "nesting"),
        ("table: " + "[" * 20 + "]" * 20, "nest at most 8"),
        ("given: {a: &x [1], b: [*x, *x]}", r"start with \*"),
    ],
    ids=["vast nesting", "nesting", "alias"],
)
def test_yaml_that_could_grow_is_refused(write_template, order, line, message):
    with pytest.raises(UserError, match=message):
        build_question(write_template(f"---\n{order.format(line)}\n---\nWhy?"), 1)


def test_keys_are_found_wherever_they_stand(write_template):
    front = "given: {skill: 1}\nanswer: skill\nmistakes: {m: {answer: 2}}\nprerequisites:\n  - a\nid: q\nskill: s"
    template = write_template(f"---\n{front}\n---\nWhy?")
    assert (template.id, template.skill, template.prerequisites, template.kind) == ("q", "s", ("a",), "computed")
