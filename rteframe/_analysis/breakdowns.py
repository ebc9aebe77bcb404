"""A table's rows again, each with its figure on one group or one slice of the pairs."""

from __future__ import annotations

from attrs import evolve

from rteframe._analysis.ranking import Ranking
from rteframe._analysis.rows import Mean, Row, mean_interval
from rteframe._metrics.figures import values_by_group
from rteframe._metrics.intervals import Interval
from rteframe._metrics.slices import Slicing


def _on_part(row: Row, key: str, mean: Mean, interval: Interval | None = None) -> Row:
    # The tests are on all the pairs, and say nothing of a part.
    return evolve(row, figures={key: mean}, interval=interval, p_value=None, significant=False, marked=False)


def rows_by_group(ranking: Ranking) -> dict[str, list[Row]]:
    """For each group, the systems' rows and then the published ones."""
    key = ranking.tested.key
    groups: dict[str, list[Row]] = {group: [] for group in ranking.groups}
    for row in ranking.rows:
        seeds = [values_by_group(ranking.tested, standing.run.on(ranking.side)) for standing in row.standings]
        for group, rows in groups.items():
            rows.append(_on_part(row, key, Mean.of(seed[group] for seed in seeds)))
    for row in ranking.published:
        reported = row.published.groups if row.published else {}
        for group, rows in groups.items():
            rows.append(_on_part(row, key, Mean(reported.get(group, {}).get(key))))
    return groups


def rows_by_slice(ranking: Ranking, slicing: Slicing) -> dict[str, list[Row]]:
    """For each slice, the systems' rows."""
    key = ranking.tested.key
    slices: dict[str, list[Row]] = {name: [] for name in slicing.positions}
    for row in ranking.rows:
        seeds = [slicing.figures(standing.run.on(ranking.side), ranking.tested) for standing in row.standings]
        for name, rows in slices.items():
            mean = Mean.of(seed[name].get(key) for seed in seeds)
            interval = mean_interval(seed[name]["interval"] for seed in seeds)
            rows.append(_on_part(row, key, mean, interval))
    return slices
