import os
import sys
from datetime import UTC, datetime, timedelta, timezone
from itertools import pairwise
from subprocess import check_output

import pytest
from made_up_answers import replay
from msgspec import json

from quizgen.app.banks import open_bank
from quizgen.app.study.changes import change_settings, set_suspended, undo_last_answer
from quizgen.app.study.draw import fingerprint
from quizgen.app.study.due import due_report
from quizgen.app.study.learner import Learner
from quizgen.app.study.sitting import Sitting
from quizgen.app.study.sitting_state import SittingPlan, SittingProgress
from quizgen.app.study.summary import summarise
from quizgen.learning.knowledge import held_mistakes
from quizgen.learning.log import answer_entry, effective_answers
from quizgen.learning.memory import recall
from quizgen.model.answer import Unreadable
from quizgen.model.marking import mark
from quizgen.model.records import key_text
from quizgen.model.values import format_value
from quizgen.questions.build import build_question
from quizgen.store.database import Database

START = datetime(2026, 3, 2, 20, tzinfo=UTC)
BANK = open_bank(None)
POOL = ["pool-output-shape"]
SUM = "---\nid: {id}\n{more}given:\n  n: integer(1, 99)\nanswer: n + 1\n---\n# Question\n{ask} {{{{ n }}}}?\n"


class Clock:
    time = START

    def __call__(self):
        return self.time

    def move(self, **by):
        self.time += timedelta(**by)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def learner(tmp_path, clock):
    database = Database(str(tmp_path / "history.db"))
    yield lambda templates=None, name=None, bank=BANK: Learner(
        database,
        name,
        bank,
        (chosen := bank.select(None, templates)),
        clock,
        outright=(named := chosen if templates else ()),
        named=named,
    )
    database.close()


def rightly(question):
    return key_text(question)


def forgetting_one(question):
    wrong = question.answer.wrong
    return format_value(next((value for value in wrong if ("forgot-plus-one",) in wrong[value]), question.answer.key))


def sit(learner, reply=rightly, seconds=10, **plan):
    sitting, asked = Sitting(learner.as_script(), SittingPlan(**{"seed": 1} | plan)), []
    while asking := sitting.next_question():
        asked.append(asking)
        learner.now.move(seconds=seconds)
        sitting.answer(reply(asking.question)) if reply else sitting.dont_know()
    return asked, summarise(sitting)


def held(learner):
    return [mistake for mistake, _ in held_mistakes(learner.history.state().knowledge)]


def test_a_new_learner_starts_on_easy_problems_with_topics_taking_turns(learner):
    asked, summary = sit(learner(), reply=None)
    new = [asking.question for asking in asked if asking.reason == "new"]
    assert [question.template for question in new[:2]] == ["conv-output-size", "pool-output-shape"]
    # The other easy problems build on those that were just missed.
    kinds = [(BANK.find(q.template).difficulty, BANK.find(q.template).kind) for q in new]
    assert kinds == [*[(1, "computed")] * 4, (1, "concept")]
    assert all(first.topic != second.topic for first, second in pairwise(new))
    assert len(new) == len(summary.to_practise) == 5
    assert len({fingerprint(a.question) for a in asked}) == len(asked) == 10


def test_someone_who_knows_it_goes_faster_and_is_told_when_to_return(learner, clock):
    asked, summary = sit(learner())
    new = [asking for asking in asked if asking.reason != "confirm"]
    assert 5 < len(new) == len(summary.improved) <= 10 and any(not asking.question.options for asking in new)
    assert sit(learner())[0] == []
    assert (summary.due.tomorrow.new, summary.due.next_review) == (5, START.date() + timedelta(days=1))


@pytest.mark.parametrize(("seconds", "questions"), [(20, 6), (60, 2), (200, 1)])
def test_sixty_days_away_gives_a_capped_session_that_starts_on_what_was_missed(learner, clock, seconds, questions):
    sit(learner(), count=20, seconds=seconds)
    sit(learner(["max-pool-grid"]), reply=None, count=1)
    clock.move(days=60)
    asked, summary = sit(learner(), minutes=2, seconds=seconds)
    assert len(asked) == questions and abs(asked[0].total - questions) <= 1
    assert asked[0].question.template == "max-pool-grid"
    assert {asking.reason for asking in asked} == {"due"} and summary.due.due > 0


def test_auto_moves_from_choices_to_typing_with_new_numbers(learner):
    asked, _ = sit(learner(POOL), count=4)
    assert [len(asking.question.options) for asking in asked] == [4, 4, 0, 0]
    assert len({asking.question.prompt for asking in asked}) == 4


def test_unreadable_and_skipped_answers_are_not_stored(learner):
    sitting = Sitting(learner(), SittingPlan(count=2, mode="choice"))
    asking = sitting.next_question()
    with pytest.raises(Unreadable):
        sitting.answer("")
    assert sitting.next_question() is asking
    sitting.skip()
    assert (sitting.next_question().number, learner().history.entries()) == (2, [])


def test_a_held_mistake_is_asked_about_though_not_due_until_it_is_gone(learner):
    _, summary = sit(learner(POOL), forgetting_one, count=6, mode="typed")
    assert "forgot-plus-one" in [way[0].id for way in summary.mistakes[0][0]]
    sit(learner(POOL), count=1, seed=2)
    assert held(learner()) == ["forgot-plus-one"] and due_report(learner()).skills == ["pool-shape"]
    asked, summary = sit(learner(), seed=3)
    assert asked[0].reason == "mistake" and forgetting_one(asked[0].question) != rightly(asked[0].question)
    assert held(learner()) == [] and len(summary.cleared) == 1 and summary.due.due == 0


def test_exam_answers_that_arrive_later_open_the_next_review(learner, clock):
    sit(learner(), count=12)
    clock.move(days=30)
    question = build_question(BANK.find("padded-pool-shape"), 1, options=0)
    typed, when = forgetting_one(question), clock() - timedelta(days=3)
    entry = answer_entry(
        question, typed, mark(question, typed), id="exam-1", sitting="exam", local_time=when, seconds=0
    )
    learner().history.append(entry)
    first = Sitting(learner(), SittingPlan(seed=1)).next_question().question
    assert not entry.correct and first.template == question.template and forgetting_one(first) != rightly(first)


def test_an_exam_date_covers_the_syllabus_and_raises_recall_on_the_day(learner, clock):
    exam = START.date() + timedelta(days=14)
    change_settings(learner(name="exam"), {"exam_date": exam.isoformat(), "new_skills": 1})
    change_settings(learner(name="plain"), {"new_skills": 1})
    templates = [template.id for template in BANK.select(["pooling"])]
    for day in range(14):
        clock.time = START + timedelta(days=day)
        for name in ("exam", "plain"):
            sit(learner(templates, name), seed=day)
    aimed, plain = (learner(name=name).history.state().knowledge for name in ("exam", "plain"))
    lowest = [min(recall(memory, exam, k.durability) for memory in k.skills.values()) for k in (aimed, plain)]
    assert len(aimed.skills) == len(learner(templates).skills) and lowest[0] > max(lowest[1], 0.94)


def test_undo_returns_schedule_ability_and_beliefs_together(learner):
    sit(learner(), count=3)
    before = learner().history.state()
    sit(learner(POOL), forgetting_one, count=2, mode="typed")
    undo_last_answer(learner())
    undo_last_answer(learner())
    assert learner().history.state() == before == replay(learner().history.entries(), {})


def test_undo_in_a_sitting_asks_again_and_counts_the_new_answer(learner):
    sitting = Sitting(learner(), SittingPlan())
    first = sitting.next_question()
    assert not sitting.undo()
    sitting.dont_know()
    sitting.next_question()
    assert sitting.undo() and sitting.next_question() == first
    sitting.answer(rightly(first.question))
    assert [answer.correct for answer in effective_answers(learner().history.entries())] == [True]


def test_a_sitting_resumes_anywhere_and_a_second_submission_changes_nothing(learner, clock):
    sitting = Sitting(learner(), SittingPlan())
    for _ in range(8):
        asking, saved = sitting.next_question(), json.encode(sitting.progress)
        clock.move(seconds=7)
        sitting, twin = (Sitting(learner(), json.decode(saved, type=SittingProgress)) for _ in range(2))
        assert sitting.next_question() == asking
        assert sitting.dont_know() is None and twin.answer(rightly(asking.question)) is None
        assert twin.progress == sitting.progress
    assert [(each.correct, each.duration_ms) for each in learner().history.entries()] == [(False, 7000)] * 8


def test_a_suspended_skill_is_not_asked_until_resumed(learner):
    sit(learner(POOL), reply=None, count=1)
    set_suspended(learner(), ["pool-shape"], True)
    assert due_report(learner()).due == 0
    assert "pool-shape" not in {asking.question.skill for asking in sit(learner(), count=15)[0]}
    set_suspended(learner(), ["pool-shape"], False)
    assert due_report(learner()).skills == ["pool-shape"]


@pytest.mark.parametrize("back", [5, 30 * 86_400])
def test_a_clock_that_goes_back_mid_question_loses_nothing(learner, back):
    asked, summary = sit(learner(), count=3, seconds=-back)
    entries = learner().history.entries()
    assert [(entry.seed, entry.duration_ms) for entry in entries] == [(a.question.seed, 0) for a in asked]
    assert summary.seconds == 0


def test_answers_dated_by_a_fast_clock_do_not_put_reviews_off(learner, clock):
    sit(learner(POOL), count=1)
    clock.move(days=-30)
    assert [asking.reason for asking in sit(learner(POOL))[0]] == ["due"]
    assert due_report(learner(POOL)).due == 0


def test_flying_west_keeps_the_days_and_gives_no_second_allowance(learner, clock):
    clock.time = START.astimezone(timezone(timedelta(hours=12)))
    sit(learner())
    days = learner().history.state().answers_by_day
    clock.time = clock.time.astimezone(timezone(timedelta(hours=-8)))
    assert learner().today() < min(days) and sit(learner())[0] == []
    assert learner().history.state().answers_by_day == days


def test_the_rollover_hour_dates_new_answers_only(learner):
    sit(learner(), count=1)
    change_settings(learner(), {"rollover_hour": 22})
    sit(learner(), count=1)
    assert [answer.day.day for answer in effective_answers(learner().history.entries())] == [2, 1]


def test_history_survives_a_template_reworded_moved_renamed_and_removed(learner, tmp_path):
    def version(folder, id, more="", ask="What follows"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.md").write_text(SUM.format(id=id, more=more, ask=ask), encoding="utf-8")
        return learner(bank=open_bank([tmp_path / folder]))

    sitting = Sitting(version("first", "old"), SittingPlan(mode="typed"))
    sitting.next_question()
    sitting.dont_know()
    sitting.next_question()
    renamed = version("second", "new", "formerly: old\n", "What comes after")
    assert due_report(renamed).skills == ["new"]
    assert Sitting(renamed, sitting.progress).progress.open is None
    removed = version("third", "other")
    assert due_report(removed).due == 0 and list(removed.history.state().knowledge.skills) == ["old"]
    assert [asking.question.skill for asking in sit(removed, mode="typed")[0]] == ["other"]


def test_a_select_all_question_is_recognised_by_another_process():
    script = (
        "from quizgen.app.banks import open_bank; from quizgen.app.study.draw import fingerprint;"
        "from quizgen.questions.build import build_question; template = open_bank().find('what-stride-does');"
        "print([fingerprint(build_question(template, seed, several=True)) for seed in range(9)])"
    )
    runs = [check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": each}) for each in "12"]
    assert runs[0] == runs[1]
