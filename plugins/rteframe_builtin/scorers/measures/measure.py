"""Applying measures to a batch: to whole sentences, or to each pair's best window."""

from collections.abc import Sequence

import numpy as np

from rteframe import InputError, Pairs
from rteframe_builtin.arrays import Floats, Ints, chunks, spans
from rteframe_builtin.scorers.measures.windows import Windows

# Edit distances cost the product of the strings' lengths; a pair at this limit takes some seconds.
MOST_COMPARISONS = 10**11
_CHARACTERS_AT_ONCE = 400_000
_PAIR_OVERHEAD = 200
_WINDOWS_A_PIECE = 1_000


class Measure:
    def of(self, windows: Windows) -> Floats:
        raise NotImplementedError

    def score(self, pairs: Pairs) -> Floats:
        return apply([self], pairs, slide=False)[:, 0]


def _best_of_each_pair(values: Floats, pair: Ints) -> Floats:
    """The first window with the highest sum. Rounding keeps float noise from breaking a tie."""
    sums = np.round(values.sum(axis=1), 12)
    highest = np.maximum.reduceat(sums, np.flatnonzero(np.diff(pair, prepend=-1)))
    best = np.flatnonzero(sums == highest[pair])
    chosen: Floats = values[best[np.flatnonzero(np.diff(pair[best], prepend=-1))]]
    return chosen


def _pieces(sizes: Ints, widths: Ints) -> tuple[Ints, Ints, Ints]:
    """Overlapping stretches that hold each window once, so that a long text's arrays stay as small as a short one's.

    Gives each one's pair, start and end.
    """
    steps = np.maximum(widths, _WINDOWS_A_PIECE)
    pair, number = spans(np.zeros_like(sizes), (sizes - widths) // steps + 1)
    starts = number * steps[pair]
    return pair, starts, np.minimum(starts + (steps + widths - 1)[pair], sizes[pair])


def apply(measures: Sequence[Measure], pairs: Pairs, slide: bool) -> Floats:
    """A row a pair and a column a measure."""
    sentences, texts, hypotheses = pairs.distinct()
    terms = [tuple(filter(None, each)) if "" in each else each for each in sentences.terms]
    sizes = np.array(list(map(len, terms)))
    characters = np.array([sum(map(len, each)) for each in terms]) + sizes
    swap = sizes[hypotheses] > sizes[texts]
    rows = np.flatnonzero((sizes[texts] > 0) & (sizes[hypotheses] > 0))
    longer, shorter = np.where(swap, hypotheses, texts)[rows], np.where(swap, texts, hypotheses)[rows]
    # The characters of all of a pair's windows: a token is in at most this many of them.
    copies = np.minimum(sizes[shorter], sizes[longer] - sizes[shorter] + 1) if slide else 1
    written = characters[longer] * copies
    if len(too_long := np.flatnonzero(written * characters[shorter].astype(float) > MOST_COMPARISONS)):
        first = too_long[0]
        raise InputError(
            f"pair {pairs.ids[rows[first]]!r} is too long for the string measures: {sizes[longer[first]]:,} tokens "
            f"against {sizes[shorter[first]]:,} need over {MOST_COMPARISONS:.0e} character comparisons, "
            "which is the limit. Split its text, or use a scorer such as subvcos."
        )
    scores = np.zeros((len(pairs), len(measures)))
    if not len(rows):
        return scores
    pair, starts, ends = _pieces(sizes[longer], sizes[shorter if slide else longer])
    costs = written[pair] * (ends - starts) // sizes[longer][pair] + characters[shorter][pair] + _PAIR_OVERHEAD
    best = []
    for chunk in chunks(costs, _CHARACTERS_AT_ONCE):
        stretches = zip(longer[pair[chunk]].tolist(), starts[chunk].tolist(), ends[chunk].tolist(), strict=True)
        others = [terms[row] for row in shorter[pair[chunk]].tolist()]
        windows = Windows([terms[row][start:end] for row, start, end in stretches], others, slide)
        values = np.column_stack([measure.of(windows) for measure in measures])
        best.append(_best_of_each_pair(values, windows.pair) if slide else values)
    scores[rows] = _best_of_each_pair(np.concatenate(best), pair)
    return scores
