"""Which runs share a table: those that were tested on the same pairs and labels, from whatever file.

A run's own table id depends on its file's order and ids. So the tables of copies are joined here, each time that
runs are set side by side, and nothing stored changes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from attrs import evolve, frozen

from rteframe._base.errors import InputError
from rteframe._data.aligning import Alignment, Content
from rteframe._data.columns import Columns
from rteframe._data.decisions import Decisions, Findings
from rteframe._data.side import Side
from rteframe._data.splits import assign_folds
from rteframe._metrics.figures import baseline_figures, standard_figures
from rteframe._store.record import Record
from rteframe._store.result import Result

# Matching lists every pair, which a larger search is stored to avoid.
_MOST_PAIRS_IN_SEARCH = 5_000_000


@frozen(slots=False, eq=False)
class _RunOnCopy(Result):
    """A run as it would be on another file with the same content: in that file's table, order, ids and groups."""

    _run: Result
    _alignment: Alignment

    @property
    def original(self) -> Result:
        run = self._run.original
        if run.record.name == self.record.name:
            return run
        return evolve(run, record=evolve(run.record, name=self.record.name))

    @cached_property
    def decisions(self) -> Decisions:
        return self._alignment.decisions(self._run.decisions)

    @property
    def inputs(self) -> Sequence[str | Path]:
        return self._run.inputs

    def on(self, side: Side, ranked: bool = True) -> Decisions:
        return self._alignment.decisions(self._run.on(self._alignment.copy.side, ranked))

    def columns(self) -> Columns:
        of_pairs: Columns = {name: list(cells) for name, cells in self._alignment.copy.side.pair_columns.items()}
        return self._alignment.columns(self._run.columns() | of_pairs)

    def findings(self) -> Findings | None:
        findings = self._run.findings()
        return None if findings is None else self._alignment.by_position(findings)


def with_tables_joined(runs: Sequence[Result]) -> list[Result]:
    """The same runs, with those on copies of one test set moved into one table.

    That is the table whose file has the most groups and, of those, the one whose run comes first.
    """
    moves: dict[str, tuple[Record, Alignment]] = {}
    for copies in _copies(runs):
        target = max(copies, key=lambda run: len(run.record.groups))
        for run, content in copies.items():
            if run is not target:
                moves[run.record.table] = target.record, Alignment(content, copies[target])
    return [_moved(run, *moves[run.record.table]) if run.record.table in moves else run for run in runs]


def with_tables_joined_across(*lists: Sequence[Result]) -> list[list[Result]]:
    """The same for several lists of runs, which then agree on their tables."""
    joined = iter(with_tables_joined(list(chain(*lists))))
    return [list(islice(joined, len(runs))) for runs in lists]


def _copies(runs: Sequence[Result]) -> Iterator[dict[Result, Content]]:
    """Each set of tables that have the same content, as one run of each table with that content."""
    of_table: dict[str, Result] = {}
    for run in runs:
        # Imported predictions have no folds, so any other run speaks better for its table.
        first = of_table.setdefault(run.record.table, run)
        if first.record.cv and first.record.imported:
            of_table[run.record.table] = run
    by_counts = defaultdict(list)
    for run in of_table.values():
        if run.record.task == "pairs" or run.record.test.pairs <= _MOST_PAIRS_IN_SEARCH:
            by_counts[_counts(run.record)].append(run)
    for alike in by_counts.values():
        if len(alike) == 1:
            continue
        by_content: dict[int, dict[Result, Content]] = defaultdict(dict)
        for run in alike:
            content = _content(run)
            by_content[content.fingerprint][run] = content
        yield from by_content.values()


def _counts(record: Record) -> Hashable:
    """What two tables must agree on before their sentences are worth unpacking."""
    test = record.test
    sizes = test.pairs, test.positive, test.contradiction, test.unlabelled
    return record.task, record.classes, record.protocol, record.folds_leak, record.unit is None, sizes


def _content(run: Result) -> Content:
    side = run.decisions.side
    folds = run.folds()
    if folds is None and run.record.cv:
        with suppress(InputError):  # Predictions can be imported on too few pairs to make the folds.
            folds = assign_folds(side, run.record.cv, run.record.seed)
    return Content(side, folds)


def _moved(run: Result, target: Record, alignment: Alignment) -> Result:
    record = run.record
    decisions = alignment.decisions(run.on(alignment.copy.side))
    _, baselines = baseline_figures(decisions, record.majority)
    note = f"It was tested on {record.test.name}, a copy of these pairs with another order, ids or groups."
    moved = evolve(
        record,
        table=target.table,
        test=target.test,
        unit=target.unit,
        groups=standard_figures(decisions).by_group,
        group_sizes={name: evolve(size, baseline=baselines[name]) for name, size in target.group_sizes.items()},
        notes=[*record.notes, note],
    )
    return _RunOnCopy(moved, run, alignment)
