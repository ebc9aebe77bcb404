"""Where runs are kept, which plugins are loaded, and who does the work."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import field, frozen

from rteframe._base.errors import InputError
from rteframe._engine.cache import CACHE_FILE, ScoreCache, using_cache
from rteframe._engine.progress import showing_progress
from rteframe._engine.system import several
from rteframe._engine.workers import using_workers
from rteframe._parts.factory import DEFAULT_LANGUAGE, Factory
from rteframe._parts.loading import PluginFile, PluginSettings
from rteframe._parts.registry import Registry
from rteframe._results.run import Run
from rteframe._results.store import Store

_LARGEST_SEED = 2**32 - 1


def _store_path(given: str | Path | None) -> Path:
    return Path(given or os.environ.get("RTEFRAME_STORE") or ".rteframe").expanduser()


@frozen(slots=False, eq=False)
class Workspace:
    """Settings that change no result. The store is `./.rteframe` unless `RTEFRAME_STORE` names another.

    `plugins` are files to load, `disabled` are plugins to leave out by name, and without `autoload` only
    rteframe's own installed plugins load. `jobs=-1` uses every core; `scheduler` is a Dask address.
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
        return run if isinstance(run, Run) else self._store.find(run)

    def remove(self, run: str | Run) -> str:
        """Remove a stored run, and return its id."""
        return self._store.remove(run.id if isinstance(run, Run) else run)

    def cached_scores(self) -> int:
        """How many scores the cache holds."""
        cache = ScoreCache(self.store / CACHE_FILE)
        try:
            return cache.count()
        finally:
            cache.close()

    def clear_cache(self) -> None:
        ScoreCache(self.store / CACHE_FILE).clear()

    @property
    def _store(self) -> Store:
        return Store(self.store)

    @cached_property
    def _registry(self) -> Registry:
        disabled = {*self.disabled, *os.environ.get("RTEFRAME_DISABLE_PLUGINS", "").replace(",", " ").split()}
        autoload = self.autoload and os.environ.get("RTEFRAME_NO_AUTOLOAD", "0") in ("", "0")
        files = tuple(map(PluginFile.read, self.plugins))
        registry = Registry(PluginSettings(files, frozenset(disabled), autoload))
        registry.report()
        return registry

    def _factory(self, seed: int = 0, language: str = DEFAULT_LANGUAGE, **more: Any) -> Factory:
        if not 0 <= seed <= _LARGEST_SEED:
            raise InputError(f"--seed takes a number from 0 to {_LARGEST_SEED}, not {seed}.")
        return Factory(self._registry, seed, language, **more)

    @contextmanager
    def _working(self) -> Iterator[None]:
        with ExitStack() as stack:
            stack.enter_context(using_workers(self.jobs, self.scheduler, self._registry.settings))
            if self.cache:
                stack.enter_context(using_cache(self.store / CACHE_FILE))
            if self.progress:
                stack.enter_context(showing_progress())
            yield
