"""Rankings as tables: by metric, by group and by dataset."""

from collections.abc import Sequence

from rteframe._base.messages import counted
from rteframe._metrics.metrics import METRICS, metric_title
from rteframe._reports.blocks import Sheet, duration, fraction, interval
from rteframe._reports.ranking import Ranking, Standing

_GROUPS_ACROSS = 6
_MARK = "*"


def _marked(ranking: Ranking, standing: Standing) -> str:
    return fraction(standing.run.record.metrics[ranking.metric]) + (_MARK if standing.significant else " ")


def _long_title(ranking: Ranking) -> str:
    return f"{ranking.title} ({counted(ranking.reference.record.test['pairs'], 'pair')})"


def _test_note(ranking: Ranking) -> str:
    against = "the best" if ranking.against_best else ranking.reference.record.name
    unit = (
        "pairs" if ranking.task == "pairs" else "topics" if len(ranking.reference.record.groups) > 1 else "hypotheses"
    )
    return f"{_MARK} differs from {against} (paired test over {unit}, Holm-corrected p < 0.05)."


def _notes(ranking: Ranking) -> list[str]:
    notes = [_test_note(ranking)] if len(ranking.standings) > 1 else []
    if ranking.published:
        sources = "; ".join(dict.fromkeys(figure.source for figure in ranking.published))
        notes.append(f"† as published, not run or tested here. Sources: {sources}.")
    shared = ranking.reference.record.notes
    return notes + [note for note in shared if all(note in s.run.record.notes for s in ranking.standings)]


def metrics_sheet(ranking: Ranking) -> Sheet:
    hidden = {ranking.metric, "accuracy"} if ranking.task == "search" else {ranking.metric}
    others = [metric for metric in METRICS if metric not in hidden]
    rows = []
    for standing in ranking.standings:
        run = standing.run
        time = "cache" if run.record.from_cache and not run.record.cache_is_timed else duration(run.record.seconds)
        figures = [fraction(run.record.metrics[metric]) for metric in others]
        rows.append(
            [
                str(standing.rank),
                run.record.name,
                _marked(ranking, standing),
                interval(standing.interval),
                *figures,
                time,
            ]
        )
    for published in ranking.published:
        main, *figures = (fraction(published.metrics.get(metric)) for metric in [ranking.metric, *others])
        rows.append(["†", published.system, f"{main} ", "-", *figures, "-"])
    main, *titles = (metric_title(metric, ranking.task) for metric in [ranking.metric, *others])
    header = ["#", "system", f"{main} ", "95%", *titles, "time"]
    return Sheet(_long_title(ranking), header, rows, (1,), len(ranking.standings), _notes(ranking))


def groups_sheet(ranking: Ranking) -> Sheet:
    """Groups go across the page where they are few, and down it where they are many."""
    metric = ranking.metric
    groups = list(ranking.reference.record.groups) if len(ranking.reference.record.groups) > 1 else []
    if ranking.task == "pairs":
        groups.sort()
    rows = [
        [s.run.record.name, *(fraction(s.run.record.groups[group][metric]) for group in groups), _marked(ranking, s)]
        for s in ranking.standings
    ]
    for published in ranking.published:
        figures = [fraction(published.groups.get(group, {}).get(metric)) for group in groups]
        rows.append([f"† {published.system}", *figures, f"{fraction(published.metrics.get(metric))} "])
    title, header = f"{_long_title(ranking)}: {metric} by group", ["system", *groups, "all "]
    if len(groups) <= _GROUPS_ACROSS:
        return Sheet(title, header, rows, rule_above=len(ranking.standings), notes=_notes(ranking))
    turned = [list(column) for column in zip(header, *rows, strict=True)]
    key = ", ".join(f"({place}) {name}" for place, name in enumerate(turned[0][1:], 1))
    numbers = [f"({place})" for place in range(1, len(rows) + 1)]
    return Sheet(title, ["group", *numbers], turned[1:], rule_above=len(groups), notes=[key, *_notes(ranking)])


def datasets_sheet(rankings: Sequence[Ranking]) -> Sheet:
    cells: dict[str, dict[int, str]] = {}
    for column, ranking in enumerate(rankings):
        for standing in ranking.standings:
            cells.setdefault(standing.run.record.name, {}).setdefault(column, _marked(ranking, standing))
    run_here = len(cells)
    for column, ranking in enumerate(rankings):
        for published in ranking.published:
            cells.setdefault(f"† {published.system}", {})[column] = (
                f"{fraction(published.metrics.get(ranking.metric))} "
            )
    rows = [[name, *(row.get(column, "- ") for column in range(len(rankings)))] for name, row in cells.items()]
    header = ["system", *(f"{r.title}: {metric_title(r.metric, r.task)}" for r in rankings)]
    notes = list(dict.fromkeys(note for ranking in rankings for note in _notes(ranking)))
    return Sheet("Systems by dataset", header, rows, rule_above=run_here, notes=notes)
