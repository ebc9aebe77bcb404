import json
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics
from sklearn.naive_bayes import GaussianNB

import rteframe
from rteframe import Data, InputError, System
from rteframe._store.saved import read_saved, write_saved
from tests.support import DEMO, number_in_text, plugin, scored_data

RANDOM = np.random.default_rng(0)
LABELS = RANDOM.random(120) < 0.2
SCORES = (RANDOM.normal(size=120) + LABELS).round(2)
DATA = Data(train=scored_data(SCORES, LABELS, prefix="train"), test=scored_data(SCORES, LABELS))
THREE_WAY = [(str(n), f"h{n}", ("entailment", "neutral", "contradiction")[n % 3]) for n in range(30)]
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


@pytest.mark.parametrize("decider", ["threshold", "logistic", "fallback"])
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


def test_the_runs_metric_gives_what_the_same_metric_in_the_spec_gives():
    in_spec = said("fallback:metric=f1", None)
    assert (said("fallback", "f1") == in_spec).all()
    assert (said("fallback:metric=f1", "f1") == in_spec).all()
    assert (said("fallback", None) != in_spec).any()


@pytest.mark.parametrize("function", [rteframe.run, rteframe.fit])
@pytest.mark.parametrize(
    ("decider", "metric", "classes", "message"),
    [
        ("threshold:metric=accuracy", "f1", 2, "names another metric.*--decider threshold"),
        ("threshold:value=1", "f1", 2, "nothing to tune.*--decider threshold"),
        ("threshold:precision=0.2", "f1", 2, "nothing to tune"),
        ("svm:c=1,gamma=1", "f1", 2, "nothing to tune"),
        (GaussianNB(), "f1", 2, "GaussianNB takes no metric"),
        ("threshold", "roc-auc", 2, "confidences.*leaderboard"),
        ("threshold", "consistency", 2, "whole units.*leaderboard"),
        ("logistic", "macro-f1", 3, "has three.*leaderboard"),
        ("svm", "f1", 3, "has three"),
        ("logistic:metric=f1", None, 3, "nothing to tune with --classes 3"),
        ("fallback:metric=f1", None, 3, "nothing to tune with --classes 3"),
        ("svm:c=1,gamma=1,metric=f1", None, 2, "nothing to tune with those options"),
    ],
)
def test_a_metric_that_would_change_nothing_is_refused(function, decider, metric, classes, message):
    data = Data(train=THREE_WAY, test=THREE_WAY, classes=classes)
    with pytest.raises(InputError, match=message):
        function(System(number_in_text, decider), data, metric=metric)


def test_a_sweep_tunes_the_systems_that_can_and_names_the_others(caplog):
    board = rteframe.sweep(rteframe.grid("dice", deciders=["logistic", "threshold:value=0.5"]), "demo", metric="f1")
    assert {run.name for run in board} == {"dice/logistic/metric=f1", "dice/threshold:value=0.5"}
    assert "It is tuned in dice/logistic/metric=f1. It is not tuned in dice/threshold:value=0.5, as" in caplog.text


@pytest.mark.parametrize(("metric", "classes"), [("roc-auc", 2), ("macro-f1", 3)])
def test_a_sweep_ranks_by_a_metric_that_it_cannot_tune_and_says_so(caplog, metric, classes):
    data = Data(train=THREE_WAY, test=THREE_WAY, classes=classes)
    board = rteframe.sweep([System(number_in_text, "logistic", name="mine")], data, metric=metric)
    assert [run.name for run in board] == ["mine"]
    assert f"--metric {metric} ranks the leaderboard. It is not tuned in mine, as" in caplog.text


def test_a_stored_system_whose_decider_never_got_the_metric_is_made_again_without_it(cli):
    """Release 0.2.0 stored the metric beside a `fallback` that did not take it."""
    run = cli.json("run", "--decider=fallback", "--save-fitted=saved")
    record_file = Path(".rteframe/runs", run["id"], "run.json")
    record = json.loads(record_file.read_text())
    record["recipe"]["metric"] = "recall"
    record_file.write_text(json.dumps(record))
    saved, arrays = read_saved(Path("saved"))
    saved["settings"]["metric"] = "recall"
    write_saved(Path("saved"), saved, arrays)
    for source in ("--fitted=saved", f"--run={run['id']}"):
        finished = cli("predict", DEMO / "demo_test.xml", source, "--format=json")
        assert json.loads(finished.out) == cli.json("export", run["id"])
        assert "has changed" not in finished.err


@pytest.mark.parametrize(("decider", "name"), [("threshold", "subvcos"), ("fallback", "subvcos/fallback")])
def test_a_tuned_run_has_its_own_name_and_is_saved_and_fitted_again(cli, decider, name):
    tuned = cli.json("run", "--decider", decider, "--metric=recall", "--save-fitted=saved")
    assert tuned["name"] == f"{name}/metric=recall"
    assert tuned["metrics"]["recall"] > cli.json("run", "--decider", decider)["metrics"]["recall"]
    for source in ("--fitted=saved", f"--run={tuned['id']}"):
        assert cli.json("predict", DEMO / "demo_test.xml", source) == cli.json("export", tuned["id"])
