import re
import shutil
import statistics
import subprocess
from pathlib import Path

import pytest

import rteframe
from rteframe import Data, System
from rteframe._store import run_files
from tests.reports.made import imported, line, rows
from tests.support import write

DEMO = list(rteframe.read("demo", side="train"))


def accuracies(runs):
    return [run.metrics["accuracy"] for run in runs]


def mean_and_deviation(runs):
    return f"{statistics.mean(accuracies(runs)):.3f}", f"{statistics.stdev(accuracies(runs)):.3f}".removeprefix("0")


def test_one_system_with_two_training_sets_shows_both():
    for name, train in (("first", DEMO[:50]), ("second", DEMO[50:])):
        dataset = rteframe.Dataset.from_pairs(train)
        dataset.name = name
        rteframe.run("dice", Data("demo", train=dataset))
    board = rteframe.leaderboard()
    assert len(board) == 2
    assert {each.split()[2] for each in str(board).splitlines() if " dice " in each} == {"first", "second"}
    assert str(rteframe.leaderboard(by="data")).count("\ndice ") == 2


def test_the_majority_is_a_row_and_no_run_and_what_is_undefined_is_a_dash():
    test = [row for row in rows(20) if not row["label"] or row["id"] in ("p0", "p2")]
    run = imported("never", test, wrong=[0, 2])
    board = rteframe.leaderboard()
    assert [line(board, "majority").split()[at] for at in (1, 2, 4, 5)] == ["(no)", "0.833", "-", "0.000"]
    assert line(board, "1  never").split()[4] == line(run, "all").split()[5] == "-"
    assert [each["metrics"]["precision"] for each in board.to_json()] == [None]
    assert len(list(board)) == len(board.records()) == 1


def test_a_table_without_the_baseline_has_no_marks():
    imported("base", rows(30), range(15))
    for count in (30, 31):
        imported("good", rows(count))
    imported("bad", rows(31), range(15))
    board = rteframe.leaderboard(by="data", baseline="base")
    assert [line(board, name).count("*") for name in ("good", "bad")] == [1, 0]
    assert "nothing is marked" in " ".join(str(board).split())


def test_the_mean_over_datasets_is_only_for_a_system_that_has_them_all():
    imported("both", rows(10), [0])
    imported("both", rows(20), range(10))
    imported("one", rows(10))
    board = rteframe.leaderboard(by="data")
    assert [line(board, name).split()[-1] for name in ("both", "one")] == ["0.700", "-"]
    assert {(run["name"], run["mean"]) for run in board.to_json()} == {("both", 0.7), ("one", None)}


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


@pytest.mark.parametrize("cv", [None, 2])
def test_training_limits_give_a_learning_curve(cv):
    sizes = [Data("demo", cv=cv, train_limit=size) for size in (10, 40)]
    board = rteframe.sweep(["dice"], sizes, seed=[0, 1])
    mean, deviation = mean_and_deviation([run for run in board if run.to_json()["train"]["pairs"] == 40])
    assert line(str(board).partition("Learning curve")[2], "40").split() == ["40", mean, "±", deviation]
    board.plot("curve.svg")
    assert "training pairs" in Path("curve.svg").read_text()


def test_a_board_unpacks_the_sentences_of_one_run_a_table(monkeypatch):
    rteframe.sweep(["dice", "cosine", "jaccard"], "demo")
    unpacked, read = [], run_files.read_side
    monkeypatch.setattr(run_files, "read_side", lambda *given: unpacked.append(1) or read(*given))
    board = rteframe.leaderboard(by="label", metric="mcc")
    assert (len(board.to_json()), bool(str(board)), len(unpacked)) == (3, True, 1)


def test_latex_has_the_best_in_bold_states_the_test_and_fits_the_page():
    for count in range(30, 38):
        imported("a_1 & 5% <b> #{x}~^\\ [y]", rows(count), [0])
        imported("coverage+unmatched-names+unmatched-numbers/lemma/logistic:c=3", rows(count), range(20))
    tables = [rteframe.leaderboard(by="data"), rteframe.leaderboard(metric="mcc")]
    text = "\\clearpage\n".join(each.render("latex") for each in tables)
    assert r"\textbf{0.967}" in text
    assert "0.333$^{*}$" in text
    assert "exact McNemar test" in text
    if not shutil.which("pdflatex"):
        pytest.skip("there is no pdflatex on the PATH")
    write(
        "paper.tex", f"\\documentclass{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{text}\\end{{document}}"
    )
    log = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], capture_output=True, text=True, check=True).stdout
    assert "Overfull \\hbox" not in log


def named(pairs):
    dataset = rteframe.Dataset.from_pairs(pairs)
    dataset.name = "train.csv"
    return dataset


@pytest.mark.parametrize("limit", ["train_limit", "limit"])
def test_samples_of_two_files_of_one_name_are_not_taken_for_seeds_of_one(limit):
    for seed, pairs in enumerate([DEMO[:50], DEMO[50:]]):
        rteframe.run(System("dice", name="mine"), Data("demo", train=named(pairs), **{limit: 30}), seed=seed)
    assert "±" not in str(rteframe.leaderboard())


def test_two_files_of_one_name_have_a_learning_curve_each():
    data = [Data("demo", train=named(pairs), train_limit=n) for pairs in (DEMO[:50], DEMO[50:]) for n in (20, None)]
    curves = str(rteframe.sweep(["dice"], data)).partition("Learning curve")[2]
    assert len(set(re.findall(r"#\w+", curves))) == 2


def test_the_system_with_the_best_mean_is_the_one_that_others_are_tested_against():
    test = rows(200)
    for name, errors in {"steady": (20, 22), "erratic": (0, 100)}.items():
        for seed, count in enumerate(errors):
            imported(name, test, range(count), seed=seed)
    board = rteframe.leaderboard()
    assert ["*" in line(board, start) for start in ("1  steady", "2  erratic")] == [False, True]
    assert "*" not in line(rteframe.leaderboard(history=True), "1  erratic")
