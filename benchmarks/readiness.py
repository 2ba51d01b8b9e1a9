"""How often the range of the expected mock score holds the score: python benchmarks/readiness.py [LEARNERS [SEED]]

Simulated learners of six kinds, none of which follows quizgen's model, do real reviews at 40 seconds a question. On
several days, before or after that night's review, each gets a forecast and sits 100 default mocks on paper.
"""

import sys
from collections import defaultdict
from datetime import timedelta
from itertools import pairwise
from math import exp
from random import Random
from statistics import fmean

from schedule import HalfLifeSkill, TraceSkill
from tutoring import BANK, errs, guesses, student

from quizgen.exams.mock.composition import composition_of
from quizgen.exams.mock.readiness import readiness
from quizgen.model.records import key_text

NIGHTS = (1, 2, 4, 7, 12, 20)


class Person:
    """Knows an answer with some chance, and otherwise guesses among options or gives a wrong value."""

    guesses = True

    def __init__(self, dice):
        self.dice = dice

    def study(self, template, day, known):
        pass

    def chance_with(self, options, template, day):
        known = self.knows(template, day)
        return known + (1 - known) / options * self.guesses

    def reply(self, question, day):
        template = BANK.find(question.template)
        known = self.dice.random() < self.knows(template, day)
        self.study(template, day, known)
        return key_text(question) if known else (guesses if self.guesses else errs)(question, self.dice)


class Steady(Person):
    """Right a fixed share of the time, whatever the question or its form."""

    guesses = False

    def __init__(self, dice):
        super().__init__(dice)
        self.share = dice.uniform(0.3, 0.95)

    def knows(self, template, day):
        return self.share


class Uneven(Person):
    """Item response theory: an ability less each template's difficulty, and a little gain from practice."""

    def __init__(self, dice):
        super().__init__(dice)
        self.ability, self.gain = dice.gauss(0.3, 1.2), dice.uniform(0, 0.3)
        self.offsets = defaultdict(lambda: dice.gauss(0, 0.9))

    def knows(self, template, day):
        odds = self.ability + self.offsets[template.skill] + self.offsets[template] - (template.difficulty - 2) / 2
        return 1 / (1 + exp(-odds))

    def study(self, template, day, known):
        self.offsets[template.skill] += self.gain


class AllOrNone(Person):
    """Knowledge tracing: a skill is learnt at a stroke and kept, with slips."""

    def __init__(self, dice):
        super().__init__(dice)
        before, self.rate, self.slip = dice.uniform(0, 0.7), dice.uniform(0.1, 0.6), dice.uniform(0.03, 0.2)
        self.learnt = defaultdict(lambda: dice.random() < before)

    def knows(self, template, day):
        return self.learnt[template.skill] * (1 - self.slip)

    def study(self, template, day, known):
        self.learnt[template.skill] |= self.dice.random() < self.rate


class BlindSpots(AllOrNone):
    """Knows most skills from the start, and never learns the others."""

    def __init__(self, dice):
        super().__init__(dice)
        share, self.rate = dice.uniform(0.5, 0.95), 0
        self.learnt = defaultdict(lambda: dice.random() < share)


class HalfLife(Person):
    """Learns and forgets as in schedule.py."""

    memory = HalfLifeSkill

    def __init__(self, dice):
        super().__init__(dice)
        talent, familiar = dice.lognormvariate(0, 0.4), dice.uniform(0, 0.5)
        self.skills = defaultdict(lambda: self.memory(talent * dice.lognormvariate(0, 0.3), dice.random() < familiar))

    def knows(self, template, day):
        return 0.95 * self.skills[template.skill].chance(day)

    def study(self, template, day, known):
        self.skills[template.skill].study(day, known)


class Traces(HalfLife):
    memory = TraceSkill


KINDS = (Steady, Uneven, AllOrNone, BlindSpots, HalfLife, Traces)


def mock_scores(person, learner, day):
    made = composition_of(learner)
    chances = {each.template: person.chance_with(each.options, each.template, day) for each in made.candidates}
    return [fmean(person.dice.random() < chances[template] for template in paper) for paper in made.papers]


def trials_of(person, nights=NIGHTS):
    """For each of these nights, the forecast and the scores: that evening, or a day or three later."""
    with student(lambda question, _: person.reply(question, one.time.date()), person.dice.random()) as one:
        for before, night in pairwise((0, *nights)):
            one.study(night - before)
            tomorrow = one.time
            one.time += timedelta(person.dice.choice((-1, 0, 2)))
            yield night, readiness(one.learner, "en"), mock_scores(person, one.learner, one.time.date())
            one.time = tomorrow


def summary(trials):
    held = fmean(each.low <= score <= each.high for _, each, scores in trials for score in scores)
    errors = [each.expected - fmean(scores) for _, each, scores in trials]
    width = fmean(each.high - each.low for _, each, _ in trials)
    return f"held {held:.1%}, width {width:.2f}, bias {fmean(errors):+.3f}, mean error {fmean(map(abs, errors)):.3f}"


def main(learners=20, seed=0):
    every = []
    for kind in KINDS:
        people = [kind(Random(f"{kind.__name__} {seed} {number}")) for number in range(learners)]
        trials = [trial for person in people for trial in trials_of(person)]
        print(f"{kind.__name__:12}", summary(trials), flush=True)
        every += trials
    for night in NIGHTS:
        print(f"Night {night:<6}", summary([trial for trial in every if trial[0] == night]))
    print(f"{'All':12}", summary(every))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
