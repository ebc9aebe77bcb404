"""Ranking and comparing stored runs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from attrs import evolve

from rteframe._engine.sources import Published, find_benchmark
from rteframe._engine.system import several
from rteframe._results.comparison import Comparison
from rteframe._results.leaderboard import Breakdown, Leaderboard
from rteframe._results.ranking import Ranking, rank
from rteframe._results.run import Run
from rteframe._tasks.workspace import Workspace


def _matches(text: str, patterns: Sequence[str]) -> bool:
    return any(text == pattern or fnmatchcase(text, pattern) for pattern in patterns)


def _on_data(run: Run, patterns: Sequence[str]) -> bool:
    name: str = run._record["test"]["name"]
    forms = [name, name.rpartition(" ")[0], *name.split("/"), run.table]
    return any(_matches(form, patterns) for form in forms) or any(p.endswith(f"/{name}") for p in patterns)


def _published(runs: Sequence[Run], workspace: Workspace) -> Sequence[Published]:
    known = workspace._registry.names("dataset")
    name = next((run._record["benchmark"] for run in runs if run._record["benchmark"] in known), None)
    return find_benchmark(name, workspace._factory()).published if name else ()


def rank_tables(
    runs: Iterable[Run], metric: str | None = None, sort: str | None = None, baselines: Sequence[Run] = ()
) -> list[Ranking]:
    """A ranking for each table, against the first of `baselines` that is in it, or else its best."""
    tables: dict[str, dict[str, Run]] = {}
    for run in runs:
        tables.setdefault(run.table, {})[run.id] = run
    rankings = []
    for table, members in tables.items():
        baseline = next((run for run in baselines if run.table == table), None)
        rankings.append(
            rank(list((members | ({baseline.id: baseline} if baseline else {})).values()), metric, sort, baseline)
        )
    return sorted(rankings, key=lambda ranking: (ranking.title, ranking.reference.table))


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
    workspace = workspace or Workspace()
    every = workspace._store.runs() if runs is None else list(runs)
    baselines = [run for run in every if run.name == baseline]
    if baseline is not None and not baselines:
        # One run stands for its system, in the other tables too.
        chosen = workspace.get(baseline)
        baselines = [chosen, *(run for run in every if run.name == chosen.name)]
    if runs is None and not history:
        every = list({(run.table, run.name): run for run in reversed(every)}.values())
    tables = {run.table for run in every if not data or _on_data(run, several(data))}
    kept = [run for run in every if run.table in tables and (not name or _matches(run.name, several(name)))]
    rankings = rank_tables(kept, metric, sort, baselines)
    if published:
        rankings = [
            evolve(each, published=_published([run for run in every if run.table == each.reference.table], workspace))
            for each in rankings
        ]
    return Leaderboard(rankings, by)


def compare(
    first: str | Run, second: str | Run, *, metric: str | None = None, top: int = 5, workspace: Workspace | None = None
) -> Comparison:
    """What changes from the first run to the second. `top` bounds the pairs that are displayed."""
    workspace = workspace or Workspace()
    return Comparison(workspace.get(first), workspace.get(second), metric, top)
