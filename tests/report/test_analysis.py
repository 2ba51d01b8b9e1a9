import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.exams.report import analysis


def simulated(random, students, questions, ease=0.5):
    ability = random.normal(size=(students, 1))
    chance = 1 / (1 + np.exp(-(1.3 * ability + random.normal(ease, 1, questions))))
    return (random.random((students, questions)) < 0.25 + 0.75 * chance).astype(float)


def test_alpha_and_holm_match_pingouin(oracle):
    pingouin, pandas = oracle("pingouin"), oracle("pandas")
    random = np.random.default_rng(1)
    for students, questions in [(8, 3), (40, 10), (500, 30)]:
        points = simulated(random, students, questions) * random.integers(1, 4, questions) - 0.25
        assert analysis.cronbach_alpha(points) == pytest.approx(pingouin.cronbach_alpha(pandas.DataFrame(points))[0])
    p_values = random.random(30) ** 4
    assert analysis.holm(p_values) == pytest.approx(pingouin.multicomp(p_values, method="holm")[1])


@pytest.mark.parametrize(("count", "total"), [(0, 1), (1, 1), (7, 9), (41, 100), (1550, 3000)])
def test_binomial_and_sign_tests_match_scipy(oracle, count, total):
    stats = oracle("scipy.stats")
    tail = stats.binomtest(count, total, 0.3, alternative="greater").pvalue
    assert analysis.binomial_tail(count, total, 0.3) == pytest.approx(tail)
    expected = stats.binomtest(count, total, alternative="greater").pvalue
    assert analysis.sign_test(count, total - count) == pytest.approx(expected)


@pytest.mark.parametrize("students", [12, 200, 3000])
def test_one_band_is_fishers_exact_test(oracle, students):
    passed, group = np.random.default_rng(students).random((2, students)) < [[0.7], [0.3]]
    table = [[(side & passed).sum(), (side & ~passed).sum()] for side in (group, ~group)]
    p_value, expected = analysis.harder_test(passed, group, [np.ones(students, dtype=bool)])
    assert p_value == pytest.approx(oracle("scipy.stats").fisher_exact(table, alternative="less").pvalue)
    assert expected == pytest.approx(group.sum() * passed.mean())


def test_several_bands_match_shuffling_within_them():
    random = np.random.default_rng(2)
    points = simulated(random, 100, 10)
    passed, group = points[:, 0] > 0, random.random(100) < 0.3
    bands = analysis.ability_bands(points[:, 1:].sum(axis=1))
    shuffled = sum(
        random.permuted(np.tile(passed[band], (20_000, 1)), axis=1)[:, group[band]].sum(axis=1) for band in bands
    )
    assert len(bands) > 2
    assert analysis.harder_test(passed, group, bands)[0] == pytest.approx(
        (shuffled <= passed[group].sum()).mean(), abs=0.01
    )


def variants_flagged(random, students, ease, harm=0.0):
    """Whether each of 10 questions is flagged, with 4 groups each. `harm` is the share of one group's passes lost."""
    points = simulated(random, students, 10, ease)
    variants = random.choice(4, points.shape, p=[0.3, 0.4, 0.2, 0.1])
    points[(variants[:, 0] == 0) & (random.random(students) < harm), 0] = 0
    p_values = []
    for own, variant in zip(points.T, variants.T, strict=True):
        bands = analysis.ability_bands(points.sum(axis=1) - own)
        p_values += [analysis.harder_test(own > 0, variant == each, bands)[0] for each in range(4)]
    return (analysis.holm(np.array(p_values)) <= analysis.VARIANT_LEVEL).reshape(10, 4).any(axis=1)


@pytest.mark.parametrize(("students", "ease"), [(30, 0.5), (100, 2.5), (300, 0.5)])
def test_equal_variants_raise_a_false_alarm_in_under_one_exam_in_twenty(students, ease):
    random = np.random.default_rng(3)
    rate = np.mean([variants_flagged(random, students, ease).any() for _ in range(200)])
    print(f"false alarms, {students} students: {rate:.1%}")
    assert rate <= 0.05


@pytest.mark.parametrize(("students", "least"), [(100, 0.4), (300, 0.9)])
def test_a_variant_that_halves_the_passes_is_found(students, least):
    random = np.random.default_rng(4)
    rate = np.mean([variants_flagged(random, students, 0.5, harm=0.5)[0] for _ in range(100)])
    print(f"harder variant found, {students} students: {rate:.0%}")
    assert rate >= least


def test_a_variant_that_weak_students_happened_to_get_is_not_blamed():
    random = np.random.default_rng(5)
    ability = np.repeat(np.arange(5.0), 100)
    passed, group = random.random(500) < 0.2 + 0.17 * ability, random.random(500) < 0.9 - 0.2 * ability
    assert analysis.harder_test(passed, group, [np.ones(500, dtype=bool)])[0] < 0.001
    assert analysis.harder_test(passed, group, analysis.ability_bands(ability))[0] > 0.05


@pytest.mark.parametrize(("students", "least"), [(30, 0.6), (100, 0.85), (300, 0.95)])
def test_wrong_keys_are_found_and_popular_mistakes_are_not_taken_for_them(students, least):
    random = np.random.default_rng(6)
    found, false_alarms = [], []
    for _ in range(500):
        points = simulated(random, students, 10)
        right, ability = points[:, 0] > 0, points[:, 1:].sum(axis=1)
        found.append(analysis.looks_miskeyed(right, ~right & (random.random(students) < 1 / 3), ability))
        false_alarms.append(analysis.looks_miskeyed(~right & (random.random(students) < 0.8), right, ability))
    print(f"{students} students: wrong keys found {np.mean(found):.0%}, false alarms {np.mean(false_alarms):.1%}")
    assert np.mean(found) >= least
    assert np.mean(false_alarms) <= 0.01


@given(st.integers(0, 8), st.integers(0, 3), st.data())
def test_any_small_class_gives_a_number_or_none(students, questions, data):
    cells = st.lists(st.sampled_from([0, 0.1, 1]), min_size=students * questions, max_size=students * questions)
    points = np.array(data.draw(cells), dtype=float).reshape(students, questions)
    figures = [analysis.correlation(own, points.sum(axis=1) - own) for own in points.T]
    for figure in [analysis.cronbach_alpha(points), *figures]:
        assert figure is None or (np.isfinite(figure) and figure <= 1 + 1e-9)
