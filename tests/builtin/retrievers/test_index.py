import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import generated
from rteframe.testing import make_pairs
from rteframe_builtin.retrievers.bm25 import Bm25Retriever
from rteframe_builtin.retrievers.subvcos import SubvCosRetriever
from rteframe_builtin.scorers.bm25 import Bm25
from rteframe_builtin.scorers.subvcos import SubvCos
from tests.support import SENTENCES

KINDS = [(Bm25Retriever, Bm25()), (SubvCosRetriever, SubvCos(hypothesis_counts=True))]


def assert_exact(texts, queries, k, retriever, scorer):
    crossed = make_pairs([(text, query) for query in queries for text in texts], "lower")
    scorer.fit(crossed)
    found = retriever(k).retrieve(crossed.texts[: len(texts)], crossed.hypotheses[:: len(texts)])
    for every, places in zip(scorer.score(crossed).reshape(len(queries), -1), found, strict=True):
        assert len(set(places.tolist())) == min(k, len(texts))
        assert np.sort(every[places]) == pytest.approx(np.sort(every)[-k:])


@given(
    st.lists(SENTENCES, min_size=1, max_size=14, unique=True),
    st.lists(SENTENCES, min_size=1, max_size=3),
    st.integers(1, 5),
    st.sampled_from(KINDS),
)
def test_the_index_finds_the_scorers_own_top_k(texts, queries, k, kind):
    assert_exact(texts, queries, k, *kind)


@pytest.mark.parametrize("kind", KINDS)
def test_pruning_loses_nothing_on_text_with_common_and_rare_words(kind):
    assert_exact(list(generated.sentences(2000, 1)), list(generated.sentences(30, 2, 3, 12)), 10, *kind)


def test_of_texts_that_tie_the_shorter_is_kept():
    pairs = make_pairs([("cat and dog and hen", "cat"), ("the cat", "cat"), ("owl", "cat")])
    assert next(SubvCosRetriever(1).retrieve(pairs.texts, pairs.hypotheses)).tolist() == [1]


@given(st.lists(SENTENCES, min_size=1, max_size=14), SENTENCES, st.integers(1, 15), st.sampled_from([0.01, 0.55, 0.99]))
def test_a_lowest_score_leaves_out_just_the_texts_below_it(texts, query, k, min_score):
    pairs, scorer = make_pairs([(text, query) for text in texts], "lower"), SubvCos(hypothesis_counts=True)
    scorer.fit(pairs)
    every = scorer.score(pairs)
    (places,) = SubvCosRetriever(k, min_score, distinct=True).retrieve(pairs.texts, pairs.hypotheses[:1])
    assert np.sort(every[places]) == pytest.approx(np.sort(every[every >= min_score])[-k:])
