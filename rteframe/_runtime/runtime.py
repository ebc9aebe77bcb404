"""All that a job works with besides its parts and data. One runtime is made for a job and handed down."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from attrs import define, evolve, field

from rteframe._base.messages import collecting_warnings, printable, shorten, warn
from rteframe._runtime.account import Account, Charges

if TYPE_CHECKING:
    from rich.progress import Progress

    from rteframe._parts.plugins import PluginSettings
    from rteframe._runtime.cache import CachedRow, ScoreCache
    from rteframe._runtime.workers import Pool

Item = TypeVar("Item")
Value = TypeVar("Value")
_BATCHES_PER_WORKER = 16


class _Remembered(NamedTuple):
    result: Any
    account: Account


@define(eq=False)
class Runtime:
    """What a job works with: the score cache, the workers, the progress bars, and the account of the current run."""

    cache: ScoreCache | None = None
    pool: Pool | None = None
    display: Progress | None = None
    # None in a job that has no such option.
    skip_failed: bool | None = None
    # False where the user has not asked for any request, so a scorer that waits on a service has only the cache.
    may_ask: bool = True
    account: Account = field(factory=Account)
    charges: Charges = field(factory=Charges)
    # Results that the later systems of a sweep can reuse.
    remembered: dict[object, _Remembered] = field(factory=dict)
    # Stands in for a cache that is switched off, so that one job never pays twice for a pair.
    scores: dict[bytes, CachedRow] = field(factory=dict)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker gets the remembered results. The cache, the pool and the display stay in this process."""
        return Runtime, (None, None, None, self.skip_failed, self.may_ask, self.account, self.charges, self.remembered)

    @contextmanager
    def new_run(self) -> Iterator[Runtime]:
        """Gives the runtime of one run. Its account starts empty, and collects the warnings of the block."""
        with collecting_warnings() as warnings:
            yield evolve(self, account=Account(warnings=warnings), charges=Charges())

    def remember(self, key: object, compute: Callable[[], Value]) -> Value:
        """Compute once in a job. Each run that uses the result is charged its cost and gets its warnings."""
        if key not in self.remembered:
            self.remembered[key] = self._compute(compute)
        elif key not in self.charges.results:
            earlier = self.remembered[key].account
            self.account.add(earlier)
            for message in earlier.warnings:
                warn(message)
        self.charges.results.add(key)
        result: Value = self.remembered[key].result
        return result

    def _compute(self, compute: Callable[[], Any]) -> _Remembered:
        """A result with an account of its own."""
        started = time.perf_counter()
        outer = self.account
        with collecting_warnings() as warnings:
            own = Account(warnings=warnings)
            self.account = own
            try:
                result = compute()
            finally:
                self.account = outer
        outer.add(own)
        # This run's clock has counted the time. Only later runs need to be told.
        own.reused_seconds += time.perf_counter() - started
        return _Remembered(result, own)

    def map(
        self, function: Callable[[Item], Value], items: Sequence[Item], needs_cache: bool = False
    ) -> Iterator[tuple[int, Value]]:
        """Each item's place and result, in the order that they finish. What needs the cache stays here."""
        if self.pool is None or needs_cache:
            return enumerate(map(function, items))
        return self.pool.map(function, items)

    @contextmanager
    def as_current(self) -> Iterator[Runtime]:
        """During the block, `current_runtime` gives this one."""
        token = _current.set(self)
        try:
            yield self
        finally:
            _current.reset(token)

    def batch_size(self, items: int) -> int:
        """A size that keeps the workers busy and the progress bar moving."""
        batches = 1
        if self.pool:
            batches = _BATCHES_PER_WORKER * self.pool.size
        elif self.display:
            batches = _BATCHES_PER_WORKER
        return max(1, math.ceil(items / batches))

    @contextmanager
    def progress(self, description: str, total: int) -> Iterator[Callable[[int], None]]:
        """Gives a function that advances a bar."""
        display = self.display
        if display is None:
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
    """The runtime of a job. Its cache, workers and progress bars are closed when the block ends."""
    runtime = Runtime(skip_failed=skip_failed)
    with ExitStack() as stack:
        if cache:
            runtime.cache = stack.enter_context(closing(cache))
        if scheduler or jobs != 1:
            from rteframe._runtime.workers import open_pool

            pool = stack.enter_context(open_pool(jobs, scheduler, plugins))
            if scheduler or pool.size > 1:
                runtime.pool = pool
        if progress:
            runtime.display = stack.enter_context(_progress_bars())
        yield stack.enter_context(runtime.as_current())


def _progress_bars() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        "left",
        console=Console(stderr=True),
        transient=True,
    )
