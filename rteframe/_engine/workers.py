"""Spreading work over processes with joblib, or over a Dask cluster."""

from __future__ import annotations

import signal
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np
from attrs import frozen

from rteframe._base.errors import ResourceError, missing_extra
from rteframe._base.messages import describe_exception, warn
from rteframe._engine.parcels import Parcel, Reply, pack, work_on, wrap
from rteframe._parts.loading import PluginSettings

Item = TypeVar("Item")
Result = TypeVar("Result")

# Starting processes and importing libraries in them takes about this long, so shorter work stays here.
WORTH_SPREADING_SECONDS = 3.0
_CONNECT_SECONDS = 5


@frozen
class _Pool:
    width: int
    plugins: PluginSettings
    client: Any = None


_pool: ContextVar[_Pool | None] = ContextVar("pool", default=None)


@contextmanager
def using_workers(jobs: int, scheduler: str | None, plugins: PluginSettings) -> Iterator[None]:
    with ExitStack() as stack:
        if scheduler:
            client = stack.enter_context(_connect(scheduler))
            stack.callback(_pool.reset, _pool.set(_Pool(sum(client.nthreads().values()), plugins, client)))
        elif jobs != 1:
            import joblib

            stack.callback(_pool.reset, _pool.set(_Pool(joblib.effective_n_jobs(jobs), plugins)))
        yield


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise missing_extra("--scheduler", "dask") from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        raise ResourceError(
            f"no Dask scheduler answers at {address} ({describe_exception(error)}). "
            "Start one with `dask scheduler`, and use the address that it prints."
        ) from error
    try:
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except TimeoutError as error:
        client.close()
        raise ResourceError(f"the scheduler has no workers. Start some with `dask worker {address}`.") from error
    return client


def worker_count() -> int:
    pool = _pool.get()
    return pool.width if pool else 1


def is_spreading() -> bool:
    pool = _pool.get()
    return pool is not None and (pool.width > 1 or pool.client is not None)


def spread(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[tuple[int, Result]]:
    """Each item's place and result, in the order that they finish."""
    pool = _pool.get() if is_spreading() else None
    durations: list[float] = []
    for place, item in enumerate(items):
        left = len(items) - place
        # The latest duration is the best guide: the first may include imports.
        if pool and left > 1 and (pool.client or (durations and durations[-1] * left > WORTH_SPREADING_SECONDS)):
            rest = [(at, pack(items[at])) for at in range(place, len(items))]
            for reply in (_on_cluster if pool.client else _on_processes)(pool, wrap(function, pool.plugins), rest):
                for message in reply.warnings:
                    warn(message)
                yield reply.place, reply.result
            return
        started = time.perf_counter()
        result = function(item)
        durations.append(time.perf_counter() - started)
        yield place, result


def parallel_map(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`list(map(function, items))`, spread over the run's workers where that pays."""
    results = dict(spread(function, list(items)))
    return [results[place] for place in range(len(results))]


def _work_undisturbed(parcel: Parcel, place: int, item: bytes) -> Reply:
    # Ctrl-C reaches the whole process group; the parent hears it and stops its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return work_on(parcel, place, item)


def _on_processes(pool: _Pool, parcel: Parcel, items: list[tuple[int, bytes]]) -> Iterator[Reply]:
    import joblib
    from joblib.externals.loky import BrokenProcessPool

    # joblib maps a large array into its workers once, where bytes would be copied for every item.
    parcel = parcel._replace(function=np.frombuffer(parcel.function, dtype=np.uint8))
    run = joblib.Parallel(pool.width, backend="loky", return_as="generator_unordered")
    replies = run(joblib.delayed(_work_undisturbed)(parcel, *item) for item in items)
    try:
        for reply in replies:  # noqa: UP028 - `yield from` would close it outside the filter below
            yield reply
    except BrokenProcessPool as error:
        raise ResourceError("a worker process died, perhaps for lack of memory. Try fewer --jobs.") from error
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib warns of the tasks that it abandons.
            replies.close()


def _on_cluster(pool: _Pool, parcel: Parcel, items: list[tuple[int, bytes]]) -> Iterator[Reply]:
    from distributed import KilledWorker, as_completed

    with warnings.catch_warnings(action="ignore"):  # Dask warns of any task over 10 MB.
        # As a task's result the parcel is sent once, and made again if the worker that holds it dies.
        shared = pool.client.submit(Parcel, *parcel, pure=False)
        futures = [pool.client.submit(work_on, shared, *item, pure=False) for item in items]
    for future in as_completed(futures, loop=pool.client.loop):
        if future.cancelled() or isinstance(future.exception(), KilledWorker):
            raise ResourceError("the Dask cluster lost the work: its scheduler stopped, or its workers keep dying.")
        yield future.result()
