"""Choosing how the core calls a metric."""

from typing import Any

from rteframe._metrics.average_precision import AveragePrecision, AveragePrecisionMetric
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._metrics.function import FunctionMetric
from rteframe._metrics.ratios import Ratio, RatioMetric
from rteframe._metrics.summed import SummedMetric
from rteframe._parts.tags import Tags


def binding_for(metric: Any, tags: Tags) -> type[BoundMetric]:
    if isinstance(metric, Ratio):
        return RatioMetric
    if isinstance(metric, AveragePrecision):
        return AveragePrecisionMetric
    if tags.statistics is not None:
        return SummedMetric
    return FunctionMetric


def json_key(name: str) -> str:
    """A metric's name as JSON spells it."""
    return name.replace("-", "_")
