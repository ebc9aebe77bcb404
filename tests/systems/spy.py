"""A scorer that reports what it is shown, and search data to show it."""

from typing import ClassVar

from rteframe import Dataset, Topic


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


def topics(changed=None):
    def topic(name):
        texts = {"1": f"{name} cat sat", "2": f"{name} dog ran far", "3": "bird flew off"}
        positives = {("h", "1")}
        if name == changed:
            texts, positives = texts | {"3": "cat cat sat cat", "4": "sat down cat"}, {("h", "2")}
        return Topic(name, texts, {"h": "the cat sat down", "g": "a dog sat"}, positives)

    return Dataset.from_topics(map(topic, "abcd"))
