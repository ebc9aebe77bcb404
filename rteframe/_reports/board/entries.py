"""A board as data: an entry for each run in JSON, and the same as flat records for CSV."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from rteframe._analysis.board import Board
from rteframe._analysis.options import BoardOptions
from rteframe._analysis.public import public_entry
from rteframe._analysis.ranking import Ranking
from rteframe._analysis.standings import Difference, Standing
from rteframe._data.sources import Published
from rteframe._metrics.metrics import Metrics
from rteframe._reports.report import flat_slice, flatten
from rteframe._reports.runs.run import run_json
from rteframe._reports.runs.warnings import warnings_of

Entry: TypeAlias = dict[str, Any]


def json_entries(board: Board, metrics: Metrics) -> Iterator[Entry]:
    """Each table's runs, and then its published results."""
    summaries = _summaries(board)
    for ranking in board.rankings:
        unbeaten = {standing: row.unbeaten for row in ranking.rows for standing in row.standings}
        entries = []
        for standing in ranking.standings:
            entry = _run_entry(standing, ranking, metrics, summaries[standing], unbeaten[standing])
            entries.append(public_entry(entry, ranking.groups) if board.options.public else entry)
        yield from entries
        yield from (_published_entry(row.published, entries) for row in ranking.published if row.published)


def _summaries(board: Board) -> dict[Standing, Entry]:
    """For each run: its seed, its system's mean over seeds and, by data, its system's mean over datasets."""
    summaries: dict[Standing, Entry] = {}
    for dataset in board.datasets:
        for row in dataset.rows:
            mean, deviation = row.mean(dataset.metric)
            for standing in row.standings:
                seeds = {"count": len(row.standings), "mean": mean, "sd": deviation}
                summaries[standing] = {"seed": standing.record.seed, "seeds": seeds}
    if board.options.by_data and board.suite:
        for standing, summary in summaries.items():
            summary["mean"] = board.suite.mean_over_datasets(standing)
    return summaries


def _run_entry(
    standing: Standing, ranking: Ranking, metrics: Metrics, summary: Entry, unbeaten: Mapping[str, bool | None]
) -> Entry:
    record = standing.record
    decisions = standing.run.on(ranking.side)
    asked = [ranking.tested, ranking.ranked_by]
    figures = metrics.figures(decisions, record.metrics, asked)
    groups = metrics.by_group(decisions, record.groups, asked)
    entry = run_json(record, figures, groups, decisions) | summary
    if ranking.slicing:
        entry["slices"] = {ranking.slicing.name: ranking.slicing.figures(decisions, ranking.tested, metrics)}
    if ranking.options.ablation:
        entry["difference"] = _difference_entry(standing.difference)
    return entry | {
        "rank": standing.rank,
        "metric": ranking.tested.key,
        "interval": None if standing.interval is None else list(standing.interval),
        "units": ranking.units,
        "reference": ranking.reference.record.id,
        "p_value": standing.p_value,
        "significant": standing.significant,
        "unbeaten": dict(unbeaten),
        "warnings": warnings_of(record, ranking.options.public),
        "published": False,
    }


def _difference_entry(difference: Difference | None) -> Entry | None:
    if difference is None:
        return None
    return {"value": difference.value, "interval": None if difference.interval is None else list(difference.interval)}


def _published_entry(published: Published, runs: Sequence[Entry]) -> Entry:
    """It has the same metrics as the entries of its table's runs."""
    return {
        **dict.fromkeys(["id", "signature", "rank", "interval", "p_value"]),
        **{key: runs[0][key] for key in ("table", "task", "protocol", "test")},
        "name": published.system,
        "metrics": {key: published.metrics.get(key) for run in runs for key in run["metrics"]},
        "groups": {group: dict(figures) for group, figures in published.groups.items()},
        "significant": False,
        "published": True,
        "source": published.source,
    }


def flat_records(entries: Sequence[Entry], options: BoardOptions) -> list[Entry]:
    """Failures, usage and warnings have columns only where some entry has any."""
    failures = [key for key in ("failed", "failed_in_training") if any(entry.get(key) for entry in entries)]
    usage_names = dict.fromkeys(name for entry in entries for name in entry.get("usage", ()))
    has_warnings = any(entry.get("warnings") for entry in entries)
    records = []
    for entry in entries:
        record = _naming_cells(entry) | _result_cells(entry, options)
        record |= {key: entry.get(key) for key in [*failures, "seconds"]}
        record |= {f"usage.{name}": entry.get("usage", {}).get(name) for name in usage_names}
        record |= {key: entry.get(key) for key in ("id", "table", "source")}
        if has_warnings:
            record["warnings"] = " ".join(entry.get("warnings", ()))
        records.append(record | _breakdown_cells(entry, options))
    return records


def _naming_cells(entry: Entry) -> Entry:
    train = entry.get("train") or {}
    return {
        "data": entry["test"]["name"],
        "protocol": entry["protocol"],
        "rank": entry["rank"],
        "name": entry["name"],
        "train": train.get("name"),
        "train_pairs": train.get("pairs"),
        "seed": entry.get("seed"),
    }


def _result_cells(entry: Entry, options: BoardOptions) -> Entry:
    low, high = entry["interval"] or (None, None)
    cells = {**entry["metrics"], "low": low, "high": high}
    cells |= {"p_value": entry["p_value"], "significant": entry["significant"]}
    if options.ablation:
        difference = entry["difference"] or {}
        low, high = difference.get("interval") or (None, None)
        cells |= {"difference": difference.get("value"), "difference_low": low, "difference_high": high}
    if options.by_data:
        cells["mean"] = entry.get("mean")
    if options.against:
        cells["unbeaten"] = entry.get("unbeaten", {}).get(options.against)
    return cells


def _breakdown_cells(entry: Entry, options: BoardOptions) -> Entry:
    if options.by_group:
        return flatten(entry["groups"])
    cells: Entry = {}
    for slices in entry.get("slices", {}).values():
        cells |= flatten({name: flat_slice(figures) for name, figures in slices.items()})
    return cells
