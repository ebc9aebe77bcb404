"""A test file's own columns, which results can be sliced by. They reach no part."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from rteframe._base.errors import InputError
from rteframe._data.side import Side
from rteframe._files.cells import cell_text, with_lists

# A cell for each pair, which is a string or a list of them. None for a column that was not kept.
Columns: TypeAlias = dict[str, list[Any] | None]
_LONGEST_CELL = 200
_ROWS_TRIED = 20


def columns_of(side: Side) -> Columns:
    """The columns of the table that a side was read from."""
    header, rows = side.source_table
    if not len(rows):
        return {}
    sentences = side.layout.strings(np.arange(min(_ROWS_TRIED, len(side))))
    # Of several columns with one name, the first is kept.
    places = {str(name): list(header).index(name) for name in header if name}
    return {name: _cells_to_keep(rows, place, sentences) for name, place in places.items()}


def _cells_to_keep(rows: Sequence[Sequence[Any]], place: int, sentences: Sequence[list[str]]) -> list[Any] | None:
    """A column's cells; None if they are the texts or the hypotheses, or are long or nested."""
    try:
        first_cells = [cell_text(_as_text(row[place])) for row in rows[:_ROWS_TRIED]]
        if first_cells in sentences:
            return None
        cells = [row[place] for row in rows]
        cells = with_lists(cells) or cells
        cells = [cell if type(cell) is str else _as_text(cell) for cell in cells]
    except (InputError, LookupError, TypeError):
        return None
    longest = max(len(cell) if type(cell) is str else sum(map(len, cell)) for cell in cells)
    return cells if longest <= _LONGEST_CELL else None


def _as_text(cell: Any) -> str | list[str]:
    if isinstance(cell, np.ndarray | np.generic):
        cell = cell.tolist()
    if isinstance(cell, list | tuple):
        return [cell_text(item) for item in cell]
    return cell_text(cell)
