"""The banks that come with quizgen teach every skill, and give help with every sum."""

import pytest

from quizgen.app.authoring.lesson_checks import audit_lesson
from quizgen.app.authoring.sources import open_sources
from quizgen.app.banks import SHIPPED, Selection
from quizgen.model.content import plain_text
from quizgen.model.marking import mark, response_in_parts
from quizgen.questions.build import build_question
from quizgen.questions.steps import first_wrong_step, in_steps

BANKS = {name: open_sources(Selection([folder])) for name, folder in SHIPPED.items()}
COMPUTED = [template for bank in BANKS.values() for template in bank.templates if template.kind == "computed"]


@pytest.mark.parametrize("name", BANKS)
def test_every_skill_has_a_lesson_that_fits_a_terminal_in_the_languages_of_its_questions(name):
    bank = BANKS[name]
    assert {lesson.skill for lesson in bank.lessons} == bank.skills
    audits = [audit_lesson(lesson, bank, None, "en") for lesson in bank.lessons]
    assert [finding for audit in audits for finding in audit.errors + audit.warnings] == []
    if name == "cnn":
        assert {lesson.languages for lesson in bank.lessons} == {("en", "ar")}


def check_help(template, seed, lang):
    question = build_question(template, seed, lang, on_screen=True)
    steps = in_steps(template, question)
    for part in (steps or question).typed_parts:
        assert part.hints and all(plain_text(hint).strip() for hint in part.hints), (part.id, seed, lang)
    if steps:
        keys = {part.id: part.answer.text(part.answer.key) for part in steps.parts}
        verdict = mark(steps, response_in_parts(keys))
        assert verdict.correct and not any(part.follows_through for part in verdict.parts), (keys, seed)
        assert steps.parts[-1].answer.key == question.typed_parts[-1].answer.typed_form.key
        for ways in filter(None, question.traps):
            assert first_wrong_step(steps, ways[0]), (ways, seed)


@pytest.mark.parametrize("template", COMPUTED, ids=lambda template: template.id)
def test_every_step_has_hints_and_takes_its_key_and_the_last_is_the_answer(template):
    for seed in range(8):
        check_help(template, seed, template.languages[seed % len(template.languages)])


@pytest.mark.parametrize("network", ["lenet-5", "alexnet"])
def test_the_questions_about_one_network_are_worked_in_steps(network):
    for template in Selection(network=network).open()[1]:
        for seed in range(4):
            check_help(template, seed, "en")
