"""Making a table of rows of cells: finding the header below any title, and giving each row its length."""

from collections.abc import Callable, Collection, Sequence
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from rteframe._base.errors import InputError
from rteframe._base.messages import counted, shorten
from rteframe._files.cells import cell_text, is_blank
from rteframe._files.columns import column_key
from rteframe._files.table import Table

# A row's line in the file, and its cells.
Row: TypeAlias = tuple[int, Sequence[Any]]
# Gets the header and a row of another length, and gives the cells to use.
RowRepair: TypeAlias = Callable[[Sequence[str], Sequence[Any]], Sequence[Any]]
HEADER_SEARCH_ROWS = 50


class Match(IntEnum):
    """How many known column names a row holds. The greater, the likelier it is that the row is the header."""

    NO_NAME = 0
    ONE_NAME = 1
    TWO_NAMES = 2
    TWO_USUAL_NAMES = 3


class KnownNames:
    """The column names that a caller knows. A row with two of the `usual` ones beats any with `rarer` ones."""

    def __init__(self, usual: Collection[str], rarer: Collection[str] = ()) -> None:
        self._usual = set(map(column_key, usual))
        self._all = self._usual.union(map(column_key, rarer))

    def match(self, cells: Sequence[Any]) -> Match:
        keys = {column_key(cell) for cell in cells if cell}
        if len(keys & self._usual) >= 2:
            return Match.TWO_USUAL_NAMES
        return Match(min(len(keys & self._all), Match.TWO_NAMES))


class HeaderRules(NamedTuple):
    """What the caller of `read_table` knows about the header."""

    names: KnownNames
    # None means that there is a header only if a row holds a known name.
    has_header: bool | None
    repair_row: RowRepair | None


class Candidate(NamedTuple):
    """A row that could be the header, with its number of filled cells and its index among the rows."""

    match: Match
    width: int
    place: int


def find_header(rows: Sequence[Row], names: KnownNames) -> Candidate:
    """The first row with two of the names, or else the first that has several cells."""
    candidates = []
    for place, (_, cells) in enumerate(rows[:HEADER_SEARCH_ROWS]):
        width = sum(not is_blank([cell]) for cell in cells)
        candidates.append(Candidate(names.match(cells), width, place))
    if not candidates:
        return Candidate(Match.NO_NAME, 0, 0)
    best = max(candidates, key=lambda candidate: candidate.match)
    if best.match >= Match.TWO_NAMES:
        return best
    # One name may be a mere word in the data, so it counts only in the first row that could be a header.
    return next((candidate for candidate in candidates if candidate.width > 1), candidates[0])


def build_table(path: Path, rows: Sequence[Row], format: str, rules: HeaderRules) -> Table:
    """The table in a file's rows, of which none is blank."""
    if not rows:
        raise InputError(f"{path}: the file has no rows.")
    found = find_header(rows, rules.names)
    has_header = found.match != Match.NO_NAME if rules.has_header is None else rules.has_header
    _, first_cells = rows[0]
    notes = []
    if has_header:
        _, header_cells = rows[found.place]
        header = [cell_text(cell).strip() for cell in header_cells]
        body = rows[found.place + 1 :]
        if found.place:
            title = shorten(" ".join(filter(None, map(cell_text, first_cells))), 40)
            notes.append(f"Skipped {counted(found.place, 'row')} above the header of {path.name}: {title!r}.")
    else:
        header = [str(number) for number in range(1, len(first_cells) + 1)]
        body = rows
        notes.append(f"{path.name} was read without a header. If it has one, add header=true.")
    table = Table(header, [cells for _, cells in body], [line for line, _ in body], format, notes)
    _fit_rows_to_header(table, path, rules.repair_row)
    return table


def _fit_rows_to_header(table: Table, path: Path, repair_row: RowRepair | None) -> None:
    """A short row is padded with None. A long row is an error, unless its extra cells are blank."""
    width = len(table.header)
    for row, cells in enumerate(table.rows):
        if len(cells) == width:
            continue
        line = table.lines[row]
        if repair_row:
            cells = repair_row(table.header, cells)
        if not is_blank(cells[width:]):
            raise InputError(
                f"{path}, line {line}: has {len(cells)} cells where the first row has {width}. "
                "Remove the extra delimiter, or put quotes around the cell that holds it."
            )
        fitted = list(cells[:width])
        for place in range(len(cells), width):
            fitted.append(None)
            table.lacking.setdefault(place, line)
        table.rows[row] = fitted
