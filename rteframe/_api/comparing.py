"""Ranking and comparing stored runs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from attrs import evolve

from rteframe._api.workspace import Context, Workspace, context_of
from rteframe._data.sources import Published, find_benchmark
from rteframe._reports.comparison import Comparison
from rteframe._reports.leaderboard import Breakdown, Leaderboard
from rteframe._reports.ranking import Ranking, rank
from rteframe._reports.run import Run
from rteframe._store.record import Result
from rteframe._systems.system import several


def _matches(text: str, patterns: Sequence[str]) -> bool:
    return any(text == pattern or fnmatchcase(text, pattern) for pattern in patterns)


def _on_data(run: Result, patterns: Sequence[str]) -> bool:
    name: str = run.record.test["name"]
    forms = [name, name.rpartition(" ")[0], *name.split("/"), run.record.table]
    return any(_matches(form, patterns) for form in forms) or any(p.endswith(f"/{name}") for p in patterns)


def _published(runs: Sequence[Result], context: Context) -> Sequence[Published]:
    known = context.registry.names("dataset")
    name = next((run.record.benchmark for run in runs if run.record.benchmark in known), None)
    return find_benchmark(name, context.factory()).published if name else ()


def rank_tables(
    runs: Iterable[Result], metric: str | None = None, sort: str | None = None, baselines: Sequence[Result] = ()
) -> list[Ranking]:
    """A ranking for each table, against the first of `baselines` that is in it, or else its best."""
    tables: dict[str, dict[str, Result]] = {}
    for run in runs:
        tables.setdefault(run.record.table, {})[run.record.id] = run
    rankings = []
    for table, members in tables.items():
        baseline = next((run for run in baselines if run.record.table == table), None)
        rankings.append(
            rank(
                list((members | ({baseline.record.id: baseline} if baseline else {})).values()), metric, sort, baseline
            )
        )
    return sorted(rankings, key=lambda ranking: (ranking.title, ranking.reference.record.table))


def leaderboard(
    runs: Iterable[Run] | None = None,
    *,
    name: str | Sequence[str] = (),
    data: str | Sequence[str] = (),
    baseline: str | Run | None = None,
    metric: str | None = None,
    sort: str | None = None,
    by: Breakdown | None = None,
    published: bool = False,
    history: bool = False,
    workspace: Workspace | None = None,
) -> Leaderboard:
    """Rank the runs given, or else the stored ones. `name` and `data` are patterns that filter them.

    Of stored runs with one name in a table, only the newest is shown unless `history` is set.
    """
    context = context_of(workspace)
    every = context.store.runs() if runs is None else list(map(context.find, runs))
    baselines = [run for run in every if run.record.name == baseline]
    if baseline is not None and not baselines:
        # One run stands for its system, in the other tables too.
        chosen = context.find(baseline)
        baselines = [chosen, *(run for run in every if run.record.name == chosen.record.name)]
    if runs is None and not history:
        every = list({(run.record.table, run.record.name): run for run in reversed(every)}.values())
    tables = {run.record.table for run in every if not data or _on_data(run, several(data))}
    kept = [
        run for run in every if run.record.table in tables and (not name or _matches(run.record.name, several(name)))
    ]
    rankings = rank_tables(kept, metric, sort, baselines)
    if published:
        rankings = [
            evolve(
                each,
                published=_published(
                    [run for run in every if run.record.table == each.reference.record.table], context
                ),
            )
            for each in rankings
        ]
    return Leaderboard(rankings, by)


def compare(
    first: str | Run, second: str | Run, *, metric: str | None = None, top: int = 5, workspace: Workspace | None = None
) -> Comparison:
    """What changes from the first run to the second. `top` bounds the pairs that are displayed."""
    context = context_of(workspace)
    return Comparison(context.find(first), context.find(second), metric, top)
