"""A part's options: found in its signature, and converted from a spec's text by their types."""

from __future__ import annotations

import inspect
import math
import types
from collections.abc import Callable, Sequence
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, Union, get_args, get_origin

import attrs

from rteframe._parts.annotations import parameters_of, resolve
from rteframe._parts.spec import Written, format_value

_T = TypeVar("_T")
_UNTRACKED = "rteframe: does not affect results"

Untracked: TypeAlias = Annotated[_T, _UNTRACKED]
"""Marks an option that does not affect results, so that it stays out of signatures, stores and messages."""

_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True}
_BOOLEANS |= {"false": False, "no": False, "off": False, "0": False}
_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text", Path: "a path"}
_LISTS = (list, tuple, Sequence)
_SCORERS = ("Scorer", "InnerScorer")
_UNIONS = (Union, types.UnionType)


@attrs.frozen
class Option:
    name: str
    type: Any
    default: Any
    untracked: bool

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty

    @property
    def has_plain_default(self) -> bool:
        """False where the class makes a default anew for each instance, or there is none."""
        made = self.default is attrs.NOTHING or repr(self.default) == "<factory>"
        return not self.required and not made

    @property
    def takes_scorer(self) -> bool:
        hint = _bare(self.type)
        members = get_args(hint) if get_origin(hint) in _UNIONS else [hint]
        return any(
            getattr(member, "__module__", "") == "rteframe._contracts" and member.__name__ in _SCORERS
            for member in members
        )

    @property
    def expected(self) -> str:
        return "a scorer" if self.takes_scorer else _describe(self.type)

    def convert(self, written: Written) -> Any:
        """The typed value, or ValueError."""
        return _convert(self.type, written)


def options_of(target: Any) -> dict[str, Option]:
    """A class's constructor parameters, or a function's keyword-only ones."""
    if not (inspect.isclass(target) or inspect.isfunction(target)):
        return {}
    kinds: set[object] = {inspect.Parameter.KEYWORD_ONLY}
    if inspect.isclass(target):
        kinds.add(inspect.Parameter.POSITIONAL_OR_KEYWORD)
    try:
        parameters = parameters_of(target).values()
    except ValueError:  # A class written in C may have no signature.
        return {}
    return {p.name: _option(p, target) for p in parameters if p.kind in kinds}


def declared_options(target: Any) -> dict[str, Option]:
    """The same; or, for an object that was passed in with its options set already, those of its class."""
    return options_of(target if inspect.isclass(target) or inspect.isfunction(target) else type(target))


def _option(parameter: inspect.Parameter, target: Any) -> Option:
    hint = None if parameter.annotation is parameter.empty else resolve(parameter.annotation, target)
    if hint is None:
        plain = isinstance(parameter.default, bool | int | float)
        hint = type(parameter.default) if plain else str
    # An annotation that cannot be evaluated must not make a secret public.
    untracked = _UNTRACKED in repr(hint) or "Untracked[" in str(parameter.annotation)
    return Option(parameter.name, hint, parameter.default, untracked)


def _bare(hint: Any) -> Any:
    return get_args(hint)[0] if get_origin(hint) is Annotated else hint


def _choices(hint: Any) -> dict[str, Any] | None:
    if get_origin(hint) is Literal:
        return {format_value(choice): choice for choice in get_args(hint)}
    if inspect.isclass(hint) and issubclass(hint, Enum):
        return {format_value(choice): choice for choice in hint}
    return None


def _convert(hint: Any, written: Written) -> Any:
    hint, text = _bare(hint), "+".join(written)
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin in _UNIONS:
        if type(None) in arguments and text.lower() == "none":
            return None
        for member in arguments:
            try:
                if member is not type(None):
                    return _convert(member, written)
            except ValueError:
                continue
        raise ValueError(text)
    if origin in _LISTS:
        items = [_convert(arguments[0] if arguments else str, Written([item])) for item in written if item]
        return items if origin is list else tuple(items)
    if choices := _BOOLEANS if hint is bool else _choices(hint):
        if (key := text if text in choices else text.lower()) not in choices:
            raise ValueError(text)
        return choices[key]
    parse: Callable[[str], Any] = hint if hint in (int, float, Path) else str
    value = parse(text)
    if isinstance(value, float) and math.isnan(value):
        raise ValueError(text)
    return value.expanduser() if isinstance(value, Path) else value


def _describe(hint: Any) -> str:
    hint = _bare(hint)
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin in _UNIONS:
        return " or ".join(_describe(member) for member in arguments if member is not type(None))
    if origin in _LISTS:
        return f"a list joined by +, each {_describe(arguments[0] if arguments else str)}"
    if choices := _choices(hint):
        return " or ".join(choices)
    return _NAMES.get(hint, "text")
