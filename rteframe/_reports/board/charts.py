"""The one description of each chart. `plots.py` draws it with Matplotlib, and `leaderboard.js` from its JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from attrs import asdict, frozen

from rteframe._analysis.board import Board
from rteframe._analysis.curves import Histograms, precision_recall_curves
from rteframe._analysis.learning_curves import LearningCurves
from rteframe._analysis.ranking import Ranking
from rteframe._analysis.trade_off import NEGLIGIBLE, as_counted
from rteframe._base.arrays import Floats
from rteframe._base.errors import InputError
from rteframe._reports.blocks import with_failures

# Each point is an x and a y.
Points: TypeAlias = Sequence[Sequence[float]]

# On the page, any more are hidden until a reader ticks them.
_CURVES_AT_FIRST = 6
_DOTS_AT_FIRST = 12
# The most points of a precision-recall curve in a saved plot.
_PLOTTED_POINTS = 400


@frozen
class Axis:
    title: str
    # A logarithmic axis has a place for zero too.
    log: bool = False
    # Without one, the axis fits the points.
    range: tuple[float, float] | None = None
    # The values to label, in place of round ones. The page labels round ones anyway, as it may be narrow.
    ticks: Sequence[float] = ()


@frozen(kw_only=True)
class Series:
    """Marks of one colour. A series without a name is grey, and is not in the legend."""

    name: str = ""
    line: Points = ()
    # The same, filled down to zero.
    area: Points = ()
    # Lines and areas are straight, unless they step to a point's y `pre` or `post` moving to its x.
    steps: Literal["pre", "post"] | None = None
    dots: Points = ()
    hollow: bool = False
    # Written beside each dot.
    tag: str = ""
    # Vertical bars, each an x with a low and a high y.
    whiskers: Points = ()
    # Whether the page hides it at first.
    hidden: bool = False


@frozen(kw_only=True)
class Chart:
    title: str
    # The name of the data. A plot has it for a heading, and the page shows the chart under that data's table.
    subject: str = ""
    x: Axis
    y: Axis
    series: Sequence[Series]
    caption: str

    def to_json(self) -> dict[str, Any]:
        """Without the fields that have their defaults, which are all empty or false."""
        return asdict(self, filter=lambda _, value: bool(value))


def charts_to_plot(board: Board) -> list[Chart]:
    """What `--plot` saves."""
    if board.options.against:
        return [trade_off_chart(ranking, board.options.against) for ranking in board.rankings]
    charts = [learning_chart(learning) for learning in board.learning_curves]
    if board.options.public:
        if not charts:
            raise InputError(
                "a precision-recall curve gives test labels away, so a public leaderboard has none. "
                "It can plot --against time or cost."
            )
        return charts
    drawn = {ranking for learning in board.learning_curves for ranking in learning.dataset.rankings}
    return charts + [precision_recall_chart(each, _PLOTTED_POINTS) for each in board.rankings if each not in drawn]


def precision_recall_chart(ranking: Ranking, most_points: int) -> Chart:
    series = []
    for place, curve in enumerate(precision_recall_curves(ranking, most_points)):
        if len(curve.recall) == 0:
            continue
        figures = curve.standing.figures
        # The curve starts at the y axis, level with its first point.
        line = np.column_stack([np.append(0, curve.recall), np.append(curve.precision[0], curve.precision)])
        series.append(
            Series(
                name=with_failures(curve.standing.full_name, curve.standing.record.failed),
                line=line.round(3).tolist(),
                steps="pre",
                dots=[(figures["recall"] or 0, figures["precision"] or 0)],
                hidden=place >= _CURVES_AT_FIRST,
            )
        )
    return Chart(
        title="Precision and recall",
        subject=ranking.title,
        x=Axis("recall", range=(0, 1)),
        y=Axis("precision", range=(0, 1)),
        series=series,
        caption="A curve follows the threshold from strict to lenient. A dot marks the system's own decisions.",
    )


def trade_off_chart(ranking: Ranking, expense: str) -> Chart:
    """The tested metric against `time` or `cost`, with a line along the Pareto front."""
    metric = ranking.tested.name
    rows = [row for row in ranking.rows if row.unbeaten[expense] is not None]
    series = []
    front = []
    for place, row in enumerate(rows):
        spent = as_counted(row.expenses[expense] or 0, expense)
        spent, value = ranking.rounded_if_public([spent, row.mean(ranking.tested).value])
        is_unbeaten = row.unbeaten[expense]
        series.append(
            Series(
                name=f"{row.rank}. {with_failures(row.full_name, row.failed)}",
                dots=[(spent, value)],
                hollow=not is_unbeaten,
                tag=str(row.rank),
                whiskers=[(spent, *ranking.rounded_if_public(row.interval))] if row.interval else [],
                hidden=place >= _DOTS_AT_FIRST and not is_unbeaten,
            )
        )
        if is_unbeaten:
            front.append((spent, value))
    caption = (
        f"A filled dot is unbeaten: no system is as good in both {metric} and {expense}, and better in one. "
        "A bar is the 95% interval."
    )
    x_title = expense
    if expense == "time":
        least = NEGLIGIBLE["time"]
        x_title = f"seconds ({least} or less drawn at {least})"
        caption += (
            f" Times under {least} seconds count as equal and are drawn at {least}, as the first system of a sweep "
            "pays for start-up work that the rest share."
        )
    if len(rows) < len(ranking.rows):
        caption += f" {len(ranking.rows) - len(rows):,} not shown, for lack of a figure or a {expense}."
    return Chart(
        title=f"{metric.capitalize()} against {expense}",
        subject=ranking.title,
        x=Axis(x_title, log=True),
        y=Axis(metric),
        series=[*series, Series(line=sorted(front), steps="post")],
        caption=caption,
    )


def learning_chart(learning: LearningCurves) -> Chart:
    dataset = learning.dataset
    series = []
    for curve in learning.curves:
        points = []
        whiskers = []
        for size, (value, deviation) in curve.points.items():
            if value is None:
                continue
            points.append((size, value))
            if deviation:
                whiskers.append(dataset.rankings[0].rounded_if_public([size, value - deviation, value + deviation]))
        series.append(Series(name=with_failures(curve.name, curve.failed), line=points, dots=points, whiskers=whiskers))
    caption = f"Learning curves on {dataset.title}."
    if any(each.whiskers for each in series):
        caption += " A bar is one standard deviation over seeds."
    return Chart(
        title="Learning curves",
        subject=dataset.title,
        x=Axis("training pairs", log=True, ticks=learning.sizes),
        y=Axis(dataset.metric.name),
        series=series,
        caption=caption,
    )


def confidence_chart(histograms: Histograms) -> Chart:
    def area(name: str, shares: Floats) -> Series:
        edges = [float(f"{edge:.6g}") for edge in histograms.edges]
        heights = np.append(0, shares).round(4).tolist()
        return Series(name=name, area=list(zip(edges, heights, strict=True)), steps="pre")

    series = [area("entailed", histograms.entailed), area("not entailed", histograms.not_entailed)]
    caption = "The system's confidence in the pairs of each class."
    if histograms.threshold is not None:
        top = max(height for each in series for _, height in each.area)
        series.append(Series(whiskers=[(histograms.threshold, 0, top)]))
        caption += f" The line is its threshold, {histograms.threshold:.3g}."
    return Chart(title="Confidence", x=Axis("confidence"), y=Axis("share of the class"), series=series, caption=caption)
