"""A mock in Chromium: the keyboard, the live timer, saving as you go, and axe-core's findings."""

import subprocess

import pytest
from browsing import QUIZGEN, serving, visiting

BLUEPRINT = """
title = "Quiz"
instructions = "No calculators."
[[section]]
templates = ["conv-parameters"]
questions = 2
penalty = 0.25
[[section]]
title = "By hand"
templates = ["max-pool-grid"]
questions = 1
form = "written"
"""


@pytest.mark.parametrize("lang", ["en", "ar"])
def test_a_mock_by_keyboard(browser, axe, tmp_path, lang):
    (tmp_path / "quiz.toml").write_text(BLUEPRINT)
    subprocess.run([*QUIZGEN, "mock", "quiz.toml"], cwd=tmp_path, input=b"", capture_output=True, check=True)
    with serving() as address, visiting(browser, address, lang, axe) as visitor:
        page = visitor.page
        visitor.open("mock")
        visitor.click(".primary")
        with page.expect_response(lambda response: response.status == 204):
            page.keyboard.press("b")
        page.reload()
        assert page.input_value("input:checked") == "B"
        page.wait_for_function(
            "(shown) => document.querySelector('.timer').innerText != shown", arg=page.inner_text(".timer")
        )
        visitor.audit("mock-choice")
        visitor.press("Enter")
        visitor.click("[value=flag]")
        page.wait_for_timeout(400)  # A second Enter any sooner is taken for a bounce.
        visitor.press("Enter")
        page.keyboard.type("{} {};{} {}".format(*visitor.pooled()))
        visitor.audit("mock-grid")
        visitor.click(".primary")
        visitor.audit("mock-overview")
        visitor.click(".primary")
        assert visitor.count("#question-3 .outcome.right") == visitor.count("#question-2 .outcome.blank") == 1
        visitor.audit("mock-marked")
        visitor.open("mock")
        visitor.audit("mock-start")
        page.fill("[name=minutes]", "0.03")
        visitor.click(".primary")
        page.wait_for_selector(".score")
