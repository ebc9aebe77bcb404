"""The best C and gamma for an RBF SVM, by cross-validation on distances that are computed once."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from rteframe import parallel_map
from rteframe_builtin.arrays import Bools, Floats, Ints
from rteframe_builtin.deciders.cuts import Metric, metric_values
from rteframe_builtin.deciders.libsvm import solve

Splits: TypeAlias = Sequence[tuple[Ints, Ints]]
C_GRID = tuple(2.0**power for power in range(-5, 16, 2))
GAMMA_GRID = tuple(2.0**power for power in range(-15, 4, 2))


class Choice(NamedTuple):
    """The best point of the grid."""

    c: float
    gamma: float
    accuracy: float
    # Each row's decision value from the fold that held it out.
    held_out: Floats
    # The figure that was maximised: the accuracy, or the metric that was named.
    objective: float


def _held_out_values(distances: Floats, labels: Bools, splits: Splits, cs: Sequence[float], gamma: float) -> Floats:
    """Each row's decision value from the fold that held it out, for each C in rising order."""
    kernel = np.exp(-gamma * distances)
    values = np.empty((len(cs), len(labels)))
    for train, test in splits:
        train_kernel = kernel[np.ix_(train, train)]
        test_kernel = kernel[np.ix_(test, train)]
        for row, c in enumerate(cs):
            support_rows, multipliers, intercept = solve(train_kernel, labels[train], c, kernel="precomputed")
            values[row:, test] = (test_kernel[:, support_rows] * multipliers).sum(axis=1) + intercept
            # Once no multiplier is held at C, every larger C has the same solution.
            if np.abs(multipliers).max() < c:
                break
    return values


def _mean_accuracy(predicted: Bools, labels: Bools, splits: Splits) -> Floats:
    right = predicted == labels
    by_fold = np.stack([right[..., test].mean(axis=-1) for _, test in splits], axis=-1)
    means: Floats = by_fold.mean(axis=-1)
    return means


def _pooled_metric(predicted: Bools, labels: Bools, metric: Metric) -> Floats:
    yes = predicted.reshape(-1, len(labels))
    values = metric_values(metric, yes[:, labels].sum(axis=1), yes.sum(axis=1), int(labels.sum()), len(labels))
    return values.reshape(predicted.shape[:-1])


def grid_search(
    values: Floats,
    labels: Bools,
    splits: Splits,
    cs: Sequence[float],
    gammas: Sequence[float],
    metric: Metric | None = None,
) -> Choice:
    """The point with the highest mean accuracy over the folds, or with the highest `metric` on all folds together.

    Of equally good points, the one with the smallest C wins, and then the one with the smallest gamma.
    """
    from scipy.spatial.distance import pdist, squareform

    cs, gammas = sorted(cs), sorted(gammas)
    distances = squareform(pdist(values, "sqeuclidean"))
    for_each_gamma = parallel_map(partial(_held_out_values, distances, labels, splits, cs), gammas)
    # The axes are C, gamma and the row.
    held_out = np.stack(for_each_gamma, axis=1)
    accuracies = _mean_accuracy(held_out > 0, labels, splits)
    objectives = _pooled_metric(held_out > 0, labels, metric) if metric else accuracies
    best = np.unravel_index(np.argmax(objectives.round(12)), objectives.shape)
    return Choice(cs[best[0]], gammas[best[1]], float(accuracies[best]), held_out[best], float(objectives[best]))
