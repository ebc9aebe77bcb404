"""The part-of-speech tagger and the chunker: their features, and the models that scripts/train_taggers.py makes."""

import functools
import gzip
import threading
import zlib
from collections.abc import Sequence
from itertools import cycle, pairwise, starmap
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from rteframe import memoised

Model: TypeAlias = Literal["pos", "chunks"]

# A tagger keeps its sentence inside it, and a second opening would free the bytes that the first is reading.
_tagging = threading.Lock()
_EDGE = "<edge>"
# The Penn Treebank's spellings.
_TREEBANK = {"(": "-LRB-", ")": "-RRB-", "[": "-LRB-", "]": "-RRB-", "{": "-LCB-", "}": "-RCB-"}
_TREEBANK |= {"“": "``", "”": "''", "‘": "`", "—": "--", "–": "--", "£": "#", "€": "$"}


def model_path(model: Model) -> Path:
    return Path(__file__).with_name("models") / f"{model}.crfsuite.gz"


@functools.cache
def model_version(model: Model) -> str:
    return f"{model}-{zlib.crc32(model_path(model).read_bytes()):08x}"


def treebank_spelling(words: Sequence[str]) -> list[str]:
    quotes = cycle(["``", "''"])
    spelt = []
    for word in words:
        if word == '"':
            spelt.append(next(quotes))
        else:
            spelt.append(_TREEBANK.get(word) or word.replace("’", "'"))
    return spelt


class _Word(NamedTuple):
    """A word's features as the token itself, as the one before and as the one after. CRFsuite wants bytes."""

    own: tuple[bytes, ...]
    before: bytes
    after: bytes


def _shape(word: str) -> str:
    if word.isupper():
        shape = "upper"
    elif word[:1].isupper():
        shape = "title"
    else:
        shape = "lower"
    if any(map(str.isdigit, word)):
        shape += "-digit"
    if "-" in word:
        shape += "-hyphen"
    return shape


@memoised(100_000)
def _word(word: str) -> _Word:
    lower = word.lower()
    suffixes = [f"s{length}={lower[-length:]}" for length in (1, 2, 3)]
    own = [f"w={lower}", f"shape={_shape(word)}", *suffixes, f"p2={word[:2]}"]
    return _Word(tuple(map(str.encode, own)), f"w-1={lower}".encode(), f"w+1={lower}".encode())


class _TagPair(NamedTuple):
    """The features of two adjacent tags: the second tag's own, and the pair's at each place around a token."""

    second: bytes
    before: bytes
    after: bytes
    far_before: bytes
    far_after: bytes


@functools.cache
def _tag_pair(first: str, second: str) -> _TagPair:
    around = [f"t{place}={first} {second}".encode() for place in ("-1", "+1", "-2", "+2")]
    return _TagPair(f"t={second}".encode(), *around)


def tagger_features(words: Sequence[str]) -> list[list[bytes]]:
    padded = list(map(_word, [_EDGE, *words, _EDGE]))
    triples = zip(padded, padded[1:], padded[2:], strict=False)
    return [[*word.own, left.before, right.after] for left, word, right in triples]


def chunker_features(words: Sequence[str], tags: Sequence[str]) -> list[list[bytes]]:
    padded = list(map(_word, [_EDGE, *words]))
    pairs = list(starmap(_tag_pair, pairwise([_EDGE, _EDGE, *tags, _EDGE, _EDGE])))
    around = zip(padded, padded[1:], pairs, pairs[1:], pairs[2:], pairs[3:], strict=False)
    return [
        [word.own[0], previous.before, left.second, left.before, right.after, far_left.far_before, far_right.far_after]
        for previous, word, far_left, left, right, far_right in around
    ]


@functools.cache
def _open(model: Model) -> tuple[Any, bytes]:
    import pycrfsuite

    # The tagger reads these bytes in place, so they must live as long as it does.
    data = gzip.decompress(model_path(model).read_bytes())
    tagger = pycrfsuite.Tagger()
    tagger.open_inmemory(data)
    return tagger, data


def _labels(model: Model, features: list[list[bytes]]) -> list[str]:
    with _tagging:
        tagger, _ = _open(model)
        return list(tagger.tag(features))


def tag(words: Sequence[str]) -> list[str]:
    """The Penn Treebank tag of each word, given in the Treebank's spelling."""
    return _labels("pos", tagger_features(words))


def chunk(words: Sequence[str], tags: Sequence[str]) -> list[str]:
    """The chunk tag of each word."""
    return _labels("chunks", chunker_features(words, tags))
