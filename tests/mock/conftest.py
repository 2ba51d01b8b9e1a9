from contextlib import closing
from datetime import timedelta

import pytest
from msgspec import json

from quizgen.exams.mock.state import MockState
from quizgen.learning.log import effective_answers
from quizgen.store.database import Database
from quizgen.store.history import History
from quizgen.store.names import position_at
from quizgen.store.tables import mocks

SUM = """---
id: sum
given:
  a: integer(1000, 4000)
  b: integer(100, 900)
answer: a + b
mistakes:
  subtracted:
    answer: a - b
  doubled:
    answer: 2 * a
  second-twice:
    answer: a + 2 * b
---
# Question
What is {{ a }} plus {{ b }}?

# Mistake: subtracted
That is the difference.

# Mistake: doubled
That is twice the first.

# Mistake: second-twice
That has the second twice.

# Solution
Carry the tens to get {{ answer }}.
"""
PARTS = """---
id: square
given:
  n: integer(5, 90)
steps:
  side: n + 1
  area: side * side
points: {area: 3}
---
# Question
A square is one longer than {{ n }}.

# Part: side
How long is it?

# Part: area
What is its area?
"""


@pytest.fixture
def sums(tmp_path):
    """A bank of one template, with its lesson."""
    folder = tmp_path / "sums"
    folder.mkdir()
    (folder / "sum.md").write_text(SUM)
    (folder / "sum.lesson.md").write_text("---\nlesson: sum\n---\n# Title\nAdding\n\n# Idea\nCount on.\n")
    return folder


@pytest.fixture
def squares(tmp_path):
    """A bank of one question in parts."""
    folder = tmp_path / "squares"
    folder.mkdir()
    (folder / "square.md").write_text(PARTS)
    return folder


@pytest.fixture
def database(tmp_path):
    with closing(Database(str(tmp_path / "quizgen.db"))) as opened:
        yield opened


@pytest.fixture
def logged(database):
    return lambda name=None: effective_answers(History(database, name).entries())


@pytest.fixture
def run_out(database):
    """Makes the stored mocks a day older."""

    def age():
        with database.transaction(write=True) as connection:
            for row in connection.execute(mocks.select().where(mocks.c.deadline.is_not(None))).all():
                state = json.decode(row.state, type=MockState)
                for name in ("started", "deadline", "clock"):
                    setattr(state, name, getattr(state, name) - timedelta(days=1))
                values = {"deadline": position_at(state.deadline), "state": json.encode(state).decode()}
                own = (mocks.c.learner_id == row.learner_id) & (mocks.c.number == row.number)
                connection.execute(mocks.update().where(own).values(values))

    return age
