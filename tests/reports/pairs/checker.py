"""A checker whose claims, evidence and skipped parts a test can foresee."""

import re

from rteframe import Claim, Skipped, System

_PART = re.compile(r"```.*?```|[^\s.][^.\n]*\.?", re.DOTALL)


def _words(sentence):
    return set(re.findall(r"\w+", sentence.lower()))


def _claim(part, documents):
    checked_as = re.sub(r"^It\b", "The ferry", part[0])
    words = _words(checked_as)
    found = [
        (len(words & _words(sentence[0])) / len(words), (number, sentence[0], sentence.start()))
        for number, document in enumerate(documents)
        for sentence in _PART.finditer(document)
    ]
    best = sorted((each for each in found if each[0]), key=lambda each: -each[0])[:2]
    score = best[0][0] if best else 0
    return Claim(part[0], score, [quote for _, quote in best], start=part.start(), checked_as=checked_as)


class Sentences:
    """A sentence scores the share of its words that one sentence of the documents has. "It" is the ferry."""

    def _parts(self, answer, documents):
        for part in _PART.finditer(answer):
            if part[0].startswith("Hello"):
                yield Skipped(*part.span(), "greeting")
            elif part[0].startswith("```"):
                yield Skipped(*part.span(), "code")
            elif part[0].startswith("Boom"):
                raise ValueError("boom")
            else:
                yield _claim(part, documents)

    def score_claims(self, pairs):
        return [list(self._parts(answer.raw, text.documents)) for text, answer in pairs]

    def score(self, pairs):
        by_pair = self.score_claims(pairs)
        return [min((part.score for part in parts if isinstance(part, Claim)), default=1) for parts in by_pair]


CHECKER = System(Sentences, "threshold:value=0.9", name="checker")
