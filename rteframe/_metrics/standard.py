"""The five metrics that every run's record holds.

The core offers them through the same hook as any plugin's metrics, so they are there whichever plugins are loaded.
"""

from collections.abc import Mapping
from typing import Any

from rteframe._data.layout import Task
from rteframe._metrics.average_precision import AveragePrecision
from rteframe._metrics.binding import binding_for, json_key
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._metrics.ratios import F1, Accuracy, Precision, Recall
from rteframe._parts.tags import Tags
from rteframe.hookspecs import hookimpl

MAIN_METRIC: dict[Task, str] = {"pairs": "accuracy", "search": "f1"}


@hookimpl
def rteframe_metrics() -> Mapping[str, Any]:
    return {
        "accuracy": Accuracy,
        "precision": Precision,
        "recall": Recall,
        "f1": F1,
        "average-precision": AveragePrecision,
    }


def _bind(name: str, metric: Any) -> BoundMetric:
    tags = Tags(metric, f"metric {name!r}")
    binding = binding_for(metric, tags)
    return binding(json_key(name), metric, tags)


# By their keys in JSON. They are bound here, so that a report which needs only these loads no plugin.
STANDARD = {json_key(name): _bind(name, metric_class()) for name, metric_class in rteframe_metrics().items()}
