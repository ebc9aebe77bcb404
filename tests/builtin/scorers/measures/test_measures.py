import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rteframe
from benchmarks.peers import plain_measures
from rteframe.testing import make_pairs
from rteframe_builtin.scorers.measures import measure
from rteframe_builtin.scorers.strings import Partial, Strings
from tests.support import TOKENS, scores


def score(text, hypothesis, scorer):
    return scores([(text, hypothesis)], scorer, normaliser=str.split)[0]


@pytest.mark.parametrize(
    ("scorer", "text", "hypothesis", "expected"),
    [
        ("levenshtein", "kitten", "sitting", 1 - 3 / 7),
        ("levenshtein:unit=token", "DT NN VBZ", "DT NNS VBZ RB", 1 - 2 / 4),
        ("jaro-winkler", "MARTHA", "MARHTA", 17 / 18 + 0.3 / 18),
        # Seven characters begin alike, and six of them count.
        ("jaro-winkler", "abcdefgx", "abcdefgy", 11 / 12 + 0.6 / 12),
        # Jaro is 0.5, and the prefix counts all the same.
        ("jaro-winkler", "abcdefgh", "abstuvwx", 0.5 + 0.2 * 0.5),
        # Three transposed characters make one transposition, not one and a half.
        ("jaro-winkler", "abcxyz", "bcaxyz", (2 + 5 / 6) / 3),
        ("soundex", "Ro bert!", "Rupert", 1),
        ("soundex", "Robert", "Rubin", 2 / 3 + 0.2 / 3),
        ("soundex", "12", "12", 0),
        ("soundex", "Raeiou aeiou aeiou bert", "Rupert", 1),
        ("manhattan", "a a b c", "a b d", 1 - 3 / 7),
        ("euclidean", "a a a b", "a b d", 1 - math.sqrt(5) / 5),
        ("binary-cosine", "a a b c", "a b", 2 / math.sqrt(6)),
        ("ngram", "abc", "abd", 1 - 6 / 10),
        ("ngram", "a", "a", 1),
        ("matching", "a a b c", "a b d", 2 / 4),
        ("dice", "a a b c", "a b", 4 / 5),
        ("jaccard", "a a b c", "a b d", 2 / 4),
    ],
)
def test_each_measure_follows_its_definition(scorer, text, hypothesis, expected):
    assert score(text, hypothesis, scorer) == pytest.approx([expected])


@settings(max_examples=150)
@given(st.lists(st.tuples(TOKENS, TOKENS), min_size=1, max_size=5), st.sampled_from(["character", "token"]))
def test_the_fast_measures_equal_the_plain_ones(rows, unit):
    pairs = make_pairs([map(" ".join, row) for row in rows], str.split)
    for fast, plain in ((Strings, plain_measures.ten), (Partial, plain_measures.partial)):
        np.testing.assert_allclose(fast(unit).score(pairs), [plain(*row, unit == "token") for row in rows], atol=1e-12)


def test_cutting_a_batch_into_chunks_changes_nothing(monkeypatch):
    pairs = make_pairs([pair[:2] for pair in rteframe.read("demo")], "words")
    whole = Partial().score(pairs)
    monkeypatch.setattr(measure, "_CHARACTERS_AT_ONCE", 3000)
    assert Partial().score(pairs).tolist() == whole.tolist()


def test_a_hypothesis_quoted_in_the_text_is_a_perfect_partial_match_either_way_round():
    long, short = "some say the old bridge fell in 1970 at night", "bridge fell in 1970"
    assert score(long, short, "partial").tolist() == [1] * 11
    assert score(short, long, "partial").tolist() == [1] * 11


def test_a_pair_past_the_limit_is_refused():
    with pytest.raises(rteframe.InputError, match="pair '1' is too long for the string measures"):
        score("word " * 50_000, "word " * 5_000, "partial")


@given(st.lists(st.tuples(TOKENS, TOKENS), min_size=1, max_size=5))
def test_cutting_a_long_text_into_pieces_changes_nothing(rows):
    pairs = make_pairs([(" ".join(text * 3) or "a", " ".join(hypothesis) or "b") for text, hypothesis in rows], "words")
    whole = Partial().score(pairs)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(measure, "_WINDOWS_PER_STRETCH", 1)
        assert np.array_equal(Partial().score(pairs), whole)
