import re
from pathlib import Path

import pytest

import rteframe
from rteframe import Data, System


@pytest.fixture
def board():
    return rteframe.sweep(["dice", "length-ratio"], Data("demo", train_limit=20), seed=[0, 1])


def printed(latex):
    """All but the comments."""
    return "\n".join(line for line in latex.splitlines() if not line.startswith("%"))


def labels(latex):
    return re.findall(r"\\label\{(.*)\}", latex)


def test_every_table_has_the_ids_of_its_runs_in_comments(board):
    first, second, *_ = board
    boards = [board, *(rteframe.leaderboard(by=by) for by in ("data", "group", "label"))]
    shown = {each: list(board) for each in boards}
    shown |= {first: [first], rteframe.explain(first): [first], rteframe.compare(first, second): [first, second]}
    for report, runs in shown.items():
        latex = report.render("latex")
        assert sorted(re.findall(r"^% rteframe run (\w+)", latex, re.MULTILINE)) == sorted(run.id for run in runs)
        assert "rteframe" not in printed(latex)


def test_a_table_is_labelled_by_its_file_or_else_its_title_and_no_two_alike(board):
    assert labels(board.render("latex")) == ["tab:demo-test"]
    rteframe.run("dice", "demo-search")
    rteframe.leaderboard().save("Main results.tex")
    assert labels(Path("Main results.tex").read_text()) == ["tab:main-results", "tab:main-results:2"]


def test_every_decimal_has_its_leading_zero(board):
    latex = printed(board.render("latex"))
    assert re.search(r"0\.\d{3}--0\.\d{3}", latex)
    assert re.search(r"\\pm\$\\,0\.\d{3}", latex)
    assert not re.search(r"\D\.\d", latex)
    best, *_, worst = board
    assert "difference of $-$0." in rteframe.compare(best, worst).render("latex")


def test_times_are_shown_only_where_they_were_asked_for(board):
    assert "time" not in board.render("latex")
    for asked in ({"against": "time"}, {"sort": "time"}):
        assert "& time" in rteframe.leaderboard(**asked).render("latex")


def test_a_runs_caption_has_its_warnings_and_nothing_is_printed_outside_its_table():
    pairs = [(f"{number} cats", f"{number % 3} cats", number % 2 == 0) for number in range(20)]
    run = rteframe.run(System(["dice", "cosine"], "logistic"), Data(train=pairs, test=pairs))
    latex = printed(run.render("latex"))
    assert latex.count(r"\begin{table}") == 1
    assert latex.endswith(r"\end{table}")
    (caption,) = re.findall(r"\\caption\{(.*)\}", latex)
    assert run.to_json()["warnings"][0] in caption
    assert "Decider" not in caption


def test_an_ablation_starts_with_the_whole_system_and_names_what_each_row_lacks():
    board = rteframe.sweep(System("strings", "logistic"), Data("demo", limit=40), drop=["dice", "jaccard"], seed=1)
    names = re.findall(r"^(.*?) &", board.render("latex"), re.MULTILINE)
    assert names[:2] == ["system", "strings/logistic/seed=1"]
    assert sorted(names[2:4]) == ["without dice", "without jaccard"]
