"""What a table's cell holds: text, a list, or a list that was written out as text."""

import ast
import json
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from rteframe._base.errors import InputError
from rteframe._base.messages import listing

_EXCEL_BREAK = re.compile("_x(000[9ABD])_", re.IGNORECASE)
_LIST_START = re.compile(r"""\s*\[\s*(["'{]|\]\s*$)""")
_STRING = r"""(?:'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")"""
# NumPy writes no commas, so Python would run the strings together.
_STRINGS = re.compile(rf"\[\s*+(?:{_STRING}[\s,]*+)++\]")


def without_excel_escapes(text: str) -> str:
    """Excel stores a carriage return as `_x000D_`, which libraries pass on, into other formats too."""
    return _EXCEL_BREAK.sub(lambda found: chr(int(found[1], 16)), text) if "_x000" in text else text


def cell_text(cell: Any) -> str:
    """A cell as a spreadsheet shows it. A list of sentences is joined."""
    if isinstance(cell, str):
        return without_excel_escapes(str(cell))
    if cell is None or (isinstance(cell, float) and cell != cell):
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    items = cell if isinstance(cell, list | tuple) else [cell]
    if nested := [item for item in items if isinstance(item, list | tuple | dict)]:
        fields = f", or one of its fields as COLUMN.FIELD: {listing(nested[0])}" if isinstance(nested[0], dict) else ""
        raise InputError(f"a cell holds nested data where text is expected. Name another column{fields}.")
    return " ".join(map(cell_text, cell)) if items is cell else str(cell)


def with_arrays_as_lists(cell: Any) -> Any:
    """pandas gives the lists of a Parquet file as NumPy arrays."""
    if isinstance(cell, dict):
        return {key: with_arrays_as_lists(value) for key, value in cell.items()}
    return list(map(with_arrays_as_lists, cell.tolist())) if getattr(cell, "ndim", 0) else cell


def looks_like_list(cell: Any) -> bool:
    return isinstance(cell, str) and bool(_LIST_START.match(cell))


def _written_list(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    if _STRINGS.fullmatch(text := text.strip()):
        text = f"[{','.join(re.findall(_STRING, text))}]"
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return ast.literal_eval(text)
    return None


def with_lists(cells: Sequence[Any]) -> list[Any] | None:
    """A column with the lists that pandas, NumPy or JSON wrote into it as text; None unless most cells are such."""
    filled = sum(cell is not None and cell != "" for cell in cells)
    if 2 * sum(map(looks_like_list, cells)) <= filled:
        return None
    with warnings.catch_warnings(action="ignore"):  # Python warns of an unknown escape, and keeps it.
        parsed = [_written_list(cell) if looks_like_list(cell) else None for cell in cells]
    if not any(isinstance(value, list) for value in parsed):
        return None
    return [value if isinstance(value, list) else cell for value, cell in zip(parsed, cells, strict=True)]


def field_of(cell: Any, path: Sequence[str]) -> Any:
    """The value at some keys inside a cell, or None. Through a list it is the list of each item's values."""
    if not path:
        return cell
    if isinstance(cell, list | tuple):
        values = [field_of(item, path) for item in cell]
        if values and all(value is None for value in values):
            return None
        return [each for value in values for each in (value if isinstance(value, list) else [value])]
    return field_of(cell.get(path[0]), path[1:]) if isinstance(cell, Mapping) else None
