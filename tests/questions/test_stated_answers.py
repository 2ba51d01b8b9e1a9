"""Matching, ordering, select-all with any number right, and open questions, from the template to the mark."""

import json
from collections import Counter
from itertools import permutations
from pathlib import Path

import pytest

from quizgen.app.banks import open_bank
from quizgen.bank.source import TemplateError
from quizgen.model.answer import Unreadable
from quizgen.model.content import plain_text
from quizgen.model.marking import mark, mark_values, response_in_parts
from quizgen.model.records import key_text
from quizgen.model.values import Chain, Labels
from quizgen.questions.build import build_question
from quizgen.questions.minutes import estimated_minutes

FOLDER = Path(__file__).parents[1] / "banks" / "kinds"
TEMPLATES = {template.id: template for template in open_bank([FOLDER]).templates}
CAPITALS = {"Egypt": "Cairo", "Morocco": "Rabat", "Jordan": "Amman", "Oman": "Muscat"}
PLANETS = ["Mercury", "Venus", "Earth", "Mars", "Jupiter"]


def draws(name, count=60, lang="en"):
    return [build_question(TEMPLATES[name], seed, lang) for seed in range(count)]


def texts(blocks):
    return [plain_text([block]) for block in blocks]


def numbers(question, wanted):
    """What to type for these choices."""
    shown = texts(question.answer.choices)
    return " ".join(str(shown.index(each) + 1) for each in wanted)


def test_matching_draws_from_its_pool_and_each_pair_earns_a_share():
    seen = set()
    for question in draws("capitals"):
        items = texts(question.answer.items)
        right = [CAPITALS[item] for item in items]
        assert sorted(texts(question.answer.choices)) == sorted([*right, "Casablanca"])
        assert key_text(question) == numbers(question, right) != "1 2 3"
        assert all(each in plain_text(question.prompt) for each in (*items, *right))
        verdict = mark(question, numbers(question, ["Casablanca", *right[1:]]))
        assert verdict.score == pytest.approx(2 / 3)
        assert verdict.mistakes == (("took-largest-city",) if items[0] == "Morocco" else ())
        seen.add(frozenset(items))
    assert len(seen) == 4


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        *[(each, (3, 1, 2)) for each in ("3 1 2", "312", "3,1,2", "٣، ١، ٢", "3-1-2", "b1 A=3, c-2", "أ3 ب1 ج2")],
        *[(each, (3, 0, 2)) for each in ("3 - 2", "3-2", "A3 C2")],
        *[(each, None) for each in ("", "3 1", "3 1 2 4", "3 1 5", "- - -", "A3 A1", "D1", "A3 1 2", "3.5 1 2")],
    ],
)
def test_a_matching_is_read_only_where_it_is_certain(typed, read):
    (question,) = draws("capitals", 1)
    if read:
        assert mark(question, typed).parts[0].value == Chain(read)
    else:
        with pytest.raises(Unreadable):
            mark(question, typed)


def test_choices_that_a_draw_makes_equal_are_one_choice(write_template):
    template = write_template(
        "---\nid: x\ngiven: {n: 'integer(2, 3)'}\nsteps: {twice: 2 * n, square: n * n}\n---\nFor {{ n }}:\n# Pairs\n"
        "- `n -> 2n` -> {{ twice }}\n- Square -> {{ square }}\n- Itself -> {{ n }}\n"
    )
    for seed in range(20):
        question = build_question(template, seed)
        n = question.given["n"]
        right = [str({"n -> 2n": 2 * n, "Square": n * n, "Itself": n}[item]) for item in texts(question.answer.items)]
        assert sorted(texts(question.answer.choices)) == sorted(set(right))
        assert mark(question, numbers(question, right)).correct


def test_an_order_is_never_shown_solved_and_each_move_costs_a_share():
    firsts = Counter()
    for question in draws("planets", 200):
        assert texts(question.answer.choices) not in (PLANETS, PLANETS[::-1])
        assert key_text(question) == numbers(question, PLANETS)
        firsts[question.answer.key.items[0]] += 1
    assert min(firsts[number] for number in range(1, 6)) > 20
    assert mark(question, numbers(question, [*PLANETS[1:], "Mercury"])).score == 0.6
    assert mark(question, numbers(question, PLANETS[::-1])).score == 0
    assert mark(question, numbers(question, ["Venus", "Mercury", *PLANETS[2:]])).mistakes == ("hottest-is-nearest",)
    assert mark(question, numbers(question, [*PLANETS[:3], "Jupiter", "Mars"])).mistakes == ()
    with pytest.raises(Unreadable):
        mark(question, "1 1 2 3 4")
    assert mark_values(question, {"": Chain((2,) * 5)}).score == 0


def test_an_orders_score_agrees_with_a_search_for_the_fewest_moves():
    (question,) = draws("planets", 1)
    moves, reached = {question.answer.key.items: 0}, [question.answer.key.items]
    for order in reached:
        for source, target in permutations(range(5), 2):
            moved = list(order)
            moved.insert(target, moved.pop(source))
            if tuple(moved) not in moves:
                moves[tuple(moved)] = moves[order] + 1
                reached.append(tuple(moved))
    assert len(moves) == 120
    assert all(question.answer.score(Chain(order)) == [1, 0.6, 0.2, 0, 0][count] for order, count in moves.items())


@pytest.mark.parametrize("name", TEMPLATES)
def test_both_languages_have_one_key_and_it_is_marked_right(name):
    for english, arabic in zip(draws(name, 10), draws(name, 10, "ar"), strict=True):
        assert english.wording != arabic.wording
        for one, other in zip(english.typed_parts, arabic.typed_parts, strict=True):
            assert (one.answer.labels(one.answer.key) or one.answer.key) == (
                other.answer.labels(other.answer.key) or other.answer.key
            )
        assert TEMPLATES[name].needs_person or mark(arabic, key_text(arabic)).correct


def test_any_number_may_be_right_and_none_is_not_a_blank():
    counts = Counter()
    for question in draws("any-even", 200):
        *options, none = question.options
        even = [option.label for option in options if int(option.value) % 2 == 0]
        assert (len(options), none.value, none.correct) == (4, "None of these", not even)
        assert mark(question, " ".join(even) or "E").correct
        assert mark(question, "none").correct == (not even)
        counts[len(even)] += 1
    assert counts.keys() == {0, 1, 2, 3, 4}
    (question,) = draws("no-primes", 1)
    assert key_text(question) == "D" and mark(question, "لا شيء").correct
    assert mark_values(question, {"": None}).score == mark_values(question, {"": Labels(("A", "D"))}).score == 0
    for typed in ("", "A D"):
        with pytest.raises(Unreadable):
            mark(question, typed)


def test_parts_of_every_kind_are_marked_on_one_stem():
    (question,) = draws("garden", 1)
    kinds = [part.answer.kind for part in question.parts]
    assert kinds == ["number", "number", "text", "choice", "several", "matching", "ordering", "written"]
    width, doubled = question.given["width"], question.parts[3]
    twice = next(option.label for option in doubled.answer.options if "twice" in option.value)
    typed = json.loads(key_text(question)) | {"length": "100", "area": str(100 * width), "doubled": twice}
    verdict = mark(question, response_in_parts(typed))
    assert [part.part for part in verdict.parts if not part.correct] == ["length", "doubled"]
    assert verdict.parts[1].follows_through and verdict.score == pytest.approx(7 / 9)
    (mistake,) = (question.mistakes[each] for each in verdict.parts[3].mistakes)
    assert plain_text(mistake.feedback) == "Each of the two sides doubles it."
    assert plain_text(doubled.hints[0]) == "Draw the old garden inside the new one."


def test_a_wrong_choice_leaves_follow_through_alone(write_template):
    text = (FOLDER / "mixed.md").read_text(encoding="utf-8")
    template = write_template(text.replace("# Part: area", "# Part: flat\nFlat?\n- [x] Yes\n- [ ] No\n# Part: area"))
    question = build_question(template, 1)
    typed = {"length": "100", "flat": "No", "area": str(100 * question.given["width"])}
    verdict = mark(question, response_in_parts(typed))
    assert [(part.correct, part.follows_through) for part in verdict.parts[1:3]] == [(False, False), (True, True)]


def test_a_rubric_uses_the_draws_numbers_and_stops_at_its_cap():
    (question,) = draws("water", 1)
    save, cycle = question.parts
    assert f"saves {question.given['litres']} litres" in plain_text(save.answer.rubric[0].wording)
    assert [save.answer.share(met) for met in ([], [2], [0, 2], [0, 1, 2])] == [0, 0.5, 1, 1]
    assert [(each.points, each.answer.lines, each.answer.drawing) for each in (save, cycle)] == [
        (2, 3, False),
        (1, 8, True),
    ]


def test_one_part_can_keep_its_order_and_a_criterion_can_run_on(write_template):
    text = (FOLDER / "mixed.md").read_text(encoding="utf-8").replace("- 1: Says yes", "- 1: Says\n  yes")
    template = write_template(text.replace("several:", "shuffle: {formulas: false}\nseveral:"))
    questions = [build_question(template, seed) for seed in range(12)]
    assert {tuple(texts(each.parts[5].answer.items)) for each in questions} == {("Area", "Perimeter", "Diagonal")}
    assert len({each.parts[5].answer.key for each in questions}) > 1
    assert len({each.parts[3].answer.right_option.label for each in questions}) == 3
    assert plain_text(questions[0].parts[7].answer.rubric[0].wording) == "Says yes"


def test_minutes_are_the_authors_or_grow_with_the_question():
    minutes = {name: estimated_minutes(template) for name, template in TEMPLATES.items()}
    assert minutes["water"] == 6
    assert 1 <= minutes["no-primes"] < minutes["seasons"] < minutes["garden"]


@pytest.mark.parametrize(
    ("file", "old", "new", "at", "problem"),
    [
        ("mixed", "why: 2", "why: 3", "# Rubric: why", "adds up to 2, but line 10 gives 'points' as 3"),
        ("mixed", ": why", ": width", "points: {area: 2, formulas: 2, why: 2}", "not asked for"),
        ("mixed", "Part: doubled", "Part: width", "# Part: width", "already defined"),
        ("open-parts", "cap: {save: 2}", "cap: 2", "cap: 2", "which part"),
        ("open", "id: seasons", "id: seasons\npoints: 1", "# Rubric", "adds up to 2"),
        ("open", "id: seasons", "id: seasons\ncap: 3", "cap: 3", "adds up to only 2"),
        ("open", "id: seasons", "id: seasons\nspace: lots", "space: lots", "number of lines"),
        ("open", "id: seasons", "id: seasons\nshow: 2", "show: 2", "'show' is for"),
        ("open", "id: seasons", "id: seasons\nanswer: 2", "# Rubric", "already has an 'answer'"),
        ("open", "- 1: Names", "- 0: Names", "- 0: Names the tilt of the axis", "above 0"),
        ("open", "# Rubric", "# Solution", "# Answer", "needs a '# Rubric'"),
        ("open-parts", "cap: {save: 2}", "cap: {safe: 2}", "cap: {safe: 2}", "Did you mean 'save'"),
        ("open-parts", "# Rubric: cycle", "# Rubric: cycles", "# Part: cycle", "add '# Rubric: cycle'"),
        ("open-parts", "# Answer: save", "# Solution: save", "# Solution: save", "# Answer: save"),
        ("matching", "Jordan -> Amman", "Jordan: Amman", "- Jordan: Amman", "one arrow"),
        ("matching", "Jordan ->", "Egypt ->", "- Egypt -> Amman", "also on line"),
        ("matching", "city: Casablanca", "city: Fez", "  - took-largest-city: Fez", "copy one of the choices"),
        ("matching", "city: Casablanca", "city: Rabat", "  - took-largest-city: Rabat", "wrong for it"),
        ("matching", "-> مسقط", "-> القاهرة", "# Pairs", "same pairs in each language"),
        ("matching", "show: 3", "show: 5", "show: 5", "from 2 to 4"),
        ("ordering", "5. المشتري", "", "# Order", "same number of entries"),
        ("ordering", "nearest: Mercury", "nearest: Mars", "   - hottest-is-nearest: Mars", "items above"),
        ("none-right", "several: any", "several: true", "- [ ] 1", "add 'several: any'"),
        ("none-right", "- [ ] 91", "- [x] None of the above", "- [x] None of the above", "added for you"),
    ],
)
def test_a_slip_is_an_error_at_its_line(write_template, file, old, new, at, problem):
    text = (FOLDER / f"{file}.md").read_text(encoding="utf-8").replace(old, new)
    with pytest.raises(TemplateError, match=problem) as caught:
        build_question(write_template(text), 1)
    assert text.split("\n")[caught.value.line - 1] == at


def test_the_authors_commands_know_each_kind(quizgen):
    for kind in ("matching", "ordering", "open", "parts"):
        quizgen("bank", "new", f"new/{kind}.md", "--kind", kind)
    for bank in ("new", FOLDER):
        quizgen("bank", "check", bank, "--strict")
    shown = quizgen("bank", "preview", FOLDER, "--seed", 1).stdout
    for line in ("It is twice as large", "[0.5] Shows rain", "up to a total of 2", "Earth's axis", "Draw the old"):
        assert line in shown
    lines = quizgen("generate", "--bank", FOLDER, "-n", 10, "--json").stdout.splitlines()
    records = {record["template"]: record for record in map(json.loads, lines)}
    assert records.keys() == TEMPLATES.keys() and "open" not in records["planets"]
    assert records["seasons"]["answer"].startswith("The Earth's axis")
    assert records["garden"]["open"][0]["rubric"][0] == {"points": 1, "text": "Says yes"}
