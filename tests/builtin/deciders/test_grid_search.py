import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import SVC

from rteframe_builtin.deciders.grid_search import C_GRID, GAMMA_GRID, grid_search


def test_grid_search_makes_scikit_learns_choice():
    random = np.random.default_rng(1)
    values = random.uniform(-1, 1, (70, 4))
    labels = values[:, 0] * values[:, 1] + random.normal(0, 0.15, 70) > 0
    folds, grid = StratifiedKFold(3, shuffle=True, random_state=0), {"C": C_GRID[:9], "gamma": GAMMA_GRID[3:]}
    theirs = GridSearchCV(SVC(), grid, cv=folds).fit(values, labels)
    ours = grid_search(values, labels, list(folds.split(values, labels)), *grid.values())
    assert {"C": ours.c, "gamma": ours.gamma} == theirs.best_params_
    assert ours.accuracy == pytest.approx(theirs.best_score_)
