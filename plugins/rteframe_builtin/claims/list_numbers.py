"""Telling a list's numbers from numbers that mean something.

Markdown takes any number that starts a line for a list's marker, and none within a line. So it would drop the 12 of
"12. That is the limit", and keep the 2 of "1. Open it. 2. Close it". Here a number is a marker where it counts.
"""

import re

# Stands in for a marker within a line. It is the paragraph separator, which ends a sentence in any text.
CUT = "\u2029"

_NUMBER = r"""(?mx) (?: ^(?P<indent>[ \t>]*(?:\*\*)?) | (?<=[.!?:;]\ ) )
    (?P<marker> \(?(?P<number>\d{1,3}) (?: [.)](?=[ \t]+\S) | 、(?!\d) ) )"""
_OTHER_MARKER = r"(?m)^([ \t]*)([•◦▪‣·]|[–—](?=[ \t]+\D)|\(?[a-z][.)](?=[ \t]))([ \t]?)"
_GREATER_THAN = r"(?m)^([ \t]*)>(?=[ \t]*\d+(?![\d.)]))"
_UNFINISHED_LINE = r"[\w,][ \t]*\r?\n\Z"


def _starts_a_line(found: re.Match[str]) -> bool:
    return found["indent"] is not None


def _markers(text: str, numbers: list[re.Match[str]]) -> set[int]:
    """The places among `numbers` of those that follow the number below them, or are followed by the one above."""
    markers = set()
    latest: dict[int, int] = {}
    for place, found in enumerate(numbers):
        value = int(found["number"])
        before = latest.get(value - 1)
        # Within a line, only a list that began at 1 counts: "He was 41. 42. That is..." is no list.
        if before is not None and (_starts_a_line(found) or value == 2 or before in markers):
            markers |= {before, place}
        elif value == 1 and _starts_a_line(found):
            preceding = text[max(0, found.start() - 20) : found.start()]
            if not re.search(_UNFINISHED_LINE, preceding):
                markers.add(place)
        if _starts_a_line(found) or value == 1 or place in markers:
            latest[value] = place
    return markers


def _as_bullet(found: re.Match[str]) -> str:
    indent, marker, space = found.groups()
    if not space:
        # There is no room for a bullet and its space.
        return indent + CUT
    return indent + "-".ljust(len(marker)) + space


def with_plain_markers(text: str) -> str:
    """A copy of the same length in which Markdown finds exactly the lists that a reader would."""
    numbers = list(re.finditer(_NUMBER, text))
    markers = _markers(text, numbers)
    characters = list(text)
    for place, found in enumerate(numbers):
        start, end = found.span("marker")
        if place not in markers:
            characters[start] = "X"
        elif not _starts_a_line(found):
            characters[start:end] = CUT * (end - start)
        elif found["indent"].endswith("**"):
            characters[start - 2 : end] = "+".ljust(end - start + 2)
        else:
            characters[start:end] = "+".ljust(end - start)
    plain = re.sub(_OTHER_MARKER, _as_bullet, "".join(characters))
    return re.sub(_GREATER_THAN, r"\1X", plain)
