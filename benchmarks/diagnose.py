"""How soon simulated learners' mistakes are named, on the built-in bank: python benchmarks/diagnose.py [LEARNERS]

A learner with a mistake follows it 80% of the time when it can show, and is asked the computed templates that have it.
Otherwise everyone slips on 5% of answers, to any wrong option or, when typing, to any known wrong answer.
Targets: named within 5 choice or 3.5 typed questions on average, 97% rightly, and under 1% of sound learners blamed.
"""

import sys
from collections import defaultdict
from datetime import UTC, datetime
from functools import cache
from itertools import count
from random import Random
from statistics import fmean
from time import process_time

from quizgen.app.catalog import open_bank
from quizgen.learning.knowledge import Knowledge, held_mistakes, learn, most_telling
from quizgen.learning.log import answer_entry
from quizgen.model.marking import Verdict
from quizgen.questions.build import build_question

FOLLOWS, SLIPS = 0.8, 0.05
QUESTIONS = 20
INSTANCES = 150
"""Of each template. They are built once and shared by the learners, to keep the run short."""
NOW = datetime(2026, 3, 2, 12, tzinfo=UTC)

instance = cache(build_question)


def respond(question, mistake, slips, dice):
    wrong = [option.value for option in question.options if not option.correct] or list(question.wrong_answers)
    own = [value for value in wrong if (mistake,) in question.wrong_answers.get(value, ())]
    if own and dice.random() < FOLLOWS:
        return own[0]
    return dice.choice(wrong) if dice.random() < slips else question.answer


def examine(templates, options, mistake, slips, dice):
    """The first mistake to be named, if any, and how many questions were asked."""
    knowledge = Knowledge()
    for number in range(1, QUESTIONS + 1):
        template = dice.choice(templates)
        question = most_telling(
            knowledge, (instance(template, dice.randrange(INSTANCES), "en", options) for _ in count())
        )
        value = respond(question, mistake, slips, dice)
        verdict = Verdict(value == question.answer, value, None, question.wrong_answers.get(value, ()))
        entry = answer_entry(question, str(value), verdict, sitting="", number=number, local_time=NOW, seconds=1)
        learn(knowledge, question.skill, entry)
        if held := held_mistakes(knowledge):
            return held[0][0], number
    return None, QUESTIONS


def milliseconds_to_pick(templates, options):
    start = process_time()
    for template in templates:
        most_telling(Knowledge(), (build_question(template, seed, "en", options) for seed in count()))
    return (process_time() - start) * 1000 / len(templates)


def main():
    learners = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    templates = [each for each in open_bank().templates if each.kind == "computed" and not each.asks_for_mistake]
    relevant = defaultdict(list)
    for template in templates:
        for (mistake,) in template.logic.singles:
            relevant[mistake].append(template)
    mistakes = sorted(relevant)
    print(f"Simulation: {len(mistakes)} mistakes, {len(templates)} templates, {learners} learners a line")
    for form, options in (("choice", 4), ("typed", 0)):
        dice = Random(1)
        cohort = [mistakes[number % len(mistakes)] for number in range(learners)]
        results = [(each, *examine(relevant[each], options, each, SLIPS, dice)) for each in cohort]
        named = [held == found for held, found, _ in results if found]
        print(
            f"{form}: {fmean(asked for *_, asked in results):.2f} questions, {fmean(named):.1%} of namings right, "
            f"{1 - len(named) / learners:.1%} not named in {QUESTIONS}; "
            f"{milliseconds_to_pick(templates, options):.1f} ms to pick a question"
        )
        for kind, slips in (("sound", SLIPS), ("careless", 0.15), ("guessing", 0.75)):
            blamed = fmean(bool(examine(relevant[each], options, None, slips, dice)[0]) for each in cohort)
            print(f"    {kind} learners ({slips:.0%} slips) ever blamed in {QUESTIONS} questions: {blamed:.1%}")


if __name__ == "__main__":
    main()
