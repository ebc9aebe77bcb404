"""Drawing charts with Matplotlib. They are made without pyplot, so no window opens."""

from __future__ import annotations

import math
import textwrap
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rteframe._base.errors import InputError
from rteframe._base.messages import printable
from rteframe._files.writing import replacing
from rteframe._reports.board.charts import Chart, Points, Series
from rteframe._reports.board.fonts import cover_every_script

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FORMATS = ("png", "svg", "pdf")
# Okabe and Ito's colours, which stay apart for colour-blind readers.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
_DASHES = ["-", "--", ":", "-."]
# In inches. A chart grows where its legend needs the room.
_WIDTH = 9.5
_LEAST_HEIGHT = 4.6
_LEGEND_LINE = 0.2
_LEGEND_MARGIN = 1.2
# In characters.
_LONGEST_LABEL = 48
_CAPTION_WIDTH = 90


def plot_format(path: Path) -> str:
    suffix = path.suffix.lower().lstrip(".")
    if suffix not in _FORMATS:
        raise InputError(f"{path}: a plot's name must end in .png, .svg or .pdf.")
    return suffix


def draw(charts: Sequence[Chart]) -> Figure:
    """The charts, one above another."""
    from matplotlib.figure import Figure

    heights = [max(_LEAST_HEIGHT, _LEGEND_LINE * len(chart.series) + _LEGEND_MARGIN) for chart in charts]
    figure = Figure(figsize=(_WIDTH, sum(heights)), layout="constrained")
    figure.subplots(len(charts), height_ratios=heights)
    for axes, chart in zip(figure.axes, charts, strict=True):
        _draw_chart(axes, chart)
    return figure


def save_figure(figure: Figure, path: Path) -> None:
    cover_every_script(figure)
    with replacing(path) as temporary, warnings.catch_warnings():
        # What no font has was reported just now, in one line.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure.savefig(temporary, format=plot_format(path), dpi=150)


def _draw_chart(axes: Axes, chart: Chart) -> None:
    for place, series in enumerate(chart.series):
        _draw_series(axes, series, place)
    if chart.x.log:
        _use_log_scale(axes, [x for series in chart.series for x, _ in series.dots])
    if chart.x.ticks:
        axes.set_xticks(chart.x.ticks)
        axes.minorticks_off()
    # A little beyond the range, so that a line at its end is seen whole.
    if chart.x.range:
        axes.set_xlim(chart.x.range[0], chart.x.range[1] * 1.01)
    if chart.y.range:
        axes.set_ylim(chart.y.range[0], chart.y.range[1] * 1.02)
    axes.set(title=_label(chart.subject), xlabel=chart.x.title, ylabel=_label(chart.y.title))
    caption = textwrap.fill(_as_text(chart.caption), _CAPTION_WIDTH)
    # The empty line keeps it apart from the next chart.
    axes.annotate(f"{caption}\n", (0.5, -0.5), xycoords=axes.xaxis.label, ha="center", va="top", fontsize="small")
    if any(series.name for series in chart.series):
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.2)
    axes.set_axisbelow(True)


def _draw_series(axes: Axes, series: Series, place: int) -> None:
    colour = _COLOURS[place % len(_COLOURS)] if series.name else "grey"
    dashes = _DASHES[place // len(_COLOURS) % len(_DASHES)] if series.name else "-"
    marks = []
    if series.line or series.area:
        style = f"steps-{series.steps}" if series.steps else "default"
        marks += axes.plot(*_columns(series.line or series.area), color=colour, linestyle=dashes, drawstyle=style)
    if series.area:
        axes.fill_between(*_columns(series.area), step=series.steps, color=colour, alpha=0.15, linewidth=0)
    if series.dots:
        fill = "white" if series.hollow else colour
        marks += axes.plot(*_columns(series.dots), "o", color=colour, markerfacecolor=fill, markersize=7, zorder=3)
    for x, low, high in series.whiskers:
        axes.plot([x, x], [low, high], color=colour, alpha=0.35)
    if series.tag:
        for x, y in series.dots:
            axes.annotate(series.tag, (x, y), xytext=(6, 3), textcoords="offset points", color=colour, fontsize="small")
    if series.name and marks:
        marks[0].set_label(_label(series.name))


def _columns(points: Points) -> tuple[list[float], list[float]]:
    return [x for x, _ in points], [y for _, y in points]


def _use_log_scale(axes: Axes, values: Sequence[float]) -> None:
    """Make the x axis logarithmic, with a place for zero if some value is zero."""
    from matplotlib.ticker import LogLocator, NullFormatter

    least = min((value for value in values if value), default=1)
    most = max(values, default=1)
    if 0 in values:
        linear_up_to = 10 ** math.floor(math.log10(least))
        axes.set_xscale("symlog", linthresh=linear_up_to, linscale=0.5)
        axes.set_xlim(-linear_up_to / 4, max(most, linear_up_to) * 3)
    else:
        axes.set(xscale="log", xlim=(least / 2, most * 2))
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if most < 100 * least else (1,)))
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.xaxis.set_minor_formatter(NullFormatter())


def _as_text(text: str) -> str:
    # A dollar sign would start mathematics.
    return printable(text).replace("$", r"\$")


def _label(text: str) -> str:
    text = " ".join(printable(text).split())
    if len(text) > _LONGEST_LABEL:
        # Long names differ, and count their failures, at the end.
        text = f"{text[:27]}…{text[-20:]}"
    # A leading underscore would hide the legend's entry.
    return " " + _as_text(text)
