"""Describing a function, object or module that was passed in from Python, and so has no plugin to vouch for it.

That covers the code as it is in memory, and the values that it refers to. Where it errs, it calls the same thing
different, which costs a repeated run but never shows a stale figure.
"""

import functools
import inspect
import json
import sys
import sysconfig
import types
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from rteframe._base.hashing import digest

_INSTALLED = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})
_CLASS_BOOKKEEPING = {"__dict__", "__weakref__", "__module__", "__firstlineno__", "__slotnames__", "_abc_impl"}


def describe(value: Any, ignoring: Collection[str] = ()) -> str:
    """`ignoring` names attributes and keyword defaults that do not affect results."""
    return json.dumps(_Walk(ignoring).describe(value))


def _is_installed(value: Any) -> bool:
    name = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", None) or "__main__"
    file = getattr(sys.modules.get(name), "__file__", None)
    if name.partition(".")[0] in {"rteframe", *sys.stdlib_module_names}:
        return True
    if name == "__main__" or not file:
        return False
    return file.startswith(_INSTALLED) or _is_recorded(name.partition(".")[0], file)


@functools.cache
def _is_recorded(package: str, file: str) -> bool:
    """Whether an installer put the file where it is, as `pip install --target` does anywhere."""
    root = next((folder.parent for folder in Path(file).parents if folder.name == package), Path(file).parent)
    own = Path(file).relative_to(root).as_posix() + ","
    return any(own in record.read_text(encoding="utf-8") for record in root.glob("*.dist-info/RECORD"))


def _names(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names(constant)


def variables_of(function: Any) -> dict[str, Any]:
    """The global variables that a function names, and those of its closure."""
    used = {name: function.__globals__[name] for name in _names(function.__code__) if name in function.__globals__}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The variable has no value yet.
            used[name] = cell.cell_contents
    return used


class _Walk:
    def __init__(self, ignoring: Collection[str]) -> None:
        self._ignoring = ignoring
        self._met: dict[int, tuple[int, Any]] = {}

    def describe(self, value: Any) -> Any:
        if value is None or isinstance(value, bool | int | float | complex | str | bytes):
            return repr(value)
        if isinstance(value, tuple):
            return [self.describe(item) for item in value]
        if isinstance(value, set | frozenset):
            return sorted(digest(_Walk(self._ignoring).describe(item)) for item in value)
        if id(value) in self._met:
            return self._met[id(value)][0]
        # Holding the value keeps its id from being reused.
        self._met[id(value)] = (len(self._met), value)
        if inspect.ismodule(value) or inspect.isclass(value) or inspect.isfunction(value):
            return self._definition(value)
        return self._state(value)

    def _definition(self, value: Any) -> Any:
        if _is_installed(value):
            package = sys.modules.get(str(getattr(value, "__module__", value.__name__)).partition(".")[0])
            wrapped = self.describe(getattr(value, "__wrapped__", None))
            return [getattr(value, "__qualname__", value.__name__), str(getattr(package, "__version__", "")), wrapped]
        if inspect.ismodule(value):
            return self._attributes({name: held for name, held in vars(value).items() if not name.startswith("__")})
        if inspect.isclass(value):
            body = {k: v for k, v in vars(value).items() if k not in _CLASS_BOOKKEEPING and "attrs" not in k}
            return [self.describe(value.__bases__), self._attributes(body)]
        names = dict.fromkeys(_names(value.__code__))
        used = variables_of(value)
        # Of a helper module, only what this code names counts, unless it names nothing of it.
        for name, module in used.items():
            if inspect.ismodule(module) and not _is_installed(module):
                used[name] = {key: held for key, held in vars(module).items() if key in names} or module
        # A constructor's defaults show in the attributes that it sets.
        defaults = None if value.__name__ == "__init__" else value.__defaults__
        own = self._attributes({**(value.__kwdefaults__ or {}), **vars(value)})
        return [self.describe((value.__code__, defaults, used)), own]

    def _state(self, value: Any) -> Any:
        if isinstance(value, types.CodeType):
            return [value.co_code.hex(), value.co_names, self.describe(value.co_consts)]
        if isinstance(value, np.ndarray) and value.dtype != object:
            return digest(value.tobytes(), value.shape, str(value.dtype))
        if isinstance(value, list):
            return self.describe(tuple(value))
        if isinstance(value, Mapping):
            return self.describe(tuple(value.items()))
        for inner in ("__func__", "fget", "__wrapped__"):
            if function := getattr(value, inner, None):
                return self.describe((function, getattr(value, "__self__", None)))
        try:
            # What pickling would save is all of an object's state, however it is held.
            reduced = value.__reduce_ex__(4)
        except Exception:
            return [self.describe(type(value)), self._attributes(getattr(value, "__dict__", {}))]
        if isinstance(reduced, str):
            return reduced
        _, arguments, state, *items = [*list(reduced), None]
        own = self._attributes(state) if isinstance(state, dict) else self.describe(state)
        return [self.describe((type(value), arguments, *(tuple(each or ()) for each in items[:2]))), own]

    def _attributes(self, attributes: Mapping[Any, Any]) -> Any:
        return [[str(k), self.describe(v)] for k, v in attributes.items() if k not in self._ignoring]
