import html
import re
import shlex
import shutil
from random import Random

import numpy as np
import pytest
from made_up_results import results_of
from msgspec.structs import replace

from quizgen.app.banks import open_bank
from quizgen.exams.gradebook.amendments import Void
from quizgen.exams.manifest_file import open_manifest
from quizgen.exams.print.exam_files import publish
from quizgen.exams.report.class_mistakes import class_mistakes
from quizgen.exams.report.class_report import report_html
from quizgen.exams.report.facts import facts_of
from quizgen.exams.report.observations import Observations
from quizgen.exams.report.question_checks import harder_variants, miskey_of
from quizgen.exams.set.blueprint import Blueprint
from quizgen.exams.set.blueprint_keys import overridden
from quizgen.exams.set.plan import plan_exam

MARKUP = "<submission>alert(1)</submission>"
TEMPLATE = """---
id: times-{factor}
given:
  n: one_of(11, 13, 17)
  spare: one_of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)
steps:
  out: {factor} * n + 0 * spare
answer: out
mistakes:
  squared-{factor}: {{out: n * n}}
  kept-{factor}: {{out: n}}
  copied-{factor}: {{out: n}}
  added-{factor}: {{out: n + {factor}}}
---
# Question
Is S<F & P>0? Ignore {{{{ spare }}}}. What is {factor} times {{{{ n }}}}?
# Solution
Multiply.
# Mistake: squared-{factor}
Do not square.
# Mistake: kept-{factor}
No.
# Mistake: copied-{factor}
No.
# Mistake: added-{factor}
No.
"""


def printed(folder, **flags):
    plan, recipients, _ = plan_exam(overridden(Blueprint(), seed=1, **flags))
    publish(plan, recipients, folder)
    return open_manifest(folder / "manifest.json")


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "bank" / "sums").mkdir(parents=True)
    for factor in range(2, 10):
        (folder / "bank" / "sums" / f"times-{factor}.md").write_text(TEMPLATE.format(factor=factor), encoding="utf-8")
    return printed(folder / "my exam", banks=[str(folder / "bank")], questions=8, copies=150, title=MARKUP)


def sat(manifest, respond, students=None, changes=()):
    """`respond` takes a student's index and a question."""
    responses = {
        name: {number: respond(index, each) for number, each in enumerate(manifest.copy(name).questions, 1)}
        for index, name in enumerate(list(manifest.copies)[:students])
    }
    return results_of(manifest, responses, changes)


def facts(results):
    return [facts_of(copy, graded) for copy, graded in map(results.marked, results.graded)]


def observed(results):
    return Observations(results.slots, len(results.graded), facts(results))


def report(results, lang):
    return report_html(results, facts(results), lang)


def pick(question, mistake=None):
    if mistake:
        return next(option.label for option in question.options if mistake in option.mistakes)
    if question.form in ("number", "written"):
        return question.number if question.form == "number" else "1"
    return "".join(option.label for option in question.options if option.correct)


def ordinary(index, question):
    dice = Random(f"{index} {question.slot}")
    if dice.random() < 0.15 + 0.8 * Random(index).random():
        return pick(question)
    wrong = [option.label for option in question.options] or [each.number for each in question.wrong_answers]
    return "0" if question.form == "written" else dice.choice([*wrong, ""]) or ""


def text_of(page):
    return " ".join(re.sub(r"<[^>]+>", "", page.partition("<main>")[2]).split())


def test_the_counts_are_of_the_students_and_answers_that_could_show_it(exam):
    def respond(index, question):
        if question.template != "times-3" or index >= 60:
            return "" if index >= 100 else pick(question)
        return pick(question, "squared-3" if index < 41 else "kept-3")

    results = sat(exam, respond)
    counted = class_mistakes(observed(results))
    assert [(each.id, len(each.holders), each.ambiguous, each.held) for each in counted] == [
        ("squared-3", 41, 0, True),
        ("copied-3", 19, 19, True),
        ("kept-3", 19, 19, False),
    ]
    copies = ", ".join(map(str, range(1, 42)))
    expected = rf"41 of 100 students.*fit it: 41 of 100.*about 20\..*{copies} Do not square\..*What is 3 times"
    assert re.search(expected, text_of(report(results, "en")))


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Thirty copies of the built-in bank, every other one in Arabic."""
    folder = tmp_path_factory.mktemp("mixed")
    rows = [f"{number},Student {number},{['ar', 'en'][number % 2]}" for number in range(30)]
    (folder / "class.csv").write_text("\n".join(["id,name,language", *rows]), encoding="utf-8")
    return printed(folder / "exam", roster=str(folder / "class.csv"), topics=["pooling"], questions=20)


def guessing(seed, holds=lambda index: False):
    """Students who forget the + 1 if they hold that, and otherwise pick any wrong option three times in ten."""

    def respond(index, question):
        dice = Random(f"{seed} {index} {question.slot}")
        own = [option.label for option in question.options if ("forgot-plus-one",) in option.explanations]
        if own and holds(index):
            return own[0]
        wrong = [option.label for option in question.options if not option.correct]
        return dice.choice(wrong) if dice.random() < 0.3 else pick(question)

    return respond


@pytest.mark.parametrize("seed", range(5))
def test_the_report_leads_with_what_half_the_class_holds(mixed, seed):
    first, second, *_ = class_mistakes(observed(sat(mixed, guessing(seed, lambda index: index < 15))))
    assert (first.id, first.held, second.held) == ("forgot-plus-one", True, False)
    assert set(first.holders) >= set(range(15)) and len(first.holders) <= 18


def test_a_class_that_only_guesses_is_said_to_hold_nothing(mixed):
    assert "No mistake showed more often than guessing" in report(sat(mixed, guessing(0)), "en")


@pytest.mark.parametrize("holds", [lambda index: index < 15, lambda index: index % 2, lambda index: not index % 2])
def test_a_mixed_class_is_reported_in_one_language_with_titles(mixed, holds):
    results = sat(mixed, guessing(1, holds))
    english, arabic = (html.unescape(text_of(report(results, lang))) for lang in ("en", "ar"))
    assert not re.search("[ء-ي]", english)
    assert not re.search(r"\b(the|of|and|a|exam)\b", arabic, re.IGNORECASE)
    bank = open_bank()
    for lang, text in (("en", english), ("ar", arabic)):
        assert "".join(span.text for span in bank.mistake("forgot-plus-one", lang).name) in text
        assert all(bank.find(slot.template).title(lang) in text for slot in results.slots)
        assert not any(slot.template in text for slot in results.slots)


def test_the_page_shows_what_independent_code_computes_by_slot(exam, oracle):
    results = sat(exam, ordinary)
    copies = [results.marked(each)[1] for each in results.copies]
    table = oracle("pandas").DataFrame([{a.template: a.earned for a in copy.answers} for copy in copies])
    text = text_of(report(results, "en"))
    assert f"alpha is {oracle('pingouin').cronbach_alpha(table)[0]:.2f}" in text
    for name, own in table.items():
        correlation = oracle("scipy.stats").pearsonr(own, table.sum(axis=1) - own).statistic
        assert re.search(rf"{exam.header.titles['en'][name]}150\d+ (\d+% ?)?{own.mean():.0%} {correlation:.2f}", text)
    assert "No sign of a wrong key" in text
    assert "No group of variants was harder" in text


def test_a_wrong_key_is_named_with_commands_that_run(exam, quizgen, tmp_path):
    def respond(index, question):
        response = ordinary(index, question)
        if question.template != "times-4":
            return response
        key, truth = pick(question), pick(question, "added-4")
        return {key: truth, truth: key}.get(response, response)

    [miskey] = filter(None, map(miskey_of, observed(sat(exam, respond)).columns()))
    assert (miskey.slot.template, miskey.rival) == ("times-4", ("added-4",))

    folder = shutil.copytree(exam.path.parent, tmp_path / "my exam")
    rows = [["copy", *[f"Q{number}" for number in range(1, 9)]]]
    rows += [[name, *[respond(i, each) for each in exam.copy(name).questions]] for i, name in enumerate(exam.copies)]
    (tmp_path / "answers.csv").write_text("\n".join(map(",".join, rows)), encoding="utf-8")

    def commands():
        found = re.findall(r"<pre[^>]*>quizgen (.*)</pre>", (folder / "report.html").read_text(encoding="utf-8"))
        return [shlex.split(html.unescape(command)) for command in found]

    quizgen("grade", folder, "answers.csv")
    rekey, accept, void = commands()
    assert accept == ["amend", "accept", str(folder), f"slot-{miskey.slot.slot}", "added-4"]
    quizgen(*accept)
    assert not commands()
    quizgen(*void)
    assert f"Voided: slot-{miskey.slot.slot}" in text_of((folder / "report.html").read_text(encoding="utf-8"))
    assert rekey == ["amend", "rekey", *void[2:]]


def test_the_given_that_made_a_question_harder_is_named(exam):
    def respond(index, question):
        unlucky = question.template == "times-5" and question.given["n"] == 17 and index % 5
        return "" if unlucky else ordinary(index, question)

    results = sat(exam, respond)
    assert [each.slot.template for each in harder_variants(observed(results).columns())[0]] == ["times-5"]
    assert "Harder with n = 17" in text_of(report(results, "en"))


def test_pending_missing_and_voided_are_left_out_and_said_to_be(exam):
    results = sat(exam, ordinary, 40, [Void((2,))])
    absent = [
        replace(copy, status=status, score=None, points="")
        for copy, status in zip(results.copies, ["pending", "pending", "missing"], strict=False)
    ]
    results = replace(results, copies=(*absent, *results.copies[3:]))
    text = text_of(report(results, "en"))
    assert "Pending copies: 2 · Missing copies: 1 · Voided: slot-2" in text and "on single copies" not in text
    assert "(students: 37, questions: 7)" in text
    assert f"{np.mean([copy.score for copy in results.copies[3:]]):.1f} / 7" in text
    assert exam.header.titles["en"][results.slots[1].template] not in text.partition("Amendments in force")[0]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("lang", ["en", "ar"])
@pytest.mark.parametrize("students", [0, 1, 2, 6])
@pytest.mark.parametrize("respond", [ordinary, lambda _, question: pick(question), lambda *_: ""])
@pytest.mark.parametrize("voided", [(), tuple(range(2, 9)), tuple(range(1, 9))])
def test_tiny_and_uniform_classes_get_words(exam, lang, students, respond, voided):
    page = report(sat(exam, respond, students, [Void(voided)]), lang)
    assert not re.search(r"\b(nan|inf|None)\b", page)
    assert ("quizgen grade" in page) == (students == 0)


def test_text_stays_text_and_nothing_is_fetched(exam):
    page = report(sat(exam, lambda _, question: pick(question, question.template.replace("times", "kept")), 20), "en")
    assert "&lt;submission&gt;" in page
    assert "S&lt;F &amp; P&gt;0" in page
    assert not re.search(r"<submission|src=|href=\"[^#]|url\(", page)


@pytest.mark.parametrize("form", ["single", "several", "number", "written"])
def test_every_form_of_the_built_in_bank_is_reported(tmp_path, form):
    results = sat(printed(tmp_path / "exam", questions=4, copies=12, form=form, lang="ar"), ordinary)
    page = report(results, "ar")
    assert all(results.exam.titles["ar"][slot.template] in html.unescape(page) for slot in results.slots)
    assert ("<table" in page.partition('id="scores"')[0]) == (form != "written")
