"""Words as a reader sees them, whatever the run's normaliser."""

import functools
from typing import Any


@functools.cache
def word_pattern() -> Any:
    """Matches a run of letters, digits and marks, or one Han character. `re` lacks these classes."""
    import regex

    return regex.compile(r"(\p{Han}|(?:(?!\p{Han})[\p{L}\p{N}\p{M}])+)")
