import pytest

import rteframe
from rteframe import Data, Dataset, Topic
from tests.systems.spy import Spy, topics


def test_a_held_out_topic_reaches_neither_idf_nor_threshold():
    before, after = (rteframe.run("subvcos", Data(train=topics(changed), cv="group")) for changed in (None, "a"))
    thresholds = [[fold["threshold"] for fold in run._record.fold_deciders] for run in (before, after)]
    assert thresholds[0][0] == thresholds[1][0]
    assert thresholds[0][1] != thresholds[1][1]
    # The first text of topic a is the same in both, so only a change in IDF could move its score.
    confidences = [{row["id"]: row["confidence"] for row in run.predictions()} for run in (before, after)]
    assert confidences[0]["a/h/1"] == confidences[1]["a/h/1"]
    assert confidences[0]["b/h/1"] != confidences[1]["b/h/1"]


@pytest.mark.parametrize("cv", ["group", 2])
def test_folds_never_split_a_topic(cv):
    rteframe.run(Spy, Data(train=topics(), cv=cv))
    held_out = [(spy, pairs) for spy, pairs in Spy.scored if set(pairs.groups) != spy.groups]
    assert sorted(group for _, pairs in held_out for group in set(pairs.groups)) == list("abcd")
    for spy, pairs in held_out:
        assert not spy.groups & set(pairs.groups)
        assert spy.corpus & set(pairs.corpus.raw) == {"bird flew off"}


def test_a_single_topic_is_folded_by_hypothesis():
    one = Topic(
        "t",
        {"1": "a cat", "2": "a dog", "3": "a hen"},
        {"c": "cat", "d": "dog", "e": "hen"},
        {("c", "1"), ("d", "2"), ("e", "3")},
    )
    run = rteframe.run("subvcos", Data(train=Dataset.from_topics([one]), cv="group"))
    assert len(run._record.fold_deciders) == 3
    assert run.metrics["f1"] == 1


def test_folds_of_pairs_are_stratified_seeded_and_keep_a_text_together():
    rows = [(f"text {n // 2}", f"h {n}", n < 20) for n in range(100)]

    def held_out(seed):
        Spy.scored.clear()
        rteframe.run(Spy, Data(train=rows, cv=5), seed=seed)
        return [(spy.corpus, pairs.texts.raw, pairs.ids) for spy, pairs in Spy.scored if len(pairs) < 50]

    folds = held_out(0)
    assert [sum(int(pair_id) <= 20 for pair_id in ids) for _, _, ids in folds] == [4] * 5
    assert all(corpus.isdisjoint(texts) for corpus, texts, _ in folds)
    assert held_out(0) == folds != held_out(1)


def test_cross_validation_reports_the_threshold_fitted_on_all_rows():
    assert rteframe.run("subvcos", Data("demo", cv=5)).decider == rteframe.run("subvcos", "demo").decider
