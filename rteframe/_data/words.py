"""Words as a reader sees them, whatever the run's normaliser."""

import functools
from typing import Any


@functools.cache
def word_pattern() -> Any:
    import regex

    return regex.compile(r"(\p{Han}|(?:(?!\p{Han})[\p{L}\p{N}\p{M}])+)")
