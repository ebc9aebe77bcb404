import numpy as np
import pytest
from sklearn import metrics

import rteframe
from rteframe import Data, System
from tests.support import DEMO, number_in_text, plugin, scored_data

RANDOM = np.random.default_rng(0)
LABELS = RANDOM.random(120) < 0.2
SCORES = (RANDOM.normal(size=120) + LABELS).round(2)
DATA = Data(train=scored_data(SCORES, LABELS, prefix="train"), test=scored_data(SCORES, LABELS))
COST = """
    class part:
        lower_is_better = True
        def statistics(self, gold, predicted): return [9 * (gold & ~predicted) + (~gold & predicted)]
        def value(self, sums): return sums[0]
"""
BY_HAND = {
    "mcc": metrics.matthews_corrcoef,
    "macro-f1": lambda gold, said: metrics.f1_score(gold, said, average="macro"),
    "mine": lambda gold, said: -(9 * (gold & ~said) + (~gold & said)).sum(),
    metrics.cohen_kappa_score: metrics.cohen_kappa_score,
}


def said(decider, metric):
    workspace = rteframe.Workspace(plugins=plugin(COST, "metric"))
    run = rteframe.run(System(number_in_text, decider), DATA, metric=metric, workspace=workspace)
    return np.array([row["predicted"] for row in run.predictions()])


@pytest.mark.parametrize("decider", ["threshold", "logistic"])
@pytest.mark.parametrize("metric", BY_HAND, ids=["mcc", "macro-f1", "a stranger's loss", "a function"])
def test_the_cut_is_the_best_one_for_the_runs_metric(decider, metric):
    best = max(BY_HAND[metric](LABELS, cut <= SCORES) for cut in np.unique(SCORES[LABELS]))
    assert BY_HAND[metric](LABELS, said(decider, metric)) == pytest.approx(best)
    assert BY_HAND[metric](LABELS, said(decider, None)) < best


def test_svm_searches_its_grid_for_the_runs_metric():
    # With so small a C, the machine says no to every pair.
    decider = "svm:c=0.01+100,gamma=30,folds=3"
    assert said(decider, "recall").any()
    assert not said(decider, lambda gold, predicted: (~gold & ~predicted).sum()).any()


@pytest.mark.parametrize("decider", ["threshold:metric=accuracy", "threshold:value=1", "threshold:precision=0.2"])
def test_a_spec_outranks_the_runs_metric(decider):
    assert (said(decider, "mine") == said(decider, None)).all()


def test_a_tuned_run_has_its_own_name_and_is_saved_and_fitted_again(cli):
    tuned = cli.json("run", "--metric=recall", "--save-fitted=saved")
    assert tuned["name"] == "subvcos/metric=recall"
    assert tuned["metrics"]["recall"] > cli.json("run")["metrics"]["recall"]
    assert cli.json("run", "--metric=roc-auc")["name"] == "subvcos"
    for source in ("--fitted=saved", f"--run={tuned['id']}"):
        assert cli.json("predict", DEMO / "demo_test.xml", source) == cli.json("export", tuned["id"])
