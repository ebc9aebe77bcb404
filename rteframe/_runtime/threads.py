"""Calls that mostly wait, made several at a time."""

import queue
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from itertools import islice
from typing import Any

from rteframe._base.messages import counted, logger
from rteframe._runtime.runtime import Item, Value


@contextmanager
def _first_interrupt_calls(notice: Callable[[], None]) -> Iterator[None]:
    """Raised at just any point, Ctrl-C could drop a result that is being kept. A program's own handler stays."""
    usual = signal.default_int_handler
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) is not usual:
        yield
        return

    def handle(*_: Any) -> None:
        signal.signal(signal.SIGINT, usual)
        notice()

    signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def in_threads(
    function: Callable[[Item], Value], items: Sequence[Item], width: int, take: Callable[[dict[int, Value]], None]
) -> None:
    """`take` gets the results by their items' places, in this thread, and only then do other calls start.

    It gets all that have arrived since its last turn, so that a slow disk holds them up once and not once each.
    After a failure or Ctrl-C, the calls in flight are awaited and taken too, as they are paid for. A second Ctrl-C
    leaves them: the threads are daemons, which a pool's are not.
    """
    arrived: queue.SimpleQueue[tuple[int, Any, BaseException | None] | None] = queue.SimpleQueue()
    stops: list[BaseException] = []

    def call(place: int, item: Item) -> None:
        try:
            arrived.put((place, function(item), None))
        except BaseException as error:
            arrived.put((place, None, error))

    def interrupt() -> None:
        stops.insert(0, KeyboardInterrupt())
        arrived.put(None)

    waiting, in_flight = enumerate(items), 0
    with _first_interrupt_calls(interrupt):
        while True:
            for task in islice(waiting, 0 if stops else width - in_flight):
                # With this thread's context, a call's warnings reach the run that stores them.
                threading.Thread(target=copy_context().run, args=(call, *task), daemon=True).start()
                in_flight += 1
            if not in_flight:
                break
            arrivals = [arrived.get(), *(arrived.get() for _ in range(arrived.qsize()))]
            ended = list(filter(None, arrivals))
            in_flight -= len(ended)
            if in_flight and len(ended) < len(arrivals):
                calls = counted(in_flight, "call")
                logger.warning("waiting for %s in flight. Press Ctrl-C again to stop at once.", calls)
            stops += [failure for _, _, failure in ended if failure is not None]
            try:
                take({place: result for place, result, failure in ended if failure is None})
            except Exception as error:
                stops.append(error)
    if stops:
        raise stops[0]
