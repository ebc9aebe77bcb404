import json
import re
from pathlib import Path

import pytest

import rteframe
from rteframe._reports.formats.writers import FORMATS
from tests.reports.made import imported, rows
from tests.support import plugin, write


def public(**choices):
    return rteframe.leaderboard(public=True, **choices)


def slices(column):
    return list(public(by=column).to_json()[0]["slices"][column])


@pytest.mark.parametrize("by", [None, "group", "label", "id", "data"])
def test_no_format_has_a_sentence_or_a_pair_id(by):
    test = rows(60, group=lambda n: f"p{n}" if n < 30 else "Claim 40.")
    imported("r", test, range(9))
    leak = re.compile(r"(Text|Claim) \d|\bp\d+\b")
    assert leak.search(rteframe.leaderboard(by=by).render("html"))
    board = public(by=by)
    assert {format: leak.findall(board.render(format)) for format in FORMATS} == {format: [] for format in FORMATS}
    assert all("0.85" in board.render(format) for format in FORMATS if format != "latex")


def test_what_parts_and_readers_say_is_left_out(cli):
    source = """
    class part:
        def __init__(self, example: str = ""): ...
        def score(self, pairs): return [len(text.raw) for text, _ in pairs]
    """
    data = write("d.jsonl", "\n".join(map(json.dumps, rows(40))))
    cli("run", "--plugin", plugin(source), "--scorer=mine:example=secret", "--name=r", "--train", data, "--test", data)
    stored = next(Path(".rteframe").glob("runs/*/run.json"))
    stored.write_text(json.dumps(json.loads(stored.read_text()) | {"notes": ["Pair p3 has a secret."]}))
    (whole,), (entry,) = cli.json("leaderboard"), cli.json("leaderboard", "--public")
    assert "secret" in whole["signature"]
    assert "secret" in cli("leaderboard").out
    assert {"signature", "notes", "decider", "group_sizes"}.isdisjoint(entry)
    assert entry["test"] == {"name": whole["test"]["name"], "pairs": 40}
    assert entry["metrics"]["average_precision"] == round(whole["metrics"]["average_precision"], 4)
    assert [each for each in FORMATS if "secret" in cli("leaderboard", "--public", "--format", each).out] == []


def test_slices_that_are_small_of_one_class_overlapping_or_left_over_are_withheld():
    columns = {
        "halves": lambda n: "ab"[n < 50],
        "many_small": lambda n: "big" if n < 60 else str(n),
        "one_small": lambda n: "big" if n < 60 else "next" if n < 99 else "solo",
        "tags": lambda n: ["a", "b"] if n < 50 else ["a"],
    }
    imported("r", rows(100, **columns), range(9))
    assert {name: slices(name) for name in [*columns, "label"]} == {
        "halves": ["a", "b"],
        "many_small": ["big"],
        # With `next` shown, the whole would give the lone pair's figure.
        "one_small": ["big"],
        "tags": [],
        "label": [],
    }
    assert "2 slices left out" in str(public(by="one_small"))


def test_groups_follow_the_same_rule_and_never_stand_beside_slices():
    imported("r", rows(100, group=lambda n: "big" if n < 60 else "next" if n < 99 else "solo"), range(9))
    assert list(public().to_json()[0]["groups"]) == slices("group") == ["big"]
    assert "solo" not in str(public(by="group")) + public().render("html")
    assert public(by="length").to_json()[0]["groups"] == {}


def test_a_tiny_test_set_and_a_precision_recall_curve_are_refused(cli):
    cli("run")
    assert "gives test labels away" in cli("leaderboard", "--public", "--plot", "p.svg", status=2).err
    cli("leaderboard", "--public", "--against", "time", "--plot", "p.svg")
    imported("r", rows(8))
    assert "would give its labels away" in cli("leaderboard", "--public", status=2).err


def learning_board():
    sizes = [rteframe.Data("demo", train_limit=size) for size in (20, 40)]
    rteframe.sweep(["dice", "cosine"], sizes, seed=[0, 1, 2])


@pytest.mark.parametrize("by", [None, "data", "length"])
def test_no_format_has_a_figure_of_more_than_four_digits(by):
    learning_board()
    board = public(metric="average-precision", against="time", by=by)
    long = re.compile(r"(?<![\d:])0\.0*[1-9]\d{4,}")
    assert {format: long.findall(board.render(format)) for format in FORMATS} == {format: [] for format in FORMATS}


@pytest.mark.parametrize("against", [None, "time"])
def test_a_plot_is_drawn_from_rounded_figures(against, monkeypatch):
    learning_board()
    figures = []
    monkeypatch.setattr("rteframe._reports.board.plots.save_figure", lambda figure, path: figures.append(figure))
    public(metric="average-precision", against=against).plot("p.svg")
    drawn = [value for line in figures[0].axes[0].lines for value in line.get_ydata()]
    assert drawn
    assert drawn == [float(f"{value:.4g}") for value in drawn]


@pytest.mark.parametrize("by", [["quoted"], ["quoted", "half"], ["half", "quoted"], ["group"], ["group", "half"]])
@pytest.mark.parametrize(
    "quote",
    [str, str.upper, lambda text: text[4:21], lambda text: text.split()[1], "Q: {}".format, "Why is {:.9} so?".format],
)
def test_no_slice_is_named_by_a_sentence_or_a_part_of_one(by, quote):
    texts = ["The walrus sold a boat to the carpenter.", "The badger dug a hole under the fence."]
    test = rows(120, half=lambda n: "ab"[n % 4 < 2])
    for number, row in enumerate(test):
        row["text"] = texts[number < 60]
        row["quoted"] = row["group"] = quote(row["text"]) + " " * (quote is str)
    imported("r", test, range(9))
    assert re.search("walru|badge", str(rteframe.leaderboard(by=by)), re.IGNORECASE)
    board = public(by=by)
    assert [format for format in FORMATS if re.search("walru|badge", board.render(format), re.IGNORECASE)] == []
    assert slices("half") == ["a", "b"]
