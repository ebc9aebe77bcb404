import gzip
import sys
from pathlib import Path

import pytest

import rteframe
from rteframe import Data
from tests.reports.made import rows
from tests.support import stored_runs, write

TEST = rows(40)


def entry(wrong, separator=","):
    lines = [f"{row['id']}{separator}{row['label'] != (n < wrong)}" for n, row in enumerate(TEST)]
    return "\n".join([f"id{separator}predicted", *lines]) + "\n"


@pytest.fixture
def gold():
    lines = [f"{row['id']},{row['text']},{row['hypothesis']},{row['label']}" for row in TEST]
    return ["--test", write("gold.csv", "\n".join(["id,text,hypothesis,label", *lines]))]


def test_thirty_entries_become_one_public_board_in_two_commands(cli, gold):
    for number in range(27):
        write(f"entries/team{number}.csv", entry(1 + number // 2))
    write("entries/semicolons.csv", entry(10, ";"))
    write("entries/truncated.csv", entry(0)[:200].rpartition("\n")[0])
    write("entries/empty.csv", "")
    errors = cli("import", "entries", *gold, status=2).err.splitlines()
    assert [line.split(": ")[:2] for line in errors[:2]] == [
        ["error", str(Path("entries", name))] for name in ("empty.csv", "truncated.csv")
    ]
    assert errors[2:] == ["note: imported 28 of 30 files."]
    board = {each["name"]: each for each in cli.json("leaderboard", "--public")}
    assert len(board) == 28
    assert len({each["table"] for each in board.values()}) == 1
    assert board["semicolons"]["metrics"]["accuracy"] == 0.75


def test_a_file_gets_the_same_run_alone_as_among_others(cli, gold):
    files = [write("alice.v2.csv", entry(1)), write("bob.csv.gz", gzip.compress(entry(2).encode()))]
    together = {each["name"]: each["id"] for each in cli.json("import", *files, *gold)}
    assert list(together) == ["alice.v2", "bob"]
    assert cli.json("import", files[0], *gold)["id"] == together["alice.v2"]
    assert "--name is for one file" in cli("import", *files, "--name", "x", *gold, status=2).err


@pytest.mark.parametrize(
    ("files", "given", "names"),
    [
        (["a/run.csv", "b/run.csv", "b/other.csv"], None, ["a/run", "b/run", "other"]),
        (["team.run1", "team.run2"], None, ["team.run1", "team.run2"]),
        (["in/a/run.csv", "in/b.csv", "in/.DS_Store", "in/__MACOSX/b.csv", "in/~$b.xlsx"], ["in"], ["a/run", "b"]),
        (["in/a.csv"], ["in", "in/a.csv"], ["a"]),
        (["x/a/run.csv", "y/a/run.csv"], None, ["a/run", str(Path("y/a/run.csv"))]),
    ],
)
def test_no_entry_takes_the_name_of_another(files, given, names):
    for wrong, file in enumerate(files, 1):
        write(file, entry(wrong))
    board = rteframe.import_runs(given or files, Data(test=TEST))
    assert ([run.name for run in board], board.failures) == (names, [])


def test_whatever_a_broken_file_holds_the_rest_go_in(cli, gold):
    broken = {"a.csv": bytes(range(256)), "b.xlsx": b"PK\x03\x04", "c.csv.gz": gzip.compress(b"id,predicted")[:15]}
    broken |= {"d.xml": b"<a><b>", "e.csv": b"id,predicted\n", "f.json": b'[{"id": "p0", "pre', "g.txt": b"ranked: yes"}
    files = [write(name, content) for name, content in broken.items()]
    errors = cli("import", *files, "absent.csv", write("z.csv", entry(1)), *gold, status=2).err
    assert [name for name in [*broken, "absent.csv"] if f"error: {name}" not in errors] == []
    assert len(stored_runs()) == 1


def test_a_warning_names_its_entry_and_is_stored_with_that_one_only(cli, gold):
    lines = [f"{line},{0.99 - n / 100}" for n, line in enumerate(entry(1).splitlines()[1:])]
    files = [write("a.csv", "\n".join(["id,predicted,score", *lines])), write("b.csv", entry(2))]
    assert "warning: a: The scores and the decisions disagree" in cli("import", *files, *gold).err
    assert [len(each["warnings"]) for each in cli.json("leaderboard")] == [1, 0]


def test_an_empty_folder_is_an_error(cli, gold):
    Path("entries").mkdir()
    assert "no file to import" in cli("import", "entries", *gold, status=2).err


def test_an_entry_that_needs_a_missing_extra_is_named(cli, gold, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    write("entries/ada.csv", entry(1))
    write("entries/ben.xlsx", b"PK\x03\x04")
    error = cli("import", "entries", *gold, status=1).err.splitlines()[0]
    assert error.startswith(f"error: {Path('entries', 'ben.xlsx')}: Reading xlsx needs")
