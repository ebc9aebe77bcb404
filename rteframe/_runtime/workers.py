"""Spreading work over processes with joblib, or over a Dask cluster."""

from __future__ import annotations

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
from attrs import frozen

from rteframe._base.errors import ResourceError, missing_extra
from rteframe._base.messages import describe_exception, warn
from rteframe._parts.plugins import PluginSettings
from rteframe._runtime.parcels import Parcel, Reply, pack, work_on, wrap

Item = TypeVar("Item")
Result = TypeVar("Result")

# Starting processes and importing libraries in them takes about this long, so shorter work stays here.
WORTH_SPREADING_SECONDS = 3.0
_CONNECT_SECONDS = 5
_WATCH_SECONDS = 0.5


@frozen
class Pool:
    width: int
    plugins: PluginSettings
    client: Any = None


@contextmanager
def open_pool(jobs: int, scheduler: str | None, plugins: PluginSettings) -> Iterator[Pool]:
    if scheduler:
        with _connect(scheduler) as client:
            yield Pool(sum(client.nthreads().values()), plugins, client)
    else:
        import joblib

        yield Pool(joblib.effective_n_jobs(jobs), plugins)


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


def spread(pool: Pool, function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[tuple[int, Result]]:
    """Each item's place and result, in the order that they finish."""
    durations: list[float] = []
    for place, item in enumerate(items):
        left = len(items) - place
        # The latest duration is the best guide: the first may include imports.
        if left > 1 and (pool.client or (durations and durations[-1] * left > WORTH_SPREADING_SECONDS)):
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


def _start_worker(parent: int) -> None:
    # Ctrl-C reaches the whole process group; the parent hears it and stops its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

    if os.name == "posix":  # Elsewhere a process keeps its parent's number for good.
        threading.Thread(target=end_with_parent, daemon=True).start()


def _on_processes(pool: Pool, parcel: Parcel, items: list[tuple[int, bytes]]) -> Iterator[Reply]:
    import joblib
    from joblib.externals.loky import BrokenProcessPool

    # joblib maps a large array into its workers once, where bytes would be copied for every item.
    parcel = parcel._replace(function=np.frombuffer(parcel.function, dtype=np.uint8))
    run = joblib.Parallel(
        pool.width, backend="loky", return_as="generator_unordered", initializer=_start_worker, initargs=(os.getpid(),)
    )
    replies = run(joblib.delayed(work_on)(parcel, *item) for item in items)
    try:
        for reply in replies:  # noqa: UP028 - `yield from` would close it outside the filter below
            yield reply
    except BrokenProcessPool as error:
        raise ResourceError("a worker process died, perhaps for lack of memory. Try fewer --jobs.") from error
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib warns of the tasks that it abandons.
            replies.close()


def _on_cluster(pool: Pool, parcel: Parcel, items: list[tuple[int, bytes]]) -> Iterator[Reply]:
    import asyncio
    import concurrent.futures

    from distributed import KilledWorker, as_completed

    try:
        with warnings.catch_warnings(action="ignore"):  # Dask warns of any task over 10 MB.
            # As a task's result the parcel is sent once, and made again if the worker that holds it dies.
            shared = pool.client.submit(Parcel, *parcel, pure=False)
            futures = [pool.client.submit(work_on, shared, *item, pure=False) for item in items]
        for future in as_completed(futures, loop=pool.client.loop):
            yield future.result()
    except (Exception, asyncio.CancelledError) as error:
        lost = KilledWorker | OSError | concurrent.futures.CancelledError | asyncio.CancelledError
        # A client whose scheduler has gone raises a bare Exception.
        if not isinstance(error, lost) and pool.client.status == "running":
            raise
        raise ResourceError(
            "the Dask cluster lost the work: it was cancelled, the scheduler stopped, or the workers keep dying."
        ) from error
