"""The ten measures and the best window, straight from their definitions. The tests hold ours equal to these."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence

from jellyfish import soundex
from rapidfuzz.distance import Jaro, Levenshtein, Prefix


def jaro_winkler(x: Sequence[Hashable], y: Sequence[Hashable]) -> float:
    jaro = Jaro.similarity(x, y) if x and y else 0.0
    return jaro + min(Prefix.similarity(x, y), 6) * 0.1 * (1 - jaro)


def grams(string: str) -> Counter[str]:
    padded = f"\0\0{string}\0\0"
    return Counter(padded[at : at + 3] for at in range(len(padded) - 2))


class Side:
    """What the measures need of a token list, so that the side which does not slide is prepared once."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens, self.string, self.counts = tokens, " ".join(tokens), Counter(tokens)
        self.grams, self.code = grams(self.string), soundex("".join(filter(str.isalpha, self.string)))


def _ten(x: Side, y: Side, whole_tokens: bool) -> list[float]:
    sequences = (x.tokens, y.tokens) if whole_tokens else (x.string, y.string)
    gaps = [x.counts[token] - y.counts[token] for token in x.counts.keys() | y.counts.keys()]
    common, sizes = len(x.counts.keys() & y.counts.keys()), (len(x.tokens), len(y.tokens))
    gram_gap = sum(abs(x.grams[gram] - y.grams[gram]) for gram in x.grams.keys() | y.grams.keys())
    return [
        Levenshtein.normalized_similarity(*sequences),
        jaro_winkler(*sequences),
        jaro_winkler(x.code, y.code),
        1 - sum(map(abs, gaps)) / sum(sizes),
        1 - math.hypot(*gaps) / math.hypot(*sizes),
        common / math.sqrt(len(x.counts) * len(y.counts)),
        1 - gram_gap / (x.grams.total() + y.grams.total()),
        common / max(sizes),
        2 * common / (len(x.counts) + len(y.counts)),
        common / len(gaps),
    ]


def ten(x: Sequence[str], y: Sequence[str], whole_tokens: bool = False) -> list[float]:
    return _ten(Side(x), Side(y), whole_tokens) if x and y else [0.0] * 10


def partial(x: Sequence[str], y: Sequence[str], whole_tokens: bool = False) -> list[float]:
    if not x or not y:
        return [0.0] * 11
    longer, shorter = (y, Side(x)) if len(y) > len(x) else (x, Side(y))
    width = len(shorter.tokens)
    windows = (_ten(Side(longer[at : at + width]), shorter, whole_tokens) for at in range(len(longer) - width + 1))
    best = max(windows, key=lambda values: round(sum(values), 12))
    return [*best, sum(best) / 10]
