import pandas as pd

import rteframe
from rteframe import Data, System

PAIRS = pd.DataFrame([pair[:3] for pair in rteframe.read("demo")], columns=["text", "hypothesis", "label"])


def shown():
    return {row["name"]: row["id"] for row in rteframe.leaderboard().to_json()}


def test_a_sweep_slices_by_the_columns_as_they_are_now():
    for domain in ("law", "news"):
        PAIRS.assign(domain=domain).to_csv("test.csv", index=False)
        board = rteframe.sweep(["dice"], Data("demo", test="test.csv"), by="domain")
        assert list(board.to_json()[0]["slices"]["domain"]) == [domain]
    assert list(rteframe.leaderboard(by="domain").to_json()[0]["slices"]["domain"]) == ["news"]


def test_a_name_follows_the_last_sweep_even_where_that_skipped_its_run():
    for scorer in ("subvcos", "levenshtein", "subvcos"):
        (row,) = rteframe.sweep([System(scorer, name="mine")], "demo").to_json()
        assert shown() == {"mine": row["id"]}
