"""Applying measures to a batch: to whole sentences, or to each pair's best window."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rteframe import InputError, Pairs
from rteframe_builtin.arrays import Floats, Ints, chunks, run_starts, spans
from rteframe_builtin.scorers.measures.windows import Windows

# Edit distances cost the product of the strings' lengths; a pair at this limit takes some seconds.
MOST_COMPARISONS = 10**11
_CHARACTERS_AT_ONCE = 400_000
_PAIR_OVERHEAD = 200
_WINDOWS_PER_STRETCH = 1_000


class Measure:
    """A similarity of each window to its pair's shorter side. By itself it is a scorer of whole sentences."""

    def of(self, windows: Windows) -> Floats:
        raise NotImplementedError

    def score(self, pairs: Pairs) -> Floats:
        return apply([self], pairs, slide=False)[:, 0]


def _best_of_each_pair(values: Floats, pair: Ints) -> Floats:
    """The first window with the highest sum. Rounding keeps float noise from breaking a tie."""
    sums = np.round(values.sum(axis=1), 12)
    highest = np.maximum.reduceat(sums, run_starts(pair))
    best = np.flatnonzero(sums == highest[pair])
    chosen: Floats = values[best[run_starts(pair[best])]]
    return chosen


def _stretches(sizes: Ints, widths: Ints) -> tuple[Ints, Ints, Ints]:
    """Overlapping stretches that hold each window once, so that a long text's arrays stay as small as a short one's.

    Returns each stretch's pair, start and end.
    """
    steps = np.maximum(widths, _WINDOWS_PER_STRETCH)
    pair, number = spans(np.zeros_like(sizes), (sizes - widths) // steps + 1)
    starts = number * steps[pair]
    return pair, starts, np.minimum(starts + (steps + widths - 1)[pair], sizes[pair])


class _Comparisons(NamedTuple):
    """The pairs of a batch that have tokens on both sides."""

    # For each distinct sentence: its tokens, their number, and its length when each token is followed by a space.
    terms: Sequence[Sequence[str]]
    sizes: Ints
    characters: Ints
    # For each pair: its row in the batch, and the sentences that are its longer and its shorter side.
    rows: Ints
    longer: Ints
    shorter: Ints
    slide: bool

    @classmethod
    def of(cls, pairs: Pairs, slide: bool) -> "_Comparisons":
        sentences, texts, hypotheses = pairs.distinct()
        terms = [tuple(filter(None, each)) if "" in each else each for each in sentences.terms]
        sizes = np.array(list(map(len, terms)))
        characters = np.array([sum(map(len, each)) for each in terms]) + sizes
        rows = np.flatnonzero((sizes[texts] > 0) & (sizes[hypotheses] > 0))
        swap = sizes[hypotheses] > sizes[texts]
        longer = np.where(swap, hypotheses, texts)[rows]
        shorter = np.where(swap, texts, hypotheses)[rows]
        return cls(terms, sizes, characters, rows, longer, shorter, slide)

    def window_characters(self) -> Ints:
        """For each pair, a bound on the characters of all its windows together."""
        if not self.slide:
            return self.characters[self.longer]
        widths = self.sizes[self.shorter]
        windows_per_token = np.minimum(widths, self.sizes[self.longer] - widths + 1)
        return self.characters[self.longer] * windows_per_token

    def check_cost(self, pairs: Pairs) -> None:
        costs = self.window_characters() * self.characters[self.shorter].astype(float)
        too_long = np.flatnonzero(costs > MOST_COMPARISONS)
        if len(too_long):
            first = too_long[0]
            raise InputError(
                f"pair {pairs.ids[self.rows[first]]!r} is too long for the string measures: "
                f"{self.sizes[self.longer[first]]:,} tokens against {self.sizes[self.shorter[first]]:,} need over "
                f"{MOST_COMPARISONS:.0e} character comparisons, which is the limit. "
                "Split its text, or use a scorer such as subvcos."
            )

    def in_chunks(self) -> Iterator[tuple[Ints, Windows]]:
        """A few stretches at a time: the pair that each belongs to, and their windows."""
        lengths = self.sizes[self.longer]
        pair, starts, ends = _stretches(lengths, self.sizes[self.shorter] if self.slide else lengths)
        longer, shorter = self.longer[pair], self.shorter[pair]
        own_characters = self.window_characters()[pair] * (ends - starts) // lengths[pair]
        for chunk in chunks(own_characters + self.characters[shorter] + _PAIR_OVERHEAD, _CHARACTERS_AT_ONCE):
            bounds = zip(longer[chunk].tolist(), starts[chunk].tolist(), ends[chunk].tolist(), strict=True)
            stretches = [self.terms[sentence][start:end] for sentence, start, end in bounds]
            others = [self.terms[sentence] for sentence in shorter[chunk].tolist()]
            yield pair[chunk], Windows(stretches, others, self.slide)


def apply(measures: Sequence[Measure], pairs: Pairs, slide: bool) -> Floats:
    """A row for each pair and a column for each measure. With `slide`, they are those of the pair's best window."""
    comparisons = _Comparisons.of(pairs, slide)
    comparisons.check_cost(pairs)
    scores = np.zeros((len(pairs), len(measures)))
    if not len(comparisons.rows):
        return scores
    owners, best = [], []
    for pair, windows in comparisons.in_chunks():
        values = np.column_stack([measure.of(windows) for measure in measures])
        owners.append(pair)
        best.append(_best_of_each_pair(values, windows.pair) if slide else values)
    scores[comparisons.rows] = _best_of_each_pair(np.concatenate(best), np.concatenate(owners))
    return scores
