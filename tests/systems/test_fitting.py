import pickle
from collections import Counter
from typing import ClassVar

import numpy as np
import pytest

import rteframe
from rteframe import Data, Dataset, Pair, System, Topic
from tests.support import DEMO, plugin


class Spy:
    """A scorer that reports what it was shown. Copies of it share the class's lists."""

    fits: ClassVar = []
    scored: ClassVar = []

    def fit(self, pairs):
        self.groups, self.corpus = set(pairs.groups), set(pairs.corpus.raw)
        self.fits.append(pairs)

    def score(self, pairs):
        self.scored.append((self, pairs))
        return [len(text.raw) for text, _ in pairs]


@pytest.fixture(autouse=True)
def _forget():
    Spy.fits.clear()
    Spy.scored.clear()


def topics(changed=None):
    def topic(name):
        texts = {"1": f"{name} cat sat", "2": f"{name} dog ran far", "3": "bird flew off"}
        positives = {("h", "1")}
        if name == changed:
            texts, positives = texts | {"3": "cat cat sat cat", "4": "sat down cat"}, {("h", "2")}
        return Topic(name, texts, {"h": "the cat sat down", "g": "a dog sat"}, positives)

    return Dataset.from_topics(map(topic, "abcd"))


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


def test_nothing_that_a_scorer_is_handed_leads_to_a_label():
    def handed(positive):
        Spy.scored.clear()
        rows = [(f"text {n}", f"h {n}", n % 4 in positive) for n in range(8)]
        rteframe.run(Spy, Data(train=rows[:4], test=rows[4:]), workspace=workspace)
        return [pickle.dumps(pairs) for _, pairs in Spy.scored]

    # All that can be reached from the pairs is the same, byte for byte, whatever the labels are.
    workspace = rteframe.Workspace()
    assert handed({0, 1}) == handed({2}) != []


def test_each_distinct_sentence_is_normalised_once_and_a_fixed_scorer_meets_each_pair_once():
    normalised, scored = Counter(), Counter()

    def counting(text):
        normalised[text] += 1
        return text.split()

    def fixed(text, hypothesis):
        scored["pairs"] += 1
        return len(text.terms) - len(hypothesis.terms)

    rteframe.run(System([fixed], normaliser=counting), Data(train=topics(), cv="group"))
    assert set(normalised.values()) == {1}
    assert scored["pairs"] == len(topics())


def test_the_decider_trains_on_out_of_fold_scores_of_a_scorer_that_takes_labels():
    class Memoriser:
        def fit(self, pairs, labels):
            self.seen = dict(zip(pairs.ids, labels, strict=True))

        def score(self, pairs):
            return [float(self.seen.get(pair_id, 0.25)) for pair_id in pairs.ids]

    assert rteframe.run(Memoriser).decider["training_accuracy"] < 0.6


def test_float_noise_splits_no_ties():
    noisy = rteframe.score([("a", "b"), ("aa", "b")], lambda text, _: 0.3 if text.raw == "a" else 0.1 + 0.2)
    assert noisy.values[0] == noisy.values[1]


def test_features_have_names_and_are_arrays():
    class Decider:
        def fit(self, features, labels, pairs):
            assert features.columns == ("subvcos", "negation/text", "negation/hypothesis")
            assert type(features.mean(axis=1)) is np.ndarray

        def decide(self, features, pairs):
            return features["subvcos"], features[:, 0] > 0.9

    assert rteframe.run(System(["subvcos", "negation"], Decider)).metrics["accuracy"] > 0.6


def test_a_decider_that_swaps_its_answers_is_told(cli):
    source = "class part:\n def fit(s, f, l, p): pass\n def decide(s, f, p): return f[:, 0] > 0.5, f[:, 0]"
    assert "confidences first" in cli("run", "--plugin", plugin(source, "decider"), "--decider", "mine", status=1).err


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
