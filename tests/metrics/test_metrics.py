import json
import shutil

import numpy as np
import pytest
from sklearn import metrics

import rteframe
from rteframe import System, testing
from rteframe._metrics import function
from tests.released.pinned import RELEASED
from tests.support import plugin, stored_runs

ERROR_RATE = """
    class part:
        lower_is_better = True
        def statistics(self, gold, predicted):
            return [gold != predicted, np.ones(len(gold), dtype=int)]
        def value(self, sums):
            return sums[0] / sums[1]
"""


@pytest.fixture
def two():
    return [rteframe.run(scorer) for scorer in ("text-length", "subvcos")]


def columns(run):
    rows = list(run.predictions())
    return {key: np.array([row[key] for row in rows]) for key in ("gold", "predicted", "confidence")}


def test_a_strangers_metric_ranks_and_tests_runs_that_were_stored_before_it(cli, two):
    by_accuracy = cli.json("leaderboard")
    board = cli.json("leaderboard", "--metric", "error-rate", "--plugin", plugin(ERROR_RATE, "metric", "error-rate"))
    assert [run["name"] for run in board] == ["subvcos", "text-length"]
    for run, same in zip(board, by_accuracy, strict=True):
        assert run["metrics"][run["metric"]] == pytest.approx(1 - same["metrics"]["accuracy"])
        assert run["interval"] == pytest.approx(1 - np.array(same["interval"][::-1]), abs=0.011)
    assert board[1]["p_value"] == pytest.approx(by_accuracy[1]["p_value"], abs=0.01)


@pytest.mark.parametrize("body", ["sums[0] / sums[1] if sums[1] else None", "sums[0] / (sums.sum() - sums[0])"])
def test_a_value_that_only_works_on_one_row_of_sums_gets_the_same_interval(cli, two, body):
    paths = [
        plugin(ERROR_RATE.replace("sums[0] / sums[1]", each), "metric", file=f"m{number}.py")
        for number, each in enumerate(["sums[0] / sums[1]", body])
    ]
    first, second = (cli.json("leaderboard", "--name=subvcos", "--metric=mine", "--plugin", path) for path in paths)
    assert first[0]["interval"] == pytest.approx(second[0]["interval"])


def test_scikit_learns_functions_serve_as_they_are(two, monkeypatch):
    monkeypatch.setattr(function, "_MOST_DRAWS", 40)
    theirs, ours = (rteframe.compare(*two, metric=metric) for metric in (metrics.roc_auc_score, "roc-auc"))
    assert (*theirs.interval, theirs.p_value) == pytest.approx((*ours.interval, ours.p_value))
    best = rteframe.leaderboard(metric=metrics.zero_one_loss).to_json()[0]
    assert (best["name"], best["metrics"]["zero_one_loss"]) == (
        "subvcos",
        pytest.approx(1 - best["metrics"]["accuracy"]),
    )


@pytest.mark.parametrize(
    "source", ["def part(gold, predicted): raise KeyError", "def part(a, b): return 1", "part = 7"]
)
def test_a_broken_metric_is_left_out_and_loses_no_run(cli, source):
    path = plugin(source, "metric")
    finished = cli("run", "--plugin", path, "--format", "json")
    run = json.loads(finished.out)
    assert stored_runs() == [run["id"]]
    assert "mcc" in run["metrics"]
    assert "mine" not in run["metrics"]
    assert "metric 'mine'" in finished.err
    assert "metric 'mine'" in cli("leaderboard", "--metric", "mine", "--plugin", path, status=1).err


def test_a_metric_that_does_not_apply_says_why(cli):
    cli("run", "--scorer", "bm25")
    assert "needs probabilities" in cli("leaderboard", "--metric", "brier", status=2).err
    assert "Did you mean brier" in cli("leaderboard", "--metric", "bier", status=2).err
    cli("run", "--decider", "logistic", "--name", "fitted")
    assert [(run["name"], "brier" in run["metrics"]) for run in cli.json("leaderboard", "--metric", "brier")] == [
        ("fitted", True),
        ("bm25", False),
    ]
    assert "does not apply to bm25" in cli("leaderboard", "--metric", "brier").out
    assert "does not apply to bm25" in cli("compare", "bm25", "fitted", "--metric", "ece", status=2).err


def test_pairs_that_a_retriever_dropped_rank_last():
    run = rteframe.run(System("dice", retriever="bm25:k=1"), "demo-search")
    said = columns(run)
    confidence = [-1 if each is None else each for each in said["confidence"]]
    assert run.metrics["roc_auc"] == pytest.approx(metrics.roc_auc_score(said["gold"], confidence))
    assert run.metrics["mcc"] == pytest.approx(metrics.matthews_corrcoef(said["gold"], said["predicted"]))
    assert "brier" not in run.metrics
    whole = rteframe.leaderboard(by="group", metric="average-precision").to_json()[0]
    slices = {name: each["average_precision"] for name, each in whole["slices"]["group"].items()}
    assert slices == pytest.approx({name: each["average_precision"] for name, each in run.groups.items()})


def test_a_run_of_the_first_release_shows_the_new_metrics_and_keeps_its_own():
    shutil.copytree(RELEASED / "store/runs", ".rteframe/runs")
    then = json.loads((RELEASED / "store/expected.json").read_text())["logistic"]["run"]["metrics"]
    said = columns(run := rteframe.Workspace().get("logistic"))
    assert {key: run.metrics[key] for key in then} == then
    assert run.metrics["brier"] == pytest.approx(metrics.brier_score_loss(said["gold"], said["confidence"]))


def test_the_released_metrics_need_no_plugin(cli, two):
    board = cli.json("leaderboard", "--metric", "f1", "--disable-plugin", "builtin")
    assert list(board[0]["metrics"]) == ["accuracy", "precision", "recall", "f1", "average_precision"]


class Centred:
    def statistics(self, confidence):
        return [abs(confidence - confidence.mean())]

    def value(self, sums):
        return sums[0]


def by_position(gold, confidence):
    return gold[np.argsort(-confidence, kind="stable")[:3]].mean() + confidence[0]


def ignores_weights(gold, predicted, sample_weight=None):
    return (gold == predicted).mean()


def fragile(gold, confidence):
    return confidence[gold][0] * 0


@pytest.mark.parametrize(
    ("metric", "failed"),
    [(Centred, "pairs-add-up"), (by_position, "order"), (ignores_weights, "pairs-add-up"), (fragile, "one-class")],
)
def test_each_fault_of_a_metric_fails_its_check(metric, failed):
    assert testing.check(metric, "metric").failed == [failed]


def test_a_new_metric_passes_its_checks_and_ranks(cli):
    cli("plugins", "new", "alarms", "--kind", "metric")
    options = ["--plugin", "alarms/rteframe_alarms.py"]
    assert {check["status"] for check in cli.json("plugins", "check", "alarms", *options)["checks"]} == {"passed"}
    cli("sweep", "--scorer=dice", "--scorer=cosine")
    board = cli.json("leaderboard", "--metric=alarms", *options)
    assert board[0]["metrics"]["alarms"] < board[1]["metrics"]["alarms"]
