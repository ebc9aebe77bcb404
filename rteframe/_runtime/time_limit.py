"""Calls that may never return, or may take their process down. Each is made in a worker that can be killed."""

from __future__ import annotations

import math
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, contextmanager
from typing import Any, TypeVar

from attrs import define, frozen

from rteframe._base.errors import InputError, PluginError, ResourceError, RteframeError
from rteframe._base.messages import describe_exception, warn
from rteframe._parts.plugins import PluginSettings
from rteframe._runtime.tasks import PickledFunction, TaskResult, load_function, pack, pack_function, run_task
from rteframe._runtime.workers import start_worker

Item = TypeVar("Item")
Value = TypeVar("Value")
# A lock cannot wait for just any length of time.
_LONGEST_WAIT_SECONDS = 3600


@frozen
class TimeLimit:
    """Makes calls in its workers, and gives each call `seconds`."""

    seconds: float
    _workers: Sequence[_Worker]

    def map(
        self, function: Callable[[Item], Value], items: Sequence[Item], plugins: PluginSettings
    ) -> Iterator[tuple[int, Value | RteframeError]]:
        """Each item's place and result, in the order that they finish. A call that fails gives its error."""
        pickled = pack_function(function, plugins)
        waiting = deque(enumerate(items))
        idle = list(self._workers)
        running: dict[Future[TaskResult], _Call] = {}
        while waiting or running:
            if waiting and idle:
                place, item = waiting.popleft()
                try:
                    packed = pack(item)
                except PluginError as error:
                    yield place, error
                    continue
                worker = idle.pop()
                future = worker.submit(pickled, place, packed)
                running[future] = _Call(worker, place, time.monotonic() + self.seconds)
                continue
            left = min(call.deadline for call in running.values()) - time.monotonic()
            wait(running, min(left, _LONGEST_WAIT_SECONDS), FIRST_COMPLETED)
            for future, call in list(running.items()):
                if future.done() or time.monotonic() >= call.deadline:
                    del running[future]
                    idle.append(call.worker)
                    yield call.place, self._outcome(future, call.worker)

    def close(self) -> None:
        for worker in self._workers:
            worker.kill()

    def _outcome(self, future: Future[TaskResult], worker: _Worker) -> Any:
        from joblib.externals.loky import BrokenProcessPool

        if not future.done():
            worker.kill()
            return PluginError(f"it ran over the time limit of {self.seconds:g} s, and was stopped.")
        error = future.exception()
        if isinstance(error, BrokenProcessPool):
            worker.kill()
            return PluginError("it took its process down, as a crash, os._exit() or a lack of memory does.")
        if error is not None:
            return error if isinstance(error, RteframeError) else PluginError(f"it raised {describe_exception(error)}.")
        for message in future.result().warnings:
            warn(message)
        return future.result().value


@contextmanager
def open_time_limit(seconds: float | None, jobs: int) -> Iterator[TimeLimit | None]:
    """Gives None where there is no limit. The workers are killed when the block ends."""
    if seconds is None:
        yield None
        return
    if not 0 < seconds < math.inf:
        raise InputError(f"--time-limit takes a number of seconds above 0, not {seconds:g}.")
    import joblib

    with closing(TimeLimit(seconds, [_Worker() for _ in range(joblib.effective_n_jobs(jobs))])) as limit:
        yield limit


@define
class _Worker:
    """One process. It is started when it is first needed, and again after it was killed."""

    _executor: Any = None
    # That of the function which the process has loaded.
    _token: str | None = None

    def submit(self, pickled: PickledFunction, place: int, item: bytes) -> Future[TaskResult]:
        """Returns once the call has begun, so that starting the process and loading the data use none of its time."""
        from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

        if self._executor is None:
            self._executor = ProcessPoolExecutor(1, initializer=start_worker, initargs=(os.getpid(),))
        try:
            if self._token != pickled.token:
                self._executor.submit(load_function, pickled).result()
                self._token = pickled.token
            future: Future[TaskResult] = self._executor.submit(_run_and_flush, pickled, place, item)
        except BrokenProcessPool as error:
            raise ResourceError("a worker process died between two systems, perhaps for lack of memory.") from error
        return future

    def kill(self) -> None:
        """End the process, and any that it started."""
        if self._executor is not None:
            self._executor.shutdown(kill_workers=True)
        self._executor = None
        self._token = None


@frozen
class _Call:
    worker: _Worker
    place: int
    deadline: float


def _run_and_flush(pickled: PickledFunction, place: int, item: bytes) -> TaskResult:
    """What a part has printed would be lost when the worker is killed."""
    try:
        return run_task(pickled, place, item)
    finally:
        sys.stdout.flush()
