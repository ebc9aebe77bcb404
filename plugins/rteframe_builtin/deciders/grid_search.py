"""The best C and gamma for an RBF SVM, by cross-validation on distances that are computed once.

Where the classes overlap, LIBSVM spends nearly all its time on the largest Cs, which seldom win. So a machine that it
is slow to train is first estimated by another solver. An estimate gets the benefit of the doubt on each row near the
boundary, and LIBSVM trains it after all if it could then win. The winner's figures are therefore always LIBSVM's.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from rteframe import parallel_map
from rteframe_builtin.arrays import Bools, Floats, Ints
from rteframe_builtin.deciders.cuts import Metric, metric_values
from rteframe_builtin.deciders.interior_point import solve_by_interior_point
from rteframe_builtin.deciders.libsvm import NotConvergedError, solve

Splits: TypeAlias = Sequence[tuple[Ints, Ints]]
C_GRID = tuple(2.0**power for power in range(-5, 16, 2))
GAMMA_GRID = tuple(2.0**power for power in range(-15, 4, 2))
# LIBSVM holds the kernel in single precision, which at a large C can move a value this near 0 to its other side.
_DOUBT = 0.25
_NO_LIMIT = -1


class Choice(NamedTuple):
    """The best point of the grid."""

    c: float
    gamma: float
    accuracy: float
    # Each row's decision value from the fold that held it out.
    held_out: Floats
    # The figure that was maximised: the accuracy, or the metric that was named.
    objective: float


class _HeldOut(NamedTuple):
    """Each row's decision value from the fold that held it out. The first axis is C, and the last is the row."""

    values: Floats
    is_estimate: Bools


def _held_out(
    distances: Floats, labels: Bools, splits: Splits, cs: Sequence[float], gamma: float, may_estimate: bool
) -> _HeldOut:
    """The values at one gamma, for each C in rising order."""
    kernel = np.exp(-gamma * distances)
    values = np.empty((len(cs), len(labels)))
    is_estimate = np.zeros(values.shape, dtype=bool)
    for train, test in splits:
        train_kernel = kernel[np.ix_(train, train)]
        test_kernel = kernel[np.ix_(test, train)]
        most_steps = _steps_worth_an_estimate(len(train)) if may_estimate else _NO_LIMIT
        for row, c in enumerate(cs):
            try:
                solution = solve(train_kernel, labels[train], c, kernel="precomputed", max_iter=most_steps)
            except NotConvergedError:
                # A larger C would take longer still.
                values[row:, test] = [_estimate(train_kernel, labels[train], each, test_kernel) for each in cs[row:]]
                is_estimate[row:, test] = True
                break
            values[row:, test] = solution.margins(test_kernel)
            # Once no multiplier is held at C, every larger C has the same solution.
            if np.abs(solution.multipliers).max() < c:
                break
    return _HeldOut(values, is_estimate)


def _steps_worth_an_estimate(rows: int) -> int:
    """About how many steps LIBSVM takes in the time of one estimate, as measured on 80 to 1,600 rows."""
    return 20_000 + rows**2 // 3


def _estimate(train_kernel: Floats, labels: Bools, c: float, test_kernel: Floats) -> Floats:
    """Close to LIBSVM's decision values; or 0, which leaves every row in doubt."""
    try:
        return solve_by_interior_point(train_kernel, labels, c).margins(test_kernel)
    except NotConvergedError:
        return np.zeros(len(test_kernel))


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
    held_out_at = partial(_held_out, distances, labels, splits)
    for_each_gamma = parallel_map(partial(held_out_at, cs, may_estimate=True), gammas)
    # The axes are C, gamma and the row.
    held_out, is_estimate = (np.stack(arrays, axis=1) for arrays in zip(*for_each_gamma, strict=True))
    while True:
        is_doubtful = is_estimate & (np.abs(held_out) < _DOUBT)
        predicted = np.where(is_doubtful, labels, held_out > 0)
        accuracies = _mean_accuracy(predicted, labels, splits)
        objectives = _pooled_metric(predicted, labels, metric) if metric else accuracies
        row, column = best = np.unravel_index(np.argmax(objectives.round(12)), objectives.shape)
        if not is_estimate[best].any():
            return Choice(cs[row], gammas[column], float(accuracies[best]), held_out[best], float(objectives[best]))
        solved = held_out_at(cs[: row + 1], gammas[column], may_estimate=False)
        held_out[: row + 1, column], is_estimate[: row + 1, column] = solved
