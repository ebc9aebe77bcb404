"""Cutting a test side into slices: by its file's columns, or by what any pair has."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from attrs import frozen

from rteframe._base.arrays import Floats, Ints, compact, members
from rteframe._base.errors import InputError
from rteframe._base.limits import PAIRS_WITHOUT_RETRIEVER
from rteframe._base.messages import counted, shorten, suggestion
from rteframe._data.building import CLASSES
from rteframe._data.columns import Columns
from rteframe._data.decisions import Decisions
from rteframe._data.side import Side
from rteframe._data.words import word_pattern
from rteframe._files.header import column_key
from rteframe._metrics.answers import Answers, gold_classes, labelled_positions
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._metrics.metrics import Metrics, values
from rteframe._metrics.released import RELEASED

CROSS = " × "
_BLANK = "(none)"
# Beyond this many slices only a few of the largest are kept apart, and numbers are cut at their quartiles.
_MOST_SLICES, _LARGEST = 200, 10


class _Cut(NamedTuple):
    """Each pair has a code, and each code some values: one, unless the column holds lists."""

    codes: Ints
    values: Sequence[Sequence[str]]


@frozen(eq=False)
class Slicing:
    name: str
    # Those of each slice's labelled pairs, sorted.
    positions: dict[str, Ints]
    notes: Sequence[str]
    # The slices whose pairs all have one label.
    uniform: frozenset[str]

    def cut(self, decisions: Decisions) -> Iterator[tuple[str, Answers]]:
        every = labelled_positions(decisions.side)
        answers = Answers.at(decisions, every)
        return ((value, answers[np.searchsorted(every, positions)]) for value, positions in self.positions.items())

    def figures(
        self, decisions: Decisions, measure: BoundMetric, metrics: Metrics | None = None
    ) -> dict[str, dict[str, Any]]:
        """Each slice's size, and the value and interval of `measure`; with `metrics`, every other that applies too."""
        applies = not measure.obstacle(decisions)
        measures = [measure] * applies
        if metrics:
            measures = [each for each in RELEASED.values() if not each.obstacle(decisions)]
            measures += metrics.applying(decisions, [measure])

        def described(answers: Answers) -> dict[str, Any]:
            figures = dict.fromkeys(RELEASED if metrics else ()) | values(measures, lambda _: answers)
            estimate = measure.estimate(answers) if applies else None
            interval = estimate.interval if estimate and estimate.value is not None else None
            return {"pairs": answers.pairs, **figures, "interval": interval and list(interval)}

        return {value: described(answers) for value, answers in self.cut(decisions)}


def _quartiles(numbers: Floats, spell: Callable[[float], str]) -> _Cut:
    """Up to four ranges with about as many pairs each. Equal numbers are never parted."""
    known = ~np.isnan(numbers)
    edges = np.unique(np.quantile(numbers[known], [0.25, 0.5, 0.75], method="lower"))
    # Where a quarter or more have the highest number, they get a range of their own.
    edges = np.minimum(edges, np.nextafter(numbers[known].max(), -np.inf))
    codes = compact(np.where(known, np.searchsorted(edges, numbers), len(edges) + 1))[1]
    ranges = [(numbers[rows].min(), numbers[rows].max()) for rows in members(codes, codes.max() + 1)]
    if len({spell(low) for low, _ in ranges}) < len(ranges):
        spell = partial(np.format_float_positional, trim="-")
    names = ("–".join(dict.fromkeys(map(spell, ends))) if not np.isnan(ends[0]) else _BLANK for ends in ranges)
    return _Cut(codes, [[name] for name in names])


def _label(side: Side, positions: Ints) -> _Cut:
    names = CLASSES if side.classes == 3 else (CLASSES[0], "not entailment")
    return _Cut(gold_classes(side, positions), [[name] for name in names])


def _length(side: Side, positions: Ints) -> _Cut:
    layout = side.layout
    rows, places = compact(layout.texts.sentence[layout.locate(positions)[0]])
    words = np.array([len(word_pattern().findall(layout.table.raws[row])) for row in rows.tolist()], dtype=float)
    return _quartiles(words[places], "{:,.0f}".format)


def _overlap(side: Side, positions: Ints) -> _Cut:
    layout, (texts, hypotheses) = side.layout, side.layout.locate(positions)
    words = [frozenset(word_pattern().findall(raw.casefold())) for raw in layout.table.raws]
    rows = zip(layout.texts.sentence[texts], layout.hypotheses.sentence[hypotheses], strict=True)
    shares = (len(words[hypothesis] & words[text]) / (len(words[hypothesis]) or 1) for text, hypothesis in rows)
    return _quartiles(np.fromiter(shares, float, len(positions)).round(2), "{:.2f}".format)


_DERIVED = {
    "label": (_label, ""),
    "length": (_length, "Length is the number of words in the text."),
    "overlap": (_overlap, "Overlap is the share of the hypothesis's words that the text has."),
}


def _number(value: str) -> float:
    with suppress(ValueError):
        return number if math.isfinite(number := float(value)) else math.nan
    return math.nan


def _items(cell: str | tuple[str, ...]) -> list[str]:
    """A cell's values. In CSV a list is spelt as in JSON or Python."""
    items: Any = cell
    if isinstance(cell, str):
        items = [cell]
        if cell.startswith("[") and cell.endswith("]"):
            with suppress(ValueError, SyntaxError, TypeError):
                items = list(ast.literal_eval(cell))
    return list(dict.fromkeys(filter(None, (str(item).strip() for item in items)))) or [_BLANK]


def _column(cells: Sequence[Any], positions: Ints) -> _Cut:
    numbering: dict[Any, int] = {}
    own = (tuple(cell) if isinstance(cell := cells[at], list) else cell for at in positions.tolist())
    codes = np.array([numbering.setdefault(cell, len(numbering)) for cell in own])
    found = list(map(_items, numbering))
    if len(found) > _MOST_SLICES:
        numbers = np.array([_number(each[0]) if len(each) == 1 else math.nan for each in found])
        if all(found[at] == [_BLANK] for at in np.flatnonzero(np.isnan(numbers))) and not np.isnan(numbers).all():
            return _quartiles(numbers[codes], "{:.7g}".format)
    order = sorted(range(len(found)), key=lambda at: _reading_order(found[at][0]))
    return _Cut(np.argsort(order)[codes], [found[at] for at in order])


def _reading_order(value: str) -> tuple[bool, float, str]:
    number = _number(value)
    return value == _BLANK, math.inf if math.isnan(number) else number, value


def _cut_by(name: str, side: Side, positions: Ints, sources: Callable[[], Iterable[Columns]]) -> tuple[_Cut, str]:
    """A column of the file's own comes before a derived one of its name."""
    key, met = column_key(name), {}
    if key == "group":
        order = sorted(range(len(side.groups)), key=side.groups.__getitem__)
        return _Cut(np.argsort(order)[side.layout.groups_at(positions)], [[side.groups[at]] for at in order]), ""
    for columns in (each for source in ([side.meta], sources()) for each in source):
        for title, cells in sorted(columns.items(), key=lambda item: item[0] != name):
            if column_key(title) == key and cells is not None:
                return _column(cells, positions), ""
            met[title] = cells is not None
    if key in _DERIVED:
        return _DERIVED[key][0](side, positions), _DERIVED[key][1]
    if key in map(column_key, met):
        raise InputError(
            f"column {name!r} of {side.name} holds sentences, long cells or nested data, so it was not kept."
        )
    hint = suggestion(name, {"group", *_DERIVED, *(title for title, kept in met.items() if kept)})
    if met.keys() <= side.meta.keys() and not hint.startswith("Did you"):
        hint += " For a table's own columns, run any system on it again."
    raise InputError(f"{side.name} has no column {shorten(name)!r} to slice by. {hint}")


def slicing(side: Side, by: Sequence[str], sources: Callable[[], Iterable[Columns]]) -> Slicing:
    """The slices of some columns, crossed. `sources` gives the stored columns of the runs on this side."""
    if len(side) > PAIRS_WITHOUT_RETRIEVER:
        raise InputError(f"{side.name} has {len(side):,} pairs, and at most {PAIRS_WITHOUT_RETRIEVER:,} can be sliced.")
    every = labelled_positions(side)
    cuts, said = zip(*(_cut_by(name, side, every, sources) for name in by), strict=True)
    notes, codes = list(filter(None, said)), np.zeros(len(every), dtype=np.int64)
    for cut in cuts:
        codes = compact(codes.astype(np.int64) * len(cut.values) + cut.codes)[1]
    pieces: dict[str, list[Ints]] = {}
    for rows in members(codes, codes.max() + 1):
        for crossed in product(*(cut.values[cut.codes[rows[0]]] for cut in cuts)):
            pieces.setdefault(CROSS.join(crossed), []).append(every[rows])
    if any(len(each) > 1 for cut in cuts for each in cut.values):
        notes.append("A pair with several values counts under each.")
    if (count := len(pieces)) > _MOST_SLICES:
        by_size = sorted(pieces, key=lambda value: -sum(map(len, pieces[value])))
        rest = [piece for value in by_size[_LARGEST:] for piece in pieces[value]]
        pieces = {value: pieces[value] for value in by_size[:_LARGEST]}
        pieces[f"({counted(count - _LARGEST, 'other')})"] = rest
        notes.append(f"There are {count:,} slices, so all but the {_LARGEST} largest are taken together.")
    positions = {value: np.unique(np.concatenate(each)) for value, each in pieces.items()}
    uniform = frozenset(value for value, own in positions.items() if not np.ptp(gold_classes(side, own)))
    return Slicing(CROSS.join(by), positions, notes, uniform)
