"""A part with its options settled: how it is named, made and called."""

from __future__ import annotations

import copy
import functools
import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import field, frozen

from rteframe._base.errors import InputError, PluginError, RteframeError
from rteframe._base.hashing import path_digest
from rteframe._base.messages import describe_exception, keep_secret, redact
from rteframe._parts.fingerprint import fingerprint
from rteframe._parts.options import Option, options_of
from rteframe._parts.registry import Entry
from rteframe._parts.spec import Written, format_spec

_PLAIN_WORD = re.compile("[a-z]{1,8}")
METHODS = {
    "reader": "read",
    "normaliser": "normalise",
    "expander": "expand",
    "scorer": "score",
    "decider": "decide",
    "retriever": "retrieve",
}


@frozen(slots=False, eq=False)
class Part:
    entry: Entry
    # Every option that is passed on: defaults, the run's values and the written ones.
    values: Mapping[str, Any] = field(repr=False)
    written: Mapping[str, Written] = field(repr=False)
    expanders: tuple[Part, ...] = ()

    @property
    def name(self) -> str:
        return self.entry.name

    @cached_property
    def options(self) -> dict[str, Option]:
        return options_of(self.entry.target)

    @cached_property
    def _untracked(self) -> set[str]:
        # An object that was passed in has its options set already, but its class says which are secret.
        target = self.entry.target
        declared = self.options if inspect.isclass(target) or inspect.isfunction(target) else options_of(type(target))
        return {name for name, option in declared.items() if option.untracked}

    def _tracked(self, options: Mapping[str, Any]) -> dict[str, Any]:
        tracked = {key: value for key, value in options.items() if key not in self._untracked}
        if "expander" in tracked:
            tracked["expander"] = [expander.label for expander in self.expanders]
        return tracked

    @cached_property
    def label(self) -> str:
        """The spec as written, less the options that do not affect results."""
        return format_spec(self.name, self._tracked(self.written))

    @cached_property
    def recipe(self) -> str:
        """The label with absolute paths, so that it names the same part from any folder."""
        paths = {k: v.absolute() for k, v in self.values.items() if k in self.written and isinstance(v, Path)}
        return format_spec(self.name, self._tracked({**self.written, **paths}))

    @cached_property
    def identity(self) -> str:
        """Every option that affects results, with a hash in place of each file and outside resource."""
        options = {key: _stable(value) for key, value in sorted(self._tracked(self.values).items())}
        if "expander" in options:
            options["expander"] = [expander.identity for expander in self.expanders]
        identity = format_spec(self.name, options)
        if self.entry.plugin is None:
            identity += f"#{fingerprint(self.entry.target, self._untracked)}"
        if hasattr(self.entry.target, "identity"):
            instance = self.specimen
            with self.guard():
                identity += f"@{extra}" if (extra := instance.identity()) else ""
        return identity

    def trait(self, name: str, default: Any) -> Any:
        """An attribute by which a part declares something, such as `cache`; it may depend on options."""
        return getattr(self.specimen, name, default)

    @cached_property
    def specimen(self) -> Any:
        """One instance, never fitted, that serves wherever nothing is learned."""
        return self.create()

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("specimen", "options")}

    def create(self) -> Any:
        """A new instance that has learned nothing, or the function with its options bound."""
        target, values = self.entry.target, dict(self.values)
        if "expander" in values:
            values["expander"] = tuple(expander.main(expander.create(), True) for expander in self.expanders)
        if inspect.isfunction(target):
            return functools.update_wrapper(functools.partial(target, **values), target) if values else target
        with self.guard():
            if not inspect.isclass(target):
                return copy.deepcopy(target) if hasattr(target, "fit") else target
            try:
                return target(**values)
            except ValueError as error:
                reason = error.args[0] if error.args else "an option is wrong"
                raise InputError(redact(f"{self.entry.kind} {self.name}: {reason}")) from error

    def main(self, instance: Any, guarded: bool = False) -> Callable[..., Any]:
        """The method that does this kind of part's work, or the part itself where it is a function."""
        method = METHODS[self.entry.kind]
        function: Callable[..., Any] = getattr(instance, method, instance)
        if not callable(function):
            raise PluginError(f"{self} is not a function and has no {method}() method.")
        return _Guarded(self, function) if guarded else function

    def keep_secrets(self) -> None:
        for name in self._untracked:
            value = self.values.get(name, getattr(self.entry.target, name, None))
            option = self.options.get(name)
            # A default may be a key from the environment, but a plain word such as "auto" is none.
            if isinstance(value, str) and not (option and value == option.default and _PLAIN_WORD.fullmatch(value)):
                keep_secret(value)

    @contextmanager
    def guard(self, doing: str = "") -> Iterator[None]:
        """Name this part in whatever its code raises."""
        self.keep_secrets()
        try:
            yield
        except RteframeError as error:
            error.args = (redact(str(error)),)
            raise
        except (Exception, SystemExit) as error:
            raise self.failure(error, doing) from error

    def failure(self, error: BaseException, doing: str = "") -> PluginError:
        return PluginError(f"{self} failed{doing and ' '}{doing}: {describe_exception(error)}")

    def __str__(self) -> str:
        source = f" of plugin {self.entry.plugin}" if self.entry.plugin else ""
        return f"{self.entry.kind} {self.name!r}{source}"


@frozen
class _Guarded:
    """A part's function as another part calls it, so that a failure names the right one."""

    part: Part
    function: Callable[[str], Any]

    def __call__(self, term: str) -> tuple[str, ...]:
        try:
            related = self.function(term)
            if isinstance(related, str):
                raise TypeError("it returned one string, not a list of terms")
            return tuple(related)
        except RteframeError:
            raise
        except Exception as error:
            raise self.part.failure(error, f"on {term!r}") from error


def _stable(value: Any) -> Any:
    """A value in a form that reads the same in every process and changes when the value does."""
    if isinstance(value, Path):
        return f"#{path_digest(value)}" if value.exists() else value
    if isinstance(value, list | tuple):
        return [_stable(item) for item in value]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    return f"#{fingerprint(value)}"
