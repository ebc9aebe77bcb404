"""Malakasiotis and Androutsopoulos's string pairs that come from the tagger and the chunker."""

from typing import NamedTuple

from rteframe import memoised
from rteframe_builtin.english import EnglishOnly
from rteframe_builtin.normalisers import crf
from rteframe_builtin.normalisers.splitting import split_words
from rteframe_builtin.normalisers.stemming import stemmer

_NOUNS = {"NN", "NNS", "NNP", "NNPS"}
_VERBS = {"VB", "VBD", "VBG", "VBN", "VBP", "VBZ"}


class _Analysis(NamedTuple):
    """Tokens joined by spaces, which take a fraction of a list's memory."""

    tags: str
    nouns: str
    verbs: str


# Six normalisers go through a whole side in turn, so a cache smaller than a side would never be hit.
@memoised(500_000)
def _analysed(text: str) -> _Analysis:
    words = split_words(text)
    tags = crf.tag(crf.treebank_spelling(words))
    nouns = [word for word, tag in zip(words, tags, strict=True) if tag in _NOUNS]
    verbs = [word for word, tag in zip(words, tags, strict=True) if tag in _VERBS]
    return _Analysis(" ".join(tags), " ".join(nouns), " ".join(verbs))


class _Tagged(EnglishOnly):
    def identity(self) -> str:
        return crf.model_version("pos")


class PartsOfSpeech(_Tagged):
    """The Penn Treebank tag of each word."""

    def normalise(self, text: str) -> list[str]:
        return _analysed(text).tags.split()


class Chunks(_Tagged):
    """The chunk tag of each word: B or I of NP, VP and PP, or O."""

    def normalise(self, text: str) -> list[str]:
        return crf.chunk(crf.treebank_spelling(split_words(text)), _analysed(text).tags.split())

    def identity(self) -> str:
        return f"{super().identity()} {crf.model_version('chunks')}"


class Nouns(_Tagged):
    """The words that are tagged as nouns."""

    def normalise(self, text: str) -> list[str]:
        return _analysed(text).nouns.split()


class NounStems(_Tagged):
    """The Porter stems of the nouns."""

    def normalise(self, text: str) -> list[str]:
        return list(map(stemmer("porter"), _analysed(text).nouns.split()))


class Verbs(_Tagged):
    """The words that are tagged as verbs."""

    def normalise(self, text: str) -> list[str]:
        return _analysed(text).verbs.split()


class VerbStems(_Tagged):
    """The Porter stems of the verbs."""

    def normalise(self, text: str) -> list[str]:
        return list(map(stemmer("porter"), _analysed(text).verbs.split()))
