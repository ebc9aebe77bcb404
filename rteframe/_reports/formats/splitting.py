"""Keeping every number whole in a table that is too wide: the columns that do not fit continue in another table."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from rich.cells import cell_len
from rich.measure import Measurement

from rteframe._reports.blocks import Sheet

# A number or an interval, with its sign, exponent and unit; or a run of letters and digits, such as a hash.
NUMBER = re.compile(r"[-+]?[A-Za-z\d.]{0,16}\d(?:e\+|[A-Za-z\d%]|[-.,–]+(?=\d))*")
# A word with a digit is taken for an id, unless it is a spec or a URL.
_ID = re.compile(r"(?<!\S)(?=\S*\d)(?!\S*(?:[=+]|://))[!-~]{1,64}(?!\S)")
# Prose is folded to about this many lines, in a column that is between these two widths.
_LINES = 4
_NARROW = 8
_READABLE = 16

# The characters between two columns.
GAP = 2


def measure_column(header: str, cells: Sequence[str], is_prose: bool) -> Measurement:
    """The least width at which a column cuts no number or id, and the width at which nothing in it is folded."""
    body = _widest(cells)
    least = body
    if is_prose:
        longest_word = _widest([word for cell in cells for word in cell.split()])
        readable = min(max(body // _LINES, longest_word, _NARROW), _READABLE, body)
        least = max([readable, *map(_widest_number_or_id, cells)])
    least_for_header = max(min(_widest(header.split()), _READABLE), _widest_number_or_id(header))
    return Measurement(max(least, least_for_header), max(body, cell_len(header)))


def split_columns(
    sheet: Sheet, columns: Sequence[Measurement], room: int, width_of: Callable[[list[Measurement]], int]
) -> list[list[int]] | None:
    """The columns of each table to show: one table if it fits, or else several that each repeat the rows' names.

    `width_of` gives the least width of a table with some columns. None where even one column beside the names is
    wider than the `room`.
    """

    def fits(table: Sequence[int], measurements: Sequence[Measurement]) -> bool:
        return width_of([measurements[place] for place in table]) <= room

    every = list(range(len(columns)))
    if fits(every, columns):
        return [every]
    # Once there are several tables anyway, the names need not be squeezed.
    names = every[: sheet.name_columns]
    roomy = list(columns)
    for place in names:
        least, whole = columns[place]
        roomy[place] = Measurement(max(least, min(whole, room // 3)), whole)
    tables: list[list[int]] = []
    for place in every[len(names) :]:
        together = [place, place + 1] if place + 1 in sheet.joined else [place]
        if not tables or not fits(tables[-1] + together, roomy):
            tables.append(list(names))
        tables[-1].append(place)
    return tables if tables and all(fits(table, columns) for table in tables) else None


def _widest(texts: Sequence[str]) -> int:
    return max(map(cell_len, texts), default=0)


def _widest_number_or_id(text: str) -> int:
    return _widest([*NUMBER.findall(text), *_ID.findall(text)])
