"""All that a job works with besides its parts and data. One runtime is made for a job and handed down."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from attrs import define, evolve, field

from rteframe._base.messages import collecting_warnings, printable, shorten, warn

if TYPE_CHECKING:
    from rich.progress import Progress

    from rteframe._parts.plugins import PluginSettings
    from rteframe._runtime.cache import CachedRow, ScoreCache
    from rteframe._runtime.workers import Pool

Item = TypeVar("Item")
Value = TypeVar("Value")
_BATCHES_PER_WORKER = 16


class _Kept(NamedTuple):
    result: Any
    cost: Counter[str]
    warnings: list[str]


@define(eq=False)
class Runtime:
    cache: ScoreCache | None = None
    pool: Pool | None = None
    display: Progress | None = None
    # None in a job that has no such option.
    skip_failed: bool | None = None
    # The run's account: its scorers' usage, the pairs that failed, and the `seconds` of the work that it was spared.
    owed: Counter[str] = field(factory=Counter)
    # Results kept for a sweep's later systems.
    kept: dict[object, _Kept] = field(factory=dict)
    charged: set[object] = field(factory=set)
    # In place of a cache that is switched off, so that one job never pays twice for a pair.
    scores: dict[bytes, CachedRow] = field(factory=dict)

    # False where the user has not asked for any request, so a scorer that waits on a service has only the cache.
    may_ask: bool = True

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker gets the kept results. The cache, the pool and the display stay in this process."""
        return Runtime, (None, None, None, self.skip_failed, self.owed, self.kept, self.charged)

    def for_run(self) -> Runtime:
        """The runtime with a clean account."""
        return evolve(self, owed=Counter(), charged=set())

    def remember(self, key: object, compute: Callable[[], Value]) -> Value:
        """Compute once, and give each run that uses the result its cost and its warnings."""
        if key not in self.kept:
            started, account, cost = time.perf_counter(), self.owed, Counter[str]()
            try:
                self.owed = cost
                with collecting_warnings() as warnings:
                    result = compute()
            finally:
                self.owed = account
            account.update(cost)
            cost.update({"seconds": time.perf_counter() - started})
            self.kept[key] = _Kept(result, cost, warnings)
        elif key not in self.charged:
            self.owed.update(self.kept[key].cost)
            for message in self.kept[key].warnings:
                warn(message)
        self.charged.add(key)
        value: Value = self.kept[key].result
        return value

    def map(
        self, function: Callable[[Item], Value], items: Sequence[Item], needs_cache: bool = False
    ) -> Iterator[tuple[int, Value]]:
        """Each item's place and result, in the order that they finish. What needs the cache stays here."""
        if self.pool is None or needs_cache:
            return enumerate(map(function, items))
        from rteframe._runtime.workers import spread

        return spread(self.pool, function, items)

    @contextmanager
    def serving(self) -> Iterator[Runtime]:
        """Be the runtime that parts find."""
        token = _current.set(self)
        try:
            yield self
        finally:
            _current.reset(token)

    def batch_size(self, items: int) -> int:
        """A size that keeps the workers busy and the progress bar moving."""
        batches = _BATCHES_PER_WORKER * (self.pool.width if self.pool else 1) if self.pool or self.display else 1
        return -(-items // batches)

    @contextmanager
    def progress(self, description: str, total: int) -> Iterator[Callable[[int], None]]:
        """Gives a function that advances a bar."""
        if (display := self.display) is None:
            yield lambda _: None
            return
        task = display.add_task(shorten(printable(description), 30), total=total)
        try:
            yield lambda steps: display.advance(task, steps)
        finally:
            display.remove_task(task)


# Parts are handed no runtime, so what they call finds it here.
_current: ContextVar[Runtime] = ContextVar("runtime")


def current_runtime() -> Runtime:
    return _current.get(None) or Runtime()


def parallel_map(function: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
    """`list(map(function, items))`, spread over the run's workers where that pays."""
    results = dict(current_runtime().map(function, list(items)))
    return [results[place] for place in range(len(results))]


@contextmanager
def open_runtime(
    cache: ScoreCache | None,
    jobs: int,
    scheduler: str | None,
    plugins: PluginSettings,
    progress: bool,
    skip_failed: bool | None,
) -> Iterator[Runtime]:
    with ExitStack() as stack:
        runtime = Runtime(cache and stack.enter_context(closing(cache)), skip_failed=skip_failed)
        if scheduler or jobs != 1:
            from rteframe._runtime.workers import open_pool

            pool = stack.enter_context(open_pool(jobs, scheduler, plugins))
            runtime.pool = pool if scheduler or pool.width > 1 else None
        if progress:
            from rich.console import Console
            from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

            columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
            display = Progress(*columns, TimeRemainingColumn(), "left", console=Console(stderr=True), transient=True)
            runtime.display = stack.enter_context(display)
        yield stack.enter_context(runtime.serving())
