"""Ranking and comparing stored runs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from rteframe._analysis import run_filters, run_grouping
from rteframe._analysis.board import Board, rank_tables
from rteframe._analysis.options import OTHER_ORDERS, BoardOptions
from rteframe._analysis.public import made_public
from rteframe._analysis.trade_off import EXPENSES
from rteframe._api.jobs import job
from rteframe._api.pairing import pair_up
from rteframe._api.slicing import Breakdown, breakdown, slicing_of, with_slicings
from rteframe._api.tables import with_tables_joined, with_tables_joined_across
from rteframe._api.workspace import Context, Workspace, context_of
from rteframe._base.errors import InputError
from rteframe._base.inputs import note_inputs
from rteframe._base.messages import listing, warn
from rteframe._data.sources import Published, find_benchmark
from rteframe._metrics.standard import MAIN_METRIC
from rteframe._reports.board.leaderboard import Leaderboard
from rteframe._reports.runs.comparison import Comparison
from rteframe._reports.runs.run import Run
from rteframe._store import naming
from rteframe._store.result import Result
from rteframe._systems.system import several


@job
def leaderboard(
    runs: Iterable[Run] | None = None,
    *,
    name: str | Sequence[str] = (),
    data: str | Sequence[str] = (),
    baseline: str | Run | None = None,
    metric: Any = None,
    sort: Any = None,
    by: Breakdown | None = None,
    published: bool = False,
    history: bool = False,
    against: str | None = None,
    public: bool = False,
    workspace: Workspace | None = None,
) -> Leaderboard:
    """Rank the runs given, or else the stored ones. `name` and `data` are patterns that filter them.

    `metric` is a name, or a function, class or object. `by` is `group`, `data`, or columns to slice by.
    Of stored runs with one name, table, training set and seed, only the newest is shown unless `history` is set.
    Different systems that were given no name are all shown, under names that say how they differ.
    `against` is `time` or `cost`: the table then marks the systems that nothing beats on both, and `plot` draws that.
    With `public`, every format has figures only: no sentence, pair id or label, and no slice that betrays labels.
    """
    if against not in (None, *EXPENSES):
        raise InputError(f"--against takes {' or '.join(EXPENSES)}. To test against a run, use --baseline.")
    context = context_of(workspace)
    if runs is None:
        # A table keeps its id and title when a copy of its data joins it, so the oldest run goes first.
        every = with_tables_joined(context.store.runs()[::-1])[::-1]
    else:
        every = with_tables_joined(list(map(context.find, runs)))
    baselines = [] if baseline is None else find_baselines(baseline, every, context)
    if runs is None and not history:
        current = run_grouping.current([run.record for run in every])
        every = [run for run in reversed(every) if run.record.id in current]
    on_data = run_filters.on_data(every, several(data)) if data else every
    kept = run_filters.with_names(on_data, several(name), history) if name else on_data
    if every and not kept:
        _warn_that_nothing_matches(every)
    return board_of(
        kept,
        context,
        metric=metric,
        by=by,
        baselines=baselines,
        sort=sort,
        published_for=on_data if published else (),
        history=history,
        against=against,
        public=public,
    )


@job
def compare(
    first: str | Run,
    second: str | Run,
    *,
    metric: Any = None,
    top: int = 5,
    by: Breakdown | None = None,
    workspace: Workspace | None = None,
) -> Comparison:
    """What changes from the first run to the second, overall and in the slices of the columns `by`.

    `top` bounds the pairs that are displayed.
    """
    context = context_of(workspace)
    runs = pair_up(first, second, context)
    side = runs[0].decisions.side
    decisions = runs[0].decisions, runs[1].on(side)
    tested = context.metrics.find(MAIN_METRIC[side.task] if metric is None else metric)
    named = run_grouping.told_apart(runs, merge_seeds=False)
    shown = named[runs[0].record.id], named[runs[1].record.id]
    return Comparison(shown, decisions, tested, top, slicing_of(side, runs, breakdown(by), context))


def board_of(
    runs: Iterable[Result],
    context: Context,
    *,
    metric: Any = None,
    by: Breakdown | None = None,
    baselines: Sequence[Result] = (),
    sort: Any = None,
    published_for: Sequence[Result] = (),
    history: bool = False,
    against: str | None = None,
    public: bool = False,
    ablation: bool = False,
) -> Leaderboard:
    """The leaderboard of some runs. `published_for` are the runs that say which published figures a table gets."""
    options = BoardOptions(
        metric=None if metric is None else context.metrics.find(metric),
        sort=sort if sort is None or sort in OTHER_ORDERS else context.metrics.find(sort, OTHER_ORDERS),
        by=breakdown(by),
        against=against,
        has_baseline=bool(baselines),
        ablation=ablation,
        merge_seeds=not history,
        public=public,
    )
    runs, baselines, published_for = with_tables_joined_across(list(runs), baselines, published_for)
    rankings = rank_tables(runs, baselines, _published(published_for, context), options)
    rankings = with_slicings(rankings, options, context)
    if public:
        rankings = [made_public(ranking) for ranking in rankings]
    board = Board(options, rankings)
    for standing in board.standings:
        note_inputs(*standing.run.inputs)
    return Leaderboard(board, context.metrics)


def _published(runs: Sequence[Result], context: Context) -> dict[str, Sequence[Published]]:
    """By table, the published figures of the named dataset that one of its runs was tested on. They are all two-way."""
    found = {}
    for record in (run.record for run in runs):
        if record.table in found or record.classes != 2 or record.benchmark is None:
            continue
        if record.benchmark in context.registry.names("dataset"):
            found[record.table] = find_benchmark(record.benchmark, context.factory()).published
    return found


def find_baselines(given: str | Run, every: Sequence[Result], context: Context) -> list[Result]:
    """The run that is meant, and then the runs that stand for its system in the other tables."""
    named = [run for run in every if isinstance(given, str) and naming.answers_to(run.record, given)]
    # A row of several seeds is shown under its system's name, which none of its runs need have.
    named += [run for run in every if naming.system_name(run.record) == given]
    chosen = named[0] if named else context.find(given)
    same_system = [run for run in every if naming.stands_for(run.record, chosen.record)]
    same_name = [run for run in same_system if run.record.name == chosen.record.name]
    return [chosen, *same_name, *same_system]


def _warn_that_nothing_matches(runs: Sequence[Result]) -> None:
    data_names = sorted({run.record.test.name for run in runs})
    names = sorted({run.record.name for run in runs})
    warn(f"no run of the store matches. Its data: {listing(data_names)}. Its systems: {listing(names)}.")
