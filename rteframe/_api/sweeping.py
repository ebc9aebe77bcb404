"""Running many systems, each stored as soon as it is done."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache, cached_property, partial
from itertools import product
from pathlib import Path
from typing import Any

from attrs import define, evolve, field

from rteframe._api.ablation import ablations, refuse_several_training_sets
from rteframe._api.comparing import board_of
from rteframe._api.evaluation import evaluate, trial_for
from rteframe._api.experiment import Experiment, read_experiment
from rteframe._api.jobs import job
from rteframe._api.plans import without_training
from rteframe._api.recording import run_id
from rteframe._api.slicing import Breakdown
from rteframe._api.tuning import report_untuned
from rteframe._api.workspace import Context, Workspace, context_of
from rteframe._base.errors import RteframeError
from rteframe._base.inputs import current_inputs
from rteframe._base.messages import collecting_warnings, counted, logger
from rteframe._data.columns import Columns, columns_of
from rteframe._data.decisions import Decisions
from rteframe._data.options import Data, as_data
from rteframe._data.reading import is_path
from rteframe._data.sources import benchmark_name
from rteframe._data.training import names_training
from rteframe._data.trial import Trial
from rteframe._parts.factory import Factory
from rteframe._reports.board.leaderboard import Leaderboard
from rteframe._runtime.runtime import Runtime
from rteframe._store import naming
from rteframe._store.record import Record, Result, now
from rteframe._systems.pipeline import Pipeline, assemble
from rteframe._systems.system import System, as_system, several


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
            qualifiers = [*qualifiers, naming.short_hash(pipeline.signature)]
        yield evolve(pipeline, name=naming.qualified(pipeline.name, qualifiers))


def _named(data: Data) -> str:
    paths = [str(side) for side in (data.test, data.train) if is_path(side)]
    return next(iter(paths), benchmark_name(data) or "data in memory")


def _attempt(trial: Trial, runtime: Runtime, pipeline: Pipeline) -> tuple[Record, Decisions] | RteframeError:
    try:
        return evaluate(pipeline, trial, runtime)[:2]
    except RteframeError as error:
        return error


@define(slots=False)
class _Sweep:
    context: Context
    metric: str | None
    runtime: Runtime
    force: bool
    runs: list[Result] = field(factory=list)
    # The run of the first system on each dataset.
    firsts: list[Result] = field(factory=list)
    failures: list[tuple[str, RteframeError]] = field(factory=list)
    skipped: int = 0
    learned_from: object = None

    def on(self, data: Data, systems: Sequence[System], factory: Factory) -> None:
        try:
            pipelines = list(self._assembled(systems, factory, data))
            trial = trial_for(data, factory, any(pipeline.learns for pipeline in pipelines))
        except RteframeError as error:
            self.failures.append((f"every system on {_named(data)}", error))
            return
        report_untuned(pipelines, self.metric, self.context)
        planned = self._plan(pipelines, trial)
        columns = cache(partial(columns_of, trial.test))
        waiting = [each for identifier, each in planned.items() if not self._reuse(identifier, each, trial, columns)]
        # What systems learned is kept while the training side stays the same.
        learned_from = trial.train and trial.train.identity, factory.seed, factory.language
        if learned_from != self.learned_from:
            self.learned_from = learned_from
            self.runtime.remembered.clear()
        runtime = self.runtime
        with runtime.progress("systems", len(waiting)) as advance:
            for costly in (False, True):
                pipelines = [pipeline for pipeline in waiting if pipeline.is_costly == costly]
                for place, outcome in runtime.map(partial(_attempt, trial, runtime), pipelines, needs_cache=costly):
                    if isinstance(outcome, RteframeError):
                        self.failures.append((f"{pipelines[place].name} on {trial.test.name}", outcome))
                    else:
                        self._keep(*outcome, trial)
                    advance(1)
        self.firsts += [run for run in self.runs if run.record.id == next(iter(planned), None)]

    def _keep(self, record: Record, decisions: Decisions, trial: Trial) -> None:
        decisions = evolve(decisions, side=trial.test)  # A worker's is a copy.
        record = evolve(record, inputs=current_inputs())  # A worker knows nothing of the job's.
        self.runs.append(Result(record, lambda: decisions, record.inputs))
        self.context.store.save(self.runs[-1])

    def _assembled(self, systems: Sequence[System], factory: Factory, data: Data) -> Iterator[Pipeline]:
        for number, system in enumerate(systems, 1):
            try:
                pipeline = assemble(system, factory)
                if not names_training(data):
                    pipeline = without_training(system, pipeline)
                pipeline.signature  # noqa: B018 - A missing model shows here.
                yield pipeline
            except RteframeError as error:
                self.failures.append((f"{system.name or system.preset or f'system {number}'} on {_named(data)}", error))

    def _plan(self, pipelines: Sequence[Pipeline], trial: Trial) -> dict[str, Pipeline]:
        planned: dict[str, Pipeline] = {}
        for pipeline in _with_distinct_names(pipelines):
            given_name = pipeline.name if pipeline.name_is_given else None
            planned.setdefault(run_id(trial.signature(pipeline.signature), given_name), pipeline)
        return planned

    @cached_property
    def _by_signature(self) -> dict[str, Result]:
        """The complete runs that the store had at first, whatever their names."""
        with collecting_warnings(silent=True):  # A damaged run is simply not reused.
            return {run.record.signature: run for run in self.context.store.runs() if run.record.is_complete}

    def _reuse(self, identifier: str, pipeline: Pipeline, trial: Trial, columns: Callable[[], Columns]) -> bool:
        if self.force or not all(member.identity.vouched_for for member in pipeline.members):
            return False
        stored = self.context.store.stored(identifier) or self._by_signature.get(trial.signature(pipeline.signature))
        if stored is None or not stored.record.is_complete:
            return False
        has_new_columns = bool(columns()) and stored.columns() != columns()
        if has_new_columns:
            stored = evolve(stored, load_columns=columns)
        if has_new_columns or (stored.record.id, stored.record.name) != (identifier, pipeline.name):
            # Under another id this is a copy, and the run under the other name stays.
            record = evolve(stored.record, id=identifier, name=pipeline.name, name_is_given=pipeline.name_is_given)
            stored = self._renew(evolve(stored, record=record))
        self.runs.append(stored)
        self.skipped += 1
        return True

    def _renew(self, run: Result) -> Result:
        run = evolve(run, record=evolve(run.record, created=now()))
        self.context.store.save(run)
        return run

    def reclaim_names(self) -> None:
        """A name means its newest run, so a skipped run must not stay behind another of its name."""
        own = {run.record.id for run in self.runs}
        newest = {
            run.record.name: run.record.created for run in self.context.store.runs()[::-1] if run.record.id not in own
        }
        for run in self.runs:
            if run.record.created < newest.get(run.record.name, ""):
                self._renew(run)


@job
def sweep(
    systems: Any,
    data: Data | str | Sequence[Data | str] | None = None,
    *,
    seed: int | Sequence[int] | None = None,
    metric: str | None = None,
    skip_failed: bool = False,
    ablate: bool = False,
    force: bool = False,
    by: Breakdown | None = None,
    workspace: Workspace | None = None,
) -> Leaderboard:
    """Run each system on each dataset with each seed, but for those already stored, and rank them.

    `systems` is a list, or the `Path` of an experiment file, whose data and seed serve unless given here.
    A system that fails does not stop the rest: look in the result's `failures`.
    """
    context = context_of(workspace)
    if isinstance(systems, Path) or (isinstance(systems, str) and systems.endswith(".toml")):
        experiment = read_experiment(Path(systems))
    else:
        experiment = Experiment(list(map(as_system, several(systems))), ())
    if experiment.plugins:
        context = context_of(evolve(context.settings, plugins=[*context.settings.plugins, *experiment.plugins]))
    seeds, ablate = several(experiment.seed if seed is None else seed), ablate or experiment.ablate
    chosen = list(_with_presets_matched(experiment.systems, context.registry.names("preset")))
    if metric is not None:
        context.metrics.find(metric)  # A misspelling shows before the work.
    datasets = [as_data(each) for each in several(data) or experiment.data or [Data()]]
    if ablate and len(datasets) > 1:
        refuse_several_training_sets(datasets, context, experiment.folder)
    context.store.check_writable()
    with context.runtime(skip_failed) as runtime:
        progress = _Sweep(context, metric, runtime, force)
        for one_seed, each in product(dict.fromkeys(seeds), datasets):
            factory = context.factory(one_seed, each, folder=experiment.folder, metric=metric)
            progress.on(each, ablations(chosen, factory) if ablate else chosen, factory)
    if progress.skipped:
        progress.reclaim_names()
        logger.info("skipped %s already stored; --force runs them again.", counted(progress.skipped, "run"))
    board = board_of(progress.runs, context, metric=metric, by=by, baselines=progress.firsts if ablate else ())
    board.failures = progress.failures
    for what, error in progress.failures:
        logger.error("%s: %s", what, error)
    return board
