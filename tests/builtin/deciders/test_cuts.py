from itertools import pairwise

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st

from rteframe_builtin.deciders.cuts import Cuts


def brute_force(scores, labels, metric):
    distinct = sorted(set(scores))
    inner = [(low + high) / 2 for low, high in pairwise(distinct)]

    def value(threshold):
        hits = sum(score >= threshold and label for score, label in zip(scores, labels, strict=True))
        yes, positive = sum(score >= threshold for score in scores), sum(labels)
        return (
            2 * hits / (yes + positive) if metric == "f1" else (len(scores) - yes - positive + 2 * hits) / len(scores)
        )

    best = max(map(value, [*inner, distinct[0], distinct[-1] + 1]))
    return best, [threshold for threshold in inner if value(threshold) == best], value


@given(
    st.lists(st.tuples(st.integers(-3, 6), st.booleans()), min_size=2, max_size=20), st.sampled_from(["accuracy", "f1"])
)
def test_the_threshold_equals_a_brute_force_search(rows, metric):
    scores, labels = zip(*rows, strict=True)
    assume(len(set(labels)) == 2)
    threshold, reached = Cuts(np.array(scores, dtype=float), np.array(labels)).best(metric)
    best, equals, value = brute_force(scores, labels, metric)
    assert reached == value(threshold) == best
    assert not equals or threshold == equals[(len(equals) - 1) // 2]
