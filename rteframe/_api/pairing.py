"""Finding the two runs that a comparison means."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

import numpy as np

from rteframe._analysis.titles import table_title
from rteframe._api.workspace import Context
from rteframe._base.errors import InputError
from rteframe._base.messages import logger
from rteframe._data.aligning import align_decisions
from rteframe._data.decisions import Decisions
from rteframe._reports.runs.run import Run
from rteframe._store.naming import answers_to
from rteframe._store.result import Result


def _candidates(given: str | Run, context: Context) -> list[Result]:
    """The run meant; or for a name, its newest run in each table, the newest first."""
    newest = context.find(given)
    tables = {newest.record.table: newest}
    if isinstance(given, str) and answers_to(newest.record, given):
        for run in context.store.runs():
            if answers_to(run.record, given):
                tables.setdefault(run.record.table, run)
    return list(tables.values())


def _may_share_pairs(first: Result, second: Result) -> bool:
    """Whether runs of two tables could have the same pairs, labels and folds."""
    one = first.record
    other = second.record
    if (one.protocol, one.classes) != (other.protocol, other.classes):
        return False
    if (one.test.pairs, one.test.positive) != (other.test.pairs, other.test.positive):
        return False
    # With equal data, or with groups left out, another table means other folds.
    if one.test.hash == other.test.hash or one.cv == "group":
        return False
    return not _folds_differ(first, second)


def _folds_differ(first: Result, second: Result) -> bool:
    """As far as is known: imported predictions have no folds."""
    one = first.folds()
    other = second.folds()
    return one is not None and other is not None and not np.array_equal(one, other)


def on_one_side(first: Result, second: Result) -> tuple[Decisions, Decisions] | None:
    """Both runs' decisions on one side, the one with more groups; None unless pairs, labels and protocol agree."""
    if first.record.table == second.record.table:
        return first.decisions, second.on(first.decisions.side)
    if not _may_share_pairs(first, second):
        return None
    side = max(first.decisions.side, second.decisions.side, key=lambda each: len(each.groups))
    # Folds follow the order of the pairs, so only a held-out side may come in another order.
    reordered = first.record.cv is None
    before = align_decisions(side, first.decisions, reordered=reordered)
    after = align_decisions(side, second.decisions, reordered=reordered)
    return (before, after) if before and after else None


def pair_up(
    first: str | Run, second: str | Run, context: Context
) -> tuple[tuple[Result, Result], tuple[Decisions, Decisions]]:
    """The newest runs of two names if they can be compared, or else the only two of those names that can."""
    newest, *older = product(_candidates(first, context), _candidates(second, context))
    decisions = on_one_side(*newest)
    if decisions:
        return newest, decisions
    runs = _only_comparable(older)
    decisions = on_one_side(*runs) if runs else None
    if runs is None or decisions is None:
        raise InputError(
            "the runs were tested on different data, folds or units, so they cannot be compared: "
            f"{', '.join(map(_described, newest))}."
        )
    logger.info("the newest runs are on different data, so these are the two on %s.", table_title(runs[0].record))
    return runs, decisions


def _only_comparable(candidates: Sequence[tuple[Result, Result]]) -> tuple[Result, Result] | None:
    """The two runs that share a table, or else a side. Where several do, the user must choose."""
    comparable = [(one, other) for one, other in candidates if one.record.table == other.record.table]
    if not comparable:
        comparable = [runs for runs in candidates if on_one_side(*runs)]
    if len(comparable) > 1:
        choices = "".join(
            f"\n  {table_title(one.record)}: rteframe compare {one.record.id} {other.record.id}"
            for one, other in comparable
        )
        raise InputError(
            f"the newest runs of these names are on different data, and they share several tables:{choices}"
        )
    return comparable[0] if comparable else None


def _described(run: Result) -> str:
    return f"{run.record.name} on {table_title(run.record)} (table {run.record.table})"
