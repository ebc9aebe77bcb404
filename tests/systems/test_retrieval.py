import pytest

import rteframe
from rteframe import Data, Dataset, System, Topic
from tests.systems.spy import Spy, topics


def test_a_retriever_narrows_the_pairs_but_not_the_corpus_and_a_dropped_positive_is_a_miss():
    run = rteframe.run(System(Spy, retriever="bm25:k=1"), Data(train=topics(), test=topics("a")))
    assert [len(pairs) for _, pairs in Spy.scored] == [8, 8]
    assert len(Spy.fits[0].corpus) == 9
    assert run.to_json()["retriever"] == {"recall": 0.75, "kept": 8 / 26}
    assert run.metrics["recall"] == 0.75


def test_a_retriever_that_keeps_everything_changes_nothing():
    assert (
        rteframe.run(System(retriever="bm25:k=99"), "demo-search").metrics == rteframe.run(None, "demo-search").metrics
    )


def test_a_retriever_chooses_among_the_candidates():
    listed = [topic_pair._replace(id=None) for topic_pair in topics()]
    crossed, candidates = topics(), Dataset.from_pairs(listed, "search")
    runs = [rteframe.run(System(retriever="bm25:k=2"), Data(train=each, cv=2)) for each in (crossed, candidates)]
    assert runs[0].metrics == runs[1].metrics
    assert runs[1].to_json()["retriever"]["kept"] == 2 / 3


def test_too_many_pairs_are_refused_but_never_built_with_a_retriever():
    texts = {str(n): f"w{n} common" for n in range(100_000)}
    asked = {str(n): f"w{n}" for n in range(1_000)}
    huge = Data(train=Dataset.from_topics([Topic("t", texts, asked, {(key, key) for key in asked})]), cv=2)
    with pytest.raises(rteframe.InputError, match=r"100,000,000 pairs.*--retriever"):
        rteframe.run("subvcos", huge)
    assert rteframe.run(System(retriever="bm25:k=2"), huge, save=False).metrics["f1"] == 1
