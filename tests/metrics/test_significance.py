import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rteframe._metrics import function, resampling, significance
from tests.metrics.answers import estimate


def accuracy(right, units=None):
    gold = np.arange(len(right)) % 2 == 0
    return estimate("accuracy", gold, gold == right, units)


def f1_over_topics(counts):
    topics = len(counts)
    gold, said = np.tile([True, False, True, False], topics), np.tile([True, True, False, False], topics)
    return estimate("f1", gold, said, np.repeat(np.arange(topics), 4), weight=counts.ravel(), task="search")


def topic_counts(random, difficulty):
    """Twenty positives and 200 negatives a topic; how well a system does depends on the topic."""
    hits, false_alarms = random.binomial(20, difficulty), random.binomial(200, 0.1 * (1 - difficulty))
    return np.column_stack([hits, false_alarms, 20 - hits, 200 - false_alarms])


@given(st.integers(0, 60), st.integers(1, 60), st.integers(0, 30))
def test_the_accuracy_test_is_the_exact_binomial_test_on_discordant_pairs(fixed, broken, alike):
    first = accuracy(np.repeat([False, True, True], [fixed, broken, alike]))
    second = accuracy(np.repeat([True, False, True], [fixed, broken, alike]))
    assert first.p_value(second) == pytest.approx(stats.binomtest(fixed, fixed + broken).pvalue)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2, max_size=8))
def test_the_accuracy_test_over_texts_is_scipys_exact_permutation_test(texts):
    rights, units = np.array(texts).T, np.repeat(np.arange(len(texts)), 5)
    first, second = (accuracy((np.arange(5) < each[:, None]).ravel(), units) for each in rights)
    theirs = stats.permutation_test(tuple(rights), lambda a, b, axis: (a - b).sum(axis), permutation_type="samples")
    assert first.p_value(second) == pytest.approx(theirs.pvalue)


def test_the_test_over_topics_is_scipys_exact_permutation_test():
    random = np.random.default_rng(0)
    both = np.vstack([topic_counts(random, random.uniform(0.2, 0.8, 8)) for _ in range(2)])

    def gap(*rows):
        (hit, alarm, miss, _), (other_hit, other_alarm, other_miss, _) = (both[r.astype(int)].sum(0) for r in rows)
        return 2 * hit / (2 * hit + alarm + miss) - 2 * other_hit / (2 * other_hit + other_alarm + other_miss)

    theirs = stats.permutation_test((np.arange(8), np.arange(8, 16)), gap, permutation_type="samples", vectorized=False)
    assert f1_over_topics(both[:8]).p_value(f1_over_topics(both[8:])) == pytest.approx(theirs.pvalue)


def one_hypothesis_a_text(random):
    return 0.7, *(accuracy(random.random(800) < 0.7) for _ in range(2))


def ten_hypotheses_a_text(random):
    # Each system has its own good and bad texts: the correlation within a text is 0.2.
    units = np.repeat(np.arange(80), 10)
    return 0.7, *(accuracy(random.random(800) < random.beta(2.8, 1.2, 80)[units], units) for _ in range(2))


def twenty_topics(random):
    difficulty = random.uniform(0.2, 0.8, 20)
    return 0.5, *(f1_over_topics(topic_counts(random, difficulty)) for _ in range(2))


@pytest.mark.parametrize("trial", [one_hypothesis_a_text, ten_hypotheses_a_text, twenty_topics])
def test_equal_systems_rarely_differ_and_intervals_cover(monkeypatch, trial):
    monkeypatch.setattr(resampling, "DRAWS", 500)
    random, called_different, covered = np.random.default_rng(0), [], []
    for _ in range(1000):
        truth, first, second = trial(random)
        called_different.append(first.p_value(second) < 0.05)
        covered.append(first.interval[0] <= truth <= first.interval[1])
    print(f"{trial.__name__}: called different {np.mean(called_different):.3f}, covered {np.mean(covered):.3f}")
    assert 0.03 <= np.mean(called_different) <= 0.065
    assert 0.93 <= np.mean(covered) <= 0.98


def test_the_test_of_a_ranking_metric_is_delongs_and_ignores_the_scale(monkeypatch):
    monkeypatch.setattr(function, "_MOST_DRAWS", 2000)
    random, gold = np.random.default_rng(0), np.arange(300) % 2 == 0
    scores = gold * np.array([[1.0], [0.7]]) + random.normal(size=(2, 300))
    wins = np.subtract(*(each[gold, None] > each[None, ~gold] for each in scores), dtype=float)
    error = np.sqrt(sum(wins.mean(axis).var(ddof=1) / 150 for axis in (0, 1)))
    first, second, scaled = (estimate("roc-auc", gold, gold, confidence=s) for s in [*scores, scores[1] * 100 + 7])
    assert stats.norm.isf(first.p_value(second) / 2) == pytest.approx(abs(wins.mean()) / error, rel=0.05)
    assert first.p_value(scaled) == first.p_value(second)
    assert second.p_value(scaled) == 1


def test_many_units_that_are_no_counts_are_pooled_without_changing_the_interval():
    random = np.random.default_rng(0)
    gold, confidence = random.random(5000) < 0.5, random.random(5000)
    low, high = estimate("brier", gold, gold, confidence=confidence).interval
    assert (high - low) / 2 == pytest.approx(1.96 * stats.sem((confidence - gold) ** 2), rel=0.1)


@pytest.mark.parametrize("right", [True, False])
def test_where_every_unit_agrees_the_interval_is_exact(right):
    exact = tuple(stats.binomtest(6 * right, 6).proportion_ci())
    assert accuracy(np.full(6, right)).interval == pytest.approx(exact)
    assert accuracy(np.full(60, right), np.arange(60) // 10).interval == pytest.approx(exact)


def test_an_exact_interval_rests_only_on_the_units_that_count():
    gold, exact = np.arange(100) < 4, tuple(stats.binomtest(4, 4).proportion_ci())
    for metric in ("precision", "recall", "balanced-accuracy", "roc-auc"):
        assert estimate(metric, gold, gold).interval == pytest.approx(exact)


def test_a_difference_without_spread_has_an_exact_interval():
    right, wrong = (accuracy(np.full(6, each)) for each in (True, False))
    unseen = stats.binomtest(0, 6).proportion_ci().high
    assert right.difference_interval(right) == pytest.approx((-unseen, unseen))
    assert right.difference_interval(wrong) == pytest.approx((1 - 2 * unseen, 1))


def test_holms_correction():
    assert significance.holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_holms_correction_counts_the_tests_that_were_not_computed():
    assert significance.holm([0.02, 0.001], family_size=10) == pytest.approx([0.18, 0.01])
