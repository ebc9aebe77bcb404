"""Runs as an experiment file, which `sweep` turns into the same runs."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import define

from rteframe._base.errors import InputError
from rteframe._base.messages import warn
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._metrics.metrics import Metrics
from rteframe._parts.plugins import FilePlugin
from rteframe._reports.blocks import on_one_line
from rteframe._store.record import Record
from rteframe._version import __version__

if TYPE_CHECKING:
    from rteframe._analysis.board import Board

_HEADING = "# `rteframe sweep FILE` gives these runs again, and says what differs where a run gets another id."


@define
class _Paths:
    """Writes the paths inside the working folder as relative ones, so that the folder can move."""

    base: Path
    any_is_relative: bool = False

    @classmethod
    def for_file(cls, destination: Path | None) -> _Paths:
        """A file that is written outside the working folder gets the paths that it would have had inside."""
        folder = destination.resolve().parent if destination else Path.cwd()
        return cls(folder if folder.is_relative_to(Path.cwd()) else Path.cwd())

    def written(self, path: str | Path) -> str:
        if not Path(path).is_relative_to(Path.cwd()):
            return _without_user_name(Path(path))
        self.any_is_relative = True
        return Path(os.path.relpath(path, self.base)).as_posix()


def _without_user_name(path: Path) -> str:
    if path.is_relative_to(Path.home()):
        path = "~" / path.relative_to(Path.home())
    return path.as_posix()


def _obstacle(record: Record) -> str | None:
    """Why no experiment file can give this run."""
    if record.recipe is None:
        return "it holds imported predictions"
    if record.recipe.saved:
        return "it tested a system that was fitted before; export the run that fitted the system"
    if record.recipe.rerun:
        return None
    if record.recipe.system is None:
        return "one of its parts was passed in from Python; put that part in a plugin file"
    if record.release != __version__:
        return f"rteframe {record.release} made it, and did not store where all of its files are; run it again first"
    return "its data or its reader was passed in from Python; save the data as a file"


def file_of_runs(records: Sequence[Record], destination: Path | None) -> str:
    return _document(records, _Paths.for_file(destination))


def file_of_board(board: Board, metrics: Metrics, destination: Path | None) -> str:
    options = board.options
    if options.public:
        raise InputError("an experiment file names the data's files and each system's options. Leave out --public.")
    shown = {
        "metric": options.metric,
        "sort": options.sort,
        "by": list(options.by),
        "against": options.against,
        "published": any(ranking.published for ranking in board.rankings),
        "history": not options.merge_seeds,
        "ablation": options.ablation,
    }
    paths = _Paths.for_file(destination)
    plugins: list[str] = []
    for key, metric in list(shown.items()):
        if isinstance(metric, BoundMetric):
            shown[key] = metric.key
            plugins += map(paths.written, _plugin_file_of(metric, metrics))
    records = sorted((standing.record for standing in board.standings), key=lambda record: record.created)
    baselines = {ranking.reference.record.id for ranking in board.rankings if not ranking.against_best}
    return _document(records, paths, baselines, shown, plugins)


def _plugin_file_of(metric: BoundMetric, metrics: Metrics) -> list[Path]:
    try:
        plugin = metrics.part(metric.key).entry.plugin
    except InputError as error:
        raise InputError(f"an experiment file cannot name the metric {metric.name}, which is in no plugin.") from error
    return [plugin.origin.path] if isinstance(plugin, FilePlugin) else []


def _document(
    records: Sequence[Record],
    paths: _Paths,
    baselines: Collection[str] = (),
    leaderboard: Mapping[str, Any] | None = None,
    plugins: Sequence[str] = (),
) -> str:
    kept = [record for record in records if _obstacle(record) is None]
    left_out = [
        f"run {record.id} ({record.name}) cannot be rebuilt: {_obstacle(record)}."
        for record in records
        if _obstacle(record)
    ]
    if not kept:
        raise InputError("\n".join(left_out) or "there are no runs to export.")
    for reason in left_out:
        warn(reason)

    runs = [_run(record, paths, record.id in baselines) for record in kept]
    top = {
        "exported_from": _without_user_name(paths.base) if paths.any_is_relative else None,
        "plugins": list(dict.fromkeys(plugins)),
        "skip_failed": not all(record.is_complete for record in kept),
    }
    comments = [_HEADING, *(f"# Left out: {on_one_line(reason)}" for reason in left_out)]
    sections = ["\n".join(comments) + "\n", _table("", top), _table("[leaderboard]", leaderboard or {}), *runs]
    return "\n".join(filter(None, sections))


def _run(record: Record, paths: _Paths, is_baseline: bool) -> str:
    assert record.recipe
    rerun = record.recipe.rerun
    assert rerun
    run = {
        "id": record.id,
        "name": record.name if record.name_is_given else None,
        **rerun.system,
        "seed": record.seed,
        "metric": rerun.metric,
        "baseline": is_baseline,
        "plugins": [paths.written(plugin) for plugin in rerun.plugins],
        "folder": rerun.folder and paths.written(rerun.folder),
        "files": rerun.files,
    }
    data = {key: paths.written(value) if key in ("train", "test") else value for key, value in rerun.data.items()}
    return _table("[[run]]", run) + _table("[run.data]", data) + _table("[run.fingerprints]", rerun.fingerprints)


def _table(heading: str, values: Mapping[str, Any]) -> str:
    """The keys that have a value. A table with none is left out."""
    import tomli_w

    given = {key: value for key, value in values.items() if value}
    if not given:
        return ""
    return f"{heading}\n{tomli_w.dumps(given)}".lstrip()
