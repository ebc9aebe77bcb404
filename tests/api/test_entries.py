import os
from pathlib import Path

import pytest

import rteframe
from rteframe import Workspace
from tests.support import plugin, write

OVERLAP = "def part(t, h): return len(set(t.raw.split()) & set(h.raw.split()))"
CACHED = "class part:\n    cache = True\n    def score(self, pairs): return [len(t.raw) for t, _ in pairs]"
NEVER_RETURNS = """
import os, time
def part(t, h):
    Path("pid").write_text(str(os.getpid()))
    time.sleep(999)
"""


def entrant(name, source):
    return plugin(source, name="overlap", file=f"entries/{name}.py")


def test_a_folder_of_plugins_becomes_one_public_board_in_two_commands(cli):
    entrant("alice", OVERLAP)
    entrant("bob", NEVER_RETURNS)
    entrant("carol", "import no_such_library")
    entrant("dan", "import os; os._exit(0)")
    entrant("erin", "import os\nclass part:\n    def __init__(self): os._exit(0)\n    def score(self, pairs): ...")
    entrant("zoe", CACHED)
    errors = cli("sweep", "--plugin", "entries", "--time-limit", 6, status=1).err
    reasons = dict(line.split(": ", 2)[1:] for line in errors.splitlines() if line.startswith("error: "))
    assert list(reasons) == ["carol", "dan", "erin/overlap on demo", "bob/overlap on demo test"]
    assert "no_such_library" in reasons["carol"]
    assert "took its process down" in reasons["dan"]
    assert "took its process down" in reasons["erin/overlap on demo"]
    assert "time limit of 6 s" in reasons["bob/overlap on demo test"]
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)
    assert Workspace().cached_scores() > 0

    board = {each["name"]: each["id"] for each in cli.json("leaderboard", "--public")}
    without_limit = rteframe.sweep(workspace=Workspace("other", plugins=["entries/alice.py", "entries/zoe.py"]))
    assert board == {run.name: run.id for run in without_limit}
    assert sorted(board) == ["alice/overlap", "zoe/overlap"]


def test_a_file_enters_its_presets_or_else_its_scorers_and_one_with_neither_is_a_failure():
    preset = "@rteframe.hookimpl\ndef rteframe_presets(): return {'best': rteframe.System('overlap')}"
    entrant("alice", f"{OVERLAP}\n{preset}")
    entrant("bob", OVERLAP)
    write("entries/carol.py", OVERLAP)
    plugin("def part(text): return text.split()", "normaliser", file="entries/dan.py")
    board = rteframe.sweep(workspace=Workspace(plugins="entries"))
    assert sorted(run.name for run in board) == ["alice/best", "bob/overlap"]
    assert [name for name, _ in board.failures] == ["carol", "dan"]


def test_a_decider_beside_a_folder_goes_to_every_entry(cli):
    for name in ("alice", "bob"):
        entrant(name, OVERLAP)
    board = cli.json("sweep", "--plugin", "entries", "--decider", "threshold:value=3")
    assert {each["name"]: each["decider"]["threshold"] for each in board} == {"alice/overlap": 3, "bob/overlap": 3}


def test_an_edited_entry_replaces_its_row():
    for source in (OVERLAP, "def part(t, h): return len(h.raw)"):
        entrant("alice", source)
        (newest,) = rteframe.sweep(workspace=Workspace(plugins="entries"))
    assert [run.id for run in rteframe.leaderboard()] == [newest.id]


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "inf"])
def test_a_time_limit_is_a_positive_number(cli, seconds):
    assert "seconds above 0" in cli("sweep", "--scorer", "dice", "--time-limit", seconds, status=2).err
