from datetime import date, datetime, timedelta, timezone

import pytest
from made_up_answers import SLIP, answer, replay

from quizgen.learning.days import study_day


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


def test_an_entry_keeps_utc_the_offset_and_what_could_have_shown():
    entry = answer(SLIP, datetime(2026, 3, 3, 1, tzinfo=timezone(timedelta(hours=3))))
    assert (entry.time.isoformat(), entry.utc_offset_minutes) == ("2026-03-02T22:00:00+00:00", 180)
    assert (entry.day, entry.mistakes) == (date(2026, 3, 2), ("slip",))
    assert entry.possible_mistakes == ("slip", "doubled", "added")


def test_history_follows_a_rename():
    state = replay([answer(skill="old"), answer(skill="new")], {"old": "new"})
    assert {skill: memory.answers for skill, memory in state.knowledge.skills.items()} == {"new": 2}
