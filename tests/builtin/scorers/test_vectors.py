import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rteframe
from rteframe.testing import make_pairs
from rteframe_builtin.scorers.bm25 import Bm25
from rteframe_builtin.scorers.cosine import Cosine
from rteframe_builtin.scorers.coverage import Coverage
from rteframe_builtin.scorers.subvcos import SubvCos
from tests.support import SENTENCES, scores

# Four distinct texts: a is in three, b in two, c and d in one.
TRAIN = ["a b", "a b c", "a", "d", "a"]
A, B, C = math.log(4 / 3), math.log(2), math.log(4)


def related(term):
    return {"a": ["b", "unseen"], "c": ["d"], "cat": ["the", "猫"]}.get(term, [])


def score(text, hypothesis, scorer, **system):
    return scores([(text, hypothesis)], scorer, TRAIN, normaliser="lower", **system).item()


@pytest.mark.parametrize(
    ("scorer", "expected"),
    [
        ("cosine", (2 * A * A + B * B) / math.hypot(2 * A, B, C) / math.hypot(A, B, C)),
        ("subvcos", (2 * A * A + B * B) / math.hypot(2 * A, B) / math.hypot(A, B, C)),
        ("subvcos:hypothesis_counts=true", math.hypot(A, B) / math.hypot(A, B, C)),
        ("coverage", (A + B) / (A + B + C)),
        ("bm25", math.log(1 + 1.5 / 3.5) * 2 / (2 + (k := 1.2 * (0.25 + 0.75 * 4 / 1.75))) + math.log(2) / (1 + k)),
    ],
)
def test_scores_follow_their_formulas_and_an_unseen_term_counts_once(scorer, expected):
    assert score("a a b c", "A, b new!", scorer) == pytest.approx(expected)


@pytest.mark.parametrize("scorer", ["cosine", "subvcos", "coverage", "bm25"])
def test_an_empty_vector_scores_zero(scorer):
    assert score("", "a", scorer) == score("a", "?", scorer) == 0


def test_expansion_adds_discounted_terms_that_have_an_idf_count():
    assert score("a", "b", "cosine:discount=0.5", expanders=related) == pytest.approx(0.5 * B / math.hypot(A, 0.5 * B))
    assert score("b", "a", "cosine", expanders=related) == pytest.approx(0.9 * B / math.hypot(A, 0.9 * B))
    assert score("b", "a", "cosine:expand=text", expanders=related) == 0
    assert score("a", "unseen", "cosine", expanders=related) == 0


def test_coverage_reaches_any_term_through_an_expander():
    assert score("a", "a unseen", "coverage", expanders=related) == pytest.approx((A + 0.9 * C) / (A + C))


def test_the_collection_being_scored_can_be_counted_instead():
    pairs = [("a b", "a b c"), ("b c", "b"), ("c", "a")]
    own = scores(pairs, "cosine", [text for text, _ in pairs])
    assert (
        scores(pairs, "cosine:idf=collection", TRAIN).tolist()
        == own.tolist()
        != scores(pairs, "cosine", TRAIN).tolist()
    )


def test_a_collection_of_one_text_is_refused_as_its_scores_would_be_on_another_scale():
    fitted = rteframe.fit("subvcos:idf=collection", "demo")
    with pytest.raises(rteframe.InputError, match="Use idf=train"):
        fitted.check("A cat sat.", "A cat.")


def test_a_single_pair_weighs_all_terms_alike_and_says_so(cli):
    finished = cli("score", "--scorer", "cosine", "--text", "cats sleep", "--hypothesis", "cats", "--format", "csv")
    assert float(finished.out.split(",")[-1]) == pytest.approx(0.5**0.5)
    assert "weigh the same" in finished.err


def plain_cosine(text, hypothesis, corpus, cut):
    frequencies = Counter(term for document in corpus for term in set(document))

    def vector(terms):
        counts = Counter(terms)
        for other in (other for term in terms for other in related(term) if other in frequencies):
            counts[other] += 0.9
        return {
            t: n * (math.log(len(corpus) / frequencies.get(t, 1)) if len(corpus) > 1 else 1) for t, n in counts.items()
        }

    t, h = vector(text), vector(hypothesis)
    t = {term: value for term, value in t.items() if term in h or not cut}
    lengths = math.hypot(*t.values()) * math.hypot(*h.values())
    return sum(value * h.get(term, 0) for term, value in t.items()) / lengths if lengths else 0


PAIRS = st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=6)


@given(PAIRS, PAIRS, st.booleans())
def test_the_vectorised_scorers_equal_a_plain_loop(train, test, cut):
    train, test = make_pairs(train, "lower"), make_pairs(test, "lower")
    scorer = (SubvCos if cut else Cosine)(expander=[related])
    scorer.fit(train)
    expected = [plain_cosine(t.terms, h.terms, train.corpus.terms, cut) for t, h in test]
    assert scorer.score(test) == pytest.approx(expected)


@given(PAIRS, PAIRS, st.sampled_from([Cosine(expander=[related]), SubvCos(), Coverage(expander=[related]), Bm25()]))
def test_scores_do_not_depend_on_order_or_batch_to_the_last_bit(train, test, scorer):
    scorer.fit(make_pairs(train))
    together = scorer.score(make_pairs(test)).tolist()
    assert scorer.score(make_pairs(test[::-1])).tolist() == together[::-1]
    assert np.concatenate([scorer.score(make_pairs([pair])) for pair in test]).tolist() == together


@pytest.mark.parametrize("scorer", [Cosine(), SubvCos(), Coverage(), Bm25(), Cosine(expander=[related], expand="text")])
def test_a_pair_scores_the_same_where_every_text_meets_every_hypothesis(monkeypatch, scorer):
    monkeypatch.setattr("rteframe_builtin.scorers.vectors._ENTRIES_AT_ONCE", 4)
    texts = ["a a b c", "", "d c", "b new", "c b a d d"]
    hypotheses = ["a b new", "?", "d d c a", "other"]
    pairs = make_pairs([(text, hypothesis) for text in texts for hypothesis in hypotheses][1:], normaliser="lower")
    scorer.fit(pairs)
    one_by_one = [scorer.score(pairs.take([row])).item() for row in range(len(pairs))]
    assert scorer.score(pairs).tolist() == one_by_one
