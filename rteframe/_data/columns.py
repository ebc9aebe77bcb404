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


def _plain(cell: Any) -> str | list[str]:
    cell = cell.tolist() if isinstance(cell, np.ndarray | np.generic) else cell
    return list(map(cell_text, cell)) if isinstance(cell, list | tuple) else cell_text(cell)


def _kept(rows: Sequence[Sequence[Any]], place: int, sentences: Sequence[list[str]]) -> list[Any] | None:
    """A column's cells, unless they are the sentences, long, or nested."""
    try:
        if [cell_text(_plain(row[place])) for row in rows[:_ROWS_TRIED]] in sentences:
            return None
        cells = [row[place] for row in rows]
        cells = [cell if type(cell) is str else _plain(cell) for cell in with_lists(cells) or cells]
    except (InputError, LookupError, TypeError):
        return None
    longest = max(len(cell) if type(cell) is str else sum(map(len, cell)) for cell in cells)
    return cells if longest <= _LONGEST_CELL else None


def columns_of(side: Side) -> Columns:
    """The columns of the table that a side was read from."""
    if not side.source_rows or len(side.source_rows[1]) != len(side):
        return {}
    header, rows = side.source_rows
    sentences = side.layout.strings(np.arange(min(_ROWS_TRIED, len(side))))
    # Of several columns with one name, the first is kept.
    places = {str(name): list(header).index(name) for name in header if name}
    return {name: _kept(rows, place, sentences) for name, place in places.items()}
