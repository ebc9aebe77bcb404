"""What runs are tested against, and what an asterisk may claim."""

import numpy as np
import pytest

import rteframe
from rteframe import Data, System
from rteframe._analysis.standings import corrected
from rteframe._metrics.significance import LEVEL, exact_sign_flip
from tests.reports.made import imported, line, rows

DEMO = list(rteframe.read("demo", side="train"))


def p_values(board):
    return {row["name"]: row["p_value"] for row in board.to_json()}


def test_tests_against_the_best_are_corrected_for_every_pair_and_against_a_baseline_for_each_system():
    for name, errors in {"best": 0, "a": 10, "b": 1, "c": 2, "d": 3}.items():
        imported(name, rows(100), range(errors))
    mcnemar = 2 * 0.5**10
    board = rteframe.leaderboard()
    assert p_values(board)["a"] == pytest.approx(10 * mcnemar)
    assert p_values(rteframe.leaderboard(baseline="best"))["a"] == pytest.approx(4 * mcnemar)
    for format in ("markdown", "latex", "html"):
        assert "every pair of runs" in board.render(format)
        assert "every pair of runs" not in rteframe.leaderboard(baseline="best").render(format)


def test_at_most_one_board_in_twenty_of_equal_systems_has_a_mark():
    random, marked = np.random.default_rng(0), []
    for _ in range(400):
        right = (random.random((20, 800)) < 0.7).astype(int)
        best, *others = right[np.argsort(-right.sum(axis=1))]
        raw = [exact_sign_flip(other - best) for other in others]
        marked.append(min(corrected(raw, against_best=True)) < LEVEL)
    assert np.mean(marked) <= 0.05


@pytest.mark.parametrize(
    "trainings", [[{"train": DEMO[:50]}, {"train": DEMO[50:]}], [{"train_limit": 20}, {"train_limit": 40}]]
)
def test_an_ablation_over_several_training_sets_is_refused_before_any_work(trainings):
    data = [Data("demo", **training) for training in trainings]
    with pytest.raises(rteframe.InputError, match="one training set"):
        rteframe.sweep([System(preset="lexical")], data, ablate=True)
    assert len(rteframe.leaderboard()) == 0


def test_an_ablation_on_two_test_sets_tests_against_the_whole_system_on_each():
    data = [Data("demo"), Data("demo", cv=2)]
    board = rteframe.sweep([System(["dice", "cosine"], "logistic")], data, ablate=True)
    whole = {run.id for run in board if "without" not in run.name}
    assert len(whole) == 2
    assert {row["reference"] for row in board.to_json()} == whole


def test_a_large_board_can_still_have_a_mark_where_the_test_draws_at_random():
    for number in range(34):
        imported(f"r{number}", rows(200), range(0 if number else 90))
    assert rteframe.leaderboard(metric="f1").to_json()[-1]["significant"]


def test_the_seeds_of_an_ablation_are_one_row():
    board = rteframe.sweep([System(["dice", "cosine"], "logistic")], "demo", seed=[0, 1], ablate=True)
    assert [row["seeds"]["count"] for row in board.to_json()] == [2] * 6


def test_a_table_without_the_baseline_has_no_marks():
    imported("base", rows(30), range(15))
    for count in (30, 31):
        imported("good", rows(count))
    imported("bad", rows(31), range(15))
    board = rteframe.leaderboard(by="data", baseline="base")
    assert [line(board, name).count("*") for name in ("good", "bad")] == [1, 0]
    assert "nothing is marked" in " ".join(str(board).split())


def test_the_system_with_the_best_mean_is_the_one_that_others_are_tested_against():
    test = rows(200)
    for name, errors in {"steady": (20, 22), "erratic": (0, 100)}.items():
        for seed, count in enumerate(errors):
            imported(name, test, range(count), seed=seed)
    board = rteframe.leaderboard()
    assert ["*" in line(board, start) for start in ("1  steady", "2  erratic")] == [False, True]
    assert "*" not in line(rteframe.leaderboard(history=True), "1  erratic")


def test_a_run_whose_figure_is_undefined_ranks_last_and_is_not_tested():
    imported("a-never-yes", rows(40), range(0, 40, 2))
    assert "No system has a figure for precision." in rteframe.leaderboard(metric="precision").render("html")
    imported("always-wrong", rows(40), range(40))
    imported("good", rows(40), [1])
    *_, wrong, never = rteframe.leaderboard(metric="precision").to_json()
    assert (wrong["name"], wrong["rank"], wrong["significant"]) == ("always-wrong", 2, True)
    assert (never["rank"], never["interval"], never["p_value"]) == (3, None, None)
