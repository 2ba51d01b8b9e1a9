"""Simulated learners, driven through real sittings: python benchmarks/tutoring.py [SEEDS]

A question takes 40 seconds, and settings are the defaults. A guided learner reads every lesson and example, for 90
seconds. This measures what is asked when, and not what people learn.
"""

import sys
from collections import Counter
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from quizgen.app.banks import open_bank
from quizgen.app.history.mastery import mastery_by_topic
from quizgen.app.study.changes import change_settings
from quizgen.app.study.due import due_report
from quizgen.app.study.learner import Learner
from quizgen.app.study.sitting import Sitting
from quizgen.app.study.sitting_state import SittingPlan
from quizgen.model.records import key_text
from quizgen.store.database import Database

START = datetime(2026, 3, 2, 20, tzinfo=UTC)
LESSON_SECONDS = 90
BANK = open_bank(None)
LECTURE = [template for template in BANK.templates if template.id not in BANK.course.beyond]
LECTURE_SKILLS = {template.skill for template in LECTURE}
PADDING_AND_BIAS = ("conv-size", "conv-parameters", "same-padding", "dense-parameters")
ROOTS = ("conv-size", "conv-parameters", "pool-shape", "max-pool-by-hand")


def gives_up(question, dice):
    return None


def errs(question, dice):
    """A wrong answer with a named mistake, where there is one."""
    if question.in_parts:
        return None
    answer = question.answer
    wrong = [option.label for option in question.options if not option.correct] or list(map(answer.text, answer.wrong))
    return dice.choice(wrong) if wrong else None


def guesses(question, dice):
    return dice.choice(question.options).label if question.options else errs(question, dice)


def never_getting(skills, reply):
    return lambda question, dice: reply(question, dice) if question.skill in skills else key_text(question)


def right_with(chance):
    return lambda question, dice: key_text(question) if dice.random() < chance else errs(question, dice)


class Student:
    """A simulated learner with a clock of their own."""

    def __init__(self, database, reply, seed):
        self.time, self.reply, self.dice, self.log = START, reply, Random(seed), []
        self.learner = Learner(database, None, BANK, BANK.templates, lambda: self.time)

    def study(self, nights, seconds=40, most=None, **plan):
        """One sitting a night, left after `most` questions."""
        for _ in range(nights):
            evening, count = self.time, 0
            learner = self.learner if plan.get("guided") else self.learner.as_script()
            sitting = Sitting(learner, SittingPlan(seed=self.dice.getrandbits(30), **plan))
            while count != most and (asking := sitting.next_question()):
                if sitting.plan.guided and sitting.preface():
                    self.time += timedelta(seconds=LESSON_SECONDS)
                    sitting.close_preface(read=True)
                self.time += timedelta(seconds=seconds)
                self._answer(sitting, asking.question)
                self.log.append(((evening - START).days, asking))
                count += 1
            self.time = evening + timedelta(days=1)

    def _answer(self, sitting, question):
        typed = self.reply(question, self.dice)
        if not question.typed_parts:
            self._write(sitting, question, typed == key_text(question))
        elif sitting.work is None:
            sitting.dont_know() if typed is None else sitting.answer(typed)
        while sitting.work:
            step = sitting.work.current.answer
            sitting.answer_step(step.text(step.key) if typed == key_text(question) else None)

    def _write(self, sitting, question, knows):
        sitting.hand_in({part.id: "An answer" if knows else "" for part in question.parts})
        while part := sitting.to_mark:
            sitting.mark_own(range(len(part.answer.rubric)))

    def set_exam(self, days):
        change_settings(self.learner, {"exam_date": (self.time + timedelta(days)).date().isoformat()})

    @property
    def asked(self):
        return [asking.question for _, asking in self.log]

    @property
    def skills_met(self):
        return {question.skill for question in self.asked}

    def share_of_commonest(self):
        """The share of the questions that came from the four commonest templates."""
        counts = Counter(question.template for question in self.asked)
        return sum(count for _, count in counts.most_common(4)) / len(self.asked)

    def built_on(self, skills):
        """The other skills met that have one of these as a prerequisite."""
        later = {skill.id for skill in self.learner.skills if set(skills) & set(skill.prerequisites)}
        return (later & self.skills_met) - set(skills)


@contextmanager
def student(reply, seed):
    with TemporaryDirectory() as folder, closing(Database(str(Path(folder) / "history.db"))) as database:
        yield Student(database, reply, seed)


def stuck(seeds):
    print("Never gets four skills, 10 nights: worst share of the 4 commonest templates; runs that built on them")
    sets = {
        "padding and bias": lambda seed: PADDING_AND_BIAS,
        "foundations": lambda seed: ROOTS,
        "any four": lambda seed: Random(seed).sample(sorted(LECTURE_SKILLS), 4),
    }
    for name, skills_for in sets.items():
        for reply, plan in ((errs, {}), (gives_up, {}), (guesses, {}), (errs, {"count": 15}), (errs, {"guided": True})):
            shares, built = [], 0
            for seed in seeds:
                with student(never_getting(skills := skills_for(seed), reply), seed) as one:
                    one.study(10, **plan)
                shares.append(one.share_of_commonest())
                built += bool(one.built_on(skills))
            sitting = "drill" if "count" in plan else "guided" if plan else "review"
            print(f"  {name:17} {reply.__name__:9} {sitting:7} {max(shares):4.0%}  {built}")


def perfect(seeds):
    print("Always right: the night by which every lecture template was met; mastery and unseen templates on night 10")
    for seed in seeds:
        with student(right_with(1), seed) as one:
            done = None
            for night in range(1, 26):
                one.study(1)
                seen = {question.template for question in one.asked}
                done = done or (night if all(each.id in seen for each in LECTURE) else None)
                if night == 10:
                    state = one.learner.history.state()
                    levels = mastery_by_topic(one.learner, state, one.learner.today(state)).values()
                    tenth = f"{sum(levels) / len(levels):.0%}, {len(BANK.templates) - len(seen)}"
        print(f"  {done or 'never'}; {tenth}")


def exam(seeds):
    print(f"Exam ahead: the minutes advised (else 10), and the fewest of {len(LECTURE_SKILLS)} lecture skills then met")
    cases = [(f"75% right, {nights} nights", right_with(0.75), nights, {}) for nights in (5, 4, 3, 2, 1)]
    cases += [
        ("reads lessons, 5 nights", right_with(0.75), 5, {"guided": True}),
        ("reads lessons, 2 nights", right_with(0.75), 2, {"guided": True}),
        ("reads lessons, 20 nights", right_with(0.75), 20, {"guided": True}),
        ("30% right, 5 nights", right_with(0.3), 5, {}),
        ("never right, 2 nights", gives_up, 2, {}),
        ("stuck on four, 12 nights", never_getting(ROOTS, errs), 12, {}),
        ("instant script, 5 nights", right_with(0.75), 5, {"seconds": 0.01}),
        ("the same, 15 a night", right_with(0.75), 5, {"seconds": 0.01, "most": 15}),
    ]
    for name, reply, nights, how in cases:
        met = []
        for seed in seeds:
            with student(reply, seed) as one:
                one.set_exam(nights)
                short = due_report(one.learner).shortfall
                one.study(nights, minutes=short and short.minutes_needed, **how)
            met.append(len(one.skills_met & LECTURE_SKILLS))
        print(f"  {name:26} {short.minutes_needed if short else 10:3} {min(met):3}")


if __name__ == "__main__":
    for simulation in (stuck, perfect, exam):
        simulation(range(int(sys.argv[1]) if sys.argv[1:] else 10))
