import json
import shutil
from pathlib import Path

import pytest

import rteframe
from tests.support import DEMO, plugin, write

TEST = DEMO / "demo_test.xml"
MINE = ["--plugin", "plugin.py", "--scorer", "mine"]
COUNTED = """
    def part(t, h):
        with Path("calls").open("a") as calls:
            calls.write(".")
        return len(set(t.terms) & set(h.terms))
"""
PAID = """
    def part(t, h):
        with Path("calls").open("a") as calls:
            calls.write(".")
        return float(t.raw) if t.raw[0] == "0" else 0.5
"""
PROBABILITY = "    part.gives_probabilities = True\n"


@pytest.mark.parametrize(
    "line",
    [
        ["run", "--test", TEST],
        ["run", "--data=demo"],
        ["sweep", "--test", TEST],
        ["predict", TEST],
        ["predict", TEST, "--data=demo"],
    ],
)
def test_a_fixed_threshold_scores_no_training_pair(cli, line):
    plugin(COUNTED)
    assert not cli(*line, *MINE, "--decider=threshold:value=3").err
    assert len(Path("calls").read_text()) == 100


def test_a_run_with_no_training_side_is_explained_and_used_again(cli):
    run = cli.json("run", "--scorer=dice", "--decider=threshold:value=0.4", "--test", TEST)
    assert run["train"] is None
    assert cli.json("predict", TEST, "--run", run["id"]) == cli.json("export", run["id"])
    assert cli.json("explain", run["id"], "101")["features"].keys() == {"dice"}
    assert "nothing to train on" in cli("run", "--decider=threshold:value=0.4", "--test", TEST, status=2).err


@pytest.mark.parametrize(
    ("folds", "options", "fits"), [(5, [], 6), (5, ["--cv=5"], 36), (1, [], 2), (1, ["--cv=5"], 12)]
)
def test_the_number_of_fits_is_said_beforehand_and_a_hold_out_needs_few(cli, folds, options, fits):
    plugin(f"""
        class part:
            inner_folds = {folds}
            def fit(self, pairs, labels):
                rteframe.warn("fitting")
                self.seen = dict(zip(pairs.hypotheses.raw, labels))
                with Path("fits").open("a") as fits:
                    fits.write(".")
            def score(self, pairs): return [float(self.seen.get(h, 0.5)) for h in pairs.hypotheses.raw]
    """)
    finished = cli("run", *MINE, *options, "--format=json")
    assert finished.err.index(f"fitted {fits} times") < finished.err.index("fitting")
    assert len(Path("fits").read_text()) == fits
    assert json.loads(finished.out)["decider"]["training_accuracy"] < 0.7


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


def test_predict_fits_a_stored_run_again_and_refuses_where_anything_has_changed(cli):
    train, test = Path(shutil.copy(DEMO / "demo_train.xml", "train.xml")), DEMO / "demo_test.xml"
    options = ["--plugin", plugin("def part(t, h): return len(h.terms)")]
    cli(
        "run",
        *options,
        "--train",
        train,
        "--test",
        test,
        "--scorer=mine",
        "--scorer=cosine",
        "--decider=logistic",
        "--name=r",
    )
    assert cli.json("predict", test, "--run", "r", *options) == cli.json("export", "r")
    assert "is an input" in cli("predict", test, "--run", "r", *options, "--format=csv", "-o", train, status=2).err
    assert "give it again" in cli("predict", test, "--run", "r", status=2).err
    train.write_text(train.read_text().replace("Bergen", "Oslo"))
    assert "train.xml, has changed" in cli("predict", test, "--run", "r", *options, status=2).err
    plugin("def part(t, h): return -len(h.terms)")
    assert "of its system has changed" in cli("predict", test, "--run", "r", *options, status=2).err
