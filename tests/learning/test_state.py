from datetime import date, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_answers import NOON, OTHER, RIGHT, SHARED, SLIP, answer

from quizgen.learning.beliefs import held_mistakes
from quizgen.learning.days import study_day
from quizgen.learning.state import replay


def held(*typed):
    return [id for id, _ in held_mistakes(replay([answer(text) for text in typed], {}).beliefs)]


@pytest.mark.parametrize(
    ("local", "day"),
    [
        ("2026-03-29T03:30+02:00", "2026-03-28"),  # Berlin, just after the clocks go forward
        ("2026-10-25T03:30+01:00", "2026-10-24"),
        ("2026-03-29T04:00+02:00", "2026-03-29"),
        ("2026-03-02T23:50-08:00", "2026-03-02"),
        ("2026-03-04T00:10-08:00", "2026-03-03"),
    ],
)
def test_the_day_turns_at_four_on_the_wall_clock(local, day):
    assert study_day(datetime.fromisoformat(local)) == date.fromisoformat(day)


def test_studying_a_little_earlier_each_night_still_advances():
    log = [answer(when=NOON + night * timedelta(hours=23, minutes=55)) for night in range(5)]
    growth = [replay(log[:count], {}).skills["skill"].stability for count in range(1, 6)]
    assert growth == pytest.approx([2.31, 7.32, 11.99, 16.41, 20.65], abs=0.01)


def test_a_miss_stays_due_until_it_is_put_right():
    assert replay([answer(SLIP)], {}).skills["skill"].due == NOON.date()
    assert replay([answer(SLIP), answer()], {}).skills["skill"].due == NOON.date() + timedelta(days=1)


def test_an_entry_keeps_utc_the_offset_and_what_could_have_shown():
    entry = answer(SLIP, datetime(2026, 3, 3, 1, tzinfo=timezone(timedelta(hours=3))))
    assert (entry.time.isoformat(), entry.utc_offset_minutes) == ("2026-03-02T22:00:00+00:00", 180)
    assert (entry.day, entry.mistakes) == (date(2026, 3, 2), ("slip",))
    assert entry.possible_mistakes == ("slip", "doubled", "added")


def test_a_mistake_is_believed_and_then_fades():
    assert held(SLIP) == ["slip"]
    assert held(*[SLIP] * 20, *[RIGHT] * 3) == []
    assert held(OTHER, None, RIGHT) == []


def test_an_answer_with_two_causes_is_weaker_evidence_for_each():
    beliefs = replay([answer(SHARED)], {}).beliefs
    assert 0.1 < beliefs["doubled"] == beliefs["added"] < replay([answer(SLIP)], {}).beliefs["slip"]


def test_numbers_that_hide_a_mistake_are_no_evidence():
    assert replay([answer(SLIP), answer(wrong_answers={})], {}).beliefs == replay([answer(SLIP)], {}).beliefs


def test_history_follows_a_rename():
    state = replay([answer(skill="old"), answer(skill="new")], {"old": "new"})
    assert {skill: memory.answers for skill, memory in state.skills.items()} == {"new": 2}


@given(st.lists(st.tuples(st.sampled_from([RIGHT, SLIP, SHARED, OTHER, None]), st.integers(-900, 900)), min_size=1))
def test_any_log_with_any_clock_gives_a_sound_state(steps):
    state = replay([answer(typed, NOON + timedelta(hours=hours)) for typed, hours in steps], {})
    memory = state.skills["skill"]
    assert (state.answers, state.right) == (len(steps), sum(typed == RIGHT for typed, _ in steps))
    assert memory.stability > 0 and (memory.due > memory.last_day) == (steps[-1][0] == RIGHT)
    assert all(0 < belief < 1 for belief in state.beliefs.values())
