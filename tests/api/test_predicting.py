import json
from pathlib import Path

import pytest

import rteframe
from tests.support import DEMO, plugin, write

TEST = DEMO / "demo_test.xml"
MINE = ["--plugin", "plugin.py", "--scorer", "mine"]
PAID = """
    def part(t, h):
        with Path("calls").open("a") as calls:
            calls.write(".")
        return float(t.raw) if t.raw[0] == "0" else 0.5
"""
PROBABILITY = "    part.gives_probabilities = True\n"


@pytest.fixture
def two_rows():
    return write("two.csv", "text,hypothesis,label\n0.49,a,no\n0.51,b,yes\n")


@pytest.mark.parametrize("options", [[], ["--decider=logistic"], ["--scorer=dice", "--decider=logistic"]])
def test_a_system_that_learns_is_refused_without_training_data_before_anything_is_paid(cli, two_rows, options):
    plugin(PAID + (PROBABILITY if options else ""))
    error = cli("predict", two_rows, *MINE, *options, status=2).err
    assert all(way_out in error for way_out in ("--fitted", "--run", "--train", "threshold:value"))
    assert not Path("calls").exists()


@pytest.mark.parametrize("system", ["dice", rteframe.System("subvcos", "threshold:value=0.5")])
def test_fit_is_refused_without_training_data(system):
    with pytest.raises(rteframe.InputError, match="none was named"):
        rteframe.fit(system)


@pytest.mark.parametrize("scorer", ["mine", "claims:scorer=mine"])
def test_a_probability_needs_no_training_and_is_cut_at_a_half(cli, two_rows, scorer):
    plugin(PAID + PROBABILITY + "    part.cache = True\n")
    rows = cli.json("predict", two_rows, "--plugin=plugin.py", "--scorer", scorer)
    assert [row["predicted"] for row in rows] == [False, True]
    assert Path("calls").read_text() == ".."


@pytest.mark.parametrize("command", ["run", "sweep"])
def test_a_probability_is_tested_without_a_training_side(cli, two_rows, command):
    plugin(PAID + PROBABILITY)
    cli(command, "--test", two_rows, *MINE)
    (run,) = cli.json("leaderboard")
    assert (run["decider"], run["metrics"]["accuracy"]) == ({"threshold": 0.5}, 1)


@pytest.mark.parametrize("command", ["predict", "score"])
def test_a_limit_samples_the_training_side_and_drops_no_row(cli, command):
    limited = cli.json(command, TEST, "--data=demo", "--limit=10")
    assert len(limited) == 100
    assert (
        limited == cli.json(command, TEST, "--data=demo", "--train-limit=10") != cli.json(command, TEST, "--data=demo")
    )


def test_a_limit_is_refused_where_nothing_is_trained(cli):
    cli("run", "--save-fitted=saved")
    assert "every pair" in cli("predict", TEST, "--fitted=saved", "--limit=10", status=2).err


def test_json_keeps_the_files_own_columns_beside_the_usual_keys(cli):
    record = {"id": 7, "premise": "A cat sat.", "hypothesis": "A cat.", "question": "Who?", "confidence": "high"}
    write("log.jsonl", json.dumps(record | {"tags": ["a"]}))
    cli("predict", "log.jsonl", "--data=demo", "--output=out.json")
    assert json.loads(Path("out.json").read_text()) == [
        {
            "id": "7",
            "group": "all",
            "text": "A cat sat.",
            "hypothesis": "A cat.",
            "confidence": 1.0,
            "predicted": True,
            "gold": None,
            "premise": "A cat sat.",
            "question": "Who?",
            "confidence_2": "high",
            "tags": ["a"],
        }
    ]
