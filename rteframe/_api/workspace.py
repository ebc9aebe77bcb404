"""Where runs are kept, which plugins are loaded, and who does the work."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, closing, suppress
from functools import cached_property
from pathlib import Path

from attrs import evolve, field, frozen

from rteframe._base.errors import InputError
from rteframe._base.inputs import note_inputs
from rteframe._data.options import Data
from rteframe._metrics.metrics import Metrics
from rteframe._metrics.tuning import Tuned, why_never_tuned
from rteframe._parts.factory import Factory
from rteframe._parts.plugin_folders import read_plugin_files
from rteframe._parts.plugins import PluginSettings
from rteframe._parts.registry import Registry
from rteframe._reports.runs.run import Run, result_of
from rteframe._runtime.cache import CACHE_FILE, ScoreCache
from rteframe._runtime.runtime import Runtime, open_runtime
from rteframe._store.result import Result
from rteframe._store.store import Store
from rteframe._store.stored_run import UnreadableRunError
from rteframe._systems.system import several


def _store_path(given: str | Path | None) -> Path:
    return Path(given or os.environ.get("RTEFRAME_STORE") or ".rteframe").expanduser()


@frozen(slots=False, eq=False)
class Workspace:
    """Settings that change no result. The store is `./.rteframe` unless `RTEFRAME_STORE` names another.

    `plugins` are files or folders to load, `disabled` are plugins to leave out by name, and without `autoload`
    only rteframe's own installed plugins load. `jobs=-1` uses every core; `scheduler` is a Dask address.
    """

    store: Path = field(default=None, converter=_store_path)
    plugins: Sequence[str | Path] = field(default=(), converter=several, kw_only=True)
    disabled: Sequence[str] = field(default=(), converter=several, kw_only=True)
    autoload: bool = field(default=True, kw_only=True)
    jobs: int = field(default=1, kw_only=True)
    scheduler: str | None = field(default=None, kw_only=True)
    cache: bool = field(default=True, kw_only=True)
    progress: bool = field(default=False, kw_only=True)

    def __attrs_post_init__(self) -> None:
        if self.jobs < 1 and self.jobs != -1:
            raise InputError(f"--jobs takes a number from 1 up, or -1 for every core, not {self.jobs}.")

    def get(self, run: str | Run) -> Run:
        """A stored run by its id, the start of its id, or its name, which means the newest."""
        return run if isinstance(run, Run) else Run(self._context.find(run), self._context.metrics)

    def remove(self, run: str | Run) -> str:
        """Remove a stored run, and return its id."""
        reference = run.id if isinstance(run, Run) else run
        # Finding a run protects its inputs from the command's output. A damaged run can still be removed.
        with suppress(UnreadableRunError):
            self._context.find(reference)
        return self._context.store.remove(reference)

    def cached_scores(self) -> int:
        """How many scores the cache holds."""
        with closing(self._context.cache()) as cache:
            return cache.count()

    def clear_cache(self) -> None:
        self._context.cache().clear()

    @cached_property
    def _context(self) -> Context:
        return Context(self, Store(self.store))


@frozen(slots=False, eq=False)
class Context:
    """What a workspace's settings give a command: the store, the plugins and a runtime."""

    settings: Workspace
    store: Store
    # The plugin files that are known to fail as they load, each with the reason.
    plugin_faults: Mapping[Path, str] = field(factory=dict)

    @property
    def registry(self) -> Registry:
        for file in self._registry.settings.files:
            note_inputs(file.path, *dict(file.helpers))
        return self._registry

    @cached_property
    def plugin_settings(self) -> PluginSettings:
        """The plugins to load. Their files are read, and none is run yet."""
        settings = self.settings
        disabled = {*settings.disabled, *os.environ.get("RTEFRAME_DISABLE_PLUGINS", "").replace(",", " ").split()}
        autoload = settings.autoload and os.environ.get("RTEFRAME_NO_AUTOLOAD", "0") in ("", "0")
        files = read_plugin_files(settings.plugins)
        files = [evolve(file, fault=self.plugin_faults.get(file.path, file.fault)) for file in files]
        return PluginSettings(tuple(files), frozenset(disabled), autoload)

    @cached_property
    def _registry(self) -> Registry:
        registry = Registry(self.plugin_settings)
        registry.report()
        return registry

    @cached_property
    def metrics(self) -> Metrics:
        return Metrics(self.factory)

    def find(self, run: str | Run) -> Result:
        found = result_of(run) if isinstance(run, Run) else self.store.find(run)
        note_inputs(*found.inputs)
        return found

    def factory(
        self, seed: int = 0, data: Data | None = None, folder: Path | None = None, metric: str | None = None
    ) -> Factory:
        data = data or Data()
        factory = Factory(self.registry, seed, data.language, folder, data.classes)
        if metric is None:
            return factory
        measure = self.metrics.find(metric)
        if why_never_tuned(measure, data.classes):
            return factory
        return evolve(factory, metric=Tuned.of(measure, self.metrics.part(metric)))

    def cache(self) -> ScoreCache:
        note_inputs(self.store.path / CACHE_FILE)
        return ScoreCache(self.store.path / CACHE_FILE)

    def runtime(self, skip_failed: bool | None = None) -> AbstractContextManager[Runtime]:
        settings = self.settings
        cache = self.cache() if settings.cache else None
        return open_runtime(
            cache, settings.jobs, settings.scheduler, self.registry.settings, settings.progress, skip_failed
        )


def context_of(workspace: Workspace | None) -> Context:
    return (workspace or Workspace())._context  # noqa: SLF001
