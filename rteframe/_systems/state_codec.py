"""Plain values as JSON and arrays, and back. Nothing here can run code.

A value that JSON lacks is an object with one key that names its type, and so is every dict.
"""

import math
from collections import Counter, OrderedDict, defaultdict
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Arrays: TypeAlias = dict[str, Any]
_COLLECTIONS: dict[str, Any] = {kind.__name__: kind for kind in (tuple, set, frozenset)}
_MAPPINGS: dict[str, Any] = {kind.__name__: kind for kind in (dict, Counter, OrderedDict)}
_DEFAULT_FACTORIES: dict[str, Any] = {kind.__name__: kind for kind in (int, float, str, bool, list, set, dict, Counter)}


class State(NamedTuple):
    """What a part learned, as JSON and the arrays that it names; or, in `problem`, why it cannot be saved."""

    value: Any
    arrays: Arrays
    problem: str = ""


class NotPlainError(Exception):
    """Its message is the name of the type at fault."""


def encode(value: Any, arrays: Arrays) -> Any:
    """The value as JSON. Its arrays are added to `arrays`."""
    kind = type(value)
    if isinstance(value, str):
        return str(value)
    if value is None or kind in (bool, int):
        return value
    if kind is float:
        return value if math.isfinite(value) else {"float": repr(value)}
    if kind is list:
        return [encode(item, arrays) for item in value]
    if isinstance(value, np.generic) and value.dtype.kind in "biuf":
        return {"number": [value.dtype.str, encode(value.item(), arrays)]}
    if kind is np.ndarray and not value.dtype.hasobject:
        name = str(len(arrays))
        arrays[name] = value.copy()
        return {"array": name}
    if kind in _COLLECTIONS.values():
        # A set's order changes from process to process, and equal states should be equal files.
        items = value if kind is tuple else sorted(value, key=repr)
        return {kind.__name__: [encode(item, arrays) for item in items]}
    if kind in _MAPPINGS.values():
        return {kind.__name__: [encode(list(value), arrays), encode(list(value.values()), arrays)]}
    if kind is defaultdict and value.default_factory in _DEFAULT_FACTORIES.values():
        return {"defaultdict": [value.default_factory.__name__, encode(dict(value), arrays)]}
    raise NotPlainError(kind.__name__)


def decode(encoded: Any, arrays: Arrays) -> Any:
    if isinstance(encoded, list):
        return [decode(item, arrays) for item in encoded]
    if not isinstance(encoded, dict):
        return encoded
    [(kind, content)] = encoded.items()
    content = decode(content, arrays)
    if kind in _COLLECTIONS:
        return _COLLECTIONS[kind](content)
    if kind in _MAPPINGS:
        keys, values = content
        return _MAPPINGS[kind](dict(zip(keys, values, strict=True)))
    if kind == "defaultdict":
        factory, items = content
        return defaultdict(_DEFAULT_FACTORIES[factory], items)
    if kind == "number":
        dtype, number = content
        return np.dtype(dtype).type(number)
    if kind == "array":
        return arrays[content]
    if kind == "float":
        return float(content)
    raise KeyError(kind)
