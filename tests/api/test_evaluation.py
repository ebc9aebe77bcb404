from pathlib import Path

import rteframe
from rteframe import Data
from tests.support import ROOT, write

ROWS = [
    f"A cat number {n} sat.,{'A cat sat' if n % 2 else 'Dogs bark'} {n}.,{'yes' if n % 2 else 'no'}" for n in range(8)
]


def table(name, rows):
    return write(name, "\n".join(["text,hypothesis,label", *rows]))


def test_a_saved_system_knows_its_training_pairs_among_others_without_their_words(cli):
    cli("run", "--train", table("train.csv", ROWS), "--cv=2", "--scorer=dice", "--save-fitted=saved")
    test = table("test.csv", ["Hens lay.,Hens lay.,yes", *(row.upper() for row in reversed(ROWS))])
    run = cli.json("run", "--fitted=saved", "--test", test, "--name=again")
    assert ["share 8 pairs of the 9" in warning for warning in run["warnings"]] == [True]
    for view in (["leaderboard"], ["explain", "again"], ["run", "--fitted=saved", "--test", test]):
        assert "share 8 pairs of the 9" in " ".join(cli(*view).out.split())
    assert b"cat" not in (Path("saved") / "system.json").read_bytes()
    unseen = table("unseen.csv", ["Hens lay.,Hens lay.,yes", "Cows moo.,Pigs fly.,no"])
    assert cli.json("run", "--fitted=saved", "--test", unseen)["warnings"] == []


def test_a_fitted_search_system_knows_its_training_topics():
    topics = [
        rteframe.Topic("renamed", {"1": "a b", "2": "c"}, {"h": "a"}, [("h", "1")]),
        rteframe.Topic("other", {"1": "d e", "2": "f"}, {"h": "d"}, [("h", "1")]),
    ]
    fitted = rteframe.fit("dice", Data(train=rteframe.Dataset.from_topics([topics[0]._replace(id="first")])))
    run = rteframe.run(fitted, Data(test=rteframe.Dataset.from_topics(topics)))
    assert ["share 1 topic of the 2" in warning for warning in run.to_json()["warnings"]] == [True]


def test_a_system_that_does_not_know_its_training_pairs_says_so(cli):
    run = cli.json("run", "--fitted", ROOT / "tests/fixtures/saved-format-1/threshold", "--data=demo")
    assert ["does not know its training pairs" in warning for warning in run["warnings"]] == [True]
