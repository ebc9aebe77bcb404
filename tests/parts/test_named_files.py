"""A file or folder that an option names counts by its content, also where the option is a `str`."""

import functools
import json
import os
from pathlib import Path

import pytest

import rteframe
from rteframe import Workspace
from tests.support import DEMO, plugin, write

WEIGHTED = """
    def part(t, h, *, {option}):
        with Path("calls").open("a") as calls:
            calls.write(".")
        return float(Path({file!r}).read_text()) * len(set(t.terms) & set(h.terms))
    part.version = "1"
    part.cache = {cache}
"""
PAIR = [("a cat", "a cat")]
MINE = ["--plugin", "plugin.py"]
PREDICT = ["predict", DEMO / "demo_test.xml", *MINE]


def weighted(option="checkpoint: str", file="weight.txt", cache=True):
    write(file, "1")
    return Workspace(plugins=[plugin(WEIGHTED.format(option=option, file=file, cache=cache))])


def calls():
    return len(Path("calls").read_text())


@pytest.mark.parametrize("cache", [False, True])
@pytest.mark.parametrize(
    ("option", "spec", "file"),
    [
        ("checkpoint: str", "mine:checkpoint=weight.txt", "weight.txt"),
        ("checkpoint: str", "mine:checkpoint=model", "model/inner/weight.txt"),
        ("checkpoint: str", "mine:checkpoint=~/weight.txt", "home/weight.txt"),
        ("checkpoint: str | None = None", "mine:checkpoint=./weight", "weight"),
        ("checkpoint='weight.txt'", "mine", "weight.txt"),
        ("checkpoints: tuple[str, ...] = ()", "mine:checkpoints=absent+weight.txt", "weight.txt"),
    ],
)
def test_a_sweep_reuses_a_run_only_while_the_file_is_the_same(monkeypatch, option, spec, file, cache):
    monkeypatch.setenv("HOME", str(Path("home").absolute()))
    workspace = weighted(option, file, cache)
    (first,) = rteframe.sweep([spec], workspace=workspace)
    write(file, "1")
    assert ([run.id for run in rteframe.sweep([spec], workspace=workspace)], calls()) == ([first.id], 200)
    write(file, "-1")
    (second,) = rteframe.sweep([spec], workspace=workspace)
    assert second.metrics["accuracy"] < first.metrics["accuracy"]


def test_a_file_beside_the_plugin_counts_when_an_experiment_is_run_from_elsewhere(cli):
    source = "def part(t, h, *, checkpoint: str): return float((Path(__file__).parent / checkpoint).read_text())"
    plugin(source + "\npart.version = '1'", file="study/plugin.py")
    write("study/run.toml", 'plugins = ["plugin.py"]\n[[system]]\nscorers = ["mine:checkpoint=weight.txt"]')
    ids = set()
    for weight in ("1", "1", "2"):
        write("study/weight.txt", weight)
        ids |= {row["id"] for row in cli.json("sweep", "study/run.toml")}
    assert len(ids) == 2


class Versioned:
    cache, version = True, "1"

    def __init__(self, checkpoint):
        self.checkpoint = checkpoint

    def __call__(self, text, hypothesis):
        return float(Path(self.checkpoint).read_text())


class Unversioned(Versioned):
    version = None


class Private(Versioned):
    def __init__(self, checkpoint):
        self._file = checkpoint

    def __call__(self, text, hypothesis):
        return float(Path(self._file).read_text())


def bound(checkpoint):
    scorer = functools.partial(lambda text, hypothesis, file: float(Path(file).read_text()), file=checkpoint)
    scorer.cache = True
    return scorer


@pytest.mark.parametrize("kind", [str, Path])
@pytest.mark.parametrize("make", [Versioned, Unversioned, Private, bound])
def test_the_file_of_an_object_that_was_passed_in_counts(make, kind):
    scorer = make(kind("weight.txt"))
    for weight in (1, 2):
        write("weight.txt", str(weight))
        assert rteframe.score(PAIR, scorer).values[0, 0] == weight


@pytest.mark.parametrize("source", ["--run", "--fitted"])
def test_a_stored_run_or_saved_system_is_not_used_with_another_file(cli, source):
    weighted()
    cli("run", *MINE, "--scorer", "mine:checkpoint=weight.txt", "--name", "first", "--save-fitted", "first")
    cli(*PREDICT, source, "first")
    write("weight.txt", "-1")
    assert "file of option checkpoint" in cli(*PREDICT, source, "first", status=2).err


def test_a_run_that_was_stored_without_the_files_content_is_still_fitted_again(cli):
    weighted()
    run = cli.json("run", *MINE, "--scorer", "mine:checkpoint=weight.txt")
    record = Path(".rteframe/runs", run["id"], "run.json")
    stored = json.loads(record.read_text())
    del stored["recipe"]["stamps"][0]["file of option checkpoint"]
    record.write_text(json.dumps(stored))
    assert len(cli.json(*PREDICT, "--run", run["id"])) == 100


@pytest.mark.parametrize(
    ("option", "file"),
    [
        ("separator: str = '.'", "notes.txt"),
        ("separator: str = '..'", "notes.txt"),
        ("separator: str = '/'", "notes.txt"),
        ("separator: str = ''", "notes.txt"),
        ("prompt: str = 'long ' * 2000 + chr(0)", "notes.txt"),
        ("language: str = 'english'", "english"),
        ("normaliser: str = 'stem'", "stem"),
        ("mode: __import__('typing').Literal['fast', 'slow'] = 'fast'", "fast"),
        ("log: rteframe.Untracked[str] = 'calls'", "notes.txt"),
        ("folder: str = 'model'", "model/.git/index"),
    ],
)
def test_a_value_that_names_no_input_costs_no_run(option, file):
    workspace = weighted(option)
    for content in ("before", "after"):
        write(file, content)
        assert len(list(rteframe.sweep(["mine"], workspace=workspace))) == 1
    assert calls() == 200


def test_a_file_that_has_the_name_of_a_built_in_parts_value_changes_nothing():
    before = rteframe.run(rteframe.System("cosine", "threshold:metric=f1")).id
    for name in ("stem", "f1", "english"):
        write(name, "notes")
    assert rteframe.run(rteframe.System("cosine", "threshold:metric=f1")).id == before


def test_a_word_that_was_also_a_files_name_needs_no_such_file_later(cli):
    weighted("mode: str = 'stem'")
    write("stem", "notes")
    cli("run", *MINE, "--scorer", "mine", "--save-fitted", "saved")
    Path("stem").unlink()
    assert "has changed" not in cli(*PREDICT, "--run", "mine").err
    assert "has changed" not in cli(*PREDICT, "--fitted", "saved").err


def test_a_word_that_is_also_the_name_of_a_huge_folder_does_not_have_it_read(monkeypatch):
    workspace = weighted("mode: str = 'data'")
    os.truncate(write("data/huge", ""), 2**31)
    monkeypatch.setattr("hashlib.file_digest", lambda *_: pytest.fail("the folder was read"))
    monkeypatch.setattr("rteframe._parts.plugins.Plugin.source_hash", "0")
    assert rteframe.score(PAIR, "mine", workspace=workspace).values[0, 0] == 2
