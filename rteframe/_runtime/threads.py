"""Calls that mostly wait, made several at a time."""

import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from rteframe._runtime.runtime import Item, Value


def in_threads(function: Callable[[Item], Value], items: Sequence[Item], width: int) -> Iterator[tuple[int, Value]]:
    """Each item's place and result as it arrives. A new call starts only once a result has been taken.

    After a failure or Ctrl-C, the calls in flight are awaited and given too, as they are paid for. A second Ctrl-C
    leaves them: the threads are daemons, which a pool's are not.
    """
    arrived: queue.SimpleQueue[tuple[int, Any, BaseException | None]] = queue.SimpleQueue()

    def call(place: int, item: Item) -> None:
        try:
            arrived.put((place, function(item), None))
        except BaseException as error:
            arrived.put((place, None, error))

    waiting, in_flight = enumerate(items), 0
    stop: BaseException | None = None
    while True:
        for task in islice(waiting, 0 if stop else width - in_flight):
            threading.Thread(target=call, args=task, daemon=True).start()
            in_flight += 1
        if not in_flight:
            break
        try:
            place, result, failure = arrived.get()
        except KeyboardInterrupt as interruption:
            if stop:
                raise
            stop = interruption
            continue
        in_flight, stop = in_flight - 1, stop or failure
        if failure is None:
            yield place, result
    if stop:
        raise stop
