"""Describing a function, object or module that was passed in from Python, and so has no plugin's source to hash.

A description covers the code as it is in memory, and the values that it refers to. Where it errs, it calls the same
thing different, which costs a repeated run but never shows a stale figure. Stored hashes depend on its exact form.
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
    """Whether a module, class or function comes from a library, whose name and version then describe it."""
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
    start_of_row = Path(file).relative_to(root).as_posix() + ","
    return any(start_of_row in record.read_text(encoding="utf-8") for record in root.glob("*.dist-info/RECORD"))


def _names(code: types.CodeType) -> Iterator[str]:
    """The global and attribute names in some code, and in the functions inside it."""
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
    """Describes a value as nested lists. An object that is met again is described by its number."""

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
            return self._installed(value)
        if inspect.ismodule(value):
            return self._attributes({name: each for name, each in vars(value).items() if not name.startswith("__")})
        if inspect.isclass(value):
            body = {name: each for name, each in vars(value).items() if not _is_bookkeeping(name)}
            return [self.describe(value.__bases__), self._attributes(body)]
        return self._function(value)

    def _installed(self, value: Any) -> Any:
        module_name = str(getattr(value, "__module__", value.__name__))
        package = sys.modules.get(module_name.partition(".")[0])
        wrapped = self.describe(getattr(value, "__wrapped__", None))
        return [getattr(value, "__qualname__", value.__name__), str(getattr(package, "__version__", "")), wrapped]

    def _function(self, function: Any) -> Any:
        names = set(_names(function.__code__))
        variables = variables_of(function)
        # Of a helper module, only what this code names counts, unless it names nothing of it.
        for name, module in variables.items():
            if inspect.ismodule(module) and not _is_installed(module):
                variables[name] = {key: each for key, each in vars(module).items() if key in names} or module
        # A constructor's defaults show in the attributes that it sets.
        defaults = None if function.__name__ == "__init__" else function.__defaults__
        attributes = self._attributes({**(function.__kwdefaults__ or {}), **vars(function)})
        return [self.describe((function.__code__, defaults, variables)), attributes]

    def _state(self, value: Any) -> Any:
        if isinstance(value, types.CodeType):
            return [value.co_code.hex(), value.co_names, self.describe(value.co_consts)]
        if isinstance(value, np.ndarray) and value.dtype != object:
            return digest(value.tobytes(), value.shape, str(value.dtype))
        if isinstance(value, list):
            return self.describe(tuple(value))
        if isinstance(value, Mapping):
            return self.describe(tuple(value.items()))
        # Methods, properties and decorators keep their function under these names.
        for name in ("__func__", "fget", "__wrapped__"):
            function = getattr(value, name, None)
            if function:
                return self.describe((function, getattr(value, "__self__", None)))
        return self._as_pickled(value)

    def _as_pickled(self, value: Any) -> Any:
        """What pickling would save is all of an object's state, wherever the object keeps it."""
        try:
            reduced = value.__reduce_ex__(4)
        except Exception:
            return [self.describe(type(value)), self._attributes(getattr(value, "__dict__", {}))]
        if isinstance(reduced, str):
            return reduced
        _, arguments, state, *iterators = [*list(reduced), None]
        described_state = self._attributes(state) if isinstance(state, dict) else self.describe(state)
        list_and_dict_items: list[tuple[Any, ...]] = [tuple(items or ()) for items in iterators[:2]]
        return [self.describe((type(value), arguments, *list_and_dict_items)), described_state]

    def _attributes(self, attributes: Mapping[Any, Any]) -> Any:
        return [[str(name), self.describe(value)] for name, value in attributes.items() if name not in self._ignoring]


def _is_bookkeeping(name: str) -> bool:
    return name in _CLASS_BOOKKEEPING or "attrs" in name
