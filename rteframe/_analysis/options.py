"""What a leaderboard was asked to show."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from rteframe._metrics.bound_metric import BoundMetric

# What a table can be sorted by, besides a metric.
OTHER_ORDERS = ("time", "name")


@frozen(kw_only=True)
class BoardOptions:
    # The metric that is tested. None stands for the main metric of each table's task.
    metric: BoundMetric | None = None
    # A metric, or one of `OTHER_ORDERS`. None stands for the tested metric.
    sort: BoundMetric | str | None = None
    # `data`, `group`, or columns to slice by.
    by: Sequence[str] = ()
    # `time` or `cost`, where the figures are set against one.
    against: str | None = None
    # Whether the runs are tested against a named baseline, and not against the best.
    has_baseline: bool = False
    # Whether that baseline is a whole system, from which each other row's difference is shown.
    ablation: bool = False
    # Whether a system's seeds share one row.
    merge_seeds: bool = True
    # Whether the board may show figures only, and nothing of the test data.
    public: bool = False

    @property
    def by_data(self) -> bool:
        return "data" in self.by

    @property
    def slice_columns(self) -> list[str]:
        return [name for name in self.by if name != "data"]

    @property
    def by_group(self) -> bool:
        return self.slice_columns == ["group"]
