"""95% intervals that hold on few pairs, on few clusters, and near a metric's bounds.

The percentiles of a bootstrap do not: it never draws a kind of error that the sample happens to lack. So the
bootstrap gives only the variance here, and each interval allows for a cluster that is unlike those seen.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from rteframe._base.arrays import Floats
from rteframe._metrics.resampling import TOLERANCE
from rteframe._metrics.significance import LEVEL

Interval: TypeAlias = tuple[float, float]


class Sample(NamedTuple):
    clusters: int
    pairs: int
    # The clusters that the metric rests on, such as those with an entailed pair for recall.
    trials: int

    @property
    def pairs_per_cluster(self) -> float:
        return self.pairs / self.clusters


def exact_interval(successes: float, trials: float) -> Interval:
    """Clopper and Pearson's interval for a proportion."""
    from scipy.special import betaincinv

    low = betaincinv(successes, trials - successes + 1, LEVEL / 2) if successes else 0.0
    high = betaincinv(successes + 1, trials - successes, 1 - LEVEL / 2) if successes < trials else 1.0
    return float(low), float(high)


def unanimous_interval(value: float, bounds: Interval, clusters: int) -> Interval:
    """Where all clusters give one value, as large a share as the exact interval allows could lie at either bound."""
    _, unseen = exact_interval(0, clusters)
    return value + unseen * (bounds[0] - value), value + unseen * (bounds[1] - value)


def percentile_interval(value: float, draws: Floats, clusters: int) -> Interval | None:
    """For a metric without bounds: the middle 95% of the draws that are defined. None where that has no width."""
    from scipy.special import ndtr, stdtrit

    defined = draws[~np.isnan(draws)]
    if len(defined) == 0:
        return None
    # Plain percentiles are too narrow on few clusters; this widens them as Student's t would.
    tail = ndtr(stdtrit(clusters - 1, LEVEL / 2) * (clusters / (clusters - 1)) ** 0.5)
    low, high = np.quantile(defined, [tail, 1 - tail]).tolist()
    if high - low <= TOLERANCE:
        return None
    # The draws of a biased metric can all lie to one side of its value.
    return min(low, value), max(high, value)


def _critical_values(sample: Sample) -> tuple[float, float]:
    """The normal one, and Student's for a variance that is estimated from this sample."""
    from scipy.special import ndtri, stdtrit

    return float(ndtri(1 - LEVEL / 2)), float(stdtrit(sample.clusters - 1, 1 - LEVEL / 2))


def bounded_interval(value: float, variance: float, bounds: Interval, sample: Sample) -> Interval:
    """Clopper and Pearson's interval at an effective sample size, after Korn and Graubard (1998).

    The value is read as a share p of the way between its bounds, and 1 / size = variance / (p (1 - p)). Only clusters
    with the rarer outcome tell how alike a cluster's pairs are. So 1 / size is a mean over those, and over one more
    for which a cluster's pairs are all alike: 1 / trials. Where every cluster agrees, that one alone is left.
    """
    lowest, highest = bounds
    width = highest - lowest
    share = min(max((value - lowest) / width, 0.0), 1.0)
    trials = max(sample.trials, 1)
    telling = trials * min(1.0, sample.pairs_per_cluster * min(share, 1 - share))
    estimated = variance / width**2 / max(share * (1 - share), TOLERANCE)
    if sample.clusters < sample.pairs:
        normal, student = _critical_values(sample)
        estimated *= (student / normal) ** 2
    size = (telling + 1) / (telling * estimated + 1 / trials)
    low, high = exact_interval(share * size, size)
    return min(value, lowest + width * low), max(value, lowest + width * high)


def difference_interval(difference: float, variance: float, width: float, sample: Sample, differing: int) -> Interval:
    """Student's interval, with a cluster added in favour of each system, after Bonett and Price (2012).

    `width` is that of the metric's bounds. The added clusters weigh less the more clusters the systems are seen to
    be `differing` on, but never less than a pair in a cluster of that size would.
    """
    added = 2 * (width / max(sample.trials, 1)) ** 2 / min(differing + 1, sample.pairs_per_cluster)
    _, student = _critical_values(sample)
    margin = student * math.sqrt(variance + added)
    return max(difference - margin, -width), min(difference + margin, width)


def agreeing_with_test(interval: Interval, difference: float, p_value: float) -> Interval:
    """The interval of a difference, which leaves out 0 exactly where the test is significant.

    Where the two disagree, the end nearer to 0 becomes Miettinen's test-based limit, difference * (1 - 1.96 / z),
    where z is the normal score of the p-value.
    """
    from scipy.special import ndtri

    low, high = interval
    is_significant = p_value < LEVEL
    leaves_out_zero = low > 0 or high < 0
    if is_significant == leaves_out_zero:
        return interval
    if difference < 0:
        low, high = agreeing_with_test((-high, -low), -difference, p_value)
        return -high, -low
    score = max(float(-ndtri(p_value / 2)), TOLERANCE)
    limit = difference * (1 + float(ndtri(LEVEL / 2)) / score)
    return max(limit, -high), high
