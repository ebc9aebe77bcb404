"""Plain values as JSON and arrays, and back. Nothing here can run code.

A value that JSON lacks is an object with one key that names its type, and so is every dict.
"""

import math
from collections import Counter, OrderedDict, defaultdict
from typing import Any

import numpy as np

Arrays = dict[str, Any]
_COLLECTIONS: dict[str, Any] = {kind.__name__: kind for kind in (tuple, set, frozenset)}
_MAPPINGS: dict[str, Any] = {kind.__name__: kind for kind in (dict, Counter, OrderedDict)}
_DEFAULTS: dict[str, Any] = {kind.__name__: kind for kind in (int, float, str, bool, list, set, dict, Counter)}


class NotPlainError(Exception):
    """Its message is the name of the type at fault."""


def encode(value: Any, arrays: Arrays) -> Any:
    """The value as JSON. Its arrays are added to `arrays`."""
    kind = type(value)
    if isinstance(value, str):
        return str(value)
    if value is None or kind in (bool, int) or (kind is float and math.isfinite(value)):
        return value
    if kind is float:
        return {"float": repr(value)}
    if kind is list:
        return [encode(item, arrays) for item in value]
    if isinstance(value, np.generic) and value.dtype.kind in "biuf":
        return {"number": [value.dtype.str, encode(value.item(), arrays)]}
    if kind is np.ndarray and not value.dtype.hasobject:
        arrays[name := str(len(arrays))] = value.copy()
        return {"array": name}
    if kind in _COLLECTIONS.values():
        # A set's order changes from process to process, and equal states should be equal files.
        return {kind.__name__: [encode(item, arrays) for item in (value if kind is tuple else sorted(value, key=repr))]}
    if kind in _MAPPINGS.values():
        return {kind.__name__: [encode(list(value), arrays), encode(list(value.values()), arrays)]}
    if kind is defaultdict and value.default_factory in _DEFAULTS.values():
        return {"defaultdict": [value.default_factory.__name__, encode(dict(value), arrays)]}
    raise NotPlainError(kind.__name__)


def decode(encoded: Any, arrays: Arrays) -> Any:
    if isinstance(encoded, list):
        return [decode(item, arrays) for item in encoded]
    if not isinstance(encoded, dict):
        return encoded
    ((kind, held),) = encoded.items()
    held = decode(held, arrays)
    if kind in _COLLECTIONS:
        return _COLLECTIONS[kind](held)
    if kind in _MAPPINGS:
        return _MAPPINGS[kind](dict(zip(*held, strict=True)))
    if kind == "defaultdict":
        return defaultdict(_DEFAULTS[held[0]], held[1])
    if kind == "number":
        return np.dtype(held[0]).type(held[1])
    return {"array": arrays.__getitem__, "float": float}[kind](held)
