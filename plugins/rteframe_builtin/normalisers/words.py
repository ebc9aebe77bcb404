"""Malakasiotis and Androutsopoulos's string pairs that need no tagger."""

from rteframe_builtin.english import EnglishOnly
from rteframe_builtin.normalisers.splitting import split_words
from rteframe_builtin.normalisers.stemming import stemmer


def words(text: str) -> list[str]:
    """Words as written, with their case and punctuation."""
    return list(split_words(text))


class Porter(EnglishOnly):
    """The Porter stems of `words`, in lower case."""

    def normalise(self, text: str) -> list[str]:
        return list(map(stemmer("porter"), split_words(text)))


def letters(text: str) -> str:
    """The text without anything that is not a letter."""
    return text if text.isalpha() else "".join(filter(str.isalpha, text))


class SoundexCodes(EnglishOnly):
    """The Soundex code of each word that has a letter."""

    def normalise(self, text: str) -> list[str]:
        from jellyfish import soundex

        return list(map(soundex, filter(None, map(letters, split_words(text)))))
