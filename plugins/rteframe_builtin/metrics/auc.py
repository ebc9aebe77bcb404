"""The area under the ROC curve."""

from typing import Any

import numpy as np


class RocAuc:
    """The chance that an entailed pair has a higher confidence than another pair; a tie counts half."""

    title = "AUC"
    bounds = (0, 1)

    def value(self, gold: Any, confidence: Any, sample_weight: Any) -> Any:
        order = np.argsort(confidence, kind="stable")
        confidence, gold, weight = confidence[order], gold[order], sample_weight[order].astype(float)
        steps = np.flatnonzero(np.append(True, confidence[1:] != confidence[:-1]))
        positive, negative = (np.add.reduceat(weight * kind, steps) for kind in (gold, ~gold))
        return (positive * (np.cumsum(negative) - negative / 2)).sum() / (positive.sum() * negative.sum())
