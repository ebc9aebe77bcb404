"""Contrast consistency (Gardner and others 2020)."""

from typing import Any

import numpy as np


class Consistency:
    """The share of units in which every pair is right. Without --unit, pairs that share a sentence are a unit."""

    title = "consist."
    bounds = (0, 1)

    def statistics(self, gold_class: Any, predicted_class: Any) -> list[Any]:
        return [gold_class != predicted_class]

    def unit_statistics(self, sums: Any) -> list[Any]:
        (errors,) = sums
        return [errors == 0, np.ones(len(errors), dtype=bool)]

    def value(self, sums: Any) -> Any:
        consistent, units = sums
        return consistent / units
