"""Finding the header in rows of cells, below any title."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from attrs import define, field

from rteframe._base.errors import InputError
from rteframe._base.messages import counted, shorten
from rteframe._files.cells import cell_text, field_of, looks_like_list, with_lists
from rteframe._files.columns import column_key as column_key
from rteframe._files.columns import find_column
from rteframe._files.labels import is_label_word

# A row's line in the file, and its cells.
Row: TypeAlias = tuple[int, Sequence[Any]]
HEADER_SEARCH_ROWS = 50
_VOTE = re.compile(r"label\d+")


@define
class Table:
    """A header, rows of that length, and the line of each row. `class_names` spell out integer columns."""

    header: list[str]
    rows: list[Sequence[Any]]
    lines: list[int]
    format: str
    notes: list[str] = field(factory=list)
    class_names: dict[str, list[str]] = field(factory=dict)
    # What `lines` count: "record" where the format has no lines.
    unit: str = "line"
    # For each column that some row has no cell for, not even an empty one, the first such row's line.
    lacking: dict[int, int] = field(factory=dict)

    def find(self, *names: str) -> int | None:
        """The place of the first of these names that heads a column, in any letter case and spacing."""
        return find_column(self.header, *names)

    def column(self, place: int) -> list[str]:
        """A column's cells as text."""
        return [cell_text(row[place]) for row in self.rows]

    def documents(self, place: int) -> list[str | list[str]]:
        """As `column`, but a list stays a list, also where the file holds it as text."""
        cells = self._values(place)
        return [list(map(cell_text, cell)) if _is_flat_list(cell) else cell_text(cell) for cell in cells]

    def add_field(self, path: str) -> int | None:
        """Make a column of a nested field such as `meta.id`, and give its place; None where no row has it."""
        column, *keys = path.split(".")
        if not keys or (place := self.find(column)) is None:
            return None
        values = [field_of(cell, keys) for cell in self._values(place)]
        if all(value in (None, []) for value in values):
            return None
        self.header = [*self.header, path]
        self.rows = [(*row, value) for row, value in zip(self.rows, values, strict=True)]
        return len(self.header) - 1

    def _values(self, place: int) -> list[Any]:
        cells = [row[place] for row in self.rows]
        if (lists := with_lists(cells)) is None:
            return cells
        if broken := [line for line, cell in zip(self.lines, lists, strict=True) if looks_like_list(cell)]:
            raise InputError(
                f"{self.unit} {broken[0]}: column {self.header[place]!r} holds lists, and this one is malformed or "
                "cut short. Mend it, or save the table as JSON Lines or Parquet."
            )
        return lists


def _is_flat_list(cell: Any) -> bool:
    return isinstance(cell, list | tuple) and not any(isinstance(item, list | tuple | dict) for item in cell)


def is_blank(cells: Iterable[Any]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in cells)


class Names:
    """The column names that a caller knows. A row with two of the `usual` ones beats any with `rarer` ones."""

    def __init__(self, usual: Collection[str], rarer: Collection[str] = ()) -> None:
        self._usual = set(map(column_key, usual))
        self._all = self._usual.union(map(column_key, rarer))

    def merit(self, cells: Sequence[Any]) -> int:
        keys = {column_key(cell) for cell in cells if cell}
        return 3 if len(keys & self._usual) > 1 else min(2, len(keys & self._all))


class Header(NamedTuple):
    """A candidate for the header. The greater one is the likelier."""

    known_names: int
    width: int
    place: int


def find_header(rows: Sequence[Row], names: Names) -> Header:
    """The first row with two of the names, else with one, else the first of the widest."""
    found = [
        Header(names.merit(cells), sum(not is_blank([cell]) for cell in cells), place)
        for place, (_, cells) in enumerate(rows[:HEADER_SEARCH_ROWS])
    ]
    best = max(found, key=lambda header: header.known_names, default=Header(0, 0, 0))
    if best.known_names > 1 or not found:
        return best
    # One name may be a mere word in the data, so it counts only in the first row that could be a header.
    return next((header for header in found if header.width > 1), found[0])


def build_table(path: Path, rows: Sequence[Row], format: str, names: Names, header: bool | None) -> Table:
    """`rows` are not blank. Where `header` is None, there is one if a row holds a known name."""
    if not rows:
        raise InputError(f"{path}: the file has no rows.")
    found = find_header(rows, names)
    notes = []
    if header is False or (header is None and not found.known_names):
        body = rows
        titles = [str(number) for number in range(1, len(rows[0][1]) + 1)]
        notes.append(f"{path.name} was read without a header. If it has one, add header=true.")
    else:
        body = rows[found.place + 1 :]
        titles = [cell_text(cell).strip() for cell in rows[found.place][1]]
        if found.place:
            title = shorten(" ".join(filter(None, map(cell_text, rows[0][1]))), 40)
            notes.append(f"Skipped {counted(found.place, 'row')} above the header of {path.name}: {title!r}.")
    table = Table(titles, [cells for _, cells in body], [line for line, _ in body], format, notes)
    _even_out(table, path)
    return table


def _first_vote(header: Sequence[str]) -> int | None:
    """Where a header ends in `label1`, ..., `gold_label`, as GLUE's do, the place of the first of those."""
    *others, last = map(column_key, header or [""])
    votes = len(list(takewhile(_VOTE.fullmatch, reversed(others))))
    return len(others) - votes if votes and last == "goldlabel" else None


def _even_out(table: Table, path: Path) -> None:
    """Give every row the header's length."""
    width, first_vote, moved = len(table.header), _first_vote(table.header), 0
    for place, (line, cells) in enumerate(zip(table.lines, table.rows, strict=True)):
        if len(cells) == width:
            continue
        overflows = not is_blank(cells[width:])
        labels = () if first_vote is None else cells[first_vote:]
        # There a row has as many votes as were cast, and then its gold label.
        if len(labels) > 1 and (overflows or len(cells) < width) and all(is_label_word(str(each)) for each in labels):
            table.rows[place] = [*[*cells[:-1], *[""] * width][: width - 1], cells[-1]]
            moved += 1
        elif overflows:
            raise InputError(
                f"{path}, line {line}: has {len(cells)} cells where the first row has {width}. "
                "Remove the extra delimiter, or put quotes around the cell that holds it."
            )
        else:
            table.rows[place] = [*cells[:width], *[None] * (width - len(cells))]
            table.lacking = dict.fromkeys(range(len(cells), width), line) | table.lacking
    if moved:
        table.notes.append(
            f"In {counted(moved, 'row')} of {path.name} with more or fewer votes than the header, "
            f"the last cell is the {table.header[-1]}."
        )
