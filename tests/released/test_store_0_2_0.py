"""A store and saved systems that 0.2.0 wrote. `expected.json` has the options that made each, and what it gave."""

import json
import shutil
from pathlib import Path

import pytest

import rteframe
from tests.released.pinned import assert_holds
from tests.store.old_runs import without_zero_figures
from tests.support import ROOT

RELEASED = ROOT / "tests/fixtures/released-0.2.0"
THEN = json.loads((RELEASED / "expected.json").read_text())
RUNS, SAVED = THEN["runs"], THEN["saved"]
PLUGIN = ["--plugin", "study.py"]
OPTIONAL_FILES = {"classes.npz", "documents.json", "columns.json.gz", "failed.npy", "claims.json.gz"}
MODELS = ["nli", "embedding"]


@pytest.fixture(autouse=True)
def _study(_own_folder):
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
    Path("store").rename(".rteframe")


def test_the_store_has_every_optional_file():
    assert {file.name for file in Path(".rteframe/runs").glob("*/*")} >= OPTIONAL_FILES


@pytest.mark.parametrize("name", RUNS)
def test_a_run_opens_with_its_facts_and_figures(name):
    then = without_zero_figures(RUNS[name]["run"])
    assert_holds(rteframe.Workspace().get(then["id"]).to_json(), then)


@pytest.mark.parametrize("name", RUNS)
def test_a_run_exports_what_it_did(cli, name):
    assert_holds(cli.json("export", name), RUNS[name]["export"])


def test_the_board_lists_every_run(cli):
    assert {row["name"] for row in cli.json("leaderboard")} == RUNS.keys()


def test_a_run_is_sliced_by_the_columns_that_it_kept(cli):
    slices = cli.json("explain", "claims", "--by", "model")["slices"]["model"]
    assert {value: figures["pairs"] for value, figures in slices.items()} == {"a": 5, "b": 5}


def test_stored_claims_have_no_places_and_were_checked_as_written(cli):
    rows = cli.json("export", "claims")
    claims = [claim for row in rows for claim in row["claims"]]
    quotes = [quote for claim in claims for quote in claim["evidence"]]
    assert {(item["start"], item["end"]) for item in claims + quotes} == {(None, None)}
    assert all(claim["checked_as"] == claim["claim"] for claim in claims)
    assert claims[0]["claim"] in cli("explain", "claims", rows[0]["id"]).out


@pytest.mark.parametrize("name", ["three-classes", "claims", "cached", "tuned"])
def test_a_run_is_fitted_again_and_decides_as_it_did(cli, name):
    source = "answers-test.jsonl" if name == "claims" else "sentences-test.jsonl"
    rows = cli.json("predict", source, "--run", name, *PLUGIN)
    assert [row["predicted"] for row in rows] == [row["predicted"] for row in RUNS[name]["export"]]


def test_a_run_is_fitted_again_after_an_upgrade_of_the_stemmer(cli, monkeypatch):
    monkeypatch.setattr("rteframe_builtin.normalisers.terms.stemmer_version", lambda: "pystemmer-99")
    assert "may decide otherwise" in cli("predict", "sentences-test.jsonl", "--run", "tuned", *PLUGIN).err


def test_a_cross_validated_pair_is_explained_by_the_fold_that_decided_it(cli):
    for then in RUNS["folds"]["export"]:
        explained = cli.json("explain", "folds", then["id"], *PLUGIN)
        assert explained["features"]["cosine"] == pytest.approx(then["confidence"])


def test_the_cache_is_counted(cli):
    assert cli.json("cache")["scores"] == THEN["cached_scores"]


def test_the_cache_spares_its_scorer_every_call(cli):
    run = cli.json("run", *RUNS["cached"]["options"].split(), *PLUGIN)
    assert not Path("calls.log").exists()
    assert run["usage"] == RUNS["cached"]["run"]["usage"]
    assert run["metrics"]["accuracy"] == RUNS["cached"]["run"]["metrics"]["accuracy"]


def assert_decides_as_it_did(cli, name):
    options = SAVED[name]["options"].split()
    run = cli.json("run", "--fitted", f"saved/{name}", *options[:2], *PLUGIN)
    rows = cli.json("export", run["id"])
    now = [[row["id"], row["predicted"], row["confidence"], row.get("predicted_class")] for row in rows]
    assert_holds(now, SAVED[name]["answers"], tolerance=1e-4 if name in MODELS else 1e-6)


@pytest.mark.parametrize("name", [name for name in SAVED if name not in ("wordnet", "judge", *MODELS)])
def test_a_saved_system_decides_as_it_did(cli, name):
    assert_decides_as_it_did(cli, name)


def test_a_saved_wordnet_system_decides_as_it_did(cli, wordnet):
    assert_decides_as_it_did(cli, "wordnet")


@pytest.mark.neural
@pytest.mark.parametrize("name", MODELS)
def test_a_saved_model_decides_as_it_did(cli, name):
    assert_decides_as_it_did(cli, name)


def test_a_saved_judge_is_served_by_the_cache(cli, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", SAVED["judge"]["options"].partition("base_url=")[2].split()[0])
    assert_decides_as_it_did(cli, "judge")


def test_a_saved_system_whose_built_in_part_has_changed_says_so(caplog):
    rteframe.load("saved/claims").check("The ferry left.", "The ferry left.")
    assert "the version of scorer 'claims'" in caplog.text
    assert "may decide otherwise" in caplog.text
