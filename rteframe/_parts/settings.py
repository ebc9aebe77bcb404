"""The plain values that a part works with, by which a board tells apart systems that share a name.

They are stored with a run and shown in its name. So a value counts only if it cannot be a secret or a piece of data.
"""

import functools
import inspect
import re
from collections.abc import Mapping
from numbers import Real
from typing import Any

from rteframe._base.messages import redact
from rteframe._parts.classifier import ClassifierDecider
from rteframe._parts.fingerprint import variables_of
from rteframe._parts.part import Part
from rteframe._parts.spec import format_value
from rteframe._parts.tags import ClassTags, name_of

_WORD = re.compile(r"[a-z][a-z_-]{0,14}|l[12]")
_MAY_NAME_A_SECRET = re.compile("key|token|secret|pass|pwd|(?<![a-z])pin|auth|cred|user|account", re.IGNORECASE)
_MAY_BE_UNTRACKED = re.compile("Untracked|Annotated")
# These come from the run, and do not make another system.
_FROM_THE_RUN = {"seed", "classes", "language", "metric"}
_MOST_ITEMS = 4


def _is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return 0 < len(value) <= _MOST_ITEMS and all(item is None or isinstance(item, Real) for item in value)
    if isinstance(value, str):
        return bool(_WORD.fullmatch(value))
    return value is None or isinstance(value, Real)


def _function_values(function: Any) -> dict[str, Any]:
    defaults = {
        name: parameter.default
        for name, parameter in inspect.signature(function).parameters.items()
        if not _MAY_BE_UNTRACKED.search(str(parameter.annotation))
    }
    return variables_of(function) | defaults


def _passed_in_values(target: Any) -> Mapping[str, Any]:
    """The values inside a function or object that was passed in from Python."""
    if isinstance(target, ClassifierDecider):
        return target.parameters
    if inspect.isfunction(target):
        return _function_values(target)
    if isinstance(target, functools.partial):
        may_show = _passed_in_values(target.func)
        return {name: value for name, value in target.keywords.items() if name in may_show}
    if inspect.isclass(target):
        return {}
    return ClassTags(target, name_of(target)).attributes or {}


def settings_of(part: Part) -> dict[str, str]:
    """A part's plain values, each under a key such as `LogisticRegression.C`."""
    values = {} if part.entry.plugin else dict(_passed_in_values(part.entry.target))
    values |= {name: value for name, value in part.values.items() if name not in _FROM_THE_RUN}
    settings = {}
    for name, value in values.items():
        if name in part.entry.possible_secrets or name.startswith("_") or _MAY_NAME_A_SECRET.search(name):
            continue
        if _is_plain(value) and redact(format_value(value)) == format_value(value):
            settings[f"{part.name}.{name}"] = format_value(value)
    return settings
