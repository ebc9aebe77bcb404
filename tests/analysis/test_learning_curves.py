"""A system's figure at each number of training pairs."""

import re
from pathlib import Path

import pytest

import rteframe
from rteframe import Data
from tests.reports.made import line, mean_and_deviation, named

DEMO = list(rteframe.read("demo", side="train"))


@pytest.mark.parametrize("cv", [None, 2])
def test_training_limits_give_a_learning_curve(cv):
    sizes = [Data("demo", cv=cv, train_limit=size) for size in (10, 40)]
    board = rteframe.sweep(["dice"], sizes, seed=[0, 1])
    mean, deviation = mean_and_deviation([run for run in board if run.to_json()["train"]["pairs"] == 40])
    assert line(str(board).partition("Learning curve")[2], "40").split() == ["40", mean, "±", deviation]
    board.plot("curve.svg")
    assert "training pairs" in Path("curve.svg").read_text()


def test_two_files_of_one_name_have_a_learning_curve_each():
    data = [Data("demo", train=named(pairs), train_limit=n) for pairs in (DEMO[:50], DEMO[50:]) for n in (20, None)]
    curves = str(rteframe.sweep(["dice"], data)).partition("Learning curve")[2]
    assert len(set(re.findall(r"#\w+", curves))) == 2
