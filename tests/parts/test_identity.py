"""The signature says what made a run; the cache key and the refit check hold only what decides a result."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import sklearn

import rteframe
from tests.support import DEMO, plugin, stored_runs, write

PAID = """
    def part(t, h, *, scale: float = 1):
        with Path("calls").open("a") as calls:
            calls.write(".")
        return scale * len(set(t.terms) & set(h.terms))
    part.cache = True
"""
VERSIONED = PAID + '    part.version = "1"\n'
FROM_A_FILE = "def part(t, h): return float(Path('weight').read_text()) * len(set(t.terms) & set(h.terms))"
MINE = ["--plugin", "plugin.py", "--scorer", "mine"]
PREDICT = ["predict", DEMO / "demo_test.xml", "--plugin", "plugin.py", "--run"]


def calls():
    return len(Path("calls").read_text())


def normaliser(body="text.split()"):
    return ["--plugin", plugin(f"def part(text): return {body}", "normaliser", "split", "split.py")]


def test_the_signature_follows_the_source_and_what_it_imports_but_not_the_workers(cli):
    def identify(*more):
        return cli.json("run", "--plugin", "plugin.py", "--scorer", "mine", *more)["id"]

    write("neighbour_of_plugin.py", "WEIGHT = 1")
    source = "import neighbour_of_plugin\ndef part(t, h): return len(t.raw)"
    plugin(source)
    first = identify()
    assert identify("--jobs", 2) == first
    assert stored_runs() == [first]
    write("neighbour_of_plugin.py", "WEIGHT = 2")
    second = identify()
    plugin(source + " + 1")
    assert len({first, second, identify()}) == 3


def test_writing_out_a_default_does_not_change_the_signature(cli):
    plain = cli.json("run")
    assert "discount=0.9" in plain["signature"]
    assert cli.json("run", "--scorer", "subvcos:discount=0.9,normaliser=stem")["id"] == plain["id"]


@pytest.mark.parametrize(
    ("helper", "statement"),
    [("helpers_a/sim.py", "from helpers_a.sim import WEIGHT"), ("helper_b.py", "import random, helper_b")],
)
def test_the_signature_follows_helpers_in_and_beside_plain_folders(cli, helper, statement):
    write("random/notes.txt", "")
    options, ids = ["--plugin", plugin(f"{statement}\ndef part(t, h): return len(t.raw)"), "--scorer", "mine"], set()
    for weight in (1, 2):
        write(helper, f"WEIGHT = {weight}")
        ids.add(cli.json("run", *options)["id"])
    assert len(ids) == 2


def test_a_sweep_runs_again_a_plugin_file_with_no_version_and_warns_of_other_decisions(cli):
    plugin(FROM_A_FILE)
    write("weight", "1")
    (first,) = cli.json("sweep", *MINE)
    assert not cli("sweep", *MINE).err
    write("weight", "-1")
    finished = cli("sweep", *MINE, "--format", "json")
    (second,) = json.loads(finished.out)
    assert second["id"] == first["id"]
    assert second["metrics"]["accuracy"] < first["metrics"]["accuracy"]
    assert "other decisions" in finished.err


def test_a_sweep_runs_a_passed_in_function_again():
    def from_a_file(text, hypothesis):
        return float(Path("weight").read_text()) * len(set(text.terms) & set(hypothesis.terms))

    accuracies = []
    for weight in ("1", "-1"):
        write("weight", weight)
        accuracies += [run.metrics["accuracy"] for run in rteframe.sweep([from_a_file])]
    assert accuracies[0] > accuracies[1]


def test_a_sweep_skips_only_built_in_and_versioned_parts(cli):
    plugin(VERSIONED)
    arguments = ["sweep", *MINE, "--scorer=dice", *normaliser(), "--normaliser=stem", "--normaliser=split"]
    cli(*arguments)
    assert "skipped 2 runs" in cli(*arguments).err


def test_a_normaliser_that_only_the_decider_reads_is_in_the_signature():
    class ByTerms:
        def fit(self, features, labels, pairs):
            pass

        def decide(self, features, pairs):
            shares = [
                len(set(text.terms) & set(hypothesis.terms)) / len(hypothesis.terms) for text, hypothesis in pairs
            ]
            return shares, [share > 0.7 for share in shares]

    lower, stem = (rteframe.run(rteframe.System("length-ratio", ByTerms, normaliser=n)) for n in ("lower", "stem"))
    assert lower.metrics != stem.metrics
    assert lower.id != stem.id


@pytest.mark.parametrize("decider", ["logistic", "svm:c=1,gamma=1"])
def test_scikit_learns_version_is_in_the_signature_where_it_decides(decider):
    assert sklearn.__version__ in rteframe.run(rteframe.System("dice", decider)).signature
    assert sklearn.__version__ not in rteframe.run("dice").signature


@pytest.mark.parametrize(
    ("source", "edit"),
    [
        (PAID, lambda source: source.replace("        return", "\n        # Shared terms.\n        return")),
        (VERSIONED, lambda source: source.replace("return scale", "return 1 * scale")),
    ],
    ids=["a comment", "any edit under one version"],
)
def test_an_edit_that_decides_nothing_keeps_the_scores_and_the_run_usable(cli, source, edit):
    plugin(source)
    run = cli.json("run", *MINE)
    plugin(edit(source))
    cli("run", *MINE)
    cli(*PREDICT, run["id"])
    assert calls() == 200


def test_an_unrelated_normaliser_changes_nothing(cli):
    plugin(PAID)
    run = cli.json("run", *MINE)
    assert cli.json("run", *MINE, *normaliser())["id"] == run["id"]
    cli(*PREDICT, run["id"], *normaliser())
    assert calls() == 200


def test_a_new_release_keeps_the_scores_and_the_run_usable(cli):
    plugin(PAID)
    run = cli.json("run", *MINE)
    newer = "import rteframe._version as v; v.__version__ = '99.0'; from rteframe.cli import main; main()"
    subprocess.run([sys.executable, "-c", newer, *PREDICT, run["id"]], check=True, capture_output=True)
    assert calls() == 200


def test_a_new_version_of_a_scorer_is_scored_again_and_cannot_stand_for_an_old_run(cli):
    plugin(VERSIONED)
    run = cli.json("run", *MINE)
    plugin(VERSIONED.replace('"1"', '"2"'))
    assert "version" in cli(*PREDICT, run["id"], status=2).err
    cli("run", *MINE)
    assert calls() == 400


def test_an_option_named_version_declares_nothing(cli):
    source = """
        import dataclasses
        @dataclasses.dataclass
        class part:
            version: str = "v2"
            cache = True
            def score(self, pairs): return [%d] * len(pairs)
    """
    for value in (1, 2):
        plugin(source % value)
        assert cli.json("score", *MINE, "--text=a", "--hypothesis=b")[0]["scores"] == {"mine": value}


def test_another_plugins_normaliser_that_a_scorer_names_is_in_its_key_and_signature(cli):
    plugin("def part(t, h): return len(t.view('split'))\npart.cache = True")
    ids = set()
    for body, terms in (("text.split()", 2), ("list(text)", 3)):
        assert cli.json("score", *MINE, *normaliser(body), "--text=a b", "--hypothesis=c")[0]["scores"]["mine"] == terms
        ids.add(cli.json("run", *MINE, *normaliser(body))["id"])
    assert len(ids) == 2


def test_a_run_from_the_cache_keeps_the_time_that_its_scores_took(cli):
    plugin("import time\ndef part(t, h):\n    time.sleep(0.02)\n    return len(t.raw)\npart.cache = True")
    cli("run", *MINE, "--limit", 10)
    for decider in ("threshold", "threshold:metric=f1"):
        assert cli.json("run", *MINE, "--limit", 10, "--decider", decider)["seconds"] >= 20 * 0.02
    assert "cache" not in cli("leaderboard").out


def test_svm_keeps_scorers_apart_whose_specs_hold_a_slash(cli):
    plugin("def part(t, h, *, model: str): return len(t.raw if model == 'org/a' else h.raw)")
    scorers = ["mine:model=org/a", "mine:model=org/b", "negation"]
    options = ["--plugin=plugin.py", "--decider=svm:c=1,gamma=1,per_group=false", *(f"--scorer={s}" for s in scorers)]
    assert cli.json("run", *options)["decider"]["model"]["all"]["groups"] == scorers
