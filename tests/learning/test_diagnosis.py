from itertools import count
from random import Random

import pytest
from made_up_answers import NOON, OTHER, RIGHT, SHARED, SLIP, answer, not_guessing
from msgspec.structs import replace

from quizgen.app.banks import open_bank
from quizgen.learning.diagnosis import Beliefs, revise
from quizgen.learning.knowledge import Knowledge, held_mistakes, learn, suspicion
from quizgen.learning.log import answer_entry
from quizgen.learning.probes import most_telling
from quizgen.model.marking import mark
from quizgen.questions.build import build_question

BANK = open_bank()


def after(*answers):
    knowledge = Knowledge()
    for each in (*not_guessing(), *answers):
        learn(knowledge, "skill", replace(each, sitting="one"))
    return knowledge


def held(*typed):
    return [mistake for mistake, _ in held_mistakes(after(*map(answer, typed)))]


def candidates(template, first=0):
    return (build_question(template, seed) for seed in count(first))


def test_a_mistake_is_named_when_repeated_and_fades_when_dropped():
    assert held(SLIP) == held(OTHER, OTHER, None, RIGHT) == []
    assert held(*[SLIP] * 4) == held(*[SLIP] * 4, RIGHT) == ["slip"]
    assert held(*[SLIP] * 20, *[RIGHT] * 4) == []


def test_an_answer_with_two_causes_is_weaker_evidence_for_each():
    shared = after(answer(SHARED))
    assert 0 < suspicion(shared, ["doubled"]) == suspicion(shared, ["added"]) < suspicion(after(answer(SLIP)), ["slip"])


def test_a_held_mistake_takes_the_blame_for_a_shared_answer():
    alone = answer(SHARED, wrong_answers={20: (("doubled",),)})
    knowledge = after(alone, alone, *[answer(SHARED)] * 6)
    assert [mistake for mistake, _ in held_mistakes(knowledge)] == ["doubled"]


def test_two_mistakes_made_together_are_both_named():
    """With only three known wrong answers, a rare pair looks like a guess for a long time."""
    both = answer("19", wrong_answers={9: (("slip",),), 20: (("rare",),), 19: (("slip", "rare"),)})
    assert {mistake for mistake, _ in held_mistakes(after(*[both] * 6))} == {"slip", "rare"}


def test_a_question_on_which_a_mistake_cannot_show_is_no_evidence():
    hidden = answer(wrong_answers={20: (("doubled",),)})
    assert suspicion(after(answer(SLIP), hidden), ["slip"]) == suspicion(after(answer(SLIP)), ["slip"])


def test_a_mistake_shown_before_the_right_answers_is_named_once_they_rule_out_guessing():
    knowledge = Knowledge()
    for each in (answer(SLIP), answer(SLIP), answer(SLIP)):
        learn(knowledge, "skill", replace(each, sitting="one"))
    assert not held_mistakes(knowledge)
    for each in not_guessing():
        learn(knowledge, "skill", replace(each, sitting="one"))
    assert [mistake for mistake, _ in held_mistakes(knowledge)] == ["slip"]


@pytest.mark.parametrize("options", [2, 4, 0])
def test_under_one_guesser_in_twenty_is_ever_blamed(options):
    """The hardest case: the same few mistakes are on offer a hundred times running."""
    traps = tuple(((mistake,),) for mistake in "xyz"[: options - 1 if options else 3])
    blank, dice, blamed = replace(answer(SLIP), option_count=options, traps=traps, sitting="one"), Random(1), 0
    for _ in range(200):
        beliefs = Beliefs()
        for _ in range(100):
            replies = list(zip("ABCD", dice.sample([(), *traps], len(traps) + 1), strict=False))
            letter, ways = dice.choice(replies)
            revise(beliefs, replace(blank, typed=letter, correct=not ways, explanations=ways))
            if beliefs.named:
                blamed += 1
                break
    assert blamed < 10


def test_a_good_learner_who_turns_to_one_letter_is_not_blamed():
    traps = tuple(((mistake,),) for mistake in "xyz")
    letter_b = replace(answer(SLIP), typed="B", option_count=4, traps=traps, explanations=traps[0])
    assert not held_mistakes(after(*not_guessing() * 4, *[letter_b] * 10))


def test_scattered_choices_make_a_repeat_look_like_luck():
    def choosing(*mistakes):
        traps = [tuple(((each,),) for each in (mistake, f"{mistake}-b", f"{mistake}-c")) for mistake in mistakes]
        chosen = replace(answer(SLIP), option_count=4)
        letters = zip("ABCDABC", traps, strict=False)
        return after(*(replace(chosen, typed=letter, traps=each, explanations=each[0]) for letter, each in letters))

    assert held_mistakes(choosing(*"xxxx"))
    assert not held_mistakes(choosing(*"abcxxxx"))


@pytest.mark.parametrize("name", ["conv-output-shape", "max-pool-grid", "conv-parameters"])
def test_every_offered_mistake_of_a_template_is_found_by_choices(name):
    template = BANK.find(name)
    for (mistake,) in template.logic.offered:
        knowledge = Knowledge()
        for number in range(10):
            question = most_telling(knowledge.beliefs, candidates(template, 100 * number))
            label = next(
                (each for each in question.options if (mistake,) in each.explanations), question.answer.right_option
            ).label
            verdict = mark(question, label)
            entry = answer_entry(question, label, verdict, id=f"-{number}", sitting="", local_time=NOON, seconds=1)
            learn(knowledge, template.skill, entry)
        assert [found for found, _ in held_mistakes(knowledge)] == [mistake]


def test_probing_keeps_the_key_and_without_evidence_changes_nothing():
    for template in BANK.templates:
        drawn = build_question(template, 1)
        assert most_telling(Beliefs(), [drawn]) == drawn
        knowledge = Knowledge()
        knowledge.beliefs.chances = dict.fromkeys(list(drawn.mistakes)[-2:], 0.5)
        probed = most_telling(knowledge.beliefs, [drawn])
        if drawn.in_parts or not drawn.answer.right_option:
            assert probed == drawn
            continue
        assert [each for each in probed.options if each.correct] == [drawn.answer.right_option]
        assert len({each.content for each in probed.options}) == len(drawn.options)
        assert all(mark(probed, each.label).explanations == each.explanations for each in probed.options)
