"""Whether questions fit a terminal of 80 by 24: python benchmarks/screen.py [DRAWS]

Draws every template in each language and form, and takes the shortest layout of the question, and of each step with
its longest hint. Lists the templates that do not fit.
"""

import sys
from io import StringIO

from rich.console import Console

from quizgen.app.banks import open_bank
from quizgen.app.study.sitting import AskedQuestion
from quizgen.app.study.worked_steps import mark_work
from quizgen.cli.question_view import QuestionView
from quizgen.cli.viewport import Pen
from quizgen.model.languages import LANGUAGES
from quizgen.questions.build import build_question
from quizgen.questions.steps import in_steps

ROOM = 23
"""The last line is for typing."""


def views(template, seed, lang):
    """Each thing that a learner may be looking at, after its name."""
    question = build_question(template, seed, lang, on_screen=True)
    asking, steps = AskedQuestion(question, template.title(lang), 1, 10, "new"), in_steps(template, question)
    for part in question.typed_parts:
        ladder = [hint for step in (steps.parts if steps else [part]) for hint in step.hints]
        view = {"asking": asking, "part": part if question.in_parts else None}
        yield "question", QuestionView(**view)
        yield from (("question and hint", QuestionView(**view, hints=[hint])) for hint in ladder)
    for place, step in enumerate(steps.parts if steps else ()):
        work = mark_work(steps, place, [])
        yield from (("step and hint", QuestionView(asking=asking, work=work, hints=[hint])) for hint in step.hints)


def main():
    draws, tallest = int(sys.argv[1]) if len(sys.argv) > 1 else 20, {}
    templates = open_bank().templates
    for lang in LANGUAGES:
        pen = Pen(Console(file=StringIO(), width=80), lang)
        for template in templates:
            for seed in range(draws if template.varies else 1):
                for name, view in views(template, seed, lang):
                    for layout in view.layouts(pen, []):
                        if len(layout) <= ROOM:
                            break
                    key = template.id, name
                    tallest[key] = max(tallest.get(key, (0,)), (len(layout), lang, seed))
    over = {key: found for key, found in tallest.items() if found[0] > ROOM}
    for (template, name), (height, lang, seed) in over.items():
        print(f"{template}, {name}: {height} lines ({lang}, seed {seed})")
    print(f"{len({template for template, _ in over})} of {len(templates)} templates do not fit, in {draws} draws each")


if __name__ == "__main__":
    main()
