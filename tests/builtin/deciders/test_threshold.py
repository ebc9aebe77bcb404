import numpy as np
import pytest
from sklearn import metrics

import rteframe
from rteframe import Data
from tests.builtin.deciders.runs import fitted
from tests.support import number_in_text, scored_data


def test_the_metric_can_be_named():
    values, labels = range(10), [0, 0, 0, 0, 1, 1, 0, 0, 0, 1]
    assert fitted("threshold", values, labels).decider["threshold"] == 8.5
    assert fitted("threshold:metric=f1", values, labels).decider["threshold"] == 3.5
    balanced = fitted("threshold:metric=balanced-accuracy", values, labels).decider
    assert balanced["training_balanced_accuracy"] == pytest.approx(
        metrics.balanced_accuracy_score(labels, np.arange(10) > 3)
    )


def test_a_fixed_value_and_the_mean_of_the_groups():
    rows = [0, 2, 10, 20, 99], [0, 1, 0, 1, 0], list("aabbc")
    assert fitted("threshold:per_group=true", *rows).decider["threshold"] == (1 + 15) / 2
    assert [row["predicted"] for row in fitted("threshold:value=10", *rows).predictions()] == [
        False,
        False,
        True,
        True,
        True,
    ]


def test_the_threshold_refuses_several_columns(cli):
    assert "--decider logistic" in cli("run", "--scorer", "strings", status=2).err


def test_a_precision_target_is_reported_beside_the_held_out_precision():
    random = np.random.default_rng(0)
    values = np.arange(400)
    labels = random.random(400) < values / 300
    run = fitted("threshold:precision=0.9", values.tolist(), labels)
    assert run.decider["training_lower_bound"] >= run.decider["target_precision"] == 0.9
    low, high = run.to_json()["precision_interval"]
    assert low < run.metrics["precision"] < high
    assert "Held-out precision is" in str(run)


def test_a_precision_target_may_be_out_of_reach(cli):
    assert "out of reach" in cli("run", "--decider", "threshold:precision=0.95").err
    assert not any(row["predicted"] for row in cli.json("export", "subvcos/threshold:precision=0.95"))


@pytest.mark.parametrize(("labels", "answer"), [([1, 1, 0], "yes"), ([1, 0, 0], "no"), ([0, 1, 1], None)])
def test_a_threshold_that_separates_nothing_says_so(caplog, labels, answer):
    rteframe.fit(number_in_text, Data(train=scored_data([1, 2, 3], labels)))
    said = [record.message for record in caplog.records if "no threshold" in record.message]
    assert [f"always saying {answer}" in message for message in said] == [True] * bool(answer)
