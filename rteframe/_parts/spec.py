"""Specs: `name` or `name:key=value,key=value`. A value may be quoted, and a list is joined by `+`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from rteframe._base.errors import InputError
from rteframe._base.messages import shorten
from rteframe._parts.tags import ClassTags, name_of

_KEY = re.compile(r"\s*([A-Za-z_][\w-]*)\s*=")
# A quote inside quotes is doubled.
_ITEM = re.compile(r"""\s*(?:"((?:[^"]|"")*)"|'((?:[^']|'')*)'|(?!["'\s])([^,+]*))\s*(?=[,+]|\Z)""")
_NEEDS_QUOTES = re.compile(r"""[,+|]|^["'\s]|\s$|^$""")


class Written(tuple[str, ...]):
    """A value as a spec gives it: the items between plus signs, not yet converted."""


class ParsedSpec(NamedTuple):
    name: str
    options: dict[str, Written]


def parse_spec(text: str) -> ParsedSpec:
    """No error shows a value, as that may be a secret."""
    name, _, rest = text.partition(":")
    name = name.strip()
    options: dict[str, Written] = {}
    at = 0
    while at < len(rest):
        key = _KEY.match(rest, at)
        if not key:
            where = f"after {list(options)[-1]}=" if options else "after the colon"
            raise InputError(
                f"the options of {shorten(name)!r} cannot be read {where}. Write NAME:key=value,key=value; "
                "join a list with +, and quote a value that holds a comma."
            )
        option = key[1].replace("-", "_")
        try:
            value, at = _read_value(rest, key.end())
        except ValueError:
            raise InputError(f"the quotes around the value of {option}= in {shorten(name)!r} do not match.") from None
        if option in options:
            raise InputError(f"{shorten(name)!r} is given {option}= twice.")
        options[option] = value
    return ParsedSpec(name, options)


def _read_value(text: str, at: int) -> tuple[Written, int]:
    """The value that starts at this place, and the place where the next option starts."""
    items = []
    while True:
        item = _ITEM.match(text, at)
        if not item:
            raise ValueError("unmatched quotes")
        items.append(_unquoted(item))
        at = item.end() + 1
        if text[item.end() : at] != "+":
            return Written(items), at


def _unquoted(item: re.Match[str]) -> str:
    in_double_quotes, in_single_quotes, bare = item.groups()
    if in_double_quotes is not None:
        return in_double_quotes.replace('""', '"')
    if in_single_quotes is not None:
        return in_single_quotes.replace("''", "'")
    return bare.strip()


def format_value(value: object) -> str:
    if isinstance(value, list | tuple):
        return "+".join(map(format_value, value))
    if isinstance(value, Enum):
        value = value.value
    if value is None or isinstance(value, bool):
        return str(value).lower()
    text = str(value)
    if isinstance(value, float):
        text = text.replace("e+", "e")  # A plus sign would make it a list.
    if _NEEDS_QUOTES.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text


def format_spec(name: str, options: Mapping[str, object]) -> str:
    written = ",".join(f"{key}={format_value(value)}" for key, value in options.items())
    return f"{name}:{written}" if written else name


class SpecWithObjects(str):
    """A spec, some of whose options are objects that no text can stand for."""

    objects: Mapping[str, object]


def spec(name: str, /, **options: object) -> str:
    """Write a spec, quoting what needs it: `spec("svm", c=[1, 8])` is `"svm:c=1+8"`.

    An option that takes a scorer may be given a function, class or object.
    """
    objects = {key: value for key, value in options.items() if _is_scorer(value)}
    text = format_spec(name, options | dict.fromkeys(objects, "passed-in"))
    if not objects:
        return text
    with_objects = SpecWithObjects(text)
    with_objects.objects = objects
    return with_objects


def _is_scorer(value: object) -> bool:
    """Whether a value is a scorer that no text can stand for."""
    return isinstance(value, SpecWithObjects) or callable(value) or ClassTags(value, name_of(value)).has_score
