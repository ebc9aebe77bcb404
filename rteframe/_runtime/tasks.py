"""Sending a function to a worker process, and running it there."""

import logging
import pickle
import threading
import uuid
from collections.abc import Callable
from typing import Any, NamedTuple

from rteframe._base.errors import PluginError
from rteframe._base.messages import describe_exception, logger
from rteframe._parts.plugins import PluginSettings
from rteframe._parts.registry import shared_registry


class PickledFunction(NamedTuple):
    """A function, pickled once for all the items that it will be called on."""

    # Tells a worker whether it has loaded this function already.
    token: str
    plugins: PluginSettings
    # Bytes, or an array of them.
    content: Any


class TaskResult(NamedTuple):
    place: int
    value: Any
    warnings: list[str]


class _WorkerState(threading.local):
    """What a worker's thread keeps. Keeping the function keeps its loaded model and normalised sentences."""

    token: str | None = None
    function: Any = None
    # None between tasks.
    warnings: list[str] | None = None


_worker = _WorkerState()


def pack(value: Any) -> bytes:
    """Pickle a value for a worker."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(value))
    except Exception as error:
        raise PluginError(
            f"a part cannot be sent to a worker ({describe_exception(error)}). "
            "`rteframe plugins check NAME` finds which; until it is mended, use one job."
        ) from error


def pack_function(function: Callable[[Any], Any], plugins: PluginSettings) -> PickledFunction:
    return PickledFunction(uuid.uuid4().hex, plugins, pack(function))


def load_function(pickled: PickledFunction) -> None:
    """On a worker, load the function unless it is loaded already."""
    if _worker.token != pickled.token:
        # The plugins come first, as the pickle refers to their classes.
        shared_registry(pickled.plugins)
        _worker.function = pickle.loads(pickled.content)
        _worker.token = pickled.token


def run_task(pickled: PickledFunction, place: int, item: bytes) -> TaskResult:
    """On a worker, call the function on one pickled item."""
    logger.addFilter(_divert_warning)
    warnings: list[str] = []
    _worker.warnings = warnings
    try:
        load_function(pickled)
        return TaskResult(place, _worker.function(pickle.loads(item)), warnings)
    finally:
        _worker.warnings = None


def _divert_warning(record: logging.LogRecord) -> bool:
    """A logging filter that keeps a task's warnings, for the user's own process to show."""
    if _worker.warnings is None:
        return True
    _worker.warnings.append(record.getMessage())
    return False
