import json
from datetime import timedelta
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_answers import NOON, OTHER, RIGHT, SLIP, answer, replay

from quizgen.app.history.transfer import export_history, import_history
from quizgen.learning.log import SettingsChange, Suspension, Undo
from quizgen.model.errors import UserError
from quizgen.store.bulk import learner_names
from quizgen.store.database import Database
from quizgen.store.history import History

NUMBERS = count()
STEPS = st.lists(
    st.tuples(st.sampled_from([RIGHT, SLIP, None, "undo", "pause", "set"]), st.integers(-2, 2)), max_size=8
)


def machine(steps=(), learner=None, database=None):
    database = database or Database("sqlite://")
    history, answers = History(database, learner), []
    for step, days in steps:
        when = NOON + timedelta(days)
        stamp = {"id": f"entry-{next(NUMBERS)}", "time": when, "day": when.date()}
        if step == "undo":
            entry = Undo(answer=answers.pop(days % len(answers)).id if answers else "absent", **stamp)
        elif step == "pause":
            entry = Suspension(skills=("skill",), suspended=days > 0, **stamp)
        elif step == "set":
            entry = SettingsChange(changes={"minutes": 5 + days}, **stamp)
        else:
            answers.append(entry := answer(step, when))
        assert history.append(entry) == replay(history.entries(), {})
    return database


@settings(max_examples=25)
@given(STEPS, STEPS)
def test_two_machines_merge_to_one_history_in_either_order(tmp_path_factory, here, there):
    folder = tmp_path_factory.mktemp("merge")
    a, b, restored = machine(here), machine(there), machine()
    export_history(a, folder / "a")
    export_history(b, folder / "b")
    import_history(restored, folder / "a")
    assert History(restored).entries() == History(a).entries()
    import_history(a, folder / "b")
    import_history(b, folder / "a")
    assert not any(result.added for result in import_history(a, folder / "b"))
    assert History(a).state() == History(b).state() == History(a).rebuild() == replay(History(b).entries(), {})
    export_history(a, folder / "a")
    export_history(b, folder / "b")
    assert (folder / "a").read_bytes() == (folder / "b").read_bytes()
    assert len(History(a).entries()) == len(here) + len(there)


@pytest.fixture
def pair():
    return machine([(SLIP, 0)], "Zoë", machine([(RIGHT, 0), (OTHER, 1)], "omar"))


@pytest.fixture
def file(tmp_path, pair):
    export_history(pair, tmp_path / "both.jsonl")
    return tmp_path / "both.jsonl"


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        (None, None, {"omar": 2, "zoë": 1}),
        ("ZOË", None, {"zoë": 1}),
        (None, "omar", {"omar": 2}),
        ("sara", "omar", {"sara": 2}),
    ],
)
def test_whose_entries_go_where(file, name, source, expected):
    import_history(database := machine(), file, name, source)
    assert {name: History(database, name).state().answers for name in learner_names(database)} == expected


def test_people_are_not_pooled_but_one_can_be_copied(pair, file, tmp_path):
    with pytest.raises(UserError, match="--from"):
        import_history(pair, file, "sara")
    export_history(pair, tmp_path / "one", "omar")
    import_history(pair, tmp_path / "one", "sara")
    assert History(pair, "sara").entries() == History(pair, "omar").entries() != []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(pair, file, encoding):
    file.write_text(file.read_text(encoding="utf-8") + "\n", encoding=encoding, newline="\r\n")
    assert [result.already_there for result in import_history(pair, file)] == [2, 1]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"}}\n", b"", "cut short"),
        (b'"format":1', b'"format":4', "newer release"),
        (b'"format":1,', b"", "not a line of"),
        (b'00Z"', b'00"', "time zone"),
        (b'"day":"2026', b'"day":"9999', "out of range"),
        (b'"correct":false', b'"correct":"no"', "correct"),
        (b'"explanations":[["slip"]]', b'"explanations":[["other"]]', "traps"),
        ("ë".encode(), b"\xeb", "UTF-8"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_added(file, old, new, cause):
    *good, last = file.read_bytes().splitlines(keepends=True)
    file.write_bytes(b"".join(good) + last.replace(old, new))
    with pytest.raises(UserError, match=f"line 3: .*{cause}"):
        import_history(database := machine(), file)
    assert learner_names(database) == []


def test_an_edited_entry_is_refused_along_with_the_rest(file):
    import_history(database := machine(), file, "zoë")
    file.write_bytes(file.read_bytes().replace(b'"typed":"9"', b'"typed":"8"'))
    with pytest.raises(UserError, match="line 3"):
        import_history(database, file)
    assert learner_names(database) == ["zoë"]


def test_an_export_replaces_only_what_it_contains(pair, file, tmp_path):
    before = file.read_bytes()
    with pytest.raises(UserError, match="--force"):
        export_history(pair, file, "omar")
    assert file.read_bytes() == before and list(tmp_path.iterdir()) == [file]
    assert export_history(pair, file, "omar", force=True) == {"omar": 2}
    export_history(pair, file)
    assert file.read_bytes() == before
    with pytest.raises(UserError, match="is a database"):
        export_history(Database(str(tmp_path / "h.db")), tmp_path / "h.db", force=True)


def test_the_commands_carry_a_drill_to_another_database(quizgen):
    quizgen("drill", "-n", 3, "--mode", "choice", "--lang", "ar", "--json", stdin="A\nB\n?\n")
    lines = quizgen("history", "export", "-").stdout
    assert "3 added" in quizgen("history", "import", "-", "--db", "other.db", stdin=lines).stdout
    assert "Answers: 3" in quizgen("history", "rebuild").stdout
    here, there = (json.loads(quizgen("stats", "--json", *db).stdout) for db in ((), ("--db", "other.db")))
    assert here == there and here["answers"] == 3
