import math
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from rteframe_builtin.claims.evidence import Picker
from tests.support import TOKENS


@given(st.lists(TOKENS, max_size=8), TOKENS, st.integers(1, 9))
def test_the_picks_are_those_of_the_plain_method(sentences, claim, k):
    having = Counter(term for sentence in sentences for term in set(sentence))
    weights, picks = {term: math.log(1 + len(sentences) / having[term]) for term in claim if having[term]}, []
    while len(picks) < min(k, len(sentences)):
        left = [place for place in range(len(sentences)) if place not in picks]
        picks.append(max(left, key=lambda at: round(sum(w for t, w in weights.items() if t in sentences[at]), 9)))
        weights = {term: weight * (0.3 if term in sentences[picks[-1]] else 1) for term, weight in weights.items()}
    assert Picker(sentences).pick(claim, k) == picks
