"""The names under which the built-in parts save what they learn. A change to one needs a migration."""

import json
from pathlib import Path

import pytest

import rteframe
from rteframe import System
from rteframe._systems.state_codec import decode

STATISTICS = {"documents", "frequencies", "mean_length"}
LOGISTIC = {"subtasks", "features", "mean", "scale", "weights", "threshold"}
MACHINE = {"support_vectors", "multipliers", "intercept", "columns", "middle", "scale", "slope"}
MACHINE |= {"c", "gamma", "cv_accuracy", "groups"}


class NoArrays(dict):
    def __missing__(self, name):
        return None


def saved_states(system, data="demo"):
    """The state of the first scorer and that of the decider, from a saved system that decides as it did before."""
    fitted = rteframe.fit(system, data)
    fitted.save("saved")
    test = rteframe.read("demo")
    assert list(rteframe.load("saved").predict(test)) == list(fitted.predict(test))
    states = json.loads(Path("saved/system.json").read_text())["system"]["states"]
    assert all(state.keys() <= {"get_state()"} for state in states)
    return [decode(state.get("get_state()"), NoArrays()) for state in (states[0], states[-1])]


@pytest.mark.parametrize("scorer", ["cosine", "subvcos", "bm25", "coverage"])
def test_a_scorer_with_idf_and_a_threshold_name_their_state(scorer):
    statistics, threshold = saved_states(System(scorer, "threshold"))
    assert statistics.keys() == STATISTICS
    assert threshold.keys() == {"threshold", "training_accuracy"}


def test_word_pairs_and_logistic_name_their_state():
    word_pairs, logistic = saved_states(System("word-pairs", "logistic:subtasks=true"))
    assert word_pairs.keys() == {"vocabulary", "weights"}
    assert logistic.keys() == LOGISTIC


def test_per_hypothesis_names_its_state_and_fallback_saves_each_model_as_logistic_does():
    pairs = [(f"Clause {number} is kept secret.", "It is secret.", True) for number in range(10)]
    pairs += [(f"Clause {number} is public.", "It is secret.", False) for number in range(10)]
    data = rteframe.Data(train=pairs, test=pairs)
    per_hypothesis, fallback = saved_states(System(["per-hypothesis", "dice"], "fallback"), data)
    assert per_hypothesis.keys() == {"vocabulary", "idf", "models"}
    assert [model.keys() for model in per_hypothesis["models"].values()] == [{"columns", "weights"}]
    assert {name: model.keys() for name, model in fallback["models"].items()} == {"all": LOGISTIC, "rest": LOGISTIC}


def test_escalate_names_its_state():
    escalate, _ = saved_states(System("escalate:first=dice,then=coverage"))
    names = {name: fields.keys() for name, fields in escalate.items()}
    assert names == {"band": {"low", "high"}, "first": {"threshold", "spread"}, "then": {"threshold", "spread"}}


def test_svm_names_its_state():
    _, svm = saved_states(System("dice", "svm:c=1,gamma=1,per_group=false"))
    assert svm.keys() == {"models", "training"}
    assert [machine.keys() for machine in svm["models"]["all"]] == [MACHINE]
    assert svm["training"].keys() == {"values", "labels", "groups"}
