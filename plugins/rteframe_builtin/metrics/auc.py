"""The area under the ROC curve."""

from typing import Any

import numpy as np

_ROWS_AT_ONCE = 100_000


class RocAuc:
    """The chance that an entailed pair has a higher confidence than another pair; a tie counts half."""

    title = "AUC"
    bounds = (0, 1)

    def value(self, gold: Any, confidence: Any, sample_weight: Any) -> Any:
        # Only the positives are sorted, as a search has few of them among millions of pairs.
        positives = np.flatnonzero(gold)
        positives = positives[np.argsort(confidence[positives], kind="stable")]
        levels = confidence[positives]
        # Each negative is filed twice: under the first positive that reaches it, and under the first that beats it.
        filed = np.zeros(len(levels) + 1)
        for start in range(0, len(gold), _ROWS_AT_ONCE):
            negatives = start + np.flatnonzero(~gold[start : start + _ROWS_AT_ONCE])
            for side in ("left", "right"):
                places = np.searchsorted(levels, confidence[negatives], side)
                filed += np.bincount(places, sample_weight[negatives], len(filed))
        weights = sample_weight[positives]
        return (weights * np.cumsum(filed[:-1])).sum() / (weights.sum() * filed.sum())
