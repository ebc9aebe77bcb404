"""Calls that mostly wait, such as requests to a service, made several at a time."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from itertools import islice
from typing import TypeVar

from rteframe._base.messages import counted, logger

Item = TypeVar("Item")
Result = TypeVar("Result")
# How often the waiting thread looks for a Ctrl-C. A call that ends wakes it at once.
_POLL_SECONDS = 0.1


def in_threads(
    function: Callable[[Item], Result], items: Sequence[Item], limit: int, receive: Callable[[dict[int, Result]], None]
) -> None:
    """Call `function` on each item, with at most `limit` calls in flight.

    `receive` gets the results by their items' places, in this thread, before any further call starts. It gets all that
    have arrived since its last turn, so that a slow disk holds them up once and not once each.

    After a failure or Ctrl-C no call starts, and those in flight are awaited and received, as they are paid for.
    A second Ctrl-C raises at once and drops their results.
    """
    waiting = enumerate(items)
    in_flight: dict[Future[Result], int] = {}
    errors: list[BaseException] = []
    has_announced = False
    with _executor(limit) as executor, _deferring_interrupt() as interrupted:
        while True:
            if not errors and not interrupted.is_set():
                for place, item in islice(waiting, limit - len(in_flight)):
                    # With this thread's context, a call's warnings reach the run that stores them.
                    in_flight[executor.submit(copy_context().run, function, item)] = place
            if not in_flight:
                break
            if interrupted.is_set() and not has_announced:
                has_announced = True
                calls = counted(len(in_flight), "call")
                logger.warning("waiting for %s in flight. Press Ctrl-C again to give up their answers.", calls)
            done = wait(in_flight, _POLL_SECONDS, FIRST_COMPLETED).done
            errors += _pass_on({in_flight.pop(future): future for future in done}, receive)
    if interrupted.is_set():
        raise KeyboardInterrupt
    if errors:
        raise errors[0]


def _pass_on(done: dict[int, Future[Result]], receive: Callable[[dict[int, Result]], None]) -> list[BaseException]:
    """Give `receive` the results of the calls that succeeded. Returns what the others raised, and what it did."""
    results = {}
    errors = []
    for place in sorted(done):
        error = done[place].exception()
        if error is None:
            results[place] = done[place].result()
        else:
            errors.append(error)
    if results:
        try:
            receive(results)
        except Exception as error:
            errors.append(error)
    return errors


@contextmanager
def _executor(threads: int) -> Iterator[ThreadPoolExecutor]:
    """As a context manager of its own, the executor would wait for its calls even after a second Ctrl-C."""
    executor = ThreadPoolExecutor(threads)
    try:
        yield executor
    finally:
        executor.shutdown(wait=False)


@contextmanager
def _deferring_interrupt() -> Iterator[threading.Event]:
    """The first Ctrl-C only sets the event. Raised at just any point, it could drop a result that is being stored.

    A handler that the program has set for itself stays.
    """
    interrupted = threading.Event()
    usual = signal.default_int_handler
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) is not usual:
        yield interrupted
        return

    def handle(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        interrupted.set()

    signal.signal(signal.SIGINT, handle)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, usual)
