"""Every system has a row, under a name that tells it from the others."""

from functools import partial
from pathlib import Path

import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

import rteframe
from rteframe import System, Untracked
from tests.reports.made import imported, rows


def first_words(count):
    def overlap(text, hypothesis):
        return len(set(text.raw.split()) & set(hypothesis.raw.split()[:count]))

    return overlap


def names(board):
    return sorted(run.name for run in board)


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize(
    ("systems", "expected"),
    [
        ([first_words(count) for count in (1, 2, 3)], [f"overlap (count={count})" for count in (1, 2, 3)]),
        (
            [System("dice", LogisticRegression(C=c)) for c in (0.1, 1, 10)],
            [f"dice/LogisticRegression (C={c})" for c in (0.1, 1, 10)],
        ),
    ],
)
def test_systems_of_one_name_are_all_shown_with_what_differs(systems, expected, together):
    boards = [rteframe.sweep(systems)] if together else []
    for system in [] if together else systems:
        rteframe.run(system)
    for board in [*boards, rteframe.leaderboard()]:
        assert names(board) == expected


def test_a_name_from_the_board_finds_its_run():
    one, two, _ = (rteframe.run(first_words(count)) for count in (1, 2, 3))
    compared = rteframe.compare("overlap (count=1)", "overlap (count=2)").to_json()
    assert [compared[each]["id"] for each in ("first", "second")] == [one.id, two.id]
    assert compared["first"]["name"] == "overlap (count=1)"
    assert {row["reference"] for row in rteframe.leaderboard(baseline="overlap (count=2)").to_json()} == {two.id}
    assert [run.id for run in rteframe.leaderboard(name="*count=1*")] == [one.id]


def test_two_systems_of_one_name_on_two_datasets_have_no_common_mean():
    rteframe.run(first_words(1), "demo")
    rteframe.run(first_words(2), "demo-search")
    assert [row["mean"] for row in rteframe.leaderboard(by="data").to_json()] == [None, None]


def test_no_secret_or_untracked_value_is_shown_or_stored():
    def asking(api_key, held):
        def judge(text, hypothesis, *, size: Untracked[int] = 0):
            return len(text.raw) + len(api_key) + len(held)

        return judge

    for key, held, size in (("swordfish", "sk-91Xz77", 4242421), ("marzipan", "sk-55Qw12", 4343431)):
        rteframe.run(asking(key, held))
        rteframe.run(partial(asking(key, held), size=size))
    board = rteframe.leaderboard()
    assert len(set(names(board))) == 4
    stored = "".join(file.read_text() for file in Path(".rteframe").glob("runs/*/run.json"))
    assert [each for each in ("swordfish", "sk-91Xz77", "4242421") if each in stored + str(board)] == []


def test_an_edit_under_a_given_name_replaces_its_row_and_the_history_tells_them_apart():
    for count in (1, 2):
        newest = rteframe.run(first_words(count), name="overlap")
    assert [(run.id, run.name) for run in rteframe.leaderboard()] == [(newest.id, "overlap")]
    assert names(rteframe.leaderboard(history=True)) == ["overlap (count=1)", "overlap (count=2)"]
    assert "count" not in str(rteframe.leaderboard(history=True, public=True))


def test_the_history_tells_seeds_and_imports_apart():
    for seed, wrong in ((0, [1]), (1, [1]), (1, [2])):
        imported("theirs", rows(20), wrong, seed=seed)
    shown = names(rteframe.leaderboard(history=True))
    assert (shown[0], len(set(shown))) == ("theirs (seed=0)", 3)


def test_the_seeds_of_a_classifier_are_one_system():
    for seed in (0, 1):
        rteframe.run(System("dice", RandomForestClassifier(3), name="forest"), seed=seed)
    assert [row["seeds"]["count"] for row in rteframe.leaderboard().to_json()] == [2, 2]


def test_a_sweep_keeps_two_systems_that_were_given_one_name():
    rteframe.sweep([System("dice", name="mine"), System("cosine", name="mine")])
    assert names(rteframe.leaderboard()) == ["mine (scorer=cosine)", "mine (scorer=dice)"]


def test_one_system_under_two_names_keeps_both_entries(cli):
    for name in ("team-a", "team-b", "team-a"):
        cli("run", "--scorer", "dice", "--name", name)
    assert names(rteframe.leaderboard()) == ["team-a", "team-b"]
    assert "skipped 1 run" in cli("sweep", "--scorer", "dice").err
    assert names(rteframe.sweep([System("dice", name=name) for name in ("c", "d")])) == ["c", "d"]
    assert names(rteframe.leaderboard()) == ["c", "d", "dice", "team-a", "team-b"]


def test_a_fitted_system_under_two_names_keeps_both_entries():
    fitted = rteframe.fit("dice", "demo")
    for name in ("team-a", "team-b"):
        rteframe.run(fitted, "demo", name=name)
    assert names(rteframe.leaderboard()) == ["team-a", "team-b"]
