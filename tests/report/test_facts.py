"""What one answer tells the class report, and how a class's facts add up."""

import pytest
from made_up_questions import asked
from msgspec import json

from quizgen.exams.decide.scheme import MarkingScheme
from quizgen.exams.gradebook.amendments import Accept, Override, Rekey, Void
from quizgen.exams.keys import Key
from quizgen.exams.paper import Copy
from quizgen.exams.report.class_mistakes import class_mistakes
from quizgen.exams.report.facts import facts_of
from quizgen.exams.report.observations import Observations
from quizgen.exams.report.question_checks import miskey_of
from quizgen.exams.results import Slot
from quizgen.exams.score.marker import score_copy

STATEMENTS = {"statements": ()}


def copy_facts(questions, responses, *changes):
    copy = Copy("1", tuple(questions))
    return facts_of(copy, score_copy(MarkingScheme(copy, changes), None, dict(enumerate(responses, 1))))


def told(kind, question, response, *changes):
    facts = map(json.decode, copy_facts([question], [response], *changes).by_slot[1].splitlines())
    return [fact[1:] for fact in facts if fact[0] == kind]


def votes(question, response, *changes):
    return {rival: tuple(sides) for rival, *sides in told("Vote", question, response, *changes) if type(rival) is str}


def observed(*papers):
    """Each paper is its letters for three questions, and its amendments."""
    words = dict.fromkeys(("template", "skill", "topic", "section"), "")
    slots = [Slot(slot=slot, form="single", points=6, **words) for slot in (1, 2, 3)]
    questions = [asked(slot=slot.slot) for slot in slots]
    return Observations(slots, len(papers), [copy_facts(questions, *paper) for paper in papers])


def test_only_a_concept_has_its_key_as_a_variant():
    assert told("Variant", asked(lang="en"), "B") == [["lang", "en"]]
    assert told("Variant", asked(lang="en", given=STATEMENTS), "B") == [["lang", "en"], ["statement", "10"]]


def test_a_wrong_statement_gets_the_vote_of_those_who_picked_it():
    neither = dict.fromkeys(("1,200", "Two", "40", "50"), (False, False))
    assert votes(asked(given=STATEMENTS), "B") == neither | {"1,200": (True, False)}
    assert votes(asked(given=STATEMENTS), "A") == dict.fromkeys(neither, (False, True))


def test_among_several_each_statement_is_voted_on_by_itself():
    question, agreed = asked("several", "AB", given=STATEMENTS), (False, True)
    assert votes(question, "AC") == {
        "10": agreed,
        "1,200": (True, False),
        "Two": (True, False),
        "40": agreed,
        "50": agreed,
    }
    assert set(votes(question, "AB", Accept((1,), "Two")).values()) == {agreed}


@pytest.mark.parametrize("change", [Rekey((1,), {"1": {1: Key("Two", None, ("C",), {})}}), Override((1,), "1", 3)])
def test_an_answer_that_was_not_scored_by_the_printed_key_has_no_vote(change):
    assert told("Vote", asked(), "B") and not told("Vote", asked(), "B", change)


def test_holders_are_those_who_showed_a_mistake_on_half_of_their_chances():
    (slip,) = class_mistakes(observed(["BBB"], ["BBA"], ["ABA"], ["AAB"], ["AAA"]))
    assert (slip.id, slip.fitting.total(), slip.chances.total(), slip.holders) == ("slip-B", 7, 15, [0, 1])


def test_ability_is_the_other_points_scaled_up_for_a_question_void_on_one_copy():
    first = next(observed(["AAB"], ["BAA"], ["AAB", Void((3,))]).columns())
    assert list(first.ability) == [6, 12, 12]


def test_a_suspect_key_comes_with_the_first_strong_student_who_chose_its_rival():
    suspect = miskey_of(next(observed(*[["ACC"]] * 20, *[["BAA"]] * 20).columns()))
    assert (suspect.rival, suspect.chose_rival, suspect.chose_key, suspect.students[0]) == (("slip-B",), 20, 0, 20)
