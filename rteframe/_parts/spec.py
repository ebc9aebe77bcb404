"""Specs: `name` or `name:key=value,key=value`. A value may be quoted, and a list is joined by `+`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from rteframe._base.errors import InputError
from rteframe._base.messages import shorten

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
    name, _, rest = text.partition(":")
    name = name.strip()
    options: dict[str, Written] = {}
    at = 0
    # No message shows a value, which may be a secret.
    while at < len(rest):
        if not (key := _KEY.match(rest, at)):
            where = f"after {list(options)[-1]}=" if options else "after the colon"
            raise InputError(
                f"the options of {shorten(name)!r} cannot be read {where}. Write NAME:key=value,key=value; "
                "join a list with +, and quote a value that holds a comma."
            )
        option, items, at = key[1].replace("-", "_"), [], key.end()
        while True:
            if not (item := _ITEM.match(rest, at)):
                raise InputError(f"the quotes around the value of {option}= in {shorten(name)!r} do not match.")
            double, single, bare = item.groups()
            if double is not None:
                items.append(double.replace('""', '"'))
            else:
                items.append(bare.strip() if single is None else single.replace("''", "'"))
            at = item.end() + 1
            if rest[item.end() : at] != "+":
                break
        if option in options:
            raise InputError(f"{shorten(name)!r} is given {option}= twice.")
        options[option] = Written(items)
    return ParsedSpec(name, options)


def format_value(value: object) -> str:
    if isinstance(value, list | tuple):
        return "+".join(map(format_value, value))
    if isinstance(value, Enum):
        value = value.value
    if value is None or isinstance(value, bool):
        return str(value).lower()
    text = str(value).replace("e+", "e") if isinstance(value, float) else str(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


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
    objects = {
        key: v for key, v in options.items() if isinstance(v, SpecWithObjects) or callable(v) or hasattr(v, "score")
    }
    text = format_spec(name, options | dict.fromkeys(objects, "passed-in"))
    if not objects:
        return text
    held = SpecWithObjects(text)
    held.objects = objects
    return held
