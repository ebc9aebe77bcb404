"""The best C and gamma for an RBF SVM, by cross-validation on distances that are computed once."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from rteframe import parallel_map
from rteframe_builtin.arrays import Bools, Floats, Ints
from rteframe_builtin.deciders.cuts import Metric, rate

Splits: TypeAlias = Sequence[tuple[Ints, Ints]]
C_GRID = tuple(2.0**power for power in range(-5, 16, 2))
GAMMA_GRID = tuple(2.0**power for power in range(-15, 4, 2))


class Choice(NamedTuple):
    c: float
    gamma: float
    accuracy: float
    # Each row's decision value from the fold that held it out.
    held_out: Floats
    # What was maximised.
    merit: float


def _solve(kernel: Floats, labels: Bools, c: float) -> tuple[Ints, Floats, float]:
    """The support vectors, their signed multipliers and the intercept."""
    from sklearn import svm

    try:
        # On a few hundred rows, SVC.fit spends as long on checking its input as LIBSVM does on solving.
        libsvm = svm._libsvm  # noqa: SLF001
        libsvm.set_verbosity_wrap(0)
        support, _, _, multipliers, intercept, *_ = libsvm.fit(kernel, labels * 1.0, kernel="precomputed", C=c)
    except (AttributeError, TypeError):  # That module is private, and may change.
        model = svm.SVC(C=c, kernel="precomputed").fit(kernel, labels)
        return model.support_, model.dual_coef_[0], model.intercept_[0]
    return support, -multipliers[0], -intercept[0]


def _held_out_values(distances: Floats, labels: Bools, splits: Splits, cs: Sequence[float], gamma: float) -> Floats:
    """A row for each C, in rising order."""
    kernel, values = np.exp(-gamma * distances), np.empty((len(cs), len(labels)))
    for train, test in splits:
        among, across = kernel[np.ix_(train, train)], kernel[np.ix_(test, train)]
        for row, c in enumerate(cs):
            support, multipliers, intercept = _solve(among, labels[train], c)
            values[row:, test] = (across[:, support] * multipliers).sum(axis=1) + intercept
            # Once no multiplier is held at C, every larger C has the same solution.
            if np.abs(multipliers).max() < c:
                break
    return values


def grid_search(
    values: Floats,
    labels: Bools,
    splits: Splits,
    cs: Sequence[float],
    gammas: Sequence[float],
    metric: Metric | None = None,
) -> Choice:
    """The highest mean accuracy over the folds, or pooled `metric`; of equals, the smallest C, then gamma."""
    from scipy.spatial.distance import pdist, squareform

    cs, gammas = sorted(cs), sorted(gammas)
    work = partial(_held_out_values, squareform(pdist(values, "sqeuclidean")), labels, splits, cs)
    held_out = np.stack(parallel_map(work, gammas), axis=1)
    right = (held_out > 0) == labels
    accuracies = np.stack([right[..., test].mean(axis=-1) for _, test in splits], axis=-1).mean(axis=-1)
    merits = accuracies
    if metric:
        yes = (held_out > 0).reshape(-1, len(labels))
        merits = rate(metric, yes[:, labels].sum(axis=1), yes.sum(axis=1), int(labels.sum()), len(labels)).reshape(
            merits.shape
        )
    row, column = np.unravel_index(np.argmax(merits.round(12)), merits.shape)
    return Choice(
        cs[row], gammas[column], float(accuracies[row, column]), held_out[row, column], float(merits[row, column])
    )
