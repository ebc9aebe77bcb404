"""A part's options: found in its signature, and converted from a spec's text by their types."""

from __future__ import annotations

import inspect
import math
import types
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, Union, get_args, get_origin

import attrs

from rteframe._parts.annotations import UnresolvedAnnotationError, parameters_of, resolve
from rteframe._parts.spec import Written, format_value

_T = TypeVar("_T")
_UNTRACKED = "rteframe: does not affect results"

Untracked: TypeAlias = Annotated[_T, _UNTRACKED]
"""Marks an option that does not affect results, so that it stays out of signatures, stores and messages."""

_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text", Path: "a path"}
_LISTS = (list, tuple, Sequence)
_SCORERS = ("Scorer", "InnerScorer")
_UNIONS = (Union, types.UnionType)


@attrs.frozen
class Option:
    """A constructor's parameter, or a function's keyword-only one."""

    name: str
    type: Any
    default: Any
    untracked: bool
    # Why its annotation could not be evaluated, if it could not. Its `type` is then None.
    unresolved: str = ""

    @property
    def may_be_secret(self) -> bool:
        """An annotation that could not be evaluated may be an alias of `Untracked`."""
        return self.untracked or bool(self.unresolved)

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty

    @property
    def has_plain_default(self) -> bool:
        """False where the class makes a default anew for each instance, or there is none."""
        has_factory = self.default is attrs.NOTHING or repr(self.default) == "<factory>"
        return not self.required and not has_factory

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
        """What it takes, in words."""
        if self.unresolved:
            return f"an unknown type ({self.unresolved})"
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
    return {each.name: _option(each, target) for each in parameters if each.kind in kinds}


def _option(parameter: inspect.Parameter, target: Any) -> Option:
    name = parameter.name
    default = parameter.default
    if parameter.annotation is parameter.empty:
        hint = type(default) if isinstance(default, bool | int | float) else str
        return Option(name, hint, default, untracked=False)
    says_untracked = "Untracked[" in str(parameter.annotation)
    try:
        hint = resolve(parameter.annotation, target)
    except UnresolvedAnnotationError as error:
        return Option(name, None, default, untracked=says_untracked, unresolved=str(error))
    return Option(name, hint, default, untracked=says_untracked or _UNTRACKED in repr(hint))


def _bare(hint: Any) -> Any:
    """The type inside an `Annotated`, such as `Untracked[T]`."""
    return get_args(hint)[0] if get_origin(hint) is Annotated else hint


def _item_type(hint: Any) -> Any:
    arguments = get_args(hint)
    return arguments[0] if arguments else str


def _members(union: Any) -> list[Any]:
    return [member for member in get_args(union) if member is not type(None)]


def _choices(hint: Any) -> dict[str, Any] | None:
    if get_origin(hint) is Literal:
        return {format_value(choice): choice for choice in get_args(hint)}
    if inspect.isclass(hint) and issubclass(hint, Enum):
        return {format_value(choice): choice for choice in hint}
    return None


def _convert(hint: Any, written: Written) -> Any:
    hint = _bare(hint)
    origin = get_origin(hint) or hint
    if origin in _UNIONS:
        return _convert_union(hint, written)
    if origin in _LISTS:
        items = [_convert(_item_type(hint), Written([item])) for item in written if item]
        return items if origin is list else tuple(items)
    return _convert_single(hint, "+".join(written))


def _convert_union(union: Any, written: Written) -> Any:
    """The value as the first member of the union that accepts it."""
    text = "+".join(written)
    if type(None) in get_args(union) and text.lower() == "none":
        return None
    for member in _members(union):
        with suppress(ValueError):
            return _convert(member, written)
    raise ValueError(text)


def _convert_single(hint: Any, text: str) -> Any:
    choices = _BOOLEANS if hint is bool else _choices(hint)
    if choices:
        key = text if text in choices else text.lower()
        if key not in choices:
            raise ValueError(text)
        return choices[key]
    if hint is Path:
        return Path(text).expanduser()
    if hint is int:
        return int(text)
    if hint is float:
        if math.isnan(float(text)):
            raise ValueError(text)
        return float(text)
    return text


def _describe(hint: Any) -> str:
    hint = _bare(hint)
    origin = get_origin(hint) or hint
    if origin in _UNIONS:
        return " or ".join(map(_describe, _members(hint)))
    if origin in _LISTS:
        return f"a list joined by +, each {_describe(_item_type(hint))}"
    choices = _choices(hint)
    return " or ".join(choices) if choices else _NAMES.get(hint, "text")
