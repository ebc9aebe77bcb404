"""The part-of-speech tagger and the chunker: their features, and the models that scripts/train_taggers.py makes."""

import functools
import gzip
import zlib
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Any, Literal, TypeAlias

Model: TypeAlias = Literal["pos", "chunks"]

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


@functools.lru_cache(100_000)
def _word_features(word: str) -> tuple[str, ...]:
    lower = word.lower()
    case = "upper" if word.isupper() else "title" if word[:1].isupper() else "lower"
    shape = case + "-digit" * any(map(str.isdigit, word)) + "-hyphen" * ("-" in word)
    return (
        f"w={lower}",
        f"shape={shape}",
        f"s1={lower[-1:]}",
        f"s2={lower[-2:]}",
        f"s3={lower[-3:]}",
        f"p2={word[:2]}",
    )


def tagger_features(words: Sequence[str]) -> list[list[str]]:
    lower = [_EDGE, *map(str.lower, words), _EDGE]
    return [
        [*_word_features(word), "w-1=" + before, "w+1=" + after]
        for before, word, after in zip(lower, words, lower[2:], strict=False)
    ]


def chunker_features(words: Sequence[str], tags: Sequence[str]) -> list[list[str]]:
    lower, padded = [_EDGE, *map(str.lower, words)], [_EDGE, _EDGE, *tags, _EDGE, _EDGE]
    around = zip(lower, lower[1:], *(padded[shift:] for shift in range(5)), strict=False)
    return [
        ["w=" + word, "w-1=" + before, "t=" + t, f"t-1={b} {t}", f"t+1={t} {c}", f"t-2={a} {b}", f"t+2={c} {d}"]
        for before, word, a, b, t, c, d in around
    ]


@functools.cache
def _open(model: Model) -> tuple[Any, bytes]:
    import pycrfsuite

    # The tagger reads these bytes in place, so they must live as long as it does.
    tagger, data = pycrfsuite.Tagger(), gzip.decompress(model_path(model).read_bytes())
    tagger.open_inmemory(data)
    return tagger, data


def tag(words: Sequence[str]) -> list[str]:
    """The Penn Treebank tag of each word, given in the Treebank's spelling."""
    return list(_open("pos")[0].tag(tagger_features(words)))


def chunk(words: Sequence[str], tags: Sequence[str]) -> list[str]:
    return list(_open("chunks")[0].tag(chunker_features(words, tags)))
