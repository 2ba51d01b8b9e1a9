"""Reviews needed for equal true recall, in a simulation: python benchmarks/schedule.py

Simulated learners study 40 skills for 180 days, five new ones a day. Each scheduler is run at several settings, and the
reviews it needs for a mean true recall of 85% and 90% are interpolated. All offer choices until two are right in a
row. Only the schedule is compared: no time budget, and no mistakes.
"""

from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from math import exp, log
from random import Random
from statistics import fmean

from fsrs import Card, Rating, Scheduler

from quizgen.learning.knowledge import TYPED_AFTER, Knowledge, due_day, practise
from quizgen.learning.memory import recall, reviewed

SKILLS, TOPICS, NEW_A_DAY, DAYS, LEARNERS = 40, 4, 5, 180, 16
START = date(2026, 1, 1)
RETENTIONS = (0.7, 0.8, 0.86, 0.9, 0.93, 0.96, 0.98)
GOALS = (0.85, 0.9)


class FsrsSkill:
    """Forgets as FSRS says, from knowing nothing."""

    def __init__(self, talent, familiar):
        self.memory = None

    def chance(self, day):
        return recall(self.memory, day) if self.memory else 0

    def study(self, day, known):
        self.memory = reviewed(self.memory, day, known, float(known), 0)


class HalfLifeSkill:
    """Forgets exponentially. A success lengthens the half-life by more the harder it was."""

    def __init__(self, talent, familiar):
        self.talent = talent
        self.half_life, self.last = (400, START) if familiar else (6 * talent, None)

    def chance(self, day):
        return 0.5 ** ((day - self.last).days / self.half_life) if self.last else 0

    def study(self, day, known):
        if self.last not in (None, day):
            self.half_life *= 1.3 + 6 * self.talent * (1 - self.chance(day)) if known else 0.9
        self.last = day


class TraceSkill:
    """As in ACT-R: each day of practice leaves a trace that fades by a power law, right or wrong."""

    def __init__(self, talent, familiar):
        self.threshold = -0.9 - 0.4 * log(talent)
        self.days = [START - timedelta(30 * month) for month in range(1, 9)] if familiar else []

    def chance(self, day):
        strength = sum(((day - then).days + 0.1) ** -0.5 for then in self.days)
        return 1 / (1 + exp((self.threshold - log(strength)) / 0.3)) if self.days else 0

    def study(self, day, known):
        if day not in self.days:
            self.days.append(day)


class Quizgen:
    settings = RETENTIONS

    def __init__(self, retention):
        self.retention, self.knowledge = retention, Knowledge()

    def review(self, skill, day, correct, options):
        practise(self.knowledge, str(skill), str(skill % TOPICS), day, correct, options)
        return due_day(self.knowledge, str(skill), self.retention)


class PlainFsrs:
    settings = RETENTIONS

    def __init__(self, retention):
        self.scheduler = Scheduler(
            desired_retention=retention, learning_steps=(), relearning_steps=(), enable_fuzzing=False
        )
        self.cards = [Card(card_id=skill) for skill in range(SKILLS)]

    def review(self, skill, day, correct, options):
        rating, now = Rating.Good if correct else Rating.Again, datetime.combine(day, time(), UTC)
        self.cards[skill], _ = self.scheduler.review_card(self.cards[skill], rating, now)
        return self.cards[skill].due.date()


class Sm2:
    """Grades 4 and 2. Its setting multiplies every interval."""

    settings = (8, 4, 2, 1, 0.5, 0.25, 0.1)

    def __init__(self, scale):
        self.scale, self.items = scale, [(0, 2.5)] * SKILLS

    def review(self, skill, day, correct, options):
        interval, ease = self.items[skill]
        if correct:
            interval = {0: 1, 1: 6}.get(interval, interval * ease)
        else:
            interval, ease = 0, max(1.3, ease - 0.32)
        self.items[skill] = interval, ease
        return day + timedelta(max(1, round(interval * self.scale)))


def simulate(kind, scheduler, seed):
    """Mean true recall of the skills begun, each morning, and questions asked per skill."""
    dice = Random(seed)
    talent, familiar = dice.lognormvariate(0, 0.4), [dice.random() < 0.25 for _ in range(TOPICS)]
    skills = [kind(talent * dice.lognormvariate(0, 0.3), familiar[number % TOPICS]) for number in range(SKILLS)]
    due = [START + timedelta(number // NEW_A_DAY) for number in range(SKILLS)]
    in_a_row, recalls, asked = [0] * SKILLS, [], 0
    for elapsed in range(DAYS):
        day = START + timedelta(elapsed)
        if elapsed % 3 == 0:
            recalls += [skill.chance(day) for skill in skills[: elapsed * NEW_A_DAY]]
        for number in [number for number in range(SKILLS) if due[number] <= day]:
            for _ in ("first try", "after a miss"):
                options = 0 if in_a_row[number] >= TYPED_AFTER else 4
                known = dice.random() < skills[number].chance(day)
                correct = known or (options > 0 and dice.random() < 1 / options)
                skills[number].study(day, known)
                due[number] = scheduler.review(number, day, correct, options)
                in_a_row[number] = (in_a_row[number] + 1) * correct
                asked += 1
                if correct:
                    break
    return fmean(recalls), asked / SKILLS


def reviews_for(goal, curve):
    for (low, few), (high, many) in pairwise(curve):
        if low <= goal <= high:
            return f"{few * (many / few) ** ((goal - low) / (high - low)):.1f}"
    return "out of range"


def main():
    print("Simulation: questions per skill for a mean true recall of " + " / ".join(f"{goal:.0%}" for goal in GOALS))
    for kind in (FsrsSkill, HalfLifeSkill, TraceSkill):
        for scheduler in (Quizgen, PlainFsrs, Sm2):
            runs = [[simulate(kind, scheduler(each), seed) for seed in range(LEARNERS)] for each in scheduler.settings]
            curve = [tuple(map(fmean, zip(*run, strict=True))) for run in runs]
            print(f"{kind.__name__:14} {scheduler.__name__:10}", " / ".join(reviews_for(goal, curve) for goal in GOALS))


if __name__ == "__main__":
    main()
