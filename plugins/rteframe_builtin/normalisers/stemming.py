"""Stemmers, opened once a process because they cannot be pickled."""

import functools
import threading
from collections.abc import Callable

import Stemmer

from rteframe import memoised

REMEMBERED_WORDS = 2_000_000


@functools.cache
def stemmer(algorithm: str) -> Callable[[str], str]:
    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(algorithm, 0).stemWord
    except (KeyError, UnicodeError):
        known = ", ".join(name for name in Stemmer.algorithms() if "porter" not in name)
        raise ValueError(
            f"Snowball has no stemmer for {algorithm!r}. Use --normaliser lower, or one of: {known}."
        ) from None
    in_use = threading.Lock()  # A stemmer keeps its word inside it.

    @memoised(REMEMBERED_WORDS)
    def stem_of(word: str) -> str:
        lower = word.lower()
        with in_use:
            return stem(lower) or lower

    return stem_of


def stemmer_version() -> str:
    from importlib.metadata import version

    return f"pystemmer-{version('PyStemmer')}"
