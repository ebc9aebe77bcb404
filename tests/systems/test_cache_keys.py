"""A score is used again only for a pair that reads the same to its scorer."""

from pathlib import Path

import pytest

import rteframe
from rteframe import Data, Pair, Workspace
from tests.support import plugin

ONE_WAY, ANOTHER, JOINED = ["a b", "c"], ["a", "b c"], "a b c"


def first_length(text, hypothesis):
    return len(text.documents[0])


def cached_first_length(text, hypothesis):
    return first_length(text, hypothesis)


cached_first_length.cache = True


def scored(pairs, scorer, **settings):
    return rteframe.score(pairs, scorer, workspace=Workspace(**settings)).values[:, 0].tolist()


@pytest.mark.parametrize("cache", [True, False])
def test_texts_that_join_to_one_string_have_their_own_scores(cache):
    pairs = [Pair(text, "h") for text in (ONE_WAY, ANOTHER, JOINED)]
    assert scored(pairs, cached_first_length, cache=cache) == [3, 1, 5]


def test_they_have_their_own_scores_from_one_job_to_the_next():
    texts = [ONE_WAY, ANOTHER, JOINED, [JOINED], ONE_WAY]
    assert [scored([Pair(text, "h")], cached_first_length)[0] for text in texts] == [3, 1, 5, 5, 3]
    assert Workspace().cached_scores() == 3


def test_a_scorer_that_reads_only_the_strings_is_paid_once_for_them():
    def length(text, hypothesis):
        return len(text.raw)

    length.cache = length.strings_only = True
    assert scored([Pair(text, "h") for text in (ONE_WAY, ANOTHER, JOINED)], length) == [5, 5, 5]
    assert Workspace().cached_scores() == 1


def test_an_inner_scorer_gets_each_pairs_own_documents_beside_other_hypotheses():
    class Rewording:
        def __init__(self, inner: rteframe.InnerScorer):
            self.inner = inner

        def score(self, pairs):
            return self.inner.score(pairs.take(slice(None), hypotheses=["other"] * len(pairs)))

    assert scored([Pair(text, "h") for text in (ONE_WAY, ANOTHER, JOINED)], Rewording(first_length)) == [3, 1, 5]


def test_a_sweep_runs_again_where_only_the_division_of_one_text_has_changed():
    source = "def part(t, h): return len(t.documents[0])\npart.version = '1'"
    workspace, system = Workspace(plugins=[plugin(source)]), rteframe.System("mine", "threshold:value=2")
    accuracies = []
    for last in (ONE_WAY, ANOTHER):
        data = Data(test=[Pair(ONE_WAY, "x", True), Pair(ANOTHER, "y", False), Pair(last, "z", True)])
        accuracies += [run.metrics["accuracy"] for run in rteframe.sweep([system], data, workspace=workspace)]
    assert accuracies == pytest.approx([1, 2 / 3])


@pytest.mark.parametrize(
    ("reading", "pair_with"),
    [
        ("pairs.groups", lambda value: Pair("t", "h", group=value)),
        ("pairs.meta['size']", lambda value: Pair("t", "h", meta={"size": value})),
    ],
)
def test_a_scorer_that_reads_groups_or_meta_has_them_in_its_key(reading, pair_with):
    source = f"""
        class part:
            cache, version = True, "1"
            def score(self, pairs): return [float(each) for each in {reading}]
    """
    plugins = [plugin(source)]
    assert scored([pair_with("1"), pair_with("2")], "mine", plugins=plugins) == [1, 2]
    assert scored([pair_with("3")], "mine", plugins=plugins) == [3]


def test_a_scorer_that_reads_the_corpus_has_it_in_its_key():
    class CorpusSize:
        cache = True

        def score(self, pairs):
            return [len(pairs.corpus)] * len(pairs)

    assert scored([("t", "h")], CorpusSize) == [1]
    assert scored([("t", "h"), ("u", "h")], CorpusSize) == [2, 2]


def test_a_scorer_that_reads_neighbours_has_them_in_its_key():
    class NextLength:
        cache = True

        def score(self, pairs):
            sentences, places = pairs.neighbours(1)
            return [len(sentences.raw[place]) if place >= 0 else 0 for place in places[:, 0]]

    for following in ("ab", "abcd"):
        topic = rteframe.Topic("topic", {"d:1": "same", "d:2": following, "e:1": "same"}, {"h": "h"})
        assert scored(rteframe.Dataset.from_topics([topic]), NextLength) == [len(following), 0, 0]


def test_a_scorer_that_reads_neither_is_paid_once_whatever_the_groups_and_meta():
    source = """
        import re
        class part:
            cache, version = True, "1"
            def score(self, pairs):
                with Path("calls").open("a") as calls:
                    calls.write("." * len(pairs))
                return [len(re.match("(.)", text).groups()) for text in pairs.texts.raw]
    """
    scored([Pair("t", "h", group=value, meta={"size": value}) for value in "12"], "mine", plugins=[plugin(source)])
    assert Path("calls").read_text() == "."
