"""What `by` asks for, with the columns that the store has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from rteframe._api.workspace import Context
from rteframe._base.errors import InputError
from rteframe._data.columns import Columns
from rteframe._data.side import Side
from rteframe._metrics.slices import Slicing, slicing
from rteframe._store.record import Result
from rteframe._systems.system import several


# `group`, `data`, or columns to slice by.
Breakdown: TypeAlias = str | Sequence[str]


def breakdown(by: Breakdown | None) -> list[str]:
    return list(dict.fromkeys(map(str, several(by))))


def slicing_of(side: Side, runs: Sequence[Result], by: Sequence[str], context: Context) -> Slicing | None:
    """The slices of the side of some runs of one table. A column that they lack may come from another run of it."""

    def sources() -> Iterator[Columns]:
        yield from (run.columns() for run in sorted(runs, key=lambda run: run.record.created, reverse=True))
        yield from (run.columns() for run in context.store.runs() if run.record.table == runs[0].record.table)

    if "data" in by:
        raise InputError("--by data sets datasets side by side, so it is for `rteframe leaderboard`.")
    return slicing(side, by, sources) if by else None
