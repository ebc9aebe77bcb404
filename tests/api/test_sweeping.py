from pathlib import Path

import pandas as pd
import pytest

import rteframe
from tests.support import DEMO, plugin, stored_runs, write

LOGGING = """
    def part(t, h):
        with Path("calls").open("a") as calls:
            calls.write(".")
        return len(set(t.terms) & set(h.terms))
    part.version = "1"
"""


def names(runs):
    return sorted(run["name"] for run in runs)


def test_repeated_options_are_crossed_on_each_dataset_and_ranked(cli):
    options = [
        "--scorer=cosine",
        "--scorer=dice",
        "--normaliser=lower",
        "--normaliser=stem",
        "--data=demo",
        "--data=demo-search",
    ]
    runs = cli.json("sweep", *options)
    assert names(runs[:4]) == names(runs[4:]) == ["cosine/lower", "cosine/stem", "dice/lower", "dice/stem"]
    accuracies = [run["metrics"]["accuracy"] for run in runs[:4]]
    assert accuracies == sorted(accuracies, reverse=True)


def test_a_pattern_runs_the_six_rows_of_the_papers_table(cli, wordnet):
    assert len(cli.json("sweep", "--preset", "melbourne-*", "--data", "demo-search", "--cv", "group")) == 6


def test_systems_share_scores_and_a_second_sweep_skips_what_is_stored(cli):
    arguments = ["sweep", "--plugin", plugin(LOGGING), "--scorer=mine", "--decider=threshold", "--decider=logistic"]
    first = cli.json(*arguments)
    assert cli.json(*arguments) == first
    assert len(Path("calls").read_text()) == 200
    cli(*arguments, "--force")
    assert len(Path("calls").read_text()) == 400


@pytest.mark.parametrize(("failing", "status"), [("mine", 1), ("strings", 2), ("no-such", 2)])
def test_one_failing_system_is_reported_while_the_rest_finish(cli, failing, status):
    options = ["--plugin", plugin("def part(t, h): raise OSError"), "--scorer", failing, "--scorer", "dice"]
    finished = cli("sweep", *options, status=status)
    assert failing in finished.err
    assert "dice" in finished.out
    assert len(stored_runs()) == 1


def test_sides_limits_and_seeds_are_crossed(cli):
    sides = [DEMO / "demo_train.xml", DEMO / "demo_test.xml"]
    options = [f"--{flag}={side}" for flag in ("train", "test") for side in sides]
    runs = cli.json("sweep", "--scorer=dice", *options, "--train-limit=10", "--train-limit=20", "--seed=1", "--seed=2")
    assert len(stored_runs()) == len(runs) == 16
    assert {(run["train"]["pairs"], run["test"]["pairs"]) for run in runs} == {(10, 100), (20, 100)}


def test_each_side_may_have_its_own_reader(cli):
    write("train.csv", "text,hypothesis,label\na b,a,0\nc d,e,1")
    write("test.csv", "one,two,label\nf g,f,1\nh i,j,0")
    readers = ["--train-reader=table:positive=0", "--test-reader=table:text=one,hypothesis=two,positive=1"]
    for command in ("run", "sweep"):
        cli(command, "--scorer=dice", "--train=train.csv", "--test=test.csv", *readers)
    assert [run["metrics"]["accuracy"] for run in cli.json("leaderboard")] == [1]


def test_a_dataframe_can_be_given_a_name():
    frame = pd.DataFrame([pair[:3] for pair in rteframe.read("demo")], columns=["text", "hypothesis", "label"])
    assert rteframe.read(frame, name="first").name == "first"
    frame.attrs["name"] = "second"
    assert rteframe.run("dice", rteframe.Data("demo", test=frame)).to_json()["test"]["name"] == "second"


def test_presets_beside_scorers_keep_their_own_parts_and_a_note_says_so(cli):
    options = "sweep", "--preset", "lexical", "--decider", "logistic:c=2"
    assert "keep their own" not in cli(*options).err
    finished = cli(*options, "--scorer", "cosine", "--force")
    assert "presets keep their own decider" in finished.err
    assert "lexical/" not in finished.out


def test_a_sweep_tests_against_a_baseline_of_its_own_or_of_the_store(cli):
    stored = cli.json("run", "--scorer=dice", "--name=earlier")
    sweep = ["sweep", "--scorer=subvcos", "--scorer=length-ratio"]
    runs = {run["name"]: run for run in cli.json(*sweep, "--baseline=length-ratio")}
    assert runs["subvcos"]["reference"] == runs["length-ratio"]["id"]
    assert {run["reference"] for run in cli.json(*sweep, "--baseline=earlier")} == {stored["id"]}
    assert "whole system" in cli(*sweep, "--ablate", "--baseline=earlier", status=2).err


@pytest.mark.parametrize("systems", [["--scorer=dice", "--scorer=cosine"], ["runs.toml"]])
def test_a_wrong_baseline_is_refused_before_any_run(cli, systems):
    Path("runs.toml").write_text('[[run]]\nscorers = "dice"\n[[run]]\nscorers = "cosine"\n')
    assert "Did you mean dice?" in cli("sweep", *systems, "--baseline=dise", status=2).err
    assert cli.json("leaderboard") == []
    runs = {run["name"]: run for run in cli.json("sweep", *systems, "--baseline=dice")}
    assert runs["cosine"]["reference"] == runs["dice"]["id"]


def test_a_baseline_that_cannot_be_assembled_is_refused_with_the_reason(cli):
    assert "there is no scorer" in cli("sweep", "--scorer=dise", "--scorer=cosine", "--baseline=dise", status=2).err


def test_a_baseline_goes_by_the_name_of_its_row_whatever_its_seeds(cli):
    sweep = ["sweep", "--scorer=dice", "--scorer=cosine", "--train-limit=30", "--seed=1", "--seed=2"]
    for command in (sweep, ["leaderboard"]):
        runs = {run["id"]: run for run in cli.json(*command, "--baseline=dice")}
        assert {runs[run["reference"]]["name"].partition("/")[0] for run in runs.values()} == {"dice"}
