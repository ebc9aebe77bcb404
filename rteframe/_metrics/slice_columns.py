"""The columns that a test side can be sliced by: its file's own, and those that any pair has."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rteframe._base.arrays import Floats, Ints, compact, members
from rteframe._base.errors import InputError
from rteframe._base.messages import shorten, suggestion
from rteframe._data.classes import class_names
from rteframe._data.columns import Columns
from rteframe._data.side import Side
from rteframe._data.words import word_pattern
from rteframe._files.columns import column_key, find_named_column

MOST_SLICES = 200
# A column of more distinct numbers than this is cut at its quartiles. Ratings and months stay as they are.
_MOST_NUMBERS = 12
_BLANK = "(none)"


class SliceColumn(NamedTuple):
    """A column's cell for each of some pairs. Equal cells share a code."""

    codes: Ints
    # For each code, the cell's values: one, unless the column holds lists.
    values: Sequence[Sequence[str]]
    # What a reader needs to know of the column.
    note: str = ""


def slice_column(name: str, side: Side, positions: Ints, sources: Callable[[], Iterable[Columns]]) -> SliceColumn:
    """The column of this name, at some positions. One of the file's own comes before a derived one."""
    key = column_key(name)
    if key == "group":
        return _group(side, positions)
    # Whether each column that was passed over has its cells.
    is_kept: dict[str, bool] = {}
    for columns in _own_and_stored(side, sources):
        titles = list(columns)
        place = find_named_column(titles, name)
        cells = None if place is None else columns[titles[place]]
        if cells is not None:
            return _from_cells(cells, positions)
        is_kept |= {title: each is not None for title, each in columns.items()}
    if key in _DERIVED:
        return _DERIVED[key](side, positions)
    raise _no_such_column(name, side, is_kept)


def _own_and_stored(side: Side, sources: Callable[[], Iterable[Columns]]) -> Iterable[Mapping[str, Any]]:
    yield side.pair_columns
    yield from sources()


def _no_such_column(name: str, side: Side, is_kept: dict[str, bool]) -> InputError:
    if column_key(name) in map(column_key, is_kept):
        return InputError(
            f"column {name!r} of {side.name} holds sentences, long cells or nested data, so it was not kept."
        )
    hint = suggestion(name, {"group", *_DERIVED, *(title for title, kept in is_kept.items() if kept)})
    none_was_stored = is_kept.keys() <= side.pair_columns.keys()
    if none_was_stored and not hint.startswith("Did you"):
        hint += " For a table's own columns, run any system on it again."
    return InputError(f"{side.name} has no column {shorten(name)!r} to slice by. {hint}")


def _group(side: Side, positions: Ints) -> SliceColumn:
    order = sorted(range(len(side.groups)), key=side.groups.__getitem__)
    return SliceColumn(np.argsort(order)[side.layout.groups_at(positions)], [[side.groups[at]] for at in order])


def _label(side: Side, positions: Ints) -> SliceColumn:
    return SliceColumn(side.gold_class_at(positions), [[name] for name in class_names(side.classes)])


def _length(side: Side, positions: Ints) -> SliceColumn:
    layout = side.layout
    texts, _ = layout.locate(positions)
    sentences, sentence_of_pair = compact(layout.texts.sentence[texts])
    lengths = [len(word_pattern().findall(layout.table.raws[sentence])) for sentence in sentences.tolist()]
    column = _quartiles(np.array(lengths, dtype=float)[sentence_of_pair], "{:,.0f}".format)
    return column._replace(note="Length is the number of words in the text.")


def _overlap(side: Side, positions: Ints) -> SliceColumn:
    layout = side.layout
    texts, hypotheses = layout.locate(positions)
    words = [frozenset(word_pattern().findall(raw.casefold())) for raw in layout.table.raws]
    sentences = zip(layout.texts.sentence[texts], layout.hypotheses.sentence[hypotheses], strict=True)
    shares = (len(words[hypothesis] & words[text]) / (len(words[hypothesis]) or 1) for text, hypothesis in sentences)
    column = _quartiles(np.fromiter(shares, float, len(positions)).round(2), "{:.2f}".format)
    return column._replace(note="Overlap is the share of the hypothesis's words that the text has.")


_DERIVED = {"label": _label, "length": _length, "overlap": _overlap}


def _from_cells(cells: Sequence[Any], positions: Ints) -> SliceColumn:
    code_of_cell: dict[Any, int] = {}
    codes = np.array([code_of_cell.setdefault(_hashable(cells[at]), len(code_of_cell)) for at in positions.tolist()])
    values = [_values_in(cell) for cell in code_of_cell]
    if sum(each != [_BLANK] for each in values) > _MOST_NUMBERS:
        numbers = np.array([_number(each[0]) if len(each) == 1 else math.nan for each in values])
        no_number = np.isnan(numbers)
        if not no_number.all() and all(values[code] == [_BLANK] for code in np.flatnonzero(no_number)):
            return _quartiles(numbers[codes], "{:.7g}".format)
    order = sorted(range(len(values)), key=lambda code: _reading_order(values[code][0]))
    return SliceColumn(np.argsort(order)[codes], [values[code] for code in order])


def _hashable(cell: Any) -> Any:
    return tuple(cell) if isinstance(cell, list) else cell


def _values_in(cell: str | tuple[str, ...]) -> list[str]:
    """A cell's distinct values. In CSV a list is spelt as in JSON or Python."""
    items: Any = cell
    if isinstance(cell, str):
        items = [cell]
        if cell.startswith("[") and cell.endswith("]"):
            with suppress(ValueError, SyntaxError, TypeError):
                items = list(ast.literal_eval(cell))
    stripped = (str(item).strip() for item in items)
    return list(dict.fromkeys(value for value in stripped if value)) or [_BLANK]


def _number(value: str) -> float:
    """NaN for what is no finite number."""
    try:
        number = float(value)
    except ValueError:
        return math.nan
    return number if math.isfinite(number) else math.nan


def _reading_order(value: str) -> tuple[bool, float, str]:
    """Numbers by size, then words, then the blank."""
    number = _number(value)
    return value == _BLANK, math.inf if math.isnan(number) else number, value


def _quartiles(numbers: Floats, spell: Callable[[float], str]) -> SliceColumn:
    """Up to four ranges with about as many pairs each. Equal numbers are never parted."""
    known = ~np.isnan(numbers)
    edges = np.unique(np.quantile(numbers[known], [0.25, 0.5, 0.75], method="lower"))
    # Where a quarter or more have the highest number, they get a range of their own.
    edges = np.minimum(edges, np.nextafter(numbers[known].max(), -np.inf))
    present, codes = compact(np.where(known, np.searchsorted(edges, numbers), len(edges) + 1))
    ranges = [(numbers[rows].min(), numbers[rows].max()) for rows in members(codes, len(present))]
    if len({spell(low) for low, _ in ranges}) < len(ranges):
        # Rounded, two ranges would have one name.
        spell = partial(np.format_float_positional, trim="-")
    return SliceColumn(codes, [[_range_name(low, high, spell)] for low, high in ranges])


def _range_name(low: float, high: float, spell: Callable[[float], str]) -> str:
    if np.isnan(low):
        return _BLANK
    return spell(low) if spell(low) == spell(high) else f"{spell(low)}–{spell(high)}"
