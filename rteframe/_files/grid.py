"""Finding the header in rows of cells, below any title."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from attrs import define, field

from rteframe._base.errors import InputError
from rteframe._base.messages import counted, shorten

# A row's line in the file, and its cells.
Row: TypeAlias = tuple[int, Sequence[Any]]
HEADER_SEARCH_ROWS = 50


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

    def find(self, *names: str) -> int | None:
        """The place of the first of these names that heads a column, in any letter case and spacing."""
        keys = list(map(column_key, self.header))
        for name in names:
            if keys.count(column_key(name)) > 1:
                raise InputError(f"several columns are named {name!r}. Rename one, or give it by number.")
            if column_key(name) in keys:
                return keys.index(column_key(name))
        return None

    def column(self, place: int) -> list[str]:
        """A column's cells as text."""
        return [cell if type(cell := row[place]) is str else cell_text(cell) for row in self.rows]


def column_key(name: object) -> str:
    return "".join(filter(str.isalnum, str(name).casefold())) or str(name)


def cell_text(cell: Any) -> str:
    """A cell as a spreadsheet shows it. A list of sentences is joined."""
    if cell is None or (isinstance(cell, float) and cell != cell):
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, list | tuple) and not any(isinstance(item, list | tuple | dict) for item in cell):
        return " ".join(map(cell_text, cell))
    if isinstance(cell, list | tuple | dict):
        raise InputError("a cell holds nested data where text is expected. Name another column.")
    return str(cell)


def is_blank(cells: Iterable[Any]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in cells)


class Header(NamedTuple):
    """A candidate for the header. The greater one is the likelier."""

    known_names: int
    width: int
    place: int


def find_header(rows: Sequence[Row], names: Collection[str]) -> Header:
    """The first row with two of the names, else with one, else the first of the widest."""
    wanted = set(map(column_key, names))
    found = [
        Header(
            min(2, len(wanted.intersection(column_key(cell) for cell in cells if cell))),
            sum(not is_blank([cell]) for cell in cells),
            place,
        )
        for place, (_, cells) in enumerate(rows[:HEADER_SEARCH_ROWS])
    ]
    best = max(found, key=lambda header: header.known_names, default=Header(0, 0, 0))
    if best.known_names == 2 or not found:
        return best
    # One name may be a mere word in the data, so it counts only in the first row that could be a header.
    return next((header for header in found if header.width > 1), found[0])


def build_table(path: Path, rows: Sequence[Row], format: str, names: Collection[str], header: bool | None) -> Table:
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
    width = len(titles)
    table = Table(titles, [cells for _, cells in body], [line for line, _ in body], format, notes)
    for place, (line, cells) in enumerate(body):
        if len(cells) > width and not is_blank(cells[width:]):
            raise InputError(
                f"{path}, line {line}: has {len(cells)} cells where the first row has {width}. "
                "Put quotes around a cell that holds the delimiter."
            )
        if len(cells) != width:
            table.rows[place] = [*cells[:width], *[None] * (width - len(cells))]
    return table
