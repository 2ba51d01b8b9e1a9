"""Previewing a draw and changing it, through the commands."""

import json
import re

import pytest

from quizgen.exams.manifest import read_manifest
from quizgen.exams.set import choices
from quizgen.exams.set.blueprint_edits import Draft
from quizgen.exams.set.blueprint_file import read_blueprint
from quizgen.exams.set.blueprint_keys import overridden
from quizgen.exams.set.plan import plan_exam
from quizgen.exams.set.preview import preview_exam
from quizgen.model.errors import UserError

MIDTERM = """\
# Autumn
title = "Midterm"  # on every page
duration = "5 minutes"

# First part
[[section]]
topics = ["pooling"]
form = "single"
questions = 4
# penalty = 0.25

# Second part
[[section]]
questions = 2
form = "number"
points = 2
"""


@pytest.fixture
def written(tmp_path):
    def write(text=MIDTERM):
        (tmp_path / "exam.toml").write_bytes(text.encode())
        return tmp_path / "exam.toml"

    return write


def templates(preview):
    return [each.template for each in preview.draw.questions]


def previewed(path, **flags):
    return preview_exam(overridden(read_blueprint(path), **flags))


def test_without_a_seed_the_previewed_templates_are_printed_with_numbers_that_nobody_knows(quizgen, tmp_path, written):
    path = written()
    draw = json.loads(quizgen("exam", path, "--preview", "--json").stdout)
    assert (draw["points"], draw["duration"]) == (8, 5)
    assert draw["minutes"] == sum(each["minutes"] for each in draw["questions"])
    assert not (tmp_path / "output").exists()
    assert re.sub(r"draw = .*\n", "", path.read_text(encoding="utf-8")) == MIDTERM
    seeds = {draw["draw"]}
    for folder in "ab":
        quizgen("exam", path, "--out", folder)
        manifest = read_manifest(tmp_path / folder / "manifest.json")
        printed = {(each.slot, each.template, each.form, each.points) for each in manifest.copies[0].questions}
        assert printed == {(each["slot"], each["template"], each["form"], each["points"]) for each in draw["questions"]}
        seeds.add(manifest.seed)
    assert len(seeds) == 3
    shown = quizgen("exam", path, "--preview").stdout
    assert "over the 5 allowed" in shown
    assert all(each["template"] in shown for each in draw["questions"])


def test_a_preview_without_a_blueprint_says_how_to_print_it(quizgen):
    result = quizgen("exam", "-n", 4, "--preview", "--json")
    number = re.search(r"--draw (\d+)", result.stderr)[1]
    again = quizgen("exam", "-n", 4, "--preview", "--json", "--draw", number)
    first, second = ([each["template"] for each in json.loads(run.stdout)["questions"]] for run in (result, again))
    assert first == second


def test_with_a_seed_the_samples_are_the_first_copy_and_only_what_is_changed_changes(tmp_path, written, print_exam):
    path = written("seed = 4\n" + MIDTERM)
    before = [each.sample for each in previewed(path).draw.questions]
    assert path.read_text(encoding="utf-8") == "seed = 4\n" + MIDTERM
    choices.swap(path, 2)
    after = [each.sample for each in choices.redraw_numbers(path, [6]).draw.questions]
    assert [old == new for old, new in zip(before, after, strict=True)] == [True, False, True, True, True, False]
    printed = print_exam(tmp_path / "exam", read_blueprint(path)).copies[0].questions
    assert [each.prompt for each in sorted(printed, key=lambda each: each.slot)] == after


def test_each_command_changes_one_question_and_keeps_the_comments(quizgen, written):
    path = written("draw = 7\n" + MIDTERM)
    questions = [{"template": name} for name in templates(previewed(path))]

    def changed_by(command, *arguments):
        before = [each["template"] for each in questions]
        questions[:] = json.loads(quizgen("question", command, path, *arguments, "--json").stdout)["questions"]
        return [each["slot"] for each, old in zip(questions, before, strict=True) if each["template"] != old]

    assert changed_by("swap", 1, "hubel-and-wiesel") == [1]
    assert changed_by("swap", 5) == [5]
    assert changed_by("redraw", 2) == [2]
    assert changed_by("set", 6, "--points", 3.5, "--form", "boxes") == []
    assert changed_by("pin", 3, 4) == changed_by("unpin", 4) == []
    assert changed_by("exclude", gone := questions[3]["template"]) == [4]
    assert not {1, 3, 6} & set(changed_by("redraw"))
    assert [each["slot"] for each in questions if each["pinned"]] == [1, 3, 6]
    assert (questions[5]["points"], questions[5]["form"]) == (3.5, "boxes")
    assert gone not in templates(previewed(path))
    text = path.read_text(encoding="utf-8")
    assert re.sub(r"ask = \[\n(?: .*\n)*\]\n|exclude = .*\n", "", text) == "draw = 7\n" + MIDTERM


@pytest.mark.parametrize(
    "text",
    [
        'ask = [\r\n  "conv-parameters",  # keep\r\n  { template = "max-pool-grid", points = 2 },  # too\r\n]\r\n',
        '[[section]]\n[[section.ask]]  # keep\ntemplate = "conv-parameters"\n[[section.ask]]\npoints = 2  # too\n',
        'section = [{ questions = 2, ask = "conv-parameters" }]  # keep\n# too',
        'columns.id = "ID"  # keep\nroster = "class.csv"\n[section]  # too\nquestions = 2\n[section.title]\nar = "أ"\n',
        'exclude = "conv-macs"  # keep\nquestions = 2\nask = ["conv-parameters"]  # too\n[[section]]\n',
        "[[section]]  # keep\n# too\n",
    ],
)
def test_a_blueprint_in_any_layout_can_be_changed(tmp_path, written, text):
    (tmp_path / "class.csv").write_text("ID,Name\n1,Zoë\n", encoding="utf-8")
    path = written(text)
    previewed(path)
    choices.swap(path, 1, "flatten-size")
    choices.swap(path, 2, "dense-parameters")
    choices.exclude(path, ["max-pool-grid"])
    assert templates(previewed(path))[:2] == ["flatten-size", "dense-parameters"]
    after = path.read_bytes().decode()
    assert all(comment in after for comment in ("# keep", "# too"))
    assert after.count("\r\n") == (after.count("\n") if "\r" in text else 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda path: choices.swap(path, 7), "There is no question 7"),
        (lambda path: choices.swap(path, 1, "max-pool-grit"), "Did you mean 'max-pool-grid'"),
        (lambda path: choices.swap(path, 5, "max-pool-grid"), "not a number that can be bubbled"),
        (lambda path: choices.set_question(path, 1, points=0), "--points takes a number above 0"),
        (lambda path: choices.redraw_numbers(path), "has no seed"),
    ],
)
def test_a_change_that_fails_leaves_the_file_alone(written, change, message):
    path = written("draw = 1\n" + MIDTERM)
    with pytest.raises(UserError, match=message):
        change(path)
    assert path.read_text(encoding="utf-8") == "draw = 1\n" + MIDTERM


def test_a_question_has_no_number_before_the_first_preview(written):
    with pytest.raises(UserError, match="--preview"):
        choices.pin(written(), [1])


def test_an_edit_made_meanwhile_is_not_overwritten(written):
    draft = Draft(read_blueprint(written()))
    draft.set_draw(1)
    path = written('title = "Mine"\n')
    with pytest.raises(UserError, match="changed meanwhile"):
        draft.save()
    assert path.read_text(encoding="utf-8") == 'title = "Mine"\n'


def test_a_drawn_question_follows_its_section_and_a_pinned_one_stays(written):
    path = written('topics = ["history"]\nask = [{ template = "max-pool-grid", drawn = true }, "conv-parameters"]')
    first, second = previewed(path).samples
    assert (first.topic, second.template) == ("history", "conv-parameters")
    assert templates(previewed(path, questions=1)) == ["conv-parameters"]
    assert "conv-parameters" not in templates(previewed(path, exclude=["conv-parameters"]))


IN_ORDER = """\
[[section]]
shuffle = false
ask = [
  { template = "flatten-size", form = "written", points = 4 },
  "max-pool-grid",
  { template = "conv-parameters", form = "number", points = 2 },
  { template = "pool-output-shape", form = "boxes" },
  "hubel-and-wiesel",
]

[[section]]
shuffle = false
templates = ["network-part-shape", "network-part-field"]
questions = 2
network = "alexnet"
"""


def test_a_section_keeps_its_order_forms_and_points_on_every_copy(tmp_path, written, print_exam):
    for copy in print_exam(tmp_path / "exam", read_blueprint(written(IN_ORDER)), copies=3, seed=1).copies:
        assert [(each.template, each.form, each.points) for each in copy.questions] == [
            ("flatten-size", "written", 4),
            ("max-pool-grid", "single", 1),
            ("conv-parameters", "number", 2),
            ("pool-output-shape", "boxes", 1),
            ("hubel-and-wiesel", "single", 1),
            ("network-part-shape", "single", 1),
            ("network-part-field", "single", 1),
        ]
        assert ["AlexNet" in each.prompt for each in copy.questions[5:]] == [True, True]


def test_a_mock_has_the_blueprints_questions_and_networks(quizgen, tmp_path, written):
    result = quizgen("mock", written(IN_ORDER), "--json", "--db", tmp_path / "db", stdin="skip\n" * 7)
    asked = [line for line in map(json.loads, result.stdout.splitlines()) if "prompt" in line][:7]
    assert [each["template"] for each in asked] == re.findall(r'"(\w+-[\w-]+)"', IN_ORDER)
    assert all("AlexNet" in each["prompt"] for each in asked[5:])


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ('title = """\n[[section]]\n"""\ntitel = 1', 4, "no key 'titel'"),
        ("[[section]]\npoints = 1\n\n[[section]]\npoints = 0", 5, "'points' takes"),
        ('\ntopics = ["poling"]\n[[section]]\nquestions = 1', 2, "no topic 'poling'"),
        ('[[section]]\nask = [\n  "max-pool-grid",\n  "nothing",\n]', 4, "no template 'nothing'"),
        ('[[section]]\nask = [\n  {},\n  { template = "a", pionts = 2 },\n]', 4, "Did you mean 'points'"),
        ('[[section]]\n[[section.ask]]\n[[section.ask]]\ntemplate = "max-pool-grid"\nform = "number"', 3, "bubbled"),
        ('exclude = ["max-pool-grid"]\nask = "max-pool-grid"', 2, "it is excluded"),
        ('exclude = ["nothing"]\n[[section]]\nexclude = ["max-pool-grid"]', 1, "no template 'nothing'"),
        ('[[section]]\nquestions = 1\nask = ["max-pool-grid", "flatten-size"]', 2, "names 2 questions"),
        ('[[section]]\nquestions = 1\n[[section]]\ntopics = "history"\nform = "boxes"', 3, "is 10 short"),
        ('[[section]]\nnetwork = "nonet"', 2, "no network"),
        ('\nlogo = "absent.png"', 2, "absent.png"),
        ('fonts = [\n  "absent.ttf",\n]', 2, "absent.ttf"),
        ('\nroster = "absent.csv"', 2, "absent.csv"),
        ('title.en = "Exam"\ntitle.xx = "Exam"', 1, "no language 'xx'"),
    ],
)
def test_an_error_names_the_file_and_the_line(written, text, line, message):
    with pytest.raises(UserError, match=rf"exam\.toml:{line}: .*{message}"):
        plan_exam(read_blueprint(written(text)))


def test_an_options_fault_is_not_put_down_to_the_file(written):
    with pytest.raises(UserError, match=r"^There is no topic"):
        plan_exam(overridden(read_blueprint(written()), topics=["poling"]))
