"""Asking a scorer for its claims and their evidence, and checking what it returns."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from rteframe._base.arrays import Ints
from rteframe._base.errors import PluginError
from rteframe._base.messages import listing, shorten
from rteframe._contracts import Claim, Skipped
from rteframe._data.decisions import Quote
from rteframe._data.pairs import Features, Pairs
from rteframe._data.sentences import Sentence
from rteframe._parts.part import Part
from rteframe._systems.values import as_numbers, check_finite, rounded


class CheckedClaim(NamedTuple):
    """A `Claim` whose words and places have been checked, and whose missing places have been looked for."""

    claim: str
    score: float | Mapping[str, float]
    evidence: Sequence[Quote]
    start: int | None
    checked_as: str | None


class PairClaims(NamedTuple):
    """What `score_claims` gave for one pair."""

    claims: Sequence[CheckedClaim] = ()
    skipped: Sequence[Skipped] = ()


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
        # Several claims often quote one sentence, which is then checked and held once.
        self._quotes: dict[tuple[Any, ...], Quote] = {}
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
        return PairClaims(tuple(claims), tuple(skipped))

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

    def _claim(self, claim: Claim) -> CheckedClaim:
        words = str(claim.claim)
        if not isinstance(claim.checked_as, str | None):
            raise self._error(f"the claim {shorten(words)!r}", "its checked_as is not a string.")
        checked_as = None if claim.checked_as is None or claim.checked_as == words else str(claim.checked_as)
        start = self._claim_start(words, claim.start, claim.end)
        if start is not None:
            self._reached = start + len(words)
        return CheckedClaim(words, claim.score, tuple(map(self._quote, claim.evidence)), start, checked_as)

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

    def _quote(self, item: Any) -> Quote:
        key = () if isinstance(item, str) else tuple(item)
        if key not in self._quotes:
            if len(key) not in (2, 3):
                raise self._error(
                    f"{shorten(repr(item))} as evidence", "that is not (document, words) or (document, words, start)."
                )
            self._quotes[key] = self._new_quote(*key)
        return self._quotes[key]

    def _new_quote(self, document: Any, words: str, start: Any = None) -> Quote:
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
        return Quote(int(document), str(words), int(start))


def _is_place(value: Any) -> bool:
    return isinstance(value, int | Integral) and int(value) >= 0


def _stands_at(words: str, string: str, start: Any) -> bool:
    return _is_place(start) and string.startswith(words, start)


def every_claim(by_pair: Sequence[PairClaims]) -> list[CheckedClaim]:
    return [claim for of_pair in by_pair for claim in of_pair.claims]


def pair_rows(by_pair: Sequence[PairClaims]) -> Ints:
    """For each claim of `every_claim`, the row of its pair."""
    return np.repeat(np.arange(len(by_pair)), [len(of_pair.claims) for of_pair in by_pair])


def claim_scores(part: Part, claims: Sequence[CheckedClaim], columns: Sequence[str], pairs: Pairs) -> Features:
    """A row for each claim, with some of the scorer's columns. `pairs` has each claim's pair."""
    values = as_numbers([_claim_row(part, claim, columns) for claim in claims], part)
    if values.ndim != 2:
        raise PluginError(f"{part} must give each Claim one number for a column.")
    check_finite(values, part, pairs)
    return Features(rounded(values), columns)


def _claim_row(part: Part, claim: CheckedClaim, columns: Sequence[str]) -> list[Any]:
    named = claim.score if isinstance(claim.score, Mapping) else {"": claim.score}
    if named.keys() >= set(columns):
        return [named[name] for name in columns]
    if len(named) == len(columns) == 1:
        return list(named.values())
    wanted = "one score" if len(columns) == 1 else f"a score for each of {listing(columns)}"
    raise PluginError(f"{part} must give each Claim {wanted}, as it gives a pair.")
