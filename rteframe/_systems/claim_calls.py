"""Asking a scorer for its claims and their evidence, and checking what it returns."""

import functools
from array import array
from collections.abc import Mapping, Sequence
from itertools import chain
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from rteframe._base.arrays import Floats, Ints
from rteframe._base.errors import PluginError
from rteframe._base.messages import listing, shorten
from rteframe._contracts import Claim, Skipped
from rteframe._data.pairs import Features, Pairs
from rteframe._data.sentences import Sentence
from rteframe._parts.part import Part
from rteframe._systems.packed_claims import PackedClaim
from rteframe._systems.values import as_numbers, check_finite, rounded


class PairClaims(NamedTuple):
    """What `score_claims` gave for one pair, once it has been checked and any missing places have been looked for."""

    claims: Sequence[PackedClaim] = ()
    skipped: Sequence[Skipped] = ()
    # The columns that every claim has, and a row of scores for each claim. A lone score has no name.
    columns: tuple[str, ...] = ()
    scores: Floats = np.empty((0, 0))


def call_for_claims(part: Part, instance: Any, pairs: Pairs) -> tuple[list[Any], list[PairClaims]]:
    """Each pair's list as the scorer gave it, and as checked."""
    on_pair = f" on pair {pairs.ids[0]!r}" if len(pairs) == 1 else ""
    with part.guard(f"in score_claims{on_pair}"):
        # A list stays the same object, so that `score_from_claims` gets back whatever the scorer keeps on it.
        given = [items if isinstance(items, list) else list(items) for items in instance.score_claims(pairs)]
        has_right_types = all(isinstance(item, Claim | Skipped) for items in given for item in items)
        if len(given) != len(pairs) or not has_right_types:
            raise PluginError(f"{part} must return a list of Claim or Skipped for each pair from score_claims.")
        checked = []
        for items, (text, hypothesis), pair_id in zip(given, pairs, pairs.ids, strict=True):
            checked.append(_PairChecker(part, pair_id, text, hypothesis).check(items))
    return given, checked


class _PairChecker:
    """Holds a scorer's claims, evidence and skipped parts to the strings of their pair."""

    def __init__(self, part: Part, pair_id: str, text: Sentence, hypothesis: Sentence) -> None:
        self._part = part
        self._pair_id = pair_id
        self._documents = text.documents
        self._hypothesis = hypothesis.raw
        # Several claims often quote one sentence, which is then checked once.
        self._quotes: dict[tuple[Any, ...], tuple[int, int, int]] = {}
        # Where the last claim or skipped part ended.
        self._reached = 0

    def check(self, items: Sequence[Claim | Skipped]) -> PairClaims:
        claims = []
        skipped = []
        for item in items:
            if isinstance(item, Skipped):
                skipped.append(self._skipped(item))
            else:
                claims.append(self._claim(item))
        if not claims:
            return PairClaims(skipped=tuple(skipped))
        columns, scores = _score_rows(self._part, [item.score for item in items if isinstance(item, Claim)])
        return PairClaims(tuple(claims), tuple(skipped), columns, scores)

    def _error(self, what: str, fault: str) -> PluginError:
        return PluginError(f"{self._part} gave {what} for pair {self._pair_id!r}, and {fault}")

    def _skipped(self, skipped: Skipped) -> Skipped:
        start, end, reason = skipped
        length = len(self._hypothesis)
        if not (_is_place(start) and _is_place(end) and start < end <= length):
            raise self._error(
                shorten(repr(skipped)),
                f"that is no part of its hypothesis. Give whole numbers with 0 <= start < end <= {length}.",
            )
        if not isinstance(reason, str) or not reason.strip():
            raise self._error(shorten(repr(skipped)), 'that has no reason. Give a few words, such as "greeting".')
        self._reached = int(end)
        return Skipped(int(start), int(end), str(reason))

    def _claim(self, claim: Claim) -> PackedClaim:
        words = str(claim.claim)
        if not isinstance(claim.checked_as, str | None):
            raise self._error(f"the claim {shorten(words)!r}", "its checked_as is not a string.")
        checked_as = None if claim.checked_as is None or claim.checked_as == words else str(claim.checked_as)
        start = self._claim_start(words, claim.start, claim.end)
        evidence = array("i", list(chain.from_iterable(map(self._quote, claim.evidence))))
        if start is None:
            return PackedClaim(words, evidence, checked_as)
        self._reached = start + len(words)
        return PackedClaim((start, self._reached), evidence, checked_as)

    def _claim_start(self, words: str, start: Any, end: Any) -> int | None:
        """Where a claim starts. None where it came with no place, and the hypothesis lacks its words."""
        if start is None and end is None:
            # Words that occur twice are two claims in two places.
            found = self._hypothesis.find(words, self._reached)
            if found < 0:
                found = self._hypothesis.find(words)
            return found if found >= 0 else None
        if start is None and _is_place(end):
            start = end - len(words)
        if not _stands_at(words, self._hypothesis, start) or end not in (None, start + len(words)):
            raise self._error(
                f"the claim {shorten(words)!r} at {start}:{end}",
                "its hypothesis has other words there. Give the claim as written, and any rewording as checked_as.",
            )
        return int(start)

    def _quote(self, item: Any) -> tuple[int, int, int]:
        """A piece of evidence as its document, start and end."""
        key = () if isinstance(item, str) else tuple(item)
        if key not in self._quotes:
            if len(key) not in (2, 3):
                raise self._error(
                    f"{shorten(repr(item))} as evidence", "that is not (document, words) or (document, words, start)."
                )
            self._quotes[key] = self._new_quote(*key)
        return self._quotes[key]

    def _new_quote(self, document: Any, words: str, start: Any = None) -> tuple[int, int, int]:
        if document not in range(len(self._documents)) or words not in self._documents[document]:
            raise self._error(
                f"{shorten(words)!r} as evidence",
                f"its document {document} has no such words. Quote them as written, and count documents from 0.",
            )
        if start is None:
            start = self._documents[document].find(words)
        elif not _stands_at(words, self._documents[document], start):
            raise self._error(
                f"{shorten(words)!r} as evidence",
                f"those words do not start at {start} in its document {document}. Count code points from 0.",
            )
        return int(document), int(start), int(start) + len(words)


def _is_place(value: Any) -> bool:
    return isinstance(value, int | Integral) and int(value) >= 0


def _stands_at(words: str, string: str, start: Any) -> bool:
    return _is_place(start) and string.startswith(words, start)


def _score_rows(part: Part, scores: Sequence[float | Mapping[str, float]]) -> tuple[tuple[str, ...], Floats]:
    """The columns that some claims' scores all have, and a row of those for each."""
    by_name = [_by_name(score) for score in scores]
    columns = _shared_tuple(*(name for name in by_name[0] if all(name in other for other in by_name)))
    values = as_numbers([[named[name] for name in columns] for named in by_name], part)
    if values.ndim != 2:
        raise PluginError(f"{part} must give each Claim one number for a column.")
    return columns, values


def _by_name(score: float | Mapping[str, float]) -> Mapping[str, float]:
    if not isinstance(score, Mapping):
        return {"": score}
    return {"": next(iter(score.values()))} if len(score) == 1 else score


@functools.lru_cache
def _shared_tuple(*names: str) -> tuple[str, ...]:
    """One object for all the pairs that have the same columns."""
    return names


def pair_rows(by_pair: Sequence[PairClaims]) -> Ints:
    """For each claim of some pairs, the row of its pair."""
    return np.repeat(np.arange(len(by_pair)), [len(of_pair.claims) for of_pair in by_pair])


def claim_scores(part: Part, by_pair: Sequence[PairClaims], columns: Sequence[str], pairs: Pairs) -> Features:
    """A row for each claim of the pairs, with some of the scorer's columns."""
    values = np.concatenate([_in_columns(part, of_pair, columns) for of_pair in by_pair if of_pair.claims])
    check_finite(values, part, pairs.take(pair_rows(by_pair)))
    return Features(rounded(values), columns)


def _in_columns(part: Part, of_pair: PairClaims, columns: Sequence[str]) -> Floats:
    if len(of_pair.columns) == len(columns) == 1:
        return of_pair.scores
    if set(of_pair.columns) >= set(columns):
        return of_pair.scores[:, [of_pair.columns.index(name) for name in columns]]
    wanted = "one score" if len(columns) == 1 else f"a score for each of {listing(columns)}"
    raise PluginError(f"{part} must give each Claim {wanted}, as it gives a pair.")
