import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from rteframe_builtin.metrics.auc import RocAuc


def test_ties_and_weights_count_across_blocks_of_rows(monkeypatch):
    monkeypatch.setattr("rteframe_builtin.metrics.auc._ROWS_AT_ONCE", 7)
    random = np.random.default_rng(0)
    gold = random.random(60) < 0.3
    confidence = random.integers(0, 6, 60) + gold
    weight = random.integers(1, 4, 60)
    expected = roc_auc_score(gold, confidence, sample_weight=weight)
    assert RocAuc().value(gold, confidence, weight) == pytest.approx(expected)
