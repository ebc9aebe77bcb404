import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rteframe._metrics import significance
from rteframe._metrics.metrics import SUMMED

ACCURACY, F1 = SUMMED["accuracy"], SUMMED["f1"]


def pair_counts(gold, said):
    return np.column_stack([gold & said, ~gold & said, gold & ~said, ~gold & ~said]).astype(int)


def topic_counts(random, difficulty):
    """Twenty positives and 200 negatives a topic; how well a system does depends on the topic."""
    hits, false_alarms = random.binomial(20, difficulty), random.binomial(200, 0.1 * (1 - difficulty))
    return np.column_stack([hits, false_alarms, 20 - hits, 200 - false_alarms])


@given(st.integers(0, 60), st.integers(1, 60), st.integers(0, 30))
def test_the_accuracy_test_is_the_exact_binomial_test_on_discordant_pairs(fixed, broken, alike):
    gold = np.arange(fixed + broken + alike) % 2 == 0
    first = np.repeat([False, True, True], [fixed, broken, alike])
    second = np.repeat([True, False, True], [fixed, broken, alike])
    p_value = significance.paired_p_value(ACCURACY, pair_counts(gold, gold == first), pair_counts(gold, gold == second))
    assert p_value == pytest.approx(stats.binomtest(fixed, fixed + broken).pvalue)


def test_the_test_over_topics_is_scipys_exact_permutation_test():
    random = np.random.default_rng(0)
    both = np.vstack([topic_counts(random, random.uniform(0.2, 0.8, 8)) for _ in range(2)])

    def gap(first, second):
        return F1.value(both[first.astype(int)].sum(0)) - F1.value(both[second.astype(int)].sum(0))

    theirs = stats.permutation_test((np.arange(8), np.arange(8, 16)), gap, permutation_type="samples", vectorized=False)
    assert significance.paired_p_value(F1, both[:8], both[8:]) == pytest.approx(theirs.pvalue)


def test_on_pairs_equal_systems_rarely_differ_and_intervals_cover(monkeypatch):
    monkeypatch.setattr(significance, "DRAWS", 1000)
    random, called_different, covered = np.random.default_rng(0), [], []
    for _ in range(1000):
        gold = random.random(800) < 0.5
        first, second = (pair_counts(gold, gold == (random.random(800) < 0.7)) for _ in range(2))
        called_different.append(significance.paired_p_value(ACCURACY, first, second) < 0.05)
        low, high = significance.interval(ACCURACY, first)
        covered.append(low <= 0.7 <= high)
    print(f"pairs: called different {np.mean(called_different):.3f}, covered {np.mean(covered):.3f}")
    assert 0.03 <= np.mean(called_different) <= 0.065
    assert 0.93 <= np.mean(covered) <= 0.97


def test_on_topics_equal_systems_rarely_differ_and_intervals_cover(monkeypatch):
    monkeypatch.setattr(significance, "DRAWS", 1000)
    random, called_different, covered = np.random.default_rng(0), [], []
    truth = F1.value(np.array([10, 10, 10, 190]))
    for _ in range(1000):
        difficulty = random.uniform(0.2, 0.8, 20)
        first, second = topic_counts(random, difficulty), topic_counts(random, difficulty)
        called_different.append(significance.paired_p_value(F1, first, second) < 0.05)
        low, high = significance.interval(F1, first)
        covered.append(low <= truth <= high)
    print(f"topics: called different {np.mean(called_different):.3f}, covered {np.mean(covered):.3f}")
    assert 0.03 <= np.mean(called_different) <= 0.07
    assert 0.93 <= np.mean(covered) <= 0.97


def test_holms_correction():
    assert significance.holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


@pytest.mark.parametrize("successes", [0, 7, 20])
def test_the_exact_interval_is_scipys(successes):
    assert significance.exact_interval(successes, 20) == pytest.approx(
        tuple(stats.binomtest(successes, 20).proportion_ci())
    )
