"""Metrics that are a plain function of the pairs, such as the AUC. They are called again for each bootstrap draw."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

import numpy as np
from attrs import evolve

from rteframe._base.arrays import Floats, Ints, compact, members
from rteframe._base.limits import PAIRS_WITHOUT_RETRIEVER
from rteframe._data.decisions import Decisions
from rteframe._data.layout import Task
from rteframe._metrics.answers import Answers
from rteframe._metrics.bound_metric import BoundMetric, none_if_undefined
from rteframe._metrics.estimates import Estimate, FromDraws
from rteframe._metrics.resampling import SEED
from rteframe._parts.tags import main_method

_FEWEST_DRAWS = 200
_MOST_DRAWS = 1_000
# Between those limits, the draws hold about this many pairs in all.
_PAIRS_DRAWN = 20_000_000


class FunctionMetric(BoundMetric):
    def value(self, answers: Answers) -> float | None:
        return none_if_undefined(self._function_of_weights(answers)(answers.weight))

    def by_segment(self, answers: Answers, segments: Ints) -> Floats:
        present, row_segments = compact(segments[answers.hypothesis])
        return np.array([self.value(answers[rows]) for rows in members(row_segments, len(present))], dtype=float)

    def estimate(self, answers: Answers) -> Estimate:
        return FromDraws(
            value=self.value(answers),
            clusters=answers.cluster_count,
            pairs=answers.pairs,
            trials=answers.clusters_of_rarest_class,
            bounds=self.bounds,
            extremes=self._extremes(answers),
            resample=partial(self._bootstrap, answers),
        )

    def test_name(self, task: Task) -> str:
        return "paired bootstrap test"

    def obstacle(self, decisions: Decisions) -> str | None:
        if not self._takes_weights and len(decisions.side) > PAIRS_WITHOUT_RETRIEVER:
            return f"it has no sample_weight parameter, and so cannot take {len(decisions.side):,} pairs"
        return super().obstacle(decisions)

    @property
    def _function(self) -> Callable[..., Any]:
        return main_method(self.metric, "metric", f"metric {self.name!r}")

    @cached_property
    def _takes_weights(self) -> bool:
        with self.guard():
            return "sample_weight" in inspect.signature(self._function).parameters

    def _function_of_weights(self, answers: Answers) -> Callable[[Ints], float]:
        """The value on these answers, given how many times each row counts; NaN where it is undefined."""
        return partial(self._call, self._arguments(_with_dropped_pairs_last(answers)), answers.gold)

    def _call(self, arguments: list[Any], gold: Ints, weight: Ints) -> float:
        rows: Any
        if self._takes_weights:
            rows = weight > 0
            keywords = {"sample_weight": weight[rows]}
        else:
            rows = np.repeat(np.arange(len(weight)), weight)
            keywords = {}
        means_undefined: list[type[Exception]] = [ZeroDivisionError]
        if np.ptp(gold[rows]) == 0:
            # A function may refuse pairs that are all of one class, as some of scikit-learn's do.
            means_undefined.append(ValueError)
        with self.guard(), np.errstate(all="ignore"), suppress(*means_undefined):
            value = self._function(*(argument[rows] for argument in arguments), **keywords)
            if value is not None and math.isfinite(float(value)):
                return float(value)
        return math.nan

    def _bootstrap(self, answers: Answers) -> Floats:
        """The value in each draw of the clusters. The draws are seeded, and so are the same for every system."""
        if self.reads_confidences:
            # Sorted once here, the pairs cost a ranking metric little to sort in each draw.
            answers = answers[np.argsort(answers.confidence, kind="stable")]
        value_given = self._function_of_weights(answers)
        clusters, cluster_of_row = compact(answers.cluster)
        draws = min(max(_PAIRS_DRAWN // answers.pairs, _FEWEST_DRAWS), _MOST_DRAWS)
        random = np.random.default_rng(SEED)
        values = np.empty(draws)
        for draw in range(draws):
            times_drawn = np.bincount(random.integers(len(clusters), size=len(clusters)), minlength=len(clusters))
            values[draw] = value_given(times_drawn[cluster_of_row] * answers.weight)
        return values


def _with_dropped_pairs_last(answers: Answers) -> Answers:
    """A pair that was not scored gets a finite confidence below all others, as many functions refuse infinity."""
    dropped = np.isneginf(answers.confidence)
    if not dropped.any():
        return answers
    lowest = 2 * answers.confidence[~dropped].min(initial=0) - 1
    return evolve(answers, confidence=np.where(dropped, lowest, answers.confidence))
