"""From a claim's features to its support, in a way that allows for the number of claims in its answer.

A linear model gives each claim a score. Its p-value is the share of faithful training claims that scored lower. Among n
claims, Šidák's correction makes that 1 - (1 - p)^m, where m = n^0.8 since one answer's claims are not independent.
The support is a logistic function of the corrected p-value's log-odds, and is 0.5 where that p-value is 0.2.
"""

import functools
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rteframe_builtin.arrays import Bools, Floats, Ints, log_odds, one_thread

SHIPPED = Path(__file__).with_name("weights.json")
CONSTANT = "constant"
_FALSE_ALARM_RATE = 0.2
_INDEPENDENCE = 0.8
# The log-odds of the p-values at which the faithful claims' scores are kept: from 0.7% to 99.3%.
_LEVELS = np.linspace(-5, 5, 21)
_TINY = 1e-12


def _logistic(scores: Floats) -> Floats:
    probabilities: Floats = np.exp(-np.logaddexp(0, -scores))
    return probabilities


class Calibration(NamedTuple):
    # Each feature's weight, and the constant.
    weights: Mapping[str, float]
    # The scores of faithful claims at each of the levels.
    quantiles: Sequence[float] = ()
    slope: float = 1.0

    def scores(self, features: Mapping[str, Floats]) -> Floats:
        total: Floats = np.sum([self.weights[name] * values for name, values in features.items()], axis=0)
        return total + self.weights[CONSTANT]

    def margins(self, features: Mapping[str, Floats], answers: Ints) -> Floats:
        """How far each claim's corrected p-value lies above the false-alarm rate, in log-odds."""
        scores = self.scores(features)
        # Beyond the last quantiles the order of the scores is kept.
        beyond = scores - np.clip(scores, self.quantiles[0], self.quantiles[-1])
        p_values = _logistic(np.interp(scores, self.quantiles, _LEVELS) + beyond)
        tests = np.bincount(answers)[answers] ** _INDEPENDENCE
        corrected = -np.expm1(tests * np.log1p(-np.minimum(p_values, 1 - _TINY)))
        return log_odds(corrected, _TINY) - log_odds(_FALSE_ALARM_RATE, _TINY)

    def support(self, features: Mapping[str, Floats], answers: Ints) -> Floats:
        """Each claim's support. `answers` has the number of each claim's answer."""
        return _logistic(self.slope * self.margins(features, answers))


@functools.cache
def shipped(name: str) -> Calibration:
    """The weights for "words" alone, or for "model" and words."""
    return Calibration(**json.loads(SHIPPED.read_text(encoding="utf-8"))[name])


class Sample(NamedTuple):
    """Labelled claims of one kind of data."""

    features: Mapping[str, Floats]
    # The number of each claim's answer, and whether that answer is faithful.
    answers: Ints
    is_faithful: Bools
    # Where the labels say which claims are unsupported, whether each is.
    is_marked: Bools | None = None
    weight: float = 1.0

    def groups(self) -> tuple[Ints, Bools]:
        """Each claim's group, which has one label; and whether each group is faithful."""
        if self.is_marked is not None:
            return np.arange(len(self.answers)), ~self.is_marked
        _, first, groups = np.unique(self.answers, return_index=True, return_inverse=True)
        return groups, self.is_faithful[first]


def _balanced(labels: Bools, total: float) -> Floats:
    """Weights that sum to `total`, half in each class."""
    weights: Floats = total / 2 / np.where(labels, labels.sum(), (~labels).sum())
    return weights


def _fit_weights(samples: Sequence[Sample], prior: Mapping[str, float], penalty: float) -> dict[str, float]:
    """Logistic regression in which a group is faithful only if all of its claims are (a noisy AND)."""
    from scipy.optimize import minimize

    names = [*samples[0].features, CONSTANT]
    start = np.array([prior.get(name, 0.0) for name in names])
    total_weight = sum(sample.weight for sample in samples)
    parts = []
    for sample in samples:
        matrix = np.column_stack([*sample.features.values(), np.ones(len(sample.answers))])
        groups, labels = sample.groups()
        parts.append((matrix, groups, labels, _balanced(labels, sample.weight / total_weight)))

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        moved = np.append((weights - start)[:-1], 0)
        loss, gradient = penalty * moved @ moved, 2 * penalty * moved
        for matrix, groups, labels, group_weights in parts:
            scores = matrix @ weights
            log_faithful = np.minimum(np.bincount(groups, -np.logaddexp(0, -scores)), -_TINY)
            unfaithful = -np.expm1(log_faithful)
            loss -= group_weights @ np.where(labels, log_faithful, np.log(unfaithful))
            by_group = group_weights * np.where(labels, -1, (1 - unfaithful) / unfaithful)
            gradient += matrix.T @ (by_group[groups] * _logistic(-scores))
        return loss, gradient

    fitted = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B").x
    return dict(zip(names, fitted.round(4).tolist(), strict=True))


def _fit_quantiles(samples: Sequence[Sample], calibration: Calibration) -> list[float]:
    by_sample = [calibration.scores(sample.features)[sample.is_faithful] for sample in samples]
    shares = [np.full(len(own), sample.weight / len(own)) for sample, own in zip(samples, by_sample, strict=True)]
    scores, weights = np.concatenate(by_sample), np.concatenate(shares)
    quantiles = np.quantile(scores, _logistic(_LEVELS), weights=weights, method="inverted_cdf")
    # Where many claims tie, the quantiles must still rise. Ties then take their highest level.
    rising: list[float] = (quantiles - 1e-4 * np.arange(len(_LEVELS), 0, -1)).round(4).tolist()
    return rising


def _fit_slope(samples: Sequence[Sample], calibration: Calibration) -> float:
    """The slope that makes an answer's support closest to a probability, were half of all answers faithful."""
    from scipy.optimize import minimize_scalar

    signed, weights = [], []
    for sample in samples:
        answers, labels = sample._replace(is_marked=None).groups()
        lowest = np.full(len(labels), np.inf)
        np.minimum.at(lowest, answers, calibration.margins(sample.features, sample.answers))
        signed.append(np.where(labels, lowest, -lowest))
        weights.append(_balanced(labels, sample.weight))

    def loss(slope: float) -> float:
        return float(np.concatenate(weights) @ np.logaddexp(0, -slope * np.concatenate(signed)))

    return round(float(minimize_scalar(loss, bounds=(0.1, 3), method="bounded").x), 4)


def fit_calibration(samples: Sequence[Sample], prior: Mapping[str, float], penalty: float) -> Calibration:
    """`penalty` holds the weights near those of `prior`, which are 0 where it has none."""
    with one_thread():
        calibration = Calibration(_fit_weights(samples, prior, penalty))
        calibration = calibration._replace(quantiles=_fit_quantiles(samples, calibration))
        return calibration._replace(slope=_fit_slope(samples, calibration))
