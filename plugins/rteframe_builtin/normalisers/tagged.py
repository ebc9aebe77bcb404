"""Malakasiotis and Androutsopoulos's string pairs that come from the tagger and the chunker."""

import functools

from rteframe_builtin.english import EnglishOnly
from rteframe_builtin.normalisers import crf
from rteframe_builtin.normalisers.splitting import split_words
from rteframe_builtin.normalisers.stemming import stems


# Six normalisers ask for the same sentences in turn.
@functools.lru_cache(20_000)
def _tagged(text: str) -> tuple[list[str], list[str]]:
    words = split_words(text)
    return words, crf.tag(crf.treebank_spelling(words))


def _words_tagged(prefix: str, text: str) -> list[str]:
    return [word for word, tag in zip(*_tagged(text), strict=True) if tag[:2] == prefix]


class _Tagged(EnglishOnly):
    def identity(self) -> str:
        return crf.model_version("pos")


class PartsOfSpeech(_Tagged):
    """The Penn Treebank tag of each word."""

    def normalise(self, text: str) -> list[str]:
        return list(_tagged(text)[1])


class Chunks(_Tagged):
    """The chunk tag of each word: B or I of NP, VP and PP, or O."""

    def normalise(self, text: str) -> list[str]:
        words, tags = _tagged(text)
        return crf.chunk(crf.treebank_spelling(words), tags)

    def identity(self) -> str:
        return f"{super().identity()} {crf.model_version('chunks')}"


class Nouns(_Tagged):
    """The words that are tagged as nouns."""

    def normalise(self, text: str) -> list[str]:
        return _words_tagged("NN", text)


class NounStems(_Tagged):
    """The Porter stems of the nouns."""

    def normalise(self, text: str) -> list[str]:
        return stems("porter").of(_words_tagged("NN", text))


class Verbs(_Tagged):
    """The words that are tagged as verbs."""

    def normalise(self, text: str) -> list[str]:
        return _words_tagged("VB", text)


class VerbStems(_Tagged):
    """The Porter stems of the verbs."""

    def normalise(self, text: str) -> list[str]:
        return stems("porter").of(_words_tagged("VB", text))
