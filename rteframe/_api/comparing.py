"""Ranking and comparing stored runs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from attrs import evolve

from rteframe._analysis import run_grouping
from rteframe._analysis.public import made_public
from rteframe._analysis.ranking import Ranking, rank
from rteframe._analysis.trade_off import EXPENSES
from rteframe._api.pairing import pair_up
from rteframe._api.slicing import breakdown, slicing_of
from rteframe._api.workspace import Context, Workspace, context_of
from rteframe._base.errors import InputError
from rteframe._base.messages import listing, warn
from rteframe._data.sources import Published, find_benchmark
from rteframe._metrics.measure import BoundMetric
from rteframe._metrics.released import MAIN_METRIC, RELEASED
from rteframe._metrics.slices import Slicing
from rteframe._reports.board.leaderboard import Breakdown, Leaderboard
from rteframe._reports.runs.comparison import Comparison
from rteframe._reports.runs.run import Run
from rteframe._store import naming
from rteframe._store.record import Result
from rteframe._systems.system import several

_OTHER_ORDERS = ("time", "name")


class _Table(NamedTuple):
    runs: list[Result]
    baseline: Result | None


def _matches(text: str, patterns: Sequence[str]) -> bool:
    return any(text == pattern or fnmatchcase(text, pattern) for pattern in patterns)


def _on_data(run: Result, patterns: Sequence[str]) -> bool:
    name: str = run.record.test["name"]
    forms = [name, name.rpartition(" ")[0], *name.split("/"), run.record.table]
    return any(_matches(form, patterns) for form in forms) or any(p.endswith(f"/{name}") for p in patterns)


def _published(runs: Sequence[Result], context: Context) -> Sequence[Published]:
    # Published figures are two-way.
    named = (run.record.benchmark for run in runs if run.record.classes == 2)
    name = next((each for each in named if each in context.registry.names("dataset")), None)
    return find_benchmark(name, context.factory()).published if name else ()


def _tables(runs: Iterable[Result], baselines: Sequence[Result], merge_seeds: bool, public: bool) -> list[_Table]:
    """Each table's runs, with the first of `baselines` that is in it."""
    shown = list(runs)
    baseline_ids: dict[str, str] = {}
    tables = dict.fromkeys(run.record.table for run in shown)
    for baseline in baselines:
        if baseline.record.table in tables and baseline.record.table not in baseline_ids:
            baseline_ids[baseline.record.table] = baseline.record.id
            shown.append(baseline)
    named = run_grouping.told_apart(shown, merge_seeds, public)
    return [
        _Table([run for run in named.values() if run.record.table == table], named.get(baseline_ids.get(table, "")))
        for table in tables
    ]


def _rank_tables(
    tables: Sequence[_Table], context: Context, metric: Any, sort: Any, has_baseline: bool, merge_seeds: bool
) -> list[Ranking]:
    """A ranking for each table, against its baseline, or else its best."""
    tested = None if metric is None else context.metrics.find(metric)
    order = sort if sort is None or sort in _OTHER_ORDERS else context.metrics.find(sort, _OTHER_ORDERS)
    rankings = []
    for own, baseline in tables:
        rankings.append(rank(own, tested or RELEASED[MAIN_METRIC[own[0].record.task]], order, baseline, merge_seeds))
    standings = [standing for ranking in rankings for standing in ranking.standings]
    # Sorting by a recorded metric that no run has only leaves the order open.
    for asked in (tested, order if isinstance(order, BoundMetric) and order.key not in RELEASED else None):
        if asked and standings and all(asked.name in standing.obstacles for standing in standings):
            first = standings[0]
            raise InputError(f"{asked.name} does not apply to {first.run.record.name}: {first.obstacles[asked.name]}.")
    if has_baseline:
        rankings = [each.without_baseline() if each.against_best else each for each in rankings]
    return sorted(rankings, key=lambda ranking: (ranking.title, ranking.reference.record.table))


def _slicings(rankings: Sequence[Ranking], by: Sequence[str], context: Context) -> dict[str, Slicing]:
    """By table. It is enough that one table has the columns."""
    found, errors = {}, []
    for ranking in rankings:
        try:
            if slicing := slicing_of(ranking.side, [each.run for each in ranking.standings], by, context):
                found[ranking.reference.record.table] = slicing
        except InputError as error:
            errors.append(error)
    # Groups have their own table, which needs no slices.
    for each in errors if by != ["group"] else ():
        if not found:
            raise each
        warn(f"{each} It is shown whole.")
    return found


def board_of(
    runs: Iterable[Result],
    context: Context,
    *,
    metric: Any = None,
    by: Breakdown | None = None,
    baselines: Sequence[Result] = (),
    sort: Any = None,
    published_for: Sequence[Result] = (),
    merge_seeds: bool = True,
    against: str | None = None,
    public: bool = False,
) -> Leaderboard:
    """`published_for` are the runs that say which dataset's published figures a table gets."""
    tables = _tables(runs, baselines, merge_seeds, public)
    rankings = [
        evolve(
            each,
            against=against,
            published=_published([r for r in published_for if r.record.table == each.reference.record.table], context),
        )
        for each in _rank_tables(tables, context, metric, sort, bool(baselines), merge_seeds)
    ]
    asked = breakdown(by)
    slicings = _slicings(rankings, [name for name in asked if name != "data"], context)
    if public:
        limited = [made_public(each, slicings.get(each.reference.record.table)) for each in rankings]
        rankings = [ranking for ranking, _ in limited]
        slicings = {ranking.reference.record.table: slicing for ranking, slicing in limited if slicing}
    return Leaderboard(rankings, context.metrics, asked, slicings, merge_seeds)


def _baselines(given: str | Run, every: Sequence[Result], context: Context) -> list[Result]:
    """The run that is meant, and then the runs that stand for its system in the other tables."""
    named = [run for run in every if isinstance(given, str) and naming.answers_to(run.record, given)]
    chosen = named[0] if named else context.find(given)
    same = [run for run in every if naming.stands_for(run.record, chosen.record)]
    return [chosen, *(run for run in same if run.record.name == chosen.record.name), *same]


def _with_names(runs: Sequence[Result], patterns: Sequence[str], merge_seeds: bool) -> list[Result]:
    """The runs whose names match, as stored or as a board of them all would show them."""
    shown = run_grouping.told_apart(runs, merge_seeds)
    return [
        run
        for run in runs
        if _matches(run.record.name, patterns) or _matches(shown[run.record.id].record.name, patterns)
    ]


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
    every = context.store.runs() if runs is None else list(map(context.find, runs))
    baselines = [] if baseline is None else _baselines(baseline, every, context)
    if runs is None and not history:
        current = run_grouping.current([run.record for run in every])
        every = [run for run in reversed(every) if run.record.id in current]
    tables = {run.record.table for run in every if not data or _on_data(run, several(data))}
    kept = [run for run in every if run.record.table in tables]
    if name:
        kept = _with_names(kept, several(name), merge_seeds=not history)
    if every and not kept:
        data_names, names = (sorted({run.record.test["name"] for run in every}), sorted({r.record.name for r in every}))
        warn(f"no run of the store matches. Its data: {listing(data_names)}. Its systems: {listing(names)}.")
    choices = {"metric": metric, "sort": sort, "by": by, "published_for": every if published else ()}
    return board_of(
        kept, context, **choices, baselines=baselines, merge_seeds=not history, against=against, public=public
    )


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
    runs, decisions = pair_up(first, second, context)
    side = decisions[0].side
    measure = context.metrics.find(MAIN_METRIC[side.task] if metric is None else metric)
    own = [run for run in runs if run.record.table == runs[side is not runs[0].decisions.side].record.table]
    named = run_grouping.told_apart(runs, merge_seeds=False)
    shown = named[runs[0].record.id], named[runs[1].record.id]
    return Comparison(shown, decisions, measure, top, slicing_of(side, own, breakdown(by), context))
