"""What `by` asks for, with the columns that the store has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from attrs import evolve

from rteframe._analysis.options import BoardOptions
from rteframe._analysis.ranking import Ranking
from rteframe._api.workspace import Context
from rteframe._base.errors import InputError
from rteframe._base.messages import warn
from rteframe._data.columns import Columns
from rteframe._data.side import Side
from rteframe._metrics.slices import Slicing, slicing
from rteframe._store.result import Result
from rteframe._systems.system import several

# `group`, `data`, or columns to slice by.
Breakdown: TypeAlias = str | Sequence[str]


def breakdown(by: Breakdown | None) -> list[str]:
    """The names in `by`, each once."""
    return list(dict.fromkeys(map(str, several(by))))


def slicing_of(side: Side, runs: Sequence[Result], by: Sequence[str], context: Context) -> Slicing | None:
    """The slices of the side of some runs of one table. A column that they lack may come from another run of it."""

    def stored_columns() -> Iterator[Columns]:
        for run in sorted(runs, key=lambda run: run.record.created, reverse=True):
            yield run.columns()
        for run in context.store.runs():
            if run.record.table == runs[0].record.table:
                yield run.columns()

    if "data" in by:
        raise InputError("--by data sets datasets side by side, so it is for `rteframe leaderboard`.")
    return slicing(side, by, stored_columns) if by else None


def with_slicings(rankings: Sequence[Ranking], options: BoardOptions, context: Context) -> list[Ranking]:
    """The rankings, each with its slices. It is enough that one table has the columns."""
    sliced = []
    errors = []
    for ranking in rankings:
        runs = [standing.run for standing in ranking.standings]
        try:
            sliced.append(evolve(ranking, slicing=slicing_of(ranking.side, runs, options.slice_columns, context)))
        except InputError as error:
            sliced.append(ranking)
            errors.append(error)
    if options.by_group:
        # Groups have their own table, which needs no slices.
        return sliced
    if errors and len(errors) == len(rankings):
        raise errors[0]
    for each in errors:
        warn(f"{each} It is shown whole.")
    return sliced
