import pandas as pd
import pytest
from scipy import stats

import rteframe
from tests.support import DEMO, plugin, write


@pytest.fixture
def three():
    """Systems that are right on all, 90 and 50 of the demo's pairs."""
    gold = list(rteframe.read("demo"))
    for name, right in (("perfect", 100), ("good", 90), ("coin", 50)):
        lines = [f"{pair.id},{pair.label == (number < right)},{number / 100}" for number, pair in enumerate(gold)]
        rteframe.import_run(write("p.csv", "\n".join(["id,predicted,score", *lines])), name, score_column="score")


def test_ranks_intervals_and_holm_corrected_tests_against_the_best(cli, three):
    best, good, coin = cli.json("leaderboard")
    assert [(run["rank"], run["name"], run["significant"]) for run in (best, good, coin)] == [
        (1, "perfect", False),
        (2, "good", True),
        (3, "coin", True),
    ]
    assert (good["p_value"], coin["p_value"]) == pytest.approx((2 * 2 * 0.5**10, 3 * 2 * 0.5**50))
    assert good["interval"] == pytest.approx([0.823, 0.95], abs=0.005)
    first, second = cli("leaderboard").out.splitlines()[3:5]
    assert first.index("1.000 ") == second.index("0.900*")


def test_a_baseline_filters_and_sorting(cli, three):
    cli("run", "--data", "demo-search")
    runs = cli.json("leaderboard", "--baseline", "good", "--name", "p*", "--data", "demo")
    assert [(run["name"], run["p_value"] is None) for run in runs] == [("perfect", False), ("good", True)]
    assert [run["name"] for run in cli.json("leaderboard", "--sort", "name", "--data", "demo")] == [
        "coin",
        "good",
        "perfect",
    ]
    assert [run["task"] for run in cli.json("leaderboard", "--data", "*search")] == ["search"]


def test_by_data_is_one_table_with_the_baseline_system_in_each_column(cli):
    cli("sweep", "--scorer=subvcos", "--scorer=text-length", "--data=demo", "--data=demo-search")
    runs = cli.json("leaderboard", "--by", "data", "--baseline", "text-length")
    assert {run["reference"] for run in runs} == {run["id"] for run in runs if run["name"] == "text-length"}
    row = next(line for line in cli("leaderboard", "--by", "data").out.splitlines() if line.startswith("subvcos"))
    own = [run["metrics"][run["metric"]] for run in runs if run["name"] == "subvcos"]
    assert row.replace("*", "").split()[1:] == [f"{value:.3f}" for value in [*own, sum(own) / 2]]


def test_tables_go_by_content_and_protocol_not_by_file(cli):
    write("copy.xml", (DEMO / "demo_test.xml").read_text().replace("\n", "\r\n\n"))
    tables = [
        cli.json("run", *more)["table"]
        for more in ([], ["--data=demo", "--test=copy.xml"], ["--train=copy.xml", "--cv=5"])
    ]
    assert tables[0] == tables[1] != tables[2]


def test_compare_gives_the_difference_and_the_pairs_fixed_and_broken(cli):
    first, second = (cli.json("run", "--scorer", scorer) for scorer in ("levenshtein", "subvcos"))
    right = [
        {row["id"] for row in cli.json("export", run["id"]) if row["predicted"] == row["gold"]}
        for run in (first, second)
    ]
    result = cli.json("compare", "levenshtein", "subvcos")
    assert (set(result["fixed_ids"]), set(result["broken_ids"])) == (right[1] - right[0], right[0] - right[1])
    assert result["difference"] == pytest.approx((result["fixed"] - result["broken"]) / 100)
    assert result["p_value"] == pytest.approx(
        stats.binomtest(result["fixed"], result["fixed"] + result["broken"]).pvalue
    )
    assert result["interval"][0] < result["difference"] < result["interval"][1]
    assert sum(group["fixed"] for group in result["groups"].values()) == result["fixed"]


def test_runs_on_different_data_are_not_compared(cli):
    first, second = (cli.json("run", "--data", name)["id"] for name in ("demo", "demo-search"))
    assert "different data" in cli("compare", first, second, status=2).err


def test_explain_gives_the_matrix_and_the_most_confident_errors(cli):
    cli("run")
    rows, result = cli.json("export", "subvcos"), cli.json("explain", "subvcos", "--top", 3)
    missed = sorted(row["confidence"] for row in rows if row["gold"] and not row["predicted"])
    assert result["confusion"]["false_negative"] == len(missed)
    assert [error["confidence"] for error in result["errors"] if error["gold"]] == missed[:3]


@pytest.mark.parametrize("protocol", [[], ["--cv", "4"]])
def test_explaining_a_pair_marks_terms_and_gives_the_features_and_the_threshold(cli, protocol):
    options = [
        "--plugin",
        plugin("def part(lemma): return {'acquired': ['bought'], 'hotels': ['x']}.get(lemma, [])", "expander"),
    ]
    data = ["--train", DEMO / "demo_test.xml", *protocol] if protocol else []
    cli("run", *options, *data, "--scorer", "coverage", "--normaliser", "lower", "--expander", "mine", "--name", "r")
    result = cli.json("explain", "r", "103", *options)
    assert (result["matched"], result["expanded"]) == (["Birch", "Hotels", "the", "Seaview", "Resort"], ["bought"])
    assert result["features"] == {"coverage": result["confidence"]}
    assert result["predicted"] == (result["confidence"] >= result["threshold"])
    assert "[Hotels] {acquired} [the]" in cli("explain", "r", "103", *options).out
    assert "give it again" in cli.json("explain", "r", "103")["notes"][0]


def test_records_suit_a_dataframe_and_a_notebook(three):
    board = rteframe.leaderboard()
    assert pd.DataFrame(board.records())["accuracy"].tolist() == [1, 0.9, 0.5]
    assert "<table" in board._repr_html_()


def test_a_filter_that_leaves_nothing_names_what_there_is(cli, three):
    assert "Its data: demo test." in cli("leaderboard", "--data", "nowhere").err
    assert "Its systems: coin, good, perfect." in cli("leaderboard", "--name", "nobody").err


@pytest.mark.parametrize("metric", ["mcc", "balanced-accuracy", "accuracy"])
def test_the_baseline_has_no_interval_where_its_figure_is_the_same_on_any_data(cli, three, metric):
    row = next(
        line for line in cli("leaderboard", "--metric", metric).out.splitlines() if line.strip().startswith("majority")
    )
    assert ("–" in row) == (metric == "accuracy")
