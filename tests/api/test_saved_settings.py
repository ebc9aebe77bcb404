"""What a saved system brings along from its training, and what it makes of new data."""

from pathlib import Path

import pytest

import rteframe
from rteframe import Data
from tests.support import ROOT, write

ROWS = [
    f"A cat number {n} sat.,{'A cat sat' if n % 2 else 'Dogs bark'} {n}.,{'yes' if n % 2 else 'no'}" for n in range(8)
]
LOG = "context,answer,reference,label\nA cat sat.,Dogs bark.,A cat sat.,yes\nHens lay.,Hens lay.,Cows moo.,no\n"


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


@pytest.fixture
def trained_on_references(cli):
    write("train.csv", LOG)
    options = ["--scorer=dice", "--reader=table:hypothesis=reference", "--name=mine", "--save-fitted=saved"]
    cli("run", "--train=train.csv", "--test=train.csv", *options)


@pytest.mark.parametrize(
    "line", ["predict log.csv --fitted=saved", "predict log.csv --run=mine", "run --test=log.csv --fitted=saved"]
)
def test_a_file_that_reads_in_two_ways_is_refused(cli, trained_on_references, line):
    write("log.csv", LOG)
    error = cli(*line.split(), status=2).err
    assert "--reader table:hypothesis=reference" in error
    assert "other hypotheses" in error
    cli(*line.split(), "--reader=table")


def test_a_file_that_reads_in_one_way_is_read_so(cli, trained_on_references):
    for column in ("answer", "reference"):
        write("log.csv", f"context,{column}\nA cat sat.,{column}\n")
        assert [row["hypothesis"] for row in cli.json("predict", "log.csv", "--fitted=saved")] == [column]


@pytest.mark.parametrize("container", [list, iter])
def test_records_in_memory_that_read_in_two_ways_are_refused(trained_on_references, container):
    with pytest.raises(rteframe.InputError, match="two ways"):
        rteframe.load("saved").predict(container([{"context": "a", "answer": "b", "reference": "c"}]))


def test_labels_that_read_in_two_ways_are_refused_in_a_test(cli):
    write("pairs.csv", "text,hypothesis,label,old\na b,a,yes,no\nc d,e,no,yes\n")
    cli("run", "--train=pairs.csv", "--test=pairs.csv", "--reader=table:label=old", "--save-fitted=saved")
    assert "other labels" in cli("run", "--fitted=saved", "--test=pairs.csv", status=2).err
