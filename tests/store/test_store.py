import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rteframe
from tests.support import plugin, start, stored_runs, wait_for, write


@pytest.mark.parametrize("data", ["demo", "demo-search"])
def test_a_stored_run_comes_back_whole(data):
    run = rteframe.run(rteframe.System(retriever="bm25:k=2"), data)
    stored = rteframe.Workspace().get(run.id)
    assert stored.to_json() == run.to_json()
    assert list(stored.predictions()) == list(run.predictions())


def test_a_run_is_found_by_id_by_its_start_or_by_its_newest_name(cli):
    old, new = (cli.json("run", "--scorer", scorer, "--name", "mine")["id"] for scorer in ("cosine", "dice"))
    assert [cli.json("explain", name)["id"] for name in (old, old[:7], "mine")] == [old, old, new]
    assert [run["id"] for run in cli.json("leaderboard")] == [new]
    assert len(cli.json("leaderboard", "--history")) == 2
    assert "Did you mean mine" in cli("explain", "mien", status=2).err
    cli("remove", "mine")
    assert stored_runs() == [old]


def test_copying_folders_merges_two_stores(cli, monkeypatch):
    cli("run", "--store", "theirs")
    monkeypatch.setenv("RTEFRAME_STORE", "ours")
    cli("run", "--scorer", "cosine")
    shutil.copytree("theirs", "ours", dirs_exist_ok=True)
    assert len({run["table"] for run in cli.json("leaderboard")}) == 1
    assert len(cli.json("leaderboard")) == 2


@pytest.mark.parametrize(
    ("file", "damage"),
    [
        ("run.json", lambda data: data[:50]),
        ("run.json", lambda data: b"[]"),
        ("run.json", lambda data: data.replace(b'"metrics"', b'"m"')),
        ("arrays.npz", lambda data: data[:-9]),
        ("strings.json.gz", lambda data: b""),
    ],
)
def test_a_damaged_run_is_named_and_skipped_and_can_be_removed(cli, file, damage):
    damaged, sound = (cli.json("run", "--scorer", scorer)["id"] for scorer in ("cosine", "dice"))
    path = Path(".rteframe/runs", damaged, file)
    path.write_bytes(damage(path.read_bytes()))
    finished = cli("leaderboard", "--format", "json")
    assert [run["id"] for run in json.loads(finished.out)] == [sound]
    assert f"{damaged} is damaged" in finished.err
    cli("remove", damaged)
    assert not cli("leaderboard").err


def test_a_newer_format_asks_for_an_upgrade(cli):
    path = Path(".rteframe/runs", run_id := cli.json("run")["id"], "run.json")
    path.write_text(json.dumps({"format": 99}))
    assert "Upgrade rteframe" in cli("leaderboard").err
    assert "Upgrade rteframe" in cli("export", run_id, status=2).err


def test_a_store_that_cannot_be_written_is_refused_before_the_work(cli):
    assert "--store" in cli("run", "--store", write("file", "x"), status=2).err


def test_two_processes_writing_one_store_lose_nothing(cli):
    def sweep(numbers):
        return start("sweep", "--force", *(f"--scorer=bm25:k1={number}" for number in numbers))

    for process in [sweep(range(20)), sweep([*range(15), *range(20, 25)])]:
        assert process.communicate()[1] == ""
    assert len(cli.json("leaderboard")) == len(list(Path(".rteframe/runs").iterdir())) == 25


def test_a_killed_sweep_loses_only_the_run_in_progress(cli):
    source = """
        import time
        def part(t, h):
            while not Path("go").exists():
                Path("reached").touch()
                time.sleep(0.05)
            return len(t.raw)
    """
    arguments = ["sweep", "--plugin", plugin(source), "--scorer=cosine", "--scorer=dice", "--scorer=mine"]
    process = start(*arguments)
    wait_for(Path("reached").exists)
    process.kill()
    process.communicate()
    assert sorted(run["name"] for run in cli.json("leaderboard")) == ["cosine", "dice"]
    write("go", "")
    assert "skipped 2 runs" in cli(*arguments).err
    assert len(stored_runs()) == 3


def test_a_killed_writers_draft_is_removed_and_a_living_ones_is_not(cli):
    stalled = "import time, rteframe, numpy; numpy.save = lambda *_, **__: time.sleep(99); rteframe.run()"
    writer = subprocess.Popen([sys.executable, "-c", stalled])
    try:
        wait_for(lambda: list(Path(".rteframe/runs").glob(".*/arrays.npz")))
        cli("run")
        assert len(list(Path(".rteframe/runs").glob(".*"))) == 1
    finally:
        writer.kill()
        writer.wait()
    (old := Path(".rteframe/runs", "." + "a" * 32)).mkdir()
    os.utime(old, (0, 0))
    cli("run")
    assert not list(Path(".rteframe/runs").glob(".*"))


def test_a_run_opens_with_keys_that_it_lacks_or_that_a_later_release_added(cli):
    run = cli.json("run")
    path = Path(".rteframe/runs", run["id"], "run.json")
    stored = json.loads(path.read_text()) | {"later": 1}
    del stored["fold_deciders"]
    path.write_text(json.dumps(stored))
    assert cli.json("leaderboard")[0]["metrics"] == run["metrics"]


def test_removing_by_name_says_when_an_earlier_run_takes_the_name(cli):
    earlier = cli.json("run", "--scorer=dice", "--name=mine")
    cli("run", "--scorer=cosine", "--name=mine")
    assert f"mine now means the earlier run {earlier['id']}" in cli("remove", "mine").out
    assert "now means" not in cli("remove", "mine").out
