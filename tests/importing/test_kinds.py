"""Cloze, missing words, matching, ordering, essays and select-all, from Moodle XML and GIFT."""

import re
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from quizgen.app.authoring.imports import import_questions
from quizgen.model.blanks import blanks_in, tables_in
from quizgen.model.content import plain_text
from quizgen.model.marking import mark, response_in_parts


def xml(kind, wording, rest=""):
    text = f'<questiontext format="html"><text>{escape(wording)}</text></questiontext>'
    return f'<question type="{kind}">{text}{rest}</question>\n'


def tags(name, *texts, more=""):
    return "".join(f"<{name}><text>{escape(text)}</text>{more}</{name}>" for text in texts)


def marked(question, *typed):
    return mark(question, response_in_parts(dict(zip(question.keys, typed, strict=True))))


def scores(question, *typed):
    return [part.score for part in marked(question, *typed).parts]


def told(question, verdict):
    return [plain_text(question.mistakes[name].feedback) for name in verdict.mistakes]


def offered(part):
    return {plain_text([option.content]): option.correct for option in part.answer.options}


def pairs(answer):
    picks = zip(answer.items, answer.key.items, strict=True)
    return {plain_text([item]): plain_text([answer.choices[pick - 1]]) for item, pick in picks}


def order(answer):
    return [plain_text([answer.choices[pick - 1]]) for pick in answer.key.items]


def test_each_gap_keeps_its_weight_tolerance_case_and_feedback(bring):
    [(outcome, question)] = bring(
        xml(
            "cloze",
            "<table><tr><th>Thing</th><th>Value</th></tr>"
            "<tr><td>g</td><td>{2:NUMERICAL:=9,81:0,1~%0%10:0#Rounded \\} too far}</td></tr>"
            "<tr><td>root</td><td>{:NM:=3~=-3}</td></tr></table>"
            "<p>{{1:SAC:=Co~CO#A gas}}, {1:SA:=Lut*~=a\\#b&amp;c} and <b>{3:MCS:=up#Yes~down#No}</b>.</p>",
        )
    )
    assert [part.points for part in question.parts] == [2, 1, 1, 1, 3]
    assert len(blanks_in(tables_in(question.prompt))) == 2 and "{[3]}" in plain_text(question.wording)
    assert scores(question, "9.9", "-3", "Co", "lutetia", "up") == [1] * 5
    assert scores(question, "9.92", "3.05", "co", "A#B&C", "down") == [0, 0, 0, 1, 0]
    assert told(question, marked(question, "10", "3", "CO", "x", "down")) == ["Rounded } too far", "A gas", "No"]
    assert [*offered(question.parts[-1])] == ["down", "up"] and "Yes" in plain_text(question.solution)
    assert outcome.status == "written"


def test_a_gap_where_no_blank_can_stand_is_a_part(bring):
    wording = r"<pre>print({1:SA:=x})</pre><p>\(2^{{1:NM:=3}} = 8\), {1:MR:=a~=b~c}, {1:MCV:=\(x^2\)~y}, {1:NM:=7}</p>"
    [(_, question)] = bring(xml("cloze", wording))
    assert re.findall(r"\[\w\]", plain_text(question.filled(question.prompt, {}))) == [
        "[A]",
        "[B]",
        "[C]",
        "[D]",
        "[1]",
    ]
    seven, code, power, several, one = question.parts
    assert [part.answer.key for part in (seven, code, power)] == [7, "x", 3]
    assert offered(several) == {"a": True, "b": True, "c": False} and offered(one) == {"$x^2$": True, "y": False}


def test_what_a_gap_cannot_keep_is_reported(bring):
    many = "~".join(f"w{number}" for number in range(9))
    wrongs = "".join(f"~{number}#Slip {number}" for number in range(2, 30))
    [(outcome, question)] = bring(xml("cloze", f"{{0:SA:=free}} {{1:MC:{many}~=key}} {{1:NM:=1{wrongs}~%50%0}}"))
    notes = " ".join(map(str, outcome.notes))
    assert "gap 1 is worth nothing" in notes and "8 of its 10" in notes and "'0' (50%)" in notes
    assert scores(question, "key", "1") == [1, 1]
    assert told(question, marked(question, "key", "25")) == ["Slip 25"] and "Slip 29" in plain_text(question.solution)
    assert notes.count("room for 24 mistakes") == 1


@pytest.mark.parametrize("count", [24, 25])
def test_feedback_that_is_moved_into_the_solution_is_reported(bring, count):
    wrongs = " ".join(f"=%0%{number}#Slip {number}" for number in range(1, count + 1))
    [(outcome, question)] = bring(f"What? {{#=100 {wrongs} =%0%99}}")
    is_moved = f"Slip {count}" in plain_text(question.solution)
    assert is_moved == any("room for 24 mistakes" in str(note) for note in outcome.notes) == (count > 24)


def test_a_hundred_gaps_are_the_most(bring):
    most, more = bring("".join(xml("cloze", "{1:NM:=4:0.5} " * count) for count in (100, 101)))
    assert len(most[1].parts) == 100 and "more than 100 gaps" in str(more[0].notes[0])


@pytest.mark.parametrize(("kind", "tag"), [("gapselect", "selectoption"), ("ddwtos", "dragbox")])
def test_a_missing_word_is_chosen_from_its_group(bring, kind, tag):
    choices = tags(tag, "cat", "mat", more="<group>1</group>") + tags(tag, "sat", "ran", more="<group>2</group>")
    (_, question), (broken, _) = bring(
        xml(kind, "The [[1]] [[3]] on the [[2]].", f"<defaultgrade>6</defaultgrade>{choices}")
        + xml(kind, "The [[9]].", choices)
    )
    assert list(map(offered, question.parts)) == [
        {"cat": True, "mat": False},
        {"ran": False, "sat": True},
        {"cat": False, "mat": True},
    ]
    assert [part.points for part in question.parts] == [2, 2, 2] and "[[9]]" in str(broken.notes[0])


def test_a_word_that_is_alone_in_its_group_is_offered_among_the_others(bring):
    choices = tags("dragbox", "cat", more="<group>1</group>") + tags("dragbox", "sat", more="<group>2</group>")
    [(outcome, question)] = bring(xml("ddwtos", "The [[1]].", choices))
    assert offered(question.parts[0]) == {"cat": True, "sat": False} and "only one choice" in str(outcome.notes[0])


def test_options_in_two_languages_keep_both(bring):
    word = '<span lang="en" class="multilang">{}</span><span lang="ar" class="multilang">{}</span>'.format
    rest = tags("selectoption", word("cat", "قطة"), word("dog", "كلب"))
    [(outcome, question)] = bring(xml("gapselect", word("It purrs:", "يخرخر:") + " [[1]]", rest))
    assert offered(question.parts[0]) == {"cat": True, "dog": False}
    assert "- [x] قطة" in Path(outcome.path).read_text(encoding="utf-8")


def test_moodles_own_matching_questions(shared, bring):
    found = [question for _, question in bring(shared / "cases/moodle/gift/questions.gift.txt")]
    answer = found[1].answer
    assert pairs(answer)["An activity supporting asynchronous discussions."] == "Forum"
    assert sorted(pairs(answer).values()) == ["Choice", "Database", "Forum", "Wiki"] and len(answer.choices) == 5


def test_matching_and_ordering(bring):
    def pair(item, choice):
        return f'<subquestion format="html"><text>{escape(item)}</text>{tags("answer", choice)}</subquestion>'

    listed = pair("<p>A -&gt; B</p><p>twice</p>", "a < b") + pair("C", "x") + pair("D", "x") + pair("", "extra")
    items = tags("answer", "one", "two", "three", "four")
    (_, match), (_, whole), (_, some) = bring(
        xml("matching", "Match.", f"<defaultgrade>3</defaultgrade>{listed}")
        + xml("ordering", "Count.", f"<selecttype>ALL</selecttype><selectcount>2</selectcount>{items}")
        + xml("ordering", "Count some.", f"<selecttype>RANDOM</selecttype><selectcount>3</selectcount>{items}")
    )
    assert pairs(match.answer) == {"A -> B twice": "a < b", "C": "x", "D": "x"}
    assert (len(match.answer.choices), match.parts[0].points) == (3, 3)
    assert order(whole.answer) == ["one", "two", "three", "four"] and len(order(some.answer)) == 3


def test_the_same_kinds_in_gift(bring):
    cloze, ordering, essay, none, word = (
        question
        for _, question in bring(
            "I {1:MC:~=like~lick#No\\: ugh} it {2:SA:=a \\} b}.\n\nCount. {>3 ALL VERT\none\ntwo\nthree\n}\n\n"
            "Why? {####Because.}\n\nPrimes? {~%-50%4 ~%-50%6}\n\nThe sky is {=blue ~red} today."
        )
    )
    assert scores(cloze, "like", "a } b") == [1, 1] and told(cloze, marked(cloze, "lick", "a")) == ["No: ugh"]
    assert order(ordering.answer) == ["one", "two", "three"]
    assert essay.answer.needs_person and plain_text(essay.solution) == "Because."
    assert offered(none.parts[0]) == {"4": False, "6": False, "None of these": True}
    assert plain_text(word.prompt) == "The sky is _____ today." and word.answer.key == "blue"


def test_an_essay_has_what_its_graders_were_told(bring):
    rest = '<defaultgrade>2.5</defaultgrade><responsefieldlines>40</responsefieldlines><graderinfo format="html">'
    [(outcome, question)] = bring(xml("essay", "Why?", f"{rest}<text>The tilt.</text></graderinfo>"))
    assert (plain_text(question.answer.model), question.parts[0].points, question.answer.lines) == (
        "The tilt.",
        2.5,
        24,
    )
    assert "no rubric" in str(outcome.notes[0])


def test_a_corrected_key_replaces_its_template_and_another_list_does_not(tmp_path):
    def statuses(text):
        (tmp_path / "quiz.txt").write_text(text, encoding="utf-8")
        return [each.status for each in import_questions(tmp_path / "quiz.txt", tmp_path / "bank", {}).outcomes]

    first = "Match. {=a -> 1 =b -> 2}\n\nSum {1:NM:=4#Yes~5#No}.\n\nWhy? {}"
    assert (statuses(first), statuses(first)) == (["written"] * 3, ["present"] * 3)
    assert statuses(first.replace("2", "3").replace("4", "6")) == ["replaced", "replaced", "present"]
    assert statuses("Match. {=x -> 7 =y -> 8}") == ["written"]
