"""Finding the two runs that a comparison means."""

from __future__ import annotations

from collections.abc import Sequence

from rteframe._analysis.titles import table_title
from rteframe._api.tables import with_tables_joined, with_tables_joined_across
from rteframe._api.workspace import Context
from rteframe._base.errors import InputError
from rteframe._base.messages import logger
from rteframe._reports.runs.run import Run
from rteframe._store.naming import answers_to
from rteframe._store.result import Result


def pair_up(first: str | Run, second: str | Run, context: Context) -> tuple[Result, Result]:
    """The newest runs of two names if they share a table, or else the only two of those names that do."""
    one, other = with_tables_joined([context.find(first), context.find(second)])
    if one.record.table == other.record.table:
        return one, other
    shared = _on_shared_tables(_runs_meant(first, context), _runs_meant(second, context))
    if not shared:
        raise InputError(
            "the runs were tested on different data, folds or units, so they cannot be compared: "
            f"{_described(one)}, {_described(other)}."
        )
    if len(shared) > 1:
        choices = "".join(
            f"\n  {table_title(one.record)}: rteframe compare {one.record.id} {other.record.id}"
            for one, other in shared
        )
        raise InputError(
            f"the newest runs of these names are on different data, and they share several tables:{choices}"
        )
    # Joined on their own, the two are shown on one of their own files.
    one, other = with_tables_joined([run.original for run in shared[0]])
    logger.info("the newest runs are on different data, so these are the two on %s.", table_title(one.record))
    return one, other


def _runs_meant(given: str | Run, context: Context) -> list[Result]:
    """The run meant; or for a name, all its runs, the newest first."""
    newest = context.find(given)
    if isinstance(given, str) and answers_to(newest.record, given):
        return [run for run in context.store.runs() if answers_to(run.record, given)]
    return [newest]


def _on_shared_tables(firsts: Sequence[Result], seconds: Sequence[Result]) -> list[tuple[Result, Result]]:
    """For each table that both lists have, the newest run of each."""
    first_of, second_of = map(_newest_by_table, with_tables_joined_across(firsts, seconds))
    return [(run, second_of[table]) for table, run in first_of.items() if table in second_of]


def _newest_by_table(runs: Sequence[Result]) -> dict[str, Result]:
    newest: dict[str, Result] = {}
    for run in runs:
        newest.setdefault(run.record.table, run)
    return newest


def _described(run: Result) -> str:
    return f"{run.record.name} on {table_title(run.record)} (table {run.record.table})"
