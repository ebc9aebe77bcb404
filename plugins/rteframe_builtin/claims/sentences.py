"""Splitting a document into sentences, each in its words as written."""

import re
from collections.abc import Iterator

from rteframe_builtin.languages import language_code

# A model could not read a longer claim, and a longer piece of evidence would pin nothing down.
LONGEST = 1_000
_PIECE = re.compile(rf"\S.{{0,{LONGEST - 1}}}(?=\s|\Z)|\S{{1,{LONGEST}}}", re.DOTALL)
# A line runs on where the next starts in lower case, as wrapped prose does and a list item such as "a)" does not.
_LINE_END = re.compile(r"\n(?![ \t]*(?![a-z][.)]\s)[a-zß-öø-ÿα-ωа-я])|\u2029")
# Bullets, list numbers, and the marks of Markdown's headings and quotes.
_MARKER = re.compile(r"\s*(?:(?:[-*+–—]|>(?!\s+\d)|#{1,6}|\(?(?:\d{1,2}|[a-z])[.)])\s+|[•◦▪‣·]\s*)*")
_NUMBERED = re.compile(r"\s*\d{1,2}\.\s")
# Markdown's closing marks after the end of a sentence.
_CLOSING = re.compile(r"(?<=[.!?])[*_`]{1,3}(?=\s|\Z)")
# Nothing but punctuation and citations such as [1].
_WORDLESS = re.compile(r"(?:\[\d+\]|\W)*")


def _split_line(line: str, code: str) -> Iterator[str]:
    from sentencex import get_sentence_boundaries

    # The splitter takes no lone surrogate, which JSON can hold, and cuts off Markdown's closing marks.
    plain = _CLOSING.sub(lambda marks: " " * len(marks[0]), line.encode(errors="replace").decode())
    for found in get_sentence_boundaries(code, plain):
        yield from _PIECE.findall(line[found["start_index"] : found["end_index"]].strip())


def _writes_ordinals_with_a_dot(code: str) -> bool:
    return len(list(_split_line("9. Oktober", code))) == 1


def _without_markers(lines: list[str], code: str) -> list[str]:
    numbered = [line for line in lines if _NUMBERED.match(line)]
    # One number is no list, where the language reads it as part of a sentence.
    kept = numbered if len(numbered) == 1 and _writes_ordinals_with_a_dot(code) else []
    return [line if line in kept else _MARKER.sub("", line, count=1) for line in lines]


def split_sentences(document: str, language: str = "english") -> list[str]:
    """The document's sentences. Bullets and list numbers are left out, and so is whatever has no word."""
    code = language_code(language)
    lines = _without_markers(_LINE_END.split(document), code)
    pieces = (piece.rstrip() for line in lines for piece in _split_line(line, code))
    return [piece for piece in pieces if not _WORDLESS.fullmatch(piece)]
