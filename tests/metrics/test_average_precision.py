import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from rteframe._metrics.average_precision import AveragePrecision, PrecisionCurves

ROW = st.tuples(st.booleans(), st.integers(0, 4), st.integers(0, 3), st.integers(0, 2))


@given(st.lists(ROW, min_size=1, max_size=30))
def test_each_segments_average_precision_is_scikit_learns_with_ties_and_weights(rows):
    gold, confidence, weight, segments = map(np.array, zip(*rows, strict=True))
    found = PrecisionCurves(gold, confidence.astype(float), segments).average_precisions(weight)
    assert len(found) == segments.max() + 1
    for segment, value in enumerate(found):
        own = (segments == segment) & (weight > 0)
        if gold[own].any():
            expected = average_precision_score(gold[own], confidence[own], sample_weight=weight[own])
            assert value == pytest.approx(expected)
        else:
            assert np.isnan(value)


def test_a_positive_that_was_not_scored_is_never_reached():
    gold = np.array([True, False, True, True])
    confidence = np.array([0.9, 0.5, 0.1, -np.inf])
    weight = np.array([1, 1, 1, 2])
    assert AveragePrecision().value(gold, confidence, weight) == pytest.approx((1 + 2 / 3) / 4)
    recall, precision = PrecisionCurves(gold, confidence).points(weight)
    assert (recall.tolist(), precision.tolist()) == ([1 / 4, 2 / 4], [1, 2 / 3])
