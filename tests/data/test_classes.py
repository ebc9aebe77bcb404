import numpy as np
import pytest

from rteframe._data.classes import CONTRADICTION, ENTAILMENT, NEUTRAL, NOT_ENTAILED, as_labels, from_labels


@pytest.mark.parametrize("dtype", [bool, int, float])
def test_with_two_classes_a_plugins_true_or_one_is_entailment(dtype):
    assert from_labels(np.array([1, 0], dtype=dtype), 2).tolist() == [ENTAILMENT, NOT_ENTAILED]


def test_with_two_classes_a_plugin_gets_true_for_entailment_alone():
    labels = as_labels(np.array([ENTAILMENT, NEUTRAL, CONTRADICTION]), 2)
    assert labels.dtype == bool
    assert labels.tolist() == [True, False, False]


def test_with_three_classes_a_plugin_gets_and_gives_the_indexes():
    indexes = np.array([ENTAILMENT, NEUTRAL, CONTRADICTION], dtype=np.int8)
    assert as_labels(indexes, 3).dtype == np.int64
    assert as_labels(indexes, 3).tolist() == from_labels(np.array([0.0, 1.0, 2.0]), 3).tolist() == [0, 1, 2]
