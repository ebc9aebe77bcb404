"""The figures of a run's record: the released metrics, overall and by group, each in one pass over the pairs."""

import numpy as np

from rteframe._base.arrays import Floats, Ints, ratio, sum_by
from rteframe._data.decisions import Decisions
from rteframe._metrics.answers import Answers
from rteframe._metrics.precision_curve import average_precisions
from rteframe._metrics.released import COUNTED, Figures


def _average_precisions(decisions: Decisions, segments: Ints) -> Floats:
    hypotheses = decisions.side.layout.hypothesis_at(decisions.positions[decisions.gold >= 0])
    positives = np.bincount(segments, decisions.counts[:, 0] + decisions.counts[:, 2])
    return average_precisions(decisions.gold, decisions.confidences, segments[hypotheses], positives)


def _by_segment(decisions: Decisions, segments: Ints) -> list[Figures]:
    """The figures of each set of hypotheses. In search, AP is the mean over those that have a positive."""
    counts = sum_by(segments, decisions.counts)
    columns = {key: measure.or_zero(counts).tolist() for key, measure in COUNTED.items()}
    if decisions.side.classes == 3:
        answers = Answers.of(decisions)
        right = np.bincount(segments[answers.hypothesis], answers.gold == answers.predicted, len(counts))
        columns["accuracy"] = ratio(right, counts.sum(axis=1)).tolist()
    if not decisions.has_ranking:
        columns["average_precision"] = [None] * len(counts)
    elif decisions.side.task == "pairs":
        columns["average_precision"] = _average_precisions(decisions, segments).tolist()
    else:
        each = _average_precisions(decisions, np.arange(len(segments)))
        answerable = np.bincount(segments, decisions.counts[:, 0] + decisions.counts[:, 2] > 0)
        columns["average_precision"] = ratio(np.bincount(segments, each), answerable).tolist()
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def overall(decisions: Decisions) -> Figures:
    groups = decisions.side.layout.hypotheses.group
    figures = _by_segment(decisions, np.zeros_like(groups))[0]
    if decisions.side.task == "search":
        for unit, counts in (("topic", sum_by(groups, decisions.counts)), ("hypothesis", decisions.counts)):
            for name in ("precision", "recall", "f1"):
                # A mean over the units where the metric is defined.
                above, below = COUNTED[name].metric.terms(*counts.T)
                figures[f"macro_{unit}_{name}"] = float(ratio(ratio(above, below).sum(), np.count_nonzero(below)))
    return figures


def by_group(decisions: Decisions) -> dict[str, Figures]:
    groups = decisions.side.layout.hypotheses.group
    judged = np.bincount(groups, decisions.counts.sum(axis=1)) > 0
    rows = zip(decisions.side.groups, _by_segment(decisions, groups), judged, strict=True)
    return {name: figures for name, figures, kept in rows if kept}


def without_undefined(figures: Figures, counts: Ints) -> Figures:
    """A record's figures, with None for each 0 that stands for undefined. `counts` are those of their pairs."""
    undefined = [key for key, measure in COUNTED.items() if not measure.metric.terms(*counts)[1]]
    undefined += ["average_precision"] * ("recall" in undefined)
    bare = {key: key.removeprefix("macro_topic_").removeprefix("macro_hypothesis_") for key in figures}
    return {key: None if bare[key] in undefined else value for key, value in figures.items()}
