"""The best C and gamma for an RBF SVM, by cross-validation on distances that are computed once."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rteframe import parallel_map
from rteframe_builtin.arrays import Bools, Floats, Ints

Splits: TypeAlias = Sequence[tuple[Ints, Ints]]
C_GRID = tuple(2.0**power for power in range(-5, 16, 2))
GAMMA_GRID = tuple(2.0**power for power in range(-15, 4, 2))


class Choice(NamedTuple):
    c: float
    gamma: float
    accuracy: float
    # Each row's decision value from the fold that held it out.
    held_out: Floats


def _held_out_values(
    distances: Floats, labels: Bools, splits: Splits, cs: Sequence[float], gamma: float
) -> Floats:
    """A row for each C, in rising order."""
    import sklearn
    from sklearn.svm import SVC

    kernel, values = np.exp(-gamma * distances), np.empty((len(cs), len(labels)))
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        for train, test in splits:
            among, across = kernel[np.ix_(train, train)], kernel[np.ix_(test, train)]
            model: Any = None
            for row, c in enumerate(cs):
                # Once no multiplier is held at C, a larger C has the same solution.
                if model is None or np.abs(model.dual_coef_).max() >= model.C:
                    model = SVC(C=c, kernel="precomputed").fit(among, labels[train])
                values[row, test] = (across[:, model.support_] * model.dual_coef_).sum(
                    axis=1
                ) + model.intercept_
    return values


def grid_search(
    values: Floats, labels: Bools, splits: Splits, cs: Sequence[float], gammas: Sequence[float]
) -> Choice:
    """The highest mean accuracy over the folds; of equals, the smallest C and then the smallest gamma."""
    from scipy.spatial.distance import pdist, squareform

    cs, gammas = sorted(cs), sorted(gammas)
    work = partial(_held_out_values, squareform(pdist(values, "sqeuclidean")), labels, splits, cs)
    held_out = np.stack(parallel_map(work, gammas), axis=1)
    right = (held_out > 0) == labels
    accuracies = np.stack([right[..., test].mean(axis=-1) for _, test in splits], axis=-1).mean(axis=-1)
    row, column = np.unravel_index(np.argmax(accuracies.round(12)), accuracies.shape)
    return Choice(cs[row], gammas[column], float(accuracies[row, column]), held_out[row, column])
