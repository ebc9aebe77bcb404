"""A leaderboard: runs ranked, a table for each test set."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from rteframe._analysis import suite
from rteframe._analysis.public import public_row
from rteframe._analysis.ranking import Ranking
from rteframe._analysis.trade_off import EXPENSES
from rteframe._base.errors import InputError, RteframeError
from rteframe._files.writing import refuse_overwrite
from rteframe._metrics.metrics import Metrics
from rteframe._metrics.slices import Slicing
from rteframe._reports.blocks import Block, Sheet
from rteframe._reports.board import plots
from rteframe._reports.board.page.board import Table, leaderboard_page
from rteframe._reports.board.page.verdict import suite_verdict
from rteframe._reports.board.suite_tables import datasets_sheet, learning_sheet
from rteframe._reports.board.tables import curves, groups_sheet, metrics_sheet, points_of, slices_sheet, trade_off_panel
from rteframe._reports.report import Report, flat_slice, flatten
from rteframe._reports.runs.run import Run, run_json
from rteframe._reports.runs.warnings import warnings_of
from rteframe._store import naming

# `group`, `data`, or columns to slice by.
Breakdown: TypeAlias = str | Sequence[str]


class Leaderboard(Report):
    """Iterating gives the runs, best first within each table. After a sweep, `failures` has what failed."""

    def __init__(
        self,
        rankings: Sequence[Ranking],
        metrics: Metrics,
        by: Sequence[str],
        slicings: Mapping[str, Slicing],
        merge_seeds: bool = True,
    ) -> None:
        self._rankings, self._metrics, self._merge_seeds = rankings, metrics, merge_seeds
        self._by_data, self._by_group = "data" in by, set(by) - {"data"} == {"group"}
        # By table. One that lacks a column has none.
        self._slicings = slicings
        self._inputs = [source for ranking in rankings for each in ranking.standings for source in each.run.inputs]
        self.failures: list[tuple[str, RteframeError]] = []

    def __iter__(self) -> Iterator[Run]:
        return (Run(standing.run, self._metrics) for ranking in self._rankings for standing in ranking.standings)

    def __len__(self) -> int:
        return sum(len(ranking.standings) for ranking in self._rankings)

    def plot(self, path: str | Path) -> None:
        """Save each table's learning curves, or else its precision-recall curves, as PNG, SVG or PDF.

        On a board that is set `against` time or cost, the plot is of that.
        """
        if not self._rankings:
            raise InputError("there are no runs to plot.")
        refuse_overwrite(Path(path), self._inputs)
        if trades := [
            trade_off_panel(each, each.against, self._merge_seeds) for each in self._rankings if each.against
        ]:
            plots.save_figure(plots.trade_off_figure(trades), Path(path))
            return
        learning = suite.learning_curves(self._rankings)
        drawn = {ranking.reference.record.table for each in learning for ranking in each.rankings}
        left = [each for each in self._rankings if each.reference.record.table not in drawn and not each.public]
        if not left and not learning:
            raise InputError(
                "a precision-recall curve gives test labels away, so a public board has none. "
                "It can plot --against time or cost."
            )
        panels = [(each.title, curves(each)) for each in left]
        plots.save_figure(plots.curves_figure(panels, learning), Path(path))

    def _across_tables(self) -> list[Block]:
        columns = suite.columns_of(self._rankings)
        if not self._by_data:
            # Seeds that draw other folds or samples have a table each, and meet only here.
            columns = [column for column in columns if len(column.rankings) > 1 and self._merge_seeds]
        learning = suite.learning_curves(self._rankings)
        return [*([datasets_sheet(columns)] if columns else []), *map(learning_sheet, learning)]

    def _sliced(self, ranking: Ranking, named: bool = False) -> list[Sheet]:
        if self._by_group or not (slicing := self._slicings.get(ranking.reference.record.table)):
            return []
        figures = {
            each.run.record.id: slicing.figures(each.run.on(ranking.side), ranking.measure)
            for each in ranking.standings
        }
        return [slices_sheet(ranking, slicing, figures, self._merge_seeds, named)]

    def _blocks(self) -> Sequence[Block]:
        if not self._rankings:
            return ["There are no runs to show. `rteframe run` makes one."]
        blocks: list[Block] = []
        for ranking in self._rankings:
            whole = groups_sheet if self._by_group else None if self._by_data else metrics_sheet
            own = self._sliced(ranking) or ([whole(ranking, self._merge_seeds)] if whole else [])
            # Only the plain table has time and cost.
            plain = ranking.against and (
                self._by_data or self._by_group or ranking.reference.record.table in self._slicings
            )
            blocks += [*([metrics_sheet(ranking, self._merge_seeds)] if plain else []), *own]
        return blocks + self._across_tables()

    def _page(self) -> str:
        if not self._rankings:
            return super()._page()
        tables = [
            Table(
                each, self._slicings.get(each.reference.record.table), next(iter(self._sliced(each, named=True)), None)
            )
            for each in self._rankings
        ]
        lead = suite_verdict(suite.columns_of(self._rankings)) if self._by_data else None
        learning = suite.learning_curves(self._rankings)
        return leaderboard_page(tables, lead, self._across_tables(), learning, self._merge_seeds)

    def _summaries(self) -> dict[str, dict[str, Any]]:
        """For each run's id: its figure's mean over seeds and, by data, its system's mean over datasets."""
        columns, found = suite.columns_of(self._rankings), dict[str, dict[str, Any]]()
        rows = suite.suite_rows(columns) if self._by_data and columns else []
        means = {s.run.record.id: row.mean.value for row in rows for cell in row.cells if cell for s in cell.standings}
        for column in columns:
            for entrant in column.entrants:
                mean, deviation = entrant.mean(column.measure)
                seeds = {"seeds": {"count": len(entrant.standings), "mean": mean, "sd": deviation}}
                for record in (standing.run.record for standing in entrant.standings):
                    over_data = {"mean": means.get(record.id)} if self._by_data else {}
                    found[record.id] = {"seed": naming.seed_of(record), **seeds, **over_data}
        return found

    def _unbeaten(self, ranking: Ranking) -> dict[str, dict[str, bool | None]]:
        """By run's id, and then by expense."""
        found: dict[str, dict[str, bool | None]] = {}
        for expense in EXPENSES:
            for point in points_of(ranking, expense, self._merge_seeds):
                for standing in point.entrant.standings:
                    found.setdefault(standing.run.record.id, {})[expense] = point.unbeaten
        return found

    def _json(self) -> Iterator[dict[str, Any]]:
        summaries = self._summaries()
        for ranking in self._rankings:
            slicing, rows = self._slicings.get(ranking.reference.record.table), []
            unbeaten = self._unbeaten(ranking)
            for standing in ranking.standings:
                record, decisions = standing.run.record, standing.run.on(ranking.side)
                asked = [ranking.measure, ranking.ranked_by]
                figures = self._metrics.figures(decisions, record.metrics, asked)
                groups = self._metrics.by_group(decisions, record.groups, asked)
                row = run_json(record, figures, groups, decisions) | summaries[record.id]
                if slicing:
                    row["slices"] = {slicing.name: slicing.figures(decisions, ranking.measure, self._metrics)}
                row |= {
                    "rank": standing.rank,
                    "metric": ranking.measure.key,
                    "interval": standing.interval and list(standing.interval),
                    "units": ranking.units,
                    "reference": ranking.reference.record.id,
                    "p_value": standing.p_value,
                    "significant": standing.significant,
                    "unbeaten": unbeaten[record.id],
                    "warnings": warnings_of(record, ranking.public),
                    "published": False,
                }
                rows.append(public_row(row, ranking) if ranking.public else row)
                yield rows[-1]
            for figure in ranking.published:
                yield {
                    **dict.fromkeys(["id", "signature", "rank", "interval", "p_value"]),
                    **{key: rows[0][key] for key in ("table", "task", "protocol", "test")},
                    "name": figure.system,
                    "metrics": {metric: figure.metrics.get(metric) for row in rows for metric in row["metrics"]},
                    "groups": {group: dict(metrics) for group, metrics in figure.groups.items()},
                    "significant": False,
                    "published": True,
                    "source": figure.source,
                }

    def _records(self) -> list[dict[str, Any]]:
        records, rows = [], list(self._json())
        failures = [key for key in ("failed", "failed_in_training") if any(row.get(key) for row in rows)]
        used = dict.fromkeys(name for row in rows for name in row.get("usage", ()))
        has_warnings = any(row.get("warnings") for row in rows)
        against = next((ranking.against for ranking in self._rankings), None)
        recorded = {each.reference.record.table: list(each.reference.record.metrics) for each in self._rankings}
        for row in rows:
            low, high = row["interval"] or (None, None)
            record = {
                "data": row["test"]["name"],
                "protocol": row["protocol"],
                "rank": row["rank"],
                "name": row["name"],
            }
            # Later metrics go last, so that the released columns keep their places.
            record |= {key: row["metrics"][key] for key in recorded[row["table"]]} | {"low": low, "high": high}
            record |= {key: row.get(key) for key in ("p_value", "significant", "seconds", "id", "table", "source")}
            record |= row["metrics"] | {key: row.get(key) for key in failures}
            train = row.get("train") or {}
            record |= {"train": train.get("name"), "train_pairs": train.get("pairs"), "seed": row.get("seed")}
            record |= {f"usage.{name}": row.get("usage", {}).get(name) for name in used}
            record |= {"unbeaten": row.get("unbeaten", {}).get(against)} if against else {}
            record |= {"mean": row.get("mean")} if self._by_data else {}
            if has_warnings:
                record["warnings"] = " ".join(row.get("warnings", ()))
            slices = {value: flat_slice(each) for own in row.get("slices", {}).values() for value, each in own.items()}
            records.append(record | flatten(row["groups"] if self._by_group else slices))
        return records
