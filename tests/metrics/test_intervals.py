"""95% intervals cover on few pairs, on few clusters and near a metric's bounds."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rteframe._metrics import function, resampling
from rteframe._metrics.intervals import exact_interval
from tests.metrics.answers import estimate

ACCURACIES = np.linspace(0.5, 0.99, 491)


@pytest.fixture(autouse=True)
def _few_draws(monkeypatch):
    monkeypatch.setattr(resampling, "DRAWS", 500)
    monkeypatch.setattr(function, "_MOST_DRAWS", 200)


def share_right(gold, predicted):
    """Accuracy, as a plugin that declares no bounds."""
    return (gold == predicted).mean()


def measured(metric, right, units=None):
    gold = np.arange(len(right)) % 2 == 0
    return estimate(metric, gold, gold == right, units)


def lowest_coverage(intervals):
    """Exactly, from the interval of each possible number of successes."""
    low, high = np.transpose(intervals)[:, :, None]
    chances = stats.binom.pmf(np.arange(len(intervals))[:, None], len(intervals) - 1, ACCURACIES)
    return (chances * ((low <= ACCURACIES) & (high >= ACCURACIES))).sum(axis=0).min()


def coverage(intervals, truth):
    return np.mean([low <= truth <= high for low, high in intervals])


@pytest.mark.parametrize("pairs", [30, 50, 100])
@pytest.mark.parametrize("metric", ["accuracy", "consistency", share_right])
def test_a_share_of_independent_pairs_is_covered_from_a_half_to_99_in_100(metric, pairs):
    intervals = [measured(metric, np.arange(pairs) < right).interval for right in range(pairs + 1)]
    assert lowest_coverage(intervals) >= 0.92


def test_precision_and_recall_have_the_exact_interval_of_the_pairs_that_count():
    gold, said = np.arange(100) < 30, (np.arange(100) > 1) & (np.arange(100) < 33)
    assert estimate("recall", gold, said).interval == pytest.approx(stats.binomtest(28, 30).proportion_ci())
    assert estimate("precision", gold, said).interval == pytest.approx(stats.binomtest(28, 31).proportion_ci())


@pytest.mark.parametrize("metric", ["f1", "balanced-accuracy", "macro-f1"])
def test_other_metrics_of_an_accurate_system_are_covered_on_50_pairs(metric):
    random = np.random.default_rng(0)
    intervals = [measured(metric, random.random(50) < 0.935).interval for _ in range(300)]
    assert coverage(intervals, 0.935) >= 0.92


@pytest.mark.parametrize("templates", [10, 30])
def test_accuracy_is_covered_where_a_few_templates_hold_most_errors(templates):
    random, units = np.random.default_rng(0), np.repeat(np.arange(templates), 20)
    rights = (random.random(len(units)) < random.beta(0.95, 0.05, templates)[units] for _ in range(300))
    assert coverage([measured("accuracy", right, units).interval for right in rights], 0.95) >= 0.92


def test_a_small_gain_on_few_pairs_is_covered():
    random, perfect = np.random.default_rng(0), measured("accuracy", np.ones(50, dtype=bool))
    others = (measured("accuracy", random.random(50) >= 0.065) for _ in range(300))
    assert coverage(map(perfect.difference_interval, others), 0.065) >= 0.92


@pytest.mark.parametrize("metric", ["accuracy", "f1", "roc-auc"])
@given(fixed=st.integers(0, 14), broken=st.integers(0, 6), size=st.sampled_from([1, 4]))
def test_the_interval_of_a_difference_leaves_out_0_exactly_where_it_is_significant(metric, fixed, broken, size):
    units = np.arange(fixed + broken + 30) // size
    first = measured(metric, np.repeat([False, True, True], [fixed, broken, 30]), units)
    second = measured(metric, np.repeat([True, False, True], [fixed, broken, 30]), units)
    low, high = second.difference_interval(first)
    assert low <= second.value - first.value <= high
    assert (low > 0 or high < 0) == (second.p_value(first) < 0.05)


def test_a_permutation_test_can_give_a_smaller_p_value_than_its_draws():
    first, second = (measured("f1", np.arange(400) >= wrong) for wrong in (0, 60))
    assert 2 * 0.5**60 <= first.p_value(second) < 1e-6


@pytest.mark.parametrize("successes", [0, 7, 20])
def test_the_exact_interval_is_scipys(successes):
    assert exact_interval(successes, 20) == pytest.approx(tuple(stats.binomtest(successes, 20).proportion_ci()))


def test_an_undefined_value_has_no_interval():
    gold = np.arange(20) % 2 == 0
    never_yes, right = (estimate("precision", gold, said) for said in (np.zeros(20, dtype=bool), gold))
    assert (never_yes.value, never_yes.interval, right.difference_interval(never_yes)) == (None, None, None)
