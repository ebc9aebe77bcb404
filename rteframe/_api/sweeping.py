"""`sweep`: which systems run on which data, and the leaderboard that they make."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from attrs import evolve

from rteframe._analysis.options import OTHER_ORDERS
from rteframe._analysis.trade_off import EXPENSES
from rteframe._api.ablation import refuse_several_training_sets
from rteframe._api.comparing import board_of, find_baselines
from rteframe._api.entries import with_entries, with_plugins_tried
from rteframe._api.experiment import Experiment, ListedRun, read_experiment
from rteframe._api.jobs import job
from rteframe._api.reuse import ReusableRuns
from rteframe._api.slicing import Breakdown
from rteframe._api.sweep_runner import SweepResults, open_sweep
from rteframe._api.workspace import Context, Workspace, context_of
from rteframe._base.errors import InputError
from rteframe._base.messages import collecting_warnings, counted, listing, logger, shorten, suggestion
from rteframe._data.options import Data, as_data
from rteframe._reports.board.leaderboard import Leaderboard
from rteframe._reports.runs.run import Run
from rteframe._runtime.time_limit import TimeLimit, open_time_limit
from rteframe._store import naming
from rteframe._systems.system import System, as_system, several


def _with_presets_matched(systems: Sequence[System], presets: Sequence[str]) -> Iterator[System]:
    for system in systems:
        matched = [name for name in presets if system.preset and fnmatchcase(name, system.preset)]
        yield from [evolve(system, preset=name) for name in matched] or [system]


def _with_plugins(context: Context, plugins: Sequence[Path]) -> Context:
    if not plugins:
        return context
    return context_of(evolve(context.settings, plugins=[*context.settings.plugins, *plugins]))


def _by_plugins(runs: Sequence[ListedRun]) -> dict[tuple[Path, ...], list[ListedRun]]:
    """Each run gets only its own plugin files, as two of a leaderboard's may offer one name."""
    grouped = defaultdict(list)
    for run in runs:
        grouped[run.setting.plugins].append(run)
    return grouped


def _leaderboard_options(
    experiment: Experiment, context: Context, metric: str | None, by: Breakdown | None
) -> dict[str, Any]:
    """The file's, with the caller's in their place. A misspelling shows here, before the work."""
    options = dict(experiment.leaderboard)
    if metric is not None:
        options["metric"] = metric
    if by:
        options["by"] = by
    if "metric" in options:
        context.metrics.find(options["metric"])
    if options.get("sort", "name") not in OTHER_ORDERS:
        context.metrics.find(options["sort"], OTHER_ORDERS)
    if options.get("against") not in (None, *EXPENSES):
        raise InputError(f"against in [leaderboard] takes {' or '.join(EXPENSES)}.")
    return options


def _experiment_of(systems: Any) -> Experiment:
    if isinstance(systems, Path) or (isinstance(systems, str) and systems.endswith(".toml")):
        return read_experiment(Path(systems))
    return Experiment(list(map(as_system, several(systems))), ())


def _run_experiment(
    experiment: Experiment,
    metric: str | None,
    context: Context,
    limit: TimeLimit | None,
    reusable: ReusableRuns | None,
    results: SweepResults,
) -> None:
    """Run its systems on each dataset with each seed, and then the runs that it lists."""
    start = partial(open_sweep, results, limit, reusable, experiment.skip_failed)
    if experiment.systems:
        with start(context) as runner:
            for seed, data in product(dict.fromkeys(several(experiment.seed)), experiment.data):
                factory = context.factory(seed, data, folder=experiment.folder, metric=metric)
                if experiment.ablate:
                    runner.ablate_on(data, experiment.systems, experiment.drop, factory, metric)
                else:
                    runner.run_on(data, experiment.systems, factory, metric)
    for plugins, listed in _by_plugins(experiment.runs).items():
        try:
            own = _with_plugins(context, plugins)
            with start(with_plugins_tried(own, limit) if limit and plugins else own) as runner:
                runner.run_listed(listed)
        except InputError as error:
            results.failures.append((listing(run.id or "a run" for run in listed), error))


def _report_failures(results: SweepResults) -> None:
    for what, failure in results.failures:
        logger.error("%s: %s", what, failure)


def _check_baseline(
    baseline: str, experiment: Experiment, metric: str | None, context: Context, limit: TimeLimit | None
) -> None:
    """Refuse, before the work, a baseline that is neither in the store nor among the runs to come."""
    stored = [run.record for run in context.store.runs()]
    ids = [record.id for record in stored] + [run.id for run in experiment.runs if run.id]
    names = {naming.bare_name(record.name) for record in stored}
    wanted = naming.bare_name(baseline)
    if wanted in names or any(each.startswith(baseline) for each in ids):
        return
    dry_run = SweepResults(is_dry_run=True)
    with collecting_warnings(silent=True):
        _run_experiment(evolve(experiment, seed=several(experiment.seed)[:1]), metric, context, limit, None, dry_run)
    names.update(map(naming.bare_name, dry_run.names))
    if wanted not in names:
        _report_failures(dry_run)
        hint = suggestion(wanted, names)
        raise InputError(f"--baseline {shorten(baseline)!r} is no system of this sweep, and no stored run. {hint}")


@job
def sweep(
    systems: Any = None,
    data: Data | str | Sequence[Data | str] | None = None,
    *,
    seed: int | Sequence[int] | None = None,
    metric: str | None = None,
    skip_failed: bool = False,
    ablate: bool = False,
    drop: str | Sequence[str] = (),
    baseline: str | Run | None = None,
    force: bool = False,
    time_limit: float | None = None,
    by: Breakdown | None = None,
    workspace: Workspace | None = None,
) -> Leaderboard:
    """Run each system on each dataset with each seed, but for those already stored, and rank them.

    `systems` is a list, or the `Path` of an experiment file, whose data and seed serve unless given here.
    Without it, the systems are those that the workspace's plugin files offer.
    A system that fails does not stop the rest: look in the result's `failures`. With `time_limit`, in seconds,
    neither does one that never returns or that takes its process down.

    `ablate` runs one system, and then the same without each scorer. With `drop`, it goes without each of those items
    instead: a scorer, a column or a pattern, several joined by `+`, or `groups` for the decider's feature groups.
    `baseline` is a run to test against in place of the best, from this sweep or from the store.
    """
    experiment = _experiment_of(systems)
    drop = several(drop) or experiment.drop
    ablate = ablate or experiment.ablate or bool(drop)
    context = _with_plugins(context_of(workspace), experiment.plugins)
    if ablate and baseline is not None:
        raise InputError("--ablate tests against the whole system, so leave out --baseline.")
    if experiment.runs and (several(data) or seed is not None or ablate):
        raise InputError("each [[run]] of the file has its own data, seed and system. To change them, edit the file.")
    if time_limit is not None and context.settings.scheduler:
        raise InputError("--time-limit works with this machine's processes. Use --jobs in place of --scheduler.")
    experiment = evolve(
        experiment,
        data=[as_data(each) for each in several(data) or experiment.data or [Data()]],
        seed=experiment.seed if seed is None else seed,
        ablate=ablate,
        drop=drop,
        skip_failed=skip_failed or experiment.skip_failed,
    )
    context.store.check_writable()
    reusable = None if force else ReusableRuns(context.store)
    with open_time_limit(time_limit, context.settings.jobs) as limit:
        if limit:
            context = with_plugins_tried(context, limit)
        named = list(_with_presets_matched(experiment.systems, context.registry.names("preset")))
        chosen, failures = with_entries(None if systems is None else named, context.registry)
        shown = _leaderboard_options(experiment, context, metric, by)
        if ablate and len(experiment.data) > 1:
            refuse_several_training_sets(experiment.data, context, experiment.folder)
        experiment = evolve(experiment, systems=chosen)
        if isinstance(baseline, str):
            _check_baseline(baseline, experiment, metric, context, limit)
        results = SweepResults(failures=failures)
        _run_experiment(experiment, metric, context, limit, reusable, results)

    if reusable and results.skipped:
        reusable.reclaim_names(results.runs)
        logger.info("skipped %s already stored; --force runs them again.", counted(results.skipped, "run"))
    _report_failures(results)
    baselines = results.baselines
    if baseline is not None:
        baselines = find_baselines(baseline, [*results.runs, *context.store.runs()], context)
        shown["ablation"] = False
    if ablate:
        shown["ablation"] = True
    published_for = results.runs if shown.pop("published", False) else ()
    board = board_of(results.runs, context, baselines=baselines, published_for=published_for, **shown)
    board.failures = results.failures
    return board
