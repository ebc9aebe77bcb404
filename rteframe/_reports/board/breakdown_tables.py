"""A ranking's tested metric by group or by slice, as a table."""

from __future__ import annotations

from collections.abc import Sequence

from rteframe._analysis.breakdowns import rows_by_group, rows_by_slice
from rteframe._analysis.ranking import Ranking
from rteframe._analysis.rows import Row
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._reports.blocks import Cell, Sheet, interval, number
from rteframe._reports.board.columns import (
    DAGGER,
    Column,
    failed_columns,
    header_and_rows,
    marked_figures,
    marked_heading,
    plain_figures,
)
from rteframe._reports.board.notes import notes_on, runs_of
from rteframe._reports.board.ranking_table import title_with_size
from rteframe._reports.notes import slices_on_screen

_MOST_GROUPS_ACROSS = 6
_LONGEST_HEADING = 24


def groups_sheet(ranking: Ranking, has_room: bool = False) -> Sheet:
    """Groups go across the table where they are few, and down it where they are many.

    Systems then head the columns: by name if the table `has_room`, and otherwise by number.
    """
    metric = ranking.tested
    systems = len(ranking.rows)
    title = f"{title_with_size(ranking)}: {metric.name} by group"
    notes = notes_on([ranking], ranking.rows)
    names = [row.full_name for row in ranking.rows] + [f"{DAGGER} {row.name}" for row in ranking.published]
    groups = [
        Column(group, plain_figures(metric, rows[:systems], rows[systems:]))
        for group, rows in rows_by_group(ranking).items()
    ]
    overall = marked_figures(metric, ranking.rows, ranking.published)
    failed = failed_columns(ranking.rows)
    if len(groups) <= _MOST_GROUPS_ACROSS:
        columns = [Column("system", names), *groups, Column(marked_heading("all"), overall), *failed]
        return Sheet(title, *header_and_rows(columns), rule_above=systems, notes=notes, runs=runs_of([ranking]))

    if not has_room:
        names, key = _numbered(names)
        notes.insert(0, key)
    header, rows = header_and_rows([*groups, Column("all", overall), *failed])
    turned = list(zip(header, *rows, strict=True))
    return Sheet(title, ["group", *names], turned, rule_above=len(groups), notes=notes, runs=runs_of([ranking]))


def slices_sheet(ranking: Ranking, has_room: bool = False) -> Sheet | None:
    """None unless the table was sliced by something other than its groups.

    Systems head the columns: by name if the names are short or the table `has_room`, and otherwise by number.
    """
    slicing = ranking.slicing
    if slicing is None or ranking.options.by_group:
        return None
    metric = ranking.tested
    shown, slice_notes = slices_on_screen(slicing, metric)
    by_slice = rows_by_slice(ranking, slicing)
    lines = [_slice_line(name, len(slicing.positions[name]), by_slice[name], metric) for name in shown]
    lines.append(_slice_line("all", ranking.reference.record.test.pairs, ranking.rows, metric))
    for failed in failed_columns(ranking.rows):
        lines.append([failed.heading, "", *(cell for count in failed.cells for cell in (count, ""))])

    notes = [*slice_notes, f"Intervals are over {ranking.units.split()[-1]}.", *notes_on([ranking], ranking.rows)]
    names = [row.full_name for row in ranking.rows]
    if not has_room and max(map(len, names)) > _LONGEST_HEADING:
        names, key = _numbered(names)
        notes.insert(0, key)
    header = [slicing.name, "pairs"]
    for name in names:
        header += [marked_heading(name), "95%"]
    title = f"{title_with_size(ranking)}: {metric.name} by {slicing.name}"
    intervals = range(3, len(header), 2)
    return Sheet(title, header, lines, rule_above=len(shown), notes=notes, joined=intervals, runs=runs_of([ranking]))


def _slice_line(name: str, pairs: int, rows: Sequence[Row], metric: BoundMetric) -> list[Cell]:
    line: list[Cell] = [name, number(pairs)]
    for row, figure in zip(rows, marked_figures(metric, rows, align=False), strict=True):
        line += [figure, interval(row.interval)]
    return line


def _numbered(names: Sequence[str]) -> tuple[list[str], str]:
    """Numbers to stand for the names, and the key to them."""
    numbers = [f"({place})" for place in range(1, len(names) + 1)]
    key = ", ".join(f"{each} {name}" for each, name in zip(numbers, names, strict=True))
    return numbers, f"{key}."
