"""The flagged rate and the corrected rate of a log, with their 95% intervals.

The corrected rate is that of stratified prediction-powered inference. It is the sum, over flagged and passed answers,
of the stratum's share of the log times the share of its labelled answers that are unsupported. The interval draws the
shares from a Dirichlet, and each stratum's rate from Jeffreys' Beta posterior. Where answers come in units, every
count is first divided by the design effect.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from attrs import evolve, fields, frozen

from rteframe._base.arrays import Bools, Floats, Ints, compact
from rteframe._metrics.intervals import Interval, Sample, bounded_interval, exact_interval
from rteframe._metrics.resampling import TOLERANCE
from rteframe._metrics.significance import LEVEL

# No label may stand for more than one in so many answers, or changing it would move the rate too far.
FEWEST_LABELS = 10
_DRAWS = 20_000
_JEFFREYS = 0.5


@frozen(eq=False)
class Observations:
    """What the rates are worked out from. Each array has a row for each scored answer."""

    flagged: Bools
    # Whether an answer has a label that the corrected rate may use, and whether that label is "unsupported".
    labelled: Bools
    unsupported: Bools
    # Labelled answers that the checker was tuned on. They stand only for themselves, as its verdicts flatter it there.
    tuned_on: Bools
    units: Ints
    weights: Floats

    def __len__(self) -> int:
        return len(self.flagged)

    def __getitem__(self, rows: Bools | Ints) -> Observations:
        return evolve(self, **{field.name: getattr(self, field.name)[rows] for field in fields(Observations)})

    def strata(self) -> dict[str, Bools]:
        """The rows of each stratum that has any."""
        rows = {
            "flagged": self.flagged & ~self.tuned_on,
            "passed": ~self.flagged & ~self.tuned_on,
            "tuned on": self.tuned_on,
        }
        return {name: own for name, own in rows.items() if own.any()}

    def short_of_labels(self) -> list[str]:
        """The strata that have too few labels for a corrected rate."""
        return [
            name
            for name, rows in self.strata().items()
            if self.labelled[rows].sum() < min(FEWEST_LABELS * rows.mean(), rows.sum())
        ]


class Rate(NamedTuple):
    value: float
    interval: Interval
    # Each answer's part in the estimate's error, by linearisation. Summed over units, these give variances.
    influence: Floats
    # For a corrected rate, the most that changing one label would move it.
    step: float = 0.0


class Checker(NamedTuple):
    """The shares of unsupported and of supported answers that are flagged. None where there is no such answer."""

    caught: float | None
    false_alarms: float | None


def flagged_rate(answers: Observations) -> Rate | None:
    if not len(answers):
        return None
    value = float(np.average(answers.flagged, weights=answers.weights))
    influence = answers.weights * (answers.flagged - value) / answers.weights.sum()
    _, units = compact(answers.units)
    count = int(units.max()) + 1
    if count == 1:
        return Rate(value, exact_interval(value, 1), influence)
    variance = float(np.square(np.bincount(units, influence)).sum()) * count / (count - 1)
    return Rate(value, bounded_interval(value, variance, (0, 1), Sample(count, len(answers), count)), influence)


def unsupported_rate(answers: Observations) -> Rate | None:
    """None where a stratum has too few labels."""
    if not len(answers) or answers.short_of_labels():
        return None
    strata = list(answers.strata().values())
    weights = answers.weights / answers.weights.sum()
    shares = np.array([weights[rows].sum() for rows in strata])
    rates = np.array([_labelled_rate(answers[rows]) for rows in strata])
    value = min(float(shares @ rates), 1.0)

    influence = np.zeros(len(answers))
    step = 0.0
    for rows, share, rate in zip(strata, shares, rates, strict=True):
        influence[rows] = weights[rows] * (rate - value)
        sampled = rows & answers.labelled
        label_weights = share * weights[sampled] / weights[sampled].sum()
        influence[sampled] += label_weights * (answers.unsupported[sampled] - rate)
        step = max(step, float(label_weights.max()))

    effect = _design_effect(answers, influence)
    sizes = shares * _effective_count(weights) / effect
    labels = np.array([_effective_count(weights[rows & answers.labelled]) for rows in strata]) / effect
    low, high = _posterior_interval(sizes, labels, rates)
    return Rate(value, (min(low, value), max(high, value)), influence, step)


def checker_quality(answers: Observations) -> Checker | None:
    """Estimated for the whole log, and so not bent by how many labels each stratum has."""
    answers = answers[~answers.tuned_on]
    if not len(answers) or answers.short_of_labels():
        return None
    unsupported = {"flagged": 0.0, "passed": 0.0}
    supported = dict(unsupported)
    for name, rows in answers.strata().items():
        rate = _labelled_rate(answers[rows])
        unsupported[name] = rate * int(rows.sum())
        supported[name] = (1 - rate) * int(rows.sum())
    return Checker(_flagged_share(unsupported), _flagged_share(supported))


def _flagged_share(counts: dict[str, float]) -> float | None:
    total = sum(counts.values())
    return counts["flagged"] / total if total else None


def _labelled_rate(stratum: Observations) -> float:
    return float(np.average(stratum.unsupported[stratum.labelled], weights=stratum.weights[stratum.labelled]))


def _effective_count(weights: Floats) -> float:
    """Kish's effective sample size, which is the count itself where the weights are equal."""
    return float(weights.sum() ** 2 / np.square(weights).sum())


def _design_effect(answers: Observations, influence: Floats) -> float:
    """How many times larger the variance is than if the answers were unrelated. It is at least 1.

    Only units with the rarer label show how alike a unit's answers are. So this is a mean over those, and over one
    more unit whose labels are all alike.
    """
    from scipy.special import ndtri, stdtrit

    _, units = compact(answers.units)
    if units.max() + 1 == len(answers):
        return 1.0
    labels_in_unit = np.bincount(units[answers.labelled])
    if_all_alike = np.square(labels_in_unit).sum() / labels_in_unit.sum()
    labelled_units = np.count_nonzero(labels_in_unit)
    if labelled_units == 1:
        return float(if_all_alike)

    measured = np.square(np.bincount(units, influence)).sum() / max(np.square(influence).sum(), TOLERANCE**2)
    measured *= labelled_units / (labelled_units - 1)
    # A variance from few units is itself uncertain, as Student's t allows for.
    measured *= (stdtrit(labelled_units - 1, LEVEL / 2) / ndtri(LEVEL / 2)) ** 2
    by_label = (answers.labelled & answers.unsupported, answers.labelled & ~answers.unsupported)
    telling = min(len(np.unique(units[rows])) for rows in by_label)
    return max(1.0, float((telling * measured + if_all_alike) / (telling + 1)))


def _posterior_interval(sizes: Floats, labels: Floats, rates: Floats) -> Interval:
    random = np.random.default_rng(0)
    shares = random.dirichlet(sizes + _JEFFREYS, _DRAWS)
    drawn_rates = random.beta(labels * rates + _JEFFREYS, labels * (1 - rates) + _JEFFREYS, shares.shape)
    low, high = np.quantile((shares * drawn_rates).sum(axis=1), [LEVEL / 2, 1 - LEVEL / 2])
    return float(low), float(high)
