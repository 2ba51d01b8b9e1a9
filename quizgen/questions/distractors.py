"""Choosing wrong options that students really reach, and among which the key does not stand out."""

from quizgen.bank.recipes import Recipes
from quizgen.bank.statements import Statement
from quizgen.bank.template import Template
from quizgen.model.answer import Answer
from quizgen.model.seeds import Dice
from quizgen.model.values import Value
from quizgen.questions.instances import Instance


def choose_distractors(
    instance: Instance, answer: Answer, recipes: Recipes | None, count: int, dice: Dice
) -> list[Value]:
    chosen: list[Value] = []
    for recipe in recipes.in_random_order(dice) if recipes else ():
        if chosen := instance.options_from(recipe):
            if count < len(chosen):
                # Two mistakes together are shown only beside both halves.
                singles = [value for value, made in zip(chosen, recipe, strict=True) if len(made) == 1]
                chosen = dice.shuffled(singles)[:count]
            break
    if len(chosen) < count:
        spare = [value for value in instance.single_options() if value not in chosen]
        odds, explanations = instance.logic.commonness.odds, instance.wrong_answers
        spare.sort(key=lambda value: dice.unit() / odds(explanations[value][0][0]) ** 2)
        chosen = _filled(answer, chosen, spare, count, dice)
    if len(chosen) < count:
        doubles = dice.shuffled([value for value in instance.double_options() if value not in chosen])
        chosen = _filled(answer, chosen, doubles, count, dice)
    if len(chosen) < count:
        instance.run_all()
        near = [value for side in answer.near_values(dice) for value in side if _can_fill(instance, value)]
        chosen = _filled(answer, chosen, near, count, dice)
    return chosen


def _filled(answer: Answer, chosen: list[Value], spare: list[Value], count: int, dice: Dice) -> list[Value]:
    """Adds the first spare values that put the key at a random rank among `count` wrong options."""
    missing = count - len(chosen)
    if len(spare) <= missing:
        return [*chosen, *spare]
    key = answer.magnitude(answer.key)
    below = [value for value in spare if answer.magnitude(value) < key]
    above = [value for value in spare if answer.magnitude(value) >= key]
    wanted_below = dice.below(count + 1) - sum(answer.magnitude(value) < key for value in chosen)
    from_below = max(min(wanted_below, missing, len(below)), missing - len(above), 0)
    return [*chosen, *below[:from_below], *above[: missing - from_below]]


def _can_fill(instance: Instance, value: Value) -> bool:
    known = value in instance.wrong_answers or instance.is_right(value)
    return not known and instance.logic.is_possible(instance.values, value)


def choose_statements(template: Template, count: int, dice: Dice) -> list[Statement]:
    """A right statement, then up to `count` wrong ones."""
    pool = template.statements
    chosen = [pool[name] for (name,) in next(template.recipes.in_random_order(dice))] if template.recipes else []
    rights = [statement for statement in chosen if not statement.mistake]
    right = rights[0] if rights else dice.pick([statement for statement in pool.values() if not statement.mistake])
    wrong = dice.shuffled([statement for statement in dict.fromkeys(chosen) if statement.mistake])
    if len(wrong) < count:
        wrong += dice.shuffled([each for each in pool.values() if each.mistake and each not in wrong])
    return [right, *wrong[:count]]


def choose_several_statements(template: Template, count: int, dice: Dice) -> list[Statement]:
    """A checklist keeps its right options. A pool gives from one to all but one, so their number is no clue."""
    pool = dice.shuffled(list(template.statements.values()))
    if template.any_number_right:
        return _any_number(template, pool, count - 1, dice)
    rights, wrongs = [each for each in pool if not each.mistake], [each for each in pool if each.mistake]
    if template.lists_options or template.refers_to_options:
        right = min(len(rights), count - bool(wrongs))
    else:
        right = dice.pick(range(max(1, count - len(wrongs)), min(count - 1, len(rights)) + 1) or [len(rights)])
    return rights[:right] + wrongs[: count - right]


def _any_number(template: Template, pool: list[Statement], count: int, dice: Dice) -> list[Statement]:
    """In a pool, each place is right at the toss of a coin, as far as there are statements for it."""
    if template.refers_to_options and count < len(pool):
        raise template.fields["several"].error(
            "its options refer to each other, and only {most} can be shown. Remove some.", most=count
        )
    if template.lists_options:
        return pool[:count]
    rights, wrongs = [each for each in pool if not each.mistake], [each for each in pool if each.mistake]
    right = min(max(sum(dice.below(2) for _ in range(count)), count - len(wrongs)), len(rights))
    return rights[:right] + wrongs[: count - right]
