"""Work wrapped for another process, and how it is opened there."""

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

_here = threading.local()


class Parcel(NamedTuple):
    """A function, pickled once for all the items that it will be called on."""

    token: str
    plugins: PluginSettings
    function: Any


class Reply(NamedTuple):
    place: int
    result: Any
    warnings: list[str]


def pack(value: Any) -> bytes:
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(value))
    except Exception as error:
        raise PluginError(
            f"a part cannot be sent to a worker ({describe_exception(error)}). "
            "`rteframe plugins check NAME` finds which; until it is mended, use one job."
        ) from error


def wrap(function: Callable[[Any], Any], plugins: PluginSettings) -> Parcel:
    return Parcel(uuid.uuid4().hex, plugins, pack(function))


def _hold_back(record: logging.LogRecord) -> bool:
    """Keep the warnings of a thread that is working on a parcel, for the user's own process to show."""
    if (held := getattr(_here, "warnings", None)) is None:
        return True
    held.append(record.getMessage())
    return False


def work_on(parcel: Parcel, place: int, item: bytes) -> Reply:
    logger.addFilter(_hold_back)
    warnings: list[str] = []
    _here.warnings = warnings
    try:
        # Keeping the function keeps its loaded model and normalised sentences for the next item.
        if getattr(_here, "token", None) != parcel.token:
            # The plugins come first, as the pickle refers to their classes.
            shared_registry(parcel.plugins)
            _here.function, _here.token = pickle.loads(parcel.function), parcel.token
        return Reply(place, _here.function(pickle.loads(item)), warnings)
    finally:
        _here.warnings = None
