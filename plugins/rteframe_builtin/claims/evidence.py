"""Picking the few pieces of a text that between them cover a claim.

A claim's term weighs ln(1 + N / d), where d of the text's N pieces have it. The first pick holds the most weight, with
half of what its section holds added. Each later pick must add a term, and what is covered counts 0.3 times. A pick from
another section must add two terms that the sections so far lack: one is too often a rival's name or figure.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set

import numpy as np

from rteframe_builtin.arrays import Bools, Floats, Ints
from rteframe_builtin.claims.sources import Piece

_DISCOUNT = 0.3
_SECTION_SHARE = 0.5
_TERMS_TO_JOIN = 2
# In characters for each of the k picks: the length to which short evidence is filled, and at which picking stops.
_ENOUGH = 40
_MOST = 70


class _Matches:
    """Which pieces have which of a claim's terms, as two arrays with an entry for each match."""

    def __init__(self, having: Sequence[Ints], is_allowed: Bools) -> None:
        sizes = np.array([len(places) for places in having], dtype=np.int64)
        piece = np.concatenate([np.empty(0, np.int64), *having])
        term = np.repeat(np.arange(len(having)), sizes)
        self.piece, self.term = piece[is_allowed[piece]], term[is_allowed[piece]]
        self._count = len(is_allowed)
        self.weights: Floats = np.log1p(self._count / sizes)

    def held(self, weights: Floats | Bools) -> Floats:
        """The sum, for each piece, of the weights of its terms."""
        return np.bincount(self.piece, weights[self.term], self._count).astype(float).round(9)

    def missing_from(self, pieces: Bools) -> Bools:
        """For each term, whether none of these pieces has it."""
        is_missing: Bools = np.bincount(self.term, pieces[self.piece], len(self.weights)) == 0
        return is_missing


class Picker:
    """One text's pieces, by their terms. A piece also has the terms of its context."""

    def __init__(self, pieces: Sequence[Piece], terms: Sequence[Set[str]]) -> None:
        self._pieces = pieces
        self._sections = np.array([piece.section for piece in pieces], dtype=np.int64)
        self._having: dict[str, list[int]] = defaultdict(list)
        for place, piece in enumerate(pieces):
            for term in set().union(terms[place], *(terms[other] for other in piece.context)):
                self._having[term].append(place)

    def with_context(self, picks: Iterable[int]) -> list[int]:
        """The picks, and after them the pieces that they must be read with."""
        picks = list(picks)
        return list(dict.fromkeys(picks + [other for place in picks for other in self._pieces[place].context]))

    def pick(self, claim: Set[str], k: int, barred: Set[int] = frozenset()) -> list[int]:
        """The places of at most k pieces, best first, from sections that are not barred. Ties go to the earliest."""
        if not self._pieces:
            return []
        having = [np.array(self._having[term]) for term in sorted(claim) if term in self._having]
        is_allowed = ~np.isin(self._sections, list(barred)) if barred else np.ones(len(self._pieces), bool)
        matches = _Matches(having, is_allowed)
        held = matches.held(matches.weights)
        with_section = (held + _SECTION_SHARE * self._held_by_section(matches)).round(9)
        picks = [int(np.where(is_allowed, with_section, -1).argmax())]
        self._cover(picks, matches, k)
        # With no term to go by, any section may be the right one.
        candidates = self._in_sections_of(picks) if having else is_allowed
        self._fill(picks, held, candidates, k)
        return picks

    def _held_by_section(self, matches: _Matches) -> Floats:
        """For each piece, the weight of the terms that its section has."""
        terms = max(len(matches.weights), 1)
        section, term = np.divmod(np.unique(self._sections[matches.piece] * terms + matches.term), terms)
        sums = np.bincount(section, matches.weights[term], self._sections.max() + 1)
        return sums[self._sections].astype(float)

    def _in_sections_of(self, picks: list[int]) -> Bools:
        is_open = np.zeros(self._sections.max() + 1, bool)
        is_open[self._sections[picks]] = True
        return is_open[self._sections]

    def _length(self, picks: list[int]) -> int:
        return sum(len(self._pieces[place].words) for place in self.with_context(picks))

    def _cover(self, picks: list[int], matches: _Matches, k: int) -> None:
        is_picked = np.zeros(len(self._pieces), bool)
        while len(picks) < k and self._length(picks) < _MOST * k:
            is_picked[picks] = True
            is_open = self._in_sections_of(picks)
            uncovered = matches.missing_from(is_picked)
            may_join = matches.held(matches.missing_from(is_open)) >= _TERMS_TO_JOIN
            allowed = (is_open & (matches.held(uncovered) > 0)) | may_join
            if not allowed.any():
                return
            gain = matches.held(np.where(uncovered, 1, _DISCOUNT) * matches.weights)
            picks.append(int(np.where(allowed, gain, -1).argmax()))

    def _fill(self, picks: list[int], held: Floats, candidates: Bools, k: int) -> None:
        """Add to short evidence, since a paraphrase shares few terms with what supports it. Neighbours break ties."""
        places = np.flatnonzero(candidates)
        order = places[np.lexsort([np.abs(places - picks[0]), -held[places]])]
        for place in order[: 2 * k].tolist():
            if len(picks) >= k or self._length(picks) >= _ENOUGH * k:
                return
            said = {self._pieces[other].words for other in self.with_context(picks)}
            if self._pieces[place].words not in said and self._length([*picks, place]) <= _MOST * k:
                picks.append(place)
