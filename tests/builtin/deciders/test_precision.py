"""`threshold:precision=` keeps its promise, in seeded simulations."""

import numpy as np
import pytest
from scipy import special, stats

from rteframe import Features
from rteframe.testing import make_pairs
from rteframe_builtin.deciders.threshold import Threshold

TRIALS = 400


def pairs_of(texts):
    return make_pairs([(f"text {text}", f"hypothesis {row}") for row, text in enumerate(texts)])


def summary(target, scores, labels, pairs=None):
    decider = Threshold(precision=target)
    features = Features(np.array(scores)[:, None], ["score"])
    decider.fit(features, np.array(labels, dtype=bool), pairs or pairs_of(range(len(scores))))
    return decider.summary()


def false_certificates(sizes, levels=None, trials=TRIALS):
    """Precision is .79 at every cut. A text's pairs share one label, and have scores close together."""
    random, texts = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)
    pairs, certified = pairs_of(texts), 0
    for _ in range(trials):
        scores = random.random(len(sizes))[texts] + random.normal(0, 0.01, len(texts))
        labels = (random.random(len(sizes)) < 0.79)[texts]
        certified += not summary(0.8, np.floor(scores * levels) if levels else scores, labels, pairs)["out_of_reach"]
    return certified / trials


def recall_on_a_slope(trials=TRIALS):
    random, pairs, recalls = np.random.default_rng(0), pairs_of(range(800)), []
    for _ in range(trials):
        scores = random.random(800)
        labels = random.random(800) < special.expit(10 * (scores - 0.5))
        threshold = summary(0.9, scores, labels, pairs)["threshold"]
        recalls.append(0 if threshold is None else np.mean(scores[labels] >= threshold))
    return np.mean(recalls)


FLAT_CASES = {
    "independent": ([1] * 600, None),
    "tied": ([1] * 600, 20),
    "ten a text": ([10] * 60, None),
    "uneven texts": ([1, 1, 2, 6, 20] * 20, None),
}


@pytest.mark.parametrize("case", FLAT_CASES)
def test_a_precision_that_no_cut_has_is_certified_in_at_most_5_percent_of_trials(case):
    assert false_certificates(*FLAT_CASES[case]) <= 0.05


def test_three_sequences_keep_most_of_the_recall():
    assert recall_on_a_slope() == pytest.approx(0.67, abs=0.025)


def test_the_cut_is_the_loosest_that_one_of_three_sequences_reaches():
    labels = np.random.default_rng(0).random(400) < np.arange(400) / 300
    labels[-2] = False  # This stops the first sequence at its start.

    def bound(top):
        test = stats.binomtest(labels[-top:].sum(), top, alternative="greater")
        return test.proportion_ci(1 - 0.05 / 3).low

    assert [bound(start) >= 0.9 for start in (39, 85, 185)] == [False, True, False]
    top = next(top for top in range(85, 400) if bound(top + 1) < 0.9)
    found = summary(0.9, np.arange(400), labels)
    assert found["threshold"] == 400 - top - 0.5
    assert found["training_lower_bound"] == pytest.approx(bound(top))


def test_tied_scores_are_tested_together():
    assert summary(0.9, [1] * 100 + [0] * 100, [1] * 100 + [0] * 100)["threshold"] == 0.5
    assert summary(0.9, [1] * 200, [1] * 100 + [0] * 100)["out_of_reach"]


def test_texts_that_differ_only_in_case_or_spacing_are_one_text():
    texts = ["a" + " " * row + "B" if row % 2 else "A" + " " * (row + 1) + "b" for row in range(200)]
    assert summary(0.9, range(200), [0] + [1] * 199, pairs_of(texts))["out_of_reach"]


def test_too_few_pairs_are_named_as_the_cause(caplog):
    assert summary(0.95, [0] + [1] * 80, [0] + [1] * 80)["threshold"] == 0.5
    found = summary(0.95, range(79), [0] + [1] * 78)
    assert (found["threshold"], found["out_of_reach"]) == (None, True)
    assert 0.9 < found["training_lower_bound"] < 0.95
    assert "at least 80" in caplog.text
