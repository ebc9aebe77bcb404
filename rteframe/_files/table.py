"""A table as readers get it, whatever format it came in."""

from collections.abc import Sequence
from typing import Any

from attrs import define, evolve, field

from rteframe._base.errors import InputError
from rteframe._files.cells import cell_text, is_nested, with_lists
from rteframe._files.columns import find_column, find_named_column
from rteframe._files.fields import field_names, field_of, one_for_each_item, splits_of
from rteframe._files.literals import looks_like_list, looks_like_object, parse_cell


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
    # Whether each row names its cells, as in JSON. A cell may then be left out without shifting the others.
    has_named_cells: bool = False
    # For each column that `add_field` made, the place of the column that holds the field, and the keys inside it.
    origins: dict[int, tuple[int, Sequence[str]]] = field(factory=dict)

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

    def where(self, row: int, place: int) -> str:
        """Names a cell, for a message."""
        return f"{self.unit} {self.lines[row]}, column {self.header[place]!r}"

    def column(self, place: int) -> list[str]:
        """A column's cells as text."""
        return [cell_text(row[place]) for row in self.rows]

    def documents(self, place: int) -> list[str | list[str]]:
        """As `column`, but a list stays a list, also where the file holds it as text."""
        return [list(map(cell_text, cell)) if _is_flat_list(cell) else cell_text(cell) for cell in self.values(place)]

    def values(self, place: int) -> list[Any]:
        """A column's cells as they are, except that lists which the file holds as text are parsed."""
        cells = [row[place] for row in self.rows]
        parsed = with_lists(cells)
        if parsed is None:
            return cells
        for line, cell in zip(self.lines, parsed, strict=True):
            if looks_like_list(cell):
                raise self._malformed(line, place, "lists")
        return parsed

    def fields(self, place: int) -> list[str]:
        """The names of the fields that a column's cells have."""
        return list(dict.fromkeys(name for row in self.rows for name in field_names(row[place])))

    def add_field(self, path: str) -> int | None:
        """Make a column of a nested field such as `meta.id`, and give its place; None where no row has it."""
        for column, keys in splits_of(path.split(".")):
            place = self.find(column) if keys else None
            if place is None:
                continue
            cells = list(map(parse_cell, self.values(place)))
            values = [field_of(cell, keys) for cell in cells]
            if all(value in (None, []) for value in values):
                continue
            for line, cell in zip(self.lines, cells, strict=True):
                if looks_like_object(cell):
                    raise self._malformed(line, place, "objects")
            outer, outer_keys = self.origin(place)
            self.origins = {**self.origins, len(self.header): (outer, [*outer_keys, *keys])}
            self.header = [*self.header, path]
            self.rows = [(*row, value) for row, value in zip(self.rows, values, strict=True)]
            return len(self.header) - 1
        return None

    def origin(self, place: int) -> tuple[int, Sequence[str]]:
        """The file's own column that holds a column's cells, and the keys that lead to them inside it."""
        return self.origins.get(place, (place, ()))

    def explode(self, place: int) -> "Table":
        """The file's own columns, with a row for each item of the lists that are in a column or on the way to it."""
        outer, keys = self.origin(place)
        width = len(self.header) - len(self.origins)
        rows: list[Sequence[Any]] = []
        lines = []
        for line, row, cell in zip(self.lines, self.rows, self.values(outer), strict=True):
            for copy in one_for_each_item(cell, keys):
                rows.append((*row[:outer], copy, *row[outer + 1 : width]))
                lines.append(line)
        return evolve(self, header=self.header[:width], rows=rows, lines=lines, origins={})

    def _malformed(self, line: int, place: int, kind: str) -> InputError:
        return InputError(
            f"{self.unit} {line}: column {self.header[place]!r} holds {kind}, and this one is malformed or "
            "cut short. Mend it, or save the table as JSON Lines or Parquet."
        )


def _is_flat_list(cell: Any) -> bool:
    return isinstance(cell, list | tuple) and not any(map(is_nested, cell))
