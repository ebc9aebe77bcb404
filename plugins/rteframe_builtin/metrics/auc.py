"""The area under the ROC curve."""

from typing import Any

import numpy as np


class RocAuc:
    """The chance that an entailed pair has a higher confidence than another pair; a tie counts half."""

    title = "AUC"
    bounds = (0, 1)

    def value(self, gold: Any, confidence: Any, sample_weight: Any) -> Any:
        order = np.argsort(confidence, kind="stable")
        confidence = confidence[order]
        gold = gold[order]
        weight = sample_weight[order].astype(float)
        # The positives and the negatives at each distinct confidence, from the lowest up.
        starts = np.flatnonzero(np.append(True, confidence[1:] != confidence[:-1]))
        positives = np.add.reduceat(weight * gold, starts)
        negatives = np.add.reduceat(weight * ~gold, starts)
        negatives_beaten = np.cumsum(negatives) - negatives / 2
        return (positives * negatives_beaten).sum() / (positives.sum() * negatives.sum())
