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
    return [next(quotes) if word == '"' else _TREEBANK.get(word) or word.replace("’", "'") for word in words]


class _Word(NamedTuple):
    """A word's features as the token itself, as the one before and as the one after. CRFsuite wants bytes."""

    own: tuple[bytes, ...]
    before: bytes
    after: bytes


@memoised(100_000)
def _word(word: str) -> _Word:
    lower = word.lower()
    case = "upper" if word.isupper() else "title" if word[:1].isupper() else "lower"
    shape = case + ("-digit" if any(map(str.isdigit, word)) else "") + ("-hyphen" if "-" in word else "")
    own = f"w={lower}", f"shape={shape}", f"s1={lower[-1:]}", f"s2={lower[-2:]}", f"s3={lower[-3:]}", f"p2={word[:2]}"
    return _Word(tuple(map(str.encode, own)), f"w-1={lower}".encode(), f"w+1={lower}".encode())


@functools.cache
def _tag_pair(first: str, second: str) -> tuple[bytes, ...]:
    """The second tag's feature, and the pair's at each of the four places around a token."""
    return f"t={second}".encode(), *(f"t{place}={first} {second}".encode() for place in ("-1", "+1", "-2", "+2"))


def tagger_features(words: Sequence[str]) -> list[list[bytes]]:
    padded = list(map(_word, [_EDGE, *words, _EDGE]))
    return [
        [*word.own, left.before, right.after] for left, word, right in zip(padded, padded[1:], padded[2:], strict=False)
    ]


def chunker_features(words: Sequence[str], tags: Sequence[str]) -> list[list[bytes]]:
    padded = list(map(_word, [_EDGE, *words]))
    pairs = list(starmap(_tag_pair, pairwise([_EDGE, _EDGE, *tags, _EDGE, _EDGE])))
    around = zip(padded, padded[1:], pairs, pairs[1:], pairs[2:], pairs[3:], strict=False)
    return [[word.own[0], left.before, b[0], b[1], c[2], a[3], d[4]] for left, word, a, b, c, d in around]


@functools.cache
def _open(model: Model) -> tuple[Any, bytes]:
    import pycrfsuite

    # The tagger reads these bytes in place, so they must live as long as it does.
    tagger, data = pycrfsuite.Tagger(), gzip.decompress(model_path(model).read_bytes())
    tagger.open_inmemory(data)
    return tagger, data


def _labels(model: Model, features: list[list[bytes]]) -> list[str]:
    with _tagging:
        return list(_open(model)[0].tag(features))


def tag(words: Sequence[str]) -> list[str]:
    """The Penn Treebank tag of each word, given in the Treebank's spelling."""
    return _labels("pos", tagger_features(words))


def chunk(words: Sequence[str], tags: Sequence[str]) -> list[str]:
    return _labels("chunks", chunker_features(words, tags))
