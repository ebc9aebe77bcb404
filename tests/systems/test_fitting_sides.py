"""What becomes of the sides that a run is given."""

from collections import Counter

import pytest

import rteframe
from rteframe import Data, Dataset, Pair
from tests.support import DEMO


@pytest.mark.parametrize(("side", "shared"), [("demo_train.xml", "100 pairs"), ("search_train", "3 topics")])
def test_sides_that_overlap_get_a_warning(cli, side, shared):
    assert f"share {shared}" in cli("run", "--train", DEMO / side, "--test", DEMO / side).err
    assert "share" not in cli("run", "--train", DEMO / side, "--test", DEMO / side.replace("train", "test")).err


def test_unlabelled_pairs_are_reported_and_predicted_but_never_scored():
    test = list(rteframe.read("demo"))
    blanked = [*test, *(Pair("A cat sat.", "A cat sat.", id=f"u{n}") for n in range(30))]
    whole, run = rteframe.run(None, "demo"), rteframe.run(None, Data("demo", test=blanked))
    assert run.metrics == whole.metrics
    assert "30 unlabelled pairs" in str(run)
    assert [row["predicted"] for row in run.predictions() if row["gold"] is None] == [True] * 30


def test_reversed_labels_get_a_warning(caplog):
    flipped = [(f"cat {n}", "cat" if n % 2 else "dog", n % 2 == 0) for n in range(60)]
    rteframe.run("dice", Data(train=flipped, cv=3))
    assert "may be reversed" in caplog.text
    assert caplog.text.index("adversarial") < caplog.text.index("reversed")


def test_a_limit_is_a_seeded_sample_with_both_classes_or_of_whole_topics():
    def sampled(name, limit, seed=0):
        return list(rteframe.run(None, Data(name, limit=limit), seed=seed).predictions())

    rows = sampled("demo", 10)
    assert Counter(row["gold"] for row in rows) == {True: 5, False: 5}
    assert rows == sampled("demo", 10) != sampled("demo", 10, seed=1)
    gold = {pair.id: pair[:3] for pair in rteframe.read("demo-search")}
    rows = sampled("demo-search", 50)
    assert len(rows) == 96
    assert all(gold[row["id"]] == (row["text"], row["hypothesis"], row["gold"]) for row in rows)


def test_lists_in_memory_give_the_result_of_the_files():
    sides = [
        Dataset.from_lists(*zip(*(p[:3] for p in rteframe.read("demo", side=s)), strict=True))
        for s in ("train", "test")
    ]
    assert rteframe.run("subvcos", Data(train=sides[0], test=sides[1])).metrics == rteframe.run("subvcos").metrics


def test_integer_labels_in_memory_are_refused():
    with pytest.raises(rteframe.InputError, match="True, False or None"):
        Dataset.from_lists(["a"], ["b"], [0])
