"""A board's main table: a line for each row, with its rank, figures and expenses."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from rteframe._analysis.ranking import Ranking
from rteframe._analysis.rows import Row
from rteframe._analysis.trade_off import NEGLIGIBLE
from rteframe._base.messages import counted
from rteframe._reports.blocks import Aside, Sheet, duration, interval, money, number
from rteframe._reports.board.columns import (
    DAGGER,
    DIFFERENCES_NOTE,
    Column,
    difference_columns,
    failed_columns,
    header_and_rows,
    marked_figures,
    marked_heading,
    plain_figures,
)
from rteframe._reports.board.notes import notes_on, runs_of
from rteframe._reports.runs.run_tables import THREE_WAY
from rteframe._store import naming

_UNBEATEN = {True: "yes", False: "", None: "-"}


def title_with_size(ranking: Ranking) -> str:
    title = f"{ranking.title} ({counted(ranking.reference.record.test.pairs, 'pair')})"
    return f"Ablation on {title}" if ranking.options.ablation else title


def all_rows(ranking: Ranking) -> list[Row]:
    """In the order of the table's lines."""
    return [*ranking.rows, *ranking.majorities, *ranking.published]


def ranking_sheet(ranking: Ranking, interval_columns: Sequence[Column] | None = None) -> Sheet:
    """`interval_columns` take the place of the plain column of intervals."""
    if interval_columns is None:
        interval_columns = [Column("95%", [interval(row.interval) for row in all_rows(ranking)])]
    return _sheet(ranking, _naming_columns(ranking), interval_columns)


def ablation_sheet(ranking: Ranking) -> Sheet:
    """The whole system comes first, and each other row is named by what it lacks. Only differences have intervals."""
    whole = next(row for row in ranking.rows if ranking.reference.record.id in _ids(row))
    ranking = evolve(ranking, rows=[whole, *(row for row in ranking.rows if row is not whole)])
    prefix = f"{naming.system_name(whole.record)} "
    names = [row.name.removeprefix(prefix) for row in all_rows(ranking)]
    return evolve(_sheet(ranking, [Column("system", names)], []), prose=(0,))


def _ids(row: Row) -> set[str]:
    return {standing.record.id for standing in row.standings}


def _sheet(ranking: Ranking, naming_columns: Sequence[Column], interval_columns: Sequence[Column]) -> Sheet:
    tested, *others = ranking.metrics
    below = [*ranking.majorities, *ranking.published]
    columns = [
        *naming_columns,
        Column(marked_heading(tested.title(ranking.task)), marked_figures(tested, ranking.rows, below)),
        *interval_columns,
        *(difference_columns(ranking.rows) if ranking.options.ablation else []),
        *failed_columns(ranking.rows),
        *(Column(metric.title(ranking.task), plain_figures(metric, ranking.rows, below)) for metric in others),
    ]
    time_column = len(columns)
    columns += _expense_columns(ranking)
    wants_time = "time" in (ranking.options.against, ranking.order)
    return Sheet(
        title_with_size(ranking),
        *header_and_rows(columns),
        prose=range(1, len(naming_columns)),
        rule_above=len(ranking.rows),
        notes=_notes(ranking),
        runs=runs_of([ranking]),
        aside_columns=[] if wants_time else [time_column],
    )


def _naming_columns(ranking: Ranking) -> list[Column]:
    heading = "#" if ranking.ranked_by.key == ranking.tested.key else f"# by {ranking.ranked_by.title(ranking.task)}"
    columns = [
        Column(heading, [_rank(row) for row in all_rows(ranking)]),
        Column("system", [row.name for row in all_rows(ranking)]),
    ]
    if any(row.training for row in ranking.rows):
        columns.append(Column("trained on", [row.training or "-" for row in ranking.rows]))
    return columns


def _rank(row: Row) -> str:
    if row.published:
        return DAGGER
    return "" if row.rank is None else str(row.rank)


def _expense_columns(ranking: Ranking) -> list[Column]:
    """Time, and whichever of the others some row has or the board is set against."""
    rows = all_rows(ranking)
    against = ranking.options.against
    columns = [Column("time", [_time(row) for row in rows])]
    if any(row.tokens for row in rows):
        columns.append(Column("tokens", ["-" if row.tokens is None else number(round(row.tokens)) for row in rows]))
    costs = [row.expenses.get("cost") for row in rows]
    if any(costs) or against == "cost":
        columns.append(Column("cost", [money(cost) for cost in costs]))
    if against:
        columns.append(Column("unbeaten", [_UNBEATEN[row.unbeaten[against]] for row in ranking.rows]))
    return columns


def _time(row: Row) -> str:
    seconds = row.expenses.get("time")
    if seconds is None and row.standings and row.record.seconds is not None:
        # It ran here, but on cached scores that were never timed.
        return "cache"
    return duration(seconds)


def _notes(ranking: Ranking) -> list[str]:
    notes = _order_notes(ranking)
    if len(ranking.rows) < len(ranking.standings):
        notes.append(f"Intervals are over {ranking.units}, averaged over seeds.")
    else:
        notes.append(f"Intervals are over {ranking.units}.")
    if ranking.options.ablation:
        notes.append(DIFFERENCES_NOTE)
    notes += notes_on([ranking], ranking.rows)
    if ranking.options.against:
        notes.append(_unbeaten_note(ranking.tested.name, ranking.options.against))
    if ranking.side.classes == 3:
        notes.append(THREE_WAY)
    return notes


def _order_notes(ranking: Ranking) -> list[str]:
    """Where the order, the ranks and the test do not all follow one metric, which follows what."""
    tested = ranking.tested.name
    by = ranking.ranked_by.name
    if by != tested:
        note = f"Order and ranks follow {by}; the interval and the test follow {tested}."
        return [note, Aside(f"--metric {by} changes all.")]
    if ranking.order != ranking.tested.key:
        return [f"The order follows {ranking.order}; ranks, the interval and the test follow {tested}."]
    return []


def _unbeaten_note(metric: str, expense: str) -> str:
    note = f"Unbeaten: no system is as good in both {metric} and {expense}, and better in one."
    if expense == "cost":
        return f"{note} A system that reports no usage counts as free."
    return f"{note} Times under {NEGLIGIBLE['time']}s count as equal."
