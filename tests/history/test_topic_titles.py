import json
import re
from pathlib import Path

import pytest

from quizgen.app.banks import SHIPPED, open_bank

SUM = "---\nid: sum\nanswer: 2\n---\nWhat is one plus one?\n"


@pytest.mark.parametrize("name", SHIPPED)
def test_every_shipped_topic_has_a_title_that_starts_in_arabic(name):
    bank = open_bank([Path(name)])
    assert all(re.match("[\u0621-\u064a]", bank.topic_title(template.topic, "ar")) for template in bank.templates)


def test_stats_name_topics_in_arabic_and_keep_their_ids_for_scripts(quizgen):
    quizgen("drill", "-n", 1, "--topic", "history", stdin="?\n")
    shown = quizgen("stats", "--lang", "ar", "--skills").stdout
    assert shown.count("التاريخ") == 2 and "history" not in shown
    (topic,) = json.loads(quizgen("stats", "--lang", "ar", "--topic", "history", "--json").stdout)["topics"]
    assert (topic["topic"], topic["title"]) == ("history", "التاريخ")


@pytest.mark.parametrize(
    ("text", "problem"), [("bank:\n  arabic: x\n", "2: there is no language"), ("bank: x", "1: expected")]
)
def test_a_check_names_the_faulty_line(write_template, quizgen, text, problem):
    write_template(SUM).path.with_name("topics.yaml").write_text(text, encoding="utf-8")
    result = quizgen("bank", "check", "bank", status=1)
    assert f"topics.yaml:{problem}" in re.sub("error: ", "", result.stdout + result.stderr)


@pytest.mark.parametrize("lang", ["en", "ar"])
def test_mastery_bars_fit_sixty_columns(quizgen, lang):
    quizgen("drill", "-n", 1, stdin="?\n")
    lines = quizgen("stats", "--lang", lang, COLUMNS="60").stdout.splitlines()
    bars = [line for line in lines if "··" in line]
    assert len(bars) == 9 and all("%" in line and "/" in line for line in bars)
