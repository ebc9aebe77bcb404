"""Malakasiotis and Androutsopoulos's ten measures (2007, section 2.1), each a similarity from 0 to 1.

For token lists x and y, the strings are the tokens joined by spaces, and X and Y are the sets.
Every measure is 0 where either side is empty.
"""

from rteframe_builtin.scorers.measures.characters import JaroWinkler, Levenshtein, Ngram, Soundex
from rteframe_builtin.scorers.measures.measure import Measure
from rteframe_builtin.scorers.measures.tokens import BinaryCosine, Dice, Euclidean, Jaccard, Manhattan, Matching

MEASURES: dict[str, type[Measure]] = {
    "levenshtein": Levenshtein,
    "jaro-winkler": JaroWinkler,
    "soundex": Soundex,
    "manhattan": Manhattan,
    "euclidean": Euclidean,
    "binary-cosine": BinaryCosine,
    "ngram": Ngram,
    "matching": Matching,
    "dice": Dice,
    "jaccard": Jaccard,
}
