"""Failed pairs, usage and cost, wherever a figure is shown."""

import csv
import io
import re
from math import nan

import pytest
from attrs import evolve

import rteframe
from rteframe import Data, Pair, System, files
from rteframe._reports.board import plots
from rteframe._reports.runs.run import Run, result_of
from tests.support import plugin, write

TEST = [Pair(str(n), "h", n % 2 == 1, id=f"p{n}", group="ab"[n // 10]) for n in range(20)]


def run(name, wrong=0, fails=(), price=None, tokens=0):
    """It gets the last `wrong` pairs wrong."""

    class Scorer:
        version = name

        def score(self, pairs):
            if tokens:
                rteframe.report_usage(input_tokens=tokens * len(pairs), output_tokens=len(pairs))
            numbers = [int(text) for text in pairs.texts.raw]
            return [nan if n in fails else (n + (n >= 20 - wrong)) % 2 for n in numbers]

        def price(self, usage):
            return price

    return rteframe.run(System(Scorer, "threshold:value=0.5"), Data(test=TEST), name=name, skip_failed=bool(fails))


@pytest.fixture
def runs():
    return [
        run("dear", 0, price=12.5, tokens=99),
        run("cheap", 2, fails=(0, 2, 10), price=0.004, tokens=9),
        run("wasteful", 2, price=3, tokens=49),
        run("unpriced", 1, tokens=4),
        run("free", 6),
        run("twin", 6),
        run("poor", 8),
    ]


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def markdown_table(cli, *arguments):
    lines = cli(*arguments, "--format", "markdown").out.splitlines()
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines if line.startswith("|")]


def test_a_runs_view_has_its_failures_by_group_and_its_usage(runs):
    stored = rteframe.Workspace().get("cheap")
    assert re.search(
        r"accuracy +failed.*\n.*\na .* 1\.000 +2 .*\nb .* 0\.800 +1 .*\n.*\nall .* 0\.900 +3 ", str(stored)
    )
    assert "Usage: input tokens 180, output tokens 20, cost 0.0040." in str(stored)
    assert [row["failed"] for row in stored.records()] == [2, 1, 3]
    assert [row["id"] for row in stored.predictions(scored_only=True) if row["failed"]] == ["p0", "p2", "p10"]


def test_the_table_gains_only_the_columns_that_some_run_has(cli, runs):
    header, _, *body = markdown_table(cli, "leaderboard")
    shown = {row[1]: [row[header.index(name)] for name in ("failed", "tokens", "cost")] for row in body}
    assert [shown[name] for name in ("dear", "cheap", "unpriced", "free")] == [
        ["0", "2,000", "12.50"],
        ["3", "200", "0.0040"],
        ["0", "100", "-"],
        ["0", "-", "0"],
    ]
    assert header[2:5] == ["acc.", "95%", "failed"]
    plain = markdown_table(cli, "leaderboard", "--name", "free", "--name", "poor")[0]
    assert plain == [name for name in header if name not in ("failed", "tokens", "cost")]
    cheap = next(row for row in rows(cli("leaderboard", "--format", "csv").out) if row["name"] == "cheap")
    assert (cheap["failed"], cheap["usage.cost"]) == ("3", "0.004")


@pytest.mark.parametrize("by", ["group", "data", "label"])
def test_every_breakdown_counts_the_failed_pairs(cli, runs, by):
    table = markdown_table(cli, "leaderboard", "--name", "cheap", "--name", "dear", "--by", by)
    lines = [list(filter(None, line)) for line in [*table, *zip(*table[:1], *table[2:], strict=True)]]
    assert ["failed", "0", "3"] in lines


@pytest.mark.parametrize("format", ["table", "latex", "html"])
def test_every_format_says_what_failed_means(cli, runs, format):
    for arguments in (["leaderboard", "--name", "cheap"], ["compare", "dear", "cheap"]):
        assert "Failed pairs could not be scored" in " ".join(cli(*arguments, "--format", format).out.split())


def test_compare_and_explain_count_the_failed_pairs(cli, runs):
    assert ["failed", "0", "3", "", "", ""] in markdown_table(cli, "compare", "dear", "cheap")
    assert cli.json("compare", "dear", "cheap")["second"]["failed"] == 3
    assert rows(cli("compare", "dear", "cheap", "--format", "csv").out)[-1]["second_failed_in_all"] == "3"
    assert "cheap (3 failed)" in cli("explain", "cheap").out


@pytest.mark.parametrize("metric", ["accuracy", "balanced-accuracy"])
def test_a_system_is_unbeaten_where_none_is_as_good_on_both_and_better_on_one(cli, runs, metric):
    marks = {row["name"]: row["unbeaten"]["cost"] for row in cli.json("leaderboard", "--metric", metric)}
    unbeaten = dict.fromkeys(["dear", "cheap", "free", "twin"], True)
    assert marks == {**unbeaten, "wasteful": False, "poor": False, "unpriced": None}
    header, _, *body = markdown_table(cli, "leaderboard", "--against", "cost", "--metric", metric)
    assert (header[-1], {row[1] for row in body if row[-1] == "yes"}) == ("unbeaten", unbeaten.keys())


def test_time_counts_where_it_is_known_and_a_metric_may_be_better_when_lower():
    def timed(run, seconds, **more):
        result = result_of(run)
        return Run(evolve(result, record=evolve(result.record, seconds=seconds, **more)), run._metrics)

    cached = timed(run("cached"), 0.1, from_cache=20, untimed_scores=20)
    runs = [timed(run("slow", 1), 9), timed(run("quick", 4), 1), timed(run("neither", 5), 3), cached]
    # Whichever system comes first in a sweep pays for the imports and the normalising.
    runs.append(timed(run("second", 6), 0.01))
    marks = {row["name"]: row["unbeaten"]["time"] for row in rteframe.leaderboard(runs, metric="brier").to_json()}
    assert marks == {"slow": True, "quick": True, "neither": False, "cached": None, "second": False}


def test_the_plot_fills_the_unbeaten_and_says_who_is_left_out(cli, runs, monkeypatch):
    figures = []
    monkeypatch.setattr(plots, "save_figure", lambda figure, path: figures.append(figure))
    cli("leaderboard", "--against", "cost", "--plot", "cost.png")
    (axes,) = figures[0].axes
    dots = {
        label.strip(): (*dot.get_xydata()[0], dot.get_markerfacecolor() != "white")
        for dot, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    assert len(dots) == 6
    assert dots["3. cheap (3 failed)"] == (0.004, 0.9, True)
    assert (dots["3. wasteful"], dots["5. free"]) == ((3, 0.9, False), (0, 0.7, True))
    assert "1 not shown" in " ".join(axes.texts[-1].get_text().split())


@pytest.mark.parametrize("name", ["free", "unpriced"])
def test_a_plot_is_saved_also_with_no_cost_to_draw(cli, runs, tmp_path, name):
    cli("leaderboard", "--against", "cost", "--name", name, "--plot", "cost.svg")
    assert "<svg" in files.read_text(tmp_path / "cost.svg")
    assert "--baseline" in cli("leaderboard", "--against", name, status=2).err


def test_predict_tells_a_failed_pair_from_a_no(cli):
    options = ["--plugin", plugin("part = lambda text, hypothesis: float(text.raw)"), "--scorer", "mine"]
    options += ["--decider", "threshold:value=0.5", "--skip-failed"]
    path = write("new.csv", "text,hypothesis\n0.1,h\nbad,h\n0.9,h\n")
    done = cli("predict", path, *options, "--format", "csv")
    answers = [(row["predicted"].lower(), row["confidence"], row["failed"].lower()) for row in rows(done.out)]
    assert answers == [("false", "0.1", "false"), ("false", "", "true"), ("true", "0.9", "false")]
    assert "1 pair could not be scored" in done.err
    assert re.search(r"failed +no", cli("predict", write("one.csv", "text,hypothesis\nbad,h\n"), *options).out)


def test_with_three_classes_a_failed_pair_is_neutral_even_where_it_is_the_only_one():
    class ThreeWay:
        columns = class_columns = ("e", "n", "c")

        def score(self, pairs):
            return [[float(int(text) == place) for place in range(3)] for text in pairs.texts.raw]

    test = [("0", "h", "entailment"), ("1", "h", "neutral"), ("2", "h", "contradiction"), ("x", "h", "contradiction")]
    system, data = System(ThreeWay, "threshold"), Data(test=test, classes=3)
    described = rteframe.run(system, data, skip_failed=True).to_json()
    assert (described["metrics"]["accuracy"], described["confusion"]["contradiction"]["neutral"]) == (0.75, 1)
    (row,) = rteframe.predict([("x", "h")], system, Data(classes=3), skip_failed=True)
    assert (row["predicted_class"], row["failed"]) == ("neutral", True)
