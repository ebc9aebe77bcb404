"""Running many systems, each stored as soon as it is done."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from fnmatch import fnmatchcase
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias

from attrs import define, evolve, field

from rteframe._api.ablation import reduced_systems, refuse_several_training_sets, whole_system
from rteframe._api.comparing import board_of, find_baselines
from rteframe._api.entries import entered_systems, with_plugins_tried
from rteframe._api.evaluation import evaluate, trial_for
from rteframe._api.experiment import Experiment, read_experiment
from rteframe._api.jobs import job
from rteframe._api.plans import Plan, with_probability_threshold
from rteframe._api.recording import system_key
from rteframe._api.reuse import ReusableRuns, planned_id
from rteframe._api.slicing import Breakdown
from rteframe._api.tuning import report_untuned
from rteframe._api.workspace import Context, Workspace, context_of
from rteframe._base.errors import InputError, RteframeError
from rteframe._base.inputs import current_inputs
from rteframe._base.messages import collecting_warnings, counted, logger
from rteframe._data.columns import columns_of
from rteframe._data.decisions import Decisions
from rteframe._data.options import Data, as_data
from rteframe._data.reading import is_path
from rteframe._data.sources import benchmark_name
from rteframe._data.training import has_training_or_default
from rteframe._data.trial import Trial
from rteframe._parts.factory import Factory
from rteframe._reports.board.leaderboard import Leaderboard
from rteframe._reports.runs.run import Run
from rteframe._runtime.cache import ScoreCache
from rteframe._runtime.runtime import Runtime, open_runtime
from rteframe._runtime.time_limit import TimeLimit, open_time_limit
from rteframe._store import naming
from rteframe._store.record import Record
from rteframe._store.result import NewRun, Result
from rteframe._systems.pipeline import Pipeline, assemble
from rteframe._systems.system import System, as_system, several

_Outcome: TypeAlias = tuple[Record, Decisions] | RteframeError


def _with_presets_matched(systems: Sequence[System], presets: Sequence[str]) -> Iterator[System]:
    for system in systems:
        matched = [name for name in presets if system.preset and fnmatchcase(name, system.preset)]
        yield from [evolve(system, preset=name) for name in matched] or [system]


def _with_distinct_names(pipelines: Sequence[Pipeline]) -> Iterator[Pipeline]:
    """A run under a given name replaces the last of that name, so systems that were given one name each get another."""
    for pipeline in pipelines:
        rivals = {each.signature: each for each in pipelines if each.name_is_given and each.name == pipeline.name}
        if not pipeline.name_is_given or len(rivals) == 1:
            yield pipeline
            continue
        settings = naming.differing_settings([each.settings for each in rivals.values()])
        qualifiers = settings[list(rivals).index(pipeline.signature)]
        if settings.count(qualifiers) > 1:
            qualifiers = [*qualifiers, naming.hash_qualifier(system_key(pipeline))]
        yield evolve(pipeline, name=naming.qualified(pipeline.name, qualifiers))


def _name_before_assembly(system: System, place: int) -> str:
    """A spec's options are left out, as it is not yet known which of them are secret."""
    scorers = [scorer.partition(":")[0] for scorer in system.scorers if isinstance(scorer, str)]
    numbered = f"system {place + 1}"
    return system.name or system.preset or naming.qualified(numbered, scorers)


def _named(data: Data) -> str:
    paths = [str(side) for side in (data.test, data.train) if is_path(side)]
    return next(iter(paths), benchmark_name(data) or "data in memory")


def _pipeline_of(system: System, factory: Factory, can_train: bool) -> Pipeline:
    pipeline = assemble(system, factory)
    if not can_train:
        pipeline = with_probability_threshold(system, pipeline)
    pipeline.signature  # noqa: B018 - A missing model shows here.
    return pipeline


def _try_to_assemble(factory: Factory, can_train: bool, system: System) -> None:
    """Assembling runs each part's constructor, so under a time limit a worker tries it first."""
    with collecting_warnings(silent=True):
        _pipeline_of(system, factory, can_train)


def _attempt(trial: Trial, runtime: Runtime, pipeline: Pipeline) -> _Outcome:
    """This may run on a worker, so an error is returned and not raised."""
    try:
        evaluation = evaluate(Plan.of_side(pipeline, trial.data, trial.train), trial, runtime)
    except RteframeError as error:
        return error
    return evaluation.record, evaluation.decisions


def _attempt_alone(trial: Trial, cache_file: Path | None, skip_failed: bool | None, pipeline: Pipeline) -> _Outcome:
    """Under a time limit every system runs on a worker, so the worker opens the score cache itself."""
    score_cache = ScoreCache(cache_file) if cache_file else None
    with open_runtime(score_cache, 1, None, trial.factory.registry.settings, False, skip_failed) as runtime:
        return _attempt(trial, runtime, pipeline)


@define
class _Sweep:
    """A sweep in progress: the runs and failures so far."""

    context: Context
    metric: str | None
    runtime: Runtime
    limit: TimeLimit | None
    # None where every system is run again.
    reusable: ReusableRuns | None
    runs: list[Result] = field(factory=list)
    # In an ablation, the runs of the whole system.
    wholes: list[Result] = field(factory=list)
    failures: list[tuple[str, RteframeError]] = field(factory=list)
    skipped: int = 0
    # Stands for the training side that the runtime's remembered results come from.
    _learned_from: object = None

    def run_on(self, data: Data, systems: Sequence[System], factory: Factory) -> None:
        try:
            pipelines = list(self._assemble(systems, factory, data))
            trial = trial_for(data, factory, any(pipeline.learns for pipeline in pipelines))
        except RteframeError as error:
            self.failures.append((f"every system on {_named(data)}", error))
            return
        report_untuned(pipelines, self.metric, self.context)
        by_id: dict[str, Pipeline] = {}
        for pipeline in _with_distinct_names(pipelines):
            by_id.setdefault(planned_id(pipeline, trial), pipeline)
        self._evaluate(self._skip_stored(list(by_id.values()), trial), trial)

    def ablate_on(self, data: Data, systems: Sequence[System], drop: Sequence[str], factory: Factory) -> None:
        """The whole system goes first, as only a run of it says which features it has."""
        whole = whole_system(systems, drop, factory)
        done = len(self.runs)
        self.run_on(data, systems, factory)
        if len(self.runs) > done:
            self.wholes.append(self.runs[-1])
            self.run_on(data, reduced_systems(whole, self.runs[-1].record.features, drop), factory)

    def _assemble(self, systems: Sequence[System], factory: Factory, data: Data) -> Iterator[Pipeline]:
        can_train = has_training_or_default(data)
        errors = {}
        if self.limit:
            attempt = partial(_try_to_assemble, factory, can_train)
            errors = dict(self.limit.map(attempt, systems, factory.registry.settings))
        for place, system in enumerate(systems):
            error = errors.get(place)
            if error is None:
                try:
                    yield _pipeline_of(system, factory, can_train)
                except RteframeError as raised:
                    error = raised
            if error is not None:
                self.failures.append((f"{_name_before_assembly(system, place)} on {_named(data)}", error))

    def _skip_stored(self, pipelines: Sequence[Pipeline], trial: Trial) -> Sequence[Pipeline]:
        """Take the runs that the store has, and give the systems that are left."""
        if self.reusable is None:
            return pipelines
        left = []
        columns = cache(partial(columns_of, trial.test))
        for pipeline in pipelines:
            stored = self.reusable.find(pipeline, trial)
            if stored is None:
                left.append(pipeline)
            else:
                self.runs.append(self.reusable.updated(stored, pipeline, trial, columns()))
                self.skipped += 1
        return left

    def _evaluate(self, pipelines: Sequence[Pipeline], trial: Trial) -> None:
        runtime = self.runtime
        learned_from = trial.train and trial.train.identity, trial.factory.seed, trial.factory.language
        if learned_from != self._learned_from:
            self._learned_from = learned_from
            runtime.remembered.clear()
        with runtime.progress("systems", len(pipelines)) as advance:
            for pipeline, outcome in self._outcomes(pipelines, trial):
                if isinstance(outcome, RteframeError):
                    self.failures.append((f"{pipeline.name} on {trial.test.name}", outcome))
                else:
                    self._store(*outcome, trial)
                advance(1)

    def _outcomes(self, pipelines: Sequence[Pipeline], trial: Trial) -> Iterator[tuple[Pipeline, _Outcome]]:
        runtime = self.runtime
        if self.limit:
            cache_file = runtime.cache.path.absolute() if runtime.cache else None
            attempt = partial(_attempt_alone, trial, cache_file, runtime.skip_failed)
            for place, outcome in self.limit.map(attempt, pipelines, trial.factory.registry.settings):
                yield pipelines[place], outcome
            return
        # A costly system needs the score cache, which only this process has.
        for costly in (False, True):
            alike = [pipeline for pipeline in pipelines if pipeline.is_costly == costly]
            for place, outcome in runtime.map(partial(_attempt, trial, runtime), alike, needs_cache=costly):
                yield alike[place], outcome

    def _store(self, record: Record, decisions: Decisions, trial: Trial) -> None:
        # A worker has only a copy of the side, and knows nothing of the job's inputs.
        run = NewRun(evolve(record, inputs=current_inputs()), evolve(decisions, side=trial.test))
        self.context.store.save(run)
        self.runs.append(run)


def _experiment_of(systems: Any) -> Experiment:
    if isinstance(systems, Path) or (isinstance(systems, str) and systems.endswith(".toml")):
        return read_experiment(Path(systems))
    return Experiment(list(map(as_system, several(systems))), ())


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
    context = context_of(workspace)
    experiment = _experiment_of(systems)
    if experiment.plugins:
        context = context_of(evolve(context.settings, plugins=[*context.settings.plugins, *experiment.plugins]))
    seeds = several(experiment.seed if seed is None else seed)
    drop = several(drop) or experiment.drop
    ablate = ablate or experiment.ablate or bool(drop)
    if ablate and baseline is not None:
        raise InputError("--ablate tests against the whole system, so leave out --baseline.")
    if time_limit is not None and context.settings.scheduler:
        raise InputError("--time-limit works with this machine's processes. Use --jobs in place of --scheduler.")
    datasets = [as_data(each) for each in several(data) or experiment.data or [Data()]]
    context.store.check_writable()
    reusable = None if force else ReusableRuns(context.store)
    with ExitStack() as stack:
        limit = stack.enter_context(open_time_limit(time_limit, context.settings.jobs))
        if limit:
            context = with_plugins_tried(context, limit)
        if systems is None:
            chosen, failures = entered_systems(context.registry)
        else:
            chosen, failures = list(_with_presets_matched(experiment.systems, context.registry.names("preset"))), []
        if metric is not None:
            context.metrics.find(metric)  # A misspelling shows before the work.
        if ablate and len(datasets) > 1:
            refuse_several_training_sets(datasets, context, experiment.folder)
        runtime = stack.enter_context(context.runtime(skip_failed))
        progress = _Sweep(context, metric, runtime, limit, reusable, failures=failures)
        for one_seed, each in product(dict.fromkeys(seeds), datasets):
            factory = context.factory(one_seed, each, folder=experiment.folder, metric=metric)
            if ablate:
                progress.ablate_on(each, chosen, drop, factory)
            else:
                progress.run_on(each, chosen, factory)
    if reusable and progress.skipped:
        reusable.reclaim_names(progress.runs)
        logger.info("skipped %s already stored; --force runs them again.", counted(progress.skipped, "run"))
    for what, error in progress.failures:
        logger.error("%s: %s", what, error)
    baselines = progress.wholes
    if baseline is not None:
        baselines = find_baselines(baseline, [*progress.runs, *context.store.runs()], context)
    board = board_of(progress.runs, context, metric=metric, by=by, baselines=baselines, ablation=ablate)
    board.failures = progress.failures
    return board
