"""Many comparisons laid end to end: each pair's shorter side against windows of its longer side."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from rteframe_builtin.arrays import Ints, spans
from rteframe_builtin.scorers.measures.sliding import Sliding


class Spelt(NamedTuple):
    """Tokens written out as one string, and where in it some stretches of them start and end."""

    string: str
    starts: Ints
    ends: Ints

    def pieces(self) -> list[str]:
        string = self.string
        return [string[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]


class Windows:
    """The windows of many pairs, none of which has an empty side.

    Without `slide`, a pair's one window is the whole of its longer side.
    Each public array has an entry for each window.
    """

    def __init__(self, longer: Sequence[Sequence[str]], shorter: Sequence[Sequence[str]], slide: bool) -> None:
        sides = [*longer, *shorter]
        flat = list(chain.from_iterable(sides))
        number_of = {token: number for number, token in enumerate(dict.fromkeys(flat))}
        self._vocabulary = list(number_of)
        self._tokens = np.fromiter(map(number_of.__getitem__, flat), dtype=np.int64, count=len(flat))
        sizes = np.array(list(map(len, sides)))
        self._long_sizes, self._short_sizes = np.split(sizes, 2)
        long_starts, self._short_starts = np.split(np.cumsum(sizes) - sizes, 2)
        self._widths = self._short_sizes if slide else self._long_sizes
        self.pair, self._starts = spans(long_starts, self._long_sizes - self._widths + 1)
        self.size = self._widths[self.pair]
        self.other_size = self._short_sizes[self.pair]

    def spell(self, spelling: Callable[[int, str], str], separator: str) -> tuple[Spelt, Spelt]:
        """The windows, and each pair's shorter side, with each token spelt from its number and itself."""
        spelt = np.array([spelling(number, token) for number, token in enumerate(self._vocabulary)], dtype=object)
        lengths = np.array(list(map(len, spelt))) + len(separator)
        offsets = np.concatenate([[0], np.cumsum(lengths[self._tokens])])
        string = separator.join(spelt[self._tokens].tolist())

        def stretches(starts: Ints, sizes: Ints) -> Spelt:
            return Spelt(string, offsets[starts], offsets[starts + sizes] - len(separator))

        return stretches(self._starts, self.size), stretches(self._short_starts, self._short_sizes)

    def each(self, of_pairs: list[str]) -> list[str]:
        """Each pair's value, repeated for each of its windows."""
        return list(map(of_pairs.__getitem__, self.pair.tolist()))

    @cached_property
    def characters(self) -> tuple[Spelt, Spelt]:
        return self.spell(lambda _, token: token, " ")

    @cached_property
    def strings(self) -> tuple[list[str], list[str]]:
        windows, others = self.characters
        return windows.pieces(), self.each(others.pieces())

    @cached_property
    def token_strings(self) -> tuple[list[str], list[str]]:
        """Strings with one character for each token."""
        windows, others = self.spell(lambda number, _: chr(number), "")
        return windows.pieces(), self.each(others.pieces())

    @cached_property
    def _keys(self) -> list[Ints]:
        """The longer sides' tokens and the shorter sides', numbered so that no two pairs share one."""
        pairs = np.tile(np.arange(len(self._widths)), 2)
        owner = np.repeat(pairs, np.concatenate([self._long_sizes, self._short_sizes]))
        return np.split(owner * len(self._vocabulary) + self._tokens, self._short_starts[:1])

    @cached_property
    def _counts(self) -> Sliding:
        longer, shorter = self._keys
        return Sliding(longer, shorter, self._starts, self._starts + self.size)

    @cached_property
    def _other_counts(self) -> tuple[Ints, Ints]:
        """For each distinct token of each shorter side, its pair and its count."""
        keys, counts = np.unique(self._keys[1], return_counts=True)
        return keys // len(self._vocabulary), counts

    @cached_property
    def common(self) -> Ints:
        """The size of the intersection of the two sets."""
        return self._counts.clipped(np.minimum(self._counts.in_others, 1))

    @cached_property
    def distinct(self) -> Ints:
        """The size of the window's set of tokens."""
        return self._counts.clipped(np.ones_like(self._counts.in_others))

    @cached_property
    def other_distinct(self) -> Ints:
        return np.bincount(self._other_counts[0])[self.pair]

    @property
    def l1(self) -> Ints:
        """The L1 distance of the two count vectors."""
        distance: Ints = self.size + self.other_size - 2 * self._counts.clipped(self._counts.in_others)
        return distance

    @property
    def l2_squared(self) -> Ints:
        """The squared L2 distance of the two count vectors."""
        pair, counts = self._other_counts
        other_square = np.bincount(pair, counts**2).astype(np.int64)[self.pair]
        square = self._counts.square(np.repeat(self._widths, self._long_sizes))
        return square - 2 * self._counts.dot() + other_square
