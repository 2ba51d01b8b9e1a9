from concurrent.futures import ThreadPoolExecutor

from quizgen.store.database import Database
from quizgen.store.web_state import KEPT_SITTINGS, latest_sitting, load_sitting, save_sitting, server_secret


def test_a_sitting_belongs_to_one_learner(location):
    database = Database(location)
    for sitting, text in [("a", "first"), ("b", "other"), ("a", "second")]:
        save_sitting(database, "Sara", sitting, text)
    assert load_sitting(database, "sara", "a") == latest_sitting(database, "sara") == "second"
    assert load_sitting(database, "omar", "a") is latest_sitting(database, "omar") is None
    assert load_sitting(database, "sara", "a\0") is None


def test_the_sittings_longest_unused_are_pruned(location):
    database = Database(location)
    save_sitting(database, "omar", "0", "his")
    for number in [*range(KEPT_SITTINGS), 0, KEPT_SITTINGS]:
        save_sitting(database, "sara", str(number), "hers")
    assert [number for number in range(KEPT_SITTINGS + 1) if not load_sitting(database, "sara", str(number))] == [1]
    assert load_sitting(database, "omar", "0") == "his"


def test_servers_that_start_together_agree_on_a_secret(location):
    with ThreadPoolExecutor(6) as pool:
        (secret,) = set(pool.map(lambda _: server_secret(Database(location)), range(6)))
    assert len(secret) == 32 and secret != server_secret(Database("sqlite://"))
