"""Curves, and figures against their expense. They are made without pyplot, so no window opens."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rteframe._base.arrays import Floats
from rteframe._base.errors import InputError
from rteframe._base.messages import printable
from rteframe._files.writing import replacing
from rteframe._reports.board.fonts import cover_every_script

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from rteframe._analysis.suite import LearningCurves

_FORMATS = ("png", "svg", "pdf")
# Okabe and Ito's colours, which stay apart for colour-blind readers.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
_DASHES = ["-", "--", ":", "-."]


class Curve(NamedTuple):
    name: str
    recall: Floats
    precision: Floats
    # The recall and precision of the system's own decisions.
    operating_point: tuple[float, float]


class Dot(NamedTuple):
    rank: int
    name: str
    expense: float
    value: float
    interval: Sequence[float] | None
    unbeaten: bool


class TradeOffPanel(NamedTuple):
    title: str
    metric: str
    expense: str
    dots: Sequence[Dot]
    # How many systems lack a figure or an expense.
    left_out: int


def _label(text: str) -> str:
    # A dollar sign would start mathematics, and a leading underscore would hide the legend's entry.
    text = " ".join(printable(text).split())
    # Long names differ, and count their failures, at the end.
    return " " + (f"{text[:27]}…{text[-20:]}" if len(text) > 48 else text).replace("$", r"\$")


def _figure(width: float, height: float) -> Figure:
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def _tidy(axes: Any) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.2)
    axes.set_axisbelow(True)


def _style(place: int) -> dict[str, str]:
    return {"color": _COLOURS[place % len(_COLOURS)], "linestyle": _DASHES[place // len(_COLOURS) % len(_DASHES)]}


def _draw_precision(axes: Any, title: str, curves: Sequence[Curve]) -> None:
    for place, curve in enumerate(curves):
        recall, precision = np.append(0, curve.recall), np.append(curve.precision[:1], curve.precision)
        axes.step(recall[: len(precision)], precision, **(style := _style(place)), label=_label(curve.name))
        axes.plot(*curve.operating_point, "o", color=style["color"], markeredgecolor="white", markersize=8, zorder=3)
    axes.set(xlim=(0, 1.01), ylim=(0, 1.02), title=_label(title), ylabel="precision")
    axes.set_xlabel("recall (a dot marks each system's own decisions)")


def _draw_learning(axes: Any, learning: LearningCurves) -> None:
    spread = False
    for place, (name, curve) in enumerate(learning.curves.items()):
        values, deviations = np.array(list(curve.values()), dtype=float).T
        axes.plot(list(curve), values, marker="o", **(style := _style(place)), label=_label(name))
        axes.fill_between(list(curve), values - deviations, values + deviations, color=style["color"], alpha=0.15, lw=0)
        spread |= not np.isnan(deviations).all()
    sizes = sorted({size for curve in learning.curves.values() for size in curve})
    axes.set(xscale="log", title=_label(learning.title), ylabel=_label(learning.measure.name))
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.minorticks_off()
    axes.set_xlabel("training pairs" + " (a band is one standard deviation over seeds)" * spread)


def curves_figure(panels: Sequence[tuple[str, Sequence[Curve]]], learning: Sequence[LearningCurves] = ()) -> Figure:
    """A panel for each dataset's learning curves, and for each titled set of precision-recall curves."""
    figure = _figure(8.5, 4.2 * (count := len(learning) + len(panels)))
    every = [figure.add_subplot(count, 1, row + 1) for row in range(count)]
    for axes, each in zip(every, learning, strict=False):
        _draw_learning(axes, each)
    for axes, panel in zip(every[len(learning) :], panels, strict=True):
        _draw_precision(axes, *panel)
    for axes in every:
        if axes.lines:
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")
        _tidy(axes)
    return figure


def _scale_expenses(axes: Any, expenses: Sequence[float]) -> None:
    """Expenses differ by orders of magnitude, and some are nothing."""
    from matplotlib.ticker import LogLocator, NullFormatter

    least, most = min(filter(None, expenses), default=1), max(expenses, default=1)
    if 0 in expenses:
        axes.set_xscale("symlog", linthresh=(edge := 10 ** np.floor(np.log10(least))), linscale=0.5)
        axes.set_xlim(-edge / 4, max(most, edge) * 3)
    else:
        axes.set(xscale="log", xlim=(least / 2, most * 2))
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if most < 100 * least else (1,)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())


def _draw_trade_off(axes: Any, panel: TradeOffPanel) -> None:
    front = sorted((dot.expense, dot.value) for dot in panel.dots if dot.unbeaten)
    axes.step(*np.reshape(front, (-1, 2)).T, where="post", color="grey", linewidth=1)
    for place, dot in enumerate(panel.dots):
        colour, at = _style(place)["color"], (dot.expense, dot.value)
        axes.plot([dot.expense] * len(bounds := dot.interval or ()), bounds, color=colour, alpha=0.35)
        fill, label = colour if dot.unbeaten else "white", _label(f"{dot.rank}. {dot.name}")
        axes.plot(*at, "o", color=colour, markerfacecolor=fill, markersize=8, zorder=3, label=label)
        axes.annotate(str(dot.rank), at, xytext=(6, 3), textcoords="offset points", color=colour, fontsize="small")
    _scale_expenses(axes, [dot.expense for dot in panel.dots])
    words = "seconds" if panel.expense == "time" else panel.expense
    words += " (a filled dot is unbeaten on both; a bar is the 95% interval)"
    words += f"\n{panel.left_out} not shown, for lack of a figure or a {panel.expense}" * bool(panel.left_out)
    axes.set(title=_label(panel.title), xlabel=words, ylabel=_label(panel.metric))


def trade_off_figure(panels: Sequence[TradeOffPanel]) -> Figure:
    heights = [max(4.2, 0.2 * len(panel.dots) + 0.8) for panel in panels]
    figure = _figure(9.5, sum(heights))
    for (axes,), panel in zip(figure.subplots(len(panels), squeeze=False, height_ratios=heights), panels, strict=True):
        _draw_trade_off(axes, panel)
        if panel.dots:
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")
        _tidy(axes)
    return figure


def plot_format(path: Path) -> str:
    if (suffix := path.suffix.lower().lstrip(".")) not in _FORMATS:
        raise InputError(f"{path}: a plot's name must end in .png, .svg or .pdf.")
    return suffix


def save_figure(figure: Figure, path: Path) -> None:
    cover_every_script(figure)
    with replacing(path) as temporary, warnings.catch_warnings():
        # What no font has was reported just now, in one line.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure.savefig(temporary, format=plot_format(path), dpi=150)
