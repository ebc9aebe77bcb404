"""Malakasiotis and Androutsopoulos's string pairs that come from the tagger and the chunker."""

import functools
from itertools import compress
from typing import NamedTuple

from rteframe_builtin.english import EnglishOnly
from rteframe_builtin.normalisers import crf
from rteframe_builtin.normalisers.splitting import split_words
from rteframe_builtin.normalisers.stemming import stems

_NOUNS = {"NN", "NNS", "NNP", "NNPS"}
_VERBS = {"VB", "VBD", "VBG", "VBN", "VBP", "VBZ"}


class _Analysis(NamedTuple):
    spelt: list[str]
    tags: list[str]
    nouns: list[str]
    verbs: list[str]


# Six normalisers ask for the same sentences in turn.
@functools.lru_cache(20_000)
def _analysed(text: str) -> _Analysis:
    words = split_words(text)
    tags = crf.tag(spelt := crf.treebank_spelling(words))
    nouns, verbs = (list(compress(words, map(kind.__contains__, tags))) for kind in (_NOUNS, _VERBS))
    return _Analysis(spelt, tags, nouns, verbs)


class _Tagged(EnglishOnly):
    def identity(self) -> str:
        return crf.model_version("pos")


class PartsOfSpeech(_Tagged):
    """The Penn Treebank tag of each word."""

    def normalise(self, text: str) -> list[str]:
        return list(_analysed(text).tags)


class Chunks(_Tagged):
    """The chunk tag of each word: B or I of NP, VP and PP, or O."""

    def normalise(self, text: str) -> list[str]:
        analysis = _analysed(text)
        return crf.chunk(analysis.spelt, analysis.tags)

    def identity(self) -> str:
        return f"{super().identity()} {crf.model_version('chunks')}"


class Nouns(_Tagged):
    """The words that are tagged as nouns."""

    def normalise(self, text: str) -> list[str]:
        return list(_analysed(text).nouns)


class NounStems(_Tagged):
    """The Porter stems of the nouns."""

    def normalise(self, text: str) -> list[str]:
        return stems("porter").of(_analysed(text).nouns)


class Verbs(_Tagged):
    """The words that are tagged as verbs."""

    def normalise(self, text: str) -> list[str]:
        return list(_analysed(text).verbs)


class VerbStems(_Tagged):
    """The Porter stems of the verbs."""

    def normalise(self, text: str) -> list[str]:
        return stems("porter").of(_analysed(text).verbs)
