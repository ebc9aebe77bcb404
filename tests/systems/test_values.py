"""Scores are rounded to 12 decimals, which must not turn a scorer that works into one that gives only zeros."""

import pytest

import rteframe
from tests.support import scored_data

PAIRS = scored_data(range(50), [0] * 50)


def scaled(scale):
    class Scaled:
        def score(self, pairs):
            return [float(text.split()[0]) * scale for text in pairs.texts.raw]

    return Scaled


@pytest.mark.parametrize("skip_failed", [False, True])
def test_scores_that_round_to_nothing_are_refused(skip_failed):
    with pytest.raises(rteframe.RteframeError, match="logarithm"):
        rteframe.score(PAIRS, scaled(1e-20), skip_failed=skip_failed)


@pytest.mark.parametrize("scale", [1e-6, 0])
def test_small_scores_and_zeros_are_kept(scale):
    assert rteframe.score(PAIRS, scaled(scale)).values[-1, 0] == pytest.approx(49 * scale)


def test_float_noise_splits_no_ties():
    noisy = rteframe.score([("a", "b"), ("aa", "b")], lambda text, _: 0.3 if text.raw == "a" else 0.1 + 0.2)
    assert noisy.values[0] == noisy.values[1]
