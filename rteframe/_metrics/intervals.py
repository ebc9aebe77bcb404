"""95% intervals that hold on few pairs, on few clusters, and near a metric's bounds.

The percentiles of a bootstrap do not: it never draws a kind of error that the sample happens to lack. So the
bootstrap gives only the variance here, and each interval allows for a cluster that is unlike those seen.
"""

import math
from typing import NamedTuple

from rteframe._metrics.significance import LEVEL, TOLERANCE, Interval, exact_interval


class Sample(NamedTuple):
    clusters: int
    pairs: int
    # The clusters that the metric rests on, such as those with an entailed pair for recall.
    trials: int

    @property
    def pairs_per_cluster(self) -> float:
        return self.pairs / self.clusters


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
    lowest, width = bounds[0], bounds[1] - bounds[0]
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
    margin = _critical_values(sample)[1] * math.sqrt(variance + added)
    return max(difference - margin, -width), min(difference + margin, width)


def agreeing_with_test(interval: Interval, difference: float, p_value: float) -> Interval:
    """The interval of a difference, which leaves out 0 exactly where the test is significant.

    Where the two disagree, the end nearer to 0 becomes Miettinen's test-based limit, difference * (1 - 1.96 / z),
    where z is the normal score of the p-value.
    """
    from scipy.special import ndtri

    low, high = interval
    if (p_value < LEVEL) != (low <= 0 <= high):
        return interval
    if difference < 0:
        low, high = agreeing_with_test((-high, -low), -difference, p_value)
        return -high, -low
    score = max(float(-ndtri(p_value / 2)), TOLERANCE)
    return max(difference * (1 + float(ndtri(LEVEL / 2)) / score), -high), high
