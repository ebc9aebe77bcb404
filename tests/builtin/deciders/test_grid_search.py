import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import SVC

from rteframe_builtin.deciders.grid_search import C_GRID, GAMMA_GRID, grid_search
from rteframe_builtin.deciders.libsvm import NotConvergedError

MODULE = "rteframe_builtin.deciders.grid_search"


def test_grid_search_makes_scikit_learns_choice():
    random = np.random.default_rng(1)
    values = random.uniform(-1, 1, (70, 4))
    labels = values[:, 0] * values[:, 1] + random.normal(0, 0.15, 70) > 0
    folds, grid = StratifiedKFold(3, shuffle=True, random_state=0), {"C": C_GRID[:9], "gamma": GAMMA_GRID[3:]}
    theirs = GridSearchCV(SVC(), grid, cv=folds).fit(values, labels)
    ours = grid_search(values, labels, list(folds.split(values, labels)), *grid.values())
    assert {"C": ours.c, "gamma": ours.gamma} == theirs.best_params_
    assert ours.accuracy == pytest.approx(theirs.best_score_)


def search_overlapping_classes(seed, metric):
    random = np.random.default_rng(seed)
    values = random.uniform(-1, 1, (45, 1))
    labels = np.sin(4 * values[:, 0]) + random.normal(0, 0.8, 45) > 0.4
    splits = list(StratifiedKFold(3, shuffle=True, random_state=0).split(values, labels))
    choice = grid_search(values, labels, splits, C_GRID[2:9:2], GAMMA_GRID[6:], metric)
    return choice._replace(held_out=choice.held_out.tolist())


@pytest.mark.parametrize(("seed", "metric"), [(0, None), (1, None), (2, "f1")])
def test_estimates_change_neither_the_choice_nor_its_figures(monkeypatch, seed, metric):
    monkeypatch.setattr(f"{MODULE}._steps_worth_an_estimate", lambda rows: 10**9)
    without_estimates = search_overlapping_classes(seed, metric)
    monkeypatch.setattr(f"{MODULE}._steps_worth_an_estimate", lambda rows: 1)
    assert search_overlapping_classes(seed, metric) == without_estimates

    def failing(*_):
        raise NotConvergedError

    monkeypatch.setattr(f"{MODULE}.solve_by_interior_point", failing)
    assert search_overlapping_classes(seed, metric) == without_estimates
