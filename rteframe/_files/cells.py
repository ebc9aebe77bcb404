"""What a table's cell holds: text, a list, or a list that was written out as text."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from rteframe._base.errors import InputError
from rteframe._base.messages import listing
from rteframe._files.literals import looks_like_list, parse_cell

_EXCEL_BREAK = re.compile("_x(000[9ABD])_", re.IGNORECASE)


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


def with_lists(cells: Sequence[Any]) -> list[Any] | None:
    """A column with the lists that pandas, NumPy or JSON wrote into it as text; None unless most cells are such."""
    filled = sum(cell is not None and cell != "" for cell in cells)
    if sum(map(looks_like_list, cells)) <= filled / 2:
        return None
    parsed = [parse_cell(cell) if looks_like_list(cell) else cell for cell in cells]
    return parsed if any(isinstance(value, list) for value in parsed) else None
