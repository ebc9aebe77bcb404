"""What a table's cell holds: text, a list, or a list that was written out as text."""

import ast
import json
import math
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from rteframe._base.errors import InputError
from rteframe._base.messages import listing

_EXCEL_BREAK = re.compile("_x(000[9ABD])_", re.IGNORECASE)
_LIST_START = re.compile(r"""\s*\[\s*(["'{]|\]\s*$)""")
_STRING = r"""(?:'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")"""
_LIST_OF_STRINGS = re.compile(rf"\[\s*+(?:{_STRING}[\s,]*+)++\]")


def is_blank(cells: Iterable[Any]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in cells)


def is_nested(cell: Any) -> bool:
    return isinstance(cell, list | tuple | dict)


def without_excel_escapes(text: str) -> str:
    """Excel stores a carriage return as `_x000D_`, which libraries pass on, into other formats too."""
    if "_x000" not in text:
        return text
    return _EXCEL_BREAK.sub(lambda escape: chr(int(escape[1], 16)), text)


def cell_text(cell: Any) -> str:
    """A cell as a spreadsheet shows it. A list of sentences is joined."""
    if isinstance(cell, str):
        return without_excel_escapes(str(cell))
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, dict):
        raise _nested_data_error(cell)
    if not isinstance(cell, list | tuple):
        return str(cell)
    for item in cell:
        if is_nested(item):
            raise _nested_data_error(item)
    return " ".join(map(cell_text, cell))


def _nested_data_error(value: Any) -> InputError:
    advice = "Name another column"
    if isinstance(value, dict):
        advice += f", or one of its fields as COLUMN.FIELD: {listing(value)}"
    return InputError(f"a cell holds nested data where text is expected. {advice}.")


def with_arrays_as_lists(cell: Any) -> Any:
    """The cell with a list for each NumPy array in it. pandas gives the lists of a Parquet file as arrays."""
    if isinstance(cell, dict):
        return {key: with_arrays_as_lists(value) for key, value in cell.items()}
    if getattr(cell, "ndim", 0):
        return [with_arrays_as_lists(item) for item in cell.tolist()]
    return cell


def looks_like_list(cell: Any) -> bool:
    return isinstance(cell, str) and bool(_LIST_START.match(cell))


def _parse_list(text: str) -> Any:
    """What JSON or Python reads in the text, or None."""
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    text = text.strip()
    if _LIST_OF_STRINGS.fullmatch(text):
        # NumPy writes no commas, so Python would run the strings together.
        text = f"[{','.join(re.findall(_STRING, text))}]"
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return ast.literal_eval(text)
    return None


def with_lists(cells: Sequence[Any]) -> list[Any] | None:
    """A column with the lists that pandas, NumPy or JSON wrote into it as text; None unless most cells are such."""
    filled = sum(cell is not None and cell != "" for cell in cells)
    if sum(map(looks_like_list, cells)) <= filled / 2:
        return None
    with warnings.catch_warnings(action="ignore"):  # Python warns of an unknown escape, and keeps it.
        parsed = [_parse_list(cell) if looks_like_list(cell) else None for cell in cells]
    if not any(isinstance(value, list) for value in parsed):
        return None
    return [value if isinstance(value, list) else cell for value, cell in zip(parsed, cells, strict=True)]


def field_of(cell: Any, keys: Sequence[str]) -> Any:
    """The value at some keys inside a cell, or None. Through a list it is the list of each item's values."""
    if not keys:
        return cell
    if isinstance(cell, Mapping):
        return field_of(cell.get(keys[0]), keys[1:])
    if not isinstance(cell, list | tuple):
        return None
    values = [field_of(item, keys) for item in cell]
    if values and all(value is None for value in values):
        return None
    flat = []
    for value in values:
        flat.extend(value if isinstance(value, list) else [value])
    return flat
