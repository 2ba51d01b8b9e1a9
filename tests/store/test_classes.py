from contextlib import closing

from quizgen.app.hosting.classes import delete_class, founding_links
from quizgen.app.hosting.sign_in import revoke, sign_in
from quizgen.formats.roster import Person
from quizgen.store import classes
from quizgen.store.database import Database
from quizgen.store.names import name_order
from quizgen.store.web_state import latest_sitting, save_sitting


def test_a_class_from_founding_to_erasure(location):
    with closing(Database(location)) as database:
        group = classes.Class(name="a", url="https://q.example", lang="ar", topics=("pooling",))
        links = founding_links(database, group, [Person("1", "ليلى"), Person("2", "Zoë")])
        classes.save_members(database, [link.member for link in links], group)
        student = sign_in(database, links[1].url, "here")
        assert classes.holder_of(database, student.token_hash) == (student, group)
        assert classes.exam_days(database, "a", "exam-") == {}
        save_sitting(database, student.learner, "s", "{}")
        revoke(database, classes.members_of(database, "a"))
        assert sign_in(database, links[1].url, "here") is None
        delete_class(database, group)
        assert not classes.has_classes(database)
        assert latest_sitting(database, student.learner) is None


def test_names_sort_by_their_letters_whatever_their_accents():
    names = ["ada", "Ægir", "Eli", "Émile", "Eva", "Łukasz", "Mia", "Øyvind", "Zoe", "Zoë", "أحمد", "ادم", "إياد"]
    assert sorted(set(names), key=name_order) == names


def test_attempts_are_counted_over_a_sliding_window(location):
    with closing(Database(location)) as database:
        allowed = [classes.count_attempt(database, "x", second, 2, 60) for second in (0, 30, 59, 60, 61, 90)]
    assert allowed == [True, True, False, True, False, True]
