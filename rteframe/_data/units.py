"""Units: pairs that the user says are related, by naming a column in which they have one value."""

from collections.abc import Sequence

import numpy as np
from attrs import evolve

from rteframe._base.arrays import Ints
from rteframe._base.errors import InputError
from rteframe._base.messages import shorten, suggestion
from rteframe._data.layout import pick
from rteframe._data.side import Side
from rteframe._files.cells import cell_text
from rteframe._files.columns import find_named_column


def _column_names(side: Side) -> list[str]:
    """The columns that can give units: the table's own, the pairs' meta and questions, and the group."""
    header, _ = side.source_table
    names = [*map(str, header), *side.pair_columns]
    if side.layout.listing and len(side.groups) > 1:
        names.append("group")
    return names


def _find_column(side: Side, column: str) -> str | None:
    """The side's own name for a column, which may differ in case or punctuation."""
    names = list(dict.fromkeys(_column_names(side)))
    place = find_named_column(names, column)
    return None if place is None else names[place]


def _cells(side: Side, name: str) -> Sequence[str]:
    header, rows = side.source_table
    names = list(map(str, header))
    if name in names:
        place = names.index(name)
        return [cell_text(row[place]) if place < len(row) else "" for row in rows]
    if name in side.pair_columns:
        return side.pair_columns[name]
    return pick(side.groups, side.layout.groups_at(np.arange(len(side))))


def _values(side: Side, name: str) -> list[str]:
    try:
        return [cell.strip() for cell in _cells(side, name)]
    except InputError as error:
        raise InputError(f"--unit cannot use column {name!r} of {side.name}: {error}") from error


def _numbered(values: Sequence[str], hypotheses: Ints) -> Ints:
    """A number for each value, in order of appearance. A blank relates its hypothesis to no other."""
    numbers: dict[str | int, int] = {}
    keys = (value or hypothesis for value, hypothesis in zip(values, hypotheses.tolist(), strict=True))
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)


def has_units(side: Side, column: str) -> bool:
    """Whether the side has that column, with something in it."""
    name = _find_column(side, column)
    return name is not None and any(_values(side, name))


def unit_values(side: Side, column: str) -> list[str]:
    """Each pair's value in the column that `--unit` names."""
    name = _find_column(side, column)
    if name is None:
        names = _column_names(side)
        hint = suggestion(column, names) if names else "Units are read from a table's column, or a pair's meta."
        raise InputError(f"{side.name} has no column {shorten(column)!r} for --unit. {hint}")
    values = _values(side, name)
    if not any(values):
        raise InputError(f"column {name!r} of {side.name} is blank, so it gives no units. Name another with --unit.")
    return values


def with_units(side: Side, column: str | None) -> Side:
    """The side, with the units that a column gives."""
    if column is None:
        return side
    values = unit_values(side, column)
    name = _find_column(side, column)
    hypotheses = side.layout.hypothesis_at(np.arange(len(side)))
    unit_of_pair = _numbered(values, hypotheses)
    units = np.zeros(len(side.layout.hypotheses), dtype=np.int64)
    units[hypotheses] = unit_of_pair
    if (units[hypotheses] != unit_of_pair).any():
        raise InputError(
            f"in search, all the pairs of a hypothesis are in one unit, but column {name!r} of {side.name} gives "
            "some of them different values. Name another column with --unit."
        )
    return evolve(side, units=units, unit_column=name)
