import hashlib
import json
import shutil
from pathlib import Path

import pytest

from tests.released.pinned import RELEASED, assert_holds
from tests.store.old_runs import without_zero_figures
from tests.support import DEMO, ROOT

STORE = RELEASED / "store"
THEN = json.loads((STORE / "expected.json").read_text())
FORMAT_1 = ROOT / "tests/fixtures/store-format-1"
CACHED_SCORES = 32


@pytest.fixture
def store():
    shutil.copytree(STORE / "runs", ".rteframe/runs")
    shutil.copy(STORE / "scores.sqlite", ".rteframe")
    shutil.copy(STORE / "costly.py", ".")


def plugin_flags(name):
    return ["--plugin", "costly.py"] if name == "plugin" else []


def test_a_format_1_store_opens_whole(cli):
    shutil.copytree(FORMAT_1 / "runs", ".rteframe/runs")
    expected = json.loads((FORMAT_1 / "expected.json").read_text())
    board = {run["name"]: run for run in cli.json("leaderboard")}
    assert board.keys() == expected.keys()
    for name, then in expected.items():
        assert_holds(board[name]["metrics"], then["metrics"])
        assert_holds(cli.json("export", name), then["predictions"])
        assert name in cli("explain", name).out
    assert cli.json("compare", "pairs", "imported")["p_value"] == 1


def test_old_runs_are_listed_with_their_figures(cli, store):
    board = {run["name"]: run for run in cli.json("leaderboard")}
    assert board.keys() == THEN.keys()
    assert_holds(board, {name: without_zero_figures(then["run"]) for name, then in THEN.items()})
    page = cli("leaderboard", "--format", "html").out
    assert all(name in page for name in THEN)


@pytest.mark.parametrize("name", THEN)
def test_an_old_run_exports_what_it_did(cli, store, name):
    pairs = cli.json("export", THEN[name]["run"]["id"])
    assert [[p["id"], p["confidence"], p["predicted"], p["gold"]] for p in pairs] == THEN[name]["export"]
    sentences = json.dumps([[p["group"], p["text"], p["hypothesis"]] for p in pairs])
    assert hashlib.sha256(sentences.encode()).hexdigest().startswith(THEN[name]["sentences"])


def test_an_old_cache_is_counted(cli, store):
    assert cli.json("cache")["scores"] == CACHED_SCORES


def test_an_old_cache_spares_its_scorer_every_call(cli, store):
    options = THEN["plugin"]["options"].split()
    assert_holds(cli.json("run", *options)["metrics"], THEN["plugin"]["run"]["metrics"])
    assert not Path("calls.log").exists()
    cli("run", *options, "--no-cache")
    assert len(Path("calls.log").read_text().split()) == CACHED_SCORES


# A cross-validated run stored its folds' decisions, which the system that is fitted on all rows need not repeat.
@pytest.mark.parametrize("name", [name for name in THEN if name != "folds"])
def test_an_old_run_predicts_the_decisions_that_it_stored(cli, store, name):
    source = DEMO / ("search_test" if name == "search" else "demo_test.xml")
    now = {pair["id"]: pair for pair in cli.json("predict", source, "--run", name, *plugin_flags(name))}
    for pair_id, confidence, predicted, _ in THEN[name]["export"]:
        assert now[pair_id]["predicted"] == predicted
        assert now[pair_id]["confidence"] == pytest.approx(confidence, abs=1e-3)


def test_an_old_cross_validated_run_predicts_by_the_threshold_that_it_stored(cli, store):
    threshold = THEN["folds"]["run"]["decider"]["threshold"]
    pairs = cli.json("predict", DEMO / "demo_test.xml", "--run", "folds")
    assert [pair["predicted"] for pair in pairs] == [pair["confidence"] >= threshold for pair in pairs]


@pytest.mark.parametrize("name", THEN)
def test_a_pair_of_an_old_run_is_explained_with_its_features(cli, store, name):
    then = THEN[name]["explained"]
    assert_holds(cli.json("explain", name, then["id"], *plugin_flags(name)), then)


@pytest.mark.parametrize("name", THEN)
def test_a_new_run_on_the_same_data_shares_an_old_runs_table(cli, store, name):
    # The same system again might replace the old run, so this one has another decider.
    options = [*THEN[name]["options"].split(), "--decider", "logistic:c=3"]
    new = cli.json("run", *options, "--name", "new")
    old = next(run for run in cli.json("leaderboard") if run["name"] == name)
    assert old["table"] == new["table"]
    compared = cli.json("compare", name, "new")
    metric = compared["metric"]
    assert compared["difference"] == pytest.approx(new["metrics"][metric] - THEN[name]["run"]["metrics"][metric])
