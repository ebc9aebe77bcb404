import inspect
import logging
from collections.abc import Sequence
from functools import reduce
from importlib import import_module

import numpy as np
import pytest

import rteframe
from rteframe import files, testing
from tests.released.pinned import lines
from tests.support import DEMO

RESULTS = ["Run", "Leaderboard", "Comparison", "Predictions", "Scores", "Matches", "CheckReport"]
Parameter = inspect.Parameter


def released_names():
    """`(module, dotted name, parameters or None)` for each line of the file."""
    for line in lines("api.txt"):
        if line.startswith("["):
            module = line.strip("[]")
        else:
            name, bracket, parameters = line.partition("(")
            yield module, name, parameters.removesuffix(")") if bracket else None


def make_instances(store):
    """An object of each class, got as a user would get it, for attributes that only an instance has."""
    workspace, given = rteframe.Workspace(store), []

    class Spy:
        def fit(self, features, labels, pairs):
            pass

        def decide(self, features, pairs):
            given.append(features)
            return features[:, 0], features[:, 0] > 0.5

    run = rteframe.run(rteframe.System("dice", Spy), "demo", workspace=workspace)
    pairs = testing.make_pairs([("A cat sat.", "A cat.")])
    return {
        "Benchmark": rteframe.Benchmark(description="", train=DEMO, test=DEMO),
        "CheckReport": testing.check("lower", workspace=workspace),
        "Comparison": rteframe.compare(run, run, workspace=workspace),
        "Data": rteframe.Data(),
        "Dataset": rteframe.read("demo", workspace=workspace),
        "Element": files.read_xml(DEMO / "demo_test.xml"),
        "Explanation": rteframe.Explanation(),
        "Features": given[0],
        "Leaderboard": rteframe.leaderboard(workspace=workspace),
        "Matches": rteframe.search(["A cat sat.", "Rain fell."], "cat", workspace=workspace),
        "Pair": rteframe.Pair("t", "h"),
        "Pairs": pairs,
        "Predictions": run.predictions(),
        "Published": rteframe.Published("system", "source", {}),
        "Report": rteframe.list_parts(workspace=workspace),
        "Run": run,
        "Scores": rteframe.score([("A cat sat.", "A cat.")], workspace=workspace),
        "Sentence": pairs.texts[0],
        "Sentences": pairs.texts,
        "System": rteframe.System(),
        "Table": files.records_table([{"text": "t", "hypothesis": "h"}]),
        "Topic": rteframe.Topic("topic", {}, {}),
        "Workspace": workspace,
    }


@pytest.fixture(scope="module")
def instances(tmp_path_factory):
    return make_instances(tmp_path_factory.mktemp("store"))


def assert_takes(function, released):
    """Every call that the released parameters allowed still means the same."""
    then = inspect.signature(eval(f"lambda {released}: None")).parameters
    now = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    kept = set()
    for place, old in enumerate(then.values()):
        if old.kind is Parameter.POSITIONAL_ONLY:
            new = now[place]
            assert new.kind in (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
        elif old.kind is Parameter.VAR_KEYWORD:
            assert (new := now[-1]).kind is Parameter.VAR_KEYWORD
        else:
            new = next((each for each in now if each.name == old.name), None)
            assert new, f"{old.name} is gone"
            assert new.kind in (old.kind, Parameter.POSITIONAL_OR_KEYWORD), f"{old.name} changed its kind"
            assert old.kind is Parameter.KEYWORD_ONLY or now.index(new) == place, f"{old.name} moved"
        if old.default is not Parameter.empty:
            assert new.default is not Parameter.empty, f"{old.name} is now required"
            assert old.default is ... or new.default == old.default, f"{old.name} has another default"
        kept.add(new.name)
    for new in now:
        optional = new.default is not Parameter.empty or new.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
        assert optional or new.name in kept, f"{new.name} is new and required"


@pytest.mark.parametrize(
    ("module", "name", "parameters"), [pytest.param(*each, id=each[1]) for each in released_names()]
)
def test_a_released_name_is_there_and_takes_its_arguments(instances, module, name, parameters):
    first, *members = name.split(".")
    found = getattr(import_module(module), first)
    assert module == "rteframe.hookspecs" or first in import_module(module).__all__
    if members and first in instances:
        assert isinstance(instances[first], found)
        found = instances[first]
    found = reduce(getattr, members, found)
    if parameters is not None:
        assert_takes(found, parameters)


def test_the_version_is_a_string_of_numbers():
    assert tuple(map(int, rteframe.__version__.split(".")[:2])) >= (0, 1)


@pytest.mark.parametrize("name", ["InputError", "PluginError", "ResourceError"])
def test_each_error_is_an_rteframe_error_and_none_of_the_others(name):
    kinds = [rteframe.InputError, rteframe.PluginError, rteframe.ResourceError, rteframe.RteframeError, Exception]
    error = getattr(rteframe, name)("why")
    assert [kind.__name__ for kind in kinds if isinstance(error, kind)] == [name, "RteframeError", "Exception"]
    assert str(error) == "why"


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_a_report(instances, name):
    result = instances[name]
    assert isinstance(result, rteframe.Report)
    for _, member, parameters in released_names():
        if member.startswith("Report."):
            assert_takes(getattr(result, member.removeprefix("Report.")), parameters)


def test_each_function_returns_its_kind_of_result():
    run = rteframe.run()
    run.predictions().save("theirs.csv")
    returned = {
        rteframe.Run: [run, rteframe.import_run("theirs.csv", "theirs", "demo"), rteframe.Workspace().get(run.id)],
        rteframe.Leaderboard: [rteframe.sweep(rteframe.grid(["dice"]), "demo")],
        rteframe.Predictions: [rteframe.predict([("A cat sat.", "A cat.")], "dice", "demo")],
        rteframe.Report: [
            rteframe.explain(run),
            rteframe.explain(run, "101"),
            rteframe.describe_data("demo"),
            rteframe.describe_part("dice"),
            rteframe.list_data(),
            rteframe.fetch(["demo"]),
            testing.new_plugin("mine"),
        ],
    }
    for kind, results in returned.items():
        assert [result for result in results if not isinstance(result, kind)] == []


def test_records_are_tuples_and_what_parts_get_are_sequences_and_arrays(instances):
    assert all(isinstance(instances[name], tuple) for name in ("Pair", "Topic", "Explanation"))
    assert isinstance(instances["Sentences"], Sequence)
    assert isinstance(instances["Features"], np.ndarray)
    assert isinstance(instances["Scores"].values, np.ndarray)
    assert instances["Published"].groups == {}


def test_term_counts_and_check_results_keep_their_fields(instances):
    matrix, terms = counts = instances["Sentences"].view("lower").counts()
    assert (matrix.toarray().tolist(), terms) == ([[1, 1, 1]], ["a", "cat", "sat"])
    assert counts.matrix is matrix
    assert counts.terms is terms
    result = instances["CheckReport"].results[0]
    assert all(isinstance(field, str) for field in (result.name, result.status, result.message))


def test_a_sweep_lists_each_failure_as_a_name_and_an_error():
    def broken(text, hypothesis):
        raise KeyError

    board = rteframe.sweep([rteframe.System("dice"), rteframe.System(broken, name="bad")], "demo")
    ((name, error),) = board.failures
    assert "bad" in name
    assert isinstance(error, rteframe.PluginError)
    assert [run.name for run in board] == ["dice"]


def test_what_is_assigned_to_a_dataset_reaches_the_results():
    dataset = rteframe.Dataset.from_lists(["A cat sat.", "Rain fell."], ["A cat.", "Snow."], [True, False])
    dataset.name, dataset.reader, dataset.details = "mine", "by hand", {"from": "memory"}
    dataset.notes = ["Assigned."]
    dataset.notes.append("Appended.")
    dataset.source_rows = ["key"], [["a"], ["b"]]
    run = rteframe.run("dice", rteframe.Data(train=dataset, test=dataset)).to_json()
    assert run["test"]["name"] == "mine"
    assert {"Assigned.", "Appended."} <= set(run["notes"])
    described = rteframe.describe_data(dataset).to_json()
    assert (described["reader"], described["details"]["from"]) == ("by hand", "memory")
    assert [row["key"] for row in rteframe.predict(dataset, "dice", "demo").records()] == ["a", "b"]


def test_warnings_go_to_the_rteframe_logger(caplog):
    rteframe.warn("Mind the gap.")
    assert ("rteframe", logging.WARNING, "Mind the gap.") in caplog.record_tuples
