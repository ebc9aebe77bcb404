from itertools import pairwise

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.model_selection import GridSearchCV, LeaveOneOut, StratifiedKFold
from sklearn.svm import SVC

import rteframe
from rteframe import Data, System
from rteframe_builtin.deciders.cuts import Cuts
from rteframe_builtin.deciders.grid_search import C_GRID, GAMMA_GRID, grid_search
from tests.support import number_in_text, scored_data

SMALL_GRID = "c=1+8,gamma=0.1+1"


def fitted(decider, values, labels, groups=None):
    data = Data(train=scored_data(values, labels, groups), test=scored_data(values, labels, groups, "test"))
    return rteframe.run(System(number_in_text, decider), data)


def brute_force(scores, labels, metric):
    distinct = sorted(set(scores))
    inner = [(low + high) / 2 for low, high in pairwise(distinct)]

    def value(threshold):
        hits = sum(score >= threshold and label for score, label in zip(scores, labels, strict=True))
        yes, positive = sum(score >= threshold for score in scores), sum(labels)
        return (
            2 * hits / (yes + positive) if metric == "f1" else (len(scores) - yes - positive + 2 * hits) / len(scores)
        )

    best = max(map(value, [*inner, distinct[0], distinct[-1] + 1]))
    return best, [threshold for threshold in inner if value(threshold) == best], value


@given(
    st.lists(st.tuples(st.integers(-3, 6), st.booleans()), min_size=2, max_size=20), st.sampled_from(["accuracy", "f1"])
)
def test_the_threshold_equals_a_brute_force_search(rows, metric):
    scores, labels = zip(*rows, strict=True)
    assume(len(set(labels)) == 2)
    threshold, reached = Cuts(np.array(scores, dtype=float), np.array(labels)).best(metric)
    best, equals, value = brute_force(scores, labels, metric)
    assert reached == value(threshold) == best
    assert not equals or threshold == equals[(len(equals) - 1) // 2]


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


def test_grid_search_makes_scikit_learns_choice():
    random = np.random.default_rng(1)
    values = random.uniform(-1, 1, (70, 4))
    labels = values[:, 0] * values[:, 1] + random.normal(0, 0.15, 70) > 0
    folds, grid = StratifiedKFold(3, shuffle=True, random_state=0), {"C": C_GRID[:9], "gamma": GAMMA_GRID[3:]}
    theirs = GridSearchCV(SVC(), grid, cv=folds).fit(values, labels)
    ours = grid_search(values, labels, list(folds.split(values, labels)), *grid.values())
    assert {"C": ours.c, "gamma": ours.gamma} == theirs.best_params_
    assert ours.accuracy == pytest.approx(theirs.best_score_)


def test_leave_one_out():
    random = np.random.default_rng(2)
    values = np.array([-1, 1, *random.uniform(-1, 1, 22).round(3)])
    labels = values + random.normal(0, 0.5, 24) > 0
    theirs = GridSearchCV(SVC(), {"C": [1, 8], "gamma": [0.1, 1]}, cv=LeaveOneOut()).fit(values[:, None], labels)
    ours = fitted(f"svm:{SMALL_GRID},folds=loo", values.tolist(), labels).decider["model"]["all"]
    assert ours["cv_accuracy"] == pytest.approx(theirs.best_score_)


def test_each_subtask_gets_its_own_model_and_confidences_agree_with_decisions():
    rows = [*range(20)] * 2, [n >= 10 for n in range(20)] + [n < 10 for n in range(20)], ["up"] * 20 + ["down"] * 20
    run = fitted(f"svm:{SMALL_GRID}", *rows)
    assert run.metrics["accuracy"] == run.metrics["average_precision"] == 1
    assert all((row["confidence"] > 0.5) == row["predicted"] for row in run.predictions())
    assert fitted(f"svm:{SMALL_GRID},per_group=false", *rows).metrics["accuracy"] == 0.5


def test_a_subtask_that_training_lacks_falls_to_a_model_of_all(caplog):
    values, labels = range(20), [n >= 10 for n in range(20)]
    data = Data(train=scored_data(values, labels, ["old"] * 20), test=scored_data([0, 19], [0, 1], ["new"] * 2, "t"))
    run = rteframe.run(System(number_in_text, f"svm:{SMALL_GRID}"), data)
    assert (run.metrics["accuracy"], list(run.decider["model"])) == (1, ["old", "all"])
    assert "lacks the subtask 'new'" in caplog.text


def test_forward_selection_keeps_only_the_groups_that_help():
    def columns(text, hypothesis):
        value = number_in_text(text, hypothesis)
        return {"first": 0, "constant": 1, "useful": value, "late": 2}

    data = Data(train=scored_data(range(30), [n >= 15 for n in range(30)]), cv=2)
    decider = f"svm:{SMALL_GRID},select=true,start=1,groups=*/first+*/constant+*/useful+*/late"
    model = rteframe.run(System(columns, decider), data).decider["model"]["all"]
    assert (model["groups"], model["features"]) == (["*/first", "*/useful"], 2)


def test_the_svm_refuses_what_it_cannot_finish_and_logistic_takes_it():
    rows = range(5001), [n % 1000 > 700 or n > 4000 for n in range(5001)]
    with pytest.raises(rteframe.InputError, match="--decider logistic"):
        fitted("svm", *rows)
    assert fitted("logistic", *rows).decider["feature"]["number_in_text"]["weight"] > 0


@pytest.mark.parametrize("decider", ["logistic", f"svm:{SMALL_GRID}"])
def test_deciders_work_on_search_data(decider):
    assert rteframe.run(System(["subvcos", "bm25", "dice"], decider), "demo-search").metrics["f1"] > 0.7


@pytest.mark.parametrize(("labels", "answer"), [([1, 1, 0], "yes"), ([1, 0, 0], "no"), ([0, 1, 1], None)])
def test_a_threshold_that_separates_nothing_says_so(caplog, labels, answer):
    rteframe.fit(number_in_text, Data(train=scored_data([1, 2, 3], labels)))
    said = [record.message for record in caplog.records if "no cut" in record.message]
    assert [f"always saying {answer}" in message for message in said] == [True] * bool(answer)


def test_svm_says_when_a_feature_set_is_for_no_subtask(caplog):
    rteframe.run(rteframe.System(["cosine", "dice"], "svm:c=1,gamma=1,sets=qa=1+IR=2"), "demo")
    assert "sets= has no effect for qa, as" in caplog.text
