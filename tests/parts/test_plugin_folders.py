from pathlib import Path

import pytest

import rteframe
from rteframe import System, Workspace
from tests.support import plugin, write

PAIR = ["--text", "Cats sleep", "--hypothesis", "A cat sleeps"]
PRESET = "@rteframe.hookimpl\ndef rteframe_presets(): return {'system': rteframe.System('overlap')}\n"


def entrant(name, value, part="overlap", more=""):
    return plugin(f"{more}\ndef part(t, h): return {value}", name=part, file=f"entries/{name}.py")


def scores(cli, *scorers):
    options = [word for scorer in scorers for word in ("--scorer", scorer)]
    return cli.json("score", "--plugin", "entries", *options, *PAIR)[0]["scores"]


def test_two_parts_of_one_name_are_told_apart_by_their_plugins(cli):
    for name, value in {"alice": 1, "Bob Ng": 2, "scorer": 3}.items():
        entrant(name, value)
    entrant("dan", 4, "own")
    wanted = {"alice/overlap": 1, "Bob Ng/overlap": 2, "scorer/overlap": 3, "own": 4, "dan/own": 4}
    assert scores(cli, *wanted) == wanted
    assert "as in Bob Ng/overlap" in cli("run", "--plugin", "entries", "--scorer", "overlap", status=2).err
    assert cli.json("plugins", "show", "scorer/alice/overlap", "--plugin", "entries")["plugin"] == "alice"
    assert {"alice/overlap", "own"} <= {part["name"] for part in cli.json("plugins", "--plugin", "entries")}


def test_a_file_that_fails_to_load_stops_nobody_else(cli):
    entrant("alice", 1, more="import os; os.chdir('entries')")
    entrant("bob", 2)
    write("entries/carol.py", "import no_such_library")
    Path("entries/dan.py").symlink_to("nowhere")
    here = Path.cwd()
    assert scores(cli, "bob/overlap") == {"bob/overlap": 2}
    assert Path.cwd() == here
    error = cli("run", "--plugin", "entries", "--scorer", "carol/overlap", status=2).err
    assert "plugin dan" in error
    assert "no_such_library" in error.splitlines()[-1]


def test_a_module_that_entries_import_is_no_entry(cli):
    write("entries/course_tools.py", "VALUE = 7")
    write("entries/__init__.py", "")
    entrant("alice", "course_tools.VALUE", more="import course_tools")
    assert cli("score", "--plugin", "entries", "--scorer", "overlap", *PAIR).err == ""


def test_an_entry_takes_no_name_from_a_built_in_part(cli):
    alone = rteframe.run("cosine")
    entrant("alice", 5, "cosine")
    plugin("def part(text): return []", "normaliser", "stem", "entries/bob.py")
    assert rteframe.run("cosine", workspace=Workspace(plugins="entries")).id == alone.id
    assert "Call it alice/cosine" in cli("run", "--plugin", "entries").err
    assert scores(cli, "alice/cosine") == {"alice/cosine": 5}


def test_a_preset_means_its_own_parts_and_its_run_is_the_same_beside_other_entries():
    files = [entrant("alice", "len(t.raw)", more=PRESET), entrant("bob", 0, more=PRESET)]
    system = System(preset="alice/system")
    together = rteframe.run(system, workspace=Workspace(plugins="entries"))
    assert together.to_json()["features"] == ["alice/overlap"]
    assert together.id == rteframe.run(system, workspace=Workspace(plugins=files[0])).id


def test_entries_with_one_name_and_version_share_no_cached_score(cli):
    source = "class part:\n    cache, version = True, '1'\n    def score(self, pairs): return [{}] * len(pairs)"
    for name, value in {"alice": 1, "bob": 2}.items():
        plugin(source.format(value), name="overlap", file=f"entries/{name}.py")
    assert [scores(cli, f"{name}/overlap") for name in ("alice", "bob")] == [{"alice/overlap": 1}, {"bob/overlap": 2}]


def test_a_folder_without_plugins_is_an_error():
    write("entries/alice/plugin.py", "")
    with pytest.raises(rteframe.InputError, match="directly inside"):
        rteframe.run(workspace=Workspace(plugins="entries"))
