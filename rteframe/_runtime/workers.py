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
from rteframe._runtime.tasks import PickledFunction, TaskResult, pack, pack_function, run_task

Item = TypeVar("Item")
Result = TypeVar("Result")

# Starting processes and importing libraries in them takes about this long, so shorter work stays here.
WORTH_SPREADING_SECONDS = 3.0
_CONNECT_SECONDS = 5
_PARENT_POLL_SECONDS = 0.5


@frozen
class Pool:
    """The workers of a job: local processes, or a Dask cluster's if there is a `client`."""

    size: int
    plugins: PluginSettings
    client: Any = None

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[tuple[int, Result]]:
        """Each item's place and result, in the order that they finish.

        Items are done in this process until the time that one took shows that the rest are worth sending out.
        """
        # The latest duration is the best guide: the first may include imports.
        duration = 0.0
        for place, item in enumerate(items):
            left = len(items) - place
            if left > 1 and (self.client or duration * left > WORTH_SPREADING_SECONDS):
                yield from self._send_out(function, items, start=place)
                return
            started = time.perf_counter()
            result = function(item)
            duration = time.perf_counter() - started
            yield place, result

    def _send_out(
        self, function: Callable[[Item], Result], items: Sequence[Item], start: int
    ) -> Iterator[tuple[int, Result]]:
        tasks = [(place, pack(items[place])) for place in range(start, len(items))]
        run = _on_cluster if self.client else _on_processes
        for result in run(self, pack_function(function, self.plugins), tasks):
            for message in result.warnings:
                warn(message)
            yield result.place, result.value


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


def start_worker(parent: int) -> None:
    # Ctrl-C reaches the whole process group; the parent handles it and stops its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(_PARENT_POLL_SECONDS)
        os._exit(1)

    if os.name == "posix":  # Elsewhere a process keeps its parent's number for good.
        threading.Thread(target=end_with_parent, daemon=True).start()


def _on_processes(pool: Pool, pickled: PickledFunction, tasks: list[tuple[int, bytes]]) -> Iterator[TaskResult]:
    import joblib
    from joblib.externals.loky import BrokenProcessPool

    # joblib maps a large array into its workers once, where bytes would be copied for every item.
    pickled = pickled._replace(content=np.frombuffer(pickled.content, dtype=np.uint8))
    run = joblib.Parallel(
        pool.size, backend="loky", return_as="generator_unordered", initializer=start_worker, initargs=(os.getpid(),)
    )
    results = run(joblib.delayed(run_task)(pickled, *task) for task in tasks)
    try:
        for result in results:  # noqa: UP028 - `yield from` would close it outside the filter below
            yield result
    except BrokenProcessPool as error:
        raise ResourceError("a worker process died, perhaps for lack of memory. Try fewer --jobs.") from error
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib warns of the tasks that it abandons.
            results.close()


def _on_cluster(pool: Pool, pickled: PickledFunction, tasks: list[tuple[int, bytes]]) -> Iterator[TaskResult]:
    import asyncio
    import concurrent.futures

    from distributed import KilledWorker, as_completed

    try:
        with warnings.catch_warnings(action="ignore"):  # Dask warns of any task over 10 MB.
            # As a task's result the function is sent once, and made again if the worker that holds it dies.
            shared = pool.client.submit(PickledFunction, *pickled, pure=False)
            futures = [pool.client.submit(run_task, shared, *task, pure=False) for task in tasks]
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
