"""Warnings, and the wording that many messages share."""

import difflib
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

logger = logging.getLogger("rteframe")

# Control characters other than tab and line ends, and the marks that reorder a line.
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

HIDDEN = "***"
NAME_THE_LABELS = "If a table does have labels, name their column with --reader table:label=NAME."
_SHORTEST_SECRET = 4
_ORDINARY = re.compile(r"[^\W\d_]{1,15}( [^\W\d_]{1,15})*|[\d.]{1,7}")
_NAMES_A_SECRET = re.compile("key|token|secret|pass|auth|credential", re.IGNORECASE)
# Each secret, with the pattern that finds it.
_secrets: dict[str, str] = {}


class _Collector(NamedTuple):
    messages: list[str]
    silent: bool


# The innermost comes last.
_collectors: ContextVar[tuple[_Collector, ...]] = ContextVar("warning collectors", default=())


def warn(message: str) -> None:
    """Tell the user something that does not stop the job. A run that is in progress stores it too."""
    message = redact(message)
    for collector in reversed(_collectors.get()):
        if message not in collector.messages:
            collector.messages.append(message)
        if collector.silent:
            return
    logger.warning("%s", message)


@contextmanager
def collecting_warnings(silent: bool = False) -> Iterator[list[str]]:
    """Gives the distinct warnings of a block. If `silent`, they go no further."""
    collector = _Collector([], silent)
    token = _collectors.set((*_collectors.get(), collector))
    try:
        yield collector.messages
    finally:
        _collectors.reset(token)


def keep_secret(option: str, value: str) -> None:
    """Blank an untracked value in every later message, unless that could garble words that only look like it."""
    if len(value) < _SHORTEST_SECRET:
        return
    if not _ORDINARY.fullmatch(value):
        _secrets[value] = re.escape(value)
    elif _NAMES_A_SECRET.search(option):
        _secrets[value] = rf"\b{re.escape(value)}\b"


def redact(message: str) -> str:
    for secret in sorted(_secrets.copy(), key=len, reverse=True):
        message = re.sub(_secrets[secret], HIDDEN, message)
    return message


def printable(text: str) -> str:
    """The text with anything that a terminal would obey spelt out, as in `\\x1b`."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def shorten(text: str, width: int = 60) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def listing(names: Iterable[object], most: int = 8) -> str:
    every = [shorten(str(name)) for name in names]
    rest = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(every[:most]) + rest


def counted(number: int, noun: str, plural: str = "") -> str:
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"


def suggestion(wrong: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choices, or all of them where none is near."""
    known = sorted(choices)
    nearest = difflib.get_close_matches(wrong.lower(), known, n=3)
    if nearest:
        return f"Did you mean {' or '.join(nearest)}?"
    return f"Choose from: {listing(known, 30)}." if known else "There are none."


def describe_exception(error: BaseException) -> str:
    return redact(f"{type(error).__name__}: {error}" if str(error) else type(error).__name__)
