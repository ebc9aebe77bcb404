import math
import re
from collections import Counter

from rteframe import Pairs, Sentence, hookimpl


def missing_specifics(text: Sentence, hypothesis: Sentence) -> set[str]:
    """The hypothesis's numbers, and its capitalised words after the first, that the text lacks."""
    offered = set(re.findall(r"\w+", text.raw.lower()))
    words = enumerate(re.findall(r"\w+", hypothesis.raw))
    specifics = {word for place, word in words if word[0].isdigit() or (place and word[0].isupper())}
    return {word for word in specifics if word.lower() not in offered}


class Specifics:
    """IDF-weighted overlap, less a penalty for each unsupported name or number."""

    def __init__(self, penalty: float = 0.3) -> None:
        self.penalty = penalty

    def fit(self, pairs: Pairs) -> None:
        self.documents = len(pairs.corpus)
        self.counts = Counter(term for text in pairs.corpus for term in set(text.terms))

    def score(self, pairs: Pairs) -> list[float]:
        return [self.overlap(*pair) - self.penalty * len(missing_specifics(*pair)) for pair in pairs]

    def overlap(self, text: Sentence, hypothesis: Sentence) -> float:
        idf = {term: math.log((1 + self.documents) / (1 + self.counts[term])) for term in hypothesis.terms}
        total = sum(idf.values())
        return sum(idf[term] for term in idf if term in text.terms) / total if total else 0.0

    def explain(self, text: Sentence, hypothesis: Sentence) -> str:
        return f"unsupported: {', '.join(sorted(missing_specifics(text, hypothesis))) or 'nothing'}"


@hookimpl
def rteframe_scorers() -> dict[str, object]:
    return {"specifics": Specifics}
