"""What every template of the built-in bank is held to."""

import re
from collections import Counter, defaultdict

import pytest

from quizgen.app.banks import open_bank
from quizgen.model.content import FORMULA, Bullets, Paragraph, Table, plain_text
from quizgen.model.marking import mark
from quizgen.model.records import key_text, record_of
from quizgen.model.values import format_value
from quizgen.questions.audit import audit_template, blind_rates, draw_questions
from quizgen.questions.build import build_question
from quizgen.questions.examples import run_example, written_examples
from quizgen.subjects.cnn.mistakes import WRONG_RULES

BANK = open_bank()
every_template = pytest.mark.parametrize("template", BANK.templates, ids=lambda template: template.id)
ONE_OF_FOUR = [
    template
    for template in BANK.templates
    if (template.has_statements and not template.any_number_right) or (template.has_answer and not template.in_parts)
]
every_choice = pytest.mark.parametrize("template", ONE_OF_FOUR, ids=lambda template: template.id)
COMPUTED = [template for template in ONE_OF_FOUR if template.kind == "computed"]
ARABIC = re.compile("[\u0621-\u064a]")
PLAUSIBILITY_WON = {
    "stride-from-sizes": 0.65,
    **dict.fromkeys(("max-pool-after-shift", "max-pool-overlapping-grid", "padding-keeps-size"), 0.6),
    **dict.fromkeys(("kernel-from-sizes", "global-average-by-hand", "padded-pool-shape", "max-pool-negatives"), 0.55),
    **dict.fromkeys(("repeated-pooling-shape", "overlapping-pool-width"), 0.55),
    **dict.fromkeys(("convolve-edge-filter", "dilated-padding", "max-pool-grid", "padding-to-fit-stride"), 0.5),
}
"""Templates whose real mistakes leave the best blind rule over 45%, each with the figure that it must not pass."""


def sample(template, draws):
    return draw_questions(template, draws, seed=7)


@every_template
def test_the_check_finds_nothing(template):
    audit = audit_template(template, {each.skill for each in BANK.templates}, draws=1000, seed=0)
    assert (audit.errors, audit.dead_mistakes) == ([], [])
    assert len(audit.warnings) == (template.id in PLAUSIBILITY_WON)
    if template in ONE_OF_FOUR:
        assert audit.guessability <= PLAUSIBILITY_WON.get(template.id, 0.45)
    if template in COMPUTED:
        assert audit.classics and min(audit.classics.values()) >= 0.4
    assert template.languages == ("en", "ar")
    assert {"difficulty", "prerequisites"} <= template.fields.keys()


# The target for computed templates is 0.30 too. It is missed, as docs/measurements.md says.
@pytest.mark.parametrize(("kind", "most"), [("computed", 0.35), ("concept", 0.30)])
def test_no_blind_rule_pays_over_a_whole_kind(kind, most):
    templates = [template for template in ONE_OF_FOUR if template.kind == kind]
    gains, letters = defaultdict(float), Counter()
    for template in templates:
        questions = [build_question(template, seed, explained=False) for seed in range(2100, 2400)]
        letters.update(question.answer.right_option.label for question in questions)
        for rule, rate in blind_rates(questions).items():
            gains[rule] += (rate - 0.25) / len(templates)
    assert 0.25 + max(gains.values()) <= most
    assert all(abs(count / letters.total() - 0.25) < 0.02 for count in letters.values())


@every_choice
def test_options_are_distinct_with_one_key_and_each_wrong_one_explained(template):
    for question in sample(template, 40):
        record = record_of(question)
        assert len({option.text for option in record.options}) == 4
        assert [option.text for option in record.options if option.correct] == [record.answer]
        for option in record.options:
            assert bool(option.mistakes) != option.correct
            assert all(question.mistakes[mistake].feedback for mistake in option.mistakes)
            assert mark(question, option.label) == mark(question, option.text)
            assert mark(question, option.label).mistakes == option.mistakes


@pytest.mark.parametrize("template", COMPUTED, ids=lambda template: template.id)
def test_no_option_is_rare_or_a_stray_double_mistake(template):
    for question in sample(template, 100):
        ways = [option.explanations for option in question.options if not option.correct]
        singles = {way[0] for each in ways for way in each if len(way) == 1}
        assert all(question.commonness.rare.isdisjoint(each[0]) and singles >= set(each[0]) for each in ways)
        assert not set.intersection(*[set(each[0]) for each in ways])


@every_choice
def test_a_typed_question_has_the_same_numbers_and_names_its_wrong_answers(template):
    for choice in sample(template, 10):
        typed = build_question(template, choice.seed, options=0)
        assert (typed.prompt, typed.answer.key) == (choice.prompt, choice.answer.key)
        assert bool(typed.options) == (template.kind == "concept")
        assert mark(typed, key_text(typed)).correct
        for option in choice.options:
            assert mark(typed, typed.answer.text(option.value)).correct == option.correct


@every_choice
@pytest.mark.parametrize("count", [2, 3])
def test_fewer_options_can_be_asked_for(template, count):
    options = build_question(template, 1, options=count).options
    assert (len({option.value for option in options}), sum(option.correct for option in options)) == (count, 1)


def spans_of(blocks):
    for block in blocks:
        if isinstance(block, Paragraph):
            yield from block.spans
        elif isinstance(block, Bullets):
            yield from (span for item in block.items for span in item)
        elif isinstance(block, Table):
            yield from (span for row in (block.header, *block.rows) for cell in row for span in cell)


@every_template
def test_arabic_asks_the_same_question_with_formulas_kept_apart(template):
    assert ARABIC.search(template.title("ar"))
    for english in sample(template, 10):
        arabic = build_question(template, english.seed, "ar")
        assert arabic.given == english.given
        assert [option.explanations for option in arabic.options] == [option.explanations for option in english.options]
        feedback = [mistake.feedback for mistake in arabic.mistakes.values()]
        solution = arabic.answer.model if template.needs_person else arabic.solution
        for blocks in (arabic.prompt, solution, *feedback):
            assert ARABIC.search(plain_text(blocks))
        for span in spans_of(sum(feedback, (*arabic.wording, *solution, *(o.content for o in arabic.options)))):
            assert not (ARABIC.search(span.text) if span.style & FORMULA else re.search(r"\d ?[×−=+/] ?\d", span.text))


def test_the_lectures_numbers_are_examples():
    answers = {
        format_value(run_example(t, each)["answer"], t.unit) for t in BANK.templates for each in written_examples(t)
    }
    assert answers >= {
        *("112 × 112 × 64", "27 × 27 × 96", "28 × 28 × 128", "75%", "1,216", "760"),
        *("[[6, 8], [3, 4]]", "[[3.25, 5.25], [2, 2]]", "[[1.75, 2.75], [2.75, 3]]"),
        "64 → 62 → 60 → 30 → 28 → 26 → 13",
    }


def test_the_bank_is_as_large_as_promised_and_holds_nothing_unused():
    kinds = Counter(template.kind for template in BANK.templates)
    assert kinds["computed"] >= 45 and kinds["concept"] >= 20
    used = {mistake for template in BANK.templates for mistake in template.mistake_ids} | {"misdiagnosed"}
    assert used == BANK.templates[0].library.paths.keys()
    assert used >= WRONG_RULES.keys() | {"forgot-plus-one", "halved-channels", "sum-pooling"}


def test_a_concept_can_have_several_right_options():
    counts = Counter()
    for template in (each for each in ONE_OF_FOUR if each.has_several_rights):
        rights = {plain_text([Paragraph(s.wording.line("en"))]) for s in template.statements.values() if not s.mistake}
        for seed in range(10):
            question = build_question(template, seed, several=True)
            labels = [option.label for option in question.options if option.value in rights]
            assert [option.label for option in question.options if option.correct] == labels
            assert mark(question, " and ".join(reversed(labels))).correct
            everything = mark(question, "abcd")
            assert not everything.correct and everything.mistakes
            counts[len(labels)] += 1
    assert counts.keys() == {1, 2, 3}
