"""The `sweep` and `diagram` blocks of a manifest from before there were figures."""

import json
from pathlib import Path

from quizgen.exams.manifest import read_manifest
from quizgen.model.content import Figure, plain_text

MANIFEST = Path(__file__).parent / "451afae" / "exam" / "manifest.json"


def test_old_blocks_become_figures_with_the_same_text():
    figures = 0
    for copy, written in zip(read_manifest(MANIFEST).copies, json.loads(MANIFEST.read_bytes())["copies"], strict=True):
        for question, old in zip(copy.questions, written["questions"], strict=True):
            assert plain_text(question.prompt_blocks, question.lang) == old["prompt"]
            assert plain_text(question.solution_blocks, question.lang) == old["solution"]
            figures += sum(isinstance(block, Figure) for block in question.prompt_blocks + question.solution_blocks)
    assert figures == 10
