"""The rows of one table."""

import pytest

import rteframe
from rteframe import Data, System
from rteframe._store import run_files
from tests.reports.made import imported, line, mean_and_deviation, named, rows

DEMO = list(rteframe.read("demo", side="train"))


def test_one_system_with_two_training_sets_shows_both():
    for name, train in (("first", DEMO[:50]), ("second", DEMO[50:])):
        dataset = rteframe.Dataset.from_pairs(train)
        dataset.name = name
        rteframe.run("dice", Data("demo", train=dataset))
    board = rteframe.leaderboard()
    assert len(board) == 2
    assert {each.split()[2] for each in str(board).splitlines() if " dice " in each} == {"first", "second"}
    assert str(rteframe.leaderboard(by="data")).count("\ndice ") == 2


def test_copies_of_one_training_file_do_not_hide_that_only_the_size_differs():
    for name, limit in (("one", None), ("copy", 20)):
        dataset = rteframe.Dataset.from_pairs(DEMO[:50])
        dataset.name = name
        rteframe.run("dice", Data("demo", train=dataset, train_limit=limit))
    lines = [each for each in str(rteframe.leaderboard()).splitlines() if " dice " in each]
    assert {" ".join(each.split()[2:4]) for each in lines} == {"20 pairs", "50 pairs"}


def test_the_majority_is_a_row_and_no_run_and_what_is_undefined_is_a_dash():
    test = [row for row in rows(20) if not row["label"] or row["id"] in ("p0", "p2")]
    run = imported("never", test, wrong=[0, 2])
    board = rteframe.leaderboard()
    assert [line(board, "majority").split()[at] for at in (1, 2, 4, 5)] == ["(no)", "0.833", "-", "0.000"]
    assert line(board, "1  never").split()[4] == line(run, "all").split()[5] == "-"
    assert [each["metrics"]["precision"] for each in board.to_json()] == [None]
    assert len(list(board)) == len(board.records()) == 1


@pytest.mark.parametrize("name", [None, "mine"])
@pytest.mark.parametrize("data", [Data("demo", train_limit=10), Data("demo", cv=3), Data(train=DEMO, cv=2, limit=40)])
def test_seeds_collapse_to_their_mean_and_deviation(name, data):
    runs = [rteframe.run(System("dice", name=name), data, seed=seed) for seed in range(3)]
    mean, deviation = mean_and_deviation(runs)
    for by in (None, "data"):
        assert str(rteframe.leaderboard(by=by)).count(f"{mean} ± {deviation}") == 1
    assert [run["seeds"]["count"] for run in rteframe.leaderboard().to_json()] == [3, 3, 3]


def test_another_system_under_the_same_name_is_not_taken_for_a_seed():
    rteframe.run(System("dice", name="mine"), seed=1)
    newest = rteframe.run(System("cosine", name="mine"), seed=2)
    assert [run.id for run in rteframe.leaderboard()] == [newest.id]


@pytest.mark.parametrize("limit", ["train_limit", "limit"])
def test_samples_of_two_files_of_one_name_are_not_taken_for_seeds_of_one(limit):
    for seed, pairs in enumerate([DEMO[:50], DEMO[50:]]):
        rteframe.run(System("dice", name="mine"), Data("demo", train=named(pairs), **{limit: 30}), seed=seed)
    assert "±" not in str(rteframe.leaderboard())


def test_a_board_unpacks_the_sentences_of_one_run_a_table(monkeypatch):
    rteframe.sweep(["dice", "cosine", "jaccard"], "demo")
    unpacked, read = [], run_files.read_side
    monkeypatch.setattr(run_files, "read_side", lambda *given: unpacked.append(1) or read(*given))
    board = rteframe.leaderboard(by="label", metric="mcc")
    assert (len(board.to_json()), bool(str(board)), len(unpacked)) == (3, True, 1)
