import csv
import json
from pathlib import Path

import ir_measures
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics

import rteframe
from rteframe import Data, Dataset, System, Topic
from tests.released.pinned import assert_holds
from tests.support import number_in_text, scored_data

TRAIN = scored_data([0, 1], [False, True], prefix="train")
WORKSPACE = rteframe.Workspace()


def none_if_nan(value):
    return None if np.isnan(value) else value


def by_scikit_learn(scores, labels):
    said = np.array(scores) >= 2
    named = {"precision": metrics.precision_score, "recall": metrics.recall_score, "f1": metrics.f1_score}
    return {
        "accuracy": metrics.accuracy_score(labels, said),
        **{name: none_if_nan(score(labels, said, zero_division=np.nan)) for name, score in named.items()},
        "average_precision": metrics.average_precision_score(labels, scores) if any(labels) else None,
    }


@given(st.lists(st.tuples(st.integers(0, 4), st.booleans(), st.sampled_from("ab")), min_size=1, max_size=25))
def test_metrics_equal_scikit_learns_over_all_and_by_group(rows):
    scores, labels, groups = map(list, zip(*rows, strict=True))
    assume(any(labels))
    data = Data(train=TRAIN, test=scored_data(scores, labels, groups))
    run = rteframe.run(System(number_in_text, "threshold:value=2"), data, save=False, workspace=WORKSPACE)
    assert_holds(run.metrics, by_scikit_learn(scores, labels))
    for group in set(groups):
        own = [row[:2] for row in rows if row[2] == group]
        assert_holds(run.groups[group], by_scikit_learn(*zip(*own, strict=True)))


def test_search_has_micro_and_macro_averages():
    test = Dataset.from_topics(
        [
            Topic("a", {"1": "3", "2": "2", "3": "0"}, {"x": "x", "y": "y"}, {("x", "2"), ("x", "3")}),
            Topic("b", {"1": "4", "2": "1"}, {"x": "x"}, {("x", "1")}),
        ]
    )
    run = rteframe.run(
        System(number_in_text, "threshold:value=2"), Data(train=Dataset.from_pairs(TRAIN, "search"), test=test)
    )
    assert_holds(
        run.metrics,
        {
            "accuracy": 4 / 8,
            "precision": 2 / 5,
            "recall": 2 / 3,
            "f1": 1 / 2,
            "average_precision": ((1 / 2 + 2 / 3) / 2 + 1) / 2,
            "macro_topic_precision": (1 / 4 + 1) / 2,
            "macro_topic_recall": (1 / 2 + 1) / 2,
            "macro_topic_f1": (1 / 3 + 1) / 2,
            "macro_hypothesis_precision": (1 / 2 + 0 + 1) / 3,
            "macro_hypothesis_recall": (1 / 2 + 1) / 2,
            "macro_hypothesis_f1": (1 / 2 + 0 + 1) / 3,
        },
    )


@pytest.mark.parametrize("retriever", [None, "bm25:k=2"])
def test_an_exported_trec_run_gets_our_figures_from_ir_measures(retriever):
    def untied(text, hypothesis):
        return len(set(text.terms) & set(hypothesis.terms)) % 3 + sum(map(ord, text.raw)) / 1e5

    # Everything that is scored is a yes, so recall is that of the ranking.
    run = rteframe.run(System(untied, "threshold:value=0", retriever=retriever), Data(**_search_sides()))
    run.predictions().save("run.trec")
    run.predictions().save("gold.qrels")
    measures = [ir_measures.AP, ir_measures.R @ 1000]
    theirs = ir_measures.calc_aggregate(
        measures, ir_measures.read_trec_qrels("gold.qrels"), ir_measures.read_trec_run("run.trec")
    )
    assert run.metrics["average_precision"] == pytest.approx(theirs[measures[0]])
    assert run.metrics["macro_hypothesis_recall"] == pytest.approx(theirs[measures[1]])
    assert (run.metrics["recall"] < 1) == bool(retriever)


def _search_sides():
    return {"train": rteframe.read("demo-search"), "test": rteframe.read("demo-search", side="train")}


def test_the_baseline_is_the_training_sides_majority_class():
    data = Data(train=scored_data([0, 0, 1], [0, 0, 1], prefix="t"), test=scored_data([0, 1, 1, 1], [0, 1, 1, 1]))
    assert rteframe.run(number_in_text, data).to_json()["baseline"] == 0.25


def test_an_undefined_figure_is_null_in_the_record_and_in_every_format():
    data = Data(train=TRAIN, test=scored_data([0, 1, 0, 1], [False, True, False, False], list("aabb")))
    run = rteframe.run(System(number_in_text, "threshold:value=2"), data)
    stored = json.loads(Path(".rteframe/runs", run.id, "run.json").read_text())
    for shown in (stored, run.to_json()):
        assert_holds(shown["metrics"], {"precision": None, "recall": 0, "f1": 0})
        assert_holds(shown["groups"]["b"], dict.fromkeys(["precision", "recall", "f1", "average_precision"]))
    total = list(csv.DictReader(run.render("csv").splitlines()))[-1]
    assert (total["precision"], total["recall"]) == ("", "0.0")
