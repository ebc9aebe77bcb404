"""A saved plot and the page draw one description of each chart."""

import json
import re

import pytest

import rteframe
from rteframe import Data
from rteframe._reports.board import plots
from rteframe._reports.board.charts import Axis, Chart, Series


def chart_of(*series):
    return Chart(title="T", subject="data", x=Axis("x"), y=Axis("y"), series=series, caption="Costs $1 or $2.")


def drawn_points(axes):
    return {tuple(point) for line in axes.lines for point in line.get_xydata().tolist()}


def described_points(chart):
    points = set()
    for series in chart["series"]:
        points |= {tuple(point) for point in series.get("line", []) + series.get("dots", [])}
        points |= {(x, y) for x, *ends in series.get("whiskers", []) for y in ends}
    return points


@pytest.mark.parametrize(
    ("limits", "against", "title"),
    [([None], None, "Precision and recall"), ([20, 40], None, "Learning curves"), ([None], "time", "against time")],
)
def test_a_plot_has_the_points_and_names_of_the_pages_chart(limits, against, title, monkeypatch):
    rteframe.sweep(["dice", "cosine"], [Data("demo", train_limit=limit) for limit in limits], seed=[0, 1])
    board = rteframe.leaderboard(against=against)
    figures = []
    monkeypatch.setattr(plots, "save_figure", lambda figure, path: figures.append(figure))
    board.plot("plot.png")
    (axes,) = figures[0].axes
    embedded = re.search(f'{title}</summary>.*?json">(.*?)</script>', board.render("html"), re.DOTALL)
    chart = json.loads(embedded[1])
    assert drawn_points(axes) == described_points(chart) != set()
    names = [series["name"] for series in chart["series"] if "name" in series]
    assert [label.strip() for label in axes.get_legend_handles_labels()[1]] == names


def test_an_area_is_filled_in_steps_and_a_caption_stays_text():
    (axes,) = plots.draw([chart_of(Series(name="share", area=[(0, 0), (1, 2), (2, 1)], steps="pre"))]).axes
    (filled,) = axes.collections
    assert [filled.get_paths()[0].contains_point(point) for point in [(0.1, 1.9), (1.1, 1.5)]] == [True, False]
    assert r"Costs \$1 or \$2." in axes.texts[-1].get_text()


def test_the_json_of_a_chart_leaves_out_defaults_but_no_zero():
    described = chart_of(Series(dots=[(0, 0)], hollow=True)).to_json()
    assert json.loads(json.dumps(described["series"])) == [{"dots": [[0, 0]], "hollow": True}]
