"""Finding the two runs that a comparison means."""

from __future__ import annotations

from itertools import product

import numpy as np

from rteframe._api.workspace import Context
from rteframe._base.errors import InputError
from rteframe._base.messages import logger
from rteframe._data.aligning import moved_to
from rteframe._data.decisions import Decisions
from rteframe._reports.runs.run import Run
from rteframe._reports.runs.run_tables import table_title
from rteframe._store.naming import answers_to
from rteframe._store.record import Result


def _candidates(given: str | Run, context: Context) -> list[Result]:
    """The run meant; or for a name, its newest run in each table, the newest first."""
    newest = context.find(given)
    tables = {newest.record.table: newest}
    if isinstance(given, str) and answers_to(newest.record, given):
        for run in context.store.runs():
            if answers_to(run.record, given):
                tables.setdefault(run.record.table, run)
    return list(tables.values())


def _folds_differ(first: Result, second: Result) -> bool:
    """As far as is known: the runs of earlier releases did not keep their folds."""
    one, other = first.folds(), second.folds()
    return one is not None and other is not None and not np.array_equal(one, other)


def on_one_side(first: Result, second: Result) -> tuple[Decisions, Decisions] | None:
    """Both runs' decisions on one side, the one with more groups; None unless pairs, labels and protocol agree."""
    one, other = first.record, second.record
    if one.table == other.table:
        return first.decisions, second.on(first.decisions.side)
    facts = [(each.protocol, each.classes, each.test["pairs"], each.test["positive"]) for each in (one, other)]
    # With equal data, or with groups left out, another table means other folds.
    if facts[0] != facts[1] or one.test["hash"] == other.test["hash"] or one.protocol == "cv:group":
        return None
    if one.protocol != "test" and _folds_differ(first, second):
        return None
    side = max(first.decisions.side, second.decisions.side, key=lambda each: len(each.groups))
    before, after = (moved_to(side, run.decisions, reordered=one.protocol == "test") for run in (first, second))
    return (before, after) if before and after else None


def _described(run: Result) -> str:
    return f"{run.record.name} on {table_title(run.record)} (table {run.record.table})"


def pair_up(
    first: str | Run, second: str | Run, context: Context
) -> tuple[tuple[Result, Result], tuple[Decisions, Decisions]]:
    """The newest runs of two names if they can be compared, or else the only two of those names that can."""
    newest, *older = product(_candidates(first, context), _candidates(second, context))
    if decisions := on_one_side(*newest):
        return newest, decisions
    shared = [(a, b) for a, b in older if a.record.table == b.record.table]
    shared = shared or [runs for runs in older if on_one_side(*runs)]
    if len(shared) > 1:
        choices = "".join(
            f"\n  {table_title(a.record)}: rteframe compare {a.record.id} {b.record.id}" for a, b in shared
        )
        raise InputError(
            f"the newest runs of these names are on different data, and they share several tables:{choices}"
        )
    if not shared or not (decisions := on_one_side(*shared[0])):
        raise InputError(
            "the runs were tested on different data, folds or units, so they cannot be compared: "
            f"{', '.join(map(_described, newest))}."
        )
    logger.info("the newest runs are on different data, so these are the two on %s.", table_title(shared[0][0].record))
    return shared[0], decisions
