"""How soon simulated learners' mistakes are named, on the built-in bank: python benchmarks/diagnose.py [LEARNERS]

A learner with a mistake follows it 80% of the time when it can show, and is asked the computed templates that have it.
Otherwise everyone slips on 5% of answers, to any wrong option or, when typing, to any known wrong answer.
Targets: named within 5 choice or 3.5 typed questions on average, 97% of namings right, and a mistake named for
under 1% of sound learners and under 5% of guessers. A figure that misses its target is marked so.
"""

import sys
from collections import defaultdict
from datetime import UTC, datetime
from functools import cache
from itertools import count, cycle, islice
from random import Random
from statistics import fmean
from time import process_time

from quizgen.app.banks import choosable, open_bank
from quizgen.learning.diagnosis import Beliefs
from quizgen.learning.knowledge import Knowledge, held_mistakes, learn
from quizgen.learning.log import answer_entry
from quizgen.learning.probes import most_telling
from quizgen.model.marking import mark_values
from quizgen.questions.build import build_question

FOLLOWS, SLIPS, GUESSES = 0.8, 0.05, 0.75
QUESTIONS, LONG_RUN = 20, 100
INSTANCES = 150
"""Of each template. They are built once and shared by the learners, to keep the run short."""
NOW = datetime(2026, 3, 2, 12, tzinfo=UTC)

instance = cache(build_question)


def respond(question, mistake, slips, dice):
    wrong = [option.value for option in question.options if not option.correct] or list(question.answer.wrong)
    own = [value for value in wrong if (mistake,) in question.answer.wrong.get(value, ())]
    if own and dice.random() < FOLLOWS:
        return own[0]
    return dice.choice(wrong) if dice.random() < slips else question.answer.key


def examine(templates, options, mistake, slips, dice, questions=QUESTIONS, right_first=0):
    """The first mistake to be named, if any, and how many questions were asked after the `right_first`."""
    knowledge = Knowledge()
    for number in range(1 - right_first, questions + 1):
        template = dice.choice(templates if number > 0 else computed_templates())
        question = most_telling(
            knowledge.beliefs, (instance(template, dice.randrange(INSTANCES), "en", options) for _ in count())
        )
        value = respond(question, mistake, slips, dice) if number > 0 else question.answer.key
        verdict = mark_values(question, {"": value})
        typed = next((option.label for option in question.options if option.value == value), str(value))
        entry = answer_entry(question, typed, verdict, id=f"-{number}", sitting="", local_time=NOW, seconds=1)
        learn(knowledge, question.skill, entry)
        if held := held_mistakes(knowledge):
            return held[0][0], number
    return None, questions


@cache
def computed_templates():
    templates = choosable(open_bank().templates, ())
    return [each for each in templates if each.kind == "computed" and not each.asks_for_mistake]


def milliseconds_to_pick(templates, options):
    start = process_time()
    for template in templates:
        most_telling(Beliefs(), (build_question(template, seed, "en", options) for seed in count()))
    return (process_time() - start) * 1000 / len(templates)


def against(target, met):
    return f"(target {target}{'' if met else ': MISSED'})"


def main():
    learners = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    templates = computed_templates()
    relevant, offered = defaultdict(list), defaultdict(list)
    for template in templates:
        for (mistake,) in template.logic.singles:
            relevant[mistake].append(template)
            if mistake not in template.logic.commonness.rare:
                offered[mistake].append(template)
    mistakes = sorted(relevant)
    print(f"Simulation: {len(mistakes)} mistakes, {len(templates)} templates, {learners} learners a line")
    for form, options, target in (("choice", 4, 5), ("typed", 0, 3.5)):
        dice = Random(1)
        cohort = list(islice(cycle(mistakes), learners))
        print(f"{form}: {milliseconds_to_pick(templates, options):.1f} ms to pick a question")
        for start, asking, right_first in (
            ("from the first answer", relevant, 0),
            ("after 3 right answers", relevant, 3),
            (f"the {len(offered)} mistakes that are offered, where they are", offered, 0),
        ):
            holding = list(islice(cycle(sorted(asking)), learners))
            results = [examine(asking[each], options, each, SLIPS, dice, right_first=right_first) for each in holding]
            named = [held == found for held, (found, _) in zip(holding, results, strict=True) if found]
            asked, right = fmean(asked for _, asked in results), fmean(named)
            print(
                f"    {start}: {asked:.2f} questions {against(target, asked <= target)}, {right:.1%} of namings right "
                f"{against('97%', right >= 0.97)}, {1 - len(named) / learners:.1%} not named in {QUESTIONS}"
            )
        for kind, slips, questions, right_first, limit in (
            ("sound learners", SLIPS, QUESTIONS, 0, 0.01),
            ("careless learners", 0.15, QUESTIONS, 0, None),
            ("guessers", GUESSES, QUESTIONS, 0, 0.05),
            ("guessers", GUESSES, LONG_RUN, 0, 0.05),
            ("guessers after 10 right answers", GUESSES, QUESTIONS, 10, 0.05),
        ):
            results = [examine(relevant[each], options, None, slips, dice, questions, right_first) for each in cohort]
            blamed = fmean(bool(found) for found, _ in results)
            verdict = against(f"under {limit:.0%}", blamed < limit) if limit else ""
            print(f"    {kind} ({slips:.0%} slips) ever blamed in {questions} questions: {blamed:.1%} {verdict}")


if __name__ == "__main__":
    main()
