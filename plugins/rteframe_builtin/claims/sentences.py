"""Finding the sentences of a line of prose, each by its place."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rteframe_builtin.claims.english.vocabulary import SENTENCE_OPENERS, TITLES, WORDS_THAT_ALSO_ABBREVIATE
from rteframe_builtin.languages import language_code

# A model could not read a longer claim, and a longer piece of evidence would pin nothing down.
LONGEST = 1_000
_PIECE = rf"(?s)\S.{{0,{LONGEST - 1}}}(?=\s|\Z)|\S{{1,{LONGEST}}}"
# Nothing but punctuation and citations such as [1].
_WORDLESS = r"(?:\[\^?\d+\]|[\W_])*"

# The splitter finds no stop between paired marks, and it pairs two apostrophes or inch signs as well.
_PAIRED_MARKS = str.maketrans(dict.fromkeys("\"'`“”‘’„«»()[]{}*_\r\n", " "))
_UNSPACED_CHARACTER = r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"
_CITATION = r"\[\^?\d+(?:[,–-] ?\d+)*\]"
_STOP_INSIDE_A_WORD = r"(?<=[a-z]{2})[.!?](?=[A-Za-z]+[.(_=/])|(?<=[a-z])[!?](?=[a-z])"
# What still belongs to a sentence after its stop.
_CLOSING = rf"(?:[\"'`”’»)\]*_]|</\w+>)*(?: ?{_CITATION})*"

_STOP_BEFORE_A_CAPITAL = r"(?<![\w.])([\w.]+)\. +(?=([A-Z][a-z]*)\b(?!\.))"


class Span(NamedTuple):
    """A part of a string, counted in code points."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


def trimmed(text: str, start: int, end: int) -> Span:
    """The span without white space at either end."""
    words = text[start:end]
    start += len(words) - len(words.lstrip())
    return Span(start, start + len(words.strip()))


def has_word(text: str) -> bool:
    return not re.fullmatch(_WORDLESS, text)


def word_count(text: str) -> int:
    """About how many words a text has. In a script without spaces, such as Chinese, two characters make one."""
    spaced, characters = re.subn(_UNSPACED_CHARACTER, "", text)
    return len(spaced.split()) + characters // 2


def pieces(text: str, span: Span) -> Iterator[Span]:
    """The span in parts of at most `LONGEST` characters, cut at spaces where it has any."""
    for found in re.compile(_PIECE).finditer(text, *span):
        piece = trimmed(text, *found.span())
        if has_word(piece.of(text)):
            yield piece


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _for_the_splitter(line: str) -> str:
    """A copy of the same length, without what misleads the splitter."""
    # It takes no lone surrogate, which JSON can hold.
    plain = line.encode(errors="replace").decode()
    plain = re.sub(_STOP_INSIDE_A_WORD, "-", plain)
    plain = re.sub(_CITATION, _blank, plain)
    return plain.translate(_PAIRED_MARKS)


def _english_stops(plain: str) -> Iterator[int]:
    """The stops that the splitter misses, since it takes "art.", "no." and "U.S." for abbreviations everywhere."""
    for found in re.finditer(_STOP_BEFORE_A_CAPITAL, plain):
        last_word, next_word = found.groups()
        if last_word.lower() in TITLES:
            continue
        if next_word in SENTENCE_OPENERS or (last_word in WORDS_THAT_ALSO_ABBREVIATE and len(next_word) > 1):
            yield found.end(1) + 1


def _stops(line: str, code: str) -> list[int]:
    """Where each sentence but the last ends, after any closing marks and citations."""
    from sentencex import get_sentence_boundaries

    plain = _for_the_splitter(line)
    stops = set(_english_stops(plain)) if code == "en" else set()
    # The last sentence runs to the end of the line, whatever marks were hidden from the splitter.
    for found in get_sentence_boundaries(code, plain)[:-1]:
        stops.add(trimmed(plain, found["start_index"], found["end_index"]).end)
    closing = re.compile(_CLOSING)
    return sorted({found.end() for stop in stops if (found := closing.match(line, stop))})


def sentences(text: str, span: Span, language: str) -> list[Span]:
    """The sentences within a span of the text. Whatever has no word is left out."""
    line = span.of(text)
    found: list[Span] = []
    for start, end in pairwise([0, *_stops(line, language_code(language)), len(line)]):
        found += pieces(text, Span(span.start + start, span.start + end))
    return found
