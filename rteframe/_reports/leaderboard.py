"""A leaderboard: runs ranked, a table for each test set."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias

from rteframe._base.errors import InputError, RteframeError
from rteframe._files.writing import refuse_overwrite
from rteframe._reports import plots
from rteframe._reports.blocks import Block
from rteframe._reports.page import curves, leaderboard_page
from rteframe._reports.ranking import Ranking
from rteframe._reports.ranking_view import datasets_sheet, groups_sheet, metrics_sheet
from rteframe._reports.report import Report, flatten
from rteframe._reports.run import Run

Breakdown: TypeAlias = Literal["group", "data"]


class Leaderboard(Report):
    """Iterating gives the runs, best first within each table. After a sweep, `failures` has what failed."""

    def __init__(self, rankings: Sequence[Ranking], by: Breakdown | None = None) -> None:
        if by not in (None, "group", "data"):
            raise InputError(f"--by takes group or data, not {by!r}.")
        self._rankings, self._by = rankings, by
        self._inputs = [source for ranking in rankings for each in ranking.standings for source in each.run.inputs]
        self.failures: list[tuple[str, RteframeError]] = []

    def __iter__(self) -> Iterator[Run]:
        return (Run(standing.run) for ranking in self._rankings for standing in ranking.standings)

    def __len__(self) -> int:
        return sum(len(ranking.standings) for ranking in self._rankings)

    def plot(self, path: str | Path) -> None:
        """Save the precision-recall curves as PNG, SVG or PDF."""
        if not self._rankings:
            raise InputError("there are no runs to plot.")
        refuse_overwrite(Path(path), self._inputs)
        panels = [(ranking.title, curves(ranking)) for ranking in self._rankings]
        plots.save_figure(plots.curves_figure(panels), Path(path))

    def _blocks(self) -> Sequence[Block]:
        if not self._rankings:
            return ["There are no runs to show. `rteframe run` makes one."]
        if self._by == "data":
            return [datasets_sheet(self._rankings)]
        return list(map(groups_sheet if self._by == "group" else metrics_sheet, self._rankings))

    def _page(self) -> str:
        return leaderboard_page(self._rankings, self._blocks() if self._by == "data" or not self._rankings else [])

    def _json(self) -> Iterator[dict[str, Any]]:
        for ranking in self._rankings:
            for standing in ranking.standings:
                yield Run(standing.run).to_json() | {
                    "rank": standing.rank,
                    "metric": ranking.metric,
                    "interval": standing.interval and list(standing.interval),
                    "reference": ranking.reference.record.id,
                    "p_value": standing.p_value,
                    "significant": standing.significant,
                    "published": False,
                }
            reference = Run(ranking.reference).to_json()
            for figure in ranking.published:
                yield {
                    **dict.fromkeys(["id", "signature", "rank", "interval", "p_value"]),
                    **{key: reference[key] for key in ("table", "task", "protocol", "test")},
                    "name": figure.system,
                    "metrics": {metric: figure.metrics.get(metric) for metric in reference["metrics"]},
                    "groups": {group: dict(metrics) for group, metrics in figure.groups.items()},
                    "significant": False,
                    "published": True,
                    "source": figure.source,
                }

    def _records(self) -> list[dict[str, Any]]:
        records = []
        for row in self._json():
            low, high = row["interval"] or (None, None)
            record = {
                "data": row["test"]["name"],
                "protocol": row["protocol"],
                "rank": row["rank"],
                "name": row["name"],
            }
            record |= {**row["metrics"], "low": low, "high": high}
            record |= {key: row.get(key) for key in ("p_value", "significant", "seconds", "id", "table", "source")}
            records.append(record | flatten(row["groups"] if self._by == "group" else {}))
        return records
