"""Whether labels were picked at random within the flagged answers, and within the passed ones.

Only such labels give the corrected rate. Each test here counts units and not answers, as people who pick questions at
random label all the answers to each. Together they turn down about 1% of label sets that are random.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from rteframe._base.arrays import Bools, Floats, Ints, compact

_LEVEL = 0.002
# The test of a column needs so many labels to be expected in a slice.
_EXPECTED_LABELS = 5


def objection(
    picked: Bools, scores: Floats, places: Ints, units: Ints, slices: Mapping[str, Sequence[Bools]]
) -> str | None:
    """What shows that the picked answers of one stratum are no random sample of it; None if nothing does.

    `places` has each answer's place in the page's sample.
    """
    if picked.all() or not picked.any():
        return None
    _, units = compact(units)
    # The page's labels, copied into the log. Under another checker's verdicts they favour what the first one flagged.
    if _two_sided(min(_rank_shift(picked, places, units), 0)) < _LEVEL:
        return "follow the page's sample with gaps, as after a change of checker"
    if _run_p_value(picked, scores, units) < _LEVEL:
        return "were picked worst first"
    shift = _rank_shift(picked, scores, units)
    if _two_sided(shift) < _LEVEL:
        return "were picked worst first" if shift < 0 else "were picked best first"
    for column, rows_of_slices in slices.items():
        expected = [rows for rows in rows_of_slices if _can_be_tested(picked, rows)]
        if any(_two_sided(_shift(picked, rows.astype(float), units)) * len(expected) < _LEVEL for rows in expected):
            return f"are spread unevenly over {column}"
    return None


def _can_be_tested(picked: Bools, rows: Bools) -> bool:
    return bool(picked.mean() * min(rows.sum(), (~rows).sum()) >= _EXPECTED_LABELS)


def _run_p_value(picked: Bools, scores: Floats, units: Ints) -> float:
    """The chance that so many of the lowest scores all have labels. It sees a few worst ones among random labels."""
    lowest = scores < scores[~picked].min()
    share_of_units = len(np.unique(units[picked])) / (units.max() + 1)
    return float(share_of_units ** len(np.unique(units[lowest])))


def _rank_shift(picked: Bools, scores: Floats | Ints, units: Ints) -> float:
    """Wilcoxon's rank-sum statistic as a normal score. It is negative where the picked answers score lower."""
    _, places, ties = np.unique(scores, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(ties) - ties / 2)[places]
    return _shift(picked, ranks, units)


def _shift(picked: Bools, values: Floats, units: Ints) -> float:
    """How many standard errors the picked answers' mean lies above that of all."""
    centred = values - values.mean()
    share = float(picked.mean())
    # Labels may have been drawn an answer at a time or a unit at a time, so the larger variance counts.
    squares = max(
        np.square(centred).sum(), np.square(np.bincount(units, centred)).sum() * _drawn_together(picked, units)
    )
    if not squares:
        return 0.0
    return float(centred[picked].sum() / np.sqrt(share * (1 - share) * squares))


def _drawn_together(picked: Bools, units: Ints) -> float:
    """The chance that an answer was picked, given that another of its unit was."""
    sizes, labels = np.bincount(units), np.bincount(units, picked)
    mates = (labels * (sizes - 1)).sum()
    return float((labels * (labels - 1)).sum() / mates) if mates else 0.0


def _two_sided(score: float) -> float:
    from scipy.special import ndtr

    return 2 * float(ndtr(-abs(score)))
