import json
from datetime import date, timedelta

import pytest
from made_up_answers import NOON, SLIP, answer, not_guessing

from quizgen.app.banks import open_bank
from quizgen.app.history.stats import stats_report, streaks
from quizgen.app.study.learner import Learner
from quizgen.learning.log import Suspension, Undo
from quizgen.store.database import Database
from quizgen.store.history import History

SKILL = "pool-output-shape"


@pytest.mark.parametrize(
    ("days_ago", "expected"),
    [((), (0, 0)), ((0, 1, 3, 4, 5), (2, 3)), ((1, 2), (2, 2)), ((2, 3), (0, 2)), ((-1, 0), (2, 2)), ((-30,), (0, 1))],
)
def test_streaks(days_ago, expected):
    today = date(2026, 3, 1)
    assert streaks([today - timedelta(ago) for ago in days_ago], today) == expected


def test_the_report_follows_undo_suspension_and_removed_skills(tmp_path):
    bank = open_bank()
    skill = bank.find(SKILL).skill
    learner = Learner(Database(str(tmp_path / "h.db")), None, bank, bank.templates, lambda: NOON)
    yesterday, stamp = NOON - timedelta(1), {"time": NOON, "day": NOON.date()}
    for entry in [*not_guessing(yesterday, "gone"), *(answer(SLIP, yesterday, skill) for _ in range(8))]:
        learner.history.append(entry)
    learner.history.append(last := answer(SLIP, NOON, skill))
    learner.history.append(Undo(id="undo", answer=last.id, **stamp))
    stats = stats_report(learner, "en")
    assert (stats.answers, stats.streak, stats.calendar, stats.orphans) == (12, 1, {yesterday.date(): 12}, ["gone"])
    example = stats.mistakes[0].example
    assert (stats.mistakes[0].id, example.day, example.given, example.answer) == ("slip", yesterday.date(), SLIP, "10")
    assert [(topic.topic, topic.mastery) for topic in stats.topics if topic.started] == [("pooling", 0)]
    assert stats.load[NOON.date()] == sum(stats.load.values()) == 1
    learner.history.append(Suspension(id="pause", skills=(skill,), suspended=True, **stamp))
    assert not any(stats_report(learner, "en").load.values())


def test_the_commands_show_a_mistake_as_text(quizgen, tmp_path):
    assert "No answers yet" in quizgen("stats").stdout
    history = History(Database(str(tmp_path / "quizgen.db")))
    for entry in not_guessing():
        history.append(entry)
    for _ in range(8):
        history.append(answer(SLIP, skill="<script>\x1b[2J", wrong_answers={9: (("<b>slip",),)}))
    assert [mistake["id"] for mistake in json.loads(quizgen("stats", "--json").stdout)["mistakes"]] == ["<b>slip"]
    shown = quizgen("stats").stdout
    assert "Your answer: 9" in shown and "<script>" in shown and "\x1b" not in shown
    for lang, direction in (("en", "ltr"), ("ar", "rtl")):
        quizgen("stats", "--html", "page.html", "--lang", lang)
        page = (tmp_path / "page.html").read_text(encoding="utf-8")
        assert f'<html lang="{lang}" dir="{direction}">' in page and "&lt;b&gt;slip" in page and "<svg" in page
        assert not any(part in page for part in ("<script", "<b>", "://", "src=", "href="))
    (tmp_path / "mine.html").write_bytes(b"mine")
    assert "--force" in quizgen("stats", "--html", "mine.html", status=1).stderr
    assert (tmp_path / "mine.html").read_bytes() == b"mine"
