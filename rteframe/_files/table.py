"""A table as readers get it, whatever format it came in."""

from collections.abc import Sequence
from typing import Any

from attrs import define, field

from rteframe._base.errors import InputError
from rteframe._files.cells import cell_text, field_of, is_nested, looks_like_list, with_lists
from rteframe._files.columns import find_column, find_named_column


@define
class Table:
    """A header, rows of that length, and the line of each row. A column's `place` is its index in the header."""

    header: list[str]
    rows: list[Sequence[Any]]
    lines: list[int]
    format: str
    notes: list[str] = field(factory=list)
    # For a column of integers, the name of each class, where the file stores them.
    class_names: dict[str, list[str]] = field(factory=dict)
    # What `lines` count: "record" where the format has no lines.
    unit: str = "line"
    # For each column that some row has no cell for, not even an empty one, the first such row's line.
    lacking: dict[int, int] = field(factory=dict)

    def find(self, *names: str) -> int | None:
        """The place of the first of these names that heads a column, in any letter case and spacing."""
        return find_column(self.header, *names)

    def find_named(self, name: str, *, number_first: bool = False) -> int | None:
        """The place of the column that a user gave: by its name, as a nested field, or by its number from 1.

        Where a header is made of numbers, `2` means the column of that name, or with `number_first` the second.
        """
        is_number = name.isdecimal() and 0 < int(name) <= len(self.header)
        if is_number and (number_first or name not in self.header):
            return int(name) - 1
        place = find_named_column(self.header, name)
        return self.add_field(name) if place is None else place

    def column(self, place: int) -> list[str]:
        """A column's cells as text."""
        return [cell_text(row[place]) for row in self.rows]

    def documents(self, place: int) -> list[str | list[str]]:
        """As `column`, but a list stays a list, also where the file holds it as text."""
        cells = self._parsed_cells(place)
        return [list(map(cell_text, cell)) if _is_flat_list(cell) else cell_text(cell) for cell in cells]

    def add_field(self, path: str) -> int | None:
        """Make a column of a nested field such as `meta.id`, and give its place; None where no row has it."""
        column, *keys = path.split(".")
        place = self.find(column) if keys else None
        if place is None:
            return None
        values = [field_of(cell, keys) for cell in self._parsed_cells(place)]
        if all(value in (None, []) for value in values):
            return None
        self.header = [*self.header, path]
        self.rows = [(*row, value) for row, value in zip(self.rows, values, strict=True)]
        return len(self.header) - 1

    def _parsed_cells(self, place: int) -> list[Any]:
        cells = [row[place] for row in self.rows]
        parsed = with_lists(cells)
        if parsed is None:
            return cells
        for line, cell in zip(self.lines, parsed, strict=True):
            if looks_like_list(cell):
                raise InputError(
                    f"{self.unit} {line}: column {self.header[place]!r} holds lists, and this one is malformed or "
                    "cut short. Mend it, or save the table as JSON Lines or Parquet."
                )
        return parsed


def _is_flat_list(cell: Any) -> bool:
    return isinstance(cell, list | tuple) and not any(map(is_nested, cell))
