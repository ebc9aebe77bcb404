"""Charts as plain data, which the page's script draws when they are opened.

A chart has an `x` and a `y` axis, and `series`. A series may have a `name`, a `line` or an `area` through some points,
`dots` with a `tag` beside them, and `whiskers`, each an x with a low and a high y.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from rteframe._analysis.suite import LearningCurves
from rteframe._data.decisions import Decisions
from rteframe._reports.board.plots import Curve, TradeOffPanel
from rteframe._store.record import Record

Chart: TypeAlias = dict[str, Any]
_BINS = 30
# The rest are `hidden` until a reader ticks them.
_CURVES_AT_FIRST, _DOTS_AT_FIRST = 6, 12


def precision_chart(curves: Sequence[Curve]) -> Chart:
    series = [
        {
            "name": curve.name,
            "line": np.column_stack([np.append(0, curve.recall), np.append(curve.precision[:1], curve.precision)])
            .round(3)
            .tolist(),
            "dots": [curve.operating_point],
            "hidden": place >= _CURVES_AT_FIRST,
        }
        for place, curve in enumerate(curves)
        if len(curve.recall)
    ]
    return {
        "x": {"title": "recall", "range": [0, 1]},
        "y": {"title": "precision", "range": [0, 1]},
        "series": series,
        "steps": True,
        "caption": "A curve follows the threshold from strict to lenient. A dot marks the system's own decisions.",
    }


def trade_off_chart(panel: TradeOffPanel) -> Chart:
    series: list[dict[str, Any]] = [
        {
            "name": f"{dot.rank}. {dot.name}",
            "tag": dot.rank,
            "dots": [[dot.expense, dot.value]],
            "hollow": not dot.unbeaten,
            "whiskers": [[dot.expense, *dot.interval]] if dot.interval else [],
            "hidden": place >= _DOTS_AT_FIRST and not dot.unbeaten,
        }
        for place, dot in enumerate(panel.dots)
    ]
    front = sorted([dot.expense, dot.value] for dot in panel.dots if dot.unbeaten)
    caption = f"A filled dot is unbeaten: no system is as good in both {panel.metric} and {panel.expense}, and better "
    caption += "in one. A bar is the 95% interval."
    caption += f" {panel.left_out:,} not shown, for lack of a figure or a {panel.expense}." * bool(panel.left_out)
    return {
        "x": {"title": "seconds" if panel.expense == "time" else panel.expense, "log": True},
        "y": {"title": panel.metric},
        "series": [*series, {"line": front}],
        "caption": caption,
    }


def learning_chart(learning: LearningCurves) -> Chart:
    series, shown = [], learning.rankings[0].shown
    for name, curve in learning.curves.items():
        known = [(size, value, spread) for size, (value, spread) in curve.items() if value is not None]
        points = [[size, value] for size, value, _ in known]
        whiskers = [[size, value - spread, value + spread] for size, value, spread in known if spread]
        series.append({"name": name, "line": points, "dots": points, "whiskers": shown(whiskers)})
    spread = " A bar is one standard deviation over seeds." * any(each["whiskers"] for each in series)
    return {
        "x": {"title": "training pairs", "log": True},
        "y": {"title": learning.measure.name},
        "series": series,
        "caption": f"Learning curves on {learning.title}.{spread}",
    }


def _threshold(record: Record, decisions: Decisions) -> float | None:
    if isinstance(threshold := record.decider.get("threshold"), float | int):
        return threshold
    if not (yes := decisions.predicted).any() or yes.all():
        return None
    # A decider that reports none may still have cut its confidences at one place.
    below, above = decisions.confidences[~yes].max(), decisions.confidences[yes].min()
    return float(below + above) / 2 if below <= above else None


def distribution_chart(record: Record, decisions: Decisions) -> Chart | None:
    gold, confidences = decisions.gold, decisions.confidences
    if not decisions.ranked or not (gold >= 0).any():
        return None
    edges = np.histogram_bin_edges(confidences[gold >= 0], _BINS)
    series: list[dict[str, Any]] = []
    for label, name in ((1, "entailed"), (0, "not entailed")):
        counts = np.histogram(confidences[gold == label], edges)[0]
        shares = np.append(0, counts / max(counts.sum(), 1)).round(4).tolist()
        series.append({"name": name, "area": [[float(f"{x:.6g}"), y] for x, y in zip(edges, shares, strict=True)]})
    caption = "The system's confidence in the pairs of each class."
    if (threshold := _threshold(record, decisions)) is not None and edges[0] <= threshold <= edges[-1]:
        series.append({"whiskers": [[threshold, 0, max(y for each in series for _, y in each["area"])]]})
        caption += f" The line is its threshold, {threshold:.3g}."
    return {
        "x": {"title": "confidence"},
        "y": {"title": "share of the class"},
        "series": series,
        "steps": True,
        "caption": caption,
    }
