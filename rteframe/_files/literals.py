"""Lists and objects that JSON, Python or NumPy wrote out as text. Nothing in them is executed."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

# An object's repr. A class's name starts with a capital, which tells it from a line of code.
_CALL = r"(?:\w++\.)*+[A-Z]\w*+\(\w++="
_LIST_START = re.compile(rf"""\s*+\[\s*+(["'{{]|{_CALL}|\]\s*$)""")
_OBJECT_START = re.compile(rf"""\s*+(\{{\s*+["']|{_CALL})""")
_STRING = r"""(?:'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")"""
_LIST_OF_STRINGS = re.compile(rf"\[\s*+(?:{_STRING}[\s,]*+)++\]")
_BREAK_BETWEEN_OBJECTS = re.compile(r"(?<=[})])\r?\n(?= [{\w])")


def looks_like_list(cell: Any) -> bool:
    return isinstance(cell, str) and bool(_LIST_START.match(cell))


def looks_like_object(cell: Any) -> bool:
    return isinstance(cell, str) and bool(_OBJECT_START.match(cell))


def parse_cell(cell: Any) -> Any:
    """The list or object that a cell's text spells out. Any other cell is given back as it is.

    An object's repr, such as `Page(number=1)`, is read as a dict of its fields.
    """
    if not (looks_like_list(cell) or looks_like_object(cell)):
        return cell
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        with warnings.catch_warnings(action="ignore"):  # Python warns of an unknown escape, and keeps it.
            tree = ast.parse(_with_commas(cell.strip()), mode="eval")
        value = _value_of(tree.body)
        if isinstance(value, list | dict):
            return value
    return cell


def _with_commas(text: str) -> str:
    """NumPy writes none between an array's items."""
    if _LIST_OF_STRINGS.fullmatch(text):
        return f"[{','.join(re.findall(_STRING, text))}]"
    return _BREAK_BETWEEN_OBJECTS.sub(",", text)


def _value_of(node: ast.expr) -> Any:
    if isinstance(node, ast.List | ast.Tuple):
        return [_value_of(item) for item in node.elts]
    if isinstance(node, ast.Dict):
        return {_field_value(key): _field_value(value) for key, value in zip(node.keys, node.values, strict=True)}
    if isinstance(node, ast.Call) and len(node.args) == 1:  # Such as `array([...], dtype=object)`.
        return _value_of(node.args[0])
    if isinstance(node, ast.Call) and not node.args:
        return {keyword.arg: _field_value(keyword.value) for keyword in node.keywords}
    value = ast.literal_eval(node)
    if value is Ellipsis:
        raise ValueError("NumPy has left out the middle of a long array.")
    return value


def _field_value(node: ast.expr | None) -> Any:
    """None for what is no plain value, such as a date, so that the object's other fields can still be read."""
    try:
        return _value_of(node) if node else None
    except ValueError:
        return None
