"""Numbers, intervals and ids are shown whole, however narrow the screen."""

import io
import re
from collections import Counter

import pytest
from rich.console import Console

import rteframe
from rteframe import Data, Pair, System
from tests.support import DEMO

FIGURE = re.compile(r"-?\.?\d[\d.,–]*\d|\d")
LONG_NAME = "subvcos:hypothesis_counts=true,discount=0.8125/threshold:precision=0.7125,per_group=false"
ID = "0b5e7c1a-93d2-4f6e-8a17-5c2d9e4b7f30"
WIDTHS = range(40, 101)


def shown(report, width):
    console = Console(file=io.StringIO(), width=width, color_system=None)
    console.print(report)
    return console.file.getvalue()


def long_pairs(count, groups):
    return [
        Pair(f"Ferry {n} took 1,234,567.89 tonnes.", f"Ferry {n - n % 2} left.", n % 3 > 0, group=f"part-{n % groups}")
        for n in range(count)
    ]


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    here = {"workspace": rteframe.Workspace(tmp_path_factory.mktemp("store"))}
    many = [Data(train=long_pairs(30 + n, 8), cv=2) for n in range(6)]
    swept = rteframe.sweep([System("dice"), System("subvcos", name=LONG_NAME)], ["demo", *many], by="data", **here)
    first, second = (rteframe.run(System(scorer), "demo", **here) for scorer in ("dice", "cosine"))
    search = rteframe.run(System(retriever="bm25:k=3"), "demo-search", **here)
    few = [
        Pair("A ferry took 1,234,567.89 tonnes in 1970.", "猫が12,345匹寝る。" * 5, id=ID),
        Pair("A b.", "B.", id="2"),
    ]
    return {
        "run": rteframe.run("dice", Data(train=long_pairs(1200, 2), cv=2), **here),
        "search run": search,
        "svm": rteframe.run(System(["dice", "cosine"], "svm:c=1024,gamma=0.03125"), "demo", **here),
        "sweep by data": swept,
        "leaderboard": rteframe.leaderboard(data="demo test", **here),
        "by group": rteframe.leaderboard(data="demo test", by="group", **here),
        "by many groups": rteframe.sweep(["dice", System("cosine", name=LONG_NAME)], many[0], by="group", **here),
        "compare": rteframe.compare(first, second, top=1, **here),
        "errors": rteframe.explain(search, top=1, **here),
        "pair": rteframe.explain(second, "101", **here),
        "score": rteframe.score(few, ["dice", "cosine", "subvcos:hypothesis_counts=true", "bm25:k1=1.125"], **here),
        "predict": rteframe.predict(few, "dice", "demo", **here),
        "search": rteframe.search(DEMO / "search_test", "The volcano erupted", top=2, **here),
        "data": rteframe.describe_data(DEMO / "search_test", **here),
        "part": rteframe.describe_part("svm", **here),
    }


def test_every_figure_is_whole_at_every_width(reports):
    faults = {}
    for name, report in reports.items():
        figures = Counter(FIGURE.findall(shown(report, 1000)))
        for width in WIDTHS:
            text = shown(report, width)
            assert max(map(len, text.splitlines())) <= width
            if lost := figures - Counter(FIGURE.findall(text)):
                faults[name] = width, list(lost)
    assert not faults


def test_ids_are_whole(reports):
    wanted = {"predict": ID, "score": ID, "search": reports["search"].to_json()[0]["id"]}
    for name, whole in wanted.items():
        assert [width for width in WIDTHS if whole not in shown(reports[name], width)] == []


def test_columns_that_do_not_fit_continue_below_beside_their_rows_names(cli, monkeypatch):
    run = cli.json("run")
    monkeypatch.setenv("COLUMNS", "45")
    lines = [line.split() for line in cli("run").out.splitlines() if line.strip()]
    header, row = ([cell for line in lines if line[0] == name for cell in line[1:]] for name in ("group", "all"))
    assert header == ["pairs", "positive", "accuracy", "majority", "precision", "recall", "F1", "AP"]
    assert row[:3] + row[-2:-1] == ["100", "50", *(f"{run['metrics'][key]:.3f}" for key in ("accuracy", "f1"))]
