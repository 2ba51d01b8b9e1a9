"""How often the range of the expected mock score holds the score: python benchmarks/readiness.py [LEARNERS [SEED]]

Simulated learners of six kinds, none of which follows quizgen's model, do real reviews at 40 seconds a question. On
several days, before or after that night's review, each gets a forecast and sits 100 default mocks on paper.
"""

import sys
from collections import defaultdict
from contextlib import closing
from datetime import UTC, datetime, timedelta
from math import exp
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory

from schedule import HalfLifeSkill, TraceSkill

from quizgen.app.banks import open_bank
from quizgen.app.study.learner import Learner
from quizgen.app.study.sitting import Sitting
from quizgen.app.study.sitting_state import SittingPlan
from quizgen.exams.mock.make_up import make_up
from quizgen.exams.mock.readiness import readiness
from quizgen.model.answer import Unreadable
from quizgen.model.records import key_text
from quizgen.store.database import Database

START = datetime(2026, 1, 1, 20, tzinfo=UTC)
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

    def reply(self, question, template, day):
        known = self.dice.random() < self.knows(template, day)
        self.study(template, day, known)
        if known:
            return key_text(question)
        if question.options:
            return self.dice.choice([each.label for each in question.options if self.guesses or not each.correct])
        return self.dice.choice(["?", *map(question.answer.text, question.answer.wrong)])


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


class Term:
    """One person's nights of study, on a clock of their own."""

    def __init__(self, person, database, bank):
        self.person, self.time = person, START
        self.learner = Learner(database, f"{person.dice.random()}", bank, bank.templates, lambda: self.time)

    def review(self):
        sitting = Sitting(self.learner, SittingPlan(seed=self.person.dice.getrandbits(32)))
        while asked := sitting.next_question():
            self.time += timedelta(seconds=40)
            typed = self.person.reply(asked.question, self.learner.bank.find(asked.question.template), self.time.date())
            try:
                sitting.answer(typed)
            except Unreadable:
                sitting.dont_know()

    def mock_scores(self):
        made, day, dice = make_up(self.learner), self.time.date(), self.person.dice
        chances = {each.template: self.person.chance_with(each.options, each.template, day) for each in made.candidates}
        return [fmean(dice.random() < chances[template] for template in paper) for paper in made.papers]

    def trials(self, nights=NIGHTS):
        """For each of these nights, the forecast and the scores: that evening, or a day or three later."""
        for night in range(1, max(nights) + 1):
            self.time = START + timedelta(night)
            self.review()
            if night in nights:
                self.time += timedelta(self.person.dice.choice((0, 1, 3)))
                yield night, readiness(self.learner, "en"), self.mock_scores()


def summary(trials):
    held = fmean(each.low <= score <= each.high for _, each, scores in trials for score in scores)
    errors = [each.expected - fmean(scores) for _, each, scores in trials]
    width = fmean(each.high - each.low for _, each, _ in trials)
    return f"held {held:.1%}, width {width:.2f}, bias {fmean(errors):+.3f}, mean error {fmean(map(abs, errors)):.3f}"


def main(learners=20, seed=0):
    bank, every = open_bank(None), []
    with TemporaryDirectory() as folder, closing(Database(f"{folder}/term.db")) as database:
        for kind in KINDS:
            people = [kind(Random(f"{kind.__name__} {seed} {number}")) for number in range(learners)]
            trials = [trial for person in people for trial in Term(person, database, bank).trials()]
            print(f"{kind.__name__:12}", summary(trials), flush=True)
            every += trials
    for night in NIGHTS:
        print(f"Night {night:<6}", summary([trial for trial in every if trial[0] == night]))
    print(f"{'All':12}", summary(every))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
