"""Intervals and paired tests, from sums with a row for each independent unit: a pair, or a topic.

Units with equal counts are drawn together, so the cost does not grow with the number of pairs.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from rteframe._base.arrays import Floats, Ints
from rteframe._data.layout import Task
from rteframe._metrics.metrics import SUMMED, Ratio

LEVEL = 0.05
DRAWS = 10_000
_SEED = 0
_CELLS_AT_ONCE = 2_000_000
_ENUMERATED_UNITS = 13
_TOLERANCE = 1e-12


def _blocks(kinds: int) -> Iterator[int]:
    size = max(1, _CELLS_AT_ONCE // kinds)
    return (min(size, DRAWS - start) for start in range(0, DRAWS, size))


def _bootstrap(counts: Ints, statistic: Callable[[Floats], Any]) -> tuple[float, float] | None:
    from scipy.special import ndtr, stdtrit

    if (units := len(counts)) < 2:
        return None
    kinds, sizes = np.unique(counts, axis=0, return_counts=True)
    random = np.random.default_rng(_SEED)
    weights = (random.multinomial(units, sizes / units, block) for block in _blocks(len(kinds)))
    values = np.concatenate([statistic(block @ kinds.astype(float)) for block in weights])
    # Plain percentiles are too narrow on few topics; this widens them as Student's t would.
    tail = ndtr(stdtrit(units - 1, LEVEL / 2) * (units / (units - 1)) ** 0.5)
    low, high = np.quantile(values, [tail, 1 - tail])
    return float(low), float(high)


def exact_interval(successes: int, trials: int) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval for a proportion."""
    from scipy.special import betaincinv

    low = betaincinv(successes, trials - successes + 1, LEVEL / 2) if successes else 0.0
    high = betaincinv(successes + 1, trials - successes, 1 - LEVEL / 2) if successes < trials else 1.0
    return float(low), float(high)


def interval(metric: Ratio, counts: Ints) -> tuple[float, float] | None:
    """A 95% bootstrap interval; None where there is only one unit."""
    return _bootstrap(counts, metric.value)


def _difference(metric: Ratio, first: Any, second: Any) -> Any:
    return metric.value(first) - metric.value(second)


def difference_interval(metric: Ratio, first: Ints, second: Ints) -> tuple[float, float] | None:
    return _bootstrap(np.hstack([first, second]), lambda drawn: _difference(metric, *np.hsplit(drawn, 2)))


def _exact_sign_flip(gains: Ints) -> float:
    """The chance of so large a sum where each gain has a random sign. For gains of 1 this is McNemar's exact test."""
    from scipy.special import bdtr, gammaln

    # The chance of each total of the larger gains that come out positive.
    chances, sizes = np.ones(1), np.abs(gains)
    for size, count in zip(*np.unique(sizes[sizes > 1], return_counts=True), strict=True):
        ways, up = np.zeros(size * count + 1), np.arange(count + 1)
        ways[::size] = np.exp(gammaln(count + 1) - gammaln(up + 1) - gammaln(count - up + 1) - count * np.log(2))
        chances = np.convolve(chances, ways)
    room, ones = min(gains[gains > 0].sum(), -gains[gains < 0].sum()) - np.arange(len(chances)), (sizes == 1).sum()
    return min(1.0, 2 * float(chances[room >= 0] @ bdtr(np.minimum(room[room >= 0], ones), ones, 0.5)))


def paired_p_value(metric: Ratio, first: Ints, second: Ints, task: Task = "pairs") -> float:
    """Two-sided: how often swapping the systems' answers, unit by unit, gives a difference this large."""
    gaps = (second - first)[(first != second).any(axis=1)]
    if not len(gaps):
        return 1.0
    if metric is SUMMED["accuracy"] and task == "pairs":
        return _exact_sign_flip(gaps[:, 0] + gaps[:, 3])
    totals = first.sum(axis=0), second.sum(axis=0)
    observed = abs(_difference(metric, *totals)) - _TOLERANCE

    def as_large(moved: Any) -> int:
        return int((np.abs(_difference(metric, totals[0] + moved, totals[1] - moved)) >= observed).sum())

    if len(gaps) <= _ENUMERATED_UNITS:
        swaps = (np.arange(2 ** len(gaps))[:, None] >> np.arange(len(gaps))) & 1
        return as_large(swaps @ gaps) / len(swaps)
    kinds, sizes = np.unique(gaps, axis=0, return_counts=True)
    random = np.random.default_rng(_SEED)
    draws = (random.binomial(sizes, 0.5, (block, len(kinds))) for block in _blocks(len(kinds)))
    return (1 + sum(as_large(swapped @ kinds.astype(float)) for swapped in draws)) / (1 + DRAWS)


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, corrected for being tested together."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(1.0, value) for value in corrected.tolist()]
