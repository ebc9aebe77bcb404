"""Answers made by hand, for tests of the statistics."""

import numpy as np

import rteframe
from rteframe._api.workspace import context_of
from rteframe._metrics.answers import Answers

METRICS = context_of(rteframe.Workspace(autoload=False)).metrics


def estimate(metric, gold, said, units=None, confidence=None, weight=None, task="pairs"):
    """`gold` and `said` are True for entailment, or places among the three classes."""
    gold, said = (np.asarray(each) for each in (gold, said))
    gold, said = ((~each if each.dtype == bool else each).astype(int) for each in (gold, said))
    rows = np.arange(len(gold))
    confidence = np.asarray(said == 0 if confidence is None else confidence, dtype=float)
    weight = np.ones_like(rows) if weight is None else weight
    answers = Answers(task, rows, rows if units is None else np.asarray(units), gold, said, confidence, weight)
    return METRICS.find(metric).estimate(answers)
