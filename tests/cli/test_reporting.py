"""A path that cannot be read is named in a message, with status 2. Nothing is skipped."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import DEMO, RTEFRAME, write

# Root reads everything, unless it gives up the right to.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


@pytest.fixture
def refusal():
    """Runs a command while a path is locked, and gives its one message."""
    write("probe", "x").chmod(0)
    test = [*AS_A_USER, "sh", "-c", "! cat probe"]
    if not shutil.which(test[0]) or subprocess.run(test, capture_output=True).returncode:
        pytest.skip("nothing is unreadable here")

    def run(locked, mode, line):
        Path(locked).chmod(mode)
        try:
            finished = subprocess.run([*AS_A_USER, *RTEFRAME, *line.split()], capture_output=True, text=True)
        finally:
            Path(locked).chmod(0o755)
        assert finished.returncode == 2, finished.stderr
        (message,) = finished.stderr.splitlines()
        assert "Error" not in message
        return message

    return run


@pytest.fixture(autouse=True)
def _data(_own_folder):
    shutil.copytree(DEMO / "search_test", "tac", ignore=shutil.ignore_patterns("gold.xml"))
    Path("tac/Topic_trams/Corpus/trams-a.xml").rename("tac/Topic_trams/Corpus/trams-a")
    for name in ("corpus", "queries"):
        write(f"beir/{name}.jsonl", '{"_id": "1", "text": "A cat."}\n')
    write("beir/qrels/test.tsv", "query-id\tcorpus-id\tscore\n1\t1\t1\n")
    write("glue/test.csv", "text,hypothesis,label\na,b,yes\n")


@pytest.mark.parametrize(
    ("locked", "mode", "line"),
    [
        ("tac/Topic_trams/Corpus", 0o444, "data show tac"),
        ("tac/Topic_trams/Corpus/trams-a", 0, "data show tac"),
        ("beir/qrels", 0, "data show beir"),
        ("glue", 0o444, "data show glue"),
        ("glue", 0, "data show glue/test.csv"),
        ("glue", 0, "run --store glue/store"),
        ("glue", 0, "cache --output glue/out.json"),
        ("glue", 0, "plugins --plugin glue/plugin.py"),
    ],
)
def test_an_unreadable_path_is_named(refusal, locked, mode, line):
    message = refusal(locked, mode, line)
    assert locked in message
    assert "permission denied" in message.lower()


def test_an_unreadable_hidden_folder_is_no_part_of_the_data(refusal):
    Path("tac/.git").mkdir(mode=0)
    assert "tac/Topic_wreck" in refusal("tac/Topic_wreck", 0, "data show tac")


def test_an_unreadable_store_is_not_an_empty_one(refusal, cli):
    cli("run")
    assert "permission denied" in refusal(".rteframe/runs", 0, "leaderboard").lower()


def test_an_output_that_cannot_be_written_is_refused_before_the_work(refusal):
    assert "cannot be written" in refusal("glue", 0o555, "run --output glue/out.json")
    assert not Path(".rteframe").exists()


def test_a_name_that_is_too_long_is_wrong_input(cli):
    assert "too long" in cli("data", "show", "x" * 300, status=2).err


def test_a_working_folder_that_was_deleted(cli, monkeypatch):
    Path("gone").mkdir()
    monkeypatch.chdir("gone")
    Path("../gone").rmdir()
    assert "working folder" in cli("run", status=2).err
