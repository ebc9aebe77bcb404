"""A ranking as a table: by metric, by group or by slice."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rteframe._analysis import run_grouping
from rteframe._analysis.ranking import Ranking
from rteframe._analysis.suite import Entrant, Mean, entrants
from rteframe._analysis.trade_off import NEGLIGIBLE, Point, mean_of, time_of, trade_off
from rteframe._base.messages import counted, listing
from rteframe._data.layout import Task
from rteframe._metrics.measure import BoundMetric
from rteframe._metrics.metrics import values_by_group
from rteframe._metrics.precision_curve import precision_recall
from rteframe._metrics.slices import Slicing
from rteframe._reports.blocks import Cell, Sheet, duration, figure_column, fraction, interval, number, with_failures
from rteframe._reports.board.plots import Curve, Dot, TradeOffPanel
from rteframe._reports.board.usage_columns import failed_cells, failure_notes, usage_columns
from rteframe._reports.runs.run_tables import THREE_WAY
from rteframe._reports.runs.warnings import note_lines, warning_lines
from rteframe._store import naming

_GROUPS_ACROSS = 6
_SLICES_ON_SCREEN = 30
_LONGEST_HEADING = 24


def _long_title(ranking: Ranking) -> str:
    return f"{ranking.title} ({counted(ranking.reference.record.test['pairs'], 'pair')})"


def _labels(ranking: Ranking) -> Mapping[Any, str]:
    return run_grouping.training_labels(standing.run.record for standing in ranking.standings)


def _full_names(ranking: Ranking, shown: Iterable[Entrant]) -> list[str]:
    labels = _labels(ranking)
    return [run_grouping.full_name(each.name, each.record, labels) for each in shown]


def test_words(measure: BoundMetric, task: Task, units: str) -> str:
    name = measure.test_name(task)
    return f"{'exact McNemar test' if name.startswith('exact') and units.endswith('pairs') else name} over {units}"


def _test_note(rankings: Sequence[Ranking]) -> list[str]:
    tested = [each for each in rankings if any(s.markable and s.p_value is not None for s in each.standings)]
    if not tested:
        return []
    first = tested[0]
    reference = next(each for each in first.standings if each.run is first.reference)
    named = _full_names(first, [Entrant([reference])])[0] if len(rankings) == 1 else None
    against = "the best" if first.against_best else named or naming.system_name(first.reference.record)
    tests = dict.fromkeys(test_words(r.measure, r.task, r.units.split()[-1]) for r in tested)
    note = f"* differs from {against} ({' or '.join(tests)}, Holm-corrected p < 0.05)."
    if any(each.against_best and len(each.standings) > 2 for each in tested):
        note += " The data picks the best, so the correction counts every pair of runs."
    return [note]


def stored_remarks(rankings: Sequence[Ranking]) -> list[str]:
    """The runs' warnings, and then their notes. A note may quote test data, so a public board has none."""
    warnings, notes = [], []
    for ranking in rankings:
        shown = entrants(ranking.standings)
        runs = [
            (name, standing.run.record)
            for entrant, name in zip(shown, _full_names(ranking, shown), strict=True)
            for standing in entrant.standings
        ]
        where = f" on {ranking.title}" if len(rankings) > 1 else ""
        warnings += warning_lines(runs, ranking.public, where)
        if not ranking.public:
            notes += note_lines(runs, where)
    return list(dict.fromkeys([*warnings, *notes]))


def notes_on(rankings: Sequence[Ranking], shown: Sequence[Entrant]) -> list[str]:
    """What a reader needs in order to understand a sheet of these rankings."""
    notes = _test_note(rankings)
    if seeds := sorted({len(each.standings) for each in shown} - {1}):
        marks = "; * needs every seed's run to differ" if notes else ""
        notes.append(f"± is the standard deviation over {' or '.join(map(str, seeds))} seeds{marks}.")
    notes += [
        f"The baseline has no run on {r.title}, so nothing is marked there." for r in rankings if r.lacks_baseline
    ]
    notes += failure_notes(shown)
    notes += [f"Lower {each.measure.name} is better." for each in rankings if each.measure.sign < 0]
    barred: dict[tuple[str, str], list[str]] = {}
    for standing in (standing for ranking in rankings for standing in ranking.standings):
        for obstacle in standing.obstacles.items():
            barred.setdefault(obstacle, []).append(standing.run.record.name)
    notes += [f"{name} does not apply to {listing(set(runs))}: {why}." for (name, why), runs in barred.items()]
    if sources := dict.fromkeys(figure.source for ranking in rankings for figure in ranking.published):
        notes.append(
            f"† as published, not run or tested here, nor always the best known. Sources: {'; '.join(sources)}."
        )
    notes += [note for ranking in rankings for note in ranking.notes]
    return list(dict.fromkeys([*notes, *stored_remarks(rankings)]))


def _in_order(ranking: Ranking, merge_seeds: bool) -> list[tuple[int, Entrant]]:
    """Each entrant with its rank."""
    found = entrants(ranking.standings) if merge_seeds else []
    if len(found) in (0, len(ranking.standings)):
        return [(standing.rank, Entrant([standing])) for standing in ranking.standings]
    by = ranking.ranked_by
    merits = [float("-inf") if (value := each.mean(by).value) is None else value * by.sign for each in found]
    ranked = [(1 + sum(other > merit for other in merits), each) for merit, each in zip(merits, found, strict=True)]
    return sorted(ranked, key=lambda each: each[0]) if ranking.order == by.key else ranked


def named_entrants(ranking: Ranking, merge_seeds: bool = True) -> dict[Entrant, str]:
    """In the order of the table's rows."""
    shown = [each for _, each in _in_order(ranking, merge_seeds)]
    return dict(zip(shown, _full_names(ranking, shown), strict=True))


def _order_note(ranking: Ranking) -> list[str]:
    """Where the rows, the ranks and the test do not all follow one metric, which follows what."""
    tested, by = ranking.measure.name, ranking.ranked_by.name
    if by != tested:
        return [f"Order and ranks follow {by}; the interval and the test follow {tested}. --metric {by} changes all."]
    if ranking.order != ranking.measure.key:
        return [f"The order follows {ranking.order}; ranks, the interval and the test follow {tested}."]
    return []


def curves(ranking: Ranking, most_points: int = 400) -> list[Curve]:
    labels = _labels(ranking)
    return [
        Curve(
            with_failures(run_grouping.full_name(run.record.name, run.record, labels), run.record.failed),
            *precision_recall(decisions, most_points),
            (run.record.metrics["recall"] or 0, run.record.metrics["precision"] or 0),
        )
        for run in (standing.run for standing in ranking.standings)
        if (decisions := run.on(ranking.side)).ranked
    ]


def _time(entrant: Entrant) -> str:
    seconds = mean_of(entrant, time_of)
    return "cache" if seconds is None and entrant.record.seconds is not None else duration(seconds)


def points_of(ranking: Ranking, expense: str, merge_seeds: bool = True) -> list[Point]:
    """In the order of the table's rows."""
    return trade_off([each for _, each in _in_order(ranking, merge_seeds)], ranking.measure, expense)


def trade_off_panel(ranking: Ranking, expense: str, merge_seeds: bool = True) -> TradeOffPanel:
    points = points_of(ranking, expense, merge_seeds)
    names = _full_names(ranking, [point.entrant for point in points])
    ranks = [rank for rank, _ in _in_order(ranking, merge_seeds)]
    dots = [
        Dot(
            rank,
            with_failures(name, entrant.failed),
            ranking.shown(spent),
            ranking.shown(value),
            ranking.shown(mean_bounds(each.interval for each in entrant.standings)),
            bool(unbeaten),
        )
        for rank, name, (entrant, value, spent, unbeaten) in zip(ranks, names, points, strict=True)
        if value is not None and spent is not None
    ]
    return TradeOffPanel(ranking.title, ranking.measure.name, expense, dots, len(points) - len(dots))


def _unbeaten(ranking: Ranking, merge_seeds: bool) -> tuple[list[str], list[str]]:
    """Where the board is set against an expense, a cell for each entrant, and a note."""
    if not (expense := ranking.against):
        return [], []
    words = {True: "yes", False: "", None: "-"}
    note = f"Unbeaten: no system is as good in both {ranking.measure.name} and {expense}, and better in one."
    note += " A system that reports no usage counts as free." * (expense == "cost")
    note += f" Times under {NEGLIGIBLE['time']}s count as equal." * (expense == "time")
    return [words[point.unbeaten] for point in points_of(ranking, expense, merge_seeds)], [note]


def mean_bounds(intervals: Iterable[Sequence[float] | None]) -> list[float] | None:
    every = list(intervals)
    known = list(filter(None, every))
    return [sum(ends) / len(ends) for ends in zip(*known, strict=True)] if known == every else None


def _mean_interval(intervals: Iterable[Sequence[float] | None]) -> str:
    return interval(mean_bounds(intervals))


def metrics_sheet(ranking: Ranking, merge_seeds: bool = True) -> Sheet:
    ranks, shown = zip(*_in_order(ranking, merge_seeds), strict=True)
    tested, labels = ranking.measure, _labels(ranking)
    below: list[Mapping[str, float | None]] = [each.figures for each in ranking.majorities]
    below += [each.metrics for each in ranking.published]
    blank = [""] * len(below)
    columns: list[Sequence[Cell]] = [
        [*map(str, ranks), *[""] * len(ranking.majorities), *"†" * len(ranking.published)],
        [each.name for each in [*shown, *ranking.majorities]] + [each.system for each in ranking.published],
        *([[labels.get(each.training, "-") for each in shown] + blank] if labels else []),
    ]
    header = [
        f"# by {ranking.ranked_by.title(ranking.task)}" if ranking.ranked_by.key != tested.key else "#",
        "system",
        *["trained on"] * bool(labels),
    ]
    prose = range(1, len(header))
    for measure in ranking.columns:
        means, others = [each.mean(measure) for each in shown], [each.get(measure.key) for each in below]
        if measure is not tested:
            columns.append(figure_column([(mean.value, None) for mean in means], measure.sign, others))
            header.append(measure.title(ranking.task))
            continue
        columns.append(figure_column(means, measure.sign, others, [each.marked for each in shown]))
        bounds = [
            "-" if mean.value is None else _mean_interval(standing.interval for standing in each.standings)
            for each, mean in zip(shown, means, strict=True)
        ]
        columns.append(
            [*bounds, *(interval(each.interval) for each in ranking.majorities), *"-" * len(ranking.published)]
        )
        header += [f"{measure.title(ranking.task)} ", "95%"]
        if failed := failed_cells(shown):
            columns.append(failed + blank)
            header.append("failed")
    spent = {"time": list(map(_time, shown)), **usage_columns(shown, with_cost=ranking.against == "cost")}
    columns += [[*cells, *"-" * len(below)] for cells in spent.values()]
    header += spent
    unbeaten, key = _unbeaten(ranking, merge_seeds)
    if unbeaten:
        columns.append(unbeaten + blank)
        header.append("unbeaten")
    averaged = ", averaged over seeds" * (len(shown) < len(ranking.standings))
    notes = [
        *_order_note(ranking),
        f"Intervals are over {ranking.units}{averaged}.",
        *notes_on([ranking], shown),
        *key,
    ]
    notes += [THREE_WAY] * (ranking.side.classes == 3)
    return Sheet(_long_title(ranking), header, list(zip(*columns, strict=True)), prose, len(shown), notes)


def _headings(names: Sequence[str], longest: int) -> tuple[Sequence[str], list[str]]:
    """Systems' names to head columns; or numbers, and a key to them."""
    if max(map(len, names)) <= longest:
        return names, []
    key = ", ".join(f"({place}) {name}" for place, name in enumerate(names, 1))
    return [f"({place})" for place in range(1, len(names) + 1)], [f"{key}."]


def groups_sheet(ranking: Ranking, merge_seeds: bool = True, named: bool = False) -> Sheet:
    """Groups go across the page where they are few, and down it where they are many. `named` has room for any name."""
    measure, shown = ranking.measure, [each for _, each in _in_order(ranking, merge_seeds)]
    groups = ranking.groups
    values = [[values_by_group(measure, s.run.on(ranking.side)) for s in each.standings] for each in shown]
    names = _full_names(ranking, shown) + [f"† {each.system}" for each in ranking.published]
    columns: list[Sequence[Cell]] = [
        figure_column(
            [(Mean.of(seed[group] for seed in seeds).value, None) for seeds in values],
            measure.sign,
            [each.groups.get(group, {}).get(measure.key) for each in ranking.published],
        )
        for group in groups
    ]
    published = [each.metrics.get(measure.key) for each in ranking.published]
    marks = [each.marked for each in shown]
    columns.append(figure_column([each.mean(measure) for each in shown], measure.sign, published, marks))
    title, notes = f"{_long_title(ranking)}: {measure.name} by group", notes_on([ranking], shown)
    failed = failed_cells(shown)
    columns += [failed + [""] * len(published)] * bool(failed)
    more = ["failed"] * bool(failed)
    if len(groups) <= _GROUPS_ACROSS:
        rows = list(zip(names, *columns, strict=True))
        return Sheet(title, ["system", *groups, "all ", *more], rows, rule_above=len(shown), notes=notes)
    headings, key = (names, []) if named else _headings(names, 0)
    turned = [[group, *cells] for group, cells in zip([*groups, "all", *more], columns, strict=True)]
    return Sheet(title, ["group", *headings], turned, rule_above=len(groups), notes=[*key, *notes])


def slices_on_screen(slicing: Slicing, measure: BoundMetric) -> tuple[list[str], list[str]]:
    """The slices that a table has room for, and the notes on them."""
    sizes, notes = {value: len(positions) for value, positions in slicing.positions.items()}, list(slicing.notes)
    largest = set(sorted(sizes, key=lambda value: -sizes[value])[:_SLICES_ON_SCREEN])
    if len(sizes) > len(largest):
        notes.append(f"These are the {len(largest)} largest of {len(sizes):,} slices; --format json has all.")
    if largest & slicing.uniform and measure.key not in ("accuracy", "recall") and not measure.reads_confidences:
        notes.append(f"In a slice with only one label, {measure.name} follows partly from that. See --metric accuracy.")
    return [value for value in sizes if value in largest], notes


def slices_sheet(
    ranking: Ranking,
    slicing: Slicing,
    figures: Mapping[str, Mapping[str, Mapping[str, Any]]],
    merge_seeds: bool = True,
    named: bool = False,
) -> Sheet:
    """`figures` has each run's slices, by the run's id."""
    measure, shown = ranking.measure, [each for _, each in _in_order(ranking, merge_seeds)]
    values, notes = slices_on_screen(slicing, measure)
    rows: list[list[Cell]] = []

    def add(name: str, pairs: int, cells: Sequence[Cell], bounds: Iterable[str]) -> None:
        rows.append([name, number(pairs), *(cell for both in zip(cells, bounds, strict=True) for cell in both)])

    for value in values:
        own = [[figures[standing.run.record.id][value] for standing in each.standings] for each in shown]
        means = [Mean.of(seed.get(measure.key) for seed in seeds) for seeds in own]
        bounds = (_mean_interval(seed["interval"] for seed in seeds) for seeds in own)
        add(value, len(slicing.positions[value]), figure_column(means, measure.sign, marks=[], align=False), bounds)
    means, marks = [each.mean(measure) for each in shown], [each.marked for each in shown]
    bounds = (
        fraction(None) if mean.value is None else _mean_interval(standing.interval for standing in each.standings)
        for each, mean in zip(shown, means, strict=True)
    )
    add(
        "all",
        ranking.reference.record.test["pairs"],
        figure_column(means, measure.sign, marks=marks, align=False),
        bounds,
    )
    if failed := failed_cells(shown):
        rows.append(["failed", "", *(cell for count in failed for cell in (count, ""))])
    names = _full_names(ranking, shown)
    headings, key = (names, []) if named else _headings(names, _LONGEST_HEADING)
    header = [slicing.name, "pairs", *(title for heading in headings for title in (f"{heading} ", "95%"))]
    notes = [*key, *notes, f"Intervals are over {ranking.units.split()[-1]}.", *notes_on([ranking], shown)]
    title = f"{_long_title(ranking)}: {measure.name} by {slicing.name}"
    return Sheet(title, header, rows, rule_above=len(values), notes=notes, joined=range(3, len(header), 2))
