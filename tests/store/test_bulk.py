from made_up_answers import NOON, SLIP, add_entries, answer, replay
from msgspec import structs

from quizgen.learning.log import Undo, effective_answers
from quizgen.learning.state import UNDO_DEPTH
from quizgen.store import rows
from quizgen.store.bulk import replace_sitting
from quizgen.store.database import Database
from quizgen.store.history import History


def test_many_learners_at_once_and_only_once(location, monkeypatch):
    monkeypatch.setattr(rows, "PAGE", 2)
    database, entries = Database(location), {"Ann": [answer() for _ in range(5)], "Bo": [answer(SLIP)]}
    assert [add_entries(database, entries) for _ in range(2)] == [{"Ann": 5, "Bo": 1}, {"Ann": 0, "Bo": 0}]
    assert History(database, "ann").entries() == sorted(entries["Ann"], key=lambda entry: entry.id)


def test_ties_are_ordered_alike_in_any_locale(location):
    entries = [structs.replace(answer(), id=id) for id in ("B", "a-2", "a1", "b", "é")]
    add_entries(database := Database(location), {"ann": entries[::-1]})
    assert History(database, "ann").entries() == entries


def test_regrading_leaves_exactly_the_latest_answers(location):
    database, right, wrong = Database(location), answer(), answer(SLIP)
    corrected = structs.replace(wrong, correct=True, explanations=())
    History(database, "ann").append(answer())
    for answers, changes, scores in [
        ({"ann": [right, wrong]}, (2, 0), [(2, 3), (0, 0)]),
        ({"ann": [right, wrong]}, (0, 0), [(2, 3), (0, 0)]),
        ({"ann": [right, corrected]}, (1, 1), [(3, 3), (0, 0)]),
        ({"ann": [right, wrong]}, (1, 1), [(2, 3), (0, 0)]),
        ({"bo": [right, wrong]}, (2, 2), [(1, 1), (1, 2)]),
    ]:
        assert replace_sitting(database, "exam", NOON, answers, lambda _: True) == changes
        states = [History(database, name).state() for name in ("ann", "bo")]
        assert [(state.right, state.answers) for state in states] == scores


def test_undoing_recent_answers_does_not_replay_the_log(location, monkeypatch):
    history = History(Database(location))
    for _ in range(3 * UNDO_DEPTH):
        history.append(answer(SLIP))
    answers = effective_answers(history.entries())
    monkeypatch.delattr(rows, "pages")
    for _ in range(UNDO_DEPTH):
        last = answers.pop()
        assert history.append(Undo(id=f"not-{last.id}", time=NOON, day=NOON.date(), answer=last.id)) == replay(
            answers, {}
        )
