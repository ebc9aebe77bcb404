"""Stemmers, opened once a process because they cannot be pickled."""

import functools
import threading
from collections.abc import Callable, Iterable

import Stemmer

_REMEMBERED = 2_000_000


class Remembered(dict[str, str]):
    """A function of a word as a dict, since a lookup costs a fraction of a call."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self._function = function

    def __missing__(self, word: str) -> str:
        if len(self) > _REMEMBERED:
            self.clear()
        self[word] = result = self._function(word)
        return result

    def of(self, words: Iterable[str]) -> list[str]:
        return list(map(self.__getitem__, words))


@functools.cache
def stems(algorithm: str) -> Remembered:
    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(algorithm, 0).stemWord
    except (KeyError, UnicodeError):
        known = ", ".join(name for name in Stemmer.algorithms() if "porter" not in name)
        raise ValueError(
            f"Snowball has no stemmer for {algorithm!r}. Use --normaliser lower, or one of: {known}."
        ) from None
    in_use = threading.Lock()  # A stemmer keeps its word inside it.

    def stem_of(word: str) -> str:
        lower = word.lower()
        with in_use:
            return stem(lower) or lower

    return Remembered(stem_of)


def stemmer_version() -> str:
    from importlib.metadata import version

    return f"pystemmer-{version('PyStemmer')}"
