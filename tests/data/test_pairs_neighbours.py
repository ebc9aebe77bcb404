"""A text's neighbours come from its document, and from nothing else."""

import numpy as np
import pytest

import rteframe
from rteframe import Data, Dataset, Pair, System, Topic


def around(pairs, *offsets):
    sentences, places = pairs.neighbours(*offsets)
    return [[sentences[place].raw if place >= 0 else None for place in row] for row in places.tolist()]


def pairs_of(dataset):
    seen = []

    class Spy:
        def score(self, pairs):
            seen.append(pairs)
            return np.zeros(len(pairs))

    rteframe.score(dataset, Spy())
    return seen[0]


def topic(name, *ids, **more):
    return Topic(name, {key: f"{name} {key}" for key in ids}, {"h": "hypothesis"}, **more)


def test_neighbours_go_by_number_and_stay_in_their_document_and_topic():
    pairs = pairs_of(Dataset.from_topics([topic("T", "a:10", "b:11", "a:9", "b:0", "a:12"), topic("U", "a:11")]))
    assert around(pairs, -1, 0, 1, 2) == [
        ["T a:9", "T a:10", None, "T a:12"],
        [None, "T b:11", None, None],
        [None, "T a:9", "T a:10", None],
        [None, "T b:0", None, None],
        [None, "T a:12", None, None],
        [None, "U a:11", None, None],
    ]
    assert around(pairs, 10**10, -(10**30)) == [[None, None]] * 6


def test_equal_strings_keep_their_own_neighbours():
    texts = {"d:0": "first", "d:1": "same", "d:2": "second", "d:3": "same"}
    pairs = pairs_of(Dataset.from_topics([Topic("T", texts, {"h": "h"})]))
    assert around(pairs, -1) == [[None], ["first"], ["same"], ["second"]]
    assert sorted(pairs.neighbours(-1, 0)[0].raw) == ["first", "same", "second"]


ROWS = [Pair(f"text {n}", "hypothesis", id=f"d:{n}") for n in range(3)]


@pytest.mark.parametrize(
    "dataset",
    [Dataset.from_pairs(ROWS), Dataset.from_pairs(ROWS, "search"), Dataset.from_topics([topic("T", "0", "1", "2")])],
    ids=["pairs", "candidate rows", "a corpus"],
)
def test_the_order_of_a_file_makes_no_neighbours(dataset):
    assert around(pairs_of(dataset), -1, 1) == [[None, None]] * 3


def test_a_candidate_has_neighbours_that_are_no_candidates():
    dataset = Dataset.from_topics([topic("T", "d:0", "d:1", "d:2", candidates=[("h", "d:1")])])
    assert around(pairs_of(dataset), -1, 1) == [["T d:0", "T d:2"]]


def test_some_rows_keep_their_neighbours_and_new_strings_have_none():
    pairs = pairs_of(Dataset.from_topics([topic("T", "d:0", "d:1", "d:2")]))
    assert around(pairs.take([2, 2]), -1) == [["T d:1"]] * 2
    assert around(pairs.take([0, 1], texts=["x", "y"]), -1, 0, 1) == [[None, "x", None], [None, "y", None]]


@pytest.mark.parametrize("retriever", [None, "bm25:k=2"])
def test_neighbours_are_the_same_in_any_batch_fold_or_sample_and_with_a_retriever(retriever):
    seen = []

    class Spy:
        pairs_per_call = 3

        def fit(self, pairs, labels):
            self.score(pairs)

        def score(self, pairs):
            seen.extend(zip(pairs.ids, around(pairs, -1, 1), strict=True))
            return np.zeros(len(pairs))

    whole = pairs_of(rteframe.read("demo-search", side="train"))
    expected = dict(zip(whole.ids, around(whole, -1, 1), strict=True))
    rteframe.run(System(Spy(), retriever=retriever), Data("demo-search", cv="group", limit=len(whole) // 2))
    assert any(all(found) for _, found in seen)
    assert all(found == expected[pair_id] for pair_id, found in seen)
