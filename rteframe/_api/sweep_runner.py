"""Running many systems, each stored as soon as it is done."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

from attrs import define, evolve, field

from rteframe._api.ablation import reduced_systems, whole_system
from rteframe._api.evaluation import evaluate, trial_for
from rteframe._api.experiment import ListedRun
from rteframe._api.plans import Plan, with_probability_threshold
from rteframe._api.recording import system_key
from rteframe._api.rerunning import differences, fingerprints
from rteframe._api.reuse import ReusableRuns, planned_id
from rteframe._api.tuning import report_untuned
from rteframe._api.workspace import Context
from rteframe._base.errors import RteframeError
from rteframe._base.inputs import current_inputs
from rteframe._base.messages import collecting_warnings
from rteframe._data.columns import columns_of
from rteframe._data.decisions import Decisions
from rteframe._data.options import Data
from rteframe._data.reading import is_path
from rteframe._data.sources import benchmark_name
from rteframe._data.training import has_training_or_default
from rteframe._data.trial import Trial
from rteframe._parts.factory import Factory
from rteframe._runtime.cache import ScoreCache
from rteframe._runtime.runtime import Runtime, open_runtime
from rteframe._runtime.time_limit import TimeLimit
from rteframe._store import naming
from rteframe._store.record import Record
from rteframe._store.result import NewRun, Result
from rteframe._systems.pipeline import Pipeline, assemble
from rteframe._systems.system import System

_Outcome: TypeAlias = tuple[Record, Decisions] | RteframeError


class _Done(NamedTuple):
    run: Result
    pipeline: Pipeline
    trial: Trial


def _batches(listed: Sequence[ListedRun]) -> list[list[ListedRun]]:
    """The runs that share a setting. Two that were given one name go apart, so that both keep it."""
    batches = defaultdict(list)
    seen: Counter[object] = Counter()
    for run in listed:
        earlier = seen[run.setting, run.system.name] if run.system.name else 0
        seen[run.setting, run.system.name] += 1
        batches[run.setting, earlier].append(run)
    return list(batches.values())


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
class SweepResults:
    """A sweep's runs and failures so far."""

    runs: list[Result] = field(factory=list)
    # The runs to test the others against, such as the whole system's in an ablation.
    baselines: list[Result] = field(factory=list)
    failures: list[tuple[str, RteframeError]] = field(factory=list)
    skipped: int = 0
    # A dry run only assembles the systems, in order to learn their names.
    is_dry_run: bool = False
    names: list[str] = field(factory=list)


@define
class SweepRunner:
    """Runs systems with one set of plugins."""

    context: Context
    runtime: Runtime
    limit: TimeLimit | None
    # None where every system is run again.
    reusable: ReusableRuns | None
    results: SweepResults
    # Stands for the training side that the runtime's remembered results come from.
    _learned_from: object = None

    def run_on(self, data: Data, systems: Sequence[System], factory: Factory, metric: str | None) -> dict[int, _Done]:
        """Run the systems on one dataset. Those that did not fail are given by their places."""
        try:
            assembled = dict(self._assemble(systems, factory, data))
            self.results.names += [pipeline.name for pipeline in assembled.values()]
            if self.results.is_dry_run:
                return {}
            trial = trial_for(data, factory, any(pipeline.learns for pipeline in assembled.values()))
        except RteframeError as error:
            self.results.failures.append((f"every system on {_named(data)}", error))
            return {}
        pipelines = list(_with_distinct_names(list(assembled.values())))
        report_untuned(pipelines, metric, self.context)
        ids = [planned_id(pipeline, trial) for pipeline in pipelines]
        by_id: dict[str, Pipeline] = {}
        for run_id, pipeline in zip(ids, pipelines, strict=True):
            by_id.setdefault(run_id, pipeline)
        self._evaluate(self._skip_stored(list(by_id.values()), trial), trial)
        runs = {run.record.id: run for run in self.results.runs}
        places = zip(assembled, ids, strict=True)
        return {place: _Done(runs[run_id], by_id[run_id], trial) for place, run_id in places if run_id in runs}

    def ablate_on(
        self, data: Data, systems: Sequence[System], drop: Sequence[str], factory: Factory, metric: str | None
    ) -> None:
        """The whole system goes first, as only a run of it says which features it has."""
        whole = whole_system(systems, drop, factory)
        for done in self.run_on(data, systems, factory, metric).values():
            self.results.baselines.append(done.run)
            self.run_on(data, reduced_systems(whole, done.run.record.features, drop), factory, metric)

    def run_listed(self, listed: Sequence[ListedRun]) -> None:
        """Make the runs that a file lists. One that gets another id than the file's is kept, and is a failure too."""
        for batch in _batches(listed):
            setting = batch[0].setting
            data = Data(**dict(setting.data))
            factory = self.context.factory(setting.seed, data, folder=setting.folder, metric=setting.metric)
            for place, done in self.run_on(data, [each.system for each in batch], factory, setting.metric).items():
                wanted, record = batch[place], done.run.record
                if wanted.is_baseline:
                    self.results.baselines.append(done.run)
                if wanted.id not in (None, record.id):
                    why = differences(wanted.fingerprints, fingerprints(done.pipeline, done.trial))
                    error = RteframeError(f"it is run {record.id} here, and not {wanted.id}. {why}")
                    self.results.failures.append((f"{record.name} on {record.test.name}", error))

    def _assemble(self, systems: Sequence[System], factory: Factory, data: Data) -> Iterator[tuple[int, Pipeline]]:
        can_train = has_training_or_default(data)
        errors = {}
        if self.limit:
            attempt = partial(_try_to_assemble, factory, can_train)
            errors = dict(self.limit.map(attempt, systems, factory.registry.settings))
        for place, system in enumerate(systems):
            error = errors.get(place)
            if error is None:
                try:
                    yield place, _pipeline_of(system, factory, can_train)
                except RteframeError as raised:
                    error = raised
            if error is not None:
                self.results.failures.append((f"{_name_before_assembly(system, place)} on {_named(data)}", error))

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
                self.results.runs.append(self.reusable.updated(stored, pipeline, trial, columns()))
                self.results.skipped += 1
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
                    self.results.failures.append((f"{pipeline.name} on {trial.test.name}", outcome))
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
        self.results.runs.append(run)


@contextmanager
def open_sweep(
    results: SweepResults, limit: TimeLimit | None, reusable: ReusableRuns | None, skip_failed: bool, context: Context
) -> Iterator[SweepRunner]:
    with context.runtime(skip_failed) as runtime:
        yield SweepRunner(context, runtime, limit, reusable, results)
