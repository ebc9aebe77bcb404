"""Running many systems, each stored as soon as it is done."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

from attrs import define, evolve, field

from rteframe._base.errors import InputError, RteframeError
from rteframe._base.messages import counted, logger
from rteframe._engine.evaluation import Evaluation, evaluate
from rteframe._engine.pipeline import Pipeline, assemble
from rteframe._engine.progress import progress_bar
from rteframe._engine.sources import Data, as_data
from rteframe._engine.system import System, as_system, several
from rteframe._engine.trial import Trial, load_trial
from rteframe._engine.workers import spread
from rteframe._parts.factory import Factory
from rteframe._results.leaderboard import Breakdown, Leaderboard
from rteframe._results.record import now, run_id
from rteframe._results.run import Run
from rteframe._results.store import Store
from rteframe._tasks.comparing import rank_tables
from rteframe._tasks.experiment import Experiment, read_experiment
from rteframe._tasks.running import make_run
from rteframe._tasks.workspace import Workspace


def _with_presets_matched(systems: Sequence[System], presets: Sequence[str]) -> Iterator[System]:
    for system in systems:
        matched = [name for name in presets if system.preset and fnmatchcase(name, system.preset)]
        yield from [evolve(system, preset=name) for name in matched] or [system]


def _ablations(systems: Sequence[System], factory: Factory) -> list[System]:
    if len(systems) != 1:
        raise InputError(f"--ablate takes one system, and these options make {len(systems)}.")
    whole = assemble(systems[0], factory)
    scorers = list(whole.system.scorers)
    if len(scorers) < 2:
        raise InputError("--ablate needs a system with several scorers.")
    return [systems[0]] + [
        evolve(whole.system, scorers=scorers[:at] + scorers[at + 1 :], name=f"{whole.name} without {step.part.label}")
        for at, step in enumerate(whole.scorers)
    ]


def _attempt(trial: Trial, pipeline: Pipeline) -> Evaluation | RteframeError:
    try:
        return evaluate(pipeline, trial)
    except RteframeError as error:
        return error


def _evaluations(trial: Trial, pipelines: Sequence[Pipeline]) -> Iterator[tuple[Pipeline, Evaluation | RteframeError]]:
    # Only this process has the cache, so a costly system stays here and spreads its batches instead.
    costly = [pipeline for pipeline in pipelines if any(step.cached for step in pipeline.scorers)]
    cheap = [pipeline for pipeline in pipelines if pipeline not in costly]
    yield from ((cheap[place], result) for place, result in spread(partial(_attempt, trial), cheap))
    yield from ((pipeline, _attempt(trial, pipeline)) for pipeline in costly)


@define
class _Sweep:
    store: Store
    force: bool
    runs: list[Run] = field(factory=list)
    # The run of the first system on each dataset.
    firsts: list[Run] = field(factory=list)
    failures: list[tuple[str, RteframeError]] = field(factory=list)
    skipped: int = 0

    def on(self, data: Data, systems: Sequence[System], factory: Factory) -> None:
        try:
            trial = load_trial(data, factory)
        except RteframeError as error:
            self.failures.append((f"every system on {data.name or data.test or data.train}", error))
            return
        planned = self._plan(systems, trial)
        waiting = [pipeline for identifier, pipeline in planned.items() if not self._reuse(identifier, pipeline)]
        with progress_bar("systems", len(waiting)) as advance:
            for pipeline, result in _evaluations(trial, waiting):
                if isinstance(result, RteframeError):
                    self.failures.append((f"{pipeline.name} on {trial.test.name}", result))
                else:
                    self.runs.append(make_run(pipeline, trial, result))
                    self.store.save(self.runs[-1])
                advance(1)
        self.firsts += [run for run in self.runs if run.id == next(iter(planned), None)]

    def _plan(self, systems: Sequence[System], trial: Trial) -> dict[str, Pipeline]:
        planned: dict[str, Pipeline] = {}
        for number, system in enumerate(systems, 1):
            try:
                pipeline = assemble(system, trial.factory)
                planned.setdefault(run_id(trial.signature(pipeline.identity)), pipeline)
            except RteframeError as error:
                name = system.name or system.preset or f"system {number}"
                self.failures.append((f"{name} on {trial.test.name}", error))
        # The leaderboard shows one run of each name, so different systems must not share one.
        names = Counter[str]()
        for identifier, pipeline in planned.items():
            names[pipeline.name] += 1
            if names[pipeline.name] > 1:
                planned[identifier] = evolve(pipeline, name=f"{pipeline.name} ({names[pipeline.name]})")
        return planned

    def _reuse(self, identifier: str, pipeline: Pipeline) -> bool:
        if self.force or (stored := self.store.stored(identifier)) is None:
            return False
        if stored.name != pipeline.name:
            stored._record["name"], stored._record["created"] = pipeline.name, now()
            self.store.save(stored)
        self.runs.append(stored)
        self.skipped += 1
        return True


def sweep(
    systems: Any,
    data: Data | str | Sequence[Data | str] | None = None,
    *,
    seed: int | None = None,
    ablate: bool = False,
    force: bool = False,
    by: Breakdown | None = None,
    workspace: Workspace | None = None,
) -> Leaderboard:
    """Run each system on each dataset, but for those already stored, and rank them.

    `systems` is a list, or the `Path` of an experiment file, whose data and seed serve unless given here.
    A system that fails does not stop the rest: look in the result's `failures`.
    """
    workspace = workspace or Workspace()
    if isinstance(systems, Path) or (isinstance(systems, str) and systems.endswith(".toml")):
        experiment = read_experiment(Path(systems))
    else:
        experiment = Experiment(list(map(as_system, several(systems))), ())
    if experiment.plugins:
        workspace = evolve(workspace, plugins=[*workspace.plugins, *experiment.plugins])
    seed, ablate = experiment.seed if seed is None else seed, ablate or experiment.ablate
    chosen = list(_with_presets_matched(experiment.systems, workspace._registry.names("preset")))
    workspace._store.check_writable()
    progress = _Sweep(workspace._store, force)
    with workspace._working():
        for each in map(as_data, several(data) or experiment.data or [Data()]):
            factory = workspace._factory(seed, each.language, folder=experiment.folder)
            progress.on(each, _ablations(chosen, factory) if ablate else chosen, factory)
    if progress.skipped:
        logger.info("skipped %s already stored; --force runs them again.", counted(progress.skipped, "run"))
    board = Leaderboard(rank_tables(progress.runs, baselines=progress.firsts if ablate else ()), by)
    board.failures = progress.failures
    for what, error in progress.failures:
        logger.error("%s: %s", what, error)
    return board
